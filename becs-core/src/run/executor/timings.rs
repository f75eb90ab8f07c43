//! How long the phases take, and so how many threads and tiles they are worth.
//!
//! The number of rows does not say: ten thousand that fall take less time than a hundred that search for paths.

use std::time::Duration;

use crate::behavior::call::Phase;

/// So that a thread that is held up does not hold up the others.
const TILES_PER_THREAD: usize = 8;
/// Each tile has its own batches for each node. With this much work for each of its sets, that is a small part.
const WORK_PER_SET: Duration = Duration::from_micros(4);
/// Cutting the world anew indexes every row again, so one slow tick must not bring it about.
const TICKS_TO_SETTLE: u32 = 4;

#[derive(Default)]
pub struct PhaseTimings {
    /// By phase: the time that it last took, on all threads together.
    efforts: [Duration; 6],
    /// That of the slowest phase, within a factor of two.
    settled: Duration,
    /// How many sets a tile had then.
    sets: u32,
    ticks_astray: u32,
}

impl PhaseTimings {
    pub fn effort(&mut self, phase: Phase) -> &mut Duration {
        &mut self.efforts[phase as usize]
    }

    pub fn end_tick(&mut self, sets_in_a_tile: impl FnOnce() -> u32) {
        let slowest = self.efforts.into_iter().max().unwrap_or_default();
        let is_astray = slowest > self.settled * 2 || slowest * 2 < self.settled;
        self.ticks_astray = if is_astray { self.ticks_astray + 1 } else { 0 };
        if self.ticks_astray == TICKS_TO_SETTLE {
            (self.settled, self.sets, self.ticks_astray) = (slowest, sets_in_a_tile(), 0);
        }
    }

    /// How many tiles to cut the world into. `threads` is asked only if there is work for several.
    pub fn tiles_wanted(&self, parallel_from: Duration, threads: impl FnOnce() -> usize) -> u32 {
        if self.settled < parallel_from {
            return 1;
        }
        let tiles_of =
            |work: Duration| self.settled.as_nanos().checked_div(work.as_nanos()).unwrap_or(u128::MAX);
        let threads = threads();
        let spare =
            tiles_of(WORK_PER_SET * self.sets).clamp(threads as u128, (threads * TILES_PER_THREAD) as u128);
        let tiles = if threads > 1 { tiles_of(parallel_from / 2).min(spare) as usize } else { 1 };
        // Equal shares.
        (tiles - tiles % threads.min(tiles)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_follow_the_work_but_not_one_slow_tick() {
        let mut timings = PhaseTimings::default();
        let mut tiles_after = |micros: &[u64], threads, sets| {
            for &micros in micros {
                *timings.effort(Phase::Update) = Duration::from_micros(micros);
                timings.end_tick(|| sets);
            }
            timings.tiles_wanted(Duration::from_micros(20), || threads)
        };
        assert_eq!(tiles_after(&[5, 5, 5, 5, 9000, 5], 2, 1), 1);
        assert_eq!(tiles_after(&[50; 4], 2, 1), 4);
        assert_eq!(tiles_after(&[90; 9], 16, 1), 5);
        assert_eq!(tiles_after(&[9000; 4], 2, 1), 16);
        assert_eq!(tiles_after(&[900; 4], 2, 50), 4);
        assert_eq!(tiles_after(&[100; 4], 2, 50), 2);
        assert_eq!(tiles_after(&[], 1, 1), 1);
        assert_eq!(tiles_after(&[5; 4], 2, 1), 1);
    }
}
