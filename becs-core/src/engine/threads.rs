//! Where the work runs.

use std::sync::Arc;

use rayon::ThreadPool;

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

    /// Asking this starts the global pool, if that is the one.
    pub(crate) fn available(&self) -> usize {
        match self {
            Self::Ambient => rayon::current_num_threads(),
            Self::One => 1,
            Self::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Whether there is only one, as far as is known without starting any.
    pub(crate) fn is_one(&self) -> bool {
        let is_global = matches!(self, Self::Ambient) && rayon::current_thread_index().is_none();
        !is_global && self.available() == 1
    }

    /// Runs `work` in the pool.
    pub(crate) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::Ambient if rayon::current_thread_index().is_none() => rayon::join(work, || ()).0,
            Self::Ambient | Self::One => work(),
            Self::Pool(pool) => pool.install(work),
        }
    }
}
