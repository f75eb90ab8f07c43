//! Sorting an archetype's rows by what they run, once that has stopped changing.
//!
//! Entities that are spawned in turns with different maps end up interleaved, where a call reaches its rows through
//! a list. Side by side, they take the vectorised kernels. Moving a row costs as much as a hundred calls, so it is done
//! only where a sample of rows has stayed as it was, and so slowly that no tick stands out.
//!
//! Rows are sorted by one node, the first active leaf of their first map, because no order suits every region at once.
//!
//! No result depends on the order of rows. Still, nothing here depends on threads or clocks, and snapshots hold
//! its state, so that a host's system that does depend on it is not upset more than it must be.

use hecs::{Archetype, World};

use super::node_states::{NodeStateRef, NodeStates};
use super::plan::Blueprint;
use crate::raw::Row;

const FEWEST_ROWS: u32 = 32;
const SAMPLES: usize = 128;
/// Rows count as mixed if their key changes more often than once in this many.
const LONG_RUN: usize = 32;
/// Each tick looks at one row in so many, and moves one in so many. Either takes a fraction of a nanosecond a row.
const LOOKS: Pace = Pace { one_in: 32, least: 2048 };
const SWAPS: Pace = Pace { one_in: 1024, least: 64 };

struct Pace {
    one_in: u32,
    least: u32,
}

impl Pace {
    fn of(&self, rows: u32) -> u32 {
        (rows / self.one_in).max(self.least)
    }
}

/// Takes an entity out of its archetype for a moment.
struct Aside;

/// What rows are sorted by: 0 without maps, and otherwise one more than the node's id.
type Key = u32;

/// The means to read keys.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub blueprint: Blueprint<'a>,
    pub states: &'a NodeStates,
}

impl Keys<'_> {
    fn of(self, own: NodeStateRef) -> Key {
        let Self { blueprint, states } = self;
        own.maps(states.records.bytes(), &blueprint.plan.layouts).next().map_or(0, |state| {
            let root = blueprint.program.map(state.header().map()).root;
            let below = |&id: &_| state.active_children(blueprint, id).next();
            std::iter::successors(Some(root), below).last().unwrap_or(root).0 + 1
        })
    }
}

#[derive(Default)]
pub struct RowSorter {
    /// By archetype: the keys of some rows at the last look.
    samples: Vec<Vec<Key>>,
    /// The archetypes to be sorted. The last is under way.
    pending: Vec<u32>,
    stage: Stage,
    buckets: Vec<Bucket>,
    /// By key: its bucket.
    places: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
enum Stage {
    /// The rows before `next` have been counted, and make so many runs.
    Counting { next: u32, runs: u32, last: Option<Key> },
    /// The buckets before this one are done.
    Moving { first_open: usize },
}

impl Default for Stage {
    fn default() -> Self {
        Self::Counting { next: 0, runs: 0, last: None }
    }
}

/// The rows that are meant for one key.
#[derive(Clone, Copy)]
struct Bucket {
    key: Key,
    /// Those before this one are done.
    next: u32,
    end: u32,
}

/// One archetype's rows, of which only so many more may be looked at in this tick.
struct Scan<'a> {
    keys: Keys<'a>,
    rows: &'a [NodeStateRef],
    looks_left: &'a mut u32,
}

/// The tick's share of the work is done.
struct Enough;

