//! How a simulation runs. Nothing here but the seed and the limits changes what it computes.

use std::time::Duration;

use crate::base::clock::Clock;
use crate::base::limits::Limits;
use crate::run::engine::Threads;

/// Settings for [`Simulation::new`](crate::Simulation::new). Start from the default, and assign to its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where the work runs.
    ///
    /// A phase forks at most once, and only if its work takes longer than 16 µs. So thousands of quick entities stay
    /// on the calling thread, and a hundred slow ones are shared out. After a tick that forked, or in which a system
    /// took as long, the next tick runs inside the pool, systems included. `Threads::one()` never forks, and reads no
    /// clock.
    ///
    /// Waking a thread can cost more than it saves. So a simulation whose ticks take less than 2 ms now and then runs
    /// up to ten ticks the other way, with threads or without, and keeps the quicker way. While the answer stays the
    /// same, these trials thin out to one in about 8,000 ticks.
    pub threads: Threads,
    /// Replaces the scene's seed.
    pub seed: Option<u64>,
    /// Use the reference interpreter, which gives the same results slowly, instead of the executor.
    pub reference: bool,
    /// Use AVX2 if the processor has it.
    pub simd: bool,
    /// Time each batch, for [`Report::functions`](crate::Report::functions).
    pub profile: bool,
    /// What times the batches, and the work that may be worth more threads.
    pub clock: Clock,
    /// Sort an archetype's rows so that entities that run the same calls are neighbours. Without it,
    /// rows stay in the order that hecs gives them, and a world of many maps runs slower.
    ///
    /// `commit` sorts a mixed archetype by each entity's first map, or by that map's active leaf if it has stopped
    /// changing. One tick after the number of entities with maps has more than doubled, as when a level loads, all
    /// rows are sorted at once, at about a microsecond a row. Otherwise sorting starts when two samples 32 ticks
    /// apart agree, and moves one row in 1,024 each tick, and at least 16.
    ///
    /// Sorting adds an empty archetype to the world. The order of rows does not depend on the threads, but may differ
    /// after a save, a reload or a rollback.
    pub sort_rows: bool,
    /// Bounds on files and on the running game.
    pub limits: Limits,
    #[doc(hidden)]
    pub tuning: Tuning,
}

/// The executor's inner settings, for this project's tests and benchmarks. They are not part of the API.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The most rows in a unit of work. Where rows are few and slow it has fewer, so that every thread has work.
    pub tile_rows: u16,
    /// A phase or a system that takes less than this stays on one thread.
    pub parallel_from: Duration,
    /// Every so many ticks, a sample of each archetype's entities is looked at. Its rows are sorted if they are
    /// mixed, and have the maps that they had the last time.
    pub sort_rows_after: u32,
    /// From this length an archetype is unlikely to stay in the second-level cache between ticks, and listed rows,
    /// whose order the processor cannot foresee, gain from being loaded ahead. Consecutive rows gain from eight
    /// times as many, which no longer fit the last-level cache either.
    pub lookahead_from: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: Threads::ambient(),
            seed: None,
            reference: false,
            simd: true,
            profile: false,
            clock: Clock::default(),
            sort_rows: true,
            limits: Limits::default(),
            tuning: Tuning {
                tile_rows: 8192,
                parallel_from: Duration::from_micros(16),
                sort_rows_after: 32,
                lookahead_from: 1 << 15,
            },
        }
    }
}
