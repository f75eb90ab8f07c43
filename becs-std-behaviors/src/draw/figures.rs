//! Shapes, sprites, bars and lines.

use becs_core::{Error, FieldKind, Fields, Out, Registry, ResMut, Value, Values};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::color::Color;
use super::drawn::Figure;
use super::images::ImageName;
use super::list::{DrawList, Piece};
use super::look::{Look, Sprite};
use super::poses::Pose;
use crate::arguments::arguments;
use crate::check::{holds, not_negative};
use crate::describe::Describe;
use crate::space::pose::Position;

/// A width and a height, or one number for both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a size is one number, or a width and a height")]
#[non_exhaustive]
pub enum Size {
    /// As wide as it is high.
    Square(f32),
    /// A width and a height.
    Sides(Vec2),
}

/// A [`Size`] as an argument, in a form that can be computed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Fields)]
#[serde(from = "Size", into = "Size")]
pub(crate) struct Extent(Vec2);

impl From<Size> for Extent {
    fn from(size: Size) -> Self {
        Self(match size {
            Size::Square(side) => Vec2::splat(side),
            Size::Sides(sides) => sides,
        })
    }
}

impl From<Extent> for Size {
    fn from(Extent(sides): Extent) -> Self {
        if sides.x == sides.y { Self::Square(sides.x) } else { Self::Sides(sides) }
    }
}

impl From<f32> for Size {
    fn from(side: f32) -> Self {
        Self::Square(side)
    }
}

impl From<Vec2> for Size {
    fn from(sides: Vec2) -> Self {
        Self::Sides(sides)
    }
}

/// What `shape` draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A rectangle.
    Box,
    /// An ellipse.
    Circle,
    /// A triangle that points along +x.
    Triangle,
}

arguments! {
    /// Arguments of `shape`.
    struct Shape as ShapeCall {
        /// Its form. A triangle points along +x.
        form: Form = Form::Box,
        /// Its whole width and height, or one number for both.
        size: Extent = Extent(Vec2::ONE),
        /// Its color.
        color: Color = Color::WHITE,
        /// The radius of a box's corners.
        corner: f32 = 0.0,
        /// The width of a line along its edge, drawn instead of filling it.
        outline: f32 = 0.0,
        /// Its center, in the entity's space.
        offset: Vec2 = Vec2::ZERO,
        /// Added to the entity's angle.
        angle: f32 = 0.0,
        /// Added to the entity's layer.
        layer: i16 = 0,
        /// Whether it ignores the entity's angle.
        upright: bool = false,
    }
}

/// Draws a box, a circle or a triangle.
fn shape(look: Look, args: &Shape, mut list: ResMut<DrawList>) {
    let Shape { offset, angle, color, layer, .. } = *args;
    let mut pen = list.pen(look, args.upright);
    let scale = pen.pose.scale.abs().min_element();
    let outline = args.outline * scale;
    let figure = match args.form {
        Form::Box => Figure::Rectangle { corner: args.corner * scale, outline },
        Form::Circle => Figure::Ellipse { outline },
        Form::Triangle => Figure::Triangle { outline },
    };
    pen.draw(figure, Piece { offset, size: args.size.0, angle, color, layer });
}

arguments! {
    /// Arguments of `sprite`.
    struct DrawSprite as SpriteCall {
        /// An image whose first frame is drawn, instead of the entity's `Sprite`.
        image: Option<ImageName> = None,
        /// Its height. The width keeps the pixels square.
        height: f32 = 1.0,
        /// Multiplies its colors.
        color: Color = Color::WHITE,
        /// How many copies lie side by side, across and up.
        copies: [u8; 2] = [1, 1],
        /// Its center, in the entity's space.
        offset: Vec2 = Vec2::ZERO,
        /// Added to the entity's layer.
        layer: i16 = 0,
        /// Whether it ignores the entity's angle.
        upright: bool = false,
    }
}

