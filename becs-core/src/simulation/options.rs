//! How a simulation runs. Nothing here but the seed changes what it computes.

use std::sync::Arc;

use rayon::ThreadPool;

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
    /// The most rows in a unit of parallel work. Small worlds use fewer, so that every thread has work.
    pub tile_rows: u16,
    /// Worlds with fewer entities run on the calling thread.
    pub parallel_from: u32,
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
            parallel_from: 4096,
            limits: Limits::default(),
        }
    }
}

/// The threads that a simulation uses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Threads {
    /// The rayon pool that the caller is in, or else the global one.
    Ambient,
    /// Only the calling thread.
    One,
    /// This pool.
    Pool(Arc<ThreadPool>),
}

impl Threads {
    /// This many threads, in a pool of their own. Fails if the system will not start them.
    pub fn count(threads: usize) -> std::io::Result<Self> {
        if threads <= 1 {
            return Ok(Self::One);
        }
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("becs-{index}"));
        builder.build().map(|pool| Self::Pool(Arc::new(pool))).map_err(std::io::Error::other)
    }

    pub(super) fn are_several(&self) -> bool {
        match self {
            Self::Ambient => rayon::current_num_threads() > 1,
            Self::One => false,
            Self::Pool(pool) => pool.current_num_threads() > 1,
        }
    }

    /// Moves into the pool once, so that the forks within do not each have to wake it from outside.
    pub(super) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::Ambient if rayon::current_thread_index().is_none() => rayon::join(work, || ()).0,
            Self::Ambient | Self::One => work(),
            Self::Pool(pool) => pool.install(work),
        }
    }
}
