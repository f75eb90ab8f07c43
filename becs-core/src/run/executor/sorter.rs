//! Sorting an archetype's rows by what they run.
//!
//! Entities that are spawned in turns with different maps end up interleaved, where a call reaches its rows through
//! a list. Side by side, they take the vectorised kernels. Rows are sorted by their first map, or by its first active
//! leaf if that has stopped changing; no order suits every region at once.
//!
//! Moving a row costs as much as a hundred calls, or as spawning it. So a crowd that arrives at once is sorted as
//! part of its arrival, and all else so slowly that no tick stands out.
//!
//! No result depends on the order of rows. Still, nothing here depends on threads or clocks, and snapshots hold
//! its state, so that a host's system that does depend on it is not upset more than it must be.

use super::map_state::MapState;
use super::node_states::{NodeStateRef, NodeStates};
use super::plan::PlannedProgram;
use crate::base::ids::ComponentId;
use crate::storage::{Row, Store};

const FEWEST_ROWS: usize = 32;
const SAMPLES: usize = 128;
/// Two looks that are one tick apart need more, to tell states that last from those that change slowly.
const SAMPLES_ON_ARRIVAL: usize = 4096;
/// Rows count as mixed if their key changes more often than once in this many.
const LONG_RUN: usize = 32;
/// Each tick looks at one row in so many, and moves one in so many. Either takes a fraction of a nanosecond a row.
const LOOKS: WorkRate = WorkRate { one_in: 32, least: 2048 };
const SWAPS: WorkRate = WorkRate { one_in: 1024, least: 16 };

struct WorkRate {
    one_in: u32,
    least: u32,
}

impl WorkRate {
    fn of(&self, rows: u32) -> u32 {
        (rows / self.one_in).max(self.least)
    }
}

/// Takes an entity out of its archetype for a moment.
struct Aside;

/// What rows are sorted by: 0 without maps, and otherwise one more than the node's id.
type SortKey = u32;

/// The means to read keys.
#[derive(Clone, Copy)]
pub struct SortKeys<'a> {
    pub planned: PlannedProgram<'a>,
    pub states: &'a NodeStates,
    pub component: ComponentId,
}

/// Which node is the key.
#[derive(Clone, Copy)]
enum By {
    Root,
    Leaf,
}

impl SortKeys<'_> {
    /// For each way to sort.
    #[inline]
    fn of(self, own: NodeStateRef) -> [SortKey; 2] {
        let Self { planned, states, .. } = self;
        if !own.has_maps() {
            return [0; 2];
        }
        let state = MapState { bytes: states.records.bytes(), at: own.start() };
        let root = planned.program.map(state.header().map()).root;
        let mut leaf = root;
        while let Some(child) = state.active_children(planned, leaf).next() {
            leaf = child;
        }
        [root.0 + 1, leaf.0 + 1]
    }
}

#[derive(Default)]
pub struct RowSorter {
    /// How many entities had maps a tick ago, and whether most had only just arrived then.
    population: u64,
    has_arrivals: bool,
    /// By archetype: both keys of some rows at the last look.
    samples: Vec<Vec<[SortKey; 2]>>,
    /// The archetypes to be sorted. The last is under way.
    pending: Vec<(u32, By)>,
    stage: Stage,
    buckets: Vec<Bucket>,
    /// By key: its bucket.
    places: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
enum Stage {
    /// The rows before `next` have been counted, and make so many runs.
    Counting { next: u32, runs: u32, last: Option<SortKey> },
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
    key: SortKey,
    /// Those before this one are done.
    next: u32,
    end: u32,
}

/// One archetype's rows, of which only so many more may be looked at in this tick.
struct Scan<'a> {
    keys: SortKeys<'a>,
    by: By,
    rows: &'a [NodeStateRef],
    looks_left: &'a mut u32,
}

/// The tick's share of the work is done.
struct BudgetSpent;

