//! egui's names for keys and buttons, and ours.

use becs_core::input::{Binding, Button, Key, MouseButton};
use eframe::egui::{self, PointerButton};

/// Shift, Control and Alt are left out: they come as modifiers, in which left and right are already one.
pub(super) fn key(key: egui::Key) -> Option<Key> {
    macro_rules! translate {
        ($($same:ident)*; $($theirs:ident => $ours:ident)*) => {
            match key {
                $(egui::Key::$same => Some(Key::$same),)*
                $(egui::Key::$theirs => Some(Key::$ours),)*
                _ => None,
            }
        };
    }
    translate! {
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        Home End PageUp PageDown Insert Delete Space Enter Escape Tab Backspace CapsLock
        Minus Backslash Semicolon Quote Comma Period Slash;
        Num0 => Digit0  Num1 => Digit1  Num2 => Digit2  Num3 => Digit3  Num4 => Digit4
        Num5 => Digit5  Num6 => Digit6  Num7 => Digit7  Num8 => Digit8  Num9 => Digit9
        ArrowUp => Up  ArrowDown => Down  ArrowLeft => Left  ArrowRight => Right
        Backtick => Backquote  Equals => Equal  OpenBracket => BracketLeft  CloseBracket => BracketRight
        Plus => NumpadAdd  SuperLeft => Meta  SuperRight => Meta
    }
}

pub(super) fn mouse_button(button: PointerButton) -> MouseButton {
    match button {
        PointerButton::Primary => MouseButton::Left,
        PointerButton::Secondary => MouseButton::Right,
        PointerButton::Middle => MouseButton::Middle,
        PointerButton::Extra1 => MouseButton::Back,
        PointerButton::Extra2 => MouseButton::Forward,
    }
}

/// Whether a key or a mouse button has a part in a binding.
pub(super) fn uses(binding: &Binding, button: Button) -> bool {
    match *binding {
        Binding::Key(key) => button == Button::Key(key),
        Binding::Mouse(other) => button == Button::Mouse(other),
        Binding::Chord(ref buttons) => buttons.contains(&button),
        Binding::Keys { up, down, left, right } => {
            [up, down, left, right].into_iter().flatten().any(|key| button == Button::Key(key))
        }
        _ => false,
    }
}
