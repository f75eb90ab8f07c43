//! Materials, textures and images.

use std::io::Cursor;
use std::sync::Arc;

use becs_core::Error;
use becs_core::glam::{Affine2, UVec2, Vec3};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked;
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::reader::ArtReader;
use crate::models::mesh::{Alpha, Material};
use crate::models::texture::{Bitmap, Texture, Wrap};

/// In pixels.
const LONGEST_SIDE: u32 = 8192;

/// A material, and where a mesh that has it gets its texture coordinates.
#[derive(Clone, Default)]
pub(super) struct PaintedMaterial {
    pub material: Material,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

impl ArtReader<'_> {
    pub fn material(&mut self, index: usize, user: &str) -> PaintedMaterial {
        if let Some(known) = self.materials.get(&index) {
            return known.clone();
        }
        let painted =
            self.item("materials", index, user).map(|(written, pointer)| self.paint(written, &pointer));
        self.materials.entry(index).or_insert(painted.unwrap_or_default()).clone()
    }

    fn paint(&mut self, written: gltf_json::Material, pointer: &str) -> PaintedMaterial {
        let (base, extensions) = (written.pbr_metallic_roughness, written.extensions.unwrap_or_default());
        let [texture, emissive_texture] = [&base.base_color_texture, &written.emissive_texture]
            .map(|info| self.texture(info.as_ref()?, pointer));
        // Without its texture, all of it would glow.
        let glows = written.emissive_texture.is_none() || emissive_texture.is_some();
        let strength = extensions.emissive_strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let material = Material {
            color: base.base_color_factor.0.into(),
            texture,
            emissive: if glows { Vec3::from(written.emissive_factor.0) * strength } else { Vec3::ZERO },
            emissive_texture,
            alpha: match written.alpha_mode {
                Checked::Valid(AlphaMode::Mask) => Alpha::Mask(written.alpha_cutoff.unwrap_or_default().0),
                Checked::Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_double_sided: written.double_sided,
            is_unlit: extensions.unlit.is_some(),
        };
        let Some(info) = base.base_color_texture.or(written.emissive_texture) else {
            return PaintedMaterial { material, ..PaintedMaterial::default() };
        };
        let moved = info.extensions.and_then(|extensions| extensions.texture_transform).unwrap_or_default();
        // v runs downward, so the angle turns the other way.
        let uv_transform = Affine2::from_scale_angle_translation(
            moved.scale.0.into(),
            -moved.rotation.0,
            moved.offset.0.into(),
        );
        PaintedMaterial { material, uv_set: moved.tex_coord.unwrap_or(info.tex_coord), uv_transform }
    }

    fn texture(&mut self, info: &Info, user: &str) -> Option<Texture> {
        let (texture, pointer): (gltf_json::Texture, _) = self.item("textures", info.index.value(), user)?;
        let source = self
            .parse(&format!("{pointer}/source"))
            .map_err(|_| Error::new("this texture has no PNG or JPEG"));
        let source = self.or_warn(&pointer, source)?;
        let sampler =
            texture.sampler.and_then(|sampler| self.item::<Sampler>("samplers", sampler.value(), &pointer));
        let sampler = sampler.map(|(sampler, _)| sampler).unwrap_or_default();
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let is_smooth = sampler.mag_filter != Some(Checked::Valid(MagFilter::Nearest));
        Some(Texture { levels: self.image(source)?, wrap, is_smooth })
    }

    fn image(&mut self, index: usize) -> Option<Arc<[Bitmap]>> {
        if let Some(known) = self.images.get(&index) {
            return known.clone();
        }
        let bitmap = self
            .file
            .image(index)
            .and_then(|bytes| self.decode(bytes).map_err(|cause| Error::new(format!("{cause:#}"))));
        let levels = self.or_warn(&format!("/images/{index}"), bitmap).map(Bitmap::with_levels);
        self.images.entry(index).or_insert(levels).clone()
    }

    fn decode(&mut self, bytes: &[u8]) -> anyhow::Result<Bitmap> {
        let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        let size = UVec2::from(decoder.dimensions());
        let (width, height) = size.into();
        anyhow::ensure!(
            size.min_element() > 0 && size.max_element() <= LONGEST_SIDE,
            "an image has 1 to {LONGEST_SIDE} pixels a side, not {width} by {height}"
        );
        let left = self.pixels_left.checked_sub(size.element_product() as usize);
        self.pixels_left =
            left.ok_or_else(|| anyhow::anyhow!("there is no room for {width} by {height} more pixels"))?;
        let bytes = DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw();
        Ok(Bitmap { size, pixels: bytes.as_chunks().0.to_vec() })
    }
}
