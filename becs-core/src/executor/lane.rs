//! One thread's scratch memory. All of it is reused, so a steady tick allocates nothing.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use hecs::Entity;

use super::contest::Standing;
use super::decide::Work;
use super::queues::Cursors;
use super::schedule::Entry;
use super::serial::Queue;
use super::tile::Sorter;
use crate::behavior::Mark;
use crate::engine::Caller;

// Aligned so that threads do not share cache lines.
#[derive(Default)]
#[repr(align(128))]
pub struct Lane {
    pub caller: Caller,
    pub serial: Queue,
    pub sorter: Sorter,
    pub entries: Vec<Entry>,
    pub work: Vec<Work>,
    pub pools: Pools,
    pub cursors: Cursors,
    /// These are indexed by a row's offset in its span.
    pub staged: Vec<Vec<Option<Entity>>>,
    pub steps: Vec<u32>,
    pub keys: Vec<u64>,
}

#[derive(Default)]
pub struct Pools {
    pub offsets: Pool<u16>,
    pub indices: Pool<u32>,
    pub targets: Pool<Option<Entity>>,
    pub marks: Pool<Mark>,
    pub found: Pool<(u32, Entity)>,
    pub scores: Pool<f32>,
    pub standings: Pool<Standing>,
    pub words: Pool<u64>,
}

/// Spare vectors, for code that recurses.
pub struct Pool<T>(Vec<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    pub fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_else(|| Vec::with_capacity(2048))
    }

    pub fn filled(&mut self, values: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut vector = self.take();
        vector.extend(values);
        vector
    }

    pub fn give(&mut self, mut vector: Vec<T>) {
        vector.clear();
        self.0.push(vector);
    }
}

#[derive(Default)]
pub struct Lanes(Vec<Mutex<Lane>>, pub std::time::Duration);

impl Lanes {
    pub fn reserve(&mut self, threads: usize) {
        self.0.resize_with(self.0.len().max(threads), Mutex::default);
    }

    /// Runs `work` with the present thread's lane.
    pub fn with(&self, work: impl FnOnce(&mut Lane), spare: &Mutex<Vec<Lane>>) {
        let own = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()];
        match own.try_lock() {
            Ok(mut lane) => work(&mut lane),
            Err(TryLockError::Poisoned(poisoned)) => work(&mut poisoned.into_inner()),
            // A behavior that itself waits on rayon can be handed another tile meanwhile.
            Err(TryLockError::WouldBlock) => {
                let mut lane = Lane::default();
                work(&mut lane);
                lock(spare).push(lane);
            }
        }
    }

    pub fn first(&mut self) -> &mut Lane {
        self.reserve(1);
        self.0[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn adopt(&mut self, spare: Mutex<Vec<Lane>>) {
        self.0.extend(lock(&spare).drain(..).map(Mutex::new));
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Lane> {
        self.0.iter_mut().map(|lane| lane.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
