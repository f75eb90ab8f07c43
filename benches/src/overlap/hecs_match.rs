//! One hand-written loop on hecs, which for each region decides and then matches on the state.
//!
//! Asking all the guards first, or taking 256 rows through one region at a time, was no faster. The time goes on
//! the branch of each `match`, which cannot be predicted.

use hecs::World;

use super::by_hand::{State, States, each_region};
use super::guard::{salt, should_leave};
use super::steps;
use crate::body::{BodyMut, body};
use crate::harness::{Engine, Setup};
use crate::hecs_world;
use crate::states::{Key, key};

#[inline(always)]
fn region<const R: usize>(states: &mut [State], key: &Key, tick: u32, body: BodyMut) {
    let state = &mut states[R];
    if should_leave(key, tick, salt(R), *state as u32) {
        *state = State::numbered(*state as u32 + 1);
    }
    match state {
        State::First => const { steps(R)[0] }.run(body),
        State::Second => const { steps(R)[1] }.run(body),
        State::Third => const { steps(R)[2] }.run(body),
        State::Fourth => const { steps(R)[3] }.run(body),
    }
}

pub struct HecsMatch<const K: usize> {
    world: World,
    threads: usize,
    tick: u32,
}

impl<const K: usize> HecsMatch<K> {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let spawn = |index| {
            let (b, key) = (body(index), key(index));
            (b.0, b.1, b.2, b.3, b.4, b.5, key, States::<K>::initial(&key))
        };
        Self { world: (0..entities).map(spawn).collect(), threads, tick: 0 }
    }
}

impl<const K: usize> Engine for HecsMatch<K> {
    fn tick(&mut self) {
        let Self { ref mut world, threads, tick } = *self;
        hecs_world::for_each::<(&Key, &mut States<K>, BodyMut)>(world, threads, move |(&key, states, b)| {
            each_region!(R < K => region::<R>(&mut states.0, &key, tick, (b.0, b.1, b.2, b.3, b.4, b.5)));
        });
        self.tick += 1;
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
