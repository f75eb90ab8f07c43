//! Where the work runs. Nothing else in the crate knows of rayon.

use std::io;
#[cfg(feature = "rayon")]
use std::sync::Arc;

/// The threads that a simulation uses. Without the feature `rayon`, it is always only the calling one.
#[derive(Clone, Debug, Default)]
pub struct Threads(PoolKind);

#[derive(Clone, Debug, Default)]
enum PoolKind {
    #[cfg(feature = "rayon")]
    #[default]
    Ambient,
    #[cfg_attr(not(feature = "rayon"), default)]
    One,
    #[cfg(feature = "rayon")]
    Pool(Arc<rayon::ThreadPool>),
}

impl Threads {
    /// The rayon pool that the caller is in, or else the global one. This is the default.
    pub fn ambient() -> Self {
        Self::default()
    }

    /// Only the calling thread.
    pub fn one() -> Self {
        Self(PoolKind::One)
    }

    /// This many threads, in a pool of their own. Fails if the system will not start them.
    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))]
    pub fn count(threads: usize) -> io::Result<Self> {
        #[cfg(feature = "rayon")]
        if threads > 1 {
            let builder = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .thread_name(|index| format!("becs-{index}"));
            return builder.build().map(|pool| Self::pool(Arc::new(pool))).map_err(io::Error::other);
        }
        Ok(Self::one())
    }

    /// This pool.
    #[cfg(feature = "rayon")]
    pub fn pool(pool: Arc<rayon::ThreadPool>) -> Self {
        Self(PoolKind::Pool(pool))
    }

    /// How many there are. Asking starts rayon's global pool, if that is the one.
    pub fn available(&self) -> usize {
        match &self.0 {
            #[cfg(feature = "rayon")]
            PoolKind::Ambient => rayon::current_num_threads(),
            PoolKind::One => 1,
            #[cfg(feature = "rayon")]
            PoolKind::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Whether there is only one, as far as is known without starting any.
    pub(crate) fn is_one(&self) -> bool {
        !self.is_global() && self.available() == 1
    }

    /// Whether it is rayon's global pool, and the caller is outside that.
    fn is_global(&self) -> bool {
        cfg_select! {
            feature = "rayon" => matches!(self.0, PoolKind::Ambient) && thread_index().is_none(),
            _ => false,
        }
    }

    /// Runs `work` in the pool.
    pub(crate) fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            #[cfg(feature = "rayon")]
            PoolKind::Pool(pool) => pool.install(work),
            _ if self.is_global() => join(work, || ()).0,
            _ => work(),
        }
    }
}

#[cfg(feature = "rayon")]
pub(crate) use rayon::{current_thread_index as thread_index, join};

#[cfg(not(feature = "rayon"))]
pub(crate) fn thread_index() -> Option<usize> {
    None
}

#[cfg(not(feature = "rayon"))]
pub(crate) fn join<A, B>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
    (one(), other())
}
