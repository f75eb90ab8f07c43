//! `pipeline`: every entity runs the same eight small behaviors.
//!
//! The order is gravity, drag, integrate, bounce, spin, age, fade, regenerate. Entities start as
//! [`body`](crate::body::body) says.

mod becs;
mod becs_std;
#[cfg(feature = "peers")]
mod bevy;
#[cfg(feature = "peers")]
mod flecs;
mod floor;
mod fn_pointers;
mod fused;
mod hecs_loops;

use crate::harness::{Entrant, OnRayon, Workload};

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs::new(s))),
        Entrant::new("becs-std", |s| OnRayon::new(s.threads, becs_std::new(s))),
        Entrant::new("hecs", hecs_loops::HecsLoops::new).serial(),
        Entrant::new("hecs-rayon", |s| OnRayon::new(s.threads, hecs_loops::HecsLoops::new(s))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", bevy::Bevy::new),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", flecs::Flecs::new),
        Entrant::new("fn-pointers", fn_pointers::FnPointers::new).serial().slow(),
        Entrant::new("limit-fused", |s| OnRayon::new(s.threads, fused::Fused::new(s))),
        Entrant::new("floor", |s| OnRayon::new(s.threads, floor::Floor::new(s))),
    ];
    Workload { name: "pipeline".into(), sizes: vec![10_000, 100_000, 1_000_000], entrants }
}
