//! Real time. It decides which threads do the work and fills the profile, and never changes a result.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// What a simulation times its own work with.
///
/// The default is the system's. On `wasm32-unknown-unknown`, which has none, it stands still, and every time is zero.
#[derive(Clone, Copy, Debug)]
pub struct Clock(fn() -> Duration);

impl Clock {
    /// `now` gives the time since any fixed moment, as a browser's `performance.now()` does.
    pub fn new(now: fn() -> Duration) -> Self {
        Self(now)
    }

    pub(crate) fn now(self) -> Duration {
        self.0()
    }

    pub(crate) fn since(self, start: Duration) -> Duration {
        self.now().saturating_sub(start)
    }
}

impl Default for Clock {
    fn default() -> Self {
        static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
        match cfg!(all(target_family = "wasm", target_os = "unknown")) {
            true => Self(|| Duration::ZERO),
            false => Self(|| FIRST_READING.elapsed()),
        }
    }
}
