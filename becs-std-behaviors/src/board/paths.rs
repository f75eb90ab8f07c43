//! Which cells can be reached from which, and the shortest path between them.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::layout::Layout;

pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [IVec2::new(1, 1), IVec2::new(-1, 1), IVec2::new(-1, -1), IVec2::new(1, -1)];
/// The costs of a step to a side and to a corner.
const STRAIGHT: u64 = 70;
const DIAGONAL: u64 = 99;
/// The region of solid cells.
pub(super) const NO_REGION: u32 = 0;
const UNREACHED: u64 = u64::MAX;

thread_local! {
    /// Lent to each search, so that none allocates once it has grown.
    static SEARCH: RefCell<PathSearch> = RefCell::default();
}

fn least_cost(from: IVec2, to: IVec2) -> u64 {
    let span = (to - from).abs().as_u64vec2();
    STRAIGHT * span.max_element() + (DIAGONAL - STRAIGHT) * span.min_element()
}

/// A cell to search on from. The greatest goes first, and no two are equal, so the path is always the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    /// The least that a whole path through it can cost.
    estimate: Reverse<u64>,
    cost: u64,
    cell: [i32; 2],
}

/// A*.
#[derive(Default)]
struct PathSearch {
    /// By cell: the least cost from the start that is known.
    costs: Vec<u64>,
    /// The cells that have one, so that a short search is quick to forget.
    reached: Vec<usize>,
    leads: BinaryHeap<Lead>,
    path: Vec<IVec2>,
}

impl PathSearch {
    /// Returns the nearest of the ends, and its cost.
    fn explore(&mut self, layout: &Layout, start: IVec2, ends: &[IVec2]) -> Option<(IVec2, u64)> {
        self.reached.drain(..).for_each(|index| self.costs[index] = UNREACHED);
        self.costs.resize(layout.cell_count(), UNREACHED);
        self.leads.clear();
        self.reach(layout, start, 0, ends);
        while let Some(Lead { cost, cell, .. }) = self.leads.pop() {
            let cell = IVec2::from(cell);
            if ends.contains(&cell) {
                return Some((cell, cost));
            }
            if cost == self.cost(layout, cell) {
                layout.steps(cell).for_each(|(next, step)| self.reach(layout, next, cost + step, ends));
            }
        }
        None
    }

    fn reach(&mut self, layout: &Layout, cell: IVec2, cost: u64, ends: &[IVec2]) {
        let Some(index) = layout.index(cell).filter(|&index| cost < self.costs[index]) else { return };
        if std::mem::replace(&mut self.costs[index], cost) == UNREACHED {
            self.reached.push(index);
        }
        let left = ends.iter().map(|&end| least_cost(cell, end)).min().unwrap_or(0);
        self.leads.push(Lead { estimate: Reverse(cost + left), cost, cell: cell.into() });
    }

    fn cost(&self, layout: &Layout, cell: IVec2) -> u64 {
        layout.index(cell).map_or(UNREACHED, |index| self.costs[index])
    }

    /// Steps go both ways, so the costs alone lead back to the start.
    fn retrace(&mut self, layout: &Layout, (mut cell, mut cost): (IVec2, u64)) -> Option<&[IVec2]> {
        self.path.clear();
        while cost > 0 {
            self.path.push(cell);
            let is_before =
                |&(other, step): &(IVec2, u64)| self.cost(layout, other).saturating_add(step) == cost;
            let (before, step) = layout.steps(cell).find(is_before)?;
            (cell, cost) = (before, cost - step);
        }
        self.path.reverse();
        Some(&self.path)
    }
}

impl Layout {
    /// Calls `visit` with the cells after `start` on a shortest path to any of `ends`, if there is one.
    pub(super) fn with_path<T>(
        &self,
        start: IVec2,
        ends: &[IVec2],
        visit: impl FnOnce(&[IVec2]) -> T,
    ) -> Option<T> {
        SEARCH.with_borrow_mut(|search| {
            let end = search.explore(self, start, ends)?;
            search.retrace(self, end).map(visit)
        })
    }

    /// The cells one step away and the cost of each. No step cuts a corner.
    fn steps(&self, from: IVec2) -> impl Iterator<Item = (IVec2, u64)> + use<'_> {
        let is_open = move |step: &IVec2| {
            [*step, step.with_x(0), step.with_y(0)].iter().all(|&part| self.is_floor(from + part))
        };
        SIDES
            .into_iter()
            .chain(CORNERS)
            .filter(is_open)
            .map(move |step| (from + step, least_cost(IVec2::ZERO, step)))
    }

    pub(super) fn regions(&self) -> Vec<u32> {
        let mut regions = vec![NO_REGION; self.cell_count()];
        let mut open = Vec::new();
        for (region, (seed, _)) in (NO_REGION + 1..).zip(self.tiles()) {
            open.push(seed);
            while let Some(cell) = open.pop() {
                if let Some(index) = self.index(cell).filter(|&index| regions[index] == NO_REGION)
                    && !self.is_solid(cell)
                {
                    regions[index] = region;
                    open.extend(SIDES.map(|side| cell + side));
                }
            }
        }
        regions
    }
}

#[cfg(test)]
mod tests {
    use becs_core::Data;

    use super::*;
    use crate::noise::scramble;

    /// A third of it is wall.
    fn maze(seed: u32, side: u32) -> Layout {
        let letter =
            |cell| if scramble(scramble(scramble(seed * 1000 + cell))) < u32::MAX / 3 { '#' } else { '.' };
        let rows =
            Vec::from_iter((0..side).map(|y| String::from_iter((0..side).map(|x| letter(y * side + x)))));
        let text = format!(r##"(rows: {rows:?}, legend: {{".": (), "#": (solid: true)}})"##);
        Data::from_ron(&text).unwrap().parse().unwrap()
    }

    /// Relaxes every step until no cost falls.
    fn costs_from(layout: &Layout, start: IVec2) -> Vec<u64> {
        let (mut costs, mut open) = (vec![UNREACHED; layout.cell_count()], vec![(start, 0)]);
        while let Some((cell, cost)) = open.pop() {
            let known = &mut costs[layout.index(cell).unwrap()];
            if cost < *known {
                *known = cost;
                open.extend(layout.steps(cell).map(|(next, step)| (next, cost + step)));
            }
        }
        costs
    }

    #[test]
    fn paths_are_shortest_on_boards_of_changing_size() {
        let (mut found, mut shut) = (0, 0);
        for seed in 1..20 {
            let layout = maze(seed, 5 + seed * 7 % 8);
            let floor = Vec::from_iter(layout.tiles().filter(|(_, tile)| !tile.solid).map(|(cell, _)| cell));
            let (start, least) = (floor[0], costs_from(&layout, floor[0]));
            for &end in &floor {
                let walked = layout.with_path(start, &[end], |path| {
                    assert_eq!(*path.last().unwrap_or(&start), end);
                    let step = |(&from, &to)| layout.steps(from).find(|&(next, _)| next == to).unwrap().1;
                    [start].iter().chain(path).zip(path).map(step).sum::<u64>()
                });
                assert_eq!(walked.unwrap_or(UNREACHED), least[layout.index(end).unwrap()], "{seed}: {end}");
                *if walked.is_some() { &mut found } else { &mut shut } += 1;
            }
        }
        assert!(found > 100 && shut > 100, "{found} found and {shut} shut off");
    }
}
