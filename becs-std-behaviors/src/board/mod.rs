//! A board of tiles, written as rows of text: terrain, walls and props.

pub mod costs;
pub mod drawing;
pub mod flow_fields;
pub mod laying;
pub mod layout;
pub mod markers;
pub mod paths;
pub mod progress;
pub mod regions;
pub mod route;
pub mod sight;
pub mod state;
pub mod terrain;
pub mod walking;

use becs_core::{Error, Phase, Registry};

use self::markers::Tile;
use self::state::Board;

/// Call it before the senses', so that they index the tiles of this tick.
pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.resource::<Board>("Board")?.doc("The tiles that `board` has laid");
    registry.component::<Tile>("Tile")?.doc("On the entity that stands for a tile that senses look for");
    registry
        .system("tile_markers", Phase::Decide, markers::refresh)?
        .doc("Keeps an entity with a `Tile` for each tile that has a tag that the maps search for");
    registry.yielding("std", costs::register)?;
    laying::register(registry)?;
    sight::register(registry)?;
    drawing::register(registry)?;
    terrain::register(registry)?;
    walking::register(registry)
}
