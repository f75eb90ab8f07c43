//! Ways round walls.
//!
//! An actor keeps only its next waypoint: the last cell of the shortest path that it can walk straight to. So
//! there is no path to store or to go stale, and A* runs only at corners and a few times a second.

use becs_core::Delta;
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::paths::SIDES;
use super::state::Board;

/// Seconds between plans, in which time the goal may have moved or a door opened.
const PLAN_LASTS: f32 = 0.3;
/// The room that a straight walk needs on each side, in cells.
const CLEARANCE: f32 = 0.45;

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
            Plan::Via(cell) => Some(board.layout.center(cell).extend(from.z)),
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
        let plan = layout.with_path(start, &ends, |path| {
            let Some((&next, later)) = path.split_first() else { return Plan::Straight };
            let in_line = later.iter().take_while(|&&cell| is_walkable(layout.center(cell)));
            Plan::Via(in_line.last().copied().unwrap_or(next))
        });
        plan.unwrap_or(Plan::NoWay)
    }
}
