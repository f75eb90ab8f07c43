//! How a simulation runs. Nothing here but the seed changes what it computes.

use std::time::Duration;

use crate::engine::Threads;
use crate::limits::Limits;

/// Settings for [`Simulation::new`](crate::Simulation::new).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where the work runs.
    pub threads: Threads,
    /// Replaces the scene's seed.
    pub seed: Option<u64>,
    /// Use the reference interpreter, which gives the same results slowly, instead of the executor.
    pub reference: bool,
    /// Use AVX2 if the processor has it.
    pub simd: bool,
    /// Time each batch, for [`Report::functions`](crate::Report::functions).
    pub profile: bool,
    /// The most rows in a unit of work. Where rows are few and slow it has fewer, so that every thread has work.
    pub tile_rows: u16,
    /// A phase or a system that takes less than this stays on one thread.
    pub parallel_from: Duration,
    /// Every so many ticks, a sample of each archetype's entities is looked at. If they are mixed, and have the
    /// active nodes that they had the last time, its rows are sorted so that those that run the same calls are
    /// neighbours. With `None`, rows stay in the order that hecs gives them.
    pub sort_rows_after: Option<u32>,
    /// Bounds on files and on the running game.
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: Threads::Ambient,
            seed: None,
            reference: false,
            simd: true,
            profile: false,
            tile_rows: 8192,
            parallel_from: Duration::from_micros(16),
            sort_rows_after: Some(32),
            limits: Limits::default(),
        }
    }
}
