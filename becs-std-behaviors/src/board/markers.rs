//! Entities that stand for tiles. A target is an entity, so the tiles that senses look for each get one.
//!
//! These entities are indexed in every tick, like any that senses search for, and are checked in each tick that paints.

use becs_core::{Entity, Fields, Simulation, TagUse};
use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::state::Board;
use crate::space::pose::Position;
use crate::tags::set::Tags;

/// On an entity that stands for a tile with these tags. It is despawned when the tile changes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Fields)]
pub struct Tile(pub Tags);

/// The system that brings the markers up to date, when the board or the loaded senses have changed.
pub(super) fn refresh(game: &mut Simulation) {
    let Some(board) = game.resources().get::<Board>() else { return };
    let sought = || game.tags(TagUse::Sensed).filter(|&tag| board.layout.kind_with(tag.into()).is_some());
    if !board.has_changed && sought().eq(board.marked.iter().copied()) {
        return;
    }
    let marked = Vec::from_iter(sought());
    let is_sought = |tags: &Tags| marked.iter().any(|&tag| tags.has(tag.into()));
    let (stale, missing) = compare(game, board, is_sought);
    let board = game.resources_mut().get_or_default::<Board>();
    (board.marked, board.has_changed) = (marked, false);
    board.derived.painted.clear();
    for marker in stale {
        _ = game.world_mut().despawn(marker);
    }
    for (at, tags) in missing {
        game.world_mut().spawn((Position(at), tags, Tile(tags)));
    }
}

/// The markers that must go and the tiles that lack one, each in a fixed order.
fn compare(
    game: &Simulation,
    board: &Board,
    is_sought: impl Fn(&Tags) -> bool,
) -> (Vec<Entity>, Vec<(Vec3, Tags)>) {
    let (layout, mut markers) = (&board.layout, game.world().query::<(Entity, &Position, &Tile)>());
    let wanted_by_kind =
        Vec::from_iter(layout.kinds().map(|kind| Some(&kind.tags).filter(|tags| is_sought(tags))));
    let wanted = |index| wanted_by_kind[layout.kind_of(index)];
    // A bit for each cell.
    let (mut stale, mut kept, mut count) = (Vec::new(), vec![0_u64; layout.cell_count().div_ceil(64)], 0);
    let bit = |index: usize| (index / 64, 1 << (index % 64));
    // Anything may have moved or changed a marker, so each is read.
    markers.iter().for_each(|(marker, at, Tile(tags))| {
        match layout.index_of_center(at.0.truncate()).filter(|&index| wanted(index) == Some(tags)).map(bit) {
            Some((word, bit)) => {
                count += usize::from(kept[word] & bit == 0);
                kept[word] |= bit;
            }
            None => stale.push(marker),
        }
    });
    stale.sort_unstable();

    let lacks_one = |&cell: &IVec2| {
        layout
            .index(cell)
            .is_some_and(|index| wanted(index).is_some() && kept[bit(index).0] & bit(index).1 == 0)
    };
    let mut missing = Vec::from_iter(board.derived.painted.iter().copied().filter(lacks_one));
    missing.sort_unstable_by_key(|cell| (cell.y, cell.x));
    missing.dedup();
    // Only if the painted cells do not account for all is the board itself searched.
    if count + missing.len() != board.count(&is_sought) {
        missing = layout.tiles().map(|(cell, _)| cell).filter(lacks_one).collect();
    }
    (
        stale,
        missing
            .into_iter()
            .filter_map(|cell| Some((layout.center(cell).extend(0.0), layout.tile(cell)?.tags)))
            .collect(),
    )
}
