//! The state of every action at one tick.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::maths::{at_most_unit, finite};
use super::{Action, ActionKind, Actions};

/// What one player asks for in one tick, before the rules between actions apply.
///
/// This is the unit of recording and of netcode: 72 bytes, with the same shape whatever the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputFrame {
    held: u64,
    analog: [Vec2; Actions::MAX_ANALOG],
}

impl InputFrame {
    /// Whether a button is down, an axis or vector is not zero, or a pointer has a position.
    #[inline]
    pub fn held(&self, action: Action) -> bool {
        self.held & action.bit() != 0
    }

    /// An axis's value, a button's 0 or 1, or the x of a vector or pointer.
    #[inline]
    pub fn value(&self, action: Action) -> f32 {
        self.vector(action).x
    }

    /// A vector's or pointer's value; a button's or axis's is in x. Zero unless the action is held.
    #[inline]
    pub fn vector(&self, action: Action) -> Vec2 {
        if self.held(action) { action.slot().map_or(Vec2::X, |slot| self.analog[slot]) } else { Vec2::ZERO }
    }

    /// Holds a button, or sets any other action's value to 1.
    #[inline]
    pub fn press(&mut self, action: Action) {
        self.set_value(action, 1.0);
    }

    /// Lets go of any kind of action.
    #[inline]
    pub fn release(&mut self, action: Action) {
        self.store(action, false, Vec2::ZERO);
    }

    /// Sets an axis, or any other action as [`set_vector`](Self::set_vector) does with a y of 0.
    #[inline]
    pub fn set_value(&mut self, action: Action, value: f32) {
        self.set_vector(action, Vec2::new(value, 0.0));
    }

    /// Sets a vector or pointer. An axis takes x, and a button is held unless x is 0.
    ///
    /// Non-finite components count as 0. An axis or vector is cut to length 1 unless it is `unbounded`.
    #[inline]
    pub fn set_vector(&mut self, action: Action, vector: Vec2) {
        let vector = match action.kind() {
            ActionKind::Button | ActionKind::Axis => finite(vector).with_y(0.0),
            ActionKind::Vector | ActionKind::Pointer => finite(vector),
        };
        let held = vector != Vec2::ZERO || action.kind() == ActionKind::Pointer;
        self.store(action, held, if action.is_bounded() { at_most_unit(vector) } else { vector });
    }

    #[inline]
    fn store(&mut self, action: Action, held: bool, vector: Vec2) {
        self.held = if held { self.held | action.bit() } else { self.held & !action.bit() };
        if let Some(slot) = action.slot() {
            self.analog[slot] = vector;
        }
    }

    #[inline]
    pub(super) fn held_set(&self) -> u64 {
        self.held
    }

    /// A frame that was deserialized can hold anything.
    pub(super) fn finite(self) -> Self {
        Self { analog: self.analog.map(finite), ..self }
    }
}
