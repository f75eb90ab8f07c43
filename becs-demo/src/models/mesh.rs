//! Triangles, and what they are painted with.

use becs_core::glam::{Vec2, Vec3, Vec4};

use super::aabb::Aabb;
use super::texture::Texture;

/// Triangles that have one material: what glTF calls a primitive. It never changes, so a renderer uploads it once.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mesh {
    /// No other mesh of the same [`Models`](super::Models) has it. They count from 0.
    pub id: usize,
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, anticlockwise from the front. All are in range.
    pub indices: Vec<u32>,
    /// For each target and then each vertex: what it adds to the position and to the normal, at a weight of 1.
    pub morph_targets: Vec<Vec<[Vec3; 2]>>,
    /// How it looks.
    pub material: Material,
    pub(super) bounds: Aabb,
    /// Each joint that moves vertices, in order, and the box around those.
    pub(super) joint_bounds: Vec<(usize, Aabb)>,
}

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// Zero if the triangles are to look flat.
    pub normal: Vec3,
    /// In the material's textures, from (0, 0) at the top left to (1, 1).
    pub uv: Vec2,
    /// Linear, with alpha.
    pub color: Vec4,
    /// The joints that move it, counted from an [`Instance`](super::Instance)'s first.
    pub joints: [u16; 4],
    /// Their shares, which add up to 1.
    pub weights: [f32; 4],
}

/// A matte surface. Its colors are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// It multiplies the texture, the vertices' colors and the instance's tint.
    pub color: Vec4,
    /// Of the base color.
    pub texture: Option<Texture>,
    /// What it gives off by itself.
    pub emissive: Vec3,
    /// It multiplies `emissive`.
    pub emissive_texture: Option<Texture>,
    /// What the base color's alpha means.
    pub alpha: Alpha,
    /// Whether the backs of triangles are drawn too.
    pub is_double_sided: bool,
    /// Whether it shows its base color whatever the light.
    pub is_unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            texture: None,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha: Alpha::Opaque,
            is_double_sided: false,
            is_unlit: false,
        }
    }
}

/// What a material's alpha does. An instance's tint can make any of them translucent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Below this value there is a hole.
    Mask(f32),
    /// It lets what is behind show through.
    Blend,
}
