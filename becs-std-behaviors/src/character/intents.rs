//! Writing actions in a player's place, and taking them away.

use becs_core::input::{Action, ActionKind, Controller};
use becs_core::{FieldKind, Out, Registry, RegistryError, Value, Values};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Plane;
use crate::arguments::arguments;
use crate::check;
use crate::space::Position;

/// Arguments of [`press`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Press {
    /// Which action.
    pub action: Action,
    /// A number for an axis, or a vector for a vector or a pointer. By default it is held, or 1.
    pub value: Option<Value>,
    /// Whether it speaks for whatever has taken the entity over. If not, it is silent during a takeover.
    #[serde(default)]
    pub forced: bool,
}

/// Holds an action for the next tick.
pub fn press(controller: &mut Controller, args: &Press, values: Values) {
    if args.forced || !controller.is_taken_over() {
        match args.value.as_ref().and_then(|value| values.get(value).vector()) {
            Some(vector) => controller.set_vector(args.action, vector.truncate().truncate()),
            None => controller.press(args.action),
        }
    }
}

arguments! {
    /// Arguments of [`press_toward`].
    pub struct PressToward {
        /// A vector or an axis; `move` by default.
        pub action: Action = Action::new("move"),
        /// Whether it pushes away from the target instead.
        pub away: bool = false,
        /// The plane that the entity moves in; `xy` by default.
        pub plane: Plane = Plane::Xy,
        /// As in [`Press`].
        pub forced: bool = false,
    }
}

/// Pushes an action toward the target for the next tick. Right on the target, away is +x.
pub fn press_toward(
    (controller, at): (&mut Controller, &Position),
    args: &PressToward,
    target: Out<&Position>,
) {
    if args.forced || !controller.is_taken_over() {
        let toward = args.plane.flatten(target.0 - at.0);
        let way = if args.away { (-toward).normalize_or(Vec2::X) } else { toward.normalize_or_zero() };
        controller.set_vector(args.action, way);
    }
}

/// Lets forced presses replace the player's or the AI's, until a matching [`hand_back`].
pub fn take_over(controller: &mut Controller) {
    controller.take_over();
}

/// Takes back one [`take_over`].
pub fn hand_back(controller: &mut Controller) {
    controller.hand_back();
}

/// Whether a [`take_over`] is in force.
pub fn taken_over(controller: &Controller) -> bool {
    controller.is_taken_over()
}

/// Arguments of [`block`] and [`unblock`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Block {
    /// Which action.
    pub action: Action,
}

/// Suppresses an action until a matching [`unblock`].
pub fn block(controller: &mut Controller, args: &Block) {
    controller.block(args.action);
}

/// Takes back one [`block`].
pub fn unblock(controller: &mut Controller, args: &Block) {
    controller.unblock(args.action);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("press", press)?.doc("Holds an action for the next tick, in a player's place").check(
        |args| {
            let kind = match args.action.kind() {
                ActionKind::Button | ActionKind::Axis => FieldKind::Number,
                ActionKind::Vector | ActionKind::Pointer => FieldKind::Vector,
            };
            args.value.iter().try_for_each(|value| check::holds("value", kind, value))
        },
    );
    registry
        .behavior("press_toward", press_toward)?
        .doc("Pushes an action toward the target, or away, in a player's place")
        .check(|args| check::action("action", args.action, &[ActionKind::Vector, ActionKind::Axis]));
    registry.behavior("take_over", take_over)?.doc("Lets forced presses drive the entity; it is counted");
    registry.behavior("hand_back", hand_back)?.doc("Takes back one `take_over`");
    registry.condition("taken_over", taken_over)?.doc("Whether a `take_over` is in force");
    registry.behavior("block", block)?.doc("Suppresses an action; it is counted");
    registry.behavior("unblock", unblock)?.doc("Takes back one `block`");
    Ok(())
}
