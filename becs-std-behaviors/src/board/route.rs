//! Ways round walls.
//!
//! An actor keeps only its next waypoint: the last cell of the cheapest path that it can walk straight to. So
//! there is no path to store or to go stale, and it plans only at corners and a few times a second.
//!
//! It plans with A*, and only when the straight way is blocked. On a board of more than 4,096 tiles, actors with the
//! same goal share one search from that goal. The search starts again when a tile is painted or the goal moves to
//! another tile.

use becs_core::Delta;
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::costs::PathCosts;
use super::paths::{Ground, SEARCH, SIDES};
use super::progress::Watch;
use super::state::Board;

/// Seconds between plans, in which time the goal may have moved or a door opened.
const PLAN_LASTS: f32 = 0.3;

/// The room that a straight walk needs on each side, in cells.
const CLEARANCE: f32 = 0.45;

/// On a board with more cells, actors search from their goal, which they can share, and take turns to set out.
const SMALL_BOARD: usize = 4096;

/// There, an actor looks so many cells ahead, and waits a tick before its first plan for every so many to its goal.
const LOOKAHEAD: usize = 16;
const CELLS_PER_TICK: f32 = 3.0;

/// The longest of those waits, in ticks.
const LONGEST_WAIT: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Way {
    /// It has not planned yet.
    #[default]
    Unknown,
    Waiting,
    Straight,
    Via(IVec2),
    Shut,
}

/// An actor's plan for getting somewhere, to keep in a `Memory`. It suits actors that fit in a cell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "SavedRoute", into = "SavedRoute")]
pub struct Route {
    way: Way,
    seconds_left: f32,
    watch: Option<Watch>,
}

/// Saves of format 1 are read by position, so a route can grow only by variants.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Route")]
struct SavedRoute {
    plan: Plan,
    seconds_left: f32,
}

#[derive(Serialize, Deserialize)]
enum Plan {
    Straight,
    Via(IVec2),
    NoWay,
    Other(Way, Option<Watch>),
}

impl From<Route> for SavedRoute {
    #[inline]
    fn from(Route { way, seconds_left, watch }: Route) -> Self {
        let plan = match (way, watch) {
            (Way::Unknown, None) if seconds_left == 0.0 => Plan::Straight,
            (Way::Straight, None) if seconds_left != 0.0 => Plan::Straight,
            (Way::Via(cell), None) => Plan::Via(cell),
            (Way::Shut, None) => Plan::NoWay,
            _ => Plan::Other(way, watch),
        };
        Self { plan, seconds_left }
    }
}

impl From<SavedRoute> for Route {
    fn from(SavedRoute { plan, seconds_left }: SavedRoute) -> Self {
        let (way, watch) = match plan {
            Plan::Straight if seconds_left == 0.0 => (Way::Unknown, None),
            Plan::Straight => (Way::Straight, None),
            Plan::Via(cell) => (Way::Via(cell), None),
            Plan::NoWay => (Way::Shut, None),
            Plan::Other(way, watch) => (way, watch),
        };
        Self { way, seconds_left, watch }
    }
}

impl Route {
    /// The point to head for on this tick, or `None` if there is no way.
    ///
    /// A goal in a solid cell is reached from beside it. To or from off the board, the way is straight. On a large
    /// board it may be `from` for the first few ticks.
    #[inline]
    pub fn next(&mut self, board: &Board, from: Vec3, goal: Vec3, delta: Delta) -> Option<Vec3> {
        self.next_at_cost(board, &PathCosts::NONE, [from, goal], delta)
    }

    #[inline]
    pub(crate) fn next_at_cost(
        &mut self,
        board: &Board,
        costs: &PathCosts,
        [from, goal]: [Vec3; 2],
        delta: Delta,
    ) -> Option<Vec3> {
        if board.layout.size() == IVec2::ZERO {
            return Some(goal);
        }
        let is_at_waypoint =
            matches!(self.way, Way::Via(cell) if cell == board.layout.cell_at(from.truncate()));
        if self.seconds_left <= 0.0 || is_at_waypoint {
            self.plan(
                board,
                Ground { layout: &board.layout, costs },
                [from.truncate(), goal.truncate()],
                delta,
            );
        }
        self.seconds_left -= delta.seconds();
        match self.way {
            Way::Unknown | Way::Straight => Some(goal),
            Way::Waiting => Some(from),
            Way::Via(cell) => Some(board.layout.center(cell).extend(from.z)),
            Way::Shut => None,
        }
    }

