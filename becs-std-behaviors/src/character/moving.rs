//! Walking, turning, climbing, swimming and flying.

use std::f32::consts::{FRAC_PI_2, TAU};

use becs_core::input::{Action, ActionKind, Controller};
use becs_core::{Delta, Error, Registry};
use glam::{Quat, Vec2, Vec3};

use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::collision::contacts::Contacts;
use crate::describe::Describe;
use crate::motion::pace::Pace;
use crate::space::plane::{Plane, heading};
use crate::space::pose::{Angle, Rotation, Velocity};

/// What every way of moving needs.
type Driven<'a> = (&'a Controller, &'a mut Velocity, Option<&'a Pace>);

arguments! {
    /// Arguments of `move`.
    struct Move as MoveCall {
        /// Units a second, at full deflection.
        speed: f32 = 4.0,
        /// How fast the velocity can change. By default it changes at once.
        acceleration: Option<f32> = None,
        /// The axes that it drives, leaving the others alone.
        plane: Plane = Plane::X,
        /// Whether up is where the entity faces, so that left and right sidestep.
        relative: bool = false,
        /// What steers it: a vector or an axis.
        action: Action = Action::new("move"),
    }
}

/// Walks.
fn r#move(
    ((controller, velocity, pace), angle, rotation): (Driven, Option<&Angle>, Option<&Rotation>),
    args: &Move,
    delta: Delta,
) {
    let (stick, plane) = (controller.vector(args.action), args.plane);
    let ahead = if args.relative { plane.facing(angle, rotation) } else { Vec2::Y };
    let wish = plane.lift(ahead * stick.y - ahead.perp() * stick.x) * (args.speed * Pace::of(pace));
    let own = plane.lift(plane.flatten(velocity.0));
    let next = args.acceleration.map_or(wish, |rate| own.move_towards(wish, rate * delta.seconds()));
    velocity.0 = velocity.0 - own + next;
}

arguments! {
    /// Arguments of `turn`.
    struct Turn as TurnCall {
        /// Radians a second.
        rate: f32 = 12.0,
        /// A vector to face along, or an axis that steers, to the right if it is positive.
        action: Action = Action::new("move"),
    }
}

/// Turns the [`Angle`] about z, and the [`Rotation`] about y.
fn turn(
    (controller, angle, rotation): (&Controller, Option<&mut Angle>, Option<&mut Rotation>),
    args: &Turn,
    delta: Delta,
) {
    if !controller.held(args.action) {
        return;
    }
    let (stick, most) = (controller.vector(args.action), args.rate * delta.seconds());
    let turned = |from: f32| {
        let change = match args.action.kind() {
            ActionKind::Axis => -stick.x * most,
            _ => libm::remainderf(heading(stick) - from, TAU).clamp(-most, most),
        };
        libm::remainderf(from + change, TAU)
    };
    if let Some(angle) = angle {
        angle.0 = turned(angle.0);
    }
    if let Some(rotation) = rotation {
        let from = heading(Plane::Xz.facing(None, Some(rotation)));
        rotation.0 = Quat::from_rotation_y(turned(from) - FRAC_PI_2);
    }
}

arguments! {
    /// Arguments of `climb`.
    struct Climb as ClimbCall {
        /// Units a second.
        speed: f32 = 2.5,
        /// With `xz`, left and right go along the wall, and otherwise along x.
        plane: Plane = Plane::Xy,
        /// What steers it: a vector.
        action: Action = Action::new("move"),
    }
}

/// Climbs a ladder or a wall. It leans on a wall unless it is steered away, which carries it over the top.
fn climb(((controller, velocity, pace), contacts): (Driven, Option<&Contacts>), args: &Climb) {
    let (stick, wall) =
        (controller.vector(args.action), contacts.map_or(Vec3::ZERO, |contacts| contacts.wall));
    let right = if args.plane == Plane::Xz { Vec3::Y.cross(wall).normalize_or(Vec3::X) } else { Vec3::X };
    let way = right * stick.x + Vec3::Y * stick.y;
    let lean = if way.dot(wall) > 0.0 { Vec3::ZERO } else { -wall / 2.0 };
    velocity.0 = (way + lean) * (args.speed * Pace::of(pace));
}

