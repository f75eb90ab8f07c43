//! Jumping off the ground, and off anything else.

use becs_core::input::{Action, Controller};
use becs_core::{Delta, Emit, Error, Fields, Memory, Recipient, Registry, Seconds};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::collision::contacts::Contacts;
use crate::describe::Describe;
use crate::space::pose::Velocity;

arguments! {
    /// Arguments of `jump`.
    struct Jump as JumpCall {
        /// The upward speed at the start.
        speed: f32 = 6.0,
        /// The share of its upward speed that is kept if the action ends early.
        release: f32 = 0.5,
        /// How long after leaving the ground it can still jump.
        grace: Seconds = Seconds::new(0.1),
        /// How long before landing a press still counts.
        buffer: Seconds = Seconds::new(0.1),
        /// How many more times it can jump before it lands.
        air_jumps: u32 = 0,
        /// What starts it.
        action: Action = Action::new("jump"),
    }
}

/// The event `jumped`, from `jump` and `leap`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Jumped;

/// What a `jump` remembers. Each count of ticks includes the present one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Jumping {
    ticks_of_footing: u32,
    ticks_of_wish: u32,
    air_jumps_left: u32,
    is_rising: bool,
}

/// Jumps when its action starts. Run it both on the ground and in the air.
fn jump(
    (controller, velocity, contacts): (&Controller, &mut Velocity, &Contacts),
    args: &Jump,
    delta: Delta,
    mut state: Memory<Jumping>,
    mut jumps: Emit<Jumped>,
) {
    let count = |is_now: bool, window: Seconds, left: u32| match is_now {
        true => window.ticks(delta).saturating_add(1),
        false => left.saturating_sub(1),
    };
    let is_pressed = controller.started(args.action);
    state.ticks_of_footing = count(contacts.grounded, args.grace, state.ticks_of_footing);
    state.ticks_of_wish = count(is_pressed, args.buffer, state.ticks_of_wish);
    if contacts.grounded {
        state.air_jumps_left = args.air_jumps;
    }

    let from_ground = state.ticks_of_footing > 0 && state.ticks_of_wish > 0;
    if from_ground || (is_pressed && state.air_jumps_left > 0) {
        let air_jumps_left = state.air_jumps_left - u32::from(!from_ground);
        *state = Jumping { ticks_of_footing: 0, ticks_of_wish: 0, air_jumps_left, is_rising: true };
        velocity.0.y = args.speed;
        jumps.send(Recipient::Myself, Jumped);
    } else if velocity.0.y <= 0.0 {
        state.is_rising = false;
    } else if state.is_rising && !controller.held(args.action) {
        state.is_rising = false;
        velocity.0.y *= args.release;
    }
}

arguments! {
    /// Arguments of `leap`.
    struct Leap as LeapCall {
        /// The upward speed.
        up: f32 = 6.0,
        /// The speed away from the wall that it touches.
        away: f32 = 4.0,
    }
}

/// Jumps at once: off a wall if it touches one, and otherwise straight up, as out of water.
fn leap((velocity, contacts): (&mut Velocity, Option<&Contacts>), args: &Leap, mut jumps: Emit<Jumped>) {
    if let Some(away) = contacts.and_then(|contacts| contacts.wall.with_y(0.0).try_normalize()) {
        velocity.0 = away * args.away;
    }
    velocity.0.y = args.up;
    jumps.send(Recipient::Myself, Jumped);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Jumped>("jumped")?.doc("From `jump` and `leap`: the entity has taken off");
    registry
        .behavior("jump", jump)?
        .describe("Jumps when an action starts, and lower if it ends early; run it in the air too")
        .check(|args| {
            check::positive("speed", args.speed)?;
            check::fraction("release", args.release)
        });
    registry.behavior("leap", leap)?.describe("Jumps at once, and away from a wall if it touches one");
    Ok(())
}