    /// Counts a tick of moving at this speed, and returns whether it has got nowhere for too long. It then starts afresh.
    #[inline]
    pub(crate) fn is_stuck(&mut self, ends: [Vec3; 2], speed: f32, delta: Delta) -> bool {
        if self.watch.is_none() && !Watch::is_due(delta) {
            return false;
        }
        let now = Watch::new(ends, !matches!(self.way, Way::Via(_)));
        self.watch = self.watch.map_or(Some(now), |watch| watch.after(now, speed, delta));
        self.watch.take_if(|watch| watch.is_over()).is_some()
    }

    fn plan(&mut self, board: &Board, ground: Ground<'_>, [from, goal]: [Vec2; 2], delta: Delta) {
        let layout = ground.layout;
        let (start, end) = (layout.cell_at(from), layout.cell_at(goal));
        let is_cheap = |cell| {
            cell == start
                || layout
                    .tile(cell)
                    .is_none_or(|tile| !tile.solid && ground.costs.of(tile) == PathCosts::UNIT)
        };
        let is_walkable = |to| layout.swept(from, to, CLEARANCE).all(is_cheap);
        let is_large = layout.cell_count() > SMALL_BOARD;
        let ends = if layout.is_solid(end) { SIDES.map(|side| end + side) } else { [end; 4] };
        self.seconds_left = PLAN_LASTS;
        self.way = if is_large && self.way == Way::Unknown && !layout.is_floor(start) {
            // It takes its turn once it is on the floor.
            Way::Unknown
        } else if !layout.is_floor(start) || layout.tile(end).is_none() || is_walkable(goal) {
            Way::Straight
        } else if is_large && self.way == Way::Unknown {
            // The near set out first, so a search that they share grows by one ring in a tick.
            let ticks = (end - start).as_vec2().length() / CELLS_PER_TICK;
            self.seconds_left = (ticks % LONGEST_WAIT) * delta.seconds();
            Way::Waiting
        } else if ends.iter().all(|&end| board.region(end) != board.region(start)) {
            // Without this, a goal that is shut off would have every plan search all that can be reached.
            Way::Shut
        } else {
            SEARCH.with_borrow_mut(|scratch| {
                scratch.1.clear();
                if is_large {
                    board.derived.fields.path(ground, board.derived.stamp, (start, ends), LOOKAHEAD, scratch);
                } else {
                    let (search, path) = scratch;
                    search.begin(ground, &[start], &ends);
                    let end = search.find_any(ground, &ends);
                    path.extend(end.into_iter().flat_map(|end| search.retrace(ground, end)));
                    path.reverse();
                }
                match &scratch.1[..] {
                    [] => Way::Shut,
                    [_] => Way::Straight,
                    [_, next, later @ ..] => Way::Via(
                        *later
                            .iter()
                            .take_while(|&&cell| is_walkable(layout.center(cell)))
                            .last()
                            .unwrap_or(next),
                    ),
                }
            })
        };
    }
}

impl Board {
    /// The corners of the way that an actor would take now, ending at `goal`. It is for showing: an actor keeps only the next.
    /// Where there is no way, it is empty.
    pub fn way(&self, from: Vec3, goal: Vec3, costs: Option<&PathCosts>) -> Vec<Vec3> {
        const MOST_CORNERS: usize = 256;
        let (mut way, mut at) = (Vec::new(), from);
        while at != goal && way.len() < MOST_CORNERS {
            let mut route = Route { way: Way::Straight, ..Route::default() };
            let Some(next) =
                route.next_at_cost(self, costs.unwrap_or(&PathCosts::NONE), [at, goal], Delta::new(1, 0))
            else {
                break;
            };
            at = next;
            way.push(at);
        }
        way
    }
}
