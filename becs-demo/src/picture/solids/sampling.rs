//! The color of a texture at a point.

use std::sync::LazyLock;

use becs_core::glam::{IVec2, Vec2, Vec4};

use crate::models::{Bitmap, Texture, Wrap, to_linear};

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| to_linear(Vec4::splat(level as f32 / 255.0)).x));

/// Linear. `steps` are how far `uv` moves from one pixel to the next, across and down.
pub(super) fn sample(texture: &Texture, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
    let size = texture.levels[0].size.as_vec2();
    let level = (steps[0] * size).length_squared().max((steps[1] * size).length_squared()).log2() / 2.0;
    if level <= 0.0 || level.is_nan() {
        let full = &texture.levels[0];
        return if texture.is_smooth {
            bilinear(full, texture.wrap, uv)
        } else {
            pixel(full, texture.wrap, (uv * size).floor().as_ivec2())
        };
    }
    let [larger, smaller] =
        [level, level + 1.0].map(|level| &texture.levels[(level as usize).min(texture.levels.len() - 1)]);
    bilinear(larger, texture.wrap, uv).lerp(bilinear(smaller, texture.wrap, uv), level.min(64.0).fract())
}

fn bilinear(bitmap: &Bitmap, wrap: [Wrap; 2], uv: Vec2) -> Vec4 {
    let at = uv * bitmap.size.as_vec2() - 0.5;
    let (corner, share) = (at.floor().as_ivec2(), at - at.floor());
    let near = |right, down| pixel(bitmap, wrap, corner.saturating_add(IVec2::new(right, down)));
    near(0, 0).lerp(near(1, 0), share.x).lerp(near(0, 1).lerp(near(1, 1), share.x), share.y)
}

#[inline]
fn pixel(bitmap: &Bitmap, wrap: [Wrap; 2], at: IVec2) -> Vec4 {
    let size = bitmap.size.as_ivec2();
    let [x, y] = [0, 1].map(|axis| match (wrap[axis], at[axis], size[axis]) {
        (_, at, side) if (0..side).contains(&at) => at,
        (Wrap::Clamp, at, side) => at.clamp(0, side - 1),
        (Wrap::Repeat, at, side) => at.rem_euclid(side),
        (Wrap::Mirror, at, side) => at.rem_euclid(2 * side).min(2 * side - 1 - at.rem_euclid(2 * side)),
    });
    let [red, green, blue, alpha] = bitmap.pixels[(y * size.x + x) as usize].map(usize::from);
    Vec4::new(LINEAR[red], LINEAR[green], LINEAR[blue], alpha as f32 / 255.0)
}
