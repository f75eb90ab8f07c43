//! Shapes, sprites, bars and lines.

use becs_core::{FieldKind, Out, Registry, RegistryError, ResMut, Symbol, Value, Values};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::poses::Pose;
use super::{Color, DrawList, Figure, Look, Part, Sprite};
use crate::check::{holds, not_negative};
use crate::space::Position;

const PLAIN_RECTANGLE: Figure = Figure::Rectangle { corner: 0.0, outline: 0.0 };

/// A width and a height, or one number for both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a size is one number, or a width and a height")]
pub enum Size {
    /// As wide as it is high.
    Square(f32),
    /// A width and a height.
    Sides(Vec2),
}

impl Size {
    /// The width and height.
    #[inline]
    pub fn get(self) -> Vec2 {
        match self {
            Self::Square(side) => Vec2::splat(side),
            Self::Sides(sides) => sides,
        }
    }
}

/// The form of a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A rectangle.
    Box,
    /// An ellipse.
    Circle,
    /// A triangle that points along +x.
    Triangle,
}

/// The arguments of [`shape`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// Its form.
    pub form: Form,
    /// Its whole width and height.
    pub size: Size,
    /// Its color.
    pub color: Color,
    /// The radius of a box's corners.
    pub corner: f32,
    /// The width of a line along its edge, drawn instead of filling it.
    pub outline: f32,
    /// Its center, in the entity's space.
    pub offset: Vec2,
    /// Added to the entity's angle.
    pub angle: f32,
    /// Added to the entity's layer.
    pub layer: i16,
    /// Ignore the entity's angle.
    pub upright: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            form: Form::Box,
            size: Size::Square(1.0),
            color: Color::WHITE,
            corner: 0.0,
            outline: 0.0,
            offset: Vec2::ZERO,
            angle: 0.0,
            layer: 0,
            upright: false,
        }
    }
}

/// Draws a box, a circle or a triangle.
pub fn shape(look: Look, args: &Shape, mut list: ResMut<DrawList>) {
    let Shape { offset, angle, color, layer, .. } = *args;
    let mut pen = list.pen(look, args.upright);
    let scale = pen.pose.scale.abs().min_element();
    let outline = args.outline * scale;
    let figure = match args.form {
        Form::Box => Figure::Rectangle { corner: args.corner * scale, outline },
        Form::Circle => Figure::Ellipse { outline },
        Form::Triangle => Figure::Triangle { outline },
    };
    pen.draw(figure, Part { offset, size: args.size.get(), angle, color, layer });
}

/// The arguments of [`sprite`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawSprite {
    /// An image whose first frame is drawn, instead of the entity's [`Sprite`].
    pub image: Option<Symbol>,
    /// Its height. The width keeps the pixels square.
    pub height: f32,
    /// Multiplies its colors.
    pub color: Color,
    /// How many copies lie side by side, across and up.
    pub tiles: (u8, u8),
    /// Its center, in the entity's space.
    pub offset: Vec2,
    /// Added to the entity's layer.
    pub layer: i16,
    /// Ignore the entity's angle.
    pub upright: bool,
}

impl Default for DrawSprite {
    fn default() -> Self {
        let (color, offset) = (Color::WHITE, Vec2::ZERO);
        Self { image: None, height: 1.0, color, tiles: (1, 1), offset, layer: 0, upright: false }
    }
}

