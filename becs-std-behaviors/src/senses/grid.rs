//! The entities of one tag, sorted into the cells of a grid.
//!
//! The grid is fitted to them afresh on each build: it spans the two axes along which they are most spread,
//! with a few to a cell. So it needs no tuning, and the world needs no edge. A row of cells is one slice, which
//! is what makes a search quick. Where they bunch up all the same, a cell becomes a tree.

use std::ops::Range;

use becs_core::Entity;
use glam::Vec3;

use super::frame::Frame;
use super::probe::{Keep, Nearest, Neighbor, Probe, Search, Spot};
use super::tree::{Bounds, Forest};

/// A cell with more spots than this gets a tree.
const CROWD: usize = 32;
/// Widens a search by more than rounding can have narrowed it.
const MARGIN: f32 = 1.000_01;
/// A square whose root is more than any distance that squares to 0.
const TINY: f32 = 1e-30;

/// How far a search has got.
struct Squares {
    center: Vec3,
    /// A spot that is r from the center is at least √(r² + gap) from the searcher.
    gap: f32,
    /// The square of half the side.
    squared: f32,
}

impl Squares {
    #[inline]
    fn needed(&self, reach: f32) -> f32 {
        reach * MARGIN - self.gap.min(f32::MAX) + TINY
    }

    /// Goes on to the next, and returns whether that is needed for a search whose reach has this square.
    #[inline]
    fn widen(&mut self, reach: f32) -> bool {
        let (needed, done) = (self.needed(reach), self.squared);
        self.squared = needed.min(4.0 * done);
        done < needed || needed.is_nan()
    }
}

#[derive(Default)]
pub(super) struct Grid {
    frame: Frame,
    /// By cell, and within one in no particular order.
    spots: Vec<Spot>,
    /// Where each cell's spots start, and then where the last one's end.
    starts: Vec<u32>,
    /// By entity id: its place in `spots`. Stale ones point at somebody else, so they need no clearing.
    places: Vec<u32>,
    /// Each crowded cell, in order, and the root of its tree.
    crowds: Vec<(usize, u32)>,
    forest: Forest,
    /// Room for the cell of each spot while they are sorted.
    cells: Vec<u32>,
}

