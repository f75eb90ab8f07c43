//! What devices did between ticks, dealt out a tick at a time.
//!
//! Buttons are latched one by one, before bindings see them. Latching actions instead would turn the first
//! key of a chord into a tap of its own, even when both went down between the same two ticks.

use std::mem;

use glam::Vec2;

use super::Button;
use super::buttons::ButtonSet;

/// Four taps. A stalled host should not be followed by seconds of stale input.
const MAX_FLIPS: u8 = 8;

/// One player's devices as one tick sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub buttons: ButtonSet,
    pub sticks: [Vec2; 2],
    pub triggers: [f32; 2],
    pub wheel: Vec2,
    pub motion: Vec2,
    pub pointer: Option<Vec2>,
}

/// One player's devices, and what no tick has seen of them yet.
#[derive(Clone, Debug)]
pub(super) struct Devices {
    /// The present state, with the wheel and motion summed since the last reading.
    pub now: Reading,
    /// The buttons that were down in the last reading.
    seen: ButtonSet,
    /// For each button, the presses and releases that lead from `seen` to `now`.
    flips: [u8; Button::COUNT],
    /// Where the pointer was at the first unseen click, which should land there however fast it moves on.
    click: Option<Vec2>,
}

impl Default for Devices {
    fn default() -> Self {
        Self { now: Reading::default(), seen: 0, flips: [0; Button::COUNT], click: None }
    }
}

impl Devices {
    pub fn set_button(&mut self, button: Button, down: bool) {
        if down != (self.now.buttons & button.bit() != 0) {
            self.flip(button.index());
            if down && matches!(button, Button::Mouse(_)) {
                self.click = self.click.or(self.now.pointer);
            }
        }
    }

    /// Returns everything to rest. Taps that no tick has seen still count.
    pub fn release_all(&mut self) {
        while self.now.buttons != 0 {
            self.flip(self.now.buttons.trailing_zeros() as usize);
        }
        self.now = Reading::default();
    }

    /// Forgets what no tick has seen, and keeps the present state.
    pub fn drop_backlog(&mut self) {
        let now = Reading { wheel: Vec2::ZERO, motion: Vec2::ZERO, ..self.now };
        *self = Self { now, seen: now.buttons, ..Self::default() };
    }

    /// The next tick's view, in which each button has gone up or down at most once.
    pub fn read(&mut self) -> Reading {
        for (index, flips) in self.flips.iter_mut().enumerate().filter(|(_, flips)| **flips > 0) {
            *flips -= 1;
            self.seen ^= 1 << index;
        }
        Reading {
            buttons: self.seen,
            wheel: mem::take(&mut self.now.wheel),
            motion: mem::take(&mut self.now.motion),
            pointer: self.click.take().or(self.now.pointer),
            ..self.now
        }
    }

    fn flip(&mut self, index: usize) {
        self.now.buttons ^= 1 << index;
        // A full queue loses a whole tap, so that it still ends in the button's true state.
        let flips = &mut self.flips[index];
        *flips = if *flips < MAX_FLIPS { *flips + 1 } else { *flips - 1 };
    }
}
