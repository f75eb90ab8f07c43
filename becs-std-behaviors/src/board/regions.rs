//! Which cells can be reached from which.

use glam::IVec2;

use super::layout::Layout;
use super::paths::SIDES;

/// The region of solid cells.
const NONE: u32 = 0;

/// For each cell, a number that it shares with those that can be reached from it.
#[derive(Clone, Debug)]
pub(super) struct Regions(Vec<u32>);

impl Regions {
    pub fn of(layout: &Layout) -> Self {
        let (mut regions, mut open) = (vec![NONE; layout.cell_count()], Vec::new());
        for (region, (seed, _)) in (NONE + 1..).zip(layout.tiles()) {
            open.push(seed);
            while let Some(cell) = open.pop() {
                if let Some(index) = layout.index(cell).filter(|&index| regions[index] == NONE)
                    && !layout.is_solid(cell)
                {
                    regions[index] = region;
                    open.extend(SIDES.map(|side| cell + side));
                }
            }
        }
        Self(regions)
    }

    pub fn at(&self, layout: &Layout, cell: IVec2) -> u32 {
        layout.index(cell).map_or(NONE, |index| self.0[index])
    }

    /// Follows a cell's change between floor and solid. Returns false if that may have joined or split regions.
    pub fn follow(&mut self, layout: &Layout, cell: IVec2) -> bool {
        let Some(index) = layout.index(cell) else { return true };
        let sides = SIDES.map(|side| self.at(layout, cell + side));
        if layout.is_solid(cell) {
            self.0[index] = NONE;
            // An open side starts a stretch of floor round the cell unless a corner joins it to the last side.
            let is_joined = |way: usize| {
                sides[(way + 3) % 4] != NONE && layout.is_floor(cell + SIDES[way] + SIDES[(way + 3) % 4])
            };
            return (0..4).filter(|&way| sides[way] != NONE && !is_joined(way)).count() <= 1;
        }
        self.0[index] = sides.into_iter().max().unwrap_or(NONE);
        self.0[index] != NONE && sides.iter().all(|&side| side == NONE || side == self.0[index])
    }
}
