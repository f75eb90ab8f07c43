//! `kinds`: 256 kinds of entity, each running four of eight behaviors with arguments of its own.
//!
//! The behaviors are the pipeline's, in its order, with [`glide`](crate::body::behaviors::glide) in place of
//! `integrate`. The kinds go round all 70 ways to choose four, and the entities go round the kinds, so that
//! neighbours always differ. In BECS a kind is a map. A peer has a system for each behavior, and gives an entity
//! the arguments of each of its behaviors as a component.
//!
//! `scaling-maps-N` has N kinds, which all run the first four behaviors so that the work stays the same.

mod becs;
#[cfg(feature = "peers")]
mod bevy;
mod columns;
#[cfg(feature = "peers")]
mod flecs;
mod hecs_loops;
mod hecs_queries;

use self::hecs_loops::HecsLoops;
use crate::body::Step;
use crate::harness::{Entrant, OnRayon, Workload};

/// The ways to choose four behaviors of eight.
const MIXES: usize = 70;

/// `kinds` and its engines.
pub fn workload() -> Workload {
    Workload::new("kinds", &[1_000, 100_000], entrants(Kinds { count: 256, mixes: MIXES })).weight(2)
}

/// Each `scaling-maps-N` and its engines.
pub fn scaling() -> [Workload; 5] {
    [1, 10, 100, 1_000, 10_000].map(|count| {
        Workload::new(format!("scaling-maps-{count}"), &[100_000], entrants(Kinds { count, mixes: 1 }))
            .on_request()
    })
}

fn entrants(kinds: Kinds) -> Vec<Entrant> {
    vec![
        Entrant::new("becs", move |s| OnRayon::new(s.threads, becs::new(s, kinds))),
        Entrant::new("hecs", move |s| HecsLoops::new(s, kinds)).serial(),
        Entrant::new("hecs-queries", move |s| hecs_queries::HecsQueries::new(s, kinds)).serial(),
        Entrant::new("hecs-rayon", move |s| OnRayon::new(s.threads, HecsLoops::new(s, kinds))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", move |s| bevy::new(s, kinds)),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", move |s| flecs::new(s, kinds)),
    ]
}

/// How many kinds there are, and how many different sets of behaviors among them.
#[derive(Clone, Copy)]
struct Kinds {
    count: usize,
    mixes: usize,
}

/// Evaluates `$with` on a step's arguments, whatever their type.
macro_rules! with_args {
    ($step:expr, |$args:ident| $with:expr) => {{
        use $crate::body::Step;
        match $step {
            Step::Gravity($args) => _ = $with,
            Step::Drag($args) => _ = $with,
            Step::Glide($args) => _ = $with,
            Step::Bounce($args) => _ = $with,
            Step::Spin($args) => _ = $with,
            Step::Age($args) => _ = $with,
            Step::Fade($args) => _ = $with,
            Step::Regenerate($args) => _ = $with,
        }
    }};
}
use with_args;

impl Kinds {
    /// The steps of the entity spawned `index`th.
    fn steps(self, index: usize) -> impl Iterator<Item = Step> {
        let kind = index % self.count;
        let mix = (0..=u8::MAX).filter(|mix| mix.count_ones() == 4).nth(kind % self.mixes);
        let mix = mix.expect("there are 70 mixes");
        let steps = Step::all(1.0 + kind as f32 / self.count as f32);
        (0..).zip(steps).filter(move |(bit, _)| mix >> bit & 1 == 1).map(|(_, step)| step)
    }
}
