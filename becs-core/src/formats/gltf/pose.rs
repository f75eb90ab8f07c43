//! A node's translation, rotation and scale. In `f64`, whose maths in glam is the same on every platform.

use glam::{DMat3, DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::json::Json;
use crate::base::error::Error;
use crate::data::Data;

/// An editor works out transforms again in `f32`. A change within this is its rounding, not an artist's.
const NOISE: f64 = 1e-4;
const NOISE_PER_UNIT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

/// A pose as it is written: only what differs from the identity.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct WrittenPose {
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<Quat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<Vec3>,
}

/// Which parts of a pose have changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Changes {
    pub translation: bool,
    pub rotation: bool,
    pub scale: bool,
}

impl Changes {
    pub const NONE: Self = Self { translation: false, rotation: false, scale: false };
    pub const ALL: Self = Self { translation: true, rotation: true, scale: true };
}

/// Files round their quaternions.
pub(super) fn unit(rotation: DQuat) -> DQuat {
    Some(rotation.normalize()).filter(|unit| unit.is_finite()).unwrap_or(DQuat::IDENTITY)
}

impl From<WrittenPose> for Pose {
    fn from(WrittenPose { translation, rotation, scale }: WrittenPose) -> Self {
        Self {
            translation: translation.unwrap_or(Vec3::ZERO).as_dvec3(),
            rotation: unit(rotation.unwrap_or(Quat::IDENTITY).as_dquat()),
            scale: scale.unwrap_or(Vec3::ONE).as_dvec3(),
        }
    }
}

impl From<Pose> for WrittenPose {
    fn from(pose: Pose) -> Self {
        Self {
            translation: Some(pose.translation.as_vec3()).filter(|&to| to != Vec3::ZERO),
            rotation: Some(pose.rotation.as_quat()).filter(|&by| by != Quat::IDENTITY),
            scale: Some(pose.scale.as_vec3()).filter(|&by| by != Vec3::ONE),
        }
    }
}

impl Pose {
    pub fn of_node(node: &Data) -> Result<Self, Error> {
        if let Some(matrix) = node.optional("matrix")? {
            return Ok(Self::of_matrix(Mat4::from_cols_array(&matrix).as_dmat4()));
        }
        let vector = |key| node.optional(key).map(|lanes| lanes.map(Vec3::from_array));
        let rotation = node.optional("rotation")?.map(Quat::from_array);
        Ok(WrittenPose { translation: vector("translation")?, rotation, scale: vector("scale")? }.into())
    }

    /// Unlike glam's own, this allows axes that are scaled to nothing.
    fn of_matrix(matrix: DMat4) -> Self {
        let linear = DMat3::from_mat4(matrix);
        let mut scale = DVec3::from_array([0, 1, 2].map(|axis| linear.col(axis).length()));
        if linear.determinant() < 0.0 {
            scale.x = -scale.x;
        }
        let axis = |axis: usize| Some(linear.col(axis % 3) / scale[axis % 3]).filter(|unit| unit.is_finite());
        let axes = [0, 1, 2].map(|this| axis(this).or_else(|| Some(axis(this + 1)?.cross(axis(this + 2)?))));
        let rotation = match axes {
            [Some(x), Some(y), Some(z)] => unit(DQuat::from_mat3(&DMat3::from_cols(x, y, z))),
            _ => DQuat::IDENTITY,
        };
        Self { translation: matrix.w_axis.truncate(), rotation, scale }
    }

    pub fn matrix(self) -> DMat4 {
        DMat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Where a child with this local pose is, given the product of its ancestors' matrices. Its place is exact, and the
    /// rest comes as near as it can without shear.
    pub fn of_child(self, matrix: DMat4, child: Self) -> Self {
        let (sides, product) = (self.scale.abs(), matrix * child.matrix());
        // A mirror has a child turn the other way.
        let signs = self.scale.map(|side| if side < 0.0 { -1.0 } else { 1.0 });
        let turned = DQuat::from_vec4(
            (child.rotation.xyz() * signs * signs.element_product()).extend(child.rotation.w),
        );
        let (scale, lengths) =
            (self.scale * child.scale, DVec3::from([0, 1, 2].map(|axis| product.col(axis).length())));
        Self {
            translation: product.w_axis.truncate(),
            rotation: unit(self.rotation * turned),
            scale: if sides.min_element() == sides.max_element() { scale } else { lengths.copysign(scale) },
        }
    }

    pub fn fits_f32(self) -> bool {
        self.translation.as_vec3().is_finite() && self.scale.as_vec3().is_finite()
    }

    pub fn changes_since(self, old: Self) -> Changes {
        let differ = |a: DVec3, b: DVec3| !a.abs_diff_eq(b, NOISE + NOISE_PER_UNIT * a.abs().max_element());
        let axes_differ = |axis: fn(Self, DVec3) -> DVec3| {
            DVec3::AXES.into_iter().any(|unit| differ(axis(self, unit), axis(old, unit)))
        };
        let rotation = axes_differ(|pose, unit| pose.rotation * unit);
        let scale = differ(self.scale, old.scale);
        // An editor may split the same mirror image into another rotation and scale.
        let is_resplit = rotation && scale && !axes_differ(|pose, unit| pose.rotation * (pose.scale * unit));
        Changes {
            translation: differ(self.translation, old.translation),
            rotation: rotation && !is_resplit,
            scale: scale && !is_resplit,
        }
    }
}
