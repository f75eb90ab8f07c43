//! Straight lines across the board, and ways round its walls.
//!
//! An actor keeps only its next waypoint: the last cell of the shortest path that it can walk straight to. So
//! there is no path to store or to go stale, and A* runs only at corners and a few times a second.

use becs_core::{Delta, Out, Res};
use glam::{IVec2, Vec2, Vec3};
use pathfinding::directed::astar::astar;
use serde::{Deserialize, Serialize};

use super::{Board, Layout};
use crate::space::Position;

/// Seconds between plans, in which time the goal may have moved or a door opened.
const PLAN_LASTS: f32 = 0.3;
/// The room that a straight walk needs on each side, in cells.
const CLEARANCE: f32 = 0.45;
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [IVec2::new(1, 1), IVec2::new(-1, 1), IVec2::new(-1, -1), IVec2::new(1, -1)];
/// The costs of a step to a side and to a corner.
const STRAIGHT: u64 = 70;
const DIAGONAL: u64 = 99;
/// The region of solid cells.
const NO_REGION: u32 = 0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Plan {
    #[default]
    Straight,
    Via(IVec2),
    NoWay,
}

/// An actor's plan for getting somewhere, to keep in a `Memory`. It suits actors that fit in a cell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    plan: Plan,
    seconds_left: f32,
}

impl Route {
    /// The point to head for on this tick, or `None` if there is no way.
    ///
    /// A goal in a solid cell is reached from beside it. To or from off the board, the way is straight.
    #[inline]
    pub fn next(&mut self, board: &Board, from: Vec3, goal: Vec3, delta: Delta) -> Option<Vec3> {
        if board.layout.size() == IVec2::ZERO {
            return Some(goal);
        }
        let is_at_waypoint =
            matches!(self.plan, Plan::Via(cell) if cell == board.layout.cell_at(from.truncate()));
        if self.seconds_left <= 0.0 || is_at_waypoint {
            *self = Self { plan: board.plan(from.truncate(), goal.truncate()), seconds_left: PLAN_LASTS };
        }
        self.seconds_left -= delta.seconds();
        match self.plan {
            Plan::Straight => Some(goal),
            Plan::Via(cell) => Some(board.layout.centre(cell).extend(from.z)),
            Plan::NoWay => None,
        }
    }
}

impl Board {
    fn plan(&self, from: Vec2, goal: Vec2) -> Plan {
        let layout = &self.layout;
        let (start, end) = (layout.cell_at(from), layout.cell_at(goal));
        let is_walkable = |to| !layout.swept(from, to, CLEARANCE).any(|cell| layout.is_solid(cell));
        if !layout.is_floor(start) || layout.tile(end).is_none() || is_walkable(goal) {
            return Plan::Straight;
        }
        // Without this, a goal that is shut off would have every plan search all that can be reached.
        let ends = if layout.is_solid(end) { SIDES.map(|side| end + side) } else { [end; 4] };
        if ends.iter().all(|&end| self.region(end) != self.region(start)) {
            return Plan::NoWay;
        }
        let at_least = |cell: &IVec2| ends.iter().map(|&end| least_cost(*cell, end)).min().unwrap_or(0);
        let Some((path, _)) = astar(&start, |&cell| layout.steps(cell), at_least, |cell| ends.contains(cell))
        else {
            return Plan::NoWay;
        };
        let Some(&next) = path.get(1) else { return Plan::Straight };
        let in_line = path[2..].iter().take_while(|&&cell| is_walkable(layout.centre(cell)));
        Plan::Via(in_line.last().copied().unwrap_or(next))
    }

    fn region(&self, cell: IVec2) -> u32 {
        let regions = self.regions.get_or_init(|| self.layout.regions());
        self.layout.index(cell).map_or(NO_REGION, |index| regions[index])
    }
}

fn least_cost(from: IVec2, to: IVec2) -> u64 {
    let span = (to - from).abs().as_u64vec2();
    STRAIGHT * span.max_element() + (DIAGONAL - STRAIGHT) * span.min_element()
}

impl Layout {
    pub(super) fn is_floor(&self, cell: IVec2) -> bool {
        self.tile(cell).is_some_and(|tile| !tile.solid)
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

    fn regions(&self) -> Vec<u32> {
        let mut regions = vec![NO_REGION; self.size().as_usizevec2().element_product()];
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

    /// The board's cells that a square touches on its way along a line. `reach` is half its side, in cells.
    fn swept(&self, from: Vec2, to: Vec2, reach: f32) -> impl Iterator<Item = IVec2> {
        let (from, to) = (self.in_cells(from), self.in_cells(to));
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let lines = move |axis, one: f32, other: f32| {
            self.lines(axis, (one.min(other) - reach).floor() as i32, (one.max(other) + reach).floor() as i32)
        };
        let x_at = move |y: f32| low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y));
        lines(1, low.y, high.y).flat_map(move |row| {
            // The part of the line from which the square reaches into this row.
            let (bottom, top) = (row as f32 - reach, row as f32 + 1.0 + reach);
            let enters = if bottom > low.y { x_at(bottom) } else { low.x };
            let leaves = if top < high.y { x_at(top) } else { high.x };
            lines(0, enters, leaves).map(move |column| IVec2::new(column, row))
        })
    }

    /// Whether no solid cell lies between two points. The cells that they are in do not count.
    pub fn is_in_sight(&self, from: Vec2, to: Vec2) -> bool {
        let ends = [self.cell_at(from), self.cell_at(to)];
        !self.swept(from, to, 0.0).any(|cell| self.is_solid(cell) && !ends.contains(&cell))
    }

    /// How far it is to the first solid cell in a direction of length 1, up to `most`.
    pub(super) fn clear_ahead(&self, from: Vec2, direction: Vec2, most: f32) -> f32 {
        let entry = |cell| {
            let corner = self.centre(cell) - direction.signum() * self.side() / 2.0;
            // A ray is in a square once it has passed both of the near sides that it is not parallel to.
            Vec2::select(direction.cmpeq(Vec2::ZERO), Vec2::ZERO, (corner - from) / direction).max_element()
        };
        let (own, cells) = (self.cell_at(from), self.swept(from, from + direction * most, 0.0));
        cells.filter(|&cell| cell != own && self.is_solid(cell)).map(entry).fold(most, f32::min).max(0.0)
    }
}

/// Whether no solid tile lies between the entity and its target.
pub fn in_sight(position: &Position, target: Out<&Position>, board: Res<Board>) -> bool {
    board.layout.is_in_sight(position.0.truncate(), target.0.truncate())
}
