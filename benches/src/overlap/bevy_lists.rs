//! One bevy_ecs system over contiguous batches, which lists a tile's rows by state and runs a loop for each list.
//!
//! It is the fastest form that was found, since no branch depends on a state. With four regions at 100,000
//! entities, on one thread, the others took this many times as long:
//!
//! | Form | Time |
//! |---|---|
//! | every state's behavior on every row, keeping the result only where it is due | 1.4 |
//! | a `match` for each region | 3.2 |
//! | a marker component for each state, in a sparse set | 7 |
//! | a marker component for each state, in tables | 11 |

use std::iter::zip;

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::{IntoScheduleConfigs, Local, Query, World};

use super::by_hand::{State, States, each_region};
use super::guard::{STATES, salt, should_leave};
use super::steps;
use crate::bevy_world::{Bevy, untracked};
use crate::body::{Age, Angle, BodyMut, Health, Opacity, Position, Step, Velocity, body};
use crate::harness::Setup;
use crate::states::{Key, key};

/// Rows that go through every region together. They stay in the nearest cache, and a byte can number them.
const TILE: usize = 256;

/// The same rows of each of a body's columns.
struct Bodies<'a>(
    &'a mut [Position],
    &'a mut [Velocity],
    &'a mut [Angle],
    &'a mut [Age],
    &'a mut [Opacity],
    &'a mut [Health],
);

impl Bodies<'_> {
    #[inline(always)]
    fn slice(&mut self, start: usize, len: usize) -> Bodies<'_> {
        Bodies(
            &mut self.0[start..][..len],
            &mut self.1[start..][..len],
            &mut self.2[start..][..len],
            &mut self.3[start..][..len],
            &mut self.4[start..][..len],
            &mut self.5[start..][..len],
        )
    }

    #[inline(always)]
    fn run(&mut self, step: Step, rows: &[u8]) {
        let Self(a, b, c, d, e, f) = self;
        for row in rows.iter().map(|&row| usize::from(row)) {
            step.run((&mut a[row], &mut b[row], &mut c[row], &mut d[row], &mut e[row], &mut f[row]));
        }
    }
}

/// It has no branch, so that guards are asked several at a time.
#[inline(never)]
fn decide<const K: usize>(keys: &[Key], states: &mut [States<K>], tick: u32) {
    for (key, states) in zip(keys, states) {
        for (region, state) in states.0.iter_mut().enumerate() {
            let leaves = should_leave(key, tick, salt(region), *state as u32);
            *state = State::numbered(*state as u32 + u32::from(leaves));
        }
    }
}

/// The rows of a tile that are in each state of a region.
#[inline(always)]
fn list<'a, const K: usize>(
    states: &[States<K>],
    region: usize,
    lists: &'a mut [[u8; TILE]; STATES],
) -> [&'a [u8]; STATES] {
    // The four lengths share a register. In memory, each row would wait for an earlier one's store.
    let mut lengths = 0_u64;
    for (row, states) in states.iter().enumerate() {
        let state = states.0[region] as usize;
        lists[state][usize::from((lengths >> (16 * state)) as u8)] = row as u8;
        lengths += 1 << (16 * state);
    }
    [0, 1, 2, 3].map(|state| &lists[state][..usize::from((lengths >> (16 * state)) as u16)])
}

fn run_batch<const K: usize>(keys: &[Key], states: &mut [States<K>], mut bodies: Bodies<'_>, tick: u32) {
    let mut lists = [[0; TILE]; STATES];
    for (tile, (keys, states)) in zip(keys.chunks(TILE), states.chunks_mut(TILE)).enumerate() {
        decide(keys, states, tick);
        let mut bodies = bodies.slice(tile * TILE, states.len());
        each_region!(R < K => {
            let [first, second, third, fourth] = list(states, R, &mut lists);
            bodies.run(const { steps(R)[0] }, first);
            bodies.run(const { steps(R)[1] }, second);
            bodies.run(const { steps(R)[2] }, third);
            bodies.run(const { steps(R)[3] }, fourth);
        });
    }
}

pub fn new<const K: usize>(Setup { entities, threads }: Setup) -> Bevy {
    let mut world = World::new();
    let spawn = |index| (body(index), key(index), States::<K>::initial(&key(index)));
    let entities = world.spawn_batch((0..entities).map(spawn)).collect();

    let system = move |mut query: Query<(&Key, &mut States<K>, BodyMut<'static>)>, mut ticks: Local<u32>| {
        let tick = *ticks;
        *ticks += 1;
        let run = |(keys, states, (a, b, c, d, e, f))| {
            let bodies =
                Bodies(untracked(a), untracked(b), untracked(c), untracked(d), untracked(e), untracked(f));
            run_batch(keys, untracked(states), bodies, tick);
        };
        if threads > 1 {
            // With one batch each, a thread that wakes late holds up the tick.
            let strategy = BatchingStrategy::new().batches_per_thread(4);
            query
                .contiguous_par_iter_mut()
                .expect("components are in tables")
                .batching_strategy(strategy)
                .for_each(run);
        } else {
            query.contiguous_iter_mut().expect("components are in tables").for_each(run);
        }
    };
    Bevy::new(world, entities, threads, [system.into_configs()])
}
