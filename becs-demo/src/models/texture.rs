//! Pictures on meshes.

use std::sync::Arc;

use becs_core::glam::{UVec2, Vec4};

/// A picture, and how to sample it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// The picture, and then each half the size of the last, down to one pixel. Textures may share these.
    pub levels: Arc<[Bitmap]>,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Whether it is blurred from close by. Otherwise it has sharp pixels.
    pub is_smooth: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// Pixels.
#[non_exhaustive]
pub struct Bitmap {
    /// The width and height, which are at least 1.
    pub size: UVec2,
    /// In rows from the top: red, green and blue in sRGB, and alpha, not premultiplied.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub(super) fn with_levels(self) -> Arc<[Self]> {
        std::iter::successors(Some(self), |level| (level.size != UVec2::ONE).then(|| level.halved()))
            .collect()
    }

    fn halved(&self) -> Self {
        let (size, last) = ((self.size / 2).max(UVec2::ONE), self.size - 1);
        let mean = |x: u32, y: u32| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
                self.pixels[((2 * y + down).min(last.y) * self.size.x + (2 * x + right).min(last.x)) as usize]
            });
            [0, 1, 2, 3]
                .map(|lane| (four.iter().fold(2, |sum, pixel| sum + u16::from(pixel[lane])) / 4) as u8)
        };
        Self { size, pixels: (0..size.y).flat_map(|y| (0..size.x).map(move |x| mean(x, y))).collect() }
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Bitmap").field(&self.size).finish()
    }
}

/// Alpha stays as it is.
pub(crate) fn to_linear(srgb: Vec4) -> Vec4 {
    let decode =
        |level: f32| if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    srgb.truncate().map(decode).extend(srgb.w)
}

pub(crate) fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
