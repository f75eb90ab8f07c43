//! The items of a draw list.

use becs_core::Entity;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// One figure, in a box that is turned about its center.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// What it is.
    pub figure: Figure,
    /// The middle of the box: in the world, or from the view's center if it is pinned.
    pub center: Vec2,
    /// The width and height of the box; for text, of a letter's em square. A negative one mirrors it.
    pub size: Vec2,
    /// In radians, anticlockwise.
    pub angle: f32,
    /// As in [`Color::to_bytes`](crate::Color::to_bytes). It multiplies an image.
    pub color: [u8; 4],
    /// Whether it is fixed to the view.
    pub is_pinned: bool,
    /// Its layer.
    pub layer: i16,
    /// Greater is nearer, within a layer.
    pub depth: f32,
    /// The entity that drew it.
    pub entity: Entity,
}

/// What fills the box of a [`Drawn`]. An `outline` is the width of a line along the edge; 0 fills the figure.
///
/// A renderer passes over a kind that it does not know.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant describes its members")]
#[non_exhaustive]
pub enum Figure {
    /// A rectangle whose corners are rounded to the radius `corner`.
    Rectangle { corner: f32, outline: f32 },
    /// An ellipse.
    Ellipse { outline: f32 },
    /// A triangle with its base on the left side and its tip in the middle of the right.
    Triangle { outline: f32 },
    /// One of the [`frames`](crate::Image::frames) of one of [`all`](crate::Images::all) the images, with sharp pixels.
    Image { image: u32, frame: u32 },
    /// The lines of [`DrawList::text`](crate::DrawList::text), centered on the item's center from top to bottom.
    Text { span: TextSpan, align: Align },
}

impl Figure {
    pub(crate) const PLAIN: Self = Self::Rectangle { corner: 0.0, outline: 0.0 };
}

/// A stretch of a list's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextSpan {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// Which part of each line of text lies at its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// The start.
    Left,
    /// The middle.
    #[default]
    Center,
    /// The end.
    Right,
}
