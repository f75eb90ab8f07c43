//! One frame's meshes, poses and lights.
//!
//! The window draws the list with OpenGL 3.3, and `--png` draws it on the processor.

use std::ops::Range;
use std::sync::Arc;

use becs_core::Entity;
use becs_core::glam::camera::rh::proj::opengl;
use becs_core::glam::camera::rh::view::look_to_mat4;
use becs_core::glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A, Vec4};

use super::aabb::Aabb;
use super::mesh::Mesh;
use super::view::Viewpoint;

/// Everything 3-D in one frame. Get it from [`Models::list`](super::Models::list). All colors are linear.
///
/// A surface shows its base color times the light that falls on it, plus what it gives off. That light is the ambient one,
/// plus the sun's and each lamp's times the cosine of its angle to the normal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelList {
    /// From where it is seen.
    pub view: Viewpoint,
    /// What to draw: the opaque, and then the translucent from back to front.
    pub batches: Vec<Batch>,
    /// The copies of meshes.
    pub instances: Vec<Instance>,
    /// From a skinned mesh's space to the world, for each joint of each skin.
    pub joints: Vec<Affine3A>,
    /// For each target of each mesh that has morph targets.
    pub morph_weights: Vec<f32>,
    /// Around all the instances.
    pub bounds: Aabb,
    /// The direction toward the sun, of length 1.
    pub sun: Vec3,
    /// Its light.
    pub sun_color: Vec3,
    /// The part of the world in which it casts shadows, if it does.
    pub shadow: Option<Shadow>,
    /// The ambient light on a surface that faces up.
    pub sky_color: Vec3,
    /// That on one that faces down. Others get a mix, by their normal's y.
    pub ground_color: Vec3,
    /// The other lights: the [`MAX_LAMPS`](Self::MAX_LAMPS) that are brightest at the view's center.
    pub lamps: Vec<Lamp>,
    /// The models' own cameras, each with the entity that shows it.
    pub cameras: Vec<(Entity, Viewpoint)>,
}

/// Copies of one mesh, for one instanced draw call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// What to draw.
    pub mesh: Arc<Mesh>,
    /// Where, among the list's `instances`.
    pub instances: Range<usize>,
    /// Whether they are mirror images, whose fronts go clockwise.
    pub is_mirrored: bool,
    /// Whether they blend with what is behind. They then hide nothing, and cast no shadow.
    pub is_translucent: bool,
}

/// One copy of a mesh.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The entity that shows it.
    pub entity: Entity,
    /// From the mesh's space to the world, unless it has joints.
    pub transform: Affine3A,
    /// Its first among the list's `joints`, if it is skinned.
    pub joints: Option<u32>,
    /// Its first among the list's `morph_weights`. It has one for each of the mesh's targets.
    pub morph_weights: u32,
    /// It multiplies the base color, and its alpha makes any material translucent.
    pub tint: Vec4,
    /// Around it, in the world.
    pub bounds: Aabb,
}

/// A light that casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// Where it is, unless it is as far away as the sun.
    pub position: Option<Vec3>,
    /// The way that it shines.
    pub direction: Vec3,
    /// Its light at a distance of 1, or anywhere if it has no position.
    pub color: Vec3,
    /// Its light fades to nothing at this distance, which may be infinite.
    pub range: f32,
    /// The cosines of the angles to `direction` at which it begins to fade, and is gone. Both are below −1 if it shines all round.
    pub cone: (f32, f32),
}

/// Where the sun's shadow map lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// From the world to the map, where x, y and the depth z each go from −1 to 1.
    pub matrix: Mat4,
    /// The width of one of its pixels in the world, if it has [`SIDE`](Self::SIDE) of them.
    pub texel: f32,
}

impl Lamp {
    /// The direction from a point toward it, and its light there.
    pub fn light_at(&self, point: Vec3) -> (Vec3, Vec3) {
        let Some(position) = self.position else { return (-self.direction, self.color) };
        let (toward, squared) =
            ((position - point).normalize_or_zero(), position.distance_squared(point).max(1e-4));
        let window = (1.0 - (squared / (self.range * self.range)).powi(2)).max(0.0);
        let (inner, outer) = self.cone;
        let beam = ((-toward.dot(self.direction) - outer) / (inner - outer).max(1e-3)).clamp(0.0, 1.0);
        (toward, self.color * (window * beam * beam / squared))
    }
}

impl Shadow {
    /// The pixels along the map's side.
    pub const SIDE: u32 = 2048;
    /// It reaches this many heights of the view from the view's center.
    const REACH: f32 = 3.0;

    /// It covers all of a small scene, and of a large one what is near the view.
    pub(super) fn fit(sun: Vec3, bounds: Aabb, view: &Viewpoint) -> Option<Self> {
        // Its size and place change in steps, or the shadows' edges would crawl as the camera moves.
        let stepped = |length: f32| ((length.log2() * 4.0).ceil() / 4.0).exp2();
        let (whole, near) = (stepped(bounds.radius() * 1.01), stepped(view.height() * Self::REACH));
        let (center, radius) = if whole <= near { (bounds.center(), whole) } else { (view.center, near) };
        let (to_sun, texel) =
            (look_to_mat4(Vec3::ZERO, -sun, sun.any_orthonormal_vector()), 2.0 * radius / Self::SIDE as f32);
        let (middle, depth) = (
            (to_sun.transform_point3(center) / texel).round() * texel,
            -to_sun.transform_point3(bounds.center()).z,
        );
        let (low, high) = (middle - radius, middle + radius);
        let matrix =
            opengl::orthographic(low.x, high.x, low.y, high.y, depth - whole, depth + whole) * to_sun;
        matrix.is_finite().then_some(Self { matrix, texel })
    }
}

impl ModelList {
    /// The most lamps that light a frame.
    pub const MAX_LAMPS: usize = 16;

    /// Each vertex's position and normal in the world, for a renderer that does not morph and skin by itself. The normals
    /// have any length.
    pub fn posed<'a>(
        &'a self,
        mesh: &'a Mesh,
        instance: &'a Instance,
    ) -> impl Iterator<Item = (Vec3, Vec3)> + 'a {
        let weights = &self.morph_weights[instance.morph_weights as usize..];
        let (joints, rigid) = (
            instance.joints.map(|first| &self.joints[first as usize..]),
            for_normals(instance.transform.matrix3),
        );
        mesh.vertices.iter().enumerate().map(move |(index, vertex)| {
            let (mut position, mut normal) = (vertex.position, vertex.normal);
            for (target, &weight) in
                mesh.morph_targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
            {
                position += target[index][0] * weight;
                normal += target[index][1] * weight;
            }
            let Some(joints) = joints else {
                return (instance.transform.transform_point3(position), rigid * normal);
            };
            let (mut linear, mut offset) = (Mat3A::ZERO, Vec3A::ZERO);
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                linear += joints[usize::from(joint)].matrix3 * weight;
                offset += joints[usize::from(joint)].translation * weight;
            }
            (linear * position + Vec3::from(offset), for_normals(linear) * normal)
        })
    }
}

/// The inverse transpose, times a positive number. Unlike that, it exists for a matrix that flattens.
#[inline]
fn for_normals(Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) -> Mat3A {
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.dot(y.cross(z)).signum()
}
