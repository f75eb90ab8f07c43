//! `pipeline`: every entity runs the same eight small behaviors.
//!
//! The order is gravity, drag, integrate, bounce, spin, age, fade, regenerate. Entities start as
//! [`body`](crate::body::body) says.
//!
//! - `deep` goes through the eight four times a tick: 32 calls in BECS, and 32 systems in a peer.
//! - `scaling-entities` is the pipeline from 1,000 entities to 10,000,000.
//! - `ablation` is the pipeline with parts of BECS switched off.

mod ablation;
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

pub use ablation::ablation;

use self::hecs_loops::HecsLoops;
use crate::harness::{Entrant, OnRayon, Workload};

/// `pipeline` and its engines.
pub fn workload() -> Workload {
    let mut entrants = rivals(1);
    entrants.insert(1, Entrant::new("becs-std", |s| OnRayon::new(s.threads, becs_std::new(s))));
    entrants.extend([
        Entrant::new("fn-pointers", fn_pointers::FnPointers::new).serial().slow(),
        Entrant::new("limit-fused", |s| OnRayon::new(s.threads, fused::Fused::new(s))),
        Entrant::new("floor", |s| OnRayon::new(s.threads, floor::Floor::new(s))),
    ]);
    Workload::new("pipeline", &[10_000, 100_000, 1_000_000], entrants)
}

/// `deep` and its engines.
pub fn deep() -> Workload {
    Workload::new("deep", &[1_000_000], rivals(4)).weight(4)
}

/// `scaling-entities` and its engines. At the largest size they need about 10 GB between them.
pub fn scaling() -> Workload {
    Workload::new("scaling-entities", &[1_000, 10_000, 100_000, 1_000_000, 10_000_000], rivals(1))
        .on_request()
}

/// BECS and its peers, going through the eight behaviors this many times a tick.
fn rivals(passes: usize) -> Vec<Entrant> {
    vec![
        Entrant::new("becs", move |s| OnRayon::new(s.threads, becs::new(s, passes))),
        Entrant::new("hecs", move |s| HecsLoops::new(s, passes)).serial(),
        Entrant::new("hecs-rayon", move |s| OnRayon::new(s.threads, HecsLoops::new(s, passes))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", move |s| bevy::new(s, passes)),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", move |s| flecs::new(s, passes)),
    ]
}
