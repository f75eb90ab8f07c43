//! Paints a frame into a PNG, with no display and nothing from the system.

pub(crate) mod lettering;
#[cfg(feature = "models")]
mod solids;

use anyhow::Result;
use becs_core::Simulation;
use becs_core::glam::{UVec2, Vec2};
use becs_std_behaviors::{DrawList, Drawn, Figure, Image};
use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, LineJoin, Paint, Path, PathBuilder, Pattern, Pixmap, Rect,
    SpreadMode, Stroke, Transform,
};

use self::lettering::EMBOLDENING;
use crate::source::ModelFinder;

/// The pixels along a picture's longer side.
const LONG_SIDE: f32 = 1280.0;
/// In pixels. A figure that reaches further is left out, since rounding would derail the rasterizer.
pub(crate) const MAX_REACH: f32 = 1e6;

/// The last tick as a PNG file, in the proportions of its camera.
pub(crate) fn png(simulation: &mut Simulation, models: ModelFinder) -> Result<Vec<u8>> {
    Ok(of(simulation, models, LONG_SIDE)?.encode_png()?)
}

#[cfg(feature = "models")]
pub(crate) fn of(simulation: &mut Simulation, models: ModelFinder, long_side: f32) -> Result<Pixmap> {
    let mut models = models.into_models();
    let list = models.list(simulation, 1.0).clone();
    models.take_warnings().iter().for_each(crate::console::warn);
    Ok(paint(DrawList::of(simulation, 1.0)?, long_side, |canvas| solids::paint(&list, canvas)))
}

#[cfg(not(feature = "models"))]
pub(crate) fn of(simulation: &mut Simulation, _: ModelFinder, long_side: f32) -> Result<Pixmap> {
    if simulation.world().query::<&becs_std_behaviors::Model>().iter().next().is_some() {
        crate::console::note("models are not drawn, since this build lacks the `models` feature");
    }
    Ok(paint(DrawList::of(simulation, 1.0)?, long_side, |_| ()))
}

/// `behind` paints what lies between the background and the list.
fn paint(list: &DrawList, long_side: f32, behind: impl FnOnce(&mut Pixmap)) -> Pixmap {
    let camera = &list.camera;
    let pixels_per_unit = long_side / camera.size.abs().max_element();
    let size =
        (camera.size * pixels_per_unit).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(long_side as u32));
    let mut canvas = Pixmap::new(size.x, size.y).expect("the size is within bounds");
    canvas.fill(color(camera.background.to_bytes()));
    behind(&mut canvas);

    let middle = size.as_vec2() / 2.0;
    let pinned = Transform::from_row(pixels_per_unit, 0.0, 0.0, -pixels_per_unit, middle.x, middle.y);
    let mut painter = Painter { canvas, list };
    for item in &list.items {
        let (at, zoom) =
            if item.is_pinned { (item.center, 1.0) } else { (camera.to_view(item.center), camera.zoom) };
        let place =
            pinned.pre_translate(at.x, at.y).pre_scale(zoom, zoom).pre_rotate(item.angle.to_degrees());
        painter.item(item, place);
    }
    painter.canvas
}

struct Painter<'a> {
    canvas: Pixmap,
    list: &'a DrawList,
}

impl Painter<'_> {
    /// `place` takes the item's own axes to pixels. Gives `None` where there is nothing to paint.
    fn item(&mut self, item: &Drawn, place: Transform) -> Option<()> {
        let half = item.size.abs() / 2.0;
        let place = place.pre_scale(item.size.x.signum(), item.size.y.signum());
        let bounds = Rect::from_ltrb(-half.x, -half.y, half.x, half.y)?;
        let mut paint = Paint::default();
        paint.set_color(color(item.color));
        let (path, outline) = match item.figure {
            Figure::Rectangle { corner, outline } => (rounded(half, corner)?, outline),
            Figure::Ellipse { outline } => (PathBuilder::from_oval(bounds)?, outline),
            Figure::Triangle { outline } => (triangle(half)?, outline),
            Figure::Image { image, frame } => {
                let (_, image) = self.list.images.all().get(image as usize)?;
                return self.image(&tinted(image, frame, item.color)?, bounds, place);
            }
            Figure::Text { span, align } => {
                let (path, place) = (
                    lettering::outline(self.list.text(span), align)?,
                    place.pre_scale(half.x * 2.0, half.y * 2.0),
                );
                self.trace(&path, &paint, 0.0, place);
                return self.trace(&path, &paint, EMBOLDENING, place);
            }
            _ => return None,
        };
        self.trace(&path, &paint, outline, place)
    }

    /// Fills a path, or draws a line along it.
    fn trace(&mut self, path: &Path, paint: &Paint<'_>, outline: f32, place: Transform) -> Option<()> {
        let reach = path.bounds().outset(outline, outline)?.transform(place)?;
        if reach.width().max(reach.height()) > MAX_REACH {
            return None;
        }
        reach.intersect(&Rect::from_xywh(
            0.0,
            0.0,
            self.canvas.width() as f32,
            self.canvas.height() as f32,
        )?)?;
        if outline > 0.0 {
            let stroke = Stroke { width: outline, line_join: LineJoin::Round, ..Stroke::default() };
            self.canvas.stroke_path(path, paint, &stroke, place, None);
        } else {
            self.canvas.fill_path(path, paint, FillRule::Winding, place, None);
        }
        Some(())
    }

    fn image(&mut self, pixels: &Pixmap, bounds: Rect, place: Transform) -> Option<()> {
        let (across, down) =
            (bounds.width() / pixels.width() as f32, bounds.height() / pixels.height() as f32);
        let fit = Transform::from_row(across, 0.0, 0.0, -down, bounds.left(), bounds.bottom());
        let shader = Pattern::new(pixels.as_ref(), SpreadMode::Pad, FilterQuality::Nearest, 1.0, fit);
        // Smoothed edges would show as seams between tiles.
        let paint = Paint { shader, anti_alias: false, ..Paint::default() };
        self.trace(&PathBuilder::from_rect(bounds), &paint, 0.0, place)
    }
}

