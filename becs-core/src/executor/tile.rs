//! Tiles: the unit of parallel work, with their rows grouped by configuration.
//!
//! A tile is a cache-sized stretch of one archetype, or the leftovers of several. The grouping is kept
//! between ticks, and `decide` maintains it as it goes, so a steady world is never sorted again.

use std::ops::Range;

use super::graph::ConfigId;
use super::{Mind, schedule::Schedule};
use crate::ids::ComponentId;
use crate::raw::{Row, View};

/// Consecutive rows of one archetype.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    pub first: Row,
    pub len: u32,
}

/// Rows of one span that share a configuration.
#[derive(Clone, Copy)]
pub struct Group {
    pub span: u32,
    pub config: ConfigId,
    /// Where its rows are in the tile's `offsets`.
    pub start: u32,
    pub end: u32,
    /// None of its timers is due before this tick.
    pub wake: u64,
}

impl Group {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub struct Tile {
    pub spans: Vec<Span>,
    /// Each span's rows, counted from its first, in the order of the groups.
    pub offsets: Vec<u16>,
    /// By span, and then by configuration.
    pub groups: Vec<Group>,
    /// Whether the groups are out of date.
    pub stale: bool,
    pub schedules: [Schedule; 3],
}

/// A thread's means of grouping rows.
#[derive(Default)]
pub struct Sorter {
    /// By configuration: zero between uses.
    counts: Vec<u32>,
    offsets: Vec<u16>,
    /// What `decide` has split a tile's groups into.
    pub pieces: Vec<Group>,
}

/// Rows whose timers are due within this many ticks are kept apart, so that the others need no look.
pub const HORIZON: u64 = 32;

impl Tile {
    /// Groups the rows afresh, if they need it.
    pub fn refresh(&mut self, view: View<'_>, mind: ComponentId, sorter: &mut Sorter) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.schedules.iter_mut().for_each(Schedule::clear);
        self.groups.clear();
        self.offsets.clear();
        for (span, &Span { first, len }) in (0..).zip(&self.spans) {
            let minds = view.live(first.archetype).column::<Mind>(mind).expect("tiles cover rows with minds");
            let configs =
                (first.index as usize..(first.index + len) as usize).map(|row| minds.get(row).config);
            let (start, first_group) = (self.offsets.len() as u32, self.groups.len());
            self.offsets.extend((0..len).map(|offset| offset as u16));

            let only = minds.get(first.index).config;
            if configs.clone().fold(0, |differs, config| differs | (config.0 ^ only.0)) == 0 {
                self.groups.push(Group { span, config: only, start, end: start + len, wake: 0 });
                continue;
            }
            // A counting sort, in which the counts become each group's next free place.
            let counts = &mut sorter.counts;
            for config in configs.clone() {
                if counts.len() <= config.0 as usize {
                    counts.resize((config.0 as usize + 1).next_power_of_two().max(256), 0);
                }
                if counts[config.0 as usize] == 0 {
                    self.groups.push(Group { span, config, start: 0, end: 0, wake: 0 });
                }
                counts[config.0 as usize] += 1;
            }
            let (groups, mut next) = (&mut self.groups[first_group..], start);
            groups.sort_unstable_by_key(|group| group.config);
            for group in groups.iter_mut() {
                group.start = next;
                next += std::mem::replace(&mut counts[group.config.0 as usize], next);
                group.end = next;
            }
            for (offset, config) in configs.enumerate() {
                self.offsets[counts[config.0 as usize] as usize] = offset as u16;
                counts[config.0 as usize] += 1;
            }
            groups.iter().for_each(|group| counts[group.config.0 as usize] = 0);
        }
    }

