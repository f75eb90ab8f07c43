//! Writing actions in a player's place, and taking them away.

use becs_core::input::{Action, ActionKind, Controller};
use becs_core::{Error, FieldKind, Out, Registry, Value, Values};
use glam::Vec2;

use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::space::plane::Plane;
use crate::space::pose::Position;

arguments! {
    /// Arguments of `press`.
    struct Press as PressCall {
        /// Which action.
        action: Action,
        /// A number for an axis, or a vector for a vector or a pointer. By default it is held, or 1.
        value: Option<Value> = None,
        /// Whether it speaks for whatever has taken the entity over. If not, it is silent during a takeover.
        forced: bool = false,
    }
}

/// Holds an action for the next tick.
fn press(controller: &mut Controller, args: &Press, values: Values) {
    if args.forced || !controller.is_taken_over() {
        match args.value.as_ref().and_then(|value| values.get(value).vector()) {
            Some(vector) => controller.set_vector(args.action, vector.truncate().truncate()),
            None => controller.press(args.action),
        }
    }
}

arguments! {
    /// Arguments of `press_toward`.
    struct PressToward as PressTowardCall {
        /// A vector or an axis.
        action: Action = Action::new("move"),
        /// Whether it pushes away from the target instead.
        away: bool = false,
        /// The plane that the entity moves in.
        plane: Plane = Plane::Xy,
        /// Whether it speaks for whatever has taken the entity over. If not, it is silent during a takeover.
        forced: bool = false,
    }
}

/// Pushes an action toward the target for the next tick. Right on the target, away is +x.
fn press_toward((controller, at): (&mut Controller, &Position), args: &PressToward, target: Out<&Position>) {
    if args.forced || !controller.is_taken_over() {
        let toward = args.plane.flatten(target.0 - at.0);
        let way = if args.away { (-toward).normalize_or(Vec2::X) } else { toward.normalize_or_zero() };
        controller.set_vector(args.action, way);
    }
}

/// Lets forced presses replace the player's or the AI's, until a matching `hand_back`.
fn take_over(controller: &mut Controller) {
    controller.take_over();
}

/// Takes back one `take_over`.
fn hand_back(controller: &mut Controller) {
    controller.hand_back();
}

/// Whether a `take_over` is in force.
fn taken_over(controller: &Controller) -> bool {
    controller.is_taken_over()
}

arguments! {
    /// Arguments of `block` and `unblock`.
    struct Block as BlockCall {
        /// Which action.
        action: Action,
    }
}

/// Suppresses an action until a matching `unblock`.
fn block(controller: &mut Controller, args: &Block) {
    controller.block(args.action);
}

/// Takes back one `block`.
fn unblock(controller: &mut Controller, args: &Block) {
    controller.unblock(args.action);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("press", press)?
        .describe("Holds an action for the next tick, in a player's place")
        .check(|args| {
            let kind = match args.action.kind() {
                ActionKind::Vector | ActionKind::Pointer => FieldKind::Vector,
                _ => FieldKind::Number,
            };
            args.value.iter().try_for_each(|value| check::holds("value", kind, value))
        });
    registry
        .behavior("press_toward", press_toward)?
        .describe("Pushes an action toward the target, or away, in a player's place")
        .check(|args| check::action("action", args.action, &[ActionKind::Vector, ActionKind::Axis]));
    registry
        .behavior("take_over", take_over)?
        .doc("Lets forced presses drive the entity; each use needs its own `hand_back`");
    registry.behavior("hand_back", hand_back)?.doc("Takes back one `take_over`");
    registry.condition("taken_over", taken_over)?.doc("Whether a `take_over` is in force");
    registry.behavior("block", block)?.describe("Suppresses an action; each use needs its own `unblock`");
    registry.behavior("unblock", unblock)?.describe("Takes back one `block`");
    Ok(())
}
