//! One shape serves for all: a box with rounded corners, which is a circle when the box has no size.

use becs_core::{Fields, MemberDocs};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};
use crate::space::pose::{Position, Scale};

/// Shapes this close are touching, so that rounding does not lift a resting body off the ground.
pub(super) const SKIN: f32 = 1e-3;

/// An entity's bounds. They grow with its [`Scale`], and do not turn.
///
/// Without depth, from `size.z` or `sphere`, it is flat and reaches through every z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Collider {
    /// The width, height and depth of a box.
    pub size: Vec3,
    /// How far it reaches beyond that box. Alone, it makes a circle.
    pub radius: f32,
    /// Where its center is, from the entity's position.
    pub offset: Vec3,
    /// Whether `radius` reaches along z too, even though the box has no depth.
    pub sphere: bool,
    /// Whether bodies are pushed out of it. Otherwise it is a trigger, like water.
    pub solid: bool,
    /// While it is false, nothing touches it and it touches nothing.
    pub enabled: bool,
    /// The layers that it is on, one bit each.
    pub layers: u32,
    /// For a body: the layers that it notices. The default has every bit.
    pub mask: u32,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            size: Vec3::ZERO,
            radius: 0.0,
            offset: Vec3::ZERO,
            sphere: false,
            solid: false,
            enabled: true,
            layers: 1,
            mask: u32::MAX,
        }
    }
}

impl Collider {
    /// A flat circle.
    pub fn circle(radius: f32) -> Self {
        Self { radius, ..Self::default() }
    }

    /// A box of this width, height and depth. With no depth it is a flat rectangle.
    pub fn cuboid(size: Vec3) -> Self {
        Self { size, ..Self::default() }
    }

    /// Its bounds in the world, whether or not it is enabled.
    #[inline]
    pub fn placed(&self, position: &Position, scale: Option<&Scale>) -> Bounds {
        let scale = scale.map_or(Vec3::ONE, |scale| scale.0);
        Bounds {
            center: position.0 + self.offset * scale,
            core: (self.size * scale).abs() / 2.0,
            radius: self.radius.abs() * scale.abs().truncate().max_element(),
            is_flat: self.size.z == 0.0 && !self.sphere,
        }
    }

    pub(super) fn check(&self) -> Checked {
        check::not_negative("size", self.size.min_element())?;
        check::not_negative("radius", self.radius)
    }
}

/// A [`Collider`], placed in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub(super) center: Vec3,
    /// Half the size of the box inside the rounding.
    core: Vec3,
    radius: f32,
    is_flat: bool,
}

/// How two shapes lie to each other.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative where they overlap.
    pub width: f32,
    /// The direction in which the first gets away from the second soonest.
    pub normal: Vec3,
    /// Whether two sharp boxes meet only at a corner, as a body does the next tile of a floor or a wall.
    pub is_graze: bool,
}

impl Bounds {
    /// Its center.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.center
    }

    /// How far it reaches from its center along each axis; 0 along z if it is flat.
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        self.core + Vec3::new(self.radius, self.radius, if self.is_flat { 0.0 } else { self.radius })
    }

    /// Whether a point is inside it or on its edge.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self { center: point, core: Vec3::ZERO, radius: 0.0, is_flat: false })
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.gap(other).width <= 0.0
    }

    /// Half of its least width.
    pub(super) fn thickness(&self) -> f32 {
        if self.is_flat { self.half_size().truncate().min_element() } else { self.half_size().min_element() }
    }

    /// A point could not tell the two sides of a wall without thickness apart.
    pub(super) fn thickened(self) -> Self {
        Self { radius: self.radius + (2.0 * SKIN - self.thickness()).max(0.0), ..self }
    }

    #[inline]
    pub(super) fn at(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    /// The share of a motion after which it meets another, and how they lie then. A touch in passing is no meeting, so
    /// a body slides over the seams of a floor.
    pub(super) fn cast(&self, motion: Vec3, other: &Self) -> Option<(f32, Gap)> {
        self.close_in(motion, other, -SKIN)?;
        self.close_in(motion, other, 0.0)
    }

    /// Newton's method. The gap is a convex function of time, so no step passes the first moment at which it has this
    /// width.
    fn close_in(&self, motion: Vec3, other: &Self, width: f32) -> Option<(f32, Gap)> {
        const STEPS: usize = 16;
        const NEAR_ENOUGH: f32 = SKIN / 256.0;
        let (mut time, mut last) = (0.0, None);
        for _ in 0..STEPS {
            let gap = self.at(self.center + motion * time).gap(other);
            let (left, closing) = (gap.width - width, -gap.normal.dot(motion));
            match (left <= NEAR_ENOUGH, closing > 0.0) {
                (true, true) => return Some((time, gap)),
                (true, false) => break,
                (false, false) => return None,
                (false, true) => (time, last) = (time + left / closing, Some(gap)),
            }
            if time > 1.0 {
                return None;
            }
        }
        last.map(|gap| (time, gap))
    }

    /// The corners of the box around it.
    #[inline]
    pub(super) fn corners(&self) -> (Vec3, Vec3) {
        let reach = if self.is_flat { self.half_size().with_z(f32::INFINITY) } else { self.half_size() };
        (self.center - reach, self.center + reach)
    }

    #[inline]
    pub(super) fn gap(&self, other: &Self) -> Gap {
        let apart = self.center - other.center;
        let mut clear = apart.abs() - self.core - other.core;
        if self.is_flat || other.is_flat {
            clear.z = f32::NEG_INFINITY;
        }
        let away = apart.map(|lane| if lane < 0.0 { -1.0 } else { 1.0 });
        let (beyond, rounding) = (clear.max(Vec3::ZERO), self.radius + other.radius);
        let distance = beyond.length();
        let is_graze = rounding == 0.0 && clear.cmpgt(Vec3::splat(-SKIN)).bitmask().count_ones() > 1;
        if distance > 0.0 {
            return Gap { width: distance - rounding, normal: away * beyond / distance, is_graze };
        }
        // The boxes overlap, so the way out is along one axis: up, where there is a choice.
        let axis =
            [0, 2].into_iter().fold(1, |best, axis| if clear[axis] > clear[best] { axis } else { best });
        Gap { width: clear[axis] - rounding, normal: away * Vec3::AXES[axis], is_graze }
    }
}
