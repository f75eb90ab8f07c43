//! Behaviors for a node's `draw` list. They fill a `DrawList`, which any renderer can show.
//!
//! A drawing behavior of your own takes `Look` and `ResMut<DrawList>`, and calls `list.pen(look, false).draw(figure,
//! Piece::new(size, color))`.
//!
//! Loading warns of an unknown image only if the scene has images; a scene with none is taken to use the host's own. A
//! name that is only a value, as in `set(field: "Sprite.image", to: "ace")`, is not checked.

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
