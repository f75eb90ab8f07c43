//! From a call to its target's columns.

use hecs::Entity;

use super::{CallContext, JobContext, Skip};
use crate::storage::{ArchetypeView, ColumnIndex, Row, View};

/// A call's target, and where that is during this phase.
#[derive(Clone, Copy, PartialEq)]
pub struct CallTarget {
    /// `DANGLING` for none, which is quicker to compare than an option.
    pub entity_or_dangling: Entity,
    pub row: Row,
}

impl CallTarget {
    #[inline(always)]
    pub fn find(entity: Option<Entity>, view: View<'_>) -> Self {
        Self {
            entity_or_dangling: entity.unwrap_or(Entity::DANGLING),
            row: entity.and_then(|entity| view.locate(entity)).unwrap_or(Row::NOWHERE),
        }
    }

    #[inline(always)]
    pub fn entity(self) -> Option<Entity> {
        Some(self.entity_or_dangling).filter(|&entity| entity != Entity::DANGLING)
    }

    #[inline(always)]
    pub fn is_alive(self) -> bool {
        self.row.archetype != Row::NOWHERE.archetype
    }

    #[inline(always)]
    pub fn living(self) -> Option<Entity> {
        self.is_alive().then_some(self.entity_or_dangling)
    }
}

/// The way from a job's calls to their targets.
#[derive(Clone, Copy)]
pub struct TargetResolver<'a> {
    targets: &'a [CallTarget],
    column_index: ColumnIndex<'a>,
    /// The job's archetype, if an entity cannot be its own target.
    own_archetype: Option<u32>,
}

impl<'a> TargetResolver<'a> {
    #[inline(always)]
    pub fn new(&JobContext { batch, site, archetype, .. }: &JobContext<'a>) -> Self {
        Self {
            targets: batch.inputs.targets,
            column_index: batch.frame.view.column_index(site.writes_target),
            own_archetype: (site.writes_target && site.aliases_itself).then_some(archetype),
        }
    }

    /// A call's target, its columns as the call may see them, and its row.
    #[inline(always)]
    pub fn target(self, call: CallContext<'_>) -> Result<(Entity, ArchetypeView<'a>, u32), Skip> {
        let &CallTarget { entity_or_dangling: entity, row } =
            self.targets.get(call.position).ok_or(Skip::NoTarget)?;
        let table = self.column_index.table_of(row).ok_or(Skip::NoTarget)?;
        if row.index as usize == call.row {
            std::hint::cold_path();
            if self.own_archetype == Some(row.archetype) {
                return Err(Skip::Aliased);
            }
        }
        Ok((entity, table, row.index))
    }
}
