//! `states`: every entity is in one of eight states, and some move on each tick.
//!
//! In a tick, each entity first asks [`should_leave`] and, if so, moves to the next state, from 7 round to 0.
//! Then it runs the two behaviors of the state it is now in:
//!
//! | State | Behaviors | State | Behaviors |
//! |---|---|---|---|
//! | 0 | gravity, integrate | 4 | age, fade |
//! | 1 | drag, integrate | 5 | regenerate, spin |
//! | 2 | bounce, regenerate | 6 | gravity, drag |
//! | 3 | spin, age | 7 | bounce, fade |
//!
//! Entities start with a [`body`](crate::body::body) and a [`key`], in their [`initial_state`].

mod becs;
#[cfg(feature = "peers")]
mod bevy_markers;
mod guard;
mod hecs_match;

pub use guard::{Key, STATES, initial_state, key, should_leave, threshold};

use crate::harness::{Entrant, OnRayon, Workload};

/// The variant in which about `percent` of the entities change state each tick, and its engines.
pub fn workload(percent: u32) -> Workload {
    let threshold = threshold(percent);
    let hecs_match = move |setup| hecs_match::HecsMatch::new(setup, threshold);
    let entrants = vec![
        Entrant::new("becs", move |s| OnRayon::new(s.threads, becs::new(s, threshold))),
        Entrant::new("hecs-match", hecs_match).serial(),
        Entrant::new("hecs-match-rayon", move |s| OnRayon::new(s.threads, hecs_match(s))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy-markers", move |s| bevy_markers::BevyMarkers::new(s, threshold)),
    ];
    Workload::new(format!("states-{percent}"), &[100_000], entrants)
}
