//! The entities of one tag, sorted into the cells of a grid.
//!
//! The grid is fitted to them afresh on each build: it spans the two axes along which they are most spread,
//! with a few to a cell. So it needs no tuning, and the world needs no edge. A row of cells is one slice, which
//! is what makes a search quick. Where they bunch up all the same, a cell becomes a tree.

use std::ops::Range;

use becs_core::Entity;
use glam::Vec3;

use super::probe::{Keep, Search, Spot};
use super::tree::{Bounds, Forest};

const SPOTS_PER_CELL: f64 = 2.0;
/// A cell with more spots than this gets a tree.
const CROWD: usize = 32;
/// Widens a search by more than rounding can have narrowed it.
const MARGIN: f32 = 1.000_01;
/// A square whose root is more than any distance that squares to 0.
const TINY: f32 = 1e-30;

/// How points map to cells.
#[derive(Clone, Copy, Default)]
struct Frame {
    bounds: Bounds,
    axes: [usize; 2],
    /// The last column and the last row.
    last: [u32; 2],
    cell_side: f32,
    cells_per_unit: f32,
}

impl Frame {
    fn fit(bounds: Bounds, spots: usize) -> Self {
        let extent = bounds.high.as_dvec3() - bounds.low.as_dvec3();
        let axes = [[1, 2], [0, 2], [0, 1]][extent.min_position()];
        let [width, height] = axes.map(|axis| extent[axis]);
        let cells = (spots as f64 / SPOTS_PER_CELL).max(1.0);
        let side = (width * height / cells).sqrt().max(width.max(height) / cells).max(1e-15);
        let last = [width, height].map(|length| (length / side) as u32);
        Self { bounds, axes, last, cell_side: side as f32, cells_per_unit: (1.0 / side) as f32 }
    }

    /// The column (0) or row (1) of a point that is moved along it. It never falls as `shift` rises.
    #[inline]
    fn line(&self, which: usize, at: Vec3, shift: f32) -> u32 {
        let axis = self.axes[which];
        (((at[axis] + shift - self.bounds.low[axis]) * self.cells_per_unit) as u32).min(self.last[which])
    }

    #[inline]
    fn cell(&self, column: u32, row: u32) -> usize {
        row as usize * (self.last[0] as usize + 1) + column as usize
    }

    #[inline]
    fn cell_at(&self, at: Vec3) -> usize {
        self.cell(self.line(0, at, 0.0), self.line(1, at, 0.0))
    }

    /// The columns of a row that reach the positive side of all these planes through `from`, and one more each way.
    fn columns_within(&self, row: u32, from: Vec3, sides: &[Vec3; 4]) -> Range<u32> {
        let ([across, along], mut strip) = (self.axes, self.bounds);
        let bottom = strip.low[along] + row as f32 * self.cell_side;
        (strip.low[along], strip.high[along]) = (bottom - self.cell_side, bottom + 2.0 * self.cell_side);
        (strip.low[across], strip.high[across]) = (from[across], from[across]);
        let (mut least, mut most) = (f32::NEG_INFINITY, f32::INFINITY);
        for &side in sides {
            let (room, slope) = (strip.furthest_along(side, from), side[across]);
            if slope > 0.0 {
                least = least.max(-room / slope);
            } else if slope < 0.0 {
                most = most.min(-room / slope);
            } else if room < 0.0 {
                return 0..0;
            }
        }
        self.line(0, from, least).saturating_sub(1)..self.line(0, from, most) + 2
    }

    /// The columns and the rows that a circle touches.
    #[inline]
    fn touched(&self, center: Vec3, radius: f32) -> [Range<u32>; 2] {
        let lines = |which| self.line(which, center, -radius)..self.line(which, center, radius) + 1;
        [lines(0), lines(1)]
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
}

impl Grid {
    /// A counting sort. Positions must be finite.
    pub fn rebuild<'a>(&mut self, spots: impl Iterator<Item = &'a Spot> + Clone) {
        let (count, last_id) =
            spots.clone().fold((0, 0), |(count, last_id), spot| (count + 1, spot.entity.id().max(last_id)));
        self.spots.resize(count, Spot { at: Vec3::ZERO, entity: Entity::DANGLING });
        if count == 0 {
            return;
        }
        let frame = Frame::fit(Bounds::of(spots.clone()), count);
        self.frame = frame;
        self.places.resize(last_id as usize + 1, 0);
        self.starts.clear();
        self.starts.resize(frame.cell(frame.last[0], frame.last[1]) + 2, 0);

        spots.clone().for_each(|spot| self.starts[frame.cell_at(spot.at)] += 1);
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
        spots.for_each(|spot| {
            let place = &mut self.starts[frame.cell_at(spot.at)];
            *place -= 1;
            self.spots[*place as usize] = *spot;
            self.places[spot.entity.id() as usize] = *place;
        });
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

    /// Looks through wider and wider squares of cells, until nothing outside could be kept.
    #[inline]
    pub fn search(&self, search: &mut Search<impl Keep>) {
        let (frame, from) = (&self.frame, search.probe.from);
        // A spot that is r from this center is at least √(r² + gap) from the searcher.
        let center = frame.bounds.nearest_to(from);
        let gap = from.distance_squared(center);
        if self.spots.is_empty() || !from.is_finite() || gap > search.reach {
            return;
        }
        let needed = |reach: f32| reach * MARGIN - gap.min(f32::MAX) + TINY;
        // A circle that most likely holds as many as are wanted.
        let likely = frame.cell_side * frame.cell_side * (0.4 + 0.25 * search.keep.room() as f32);
        let mut squared = likely.min(needed(search.reach));
        let [mut seen_columns, mut seen_rows] = [0..0, 0..0];
        loop {
            let [columns, rows] = frame.touched(center, squared.sqrt());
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
            let is_everything = columns == (0..frame.last[0] + 1) && rows == (0..frame.last[1] + 1);
            if squared >= needed(search.reach) || is_everything {
                return;
            }
            (seen_columns, seen_rows, squared) = (columns, rows, needed(search.reach).min(4.0 * squared));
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