/// Draws an image. One that the scene lacks shows as a magenta square, and an empty name as nothing.
fn sprite((look, own): (Look, Option<&Sprite>), args: &DrawSprite, mut list: ResMut<DrawList>) {
    let named = args.image.map(|image| Sprite { image, ..Sprite::default() });
    let Some(sprite) = named.or(own.copied()).filter(|sprite| sprite.image != ImageName::default()) else {
        return;
    };
    let (figure, aspect, color) = match list.images.find(sprite.image) {
        Some((index, image)) => {
            let frame = sprite.frame % image.frames().len() as u32;
            let pixels = image.size().as_vec2();
            (Figure::Image { image: index as u32, frame }, pixels.x / pixels.y, args.color)
        }
        None => (Figure::PLAIN, 1.0, Color::MISSING),
    };
    let size = Vec2::new(if sprite.mirrored { -aspect } else { aspect }, 1.0) * args.height;
    let [across, up] = args.copies;
    let middle = (Vec2::new(across.into(), up.into()) - 1.0) / 2.0;
    let mut pen = list.pen(look, args.upright);
    for row in 0..up {
        for column in 0..across {
            let offset = args.offset + (Vec2::new(column.into(), row.into()) - middle) * size;
            pen.draw(figure, Piece { offset, size, angle: 0.0, color, layer: args.layer });
        }
    }
}

arguments! {
    /// Arguments of `bar`.
    struct Bar as BarCall {
        /// What it shows.
        value: Value = 1.0.into(),
        /// The value at which it is full.
        full: Value = 1.0.into(),
        /// Its width and height.
        size: Vec2 = Vec2::new(1.0, 0.15),
        /// The color of the part that is filled.
        color: Color = Color::WHITE,
        /// The color behind that.
        background: Color = Color::new(0.0, 0.0, 0.0, 0.5),
        /// Its center, from the entity.
        offset: Vec2 = Vec2::ZERO,
        /// Added to the entity's layer.
        layer: i16 = 0,
    }
}

/// Draws a gauge that fills from the left.
fn bar(look: Look, args: &Bar, values: Values, mut list: ResMut<DrawList>) {
    let full = values.number(&args.full);
    let share = if full > 0.0 { (values.number(&args.value) / full).clamp(0.0, 1.0) } else { 0.0 };
    let Bar { offset, size, layer, .. } = *args;
    let whole = Piece { offset, size, angle: 0.0, color: args.background, layer };
    let offset = offset - Vec2::X * size.x * (1.0 - share) / 2.0;
    let mut pen = list.pen(look, true);
    pen.draw(Figure::PLAIN, whole);
    pen.draw(Figure::PLAIN, Piece { offset, size: size.with_x(size.x * share), color: args.color, ..whole });
}

arguments! {
    /// Arguments of `line`.
    struct Line as LineCall {
        /// Its color.
        color: Color = Color::WHITE,
        /// Its width.
        width: f32 = 0.1,
        /// Added to the entity's layer.
        layer: i16 = 0,
    }
}

/// Draws a line from the entity to the target.
fn line(look: Look, args: &Line, target: Out<&Position>, mut list: ResMut<DrawList>) {
    let end = list.between_ticks(target.entity(), Pose::of(Some(*target), None, None)).at;
    let mut pen = list.pen(look, true);
    pen.pose.scale = Vec2::ONE;
    let Line { color, width, layer } = *args;
    let span = end - pen.pose.at;
    let (size, angle) = (Vec2::new(span.length(), width), libm::atan2f(span.y, span.x));
    pen.draw(Figure::PLAIN, Piece { offset: span / 2.0, size, angle, color, layer });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("shape", shape)?.describe("Draws a box, a circle or a triangle").check(|args| {
        not_negative("size", args.size.0.min_element())?;
        not_negative("corner", args.corner)?;
        not_negative("outline", args.outline)
    });
    registry
        .behavior("sprite", sprite)?
        .describe("Draws the entity's `Sprite`, or a named image")
        .check(|args| not_negative("height", args.height));
    registry.behavior("bar", bar)?.describe("Draws a gauge that fills from the left").check(|args| {
        holds("value", FieldKind::Number, &args.value)?;
        holds("full", FieldKind::Number, &args.full)?;
        not_negative("size", args.size.min_element())
    });
    registry
        .behavior("line", line)?
        .describe("Draws a line to the target")
        .check(|args| not_negative("width", args.width));
    Ok(())
}