    /// Makes groups of the pieces that `decide` left.
    pub fn regroup(&mut self, sorter: &mut Sorter, tick: u64) {
        let key = |group: &Group| (group.span, group.config, group.wake > tick + HORIZON);
        sorter.pieces.sort_unstable_by_key(|piece| (key(piece), piece.start));
        sorter.offsets.clone_from(&self.offsets);
        self.groups.clear();
        let mut next = 0;
        for pieces in sorter.pieces.chunk_by(|one, other| key(one) == key(other)) {
            let mut group = Group { start: next, ..pieces[0] };
            for piece in pieces {
                let offsets = &sorter.offsets[piece.range()];
                self.offsets[next as usize..][..offsets.len()].copy_from_slice(offsets);
                next += offsets.len() as u32;
                group.wake = group.wake.min(piece.wake);
            }
            self.groups.push(Group { end: next, ..group });
        }
        self.schedules.iter_mut().for_each(Schedule::clear);
    }
}

/// The tiles that cover every entity with maps.
pub struct Tiling {
    rows_per_tile: u32,
    /// Those beyond `used` are kept for their buffers.
    tiles: Vec<Tile>,
    used: usize,
    /// By archetype.
    cover: Vec<Cover>,
    spans: Vec<Span>,
    /// Whether any archetype's length may have changed.
    outdated: bool,
}

#[derive(Clone, Copy, Default)]
struct Cover {
    len: u32,
    first_full: usize,
    /// The tile of the rows that fill no tile of their own.
    leftover: usize,
}

impl Tiling {
    pub fn new(rows_per_tile: u32) -> Self {
        Self {
            rows_per_tile,
            tiles: Vec::new(),
            used: 0,
            cover: Vec::new(),
            spans: Vec::new(),
            outdated: true,
        }
    }

    pub fn rows_per_tile(&self) -> u32 {
        self.rows_per_tile
    }

    /// Some rows have been added.
    pub fn grown(&mut self) {
        self.outdated = true;
    }

    /// A row now holds another entity, or another configuration.
    pub fn touch(&mut self, row: Row) {
        self.outdated = true;
        let Some(cover) = self.cover.get(row.archetype as usize).filter(|cover| row.index < cover.len) else {
            return;
        };
        let chunk = row.index / self.rows_per_tile;
        let tile = if chunk < cover.len / self.rows_per_tile {
            cover.first_full + chunk as usize
        } else {
            cover.leftover
        };
        self.tiles[tile].stale = true;
    }

    pub fn touch_all(&mut self) {
        self.outdated = true;
        self.tiles.iter_mut().for_each(|tile| tile.stale = true);
    }

    pub fn tiles(&mut self, view: View<'_>, mind: ComponentId) -> &mut [Tile] {
        if std::mem::take(&mut self.outdated) {
            self.lay_out(view, mind);
        }
        &mut self.tiles[..self.used]
    }

    fn lay_out(&mut self, view: View<'_>, mind: ComponentId) {
        let size = self.rows_per_tile;
        self.used = 0;
        self.cover.clear();
        for archetype in 0..view.archetype_count() {
            let table = view.live(archetype);
            let len = if table.has(mind) { table.len() } else { 0 };
            self.cover.push(Cover { len, first_full: self.used, leftover: 0 });
            for chunk in 0..len / size {
                self.spans.push(Span { first: Row { archetype, index: chunk * size }, len: size });
                self.close_tile();
            }
        }
        let mut filled = 0;
        for archetype in 0..view.archetype_count() {
            let len = self.cover[archetype as usize].len;
            if filled + len % size > size {
                self.close_tile();
                filled = 0;
            }
            if !len.is_multiple_of(size) {
                self.spans.push(Span { first: Row { archetype, index: len - len % size }, len: len % size });
                self.cover[archetype as usize].leftover = self.used;
                filled += len % size;
            }
        }
        if filled > 0 {
            self.close_tile();
        }
        self.tiles[self.used..].iter_mut().for_each(|spare| spare.stale = true);
    }

    fn close_tile(&mut self) {
        if self.used == self.tiles.len() {
            self.tiles
                .push(Tile { offsets: Vec::with_capacity(self.rows_per_tile as usize), ..Tile::default() });
        }
        let tile = &mut self.tiles[self.used];
        if tile.spans != self.spans {
            tile.spans.clone_from(&self.spans);
            tile.stale = true;
        }
        self.spans.clear();
        self.used += 1;
    }
}
