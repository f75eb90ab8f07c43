//! The state as an enum in a hecs column, and one hand-written loop that decides and then matches on it.

use hecs::World;

use super::{Key, STATES, initial_state, key, should_leave};
use crate::body::behaviors::*;
use crate::body::{BodyMut, body};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

#[derive(Clone, Copy)]
enum State {
    Falling,
    Gliding,
    Resting,
    Spinning,
    Fading,
    Healing,
    Sinking,
    Landing,
}

impl State {
    fn numbered(number: u32) -> Self {
        use State::*;
        [Falling, Gliding, Resting, Spinning, Fading, Healing, Sinking, Landing][(number % STATES) as usize]
    }

    #[inline]
    fn update(self, (position, velocity, angle, lived, opacity, health): BodyMut) {
        match self {
            Self::Falling => {
                gravity(velocity, &GRAVITY, DELTA);
                integrate(position, velocity, DELTA);
            }
            Self::Gliding => {
                drag(velocity, &DRAG, DELTA);
                integrate(position, velocity, DELTA);
            }
            Self::Resting => {
                bounce(position, velocity, &BOUNCE);
                regenerate(health, &REGENERATE, DELTA);
            }
            Self::Spinning => {
                spin(angle, &SPIN, DELTA);
                age(lived, &AGING, DELTA);
            }
            Self::Fading => {
                age(lived, &AGING, DELTA);
                fade(opacity, lived, &FADE);
            }
            Self::Healing => {
                regenerate(health, &REGENERATE, DELTA);
                spin(angle, &SPIN, DELTA);
            }
            Self::Sinking => {
                gravity(velocity, &GRAVITY, DELTA);
                drag(velocity, &DRAG, DELTA);
            }
            Self::Landing => {
                bounce(position, velocity, &BOUNCE);
                fade(opacity, lived, &FADE);
            }
        }
    }
}

pub struct HecsMatch {
    world: World,
    threads: usize,
    threshold: u32,
    tick: u32,
}

impl HecsMatch {
    pub fn new(Setup { entities, threads }: Setup, threshold: u32) -> Self {
        let spawn = |index| {
            let b = body(index);
            (b.0, b.1, b.2, b.3, b.4, b.5, key(index), State::numbered(initial_state(index)))
        };
        Self { world: (0..entities).map(spawn).collect(), threads, threshold, tick: 0 }
    }
}

impl Engine for HecsMatch {
    fn tick(&mut self) {
        let Self { ref mut world, threads, threshold, tick } = *self;
        hecs_world::for_each::<(&Key, &mut State, BodyMut)>(world, threads, move |(key, state, body)| {
            if should_leave(key, tick, *state as u32, threshold) {
                *state = State::numbered(*state as u32 + 1);
            }
            state.update(body);
        });
        self.tick += 1;
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
