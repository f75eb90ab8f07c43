//! What part of the world is in view.

use becs_core::{Delta, Error, Fields, MemberDocs, Registry, ResMut, Seconds};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::color::Color;
use crate::arguments::arguments;
use crate::check::{corners, not_negative, positive};
use crate::describe::Describe;
use crate::space::pose::Position;

/// The resource that says what is in view. It is part of the game, so `set` and `tween` work on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world in the middle of the view.
    pub center: Vec2,
    /// The view's width and height, which at a zoom of 1 are in the world's units.
    pub size: Vec2,
    /// Magnifies the world, but not what is `Pinned`.
    pub zoom: f32,
    /// What lies behind everything.
    pub background: Color,
    /// What is in front, within a layer: the greater `z`, or the lesser `y`.
    pub depth: Depth,
}

impl Default for Camera {
    fn default() -> Self {
        let background = Color::new(0.094, 0.11, 0.149, 1.0);
        Self { center: Vec2::ZERO, size: Vec2::new(32.0, 18.0), zoom: 1.0, background, depth: Depth::Z }
    }
}

impl Camera {
    /// Where a point of the world lies in the view, measured from its center.
    #[inline]
    pub fn to_view(&self, point: Vec2) -> Vec2 {
        (point - self.center) * self.zoom
    }

    /// The point of the world at a place in the view. A host reports its pointer through this.
    #[inline]
    pub fn to_world(&self, place: Vec2) -> Vec2 {
        self.center + place / self.zoom
    }
}

/// What decides which of two entities in a layer is in front. After that, the later entity is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Depth {
    /// The greater z.
    #[default]
    Z,
    /// The lesser y, as in a game seen from above. What is pinned still goes by z.
    Y,
}

impl Depth {
    /// Greater is nearer. It is never NaN or −0, so its total order is the same everywhere.
    #[inline]
    pub(crate) fn of(self, at: Vec3, is_pinned: bool) -> f32 {
        let depth = if self == Self::Y && !is_pinned { -at.y } else { at.z };
        if depth.is_nan() { 0.0 } else { depth + 0.0 }
    }
}

arguments! {
    /// Arguments of `camera_follow`.
    struct CameraFollow as CameraFollowCall {
        /// The time in which the camera makes up half of its distance. With 0 it is locked on.
        lag: Seconds = Seconds::new(0.15),
        /// Where to look, from the entity.
        offset: Vec2 = Vec2::ZERO,
        /// How far the entity may stray along each axis before the camera moves.
        slack: Vec2 = Vec2::ZERO,
        /// The lower left corner of the area that the view stays in.
        min: Option<Vec2> = None,
        /// Its upper right corner.
        max: Option<Vec2> = None,
    }
}

/// The share of its distance that a camera makes up in a tick.
pub(crate) fn catch_up(lag: Seconds, delta: Delta) -> f32 {
    match lag.ticks(delta) {
        0 => 1.0,
        ticks => 1.0 - libm::exp2f(-1.0 / ticks as f32),
    }
}

/// Moves the camera after the entity.
fn camera_follow(at: &Position, args: &CameraFollow, delta: Delta, mut camera: ResMut<Camera>) {
    let gap = at.0.truncate() + args.offset - camera.center;
    let share = catch_up(args.lag, delta);
    let mut center = camera.center + (gap - gap.clamp(-args.slack, args.slack)) * share;
    if let Some((low, high)) = args.min.zip(args.max) {
        let middle = low.midpoint(high);
        let room = ((high - low - camera.size / camera.zoom) / 2.0).max(Vec2::ZERO);
        center = center.max(middle - room).min(middle + room);
    }
    if center.is_finite() {
        camera.center = center;
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.resource::<Camera>("Camera")?.doc("What is in view, and the background").member_docs().check(
        |camera| {
            positive("size", camera.size.min_element())?;
            positive("zoom", camera.zoom)
        },
    );
    registry.behavior("camera_follow", camera_follow)?.describe("Moves the camera after the entity").check(
        |args| {
            match (args.min, args.max) {
                (Some(min), Some(max)) => corners(min.extend(0.0), max.extend(0.0))?,
                (None, None) => {}
                _ => return Err("give both `min` and `max`, or neither".into()),
            }
            not_negative("slack", args.slack.min_element())
        },
    );
    Ok(())
}
