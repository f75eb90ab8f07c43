//! Sharing a phase's tiles among threads, with at most one fork and join.
//!
//! Each thread has the same stretch of tiles every time, so that their rows stay in its cache, and goes on to the
//! far ends of the others' when it is through. Each phase goes the opposite way to the last, and so starts with the
//! rows that were used most recently.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use super::Shared;
use super::lane::Lane;
use super::pace::Pace;
use super::tile::Tile;
use super::tiling::Tiling;
use crate::engine::{Setup, Usage, join, thread_index};

/// What a phase does to a tile. It returns whether there was anything to do.
pub type Work = fn(&Shared<'_>, &mut Lane, &mut Tile) -> bool;

#[derive(Default)]
pub struct Crew {
    hands: Vec<Hand>,
    pace: Pace,
    is_backward: bool,
    /// The time between forks and their joins.
    pub forked: Duration,
}

// Aligned so that threads do not share cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Hand {
    lane: Mutex<Lane>,
    /// The tiles of its share that nobody has taken.
    share: Mutex<Range<usize>>,
}

/// What some threads have done.
#[derive(Default)]
struct Done {
    anything: bool,
    effort: Duration,
}

impl Crew {
    pub fn for_each_tile(&mut self, shared: &Shared<'_>, tiling: &mut Tiling, work: Work) {
        let (Setup { threads, parallel_from, .. }, frame) = (shared.env.setup, &shared.env.frame);
        let start = (!threads.is_one()).then(Instant::now);
        let wanted = start.map_or(1, |_| self.pace.tiles_wanted(parallel_from, || threads.available()));
        let tiles = tiling.tiles(frame.view, shared.mind, wanted);

        // A phase that was short last time starts alone, and calls for help if it turns out long.
        let (mut left, mut anything, is_backward) = (0..tiles.len(), false, self.is_backward);
        let mut is_long = start.is_some() && *self.pace.effort(frame.phase) >= parallel_from;
        let lane = self.first_lane();
        lane.is_backward = is_backward;
        while !(is_long && left.len() > 1)
            && let Some(index) = take(&mut left, is_backward)
        {
            if work(shared, lane, owned(&mut tiles[index])) {
                anything = true;
                is_long |= left.len() > 1 && start.is_some_and(|start| start.elapsed() >= parallel_from);
            }
        }
        let mut effort = start.map_or(Duration::ZERO, |start| start.elapsed());
        if !left.is_empty() {
            let done = threads.enter(|| self.fork(shared, &tiles[left], work));
            (anything, effort) = (anything || done.anything, effort + done.effort);
        }
        *self.pace.effort(frame.phase) = effort;
        self.is_backward ^= anything;
    }

    fn fork(&mut self, shared: &Shared<'_>, tiles: &[Mutex<Tile>], work: Work) -> Done {
        let (count, start) = (shared.env.setup.threads.available().min(tiles.len()), Instant::now());
        self.hands.resize_with(self.hands.len().max(count), Hand::default);
        for (index, hand) in self.hands[..count].iter_mut().enumerate() {
            *owned(&mut hand.share) = index * tiles.len() / count..(index + 1) * tiles.len() / count;
        }
        let (hands, is_backward) = (&self.hands[..count], self.is_backward);
        let done = spread(count, &|| {
            let (mut done, start, (own, mut lane)) = (Done::default(), Instant::now(), free_lane(hands));
            for (turn, hand) in hands[own..].iter().chain(&hands[..own]).enumerate() {
                lane.is_backward = is_backward == (turn == 0);
                let next = |is_backward| take(&mut lock(&hand.share), is_backward);
                while let Some(index) = next(lane.is_backward) {
                    done.anything |= work(shared, &mut lane, &mut lock(&tiles[index]));
                }
            }
            Done { effort: start.elapsed(), ..done }
        });
        if count > 1 {
            self.forked += start.elapsed();
        }
        done
    }

    pub fn first_lane(&mut self) -> &mut Lane {
        if self.hands.is_empty() {
            self.hands.push(Hand::default());
        }
        owned(&mut self.hands[0].lane)
    }

    pub fn lanes(&mut self) -> impl Iterator<Item = &mut Lane> {
        self.hands.iter_mut().map(|hand| owned(&mut hand.lane))
    }

    pub fn add_usage(&self, total: &mut Vec<Usage>) {
        self.hands.iter().for_each(|hand| lock(&hand.lane).caller.add_usage(total));
    }

    pub fn end_tick(&mut self) {
        self.pace.end_tick();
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

/// The present thread's lane, or else any: there are as many as there are tasks. A thread can have two tasks at a
/// time, if a behavior itself waits on rayon.
fn free_lane(hands: &[Hand]) -> (usize, MutexGuard<'_, Lane>) {
    let mut index = thread_index().unwrap_or(0) % hands.len();
    loop {
        match hands[index].lane.try_lock() {
            Ok(lane) => return (index, lane),
            Err(TryLockError::Poisoned(poisoned)) => return (index, poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => index = (index + 1) % hands.len(),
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
