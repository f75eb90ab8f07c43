//! Triangles for one figure. A small one is a single quad, and a large one has a smoothed edge.

use std::f32::consts::FRAC_PI_2;

use becs_std_behaviors::Figure;
use eframe::egui::epaint::tessellator::Path;
use eframe::egui::epaint::{PathStroke, Vertex, WHITE_UV};
use eframe::egui::{Color32, Mesh, Pos2, Rect, Vec2, pos2, vec2};

use super::textures::{DOT_MARGIN, DOT_UV};

/// In pixels from the middle. The corners of a smaller shape cannot be told apart.
const SPECK: f32 = 1.5;
/// In pixels from the middle. A smaller ellipse is a quad with a picture of a disc.
const SMALL_DISC: f32 = 6.0;

const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
const BLANK: Rect = Rect::from_min_max(WHITE_UV, WHITE_UV);

/// A figure's box on the screen.
pub(super) struct Placed {
    center: Pos2,
    /// Negative along an axis that is mirrored.
    half: Vec2,
    /// Where the figure's x axis points.
    heading: Vec2,
    color: [u8; 4],
}

impl Placed {
    #[inline]
    pub fn new(center: Pos2, half: Vec2, angle: f32, color: [u8; 4]) -> Self {
        Self { center, half, heading: if angle == 0.0 { Vec2::X } else { Vec2::angled(-angle) }, color }
    }

    /// Stretches a whole texture over a part of the figure, whose box reaches from -1 to 1 with y upward.
    pub fn quad(&self, mesh: &mut Mesh, part: Rect) {
        self.add_quad(mesh, part.min.to_vec2() * self.half, part.max.to_vec2() * self.half, WHOLE, 1.0);
    }

    /// From points along the figure's own axes.
    #[inline]
    fn on_screen(&self, own: Vec2) -> Pos2 {
        self.center + self.heading * own.x + vec2(self.heading.y, -self.heading.x) * own.y
    }

    #[inline]
    fn premultiplied(&self, coverage: f32) -> Color32 {
        let alpha = (f32::from(self.color[3]) * coverage + 0.5) as u8;
        let [r, g, b, _] =
            self.color.map(|channel| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8);
        Color32::from_rgba_premultiplied(r, g, b, alpha)
    }

    #[inline]
    fn add_quad(&self, mesh: &mut Mesh, low: Vec2, high: Vec2, uv: Rect, coverage: f32) {
        let (first, color) = (mesh.vertices.len() as u32, self.premultiplied(coverage));
        let corner = |x, y, uv| Vertex { pos: self.on_screen(vec2(x, y)), uv, color };
        mesh.vertices.extend([
            corner(low.x, high.y, uv.left_top()),
            corner(high.x, high.y, uv.right_top()),
            corner(low.x, low.y, uv.left_bottom()),
            corner(high.x, low.y, uv.right_bottom()),
        ]);
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
}

/// Buffers for the edge of a large shape.
#[derive(Default)]
pub(super) struct Shapes {
    points: Vec<Pos2>,
    path: Path,
}

impl Shapes {
    /// `scale` is the points in a unit of the figure's measures, and `pixel` those in a pixel.
    #[inline]
    pub fn add(&mut self, mesh: &mut Mesh, figure: Figure, placed: &Placed, scale: f32, pixel: f32) {
        let half = placed.half.abs();
        let (radii, outline, share_of_box) = match figure {
            Figure::Rectangle { corner, outline } => {
                (Some(Vec2::splat((corner * scale).max(0.0).min(half.min_elem()))), outline * scale, 1.0)
            }
            Figure::Ellipse { outline } => (Some(half), outline * scale, FRAC_PI_2 / 2.0),
            Figure::Triangle { outline } => (None, outline * scale, 0.5),
            _ => return,
        };
        let is_speck = half.max_elem() + outline < SPECK * pixel;
        // Smoothed edges would show as seams between tiles.
        let is_tile = radii == Some(Vec2::ZERO) && placed.heading == Vec2::X;
        if is_speck || outline <= 0.0 && (is_tile || half.min_elem() < pixel / 2.0) {
            // What is thinner than a pixel would flicker, so it is drawn wider and fainter.
            let drawn = half.max(Vec2::splat(pixel / 2.0));
            let coverage = share_of_box * (half.x * half.y) / (drawn.x * drawn.y);
            placed.add_quad(mesh, -drawn, drawn, BLANK, coverage);
        } else if outline <= 0.0 && radii == Some(half) && half.max_elem() < SMALL_DISC * pixel {
            placed.add_quad(mesh, -half * DOT_MARGIN, half * DOT_MARGIN, DOT_UV, 1.0);
        } else {
            self.add_smooth(mesh, placed, radii, outline, pixel);
        }
    }

    /// A box whose corners are quarters of an ellipse with these radii, or without them a triangle.
    fn add_smooth(
        &mut self,
        mesh: &mut Mesh,
        placed: &Placed,
        radii: Option<Vec2>,
        outline: f32,
        pixel: f32,
    ) {
        let half = placed.half;
        self.points.clear();
        match radii {
            None => self
                .points
                .extend([vec2(half.x, 0.0), -half, vec2(-half.x, half.y)].map(|own| placed.on_screen(own))),
            Some(radii) => {
                // So many keep the edge within a tenth of a pixel of the curve.
                let steps = (radii.max_elem() / pixel).sqrt().ceil().min(64.0) as u32 * 2;
                for (quarter, side) in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)]
                    .into_iter()
                    .enumerate()
                {
                    let middle = side * (half.abs() - radii);
                    let angles = (0..=steps)
                        .map(|step| FRAC_PI_2 * (quarter as f32 + step as f32 / steps.max(1) as f32));
                    self.points
                        .extend(angles.map(|angle| placed.on_screen(middle + radii * Vec2::angled(angle))));
                }
            }
        }
        let is_same = |one: Pos2, other: Pos2| one.distance_sq(other) < pixel * pixel / 100.0;
        self.points.dedup_by(|one, other| is_same(*one, *other));
        let first = self.points[0];
        self.points.pop_if(|last| is_same(*last, first));
        if self.points.len() < 3 {
            return;
        }
        self.path.clear();
        self.path.add_line_loop(&self.points);
        let color = placed.premultiplied(1.0);
        // epaint expects its own texture, of which it samples the same white corner that ours has.
        let texture = std::mem::take(&mut mesh.texture_id);
        match outline > 0.0 {
            true => self.path.stroke_closed(pixel, &PathStroke::new(outline, color), mesh),
            false => self.path.fill(pixel, color, mesh),
        }
        mesh.texture_id = texture;
    }
}
