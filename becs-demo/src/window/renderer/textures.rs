//! The textures of shapes, images and text, each made when it is first seen.

use std::collections::HashMap;

use becs_std_behaviors::{Align, Image, Images};
use eframe::egui::{
    Color32, ColorImage, Context, Rect, TextureFilter, TextureHandle, TextureId, TextureOptions, pos2,
};
use tiny_skia::{FillRule, LineJoin, Paint, Pixmap, Stroke, Transform};

use crate::picture::lettering::{EMBOLDENING, outline};

pub(in crate::window) const SMOOTH: TextureOptions =
    TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));

/// The texture of shapes has a disc in its middle half, and a white texel in the corner that plain ones sample.
const DOT_SIDE: usize = 64;
/// The part of that texture around the disc, and how much wider than the disc it is.
pub(super) const DOT_UV: Rect = Rect::from_min_max(pos2(0.125, 0.125), pos2(0.875, 0.875));
pub(super) const DOT_MARGIN: f32 = 1.5;

/// The most that an image's pixels are repeated along each axis, and the side to which that may bring it.
const MOST_REPEATS: usize = 8;
const REPEATED_SIDE: usize = 512;
const MOST_PIXELS_PER_EM: f32 = 512.0;

#[derive(Default)]
pub(super) struct Textures {
    dot: Option<TextureHandle>,
    images: Images,
    /// By image and frame.
    frames: Vec<Vec<Option<TextureHandle>>>,
    texts: HashMap<String, Vec<Lettering>>,
}

/// One text at one sharpness.
struct Lettering {
    key: (Align, i32),
    /// With its bounds in ems. A blank text has none.
    texture: Option<(TextureHandle, Rect)>,
    is_used: bool,
}

impl Textures {
    /// Drops what the last frame did not use, and gives the texture of shapes.
    pub fn begin_frame(&mut self, context: &Context, images: &Images) -> TextureId {
        if !self.images.is_same(images) {
            self.images = images.clone();
            self.frames = images.all().iter().map(|(_, image)| vec![None; image.frames().len()]).collect();
        }
        self.texts.retain(|_, letterings| {
            letterings.retain_mut(|lettering| std::mem::take(&mut lettering.is_used));
            !letterings.is_empty()
        });
        self.dot.get_or_insert_with(|| context.load_texture("dot", dot(), SMOOTH)).id()
    }

    pub fn image(&mut self, context: &Context, image: u32, frame: u32) -> Option<TextureId> {
        let slot = self.frames.get_mut(image as usize)?.get_mut(frame as usize)?;
        let (name, image) = &self.images.all()[image as usize];
        Some(
            slot.get_or_insert_with(|| context.load_texture(name.as_str(), enlarged(image, frame), SMOOTH))
                .id(),
        )
    }

    /// White text, and its bounds in ems with y upward.
    pub fn text(
        &mut self,
        context: &Context,
        text: &str,
        align: Align,
        pixels_per_em: f32,
    ) -> Option<(TextureId, Rect)> {
        // Between 1.4 and 2 texels to a pixel: sharp wherever it lands, and seldom made anew while it grows.
        let level = (2.0 * (2.0 * pixels_per_em).min(MOST_PIXELS_PER_EM).log2()).floor() as i32;
        if !self.texts.contains_key(text) {
            self.texts.insert(text.to_owned(), Vec::new());
        }
        let letterings = self.texts.get_mut(text)?;
        let index =
            letterings.iter().position(|lettering| lettering.key == (align, level)).unwrap_or_else(|| {
                let texture = lettered(text, align, (level as f32 / 2.0).exp2())
                    .map(|(image, ems)| (context.load_texture("text", image, TextureOptions::LINEAR), ems));
                letterings.push(Lettering { key: (align, level), texture, is_used: true });
                letterings.len() - 1
            });
        letterings[index].is_used = true;
        letterings[index].texture.as_ref().map(|(texture, ems)| (texture.id(), *ems))
    }
}

fn dot() -> ColorImage {
    let middle = DOT_SIDE as f32 / 2.0;
    let texel = |index: usize| {
        let at = pos2((index % DOT_SIDE) as f32 + 0.5, (index / DOT_SIDE) as f32 + 0.5);
        let coverage = if index == 0 { 1.0 } else { middle / 2.0 + 0.5 - at.distance(pos2(middle, middle)) };
        let level = (coverage * 255.0) as u8;
        Color32::from_rgba_premultiplied(level, level, level, level)
    };
    ColorImage::new([DOT_SIDE; 2], (0..DOT_SIDE * DOT_SIDE).map(texel).collect())
}

/// Each pixel repeated. Filtered, they stay sharp and are all of one size at any scale, which the nearest is not.
fn enlarged(image: &Image, frame: u32) -> ColorImage {
    let [width, height] = image.size().to_array().map(|side| side as usize);
    let repeats = (REPEATED_SIDE / width.max(height)).clamp(1, MOST_REPEATS);
    let (pixels, size) = (&image.frames()[frame as usize], [width * repeats, height * repeats]);
    let texel = |index: usize| {
        let [r, g, b, a] = pixels[index / size[0] / repeats * width + index % size[0] / repeats];
        Color32::from_rgba_unmultiplied(r, g, b, a)
    };
    ColorImage::new(size, (0..size[0] * size[1]).map(texel).collect())
}

fn lettered(text: &str, align: Align, pixels_per_em: f32) -> Option<(ColorImage, Rect)> {
    let path = outline(text, align)?;
    let longer_side = path.bounds().width().max(path.bounds().height());
    let pixels_per_em = pixels_per_em.min(Image::MAX_SIDE as f32 / longer_side);
    let margin = EMBOLDENING + 1.0 / pixels_per_em;
    let ems = path.bounds().outset(margin, margin)?;
    let [width, height] =
        [ems.width(), ems.height()].map(|side| (side * pixels_per_em).ceil().min(Image::MAX_SIDE as f32));
    let mut pixels = Pixmap::new(width as u32, height as u32)?;
    let place = Transform::from_scale(width / ems.width(), -height / ems.height())
        .pre_translate(-ems.left(), -ems.bottom());
    let mut paint = Paint::default();
    paint.set_color(tiny_skia::Color::WHITE);
    pixels.fill_path(&path, &paint, FillRule::Winding, place, None);
    let stroke = Stroke { width: EMBOLDENING, line_join: LineJoin::Round, ..Stroke::default() };
    pixels.stroke_path(&path, &paint, &stroke, place, None);
    let image = ColorImage::from_rgba_premultiplied([width as usize, height as usize], pixels.data());
    Some((image, Rect::from_min_max(pos2(ems.left(), ems.top()), pos2(ems.right(), ems.bottom()))))
}
