//! The board that is laid.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use becs_core::{Fields, Symbol};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::flow_fields::FlowFields;
use super::layout::Layout;
use super::regions::Regions;
use crate::tags::set::Tags;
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
    #[serde(skip)]
    #[fields(skip)]
    pub(super) derived: Derived,
}

/// What follows from the tiles, kept so as not to be worked out again.
#[derive(Clone, Debug, Default)]
pub(super) struct Derived {
    regions: OnceLock<Regions>,
    /// Snapshots share them, so each state of the tiles has a stamp of its own.
    pub fields: Arc<FlowFields>,
    pub stamp: u64,
    /// How many tiles there are of each kind.
    counts: OnceLock<Vec<usize>>,
    /// The cells that have changed since the markers were made, though maybe not all of them.
    pub painted: Vec<IVec2>,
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
        static STAMPS: AtomicU64 = AtomicU64::new(1);
        let (was_solid, derived) = (self.layout.is_solid(cell), &mut self.derived);
        let Some((new, old)) =
            self.layout.kind_with(to).and_then(|new| Some((new, self.layout.set(cell, new)?)))
        else {
            return;
        };
        if new == old {
            return;
        }
        (self.has_changed, derived.stamp) = (true, STAMPS.fetch_add(1, Ordering::Relaxed));
        derived.painted.push(cell);
        if let Some(counts) = derived.counts.get_mut() {
            counts[usize::from(old)] -= 1;
            counts[usize::from(new)] += 1;
        }
        if self.layout.is_solid(cell) != was_solid
            && derived.regions.get_mut().is_some_and(|regions| !regions.follow(&self.layout, cell))
        {
            derived.regions.take();
        }
    }

    /// Cells that can be reached from each other have the same.
    pub(super) fn region(&self, cell: IVec2) -> u32 {
        self.derived.regions.get_or_init(|| Regions::of(&self.layout)).at(&self.layout, cell)
    }

    /// How many tiles have tags that pass a test.
    pub(super) fn count(&self, test: impl Fn(&Tags) -> bool) -> usize {
        let counts = self.derived.counts.get_or_init(|| self.layout.counts());
        self.layout.kinds().zip(counts).filter(|(kind, _)| test(&kind.tags)).map(|(_, count)| count).sum()
    }
}
