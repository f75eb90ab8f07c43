//! Jumping off the ground, and off anything else.

use becs_core::input::{Action, Controller};
use becs_core::{Emit, Fields, Memory, Recipient, Registry, RegistryError, Seconds};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::collision::Contacts;
use crate::space::Velocity;

arguments! {
    /// Arguments of [`jump`].
    pub struct Jump {
        /// The upward speed at the start; 6 by default.
        pub speed: f32 = 6.0,
        /// The share of its upward speed that is kept if the action ends early; a half by default.
        pub release: f32 = 0.5,
        /// How long after leaving the ground it can still jump; 0.1 by default.
        pub grace: Seconds = Seconds::new(0.1),
        /// How long before landing a press still counts; 0.1 by default.
        pub buffer: Seconds = Seconds::new(0.1),
        /// How many more times it can jump before it lands.
        pub air_jumps: u32 = 0,
        /// What starts it; `jump` by default.
        pub action: Action = Action::new("jump"),
    }
}

/// The event `jumped`, from [`jump`] and [`leap`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Jumped;

/// What a [`jump`] remembers. Each count of ticks includes the present one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Jumping {
    ticks_of_footing: u32,
    ticks_of_wish: u32,
    air_jumps_left: u32,
    is_rising: bool,
}

/// Jumps when its action starts. Run it both on the ground and in the air.
pub fn jump(
    (controller, velocity, contacts): (&Controller, &mut Velocity, &Contacts),
    args: &Jump,
    mut state: Memory<Jumping>,
    mut jumps: Emit<Jumped>,
) {
    let count = |is_now: bool, window: Seconds, left: u32| match is_now {
        true => window.ticks().saturating_add(1),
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
    /// Arguments of [`leap`].
    pub struct Leap {
        /// The upward speed; 6 by default.
        pub up: f32 = 6.0,
        /// The speed away from the wall that it touches; 4 by default.
        pub away: f32 = 4.0,
    }
}

/// Jumps at once: off a wall if it touches one, and otherwise straight up, as out of water.
pub fn leap((velocity, contacts): (&mut Velocity, Option<&Contacts>), args: &Leap, mut jumps: Emit<Jumped>) {
    if let Some(away) = contacts.and_then(|contacts| contacts.wall.with_y(0.0).try_normalize()) {
        velocity.0 = away * args.away;
    }
    velocity.0.y = args.up;
    jumps.send(Recipient::Myself, Jumped);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<Jumped>("jumped")?.doc("From `jump` and `leap`: the entity has taken off");
    registry.behavior("jump", jump)?.doc("Jumps when an action starts, and lower if it ends early").check(
        |args| {
            check::positive("speed", args.speed)?;
            check::fraction("release", args.release)
        },
    );
    registry.behavior("leap", leap)?.doc("Jumps at once, and away from a wall if it touches one");
    Ok(())
}
