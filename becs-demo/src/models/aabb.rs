//! Boxes around things.

use becs_core::glam::{Affine3A, BVec3, Vec3};

/// A box that lies along the axes. The default holds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }
    }
}

impl Aabb {
    /// Whether it holds a point, and has an end.
    pub fn is_finite(&self) -> bool {
        (self.max - self.min).length_squared().is_finite()
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn radius(&self) -> f32 {
        self.min.distance(self.max) / 2.0
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), self.max, self.min)
        })
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(super) fn with(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    #[inline]
    pub(super) fn transformed(self, by: &Affine3A) -> Self {
        if self.min.x > self.max.x {
            return self;
        }
        let (center, reach) =
            (by.transform_point3(self.center()), by.matrix3.abs() * ((self.max - self.min) / 2.0));
        Self { min: center - reach, max: center + reach }
    }

    pub(super) fn is_crossed_by(&self, origin: Vec3, direction: Vec3) -> bool {
        let (one, other) = ((self.min - origin) / direction, (self.max - origin) / direction);
        // A ray in the plane of a face gives NaN, which counts as crossing.
        let enters = one.min(other).to_array().into_iter().fold(0.0, f32::max);
        let leaves = one.max(other).to_array().into_iter().fold(f32::INFINITY, f32::min);
        one.is_nan() || other.is_nan() || enters <= leaves * 1.0001
    }
}
