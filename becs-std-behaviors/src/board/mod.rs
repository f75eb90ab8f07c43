//! A board of tiles, written as rows of text: terrain, walls and props.

mod drawing;
mod layout;
mod markers;
mod paths;
mod terrain;
mod walking;

use std::sync::OnceLock;

use becs_core::{
    Commands, Fields, Lookup, Phase, Registry, RegistryError, ResMut, SpawnField, Symbol, Values, Who,
};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub use self::drawing::{Cone, Tiles, cone, tiles};
pub use self::layout::{Layout, TileKind};
pub use self::markers::Tile;
pub use self::paths::{Route, in_sight};
pub use self::terrain::{EnteredTerrain, LeftTerrain, OnTerrain, on_terrain, track_terrain};
pub use self::walking::{Collided, Contacts, Walk, walk};
use crate::check::{self, Checked};
use crate::space::Position;
use crate::tags::{self, Tag};

/// The resource that holds the board that is laid. It starts empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Board {
    #[fields(skip)]
    layout: Layout,
    /// The tags whose tiles have [`Tile`] entities.
    #[fields(skip)]
    marked: Vec<Symbol>,
    /// Whether the tiles have changed since those were made.
    #[fields(skip)]
    has_changed: bool,
    /// For each cell, a number that it shares with those that can be reached from it.
    #[serde(skip)]
    #[fields(skip)]
    regions: OnceLock<Vec<u32>>,
}

impl Board {
    /// Its tiles.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Replaces every tile.
    pub fn lay(&mut self, layout: Layout) {
        *self = Self { layout, has_changed: true, ..Self::default() };
    }

    /// Turns a cell into the legend's first kind with this tag, if there is one.
    pub fn paint(&mut self, cell: IVec2, to: Tag) {
        let was_solid = self.layout.is_solid(cell);
        self.has_changed |= self.layout.kind_with(to).is_some_and(|kind| self.layout.set(cell, kind));
        if self.layout.is_solid(cell) != was_solid {
            self.regions.take();
        }
    }
}

/// Arguments of [`board`]: a [`Layout`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Layout", into = "Layout")]
pub struct Level {
    layout: Layout,
    position: SpawnField,
}

impl From<Layout> for Level {
    fn from(layout: Layout) -> Self {
        Self { layout, position: SpawnField::new("Position") }
    }
}

impl From<Level> for Layout {
    fn from(level: Level) -> Self {
        level.layout
    }
}

/// Lays a board in place of the last, and spawns its props. They leave when the node exits.
pub fn board((): (), level: &Level, mut board: ResMut<Board>, mut commands: Commands) {
    board.lay(level.layout.clone());
    for (cell, tile) in level.layout.tiles() {
        if let Some(prefab) = tile.spawn {
            commands.spawn(prefab).set(level.position, level.layout.centre(cell).extend(0.0)).owned();
        }
    }
}

/// Takes the board away.
pub fn clear_board((): (), mut board: ResMut<Board>) {
    board.lay(Layout::default());
}

/// Arguments of [`paint`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paint {
    /// What the tiles become: the legend's first kind with this tag.
    #[serde(deserialize_with = "tags::tested")]
    pub to: Tag,
    /// Change only the tiles that have this tag.
    #[serde(default, deserialize_with = "tags::tested_if_given")]
    pub over: Option<Tag>,
    /// Whose tile; `self` by default.
    #[serde(default)]
    pub at: Who,
    /// Also the tiles whose centres are this near.
    #[serde(default)]
    pub within: f32,
    /// The whole board instead, as for a lever.
    #[serde(default)]
    pub everywhere: bool,
}

impl Paint {
    fn check(&self) -> Checked {
        check::not_negative("within", self.within)
    }
}

/// Changes tiles. Anyone who is walled in by it is put out by their next [`walk`].
pub fn paint(values: Values, args: &Paint, positions: Lookup<&Position>, mut board: ResMut<Board>) {
    let (centre, reach) = match values.entity(&args.at).and_then(|whose| positions.get(whose)) {
        _ if args.everywhere => (Vec2::ZERO, f32::INFINITY),
        Some(position) => (position.0.truncate(), args.within),
        None => return,
    };
    let [low, under, high] = [-reach, 0.0, reach].map(|shift| board.layout.cell_at(centre + shift));
    for cell in board.layout.cells_in(low, high) {
        let layout = &board.layout;
        let is_reached = cell == under || layout.centre(cell).distance(centre) <= reach;
        if is_reached
            && args.over.is_none_or(|over| layout.tile(cell).is_some_and(|tile| tile.tags.has(over)))
        {
            board.paint(cell, args.to);
        }
    }
}

/// Call it before the senses', so that they index the tiles of this tick.
pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.resource::<Board>("Board")?.doc("The tiles that `board` has laid");
    registry.component::<Tile>("Tile")?.doc("On the entity that stands for a tile that senses look for");
    registry.system("tile_markers", Phase::Decide, markers::refresh);
    registry
        .behavior("board", board)?
        .doc("Lays `rows` of tiles by a `legend`, and spawns their props for as long as the node is active");
    registry.behavior("clear_board", clear_board)?.doc("Takes the board away");
    registry
        .behavior("paint", paint)?
        .doc("Changes tiles `to` a kind, only `over` another: `at` someone, `within` a distance, or `everywhere`")
        .check(Paint::check);
    registry.condition("in_sight", in_sight)?.doc("Whether no solid tile lies between self and the target");
    drawing::register(registry)?;
    terrain::register(registry)?;
    walking::register(registry)
}
