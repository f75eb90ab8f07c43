//! The names of keys and buttons.

use serde::{Deserialize, Serialize};

/// A key, named for its place on a US keyboard. The left and right modifiers are one key each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a key's name is all there is to say")]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Up, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete,
    Space, Enter, Escape, Tab, Backspace, CapsLock, Shift, Control, Alt, Meta,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period, Slash,
    Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
    NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadEnter,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MouseButton {
    /// The primary button, or a touch.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The rear side button.
    Back,
    /// The front side button.
    Forward,
}

/// A gamepad button, named for its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom face button.
    South,
    /// The right face button.
    East,
    /// The left face button.
    West,
    /// The top face button.
    North,
    /// Up on the directional pad.
    Up,
    /// Down on the directional pad.
    Down,
    /// Left on the directional pad.
    Left,
    /// Right on the directional pad.
    Right,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left stick, pressed.
    LeftStick,
    /// The right stick, pressed.
    RightStick,
    /// The left centre button.
    Select,
    /// The right centre button.
    Start,
}

/// Anything that is either down or up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Button {
    /// On the keyboard.
    Key(Key),
    /// On the mouse.
    Mouse(MouseButton),
    /// On the player's gamepad.
    Pad(PadButton),
}

/// A set of buttons, by [`Button::index`].
pub(super) type ButtonSet = u128;

impl Button {
    const FIRST_MOUSE: usize = Key::NumpadEnter as usize + 1;
    const FIRST_PAD: usize = Self::FIRST_MOUSE + MouseButton::Forward as usize + 1;
    pub(super) const COUNT: usize = Self::FIRST_PAD + PadButton::Start as usize + 1;

    pub(super) fn index(self) -> usize {
        match self {
            Self::Key(key) => key as usize,
            Self::Mouse(button) => Self::FIRST_MOUSE + button as usize,
            Self::Pad(button) => Self::FIRST_PAD + button as usize,
        }
    }

    pub(super) fn bit(self) -> ButtonSet {
        1 << self.index()
    }
}

const _: () = assert!(Button::COUNT <= ButtonSet::BITS as usize, "every button needs a bit");