fn rounded(half: Vec2, corner: f32) -> Option<Path> {
    /// How far a cubic's handles stop short of the corner, for a quarter circle of radius 1.
    const HANDLE: f32 = 0.447_715;
    let radius = corner.min(half.min_element());
    if radius <= 0.0 {
        return Rect::from_ltrb(-half.x, -half.y, half.x, half.y).map(PathBuilder::from_rect);
    }
    let mut path = PathBuilder::new();
    path.move_to(half.x, radius - half.y);
    for heading in [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X] {
        let (tip, before, after) =
            ((heading - heading.perp()) * half, -heading * radius, heading.perp() * radius);
        let [start, a, b, end] = [before, before * HANDLE, after * HANDLE, after].map(|step| tip + step);
        path.line_to(start.x, start.y);
        path.cubic_to(a.x, a.y, b.x, b.y, end.x, end.y);
    }
    path.close();
    path.finish()
}

fn triangle(half: Vec2) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(half.x, 0.0);
    path.line_to(-half.x, half.y);
    path.line_to(-half.x, -half.y);
    path.close();
    path.finish()
}

fn tinted(image: &Image, frame: u32, tint: [u8; 4]) -> Option<Pixmap> {
    let mut pixmap = Pixmap::new(image.size().x, image.size().y)?;
    for (out, pixel) in pixmap.pixels_mut().iter_mut().zip(image.frames().get(frame as usize)?) {
        let [r, g, b, a] =
            [0, 1, 2, 3].map(|lane| (u16::from(pixel[lane]) * u16::from(tint[lane]) / 255) as u8);
        *out = ColorU8::from_rgba(r, g, b, a).premultiply();
    }
    Some(pixmap)
}

fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::from_rgba8(r, g, b, a)
}

#[cfg(test)]
mod tests {
    use becs_core::{Options, Scene};

    use super::*;

    /// The view is 16 by 8, so a unit is 80 pixels and the origin is at (640, 320).
    fn picture(camera: &str, components: &str, calls: &str) -> Pixmap {
        let scene = format!(
            r#"(resources: {{"Camera": (size: (16, 8), background: "black", {camera}),
                    "Images": {{"i": (palette: {{"r": "red", "w": "white"}}, frames: [["r.", "ww"]])}}}},
                maps: {{"m": (draw: [{calls}])}}, entities: [(components: {{{components}}}, maps: "m")])"#
        );
        let mut game = Simulation::new(becs_std_behaviors::registry(), Options::default());
        game.load(&Scene::from_ron(&scene).unwrap()).unwrap();
        game.tick().unwrap();
        paint(DrawList::of(&mut game, 1.0).unwrap(), LONG_SIDE, |_| ())
    }

    fn rgb(picture: &Pixmap, x: u32, y: u32) -> u32 {
        let pixel = picture.pixel(x, y).unwrap();
        u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()])
    }

    #[test]
    fn shapes_land_where_the_camera_sees_them_with_y_upward() {
        let (camera, dot) = ("center: (1, 0), zoom: 2", r#"shape(form: circle, color: "lime")"#);
        let seen = picture(camera, r#""Position": (2, 1)"#, dot);
        assert_eq!((seen.width(), seen.height()), (1280, 640));
        assert_eq!([(800, 160), (870, 160), (870, 230)].map(|(x, y)| rgb(&seen, x, y)), [0xff00, 0xff00, 0]);
        let pinned = picture(camera, r#""Position": (2, 1), "Pinned": ()"#, dot);
        assert_eq!([(800, 240), (850, 240)].map(|(x, y)| rgb(&pinned, x, y)), [0xff00, 0]);
    }

    #[test]
    fn an_image_is_upright_tinted_and_can_be_mirrored() {
        let corners = |components| {
            let seen = picture("", components, r#"sprite(height: 2, color: "yellow")"#);
            [(600, 280), (680, 280), (600, 360)].map(|(x, y)| rgb(&seen, x, y))
        };
        assert_eq!(corners(r#""Sprite": (image: "i")"#), [0xff0000, 0, 0xffff00]);
        assert_eq!(corners(r#""Sprite": (image: "i", mirrored: true)"#), [0, 0xff0000, 0xffff00]);
    }

    #[test]
    fn text_lies_on_the_side_that_its_alignment_gives() {
        let seen = picture("", "", r#"text(text: "Hi", size: 2, align: left)"#);
        let ink = |columns: std::ops::Range<u32>| columns.filter(|&x| rgb(&seen, x, 320) != 0).count();
        assert!(ink(0..640) == 0 && ink(640..800) > 20 && ink(800..1280) == 0);
    }

    #[test]
    fn absurd_sizes_do_no_harm() {
        let calls = r#"shape(size: 1e30, corner: 1e29), shape(form: circle, size: 1e9, outline: 1e20),
            shape(form: triangle, size: 1e-30), text(text: "\u{0}\n\n☃", size: 1e20), sprite(image: "i", height: 1e25),
            shape(form: circle, size: 5000), shape(form: triangle, size: (9000, 3)), shape(size: 1000, color: "blue")"#;
        assert_eq!(rgb(&picture("", r#""Angle": 1"#, calls), 5, 5), 0xff);
    }
}