impl Grid {
    /// A counting sort of some lists of spots, unless it has just those already. Positions must be finite.
    pub fn rebuild<'a>(&mut self, lists: impl Iterator<Item = &'a [Spot]> + Clone) {
        let count = lists.clone().map(<[Spot]>::len).sum();
        let bits = |at: Vec3| at.to_array().map(f32::to_bits);
        let is_there = |spot: &Spot| self.position(spot.entity).map(bits) == Some(bits(spot.at));
        if count == self.spots.len() && lists.clone().all(|list| list.iter().all(is_there)) {
            return;
        }
        self.spots.resize(count, Spot { at: Vec3::ZERO, entity: Entity::DANGLING });
        if count == 0 {
            return;
        }
        let (mut bounds, mut last_id) = (Bounds::NOTHING, 0);
        for list in lists.clone() {
            for spot in list {
                (bounds, last_id) = (bounds.with(spot.at), last_id.max(spot.entity.id()));
            }
        }
        let frame = Frame::fit(bounds, count);
        self.frame = frame;
        self.places.resize(last_id as usize + 1, 0);
        self.starts.clear();
        self.starts.resize(frame.cell(frame.last[0], frame.last[1]) + 2, 0);

        self.cells.clear();
        lists
            .clone()
            .for_each(|list| self.cells.extend(list.iter().map(|spot| frame.cell_at(spot.at) as u32)));
        let starts = &mut self.starts[..];
        self.cells.iter().for_each(|&cell| starts[cell as usize] += 1);
        self.crowds.clear();
        let mut end = 0;
        for (cell, count) in self.starts.iter_mut().enumerate() {
            if *count as usize > CROWD {
                self.crowds.push((cell, 0));
            }
            end += *count;
            *count = end;
        }
        // Each cell fills from its end, which leaves its start behind.
        let (starts, spots, places) = (&mut self.starts[..], &mut self.spots[..], &mut self.places[..]);
        let mut cells = self.cells.iter();
        for list in lists {
            for (spot, &cell) in list.iter().zip(&mut cells) {
                let place = starts[cell as usize] - 1;
                (starts[cell as usize], spots[place as usize], places[spot.entity.id() as usize]) =
                    (place, *spot, place);
            }
        }
        self.plant_trees();
    }

    fn plant_trees(&mut self) {
        self.forest.clear();
        for (cell, root) in &mut self.crowds {
            let first = self.starts[*cell];
            let crowd = &mut self.spots[first as usize..self.starts[*cell + 1] as usize];
            *root = self.forest.plant(crowd, first);
            crowd
                .iter()
                .zip(first..)
                .for_each(|(spot, place)| self.places[spot.entity.id() as usize] = place);
        }
    }

    #[inline]
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        let spot = self.spots.get(*self.places.get(entity.id() as usize)? as usize)?;
        (spot.entity == entity).then_some(spot.at)
    }

    /// The squares of cells that a search looks through, unless it can find nothing.
    #[inline(always)]
    fn squares(&self, probe: &Probe, wanted: usize) -> Option<Squares> {
        let (frame, from) = (&self.frame, probe.from);
        let center = frame.bounds.nearest_to(from);
        let gap = from.distance_squared(center);
        let is_hopeless = self.spots.is_empty() || !from.is_finite() || gap > probe.within_squared;
        let mut squares = Squares { center, gap, squared: 0.0 };
        squares.squared = frame.likely(wanted).min(squares.needed(probe.within_squared));
        (!is_hopeless).then_some(squares)
    }

    /// What [`search`](Self::search) finds for one. Among few, it is quicker to look at some twice than to branch on each.
    pub fn nearest(&self, probe: &Probe) -> Option<Neighbor> {
        if !probe.is_ordinary() || self.spots.is_empty() {
            return self.nearest_among_many(probe);
        }
        let is_short = probe.within_squared <= self.frame.likely(1);
        let mut squares = match is_short {
            true => Squares { center: probe.from, gap: 0.0, squared: probe.within_squared * MARGIN + TINY },
            false => self.squares(probe, 1)?,
        };
        let mut best = Nearest::NONE;
        let (from, beyond, searcher) = (probe.from, probe.beyond_squared, probe.searcher);
        let refuses_any = beyond > 0.0 || self.position(searcher).is_some();
        loop {
            let [columns, rows] = self.frame.touched(squares.center, squares.squared.sqrt());
            for row in rows.clone() {
                let first = self.frame.cell(columns.start, row);
                let spots = self.spots_in(&(first..first + columns.len()));
                if spots.len() > CROWD {
                    return self.nearest_among_many(probe);
                }
                match refuses_any {
                    true => best
                        .improve(from, spots, |spot, squared| (squared < beyond) | (spot.entity == searcher)),
                    false => best.improve(from, spots, |_, _| false),
                }
            }
            let reach = best.reach(probe);
            if is_short || self.frame.is_everything(&columns, &rows) || !squares.widen(reach) {
                return best.within(probe);
            }
        }
    }

    #[inline(never)]
    fn nearest_among_many(&self, probe: &Probe) -> Option<Neighbor> {
        let mut search = Search::new(probe, None);
        self.search(&mut search);
        search.keep
    }

    /// Looks through wider and wider squares of cells, until nothing outside could be kept.
    #[inline]
    pub fn search(&self, search: &mut Search<impl Keep>) {
        let (frame, from) = (&self.frame, search.probe.from);
        let Some(mut squares) = self.squares(search.probe, search.keep.room()) else { return };
        let [mut seen_columns, mut seen_rows] = [0..0, 0..0];
        loop {
            let [columns, rows] = frame.touched(squares.center, squares.squared.sqrt());
            // The first circle is small. Past it, a view would mostly be searched where it does not look.
            let sides = if seen_rows.is_empty() { None } else { search.probe.sides() };
            for row in rows.clone() {
                let within =
                    sides.as_ref().map_or(0..u32::MAX, |sides| frame.columns_within(row, from, sides));
                let mut scan = |columns: Range<u32>| {
                    let columns = columns.start.max(within.start)..columns.end.min(within.end);
                    if !columns.is_empty() {
                        self.scan(row, columns, search);
                    }
                };
                let seen =
                    if seen_rows.contains(&row) { seen_columns.clone() } else { columns.end..columns.end };
                scan(columns.start..seen.start);
                scan(seen.end..columns.end);
            }
            if frame.is_everything(&columns, &rows) || !squares.widen(search.reach) {
                return;
            }
            (seen_columns, seen_rows) = (columns, rows);
        }
    }

    #[inline]
    fn spots_in(&self, cells: &Range<usize>) -> &[Spot] {
        &self.spots[self.starts[cells.start] as usize..self.starts[cells.end] as usize]
    }

    #[inline(always)]
    fn scan(&self, row: u32, columns: Range<u32>, search: &mut Search<impl Keep>) {
        let cells = self.frame.cell(columns.start, row)..self.frame.cell(columns.end, row);
        match self.spots_in(&cells) {
            spots if spots.len() <= CROWD => search.scan(spots),
            _ => self.scan_with_trees(cells, search),
        }
    }

    #[inline(never)]
    fn scan_with_trees(&self, mut cells: Range<usize>, search: &mut Search<impl Keep>) {
        let later = &self.crowds[self.crowds.partition_point(|&(cell, _)| cell < cells.start)..];
        for &(cell, root) in later.iter().take_while(|&&(cell, _)| cell < cells.end) {
            search.scan(self.spots_in(&(cells.start..cell)));
            self.forest.search(root, &self.spots, search);
            cells.start = cell + 1;
        }
        search.scan(self.spots_in(&cells));
    }
}
