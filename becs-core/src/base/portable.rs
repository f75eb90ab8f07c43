//! Operations on glam's `f32` types that give the same bits on every processor.
//!
//! glam has separate code for SSE2, NEON, WebAssembly and processors with none of these. They add up four lanes in
//! different orders, and some fuse a multiplication with an addition. Its `f64` types have one code for all, so each
//! function here works in those and rounds once. Do the same for whatever is missing:
//!
//! ```
//! use becs_core::glam::{Quat, Vec3};
//! use becs_core::portable;
//!
//! let quarter = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
//! assert!(portable::rotate(quarter, Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
//! let angle = quarter.as_dquat().angle_between(Quat::IDENTITY.as_dquat()) as f32;
//! assert!((angle - std::f32::consts::FRAC_PI_2).abs() < 1e-6);
//! ```

use glam::{Mat4, Quat, Vec3, Vec4};

/// `rotation * vector`.
#[inline]
pub fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    (rotation.as_dquat() * vector.as_dvec3()).as_vec3()
}

/// `outer * inner`: the rotation that does `inner` and then `outer`.
#[inline]
pub fn compose(outer: Quat, inner: Quat) -> Quat {
    (outer.as_dquat() * inner.as_dquat()).as_quat()
}

/// `rotation.normalize()`.
#[inline]
pub fn normalize(rotation: Quat) -> Quat {
    rotation.as_dquat().normalize().as_quat()
}

/// `from.slerp(to, share)`.
#[inline]
pub fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    from.as_dquat().slerp(to.as_dquat(), share.into()).as_quat()
}

/// `Quat::from_rotation_arc(from, to)`: the shortest rotation from one vector of length 1 to another.
#[inline]
pub fn rotation_arc(from: Vec3, to: Vec3) -> Quat {
    // What is of length 1 in `f32` is not so in `f64`, where opposite vectors would then not be seen as that.
    glam::DQuat::from_rotation_arc(from.as_dvec3().normalize(), to.as_dvec3().normalize()).as_quat()
}

/// `one.dot(other)`.
#[inline]
pub fn dot(one: Vec4, other: Vec4) -> f32 {
    one.as_dvec4().dot(other.as_dvec4()) as f32
}

/// `matrix.inverse()`.
#[inline]
pub fn inverse(matrix: Mat4) -> Mat4 {
    matrix.as_dmat4().inverse().as_mat4()
}

#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "they are what is compared with")]
mod tests {
    use super::*;

    #[test]
    fn each_is_close_to_what_it_stands_for() {
        let (one, other, vector) =
            (Quat::from_rotation_x(0.7), Quat::from_rotation_y(-2.1), Vec3::new(0.6, 0.0, 0.8));
        let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), one, vector);
        assert!(rotate(one, vector).abs_diff_eq(one * vector, 1e-6));
        assert!(compose(one, other).abs_diff_eq(one * other, 1e-6));
        assert!(normalize(one * 3.0).abs_diff_eq(one, 1e-6));
        assert!(slerp(one, other, 0.3).abs_diff_eq(one.slerp(other, 0.3), 1e-6));
        assert!(inverse(matrix).abs_diff_eq(matrix.inverse(), 1e-6));
        assert_eq!(dot(Vec4::new(1.0, 2.0, 3.0, 4.0), Vec4::new(5.0, 6.0, 7.0, 8.0)), 70.0);
        for to in [Vec3::Y, vector, -vector] {
            assert!(rotate(rotation_arc(vector, to), vector).abs_diff_eq(to, 1e-6));
        }
    }
}
