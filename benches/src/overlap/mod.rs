//! `overlap-K`: every entity has K independent machines of four states, called regions.
//!
//! In a tick, each region first asks its guard and, for 2% of the entities, moves to the next state, from 3 round
//! to 0. Then each region in turn runs the one behavior of the state it is now in, with arguments of its own:
//!
//! | Regions | Behaviors |
//! |---|---|
//! | even | gravity, glide, spin, fade |
//! | odd | drag, bounce, age, regenerate |
//!
//! Entities start with a [`body`](crate::body::body) and a [`key`](crate::states::key), spread evenly over every
//! combination of states.

pub(crate) mod becs;
#[cfg(feature = "peers")]
mod bevy_lists;
mod by_hand;
pub(crate) mod guard;
mod hecs_match;

use self::guard::STATES;
use self::hecs_match::HecsMatch;
use crate::body::Step;
use crate::harness::{Entrant, OnRayon, Workload};

/// The most regions that an entity has.
const REGIONS: usize = 16;

/// Each `overlap-K` and its engines.
pub fn workloads() -> [Workload; 4] {
    [workload::<1>(), workload::<4>(), workload::<8>(), workload::<REGIONS>()]
}

fn workload<const K: usize>() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs::new(s, K))),
        Entrant::new("hecs-match", HecsMatch::<K>::new).serial(),
        Entrant::new("hecs-match-rayon", |s| OnRayon::new(s.threads, HecsMatch::<K>::new(s))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy-lists", bevy_lists::new::<K>),
    ];
    Workload::new(format!("overlap-{K}"), &[1_000, 100_000], entrants).weight(K)
}

/// What each state of a region runs.
const fn steps(region: usize) -> [Step; STATES] {
    let all = Step::all(1.0 + region as f32 / REGIONS as f32);
    [all[region % 8], all[(region + 2) % 8], all[(region + 4) % 8], all[(region + 6) % 8]]
}
