//! The color of a triangle at a point.

use std::iter::Sum;
use std::ops::Mul;

use becs_core::glam::{DVec2, IVec2, Vec2, Vec3, Vec4};

use super::coverage::Footprint;
use super::sampling::sample;
use crate::models::{Alpha, Material, ModelList, Shadow, Texture, Vertex, to_srgb};

pub(super) struct Surface<'a> {
    pub material: &'a Material,
    pub tint: Vec4,
    pub vertices: [&'a Vertex; 3],
    /// In the world.
    pub positions: [Vec3; 3],
    pub normals: [Vec3; 3],
}

#[inline]
fn mix<T: Mul<f32, Output = T> + Sum>(corners: [T; 3], shares: Vec3) -> T {
    corners.into_iter().zip(shares.to_array()).map(|(corner, share)| corner * share).sum()
}

impl Surface<'_> {
    /// Linear, with the alpha that it is drawn with. `None` in a hole.
    pub fn base_color(&self, footprint: &Footprint, point: DVec2) -> Option<Vec4> {
        let painted = mix(self.vertices.map(|vertex| vertex.color), footprint.shares(point));
        let color =
            self.material.color * painted * self.texel(self.material.texture.as_ref(), footprint, point);
        let alpha = match self.material.alpha {
            Alpha::Mask(cutoff) if color.w < cutoff => return None,
            Alpha::Blend => color.w,
            _ => 1.0,
        };
        Some(color.with_w(alpha) * self.tint)
    }

    #[inline]
    fn texel(&self, texture: Option<&Texture>, footprint: &Footprint, point: DVec2) -> Vec4 {
        texture.map_or(Vec4::ONE, |texture| {
            let uv_at = |point| mix(self.vertices.map(|vertex| vertex.uv), footprint.shares(point));
            let uv = uv_at(point);
            sample(texture, uv, [DVec2::X, DVec2::Y].map(|step| uv_at(point + step) - uv))
        })
    }
}

pub(super) struct ShadowMap {
    pub shadow: Shadow,
    /// In rows from the top.
    pub depths: Vec<f32>,
}

impl ShadowMap {
    /// The share of the sun that a point sees, softened over three pixels of the map.
    fn sunlight(&self, point: Vec3, normal: Vec3, sun: Vec3) -> f32 {
        // Off its own surface, which would otherwise shade it in stripes.
        let seen = self.shadow.matrix.transform_point3(point + (normal * 2.0 + sun) * self.shadow.texel);
        let side = Shadow::SIDE as i32;
        let at = Vec2::new(1.0 + seen.x, 1.0 - seen.y) * (side / 2) as f32;
        let (middle, share, mut lit) =
            (at.floor().as_ivec2().clamp(IVec2::ONE, IVec2::splat(side - 2)), at - at.floor(), 0.0);
        for (down, row_weight) in (-1..).zip([1.0 - share.y, 1.0, share.y]) {
            for (right, weight) in (-1..).zip([1.0 - share.x, 1.0, share.x]) {
                let depth = self.depths[((middle.y + down) * side + middle.x + right) as usize];
                lit += if seen.z.min(1.0) <= depth { weight * row_weight / 4.0 } else { 0.0 };
            }
        }
        // Shadows fade out toward the map's edge.
        lit + (1.0 - lit) * ((seen.truncate().abs().max_element() - 0.9) * 10.0).clamp(0.0, 1.0)
    }
}

pub(super) struct Lights<'a> {
    pub list: &'a ModelList,
    pub shadows: Option<ShadowMap>,
}

impl Lights<'_> {
    /// In sRGB, premultiplied. `None` in a hole.
    pub fn shade(
        &self,
        surface: &Surface<'_>,
        footprint: &Footprint,
        point: DVec2,
        is_front: bool,
    ) -> Option<Vec4> {
        let (base, material) = (surface.base_color(footprint, point)?, surface.material);
        let mut color = base.truncate();
        if !material.is_unlit {
            let (shares, [a, b, c]) = (footprint.shares(point), surface.positions);
            let flat = || {
                (b - a).cross(c - a).normalize_or_zero() * if footprint.is_anticlockwise { 1.0 } else { -1.0 }
            };
            let normal = (mix(surface.normals, shares) * if is_front { 1.0 } else { -1.0 })
                .try_normalize()
                .unwrap_or_else(flat);
            color *= self.light(mix(surface.positions, shares), normal);
            color += material.emissive
                * surface.texel(material.emissive_texture.as_ref(), footprint, point).truncate();
        }
        Some(color.clamp(Vec3::ZERO, Vec3::ONE).map(to_srgb).extend(1.0) * base.w.clamp(0.0, 1.0))
    }

    fn light(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let ModelList { sun, sun_color, sky_color, ground_color, lamps, .. } = self.list;
        let facing = normal.dot(*sun).max(0.0);
        let shadows = self.shadows.as_ref().filter(|_| facing > 0.0);
        let sunlight = facing * shadows.map_or(1.0, |shadows| shadows.sunlight(point, normal, *sun));
        let lamplight = lamps
            .iter()
            .map(|lamp| lamp.light_at(point))
            .map(|(toward, light)| light * normal.dot(toward).max(0.0));
        ground_color.lerp(*sky_color, normal.y.midpoint(1.0)) + sun_color * sunlight + lamplight.sum::<Vec3>()
    }
}