impl RowSorter {
    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.samples.clone_from(&source.samples);
        self.pending.clone_from(&source.pending);
        self.buckets.clone_from(&source.buckets);
        self.places.clone_from(&source.places);
        self.stage = source.stage;
    }

    /// Finds the archetypes that are mixed, and as they were at the last look.
    pub fn look(&mut self, world: &World, keys: Keys<'_>) {
        if !self.pending.is_empty() {
            return;
        }
        self.samples.resize_with(world.archetypes().len(), Vec::new);
        for ((index, archetype), samples) in (0..).zip(world.archetypes()).zip(&mut self.samples) {
            let Some(rows) =
                Some(archetype).filter(|a| a.len() >= FEWEST_ROWS).and_then(Archetype::get::<&NodeStateRef>)
            else {
                continue;
            };
            // The stride is odd and the same over a range of lengths, so that rows are met again and in all phases.
            let stride = (rows.len().next_power_of_two() / SAMPLES) | 1;
            let pairs = rows.windows(2).step_by(stride);
            let (mut changed, mut boundaries) = (0, 0);
            samples.resize(pairs.len(), 0);
            for (sample, pair) in samples.iter_mut().zip(pairs) {
                let key = keys.of(pair[0]);
                changed += usize::from(std::mem::replace(sample, key) != key);
                boundaries += usize::from(key != keys.of(pair[1]));
            }
            if changed * 64 <= samples.len() && boundaries * LONG_RUN > samples.len() {
                self.pending.push(index);
            }
        }
    }

    /// Does a tick's share of the sorting, and reports each row that changes. Returns whether any did.
    pub fn sort(&mut self, world: &mut World, keys: Keys<'_>, mut touch: impl FnMut(Row)) -> bool {
        let Some(&archetype) = self.pending.last() else { return false };
        let len = with_rows(world, archetype, <[_]>::len) as u32;
        let (mut looks_left, mut has_moved) = (LOOKS.of(len), false);
        for _ in 0..SWAPS.of(len) {
            let step = |rows: &[_]| self.next_swap(&mut Scan { keys, rows, looks_left: &mut looks_left });
            let index = match with_rows(world, archetype, step) {
                Ok(Some(index)) => index,
                Ok(None) => {
                    self.pending.pop();
                    self.buckets.clear();
                    self.places.clear();
                    self.stage = Stage::default();
                    break;
                }
                Err(Enough) => break,
            };
            // hecs fills the gap with the last row, and puts the entity back at the end.
            let entity = Row { archetype, index }.entity(world);
            _ = world.insert_one(entity, Aside);
            _ = world.remove_one::<Aside>(entity);
            touch(Row { archetype, index });
            touch(Row { archetype, index: len - 1 });
            has_moved = true;
        }
        has_moved
    }

    /// Gives each key a bucket, unless sorting would not even halve the number of runs.
    fn count(&mut self, scan: &mut Scan<'_>) -> Result<(), Enough> {
        while let Stage::Counting { next, runs, last } = self.stage {
            if next as usize >= scan.rows.len() {
                self.lay_out_buckets(runs);
                break;
            }
            let key = scan.key(next)?;
            self.places.resize(self.places.len().max(key as usize + 1), None);
            let place = *self.places[key as usize].get_or_insert_with(|| {
                self.buckets.push(Bucket { key, next: 0, end: 0 });
                self.buckets.len() as u32 - 1
            });
            self.buckets[place as usize].end += 1;
            self.stage = Stage::Counting {
                next: next + 1,
                runs: runs + u32::from(last != Some(key)),
                last: Some(key),
            };
        }
        Ok(())
    }

    fn lay_out_buckets(&mut self, runs: u32) {
        if (runs as usize) < 2 * self.buckets.len() {
            self.buckets.clear();
            self.places.clear();
        }
        // The order must be the same each time, or a few strays would make every row move.
        self.buckets.sort_unstable_by_key(|bucket| bucket.key);
        let mut next = 0;
        for (place, bucket) in (0..).zip(&mut self.buckets) {
            (bucket.next, bucket.end) = (next, next + bucket.end);
            (next, self.places[bucket.key as usize]) = (bucket.end, Some(place));
        }
        self.stage = Stage::Moving { first_open: 0 };
    }

    /// The row to exchange with the last. The game goes on meanwhile, so some rows may have nowhere to go.
    fn next_swap(&mut self, scan: &mut Scan<'_>) -> Result<Option<u32>, Enough> {
        self.count(scan)?;
        let Some(last) = (scan.rows.len() as u32).checked_sub(1) else { return Ok(None) };
        if let Some(bucket) = self.bucket_with_room(last, scan)? {
            bucket.next += 1;
            return Ok(Some(bucket.next - 1));
        }
        // The last row stays for now in the place of one that can go somewhere.
        while let Stage::Moving { first_open } = self.stage
            && let Some(bucket) = self.buckets.get_mut(first_open)
        {
            match bucket.stranger(scan)? {
                None => self.stage = Stage::Moving { first_open: first_open + 1 },
                Some(index) if self.bucket_with_room(index, scan)?.is_some() => return Ok(Some(index)),
                Some(_) => self.buckets[first_open].next += 1,
            }
        }
        Ok(None)
    }

    fn bucket_with_room(&mut self, row: u32, scan: &mut Scan<'_>) -> Result<Option<&mut Bucket>, Enough> {
        let Some(&Some(place)) = self.places.get(scan.key(row)? as usize) else { return Ok(None) };
        let bucket = &mut self.buckets[place as usize];
        Ok(bucket.stranger(scan)?.map(|_| bucket))
    }
}

impl Scan<'_> {
    fn key(&mut self, row: u32) -> Result<Key, Enough> {
        *self.looks_left = self.looks_left.checked_sub(1).ok_or(Enough)?;
        Ok(self.keys.of(self.rows[row as usize]))
    }
}

impl Bucket {
    /// Moves on to the first row that belongs elsewhere. The archetype's last row does not count.
    fn stranger(&mut self, scan: &mut Scan<'_>) -> Result<Option<u32>, Enough> {
        let end = self.end.min(scan.rows.len() as u32 - 1);
        while self.next < end && scan.key(self.next)? == self.key {
            self.next += 1;
        }
        Ok((self.next < end).then_some(self.next))
    }
}

/// The host may have put in another world, in which the archetype has no node states or does not exist.
fn with_rows<T>(world: &World, archetype: u32, read: impl FnOnce(&[NodeStateRef]) -> T) -> T {
    let rows = world.archetypes().nth(archetype as usize).and_then(Archetype::get::<&NodeStateRef>);
    read(rows.as_deref().unwrap_or_default())
}
