//! Behaviors for a node's `draw` list. They fill a [`DrawList`], which any renderer can show.

mod camera;
mod color;
mod figures;
mod images;
mod list;
mod look;
mod poses;
mod text;

use becs_core::{Registry, RegistryError};

pub use self::camera::{Camera, CameraFollow, Depth, camera_follow};
pub use self::color::Color;
pub use self::figures::{Bar, DrawSprite, Form, Line, Shape, Size, bar, line, shape, sprite};
pub use self::images::{Image, Images};
pub use self::list::{DrawList, Drawn, Figure, Part, Pen, TextSpan};
pub use self::look::{Layer, Look, Opacity, Pinned, Sprite, Tint};
pub use self::text::{Align, Text, text};

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    look::register(registry)?;
    images::register(registry)?;
    camera::register(registry)?;
    list::register(registry);
    figures::register(registry)?;
    text::register(registry)
}
