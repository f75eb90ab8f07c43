//! Cutting the world into tiles.

use std::sync::Mutex;

use super::crew::owned;
use super::tile::{Span, Tile};
use crate::ids::ComponentId;
use crate::raw::{Row, View};

/// Threads would share cache lines.
const SMALLEST: u32 = 16;

/// The tiles that cover every entity with maps.
pub struct Tiling {
    largest: u32,
    rows_per_tile: u32,
    /// Those beyond `used` are kept for their buffers.
    tiles: Vec<Mutex<Tile>>,
    used: usize,
    wanted: u32,
    /// At least as many as there are tiles that are not stale.
    untouched: usize,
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
    pub fn new(largest: u32) -> Self {
        Self {
            largest,
            rows_per_tile: largest,
            tiles: Vec::new(),
            used: 0,
            wanted: 1,
            untouched: 0,
            cover: Vec::new(),
            spans: Vec::new(),
            outdated: true,
        }
    }

    /// The most rows that a tile can have.
    pub fn largest(&self) -> u32 {
        self.largest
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
        self.untouched -= usize::from(!std::mem::replace(&mut owned(&mut self.tiles[tile]).stale, true));
    }

    /// Whether [`touch`](Self::touch) has nothing left to do but what [`grown`](Self::grown) does.
    pub fn is_all_touched(&self) -> bool {
        self.untouched == 0
    }

    pub fn touch_all(&mut self) {
        (self.outdated, self.untouched) = (true, 0);
        self.tiles.iter_mut().for_each(|tile| owned(tile).stale = true);
    }

    /// About as many as are `wanted`, or more where they would be too large.
    pub fn tiles(&mut self, view: View<'_>, mind: ComponentId, wanted: u32) -> &mut [Mutex<Tile>] {
        if std::mem::take(&mut self.outdated) || self.wanted != wanted {
            self.wanted = wanted;
            self.fit_size(view, mind);
            self.lay_out(view, mind);
        }
        self.untouched = self.used;
        &mut self.tiles[..self.used]
    }

    /// The size stays put over a range of worlds, because changing it groups every row again.
    fn fit_size(&mut self, view: View<'_>, mind: ComponentId) {
        let tables = (0..view.archetype_count()).map(|archetype| view.live(archetype));
        let rows: u32 = tables.filter(|table| table.has(mind)).map(|table| table.len()).sum();
        let share = if self.wanted > 1 { rows.div_ceil(self.wanted) } else { self.largest };
        let ideal = share.max(SMALLEST).min(self.largest);
        if !(ideal * 3 / 4..=ideal * 5 / 4).contains(&self.rows_per_tile) {
            self.rows_per_tile = ideal;
        }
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
        self.tiles[self.used..].iter_mut().for_each(|spare| owned(spare).stale = true);
    }

    fn close_tile(&mut self) {
        if self.used == self.tiles.len() {
            self.tiles.push(Mutex::default());
        }
        let tile = owned(&mut self.tiles[self.used]);
        if tile.spans != self.spans {
            tile.spans.clone_from(&self.spans);
            tile.stale = true;
        }
        self.spans.clear();
        self.used += 1;
    }
}
