//! Input: from devices to named actions, independent of any window library.
//!
//! 1. A scene declares its [`Actions`] and the rules between them.
//! 2. The host feeds device events to [`Input`], whose [`Bindings`] turn them into one [`InputFrame`] for
//!    each player and tick.
//! 3. An entity's [`Controller`] takes a player's frame, or one that behaviors wrote, applies the rules and
//!    finds the edges.
//!
//! Frames are the border of the simulation. Nothing before them affects a tick in any other way, so they
//! are all that a replay or a peer needs; everything after them lives in the component, so saves and
//! rollback need nothing from here.

mod action;
mod bindings;
mod buttons;
mod controller;
mod devices;
mod frame;
mod host;
mod maths;
mod rules;
#[cfg(test)]
mod tests;
mod wiring;

pub use action::{Action, ActionKind, ActionSpec, Actions, Direction};
pub use bindings::{Axis, Binding, Bindings, Side};
pub use buttons::{Button, Key, MouseButton, PadButton};
pub use controller::{Controller, Edge};
pub use frame::InputFrame;
pub use host::Input;
