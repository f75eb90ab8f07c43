//! Settling where actors get to, once they have all said where they want to go.

use becs_core::{Delta, Emit, Entity, Error, Fields, MemberDocs, Memory, Recipient, Registry, Res};
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::state::Board;
use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::senses::index::SpatialIndex;
use crate::senses::probe::Probe;
use crate::space::pose::{Position, Velocity};
use crate::tags::tag::SensedTag;

/// No more than this many of one size can touch an actor without overlapping each other.
const JOSTLERS: usize = 6;
/// The share of its width with which an actor meets a wall ahead, so that one beside it does not catch it.
const SHOULDERS: f32 = 0.98;

/// The cosine of the angle within which another is too straight ahead to be slid past.
const DEAD_AHEAD: f32 = 0.9999;

/// The event `collided`, sent to a walker when it first runs into a wall or an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Collided {
    /// How fast it was moving toward the obstacle.
    pub speed: f32,
    /// Radians between its course and the obstacle: 0 is head on, and π/2 a graze.
    pub angle: f32,
    /// The actor, or none for a wall.
    pub other: Option<Entity>,
}

impl Collided {
    /// `toward` has length 1. One that was not moving that way has run into nothing.
    fn new(velocity: Vec3, toward: Vec3, other: Option<Entity>) -> Option<Self> {
        let speed = velocity.dot(toward);
        (speed > 0.0).then(|| Self { speed, angle: libm::acosf((speed / velocity.length()).min(1.0)), other })
    }
}

arguments! {
    /// Arguments of `walk`.
    struct Walk as WalkCall {
        /// Half the actor's width.
        radius: f32 = 0.3,
        /// It gives way to those with this tag, taking them to be of its size; by default to nobody.
        among: Option<SensedTag> = None,
    }
}

/// What `walk` remembers: what it was touching, so that pressing on is not a new collision.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Leaning {
    /// Along each axis: -1, 0 or 1.
    walls: [i8; 2],
    actor: Option<Entity>,
}

/// Moves by the velocity as far as others and walls allow, and never ends in a solid cell.
///
/// It slides along a wall, and loses the part of its velocity that went into it.
fn walk(
    (myself, position, velocity): (Entity, &mut Position, &mut Velocity),
    args: &Walk,
    delta: Delta,
    board: Res<Board>,
    index: Option<Res<SpatialIndex>>,
    mut leaning: Memory<Leaning>,
    mut events: Emit<Collided>,
) {
    let (layout, wish, before) = (&board.layout, velocity.0, std::mem::take(&mut *leaning));
    let mut collide = |toward, other| {
        if let Some(event) = Collided::new(wish, toward, other) {
            events.send(Recipient::Myself, event);
        }
    };
    let mut step = wish * delta.seconds();

    if let (Some(tag), Some(index)) = (args.among, index) {
        let (at, width) = (position.0, 2.0 * args.radius);
        index.with_nearest(*tag, &Probe::new(myself, at, width), JOSTLERS, |others| {
            // Each of a pair gives way by half of their overlap.
            let pushes =
                others.iter().map(|other| other.away(myself, at) * (width - other.distance_squared.sqrt()));
            step += (pushes.sum::<Vec3>() / 2.0).with_z(0.0).clamp_length_max(args.radius);
            // Dead ahead, a push would only cancel the step. Each keeps to its right, unless that is a wall.
            let (ahead, length) =
                (wish.truncate().normalize_or_zero(), wish.truncate().length() * delta.seconds());
            if others.iter().any(|other| other.away(myself, at).truncate().dot(ahead) < -DEAD_AHEAD) {
                let right = -ahead.perp();
                let is_wall = layout.is_solid(layout.cell_at(at.truncate() + right * args.radius * 1.1));
                step += (right * if is_wall { -length } else { length })
                    .clamp_length_max(args.radius)
                    .extend(0.0)
                    / 2.0;
            }
            let known = others.iter().find(|other| Some(other.entity) == before.actor);
            leaning.actor = known.or(others.first()).map(|other| other.entity);
            if let (None, Some(other)) = (known, others.first()) {
                collide(-other.away(myself, at), leaning.actor);
            }
        });
    }

    let mut at = layout.outside_walls(position.0.truncate());
    for axis in 0..2 {
        let Some(room) = layout.room_ahead(at, axis, step[axis], args.radius) else {
            at[axis] += step[axis];
            continue;
        };
        let sign = step[axis].signum();
        at[axis] += sign * room;
        leaning.walls[axis] = sign as i8;
        if leaning.walls[axis] != before.walls[axis] {
            collide(Vec3::AXES[axis] * sign, None);
        }
        if wish[axis] * sign > 0.0 {
            velocity.0[axis] = 0.0;
        }
    }
    // Far from the origin, rounding can be wider than an actor.
    position.0 = layout.outside_walls(at).extend(position.0.z + step.z);
}

impl Layout {
    /// How far a square can go, if a wall stops it within this step along an axis.
    #[inline]
    fn room_ahead(&self, at: Vec2, axis: usize, step: f32, radius: f32) -> Option<f32> {
        if step == 0.0 || self.size() == IVec2::ZERO {
            return None;
        }
        let (across, sign) = (1 - axis, step.signum());
        let line = |axis: usize, shift: f32| self.cell_at(at + shift)[axis];
        let lanes = self.lines(across, line(across, -SHOULDERS * radius), line(across, SHOULDERS * radius));
        let cell = |line, lane| if axis == 0 { IVec2::new(line, lane) } else { IVec2::new(lane, line) };
        let is_wall = |&line: &i32| lanes.clone().any(|lane| self.is_solid(cell(line, lane)));
        let (here, front) = (line(axis, 0.0), line(axis, step + sign * radius));
        let wall = match step > 0.0 {
            true => self.lines(axis, here + 1, front).find(is_wall),
            false => self.lines(axis, front, here - 1).rfind(is_wall),
        }?;
        let gap = sign * (self.center(IVec2::splat(wall))[axis] - at[axis]) - self.cell_size() / 2.0 - radius;
        Some(if gap > 0.0 { gap } else { 0.0 })
    }

    /// The point, or if that is in a solid cell the center of a near one that is not.
    #[inline]
    fn outside_walls(&self, at: Vec2) -> Vec2 {
        if self.size() != IVec2::ZERO && self.is_solid(self.cell_at(at)) {
            self.center(self.floor_near(at))
        } else {
            at
        }
    }

    #[cold]
    fn floor_near(&self, at: Vec2) -> IVec2 {
        let cell = self.cell_at(at);
        let nearest_within = |reach: i32| {
            let floor = self.cells_in(cell - reach, cell + reach).filter(|&cell| self.is_floor(cell));
            floor.min_by_key(|&cell| self.center(cell).distance_squared(at).to_bits())
        };
        let most = self.size().max_element();
        let mut reaches = std::iter::successors(Some(1), |&reach| (reach < most).then(|| 2 * reach));
        // With no floor at all, the only room is off the board.
        reaches.find_map(nearest_within).unwrap_or(cell.with_y(-1))
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Collided>("collided")?.doc("A walker has run into a wall or an actor").member_docs();
    registry
        .behavior("walk", walk)?
        .describe("Moves by the velocity as far as walls allow, giving way `among` a tag; sends `collided`")
        .check(|args| check::positive("radius", args.radius));
    Ok(())
}
