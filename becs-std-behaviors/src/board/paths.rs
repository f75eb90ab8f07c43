//! The cheapest path between two cells.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::costs::PathCosts;
use super::layout::Layout;

pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [IVec2::new(1, 1), IVec2::new(-1, 1), IVec2::new(-1, -1), IVec2::new(1, -1)];

/// The lengths of a step to a side and to a corner.
const STRAIGHT: u64 = 70;
const DIAGONAL: u64 = 99;

const UNREACHED: u64 = u64::MAX;

thread_local! {
    /// Lent to each search, so that none allocates once it has grown.
    pub(super) static SEARCH: RefCell<(PathSearch, Vec<IVec2>)> = RefCell::default();
}

/// A step costs its length times what the cells at both its ends do.
fn least_cost(from: IVec2, to: IVec2) -> u64 {
    let span = (to - from).abs().as_u64vec2();
    (STRAIGHT * span.max_element() + (DIAGONAL - STRAIGHT) * span.min_element()) * 2 * PathCosts::UNIT
}

/// A board, as one actor sees it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub layout: &'a Layout,
    pub costs: &'a PathCosts,
}

impl Ground<'_> {
    /// `None` unless it is floor.
    #[inline]
    pub fn cost(self, cell: IVec2) -> Option<u64> {
        self.layout.tile(cell).filter(|tile| !tile.solid).map(|tile| self.costs.of(tile))
    }

    /// The cells one step away and the cost of each. No step cuts a corner.
    #[inline]
    fn steps(self, from: IVec2) -> impl Iterator<Item = (IVec2, u64)> {
        let (here, sides) =
            (self.cost(from).unwrap_or(PathCosts::UNIT), SIDES.map(|side| self.cost(from + side)));
        (0..8).filter_map(move |way| match way {
            ..4 => Some((from + SIDES[way], STRAIGHT * (here + sides[way]?))),
            _ => {
                let corner = sides[way - 4].and(sides[(way - 3) % 4]).map(|_| from + CORNERS[way - 4])?;
                Some((corner, DIAGONAL * (here + self.cost(corner)?)))
            }
        })
    }
}

/// A cell to search on from. The greatest goes first, and no two are equal, so the path is always the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    /// The least that a whole path through it can cost.
    estimate: Reverse<u64>,
    cost: u64,
    cell: [i32; 2],
}

/// A*; or with nothing to aim at, Dijkstra's search, which can go on from where it stopped.
#[derive(Default)]
pub(super) struct PathSearch {
    /// By cell: the least cost from the starts that is known.
    costs: Vec<u64>,
    /// The cells that have one, so that a short search is quick to forget.
    reached: Vec<u32>,
    leads: BinaryHeap<Lead>,
}

impl PathSearch {
    pub fn begin(&mut self, ground: Ground<'_>, starts: &[IVec2], aims: &[IVec2]) {
        self.reached.drain(..).for_each(|index| self.costs[index as usize] = UNREACHED);
        self.costs.resize(ground.layout.cell_count(), UNREACHED);
        self.leads.clear();
        starts
            .iter()
            .filter(|&&start| ground.layout.is_floor(start))
            .for_each(|&start| self.reach(ground.layout, start, 0, aims));
    }

    /// Searches until it comes to one of `aims`, and returns that.
    pub fn find_any(&mut self, ground: Ground<'_>, aims: &[IVec2]) -> Option<IVec2> {
        std::iter::from_fn(|| self.advance(ground, aims)).find(|cell| aims.contains(cell))
    }

    /// Searches until every cell of every cheapest path to `end` has its true cost. So the path that is then retraced is
    /// the same whatever the search has aimed at, and however far it had got before.
    pub fn settle(&mut self, ground: Ground<'_>, end: IVec2, aims: &[IVec2]) {
        while self.leads.peek().is_some_and(|lead| lead.estimate.0 <= self.cost(ground.layout, end)) {
            self.advance(ground, aims);
        }
    }

    #[inline]
    fn advance(&mut self, ground: Ground<'_>, aims: &[IVec2]) -> Option<IVec2> {
        let Lead { cost, cell, .. } = self.leads.pop()?;
        let cell = IVec2::from(cell);
        if cost == self.cost(ground.layout, cell) {
            ground.steps(cell).for_each(|(next, step)| self.reach(ground.layout, next, cost + step, aims));
        }
        Some(cell)
    }

    #[inline]
    fn reach(&mut self, layout: &Layout, cell: IVec2, cost: u64, aims: &[IVec2]) {
        let Some(index) = layout.index(cell).filter(|&index| cost < self.costs[index]) else { return };
        if std::mem::replace(&mut self.costs[index], cost) == UNREACHED {
            self.reached.push(index as u32);
        }
        let left = aims.iter().map(|&aim| least_cost(cell, aim)).min().unwrap_or(0);
        self.leads.push(Lead { estimate: Reverse(cost + left), cost, cell: cell.into() });
    }

    #[inline]
    fn cost(&self, layout: &Layout, cell: IVec2) -> u64 {
        layout.index(cell).map_or(UNREACHED, |index| self.costs[index])
    }

    /// The cells from this one back to a start, if it has been reached. Steps go both ways, so the costs alone lead there.
    pub fn retrace<'a>(&'a self, ground: Ground<'a>, from: IVec2) -> impl Iterator<Item = IVec2> + 'a {
        let cost = move |cell| self.cost(ground.layout, cell);
        std::iter::successors(Some(from).filter(|&from| cost(from) != UNREACHED), move |&cell| {
            ground
                .steps(cell)
                .find(|&(other, step)| cost(other).saturating_add(step) == cost(cell))
                .map(|(before, _)| before)
        })
    }
}