impl RowSorter {
    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.samples.clone_from(&source.samples);
        self.pending.clone_from(&source.pending);
        self.buckets.clone_from(&source.buckets);
        self.places.clone_from(&source.places);
        (self.population, self.has_arrivals, self.stage) =
            (source.population, source.has_arrivals, source.stage);
    }

    /// Does a tick's share of the sorting, and reports each row that changes. Returns whether any did.
    ///
    /// Each archetype is looked at once in `period` ticks.
    pub fn run(
        &mut self,
        store: &mut Store,
        keys: SortKeys<'_>,
        tick: u64,
        period: u32,
        mut vacate: impl FnMut(Row),
    ) -> bool {
        let population = std::mem::replace(&mut self.population, keys.states.count());
        let had_arrivals = std::mem::replace(&mut self.has_arrivals, self.population > 2 * population);
        let archetypes = store.archetype_count();
        self.samples.resize_with(archetypes as usize, Vec::new);
        if self.has_arrivals || had_arrivals {
            self.pending.clear();
            self.start_afresh();
            (0..archetypes).for_each(|index| self.look(store, index, keys, SAMPLES_ON_ARRIVAL, 1024));
        } else {
            for index in ((tick % u64::from(period)) as u32..archetypes).step_by(period as usize) {
                if self.pending.iter().all(|&(pending, _)| pending != index) {
                    self.look(store, index, keys, SAMPLES, 64);
                }
            }
        }
        let mut has_moved = false;
        while let Some(&(archetype, by)) = self.pending.last().filter(|_| !self.has_arrivals) {
            let len = store.read_column(archetype, keys.component, <[NodeStateRef]>::len) as u32;
            let (mut looks_left, swaps) =
                if had_arrivals { (u32::MAX, u32::MAX) } else { (LOOKS.of(len), SWAPS.of(len)) };
            for _ in 0..swaps {
                let step =
                    |rows: &[_]| self.next_swap(&mut Scan { keys, by, rows, looks_left: &mut looks_left });
                let index = match store.read_column(archetype, keys.component, step) {
                    Ok(Some(index)) => index,
                    Ok(None) => {
                        self.pending.pop();
                        self.start_afresh();
                        break;
                    }
                    Err(BudgetSpent) => break,
                };
                // hecs fills the gap with the last row, and puts the entity back at the end.
                let world = store.world_mut();
                let entity = Row { archetype, index }.entity(world);
                _ = world.insert_one(entity, Aside);
                _ = world.remove_one::<Aside>(entity);
                vacate(Row { archetype, index });
                vacate(Row { archetype, index: len - 1 });
                has_moved = true;
            }
            if !had_arrivals {
                break;
            }
        }
        has_moved
    }

    fn start_afresh(&mut self) {
        self.buckets.clear();
        self.places.clear();
        self.stage = Stage::default();
    }

    /// Queues an archetype if it is mixed, and at most one sample in `strays` differs from the last look.
    fn look(&mut self, store: &mut Store, archetype: u32, keys: SortKeys<'_>, count: usize, strays: usize) {
        let (samples, mut changed, mut boundaries) = (&mut self.samples[archetype as usize], [0; 2], [0; 2]);
        store.read_column(archetype, keys.component, |rows: &[NodeStateRef]| {
            // The stride is odd and the same over a range of lengths, so that rows are met again and in all phases.
            let stride = (rows.len().next_power_of_two() / count) | 1;
            let pairs = if rows.len() < FEWEST_ROWS { &[] } else { rows }.windows(2).step_by(stride);
            samples.resize(pairs.len(), [0; 2]);
            for (sample, pair) in samples.iter_mut().zip(pairs) {
                let (own, next) = (keys.of(pair[0]), keys.of(pair[1]));
                let earlier = std::mem::replace(sample, own);
                for by in 0..2 {
                    changed[by] += usize::from(earlier[by] != own[by]);
                    boundaries[by] += usize::from(next[by] != own[by]);
                }
            }
        });
        let is_worthwhile = |&by: &By| {
            changed[by as usize] * strays <= samples.len()
                && boundaries[by as usize] * LONG_RUN > samples.len()
        };
        if let Some(by) = [By::Leaf, By::Root].into_iter().find(is_worthwhile) {
            self.pending.insert(0, (archetype, by));
        }
    }

    /// Gives each key a bucket, unless sorting would not even halve the number of runs.
    fn count(&mut self, scan: &mut Scan<'_>) -> Result<(), BudgetSpent> {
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
    fn next_swap(&mut self, scan: &mut Scan<'_>) -> Result<Option<u32>, BudgetSpent> {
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

    fn bucket_with_room(
        &mut self,
        row: u32,
        scan: &mut Scan<'_>,
    ) -> Result<Option<&mut Bucket>, BudgetSpent> {
        let Some(&Some(place)) = self.places.get(scan.key(row)? as usize) else { return Ok(None) };
        let bucket = &mut self.buckets[place as usize];
        Ok(bucket.stranger(scan)?.map(|_| bucket))
    }
}

impl Scan<'_> {
    fn key(&mut self, row: u32) -> Result<SortKey, BudgetSpent> {
        *self.looks_left = self.looks_left.checked_sub(1).ok_or(BudgetSpent)?;
        Ok(self.keys.of(self.rows[row as usize])[self.by as usize])
    }
}

impl Bucket {
    /// Moves on to the first row that belongs elsewhere. The archetype's last row does not count.
    fn stranger(&mut self, scan: &mut Scan<'_>) -> Result<Option<u32>, BudgetSpent> {
        let end = self.end.min(scan.rows.len() as u32 - 1);
        while self.next < end && scan.key(self.next)? == self.key {
            self.next += 1;
        }
        Ok((self.next < end).then_some(self.next))
    }
}
