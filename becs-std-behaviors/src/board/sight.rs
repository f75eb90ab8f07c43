//! Straight lines across the board.

use becs_core::{Error, Out, Registry, Res};
use glam::{IVec2, Vec2};

use super::layout::Layout;
use super::state::Board;
use crate::space::pose::Position;

impl Layout {
    /// The board's cells that a square touches on its way along a line. `reach` is half its side, in cells.
    pub(crate) fn swept(&self, from: Vec2, to: Vec2, reach: f32) -> impl Iterator<Item = IVec2> {
        let (from, to) = (self.in_cells(from), self.in_cells(to));
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let lines = move |axis, one: f32, other: f32| {
            self.lines(axis, (one.min(other) - reach).floor() as i32, (one.max(other) + reach).floor() as i32)
        };
        let x_at = move |y: f32| low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y));
        lines(1, low.y, high.y).flat_map(move |row| {
            // The part of the line from which the square reaches into this row.
            let (bottom, top) = (row as f32 - reach, row as f32 + 1.0 + reach);
            let enters = if bottom > low.y { x_at(bottom) } else { low.x };
            let leaves = if top < high.y { x_at(top) } else { high.x };
            lines(0, enters, leaves).map(move |column| IVec2::new(column, row))
        })
    }

    /// Whether no solid cell lies between two points. The cells that they are in do not count.
    pub fn is_in_sight(&self, from: Vec2, to: Vec2) -> bool {
        let ends = [self.cell_at(from), self.cell_at(to)];
        !self.swept(from, to, 0.0).any(|cell| self.is_solid(cell) && !ends.contains(&cell))
    }

    /// How far it is to the first solid cell in a direction of length 1, up to `most`.
    pub(super) fn clear_ahead(&self, from: Vec2, direction: Vec2, most: f32) -> f32 {
        let entry = |cell| {
            let corner = self.center(cell) - direction.signum() * self.cell_size() / 2.0;
            // A ray is in a square once it has passed both of the near sides that it is not parallel to.
            Vec2::select(direction.cmpeq(Vec2::ZERO), Vec2::ZERO, (corner - from) / direction).max_element()
        };
        let (own, cells) = (self.cell_at(from), self.swept(from, from + direction * most, 0.0));
        cells.filter(|&cell| cell != own && self.is_solid(cell)).map(entry).fold(most, f32::min).max(0.0)
    }
}

/// Whether no solid tile lies between the entity and its target.
fn in_sight(position: &Position, target: Out<&Position>, board: Res<Board>) -> bool {
    board.layout.is_in_sight(position.0.truncate(), target.0.truncate())
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.condition("in_sight", in_sight)?.doc("Whether no solid tile lies between self and the target");
    Ok(())
}
