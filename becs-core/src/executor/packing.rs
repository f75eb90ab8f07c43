//! Sorting an archetype's rows by configuration, once those have stopped changing.
//!
//! Entities that are spawned in turns with different maps end up interleaved, where a call reaches its rows through
//! a list. Side by side, they take the vectorised kernels. Moving a row costs as much as a hundred calls, so it is done
//! only where a sample of rows has stayed as it was, and only for so many rows in a tick.
//!
//! No result depends on the order of rows. Still, nothing here depends on threads or clocks, and snapshots hold
//! its state, so that a host's system that does depend on it is not upset more than it must be.

use hecs::{Archetype, World};

use super::graph::{ConfigId, Graph};
use super::minds::Mind;
use crate::raw::Row;

const FEWEST_ROWS: u32 = 32;
const SAMPLES: usize = 128;
/// Rows count as mixed if their configuration changes more often than once in this many.
const LONG_RUN: usize = 32;
const TICKS_TO_SORT: u32 = 32;
const SWAPS_PER_TICK: (u32, u32) = (64, 8192);

/// Takes an entity out of its archetype for a moment.
struct Aside;

#[derive(Default)]
pub struct Packer {
    /// By archetype: the configurations of some rows at the last look.
    samples: Vec<Vec<ConfigId>>,
    /// The archetypes to be sorted. The last one is being sorted if there are shelves.
    pending: Vec<u32>,
    shelves: Vec<Shelf>,
    /// By configuration: its shelf.
    places: Vec<Option<u32>>,
    /// The shelves before this one are done.
    first_open: usize,
}

/// The rows that are meant for one configuration.
#[derive(Clone, Copy)]
struct Shelf {
    config: ConfigId,
    /// Those before this one are done.
    next: u32,
    end: u32,
}

impl Packer {
    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.samples.clone_from(&source.samples);
        self.pending.clone_from(&source.pending);
        self.shelves.clone_from(&source.shelves);
        self.places.clone_from(&source.places);
        self.first_open = source.first_open;
    }

    /// Finds the archetypes that are mixed, and as they were at the last look.
    pub fn look(&mut self, world: &World) {
        if !self.pending.is_empty() {
            return;
        }
        self.samples.resize_with(world.archetypes().len(), Vec::new);
        for ((index, archetype), samples) in (0..).zip(world.archetypes()).zip(&mut self.samples) {
            let Some(minds) =
                Some(archetype).filter(|a| a.len() >= FEWEST_ROWS).and_then(Archetype::get::<&Mind>)
            else {
                continue;
            };
            // The stride is odd and the same over a range of lengths, so that rows are met again and in all phases.
            let stride = (minds.len().next_power_of_two() / SAMPLES) | 1;
            let pairs = minds.windows(2).step_by(stride);
            let (mut changed, mut boundaries) = (0, 0);
            samples.resize(pairs.len(), ConfigId::BLANK);
            for (sample, pair) in samples.iter_mut().zip(pairs) {
                changed += usize::from(std::mem::replace(sample, pair[0].config) != pair[0].config);
                boundaries += usize::from(pair[0].config != pair[1].config);
            }
            if changed * 64 <= samples.len() && boundaries * LONG_RUN > samples.len() {
                self.pending.push(index);
            }
        }
    }

    /// Does a tick's share of the sorting, and reports each row that changes. Returns whether it used the world.
    pub fn sort(&mut self, world: &mut World, graph: &Graph, mut touch: impl FnMut(Row)) -> bool {
        let Some(&archetype) = self.pending.last() else { return false };
        if self.shelves.is_empty() {
            with_minds(world, archetype, |minds| self.plan(minds, graph));
        }
        let len = with_minds(world, archetype, <[Mind]>::len) as u32;
        for _ in 0..(len / TICKS_TO_SORT).clamp(SWAPS_PER_TICK.0, SWAPS_PER_TICK.1) {
            let Some(index) = with_minds(world, archetype, |minds| self.next_swap(minds)) else {
                self.pending.pop();
                self.shelves.clear();
                self.places.clear();
                break;
            };
            // hecs fills the gap with the last row, and puts the entity back at the end.
            let entity = Row { archetype, index }.entity(world);
            _ = world.insert_one(entity, Aside);
            _ = world.remove_one::<Aside>(entity);
            touch(Row { archetype, index });
            touch(Row { archetype, index: len - 1 });
        }
        true
    }

    /// Gives each configuration a shelf, unless sorting would not even halve the number of runs.
    fn plan(&mut self, minds: &[Mind], graph: &Graph) {
        self.places.resize(graph.config_count(), None);
        let mut runs = 0;
        for run in minds.chunk_by(|one, other| one.config == other.config) {
            let config = run[0].config;
            let place = *self.places[config.0 as usize].get_or_insert_with(|| {
                self.shelves.push(Shelf { config, next: runs, end: 0 });
                self.shelves.len() as u32 - 1
            });
            self.shelves[place as usize].end += run.len() as u32;
            runs += 1;
        }
        if (runs as usize) < 2 * self.shelves.len() {
            self.shelves.clear();
            self.places.clear();
        }
        // The order must be much the same each time, or a few strays would make every row move.
        let state = |shelf: &Shelf| &graph.config(shelf.config).state;
        self.shelves.sort_unstable_by(|one, other| {
            state(one).active.keys().cmp(state(other).active.keys()).then(one.next.cmp(&other.next))
        });
        let mut next = 0;
        for (place, shelf) in (0..).zip(&mut self.shelves) {
            (shelf.next, shelf.end) = (next, next + shelf.end);
            (next, self.places[shelf.config.0 as usize]) = (shelf.end, Some(place));
        }
        self.first_open = 0;
    }

    /// The row to exchange with the last. The game goes on meanwhile, so some rows may have nowhere to go.
    fn next_swap(&mut self, minds: &[Mind]) -> Option<u32> {
        let (last, minds) = minds.split_last()?;
        if let Some(shelf) = self.shelf_with_room(last.config, minds) {
            shelf.next += 1;
            return Some(shelf.next - 1);
        }
        // The last row stays for now in the place of one that can go somewhere.
        loop {
            let Some(index) = self.shelves.get_mut(self.first_open)?.stranger(minds) else {
                self.first_open += 1;
                continue;
            };
            if self.shelf_with_room(minds[index as usize].config, minds).is_some() {
                return Some(index);
            }
            self.shelves[self.first_open].next += 1;
        }
    }

    fn shelf_with_room(&mut self, config: ConfigId, minds: &[Mind]) -> Option<&mut Shelf> {
        let shelf = &mut self.shelves[(*self.places.get(config.0 as usize)?)? as usize];
        shelf.stranger(minds).map(|_| shelf)
    }
}

impl Shelf {
    /// Moves on to the first row that belongs elsewhere.
    fn stranger(&mut self, minds: &[Mind]) -> Option<u32> {
        let end = self.end.min(minds.len() as u32);
        while self.next < end && minds[self.next as usize].config == self.config {
            self.next += 1;
        }
        (self.next < end).then_some(self.next)
    }
}

/// The host may have put in another world, in which the archetype has no minds or does not exist.
fn with_minds<T>(world: &World, archetype: u32, read: impl FnOnce(&[Mind]) -> T) -> T {
    let minds = world.archetypes().nth(archetype as usize).and_then(Archetype::get::<&Mind>);
    read(minds.as_deref().unwrap_or_default())
}
