//! Lengths for hot loops. They have the bits of glam's, whose square root is a call that the compiler cannot see into.

use glam::Vec3;

#[inline(always)]
pub(crate) fn length(vector: Vec3) -> f32 {
    vector.length_squared().sqrt()
}

#[inline(always)]
pub(crate) fn distance(one: Vec3, other: Vec3) -> f32 {
    length(one - other)
}

#[inline(always)]
pub(crate) fn normalize_or_zero(vector: Vec3) -> Vec3 {
    let scale = 1.0 / length(vector);
    if scale.is_finite() && scale > 0.0 { vector * scale } else { Vec3::ZERO }
}
