//! The board that is laid.

use std::sync::OnceLock;

use becs_core::{Fields, Symbol};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::paths::NO_REGION;
use crate::tags::tag::Tag;

/// The resource that holds the board that is laid. It starts empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Board {
    #[fields(skip)]
    pub(super) layout: Layout,
    /// The tags whose tiles have [`Tile`](crate::Tile) entities.
    #[fields(skip)]
    pub(super) marked: Vec<Symbol>,
    /// Whether the tiles have changed since those were made.
    #[fields(skip)]
    pub(super) has_changed: bool,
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

    /// Cells that can be reached from each other have the same.
    pub(super) fn region(&self, cell: IVec2) -> u32 {
        let regions = self.regions.get_or_init(|| self.layout.regions());
        self.layout.index(cell).map_or(NO_REGION, |index| regions[index])
    }
}
