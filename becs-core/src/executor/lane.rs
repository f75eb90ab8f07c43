//! One thread's scratch memory. All of it is reused, so a steady tick allocates nothing.

use hecs::Entity;

use super::contest::Standing;
use super::decide::Work;
use super::queues::Cursors;
use super::schedule::Entry;
use super::serial::Queue;
use super::tile::Sorter;
use crate::behavior::{Job, Mark};
use crate::engine::Caller;

#[derive(Default)]
pub struct Lane {
    pub caller: Caller,
    /// Whether its next tile is likely to be the one before.
    pub is_backward: bool,
    pub serial: Queue,
    pub sorter: Sorter,
    pub entries: Vec<Entry>,
    pub jobs: Vec<Job>,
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