/// Where a swimmer or a flyer wants to go, with a length of at most 1.
#[inline]
fn free_way(controller: &Controller, action: Action, rise: Option<Action>, plane: Plane) -> Vec3 {
    let up = rise.map_or(0.0, |rise| controller.value(rise));
    (plane.lift(controller.vector(action)) + Vec3::Y * up).clamp_length_max(1.0)
}

arguments! {
    /// Arguments of `swim`.
    struct Swim as SwimCall {
        /// Units a second.
        speed: f32 = 3.0,
        /// How fast the water takes away any other velocity: 5 leaves 1% after a second.
        drag: f32 = 5.0,
        /// The speed at which it drifts up, or down if negative.
        buoyancy: f32 = 0.5,
        /// The axes of `action`.
        plane: Plane = Plane::Xy,
        /// What steers it: a vector.
        action: Action = Action::new("move"),
        /// A button or an axis that moves it along y as well.
        rise: Option<Action> = None,
    }
}

/// Swims, in place of `move` and `gravity`.
fn swim((controller, velocity, pace): Driven, args: &Swim, delta: Delta) {
    let way = free_way(controller, args.action, args.rise, args.plane);
    let wish = way * (args.speed * Pace::of(pace)) + Vec3::Y * args.buoyancy;
    let slowed = velocity.0.lerp(wish, (args.drag * delta.seconds()).min(1.0));
    // The difference would otherwise decay into the denormal numbers, which are slow.
    velocity.0 = if slowed.abs_diff_eq(wish, 1e-5) { wish } else { slowed };
}

arguments! {
    /// Arguments of `fly`.
    struct Fly as FlyCall {
        /// Units a second.
        speed: f32 = 7.0,
        /// How fast the velocity can change.
        acceleration: f32 = 20.0,
        /// The axes of `action`.
        plane: Plane = Plane::Xy,
        /// What steers it: a vector.
        action: Action = Action::new("move"),
        /// A button or an axis that moves it along y as well.
        rise: Option<Action> = None,
    }
}

/// Flies, in place of `move` and `gravity`. Left alone, it comes to a hover.
fn fly((controller, velocity, pace): Driven, args: &Fly, delta: Delta) {
    let wish = free_way(controller, args.action, args.rise, args.plane) * (args.speed * Pace::of(pace));
    velocity.0 = velocity.0.move_towards(wish, args.acceleration * delta.seconds());
}

fn steered(speed: f32, action: Action) -> Checked {
    check::not_negative("speed", speed)?;
    check::action("action", action, &[ActionKind::Vector, ActionKind::Axis])
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("move", r#move)?.describe("Walks along x, xy or xz, as an action says").check(|args| {
        args.acceleration.map_or(Ok(()), |rate| check::positive("acceleration", rate))?;
        steered(args.speed, args.action)
    });
    registry
        .behavior("turn", turn)?
        .describe("Turns to face along a vector action, or steers by an axis")
        .check(|args| {
            check::positive("rate", args.rate)?;
            check::action("action", args.action, &[ActionKind::Vector, ActionKind::Axis])
        });
    registry
        .behavior("climb", climb)?
        .describe("Climbs a ladder or a wall, as an action says")
        .check(|args| steered(args.speed, args.action));
    registry.behavior("swim", swim)?.describe("Swims, with drag and buoyancy, as an action says").check(
        |args| {
            check::positive("drag", args.drag)?;
            steered(args.speed, args.action)
        },
    );
    registry.behavior("fly", fly)?.describe("Flies as an action says, and hovers without it").check(|args| {
        check::positive("acceleration", args.acceleration)?;
        steered(args.speed, args.action)
    });
    Ok(())
}
