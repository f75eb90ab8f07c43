//! From a draw list to a few meshes.
//!
//! Every shape samples one texture, so a run of shapes is one draw call however long it is. Only an image or
//! a text starts another.

mod figures;
mod textures;

use std::sync::Arc;

use becs_std_behaviors::{DrawList, Figure};
use eframe::egui::{Mesh, Painter, Rect, Shape, TextureId, Vec2, vec2};

use self::figures::{Placed, Shapes};
pub(super) use self::textures::SMOOTH;
use self::textures::Textures;
use super::view::View;
use crate::picture::MAX_REACH;

/// Text with fewer pixels to the em is left out.
const LEAST_TEXT: f32 = 2.0;

#[derive(Default)]
pub(super) struct Renderer {
    textures: Textures,
    shapes: Shapes,
    /// The last frame's, whose memory is used again.
    meshes: Vec<Arc<Mesh>>,
}

impl Renderer {
    pub fn paint(&mut self, painter: &Painter, list: &DrawList, view: &View) {
        let (context, visible, pixel) =
            (painter.ctx(), painter.clip_rect(), 1.0 / painter.pixels_per_point());
        let dot = self.textures.begin_frame(context, &list.images);
        let spare = self.meshes.drain(..).rev().filter_map(Arc::into_inner).collect();
        let mut batches = Batches { spare, filled: Vec::new() };

        for item in &list.items {
            let (center, scale) = view.place(item);
            let half = vec2(item.size.x, item.size.y) * (scale / 2.0);
            // In multiples of the box, and in points beyond that. No letter is as wide as one em for each byte.
            let (boxes, margin) = match item.figure {
                Figure::Text { span, .. } => (2.0 * (list.text(span).len() + 1) as f32, 0.0),
                Figure::Image { .. } => (1.0, 0.0),
                Figure::Rectangle { outline, .. }
                | Figure::Ellipse { outline }
                | Figure::Triangle { outline } => (1.0, (outline * scale).abs()),
                _ => continue,
            };
            let reach = half.x.abs() + half.y.abs() + margin;
            if !(reach < MAX_REACH * pixel && visible.expand(reach * boxes + pixel).contains(center)) {
                continue;
            }
            let placed = Placed::new(center, half, item.angle, item.color);
            match item.figure {
                Figure::Image { image, frame } => {
                    if let Some(texture) = self.textures.image(context, image, frame) {
                        placed.quad(
                            batches.with(texture),
                            Rect::from_center_size(Default::default(), Vec2::splat(2.0)),
                        );
                    }
                }
                Figure::Text { span, align } => {
                    let pixels_per_em = 2.0 * half.abs().max_elem() / pixel;
                    if pixels_per_em >= LEAST_TEXT
                        && let Some((texture, ems)) =
                            self.textures.text(context, list.text(span), align, pixels_per_em)
                    {
                        placed.quad(batches.with(texture), ems * 2.0);
                    }
                }
                figure => self.shapes.add(batches.with(dot), figure, &placed, scale.abs(), pixel),
            }
        }
        self.meshes.extend(batches.filled.into_iter().map(Arc::new));
        painter.extend(self.meshes.iter().cloned().map(Shape::Mesh));
    }
}

struct Batches {
    spare: Vec<Mesh>,
    filled: Vec<Mesh>,
}

impl Batches {
    /// The last mesh if it has this texture, or else a new one.
    #[inline]
    fn with(&mut self, texture: TextureId) -> &mut Mesh {
        if self.filled.last().is_none_or(|mesh| mesh.texture_id != texture) {
            let mut mesh = self.spare.pop().unwrap_or_default();
            mesh.vertices.clear();
            mesh.indices.clear();
            mesh.texture_id = texture;
            self.filled.push(mesh);
        }
        self.filled.last_mut().expect("one was just added")
    }
}
