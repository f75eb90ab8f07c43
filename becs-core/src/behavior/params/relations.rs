//! Reading who belongs to whom.

use hecs::Entity;

use super::context_param;
use crate::behavior::args::RelationName;
use crate::behavior::call::Needs;
use crate::storage::RelationTables;

/// Reads the links of the scene's relations. They change only in `commit`, or when the host changes them.
#[derive(Clone, Copy)]
pub struct Relations<'a>(pub(crate) &'a RelationTables);

impl<'a> Relations<'a> {
    /// The entity's owner in one relation.
    #[inline]
    pub fn owner(self, relation: RelationName, member: Entity) -> Option<Entity> {
        self.0.get(relation.symbol())?.owner(member)
    }

    /// The entity's members, in the order in which they joined.
    #[inline]
    pub fn members(self, relation: RelationName, owner: Entity) -> impl Iterator<Item = Entity> + use<'a> {
        self.0.get(relation.symbol()).into_iter().flat_map(move |table| table.members(owner))
    }

    /// How many members the entity has, without going through them.
    #[inline]
    pub fn count(self, relation: RelationName, owner: Entity) -> usize {
        self.0.get(relation.symbol()).map_or(0, |table| table.count(owner) as usize)
    }

    /// Each relation in which the entity has an owner, by name, with that owner.
    pub fn owners(self, member: Entity) -> impl Iterator<Item = (RelationName, Entity)> + use<'a> {
        self.0.iter().filter_map(move |table| Some((RelationName::of(table.name), table.owner(member)?)))
    }
}

context_param!([] Relations<'_> as Relations<'a>, Needs::empty(), |call| Ok(Relations(call.job.batch.frame.relations)));
