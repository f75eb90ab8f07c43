//! The ground under an actor.

use becs_core::{Emit, Error, Fields, MemberDocs, Memory, Recipient, Registry, Res};
use serde::{Deserialize, Serialize};

use super::state::Board;
use crate::arguments::arguments;
use crate::describe::Describe;
use crate::space::pose::Position;
use crate::tags::set::Tags;
use crate::tags::tag::{Tag, TestedTag};

/// The event `entered_terrain`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct EnteredTerrain {
    /// A tag that the ground has now, and did not have.
    pub terrain: Tag,
}

impl EnteredTerrain {
    /// The event for this tag.
    pub fn new(terrain: impl Into<Tag>) -> Self {
        Self { terrain: terrain.into() }
    }
}

/// The event `left_terrain`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct LeftTerrain {
    /// A tag that the ground had, and has no longer.
    pub terrain: Tag,
}

impl LeftTerrain {
    /// The event for this tag.
    pub fn new(terrain: impl Into<Tag>) -> Self {
        Self { terrain: terrain.into() }
    }
}

#[inline]
fn ground<'a>(board: &'a Board, position: &Position) -> Option<&'a Tags> {
    board.layout.tile(board.layout.cell_at(position.0.truncate())).map(|tile| &tile.tags)
}

/// Tells the entity of each tag that the ground under it loses or gains, whether it moved or the tile changed.
fn track_terrain(
    position: &Position,
    board: Res<Board>,
    mut before: Memory<Tags>,
    mut left: Emit<LeftTerrain>,
    mut entered: Emit<EnteredTerrain>,
) {
    let now = ground(&board, position).copied().unwrap_or_default();
    for terrain in before.iter().filter(|&tag| !now.has(tag)) {
        left.send(Recipient::Myself, LeftTerrain { terrain });
    }
    for terrain in now.iter().filter(|&tag| !before.has(tag)) {
        entered.send(Recipient::Myself, EnteredTerrain { terrain });
    }
    *before = now;
}

arguments! {
    /// Arguments of `on_terrain`.
    struct OnTerrain as OnTerrainCall {
        /// The tag.
        tag: TestedTag,
    }
}

/// Whether the tile under the entity has a tag.
fn on_terrain(position: &Position, args: &OnTerrain, board: Res<Board>) -> bool {
    ground(&board, position).is_some_and(|tags| tags.has(*args.tag))
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .event::<EnteredTerrain>("entered_terrain")?
        .doc("The ground under an entity has gained a tag")
        .member_docs();
    registry
        .event::<LeftTerrain>("left_terrain")?
        .doc("The ground under an entity has lost a tag")
        .member_docs();
    registry
        .behavior("track_terrain", track_terrain)?
        .doc("Sends the entity `left_terrain` and `entered_terrain` as the ground under it changes");
    registry.condition("on_terrain", on_terrain)?.describe("Whether the tile under the entity has a tag");
    Ok(())
}
