//! Behaviors for a node's `draw` list. They fill a `DrawList`, which any renderer can show.

pub mod camera;
pub mod color;
pub mod drawn;
pub mod figures;
pub mod images;
pub mod list;
pub mod look;
pub mod poses;
pub mod text;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.color_names(|name| Some(color::Color::named(name)?.0));
    look::register(registry)?;
    images::register(registry)?;
    camera::register(registry)?;
    list::register(registry)?;
    figures::register(registry)?;
    text::register(registry)
}
