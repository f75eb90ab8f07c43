//! Whether a short tick is quicker with the other threads or without them.
//!
//! Waking a thread, and moving rows between the cores' caches, can cost more than the thread saves. How much depends on the
//! machine and on the host's loop, so it is measured: now and then a few ticks run the other way, and the quicker way stays.

use std::time::Duration;

/// The ticks that make one measurement.
const WINDOW: usize = 8;
/// The ticks after a switch that do not count, since the world is cut into other tiles.
const WARM_UP: u32 = 2;
/// A longer tick always shares its work, so that a trial stays well within a frame.
const LONGEST: Duration = Duration::from_millis(2);
/// The windows until the next trial: after a switch, and after many that have changed nothing.
const WAITS: [u32; 2] = [2, 1024];

#[derive(Default)]
pub(super) struct ThreadTrials {
    /// The time of the present tick so far, and whether it has had use for threads.
    elapsed: Duration,
    has_use: bool,
    times: [Duration; WINDOW],
    ticks: usize,
    /// How many of those had use for threads.
    uses: usize,
    is_alone: bool,
    is_trial: bool,
    warm_up: u32,
    /// The median of the last window that was no trial, and that at the last verdict.
    usual: Duration,
    judged: Duration,
    windows: u32,
    wait: u32,
}

impl ThreadTrials {
    /// How long a phase or a system must take to be shared out. A tick that runs alone still shares a phase that
    /// takes twice as long as a usual tick, if the world has several tiles.
    #[inline]
    pub fn parallel_from(&self, least: Duration) -> Duration {
        if self.is_alone && !least.is_zero() { least.max(self.usual * 2) } else { least }
    }

    pub fn add(&mut self, elapsed: Duration, has_use: bool) {
        (self.elapsed, self.has_use) = (self.elapsed + elapsed, self.has_use || has_use);
    }

    pub fn end_tick(&mut self) {
        if self.warm_up > 0 {
            (self.warm_up, self.elapsed, self.has_use) = (self.warm_up - 1, Duration::ZERO, false);
            return;
        }
        self.times[self.ticks] = std::mem::take(&mut self.elapsed);
        (self.ticks, self.uses) =
            (self.ticks + 1, self.uses + usize::from(std::mem::take(&mut self.has_use)));
        let times = &mut self.times[..self.ticks];
        let is_lost =
            self.is_trial && times.len() >= WINDOW / 2 && times.iter().all(|&time| time > self.usual * 4 / 3);
        if times.len() == WINDOW || is_lost {
            times.sort_unstable();
            let (median, has_use) = (times[(times.len() - 1) / 2], 2 * self.uses > times.len());
            (self.ticks, self.uses) = (0, 0);
            if self.is_trial { self.judge(median, has_use) } else { self.go_on(median, has_use) }
        }
    }

    fn judge(&mut self, median: Duration, has_use: bool) {
        let (alone, shared) = if self.is_alone { (median, self.usual) } else { (self.usual, median) };
        // Threads that gain next to nothing are better left to the host. Work that forked even so was too long alone.
        let is_alone = alone < shared * 21 / 20 && !(self.is_alone && has_use);
        let [least, most] = WAITS;
        self.wait = if is_alone == self.is_alone { least } else { (self.wait * 4).clamp(least, most) };
        self.warm_up = if is_alone == self.is_alone { 0 } else { WARM_UP };
        self.usual = if is_alone { alone } else { shared };
        (self.is_alone, self.is_trial, self.judged, self.windows) = (is_alone, false, self.usual, 0);
    }

    fn go_on(&mut self, median: Duration, has_use: bool) {
        (self.usual, self.windows) = (median, self.windows.saturating_add(1));
        let has_changed = median > self.judged * 2 || median * 2 < self.judged;
        // The tiles take a window to settle.
        let is_due = self.windows > if has_changed { 1 } else { self.wait };
        if median > LONGEST || (self.is_alone && has_use) {
            self.is_alone = false;
        } else if is_due && (self.is_alone || has_use) {
            (self.is_alone, self.is_trial, self.warm_up) = (!self.is_alone, true, WARM_UP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs ticks that take so many microseconds alone and shared. Returns how many ran alone.
    fn run(trials: &mut ThreadTrials, ticks: usize, alone: u64, shared: u64) -> usize {
        let tick = |_: &usize| {
            let is_alone = trials.parallel_from(Duration::from_micros(16)) > Duration::from_micros(alone);
            trials.add(Duration::from_micros(if is_alone { alone } else { shared }), !is_alone);
            trials.end_tick();
            is_alone
        };
        (0..ticks).filter(tick).count()
    }

    #[test]
    fn the_quicker_way_stays_and_follows_the_game() {
        let trials = &mut ThreadTrials::default();
        assert!(run(trials, 10_000, 50, 80) > 9_900);
        assert!(run(trials, 10_000, 900, 500) < 100);
        assert!(run(trials, 10_000, 100, 100) > 9_850);
    }

    #[test]
    fn a_tick_that_many_cores_make_short_stays_shared() {
        assert_eq!(run(&mut ThreadTrials::default(), 10_000, 8_000, 1_000), 0);
    }

    #[test]
    fn a_long_tick_is_never_tried_alone() {
        assert_eq!(run(&mut ThreadTrials::default(), 10_000, 3_000, 2_900), 0);
    }
}
