//! Sharing a phase's tiles among threads, with at most one fork and join.
//!
//! Each thread has the same stretch of tiles every time, so that their rows stay in its cache, and goes on to the
//! far ends of the others' when it is through. Each phase goes the opposite way to the last, and so starts with the
//! rows that were used most recently.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use super::Shared;
use super::runner::Worker;
use super::tile::Tile;
use super::tiling::Tiling;
use super::timings::PhaseTimings;
use crate::run::engine::{FastPaths, Setup, Usage, join, thread_index};

/// What a phase does to a tile. It returns whether there was anything to do.
pub type TileWork = fn(&Shared<'_>, &mut Worker, &mut Tile) -> bool;

#[derive(Default)]
pub struct Workers {
    threads: Vec<Thread>,
    timings: PhaseTimings,
    is_backward: bool,
    /// The time between forks and their joins.
    pub forked: Duration,
}

// Aligned so that threads do not share cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Thread {
    worker: Mutex<Worker>,
    /// The tiles of its share that nobody has taken.
    share: Mutex<Range<usize>>,
}

/// What some threads have done.
#[derive(Default)]
struct Done {
    anything: bool,
    effort: Duration,
}

impl Workers {
    pub fn for_each_tile(&mut self, shared: &Shared<'_>, tiling: &mut Tiling, work: TileWork) {
        let (Setup { threads, parallel_from, clock, .. }, frame) = (shared.env.setup, &shared.env.frame);
        let start = (!threads.is_one()).then(|| clock.now());
        let wanted = start.map_or(1, |_| self.timings.tiles_wanted(parallel_from, || threads.available()));
        let tiles = tiling.tiles(frame.view, shared.state_component, wanted);

        // A phase that was short last time starts alone, and calls for help if it turns out long.
        let (mut left, mut anything, is_backward) = (0..tiles.len(), false, self.is_backward);
        let mut is_long = start.is_some() && *self.timings.effort(frame.phase) >= parallel_from;
        let worker = self.first();
        worker.scratch.is_backward = is_backward;
        while !(is_long && left.len() > 1)
            && let Some(index) = take(&mut left, is_backward)
        {
            if work(shared, worker, owned(&mut tiles[index])) {
                anything = true;
                is_long |= left.len() > 1 && start.is_some_and(|start| clock.since(start) >= parallel_from);
            }
        }
        let mut effort = start.map_or(Duration::ZERO, |start| clock.since(start));
        if !left.is_empty() {
            let done = threads.enter(|| self.fork(shared, &tiles[left], work));
            (anything, effort) = (anything || done.anything, effort + done.effort);
        }
        *self.timings.effort(frame.phase) = effort;
        self.is_backward ^= anything;
    }

    fn fork(&mut self, shared: &Shared<'_>, tiles: &[Mutex<Tile>], work: TileWork) -> Done {
        let Setup { threads, clock, .. } = shared.env.setup;
        let (count, start) = (threads.available().min(tiles.len()), clock.now());
        self.threads.resize_with(self.threads.len().max(count), Thread::default);
        for (index, thread) in self.threads[..count].iter_mut().enumerate() {
            *owned(&mut thread.share) = index * tiles.len() / count..(index + 1) * tiles.len() / count;
        }
        let (threads, is_backward) = (&self.threads[..count], self.is_backward);
        let done = spread(count, &|| {
            let (mut done, start, (own, mut worker)) = (Done::default(), clock.now(), free_worker(threads));
            for (turn, thread) in threads[own..].iter().chain(&threads[..own]).enumerate() {
                worker.scratch.is_backward = is_backward == (turn == 0);
                let next = |is_backward| take(&mut lock(&thread.share), is_backward);
                while let Some(index) = next(worker.scratch.is_backward) {
                    done.anything |= work(shared, &mut worker, &mut lock(&tiles[index]));
                }
            }
            Done { effort: clock.since(start), ..done }
        });
        if count > 1 {
            self.forked += clock.since(start);
            self.first().scratch.fast_paths |= FastPaths::FORKED;
        }
        done
    }

    pub fn first(&mut self) -> &mut Worker {
        if self.threads.is_empty() {
            self.threads.push(Thread::default());
        }
        owned(&mut self.threads[0].worker)
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.threads.iter_mut().map(|thread| owned(&mut thread.worker))
    }

    pub fn add_usage(&self, total: &mut Vec<Usage>) {
        self.threads.iter().for_each(|thread| lock(&thread.worker).scratch.caller.add_usage(total));
    }

    pub fn end_tick(&mut self, tiling: &mut Tiling) {
        self.timings.end_tick(|| tiling.most_sets());
    }
}

fn take(tiles: &mut Range<usize>, is_backward: bool) -> Option<usize> {
    if is_backward { tiles.next_back() } else { tiles.next() }
}

/// Runs a task `count` times at once. Unlike a scope, `join` allocates nothing.
fn spread(count: usize, task: &(impl Fn() -> Done + Sync)) -> Done {
    if count == 1 {
        return task();
    }
    let (one, other) = join(|| spread(count / 2, task), || spread(count - count / 2, task));
    Done { anything: one.anything || other.anything, effort: one.effort + other.effort }
}

/// The present thread's worker, or else any: there are as many as there are tasks. A thread can have two tasks at a
/// time, if a behavior itself waits on rayon.
fn free_worker(threads: &[Thread]) -> (usize, MutexGuard<'_, Worker>) {
    let mut index = thread_index().unwrap_or(0) % threads.len();
    loop {
        match threads[index].worker.try_lock() {
            Ok(worker) => return (index, worker),
            Err(TryLockError::Poisoned(poisoned)) => return (index, poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => index = (index + 1) % threads.len(),
        }
    }
}

// A panic stops the simulation, and whatever revives that makes a new executor, so poison means nothing here.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn owned<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}
