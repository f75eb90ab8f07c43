//! Entities that stand for tiles. A target is an entity, so the tiles that senses look for each get one.

use becs_core::{Entity, Fields, Simulation, TagUse};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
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
    let (stale, missing) =
        compare(game, &board.layout, |tags| marked.iter().any(|&tag| tags.has(tag.into())));
    let board = game.resources_mut().get_or_default::<Board>();
    (board.marked, board.has_changed) = (marked, false);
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
    layout: &Layout,
    is_sought: impl Fn(&Tags) -> bool,
) -> (Vec<Entity>, Vec<(Vec3, Tags)>) {
    let (mut stale, mut kept) = (Vec::new(), Vec::new());
    for (marker, at, Tile(tags)) in &mut game.world().query::<(Entity, &Position, &Tile)>() {
        let cell = layout.cell_at(at.0.truncate());
        let is_there =
            layout.center(cell) == at.0.truncate() && layout.tile(cell).is_some_and(|t| t.tags == *tags);
        if is_there && is_sought(tags) { kept.push(cell.to_array()) } else { stale.push(marker) }
    }
    stale.sort_unstable();
    kept.sort_unstable();
    let missing = layout
        .tiles()
        .filter(|(cell, tile)| is_sought(&tile.tags) && kept.binary_search(&cell.to_array()).is_err());
    (stale, missing.map(|(cell, tile)| (layout.center(cell).extend(0.0), tile.tags)).collect())
}
