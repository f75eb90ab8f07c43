//! The shapes of letters, which pictures and the window share.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use becs_core::glam::Vec2;
use becs_std_behaviors::Align;
use tiny_skia::{Path, PathBuilder};

/// In ems. The font is light, and reads better on a busy picture with a line around it.
pub(crate) const EMBOLDENING: f32 = 0.035;
/// In ems.
const LINE_HEIGHT: f32 = 1.25;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is built in")
});

/// The outlines of some text, in ems with y upward.
pub(crate) fn outline(text: &str, align: Align) -> Option<Path> {
    let (font, em) = (&*FONT, FONT.units_per_em()?);
    let capital_height = 0.7;
    let top = ((text.lines().count() as f32 - 1.0) * LINE_HEIGHT - capital_height) / 2.0;
    let mut path = PathBuilder::new();
    for (row, line) in text.lines().enumerate() {
        let glyphs = line.chars().map(|letter| font.glyph_id(letter));
        let width: f32 = glyphs.clone().map(|glyph| font.h_advance_unscaled(glyph) / em).sum();
        let left = match align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        };
        let mut origin = Vec2::new(left, top - row as f32 * LINE_HEIGHT);
        for glyph in glyphs {
            if let Some(outline) = font.outline(glyph) {
                add_curves(&mut path, &outline.curves, |point| origin + Vec2::new(point.x, point.y) / em);
            }
            origin.x += font.h_advance_unscaled(glyph) / em;
        }
    }
    path.finish()
}

fn add_curves(path: &mut PathBuilder, curves: &[OutlineCurve], place: impl Fn(Point) -> Vec2) {
    let mut last = None;
    for curve in curves {
        let (OutlineCurve::Line(start, end)
        | OutlineCurve::Quad(start, _, end)
        | OutlineCurve::Cubic(start, .., end)) = *curve;
        if last.replace(end) != Some(start) {
            path.move_to(place(start).x, place(start).y);
        }
        let end = place(end);
        match *curve {
            OutlineCurve::Line(..) => path.line_to(end.x, end.y),
            OutlineCurve::Quad(_, a, _) => path.quad_to(place(a).x, place(a).y, end.x, end.y),
            OutlineCurve::Cubic(_, a, b, _) => {
                path.cubic_to(place(a).x, place(a).y, place(b).x, place(b).y, end.x, end.y);
            }
        }
    }
}