/// Draws an image. One that the scene lacks shows as a magenta square, and an empty name as nothing.
pub fn sprite((look, own): (Look, Option<&Sprite>), args: &DrawSprite, mut list: ResMut<DrawList>) {
    let named = args.image.map(|image| Sprite { image, ..Sprite::default() });
    let Some(sprite) = named.or(own.copied()).filter(|sprite| sprite.image != Symbol::default()) else {
        return;
    };
    let (figure, aspect, color) = match list.images.find(sprite.image) {
        Some((index, image)) => {
            let frame = sprite.frame % image.frames().len() as u32;
            let pixels = image.size().as_vec2();
            (Figure::Image { image: index as u32, frame }, pixels.x / pixels.y, args.color)
        }
        None => (PLAIN_RECTANGLE, 1.0, Color::from_bytes([255, 0, 255, 255])),
    };
    let size = Vec2::new(if sprite.mirrored { -aspect } else { aspect }, 1.0) * args.height;
    let (across, up) = args.tiles;
    let middle = (Vec2::new(across.into(), up.into()) - 1.0) / 2.0;
    let mut pen = list.pen(look, args.upright);
    for row in 0..up {
        for column in 0..across {
            let offset = args.offset + (Vec2::new(column.into(), row.into()) - middle) * size;
            pen.draw(figure, Part { offset, size, angle: 0.0, color, layer: args.layer });
        }
    }
}

/// The arguments of [`bar`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Bar {
    /// What it shows.
    pub value: Value,
    /// The value at which it is full.
    pub full: Value,
    /// Its width and height.
    pub size: Vec2,
    /// The color of the part that is filled.
    pub color: Color,
    /// The color behind that.
    pub background: Color,
    /// Its center, from the entity.
    pub offset: Vec2,
    /// Added to the entity's layer.
    pub layer: i16,
}

impl Default for Bar {
    fn default() -> Self {
        Self {
            value: 1.0.into(),
            full: 1.0.into(),
            size: Vec2::new(1.0, 0.15),
            color: Color::WHITE,
            background: Color::from_bytes([0, 0, 0, 128]),
            offset: Vec2::ZERO,
            layer: 0,
        }
    }
}

/// Draws a gauge that fills from the left.
pub fn bar(look: Look, args: &Bar, values: Values, mut list: ResMut<DrawList>) {
    let full = values.number(&args.full);
    let share = if full > 0.0 { (values.number(&args.value) / full).clamp(0.0, 1.0) } else { 0.0 };
    let Bar { offset, size, layer, .. } = *args;
    let whole = Part { offset, size, angle: 0.0, color: args.background, layer };
    let offset = offset - Vec2::X * size.x * (1.0 - share) / 2.0;
    let mut pen = list.pen(look, true);
    pen.draw(PLAIN_RECTANGLE, whole);
    pen.draw(PLAIN_RECTANGLE, Part { offset, size: size.with_x(size.x * share), color: args.color, ..whole });
}

/// The arguments of [`line()`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Line {
    /// Its color.
    pub color: Color,
    /// Its width.
    pub width: f32,
    /// Added to the entity's layer.
    pub layer: i16,
}

impl Default for Line {
    fn default() -> Self {
        Self { color: Color::WHITE, width: 0.1, layer: 0 }
    }
}

/// Draws a line from the entity to the target.
pub fn line(look: Look, args: &Line, target: Out<&Position>, mut list: ResMut<DrawList>) {
    let end = list.between_ticks(target.entity(), Pose::of(Some(*target), None, None)).at;
    let mut pen = list.pen(look, true);
    pen.pose.scale = Vec2::ONE;
    let Line { color, width, layer } = *args;
    let span = end - pen.pose.at;
    let (size, angle) = (Vec2::new(span.length(), width), libm::atan2f(span.y, span.x));
    pen.draw(PLAIN_RECTANGLE, Part { offset: span / 2.0, size, angle, color, layer });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("shape", shape)?.doc("Draws a box, a circle or a triangle").check(|args| {
        not_negative("size", args.size.get().min_element())?;
        not_negative("corner", args.corner)?;
        not_negative("outline", args.outline)
    });
    registry
        .behavior("sprite", sprite)?
        .doc("Draws the entity's Sprite, or a named image")
        .check(|args| not_negative("height", args.height));
    registry.behavior("bar", bar)?.doc("Draws a gauge of a value").check(|args| {
        holds("value", FieldKind::Number, &args.value)?;
        holds("full", FieldKind::Number, &args.full)?;
        not_negative("size", args.size.min_element())
    });
    registry
        .behavior("line", line)?
        .doc("Draws a line to the target")
        .check(|args| not_negative("width", args.width));
    Ok(())
}
