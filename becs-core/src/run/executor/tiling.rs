//! Cutting the world into chunks, and putting those together as tiles.

use std::sync::Mutex;

use super::index::{ArchetypeSet, Index};
use super::schedule::Schedule;
use super::tile::{Chunk, Tile};
use super::workers::owned;
use crate::base::ids::ComponentId;
use crate::load::OwnWrites;
use crate::storage::{Row, View};

/// Threads would share cache lines.
const SMALLEST: u32 = 16;
/// Once one row in so many has been touched, finding each costs more than indexing all of them again.
const MANY_TOUCHED: u32 = 4;

/// The tiles that cover every entity with maps.
pub struct Tiling {
    largest: u32,
    rows_per_chunk: u32,
    /// Those beyond `used` are kept for their buffers.
    tiles: Vec<Mutex<Tile>>,
    used: usize,
    wanted: u32,
    /// By archetype, and then by position in it.
    places: Vec<Vec<ChunkPosition>>,
    /// The chunks that each tile is to have: its number, the first row and the length.
    layout: Vec<(usize, Row, u32)>,
    /// How many more rows are worth touching one by one.
    touches_left: u32,
    rows: u32,
    /// Whether any archetype's length may have changed.
    outdated: bool,
    /// Those that rows have left, or moved within, since the chunks were last told.
    moved: ArchetypeSet,
}

/// Where a chunk is.
#[expect(clippy::large_enum_variant, reason = "a box would be allocated whenever a chunk changes tiles")]
enum ChunkPosition {
    /// The tile, and the position in it.
    Tile(usize, usize),
    /// In none, for now.
    Aside(Chunk),
}

impl Tiling {
    pub fn new(largest: u32) -> Self {
        Self {
            largest,
            rows_per_chunk: largest,
            tiles: Vec::new(),
            used: 0,
            wanted: 1,
            places: Vec::new(),
            layout: Vec::new(),
            touches_left: 0,
            rows: 0,
            outdated: true,
            moved: ArchetypeSet::default(),
        }
    }

    /// Some rows have been added.
    pub fn grown(&mut self) {
        self.outdated = true;
    }

    /// A row's entity is leaving it, or its maps are changing.
    #[inline]
    pub fn vacate(&mut self, row: Row) {
        self.moved.insert(row.archetype);
        self.make_stale(row).into_iter().for_each(|index| index.has_newcomers = true);
    }

    /// A row's record has changed behind the index's back.
    #[inline]
    pub fn touch(&mut self, row: Row) {
        self.make_stale(row);
    }

    #[inline]
    fn make_stale(&mut self, row: Row) -> Option<&mut Index> {
        self.outdated = true;
        let (number, offset) = (row.index / self.rows_per_chunk, row.index % self.rows_per_chunk);
        let &ChunkPosition::Tile(tile, position) =
            self.places.get(row.archetype as usize)?.get(number as usize)?
        else {
            return None;
        };
        let chunk =
            Some(&mut owned(&mut self.tiles[tile]).chunks[position]).filter(|chunk| offset < chunk.len)?;
        chunk.index.stale.insert(offset as u16);
        Some(&mut chunk.index)
    }

    /// Lists, by archetype, at least what its entities' maps write.
    pub fn list_writes(&mut self, view: View<'_>, state_component: ComponentId, out: &mut Vec<OwnWrites>) {
        out.clear();
        out.resize(view.archetype_count() as usize, OwnWrites::default());
        for tile in self.tiles(view, state_component, self.wanted) {
            for Chunk { first, index, .. } in &owned(tile).chunks {
                let is_known = !index.has_newcomers && !index.is_all_stale;
                out[first.archetype as usize].add(if is_known { index.written } else { OwnWrites::ALL });
            }
        }
    }

    /// Whether it is worth finding one more row to [`vacate`](Self::vacate). If not, all have been touched.
    pub fn wants_touch(&mut self) -> bool {
        if self.touches_left == 1 {
            self.touch_all();
        }
        self.touches_left = self.touches_left.saturating_sub(1);
        self.touches_left > 0
    }

    pub fn touch_all(&mut self) {
        (self.outdated, self.touches_left) = (true, 0);
        let chunks = self.tiles.iter_mut().flat_map(|tile| &mut owned(tile).chunks);
        chunks.for_each(|chunk| chunk.index.is_all_stale = true);
    }

