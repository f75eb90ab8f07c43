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
        // A union-find forest of labels, in which a label's parent is never greater than itself.
        let (mut regions, mut parents) = (vec![NONE; layout.cell_count()], vec![NONE]);
        let root = |parents: &mut [u32], mut label: u32| {
            while parents[label as usize] != label {
                parents[label as usize] = parents[parents[label as usize] as usize];
                label = parents[label as usize];
            }
            label
        };
        for y in 0..layout.size().y {
            let mut left = NONE;
            for cell in (0..layout.size().x).map(|x| IVec2::new(x, y)) {
                let Some(index) = layout.index(cell).filter(|_| !layout.is_solid(cell)) else {
                    left = NONE;
                    continue;
                };
                let below =
                    root(&mut parents, layout.index(cell - IVec2::Y).map_or(NONE, |index| regions[index]));
                left = match (left, below) {
                    (NONE, NONE) => {
                        parents.push(parents.len() as u32);
                        parents.len() as u32 - 1
                    }
                    (NONE, only) | (only, NONE) => only,
                    (one, other) => {
                        parents[one.max(other) as usize] = one.min(other);
                        one.min(other)
                    }
                };
                regions[index] = left;
            }
        }
        regions.iter_mut().for_each(|region| *region = root(&mut parents, *region));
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
