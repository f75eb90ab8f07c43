//! The targets that a chunk's rows hold, and where those are, kept from one tick to the next.
//!
//! A hand-written loop looks its target up on every tick. Here that happens once, and again only after a row has left the
//! target's archetype. It is all a copy of what the records and the world say, and any of it can be forgotten.

use hecs::Entity;

use crate::behavior::call::CallTarget;
use crate::storage::Row;

/// A column takes 16 bytes for each row of the chunk, so it is made only for a call on one row in so many.
const DENSE: usize = 8;
const MOST_COLUMNS: usize = 16;

/// Marks a row whose target has yet to be read. Its archetype is neither a real one nor that of `Row::NOWHERE`.
const UNKNOWN: CallTarget =
    CallTarget { entity_or_dangling: Entity::DANGLING, row: Row { archetype: u32::MAX - 1, index: 0 } };

#[inline(always)]
fn is_known(target: &CallTarget) -> bool {
    target.row.archetype != UNKNOWN.row.archetype
}

/// The position of a map, and the offset of a target in its part of the record. Nodes that exclude each other share one.
pub type TargetCell = (u32, u32);

/// At least some archetypes: those whose numbers differ by 64 share a bit.
#[derive(Clone, Copy, Default)]
pub struct ArchetypeSet(u64);

impl ArchetypeSet {
    #[inline]
    pub fn insert(&mut self, archetype: u32) {
        self.0 |= 1 << (archetype % 64);
    }
}

#[derive(Default)]
pub struct KeptTargets(Vec<TargetColumn>);

pub struct TargetColumn {
    cell: TargetCell,
    /// By row.
    targets: Vec<CallTarget>,
    /// How many are not `UNKNOWN`.
    known: usize,
    /// Those that the targets are in.
    archetypes: ArchetypeSet,
    is_outdated: bool,
}

impl KeptTargets {
    /// A cell's column, if it has one or a call on so many of the chunk's rows makes one worth having.
    #[inline]
    pub fn column(&mut self, cell: TargetCell, calls: usize, rows: usize) -> Option<&mut TargetColumn> {
        let (known, is_dense) = (self.0.iter().position(|column| column.cell == cell), calls * DENSE >= rows);
        if known.is_none() && is_dense && self.0.len() < MOST_COLUMNS {
            let archetypes = ArchetypeSet::default();
            self.0.push(TargetColumn { cell, targets: Vec::new(), known: 0, archetypes, is_outdated: true });
        }
        let at = known.unwrap_or(self.0.len().saturating_sub(1));
        let column =
            self.0.get_mut(at).filter(|column| column.cell == cell && (is_dense || !column.is_outdated))?;
        if std::mem::take(&mut column.is_outdated) {
            column.targets.clear();
            (column.known, column.archetypes) = Default::default();
        }
        // Rows that a chunk loses are stale, and so already unknown.
        column.targets.resize(rows, UNKNOWN);
        Some(column)
    }

    /// Every row's target in a cell, if all are known and there are so many.
    #[inline]
    pub fn all(&self, cell: TargetCell, rows: usize) -> Option<&[CallTarget]> {
        let column = self.0.iter().find(|column| column.cell == cell && !column.is_outdated)?;
        (column.known == rows && column.targets.len() == rows).then_some(&column.targets)
    }

    /// These rows have new targets in a cell, or with `None` in all.
    #[inline]
    pub fn forget(&mut self, cell: Option<TargetCell>, rows: &[u16]) {
        for column in self.0.iter_mut().filter(|column| cell.is_none_or(|cell| cell == column.cell)) {
            for &row in rows {
                if let Some(target) = column.targets.get_mut(usize::from(row)) {
                    column.known -= usize::from(is_known(&std::mem::replace(target, UNKNOWN)));
                }
            }
        }
    }

    pub fn forget_all(&mut self) {
        self.0.iter_mut().for_each(|column| column.is_outdated = true);
    }

    /// Rows have left these archetypes, or moved within them.
    pub fn forget_within(&mut self, moved: ArchetypeSet) {
        self.0.iter_mut().for_each(|column| column.is_outdated |= column.archetypes.0 & moved.0 != 0);
    }
}

impl TargetColumn {
    /// Appends what `read` makes of each row's target. `find` is asked about those that it does not know.
    #[inline(always)]
    pub fn list<T>(
        &mut self,
        rows: &[u16],
        out: &mut Vec<T>,
        find: impl Fn(u16) -> CallTarget,
        read: impl Fn(CallTarget) -> T,
    ) {
        let targets = &mut self.targets[..];
        let mut rest = rows;
        while let Some(at) = rest.iter().position(|&row| !is_known(&targets[usize::from(row)])) {
            let target = find(rest[at]);
            targets[usize::from(rest[at])] = target;
            self.known += 1;
            self.archetypes.insert(target.row.archetype);
            rest = &rest[at + 1..];
        }
        debug_assert!(
            rows.iter().all(|&row| targets[usize::from(row)] == find(row)),
            "what is kept is what is so"
        );
        let targets = &*targets;
        out.extend(rows.iter().map(move |&row| read(targets[usize::from(row)])));
    }
}