    /// The most sets with rows that any chunk has.
    pub fn most_sets(&mut self) -> u32 {
        let chunks = self.tiles.iter_mut().flat_map(|tile| &owned(tile).chunks);
        chunks.map(|chunk| chunk.index.occupied_sets()).max().unwrap_or(0)
    }

    /// About as many as are `wanted`, or more where they would be too large.
    pub fn tiles(&mut self, view: View<'_>, state_component: ComponentId, wanted: u32) -> &mut [Mutex<Tile>] {
        if std::mem::take(&mut self.outdated) || self.wanted != wanted {
            let tables = (0..view.archetype_count()).map(|archetype| view.live(archetype));
            let lens = tables.map(|table| if table.has(state_component) { table.len() } else { 0 });
            (self.wanted, self.rows) = (wanted, lens.clone().sum());
            self.fit_size();
            self.plan_layout(lens);
            self.move_chunks();
            let moved = std::mem::take(&mut self.moved);
            let chunks = self.tiles.iter_mut().flat_map(|tile| &mut owned(tile).chunks);
            chunks.for_each(|chunk| chunk.index.targets.forget_within(moved));
        }
        self.touches_left = self.rows / MANY_TOUCHED + 1;
        &mut self.tiles[..self.used]
    }

    /// The size stays put over a range of worlds, because changing it indexes every row again.
    fn fit_size(&mut self) {
        let share = if self.wanted > 1 { self.rows.div_ceil(self.wanted) } else { self.largest };
        let ideal = share.max(SMALLEST).min(self.largest);
        if !(ideal * 3 / 4..=ideal * 5 / 4).contains(&self.rows_per_chunk) {
            self.rows_per_chunk = ideal;
            self.tiles.clear();
            self.places.clear();
        }
    }

    fn plan_layout(&mut self, lens: impl Iterator<Item = u32> + Clone) {
        let (size, mut filled) = (self.rows_per_chunk, 0);
        self.layout.clear();
        for (archetype, len) in (0..).zip(lens.clone()) {
            for number in 0..len / size {
                self.layout.push((self.layout.len(), Row { archetype, index: number * size }, size));
            }
        }
        self.used = self.layout.len();
        for (archetype, len) in (0..).zip(lens).filter(|(_, len)| !len.is_multiple_of(size)) {
            if filled == 0 || filled + len % size > size {
                (self.used, filled) = (self.used + 1, 0);
            }
            self.layout.push((self.used - 1, Row { archetype, index: len - len % size }, len % size));
            filled += len % size;
        }
    }

    /// A chunk keeps its index, whichever tile it goes to.
    fn move_chunks(&mut self) {
        let Self { tiles, places, layout, rows_per_chunk: size, used, .. } = self;
        tiles.resize_with(tiles.len().max(*used), Mutex::default);
        let mut plans = layout.chunk_by(|one, other| one.0 == other.0);
        for tile in tiles.iter_mut().map(owned) {
            let firsts = plans.next().unwrap_or_default().iter().map(|&(_, first, _)| first);
            if !tile.chunks.iter().map(|chunk| chunk.first).eq(firsts) {
                tile.schedules.iter_mut().for_each(Schedule::forget);
                for chunk in tile.chunks.drain(..) {
                    let Row { archetype, index } = chunk.first;
                    places[archetype as usize][(index / *size) as usize] = ChunkPosition::Aside(chunk);
                }
            }
        }
        for plan in layout.chunk_by(|one, other| one.0 == other.0) {
            for (position, &(tile, first, len)) in plan.iter().enumerate() {
                places.resize_with(places.len().max(first.archetype as usize + 1), Vec::new);
                let (own, number) = (&mut places[first.archetype as usize], (first.index / *size) as usize);
                if own.len() == number {
                    own.push(ChunkPosition::Aside(Chunk::empty(first)));
                }
                let chunks = &mut owned(&mut tiles[tile]).chunks;
                if let ChunkPosition::Aside(chunk) =
                    std::mem::replace(&mut own[number], ChunkPosition::Tile(tile, position))
                {
                    chunks.push(chunk);
                }
                chunks[position].resize(len);
            }
        }
        // Nobody tells these of changes any more.
        for place in places.iter_mut().flatten() {
            if let ChunkPosition::Aside(chunk) = place {
                chunk.resize(0);
            }
        }
    }
}
