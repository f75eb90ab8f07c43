//! Laying the board, and changing its tiles.

use becs_core::{Commands, Error, Lookup, Registry, ResMut, Values, Who};
use glam::Vec2;

use super::layout::Layout;
use super::state::Board;
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::space::pose::Position;
use crate::tags::tag::TestedTag;

/// Lays a board in place of the last, and spawns its props. They leave when the node exits.
///
/// The props appear at the end of the tick. A row of another length or an unknown letter is an error with its position.
fn board((): (), layout: &Layout, mut board: ResMut<Board>, mut commands: Commands) {
    board.lay(layout.clone());
    for (cell, tile) in layout.tiles() {
        if let Some(prefab) = tile.spawn {
            commands.spawn(prefab).set(Position::spawn_field(), layout.center(cell).extend(0.0)).owned();
        }
    }
}

/// Takes the board away.
fn clear_board((): (), mut board: ResMut<Board>) {
    board.lay(Layout::default());
}

arguments! {
    /// Arguments of `paint`.
    struct Paint as PaintCall {
        /// What the tiles become: the legend's first kind with this tag.
        to: TestedTag,
        /// Change only the tiles that have this tag.
        over: Option<TestedTag> = None,
        /// Whose tile.
        of: Who = Who::default(),
        /// Also the tiles whose centers are this near.
        within: f32 = 0.0,
        /// The whole board instead, as for a lever.
        everywhere: bool = false,
    }
}

impl Paint {
    fn check(&self) -> Checked {
        check::not_negative("within", self.within)
    }
}

/// Changes tiles. Anyone who is walled in by it is put out by their next `walk`.
fn paint(values: Values, args: &Paint, positions: Lookup<&Position>, mut board: ResMut<Board>) {
    let (center, reach) = match values.entity(&args.of).and_then(|whose| positions.get(whose)) {
        _ if args.everywhere => (Vec2::ZERO, f32::INFINITY),
        Some(position) => (position.0.truncate(), args.within),
        None => return,
    };
    let [low, under, high] = [-reach, 0.0, reach].map(|shift| board.layout.cell_at(center + shift));
    for cell in board.layout.cells_in(low, high) {
        let layout = &board.layout;
        let is_reached = cell == under || layout.center(cell).distance(center) <= reach;
        if is_reached
            && args.over.is_none_or(|over| layout.tile(cell).is_some_and(|tile| tile.tags.has(*over)))
        {
            board.paint(cell, *args.to);
        }
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("board", board)?
        .doc("Lays `rows` of tiles by a `legend`, and spawns their props for as long as the node is active")
        .member_docs();
    registry.behavior("clear_board", clear_board)?.doc("Takes the board away");
    registry
        .behavior("paint", paint)?
        .describe("Changes tiles `to` a kind, only `over` another: under someone, `within` a distance, or `everywhere`")
        .check(Paint::check);
    Ok(())
}
