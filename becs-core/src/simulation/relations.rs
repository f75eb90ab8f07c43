//! Linking entities, and what a despawn does to their links.

use hecs::Entity;

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::args::RelationName;
use crate::behavior::call::{Command, CommandKind};
use crate::behavior::params::Relations;
use crate::model::scene::OnDespawn;
use crate::simulation::{Dropped, Simulation};

impl Simulation {
    /// Who belongs to whom. An entity that is despawned through [`world_mut`](Self::world_mut) keeps its links until
    /// the next phase.
    pub fn relations(&self) -> Relations<'_> {
        Relations(&self.game.relations)
    }

    /// The handle of a declared relation. It fails, with a suggestion, if there is none.
    pub fn relation_name(&self, name: &str) -> Result<RelationName, Error> {
        self.game.program.scene_names.relation(name).map(RelationName::of)
    }

    /// Makes an entity a member of `owner` now, in place of any other in that relation.
    ///
    /// # Errors
    /// If either is gone, they are the same, or the relation is not declared. Nothing changes then.
    pub fn relate(&mut self, relation: RelationName, member: Entity, owner: Entity) -> Result<(), Error> {
        self.relation_name(relation.symbol().as_str())?;
        let refuse = |(cause, entity): Refusal| Error::new(cause.to_string()).context(self.label(entity));
        self.check_link(relation.symbol(), member, owner, &[]).map_err(refuse)?;
        self.make_room(relation.symbol(), [member, owner]);
        self.game.relations.get_or_add(relation.symbol()).link(member, owner);
        Ok(())
    }

    /// Takes an entity from its owner now, and returns that.
    pub fn unrelate(&mut self, relation: RelationName, member: Entity) -> Option<Entity> {
        let owner = self.relations().owner(relation, member)?;
        self.game.relations.get_or_add(relation.symbol()).unlink(member);
        Some(owner)
    }

    /// An entity that the host has despawned may still have links under one of these ids.
    pub(super) fn make_room(&mut self, relation: Symbol, link: [Entity; 2]) {
        if self
            .game
            .relations
            .get(relation)
            .is_some_and(|table| !link.iter().all(|&entity| table.has_room_for(entity)))
        {
            self.unlink_the_dead();
        }
    }

    fn label(&self, entity: Entity) -> String {
        let named = self.game.program.scene_names.entities.iter().find(|&(_, &named)| named == entity);
        named.map_or_else(|| format!("entity {entity:?}"), |(name, _)| format!("`{name}`"))
    }

    /// `departed` is in order.
    fn check_link(
        &self,
        relation: Symbol,
        member: Entity,
        owner: Entity,
        departed: &[Entity],
    ) -> Result<(), Refusal> {
        let is_gone =
            |entity: &Entity| !self.game.store.contains(*entity) || departed.binary_search(entity).is_ok();
        match [owner, member].into_iter().find(is_gone) {
            _ if self.game.relations.get(relation).is_none()
                && !self.game.program.scene_names.relations.contains_key(&relation) =>
            {
                Err((Dropped::UnknownRelation(relation), member))
            }
            Some(gone) => Err((Dropped::DeadRelative(relation), gone)),
            None if member == owner => Err((Dropped::OwnOwner(relation), member)),
            None => Ok(()),
        }
    }

    /// Links, unlinks or reports. The `departed` have run their exits, and count as gone.
    pub(super) fn set_owner(
        &mut self,
        relation: Symbol,
        member: Entity,
        owner: Option<Entity>,
        departed: &[Entity],
    ) {
        let Some(owner) = owner else {
            self.unrelate(RelationName::of(relation), member);
            return;
        };
        match self.check_link(relation, member, owner, departed) {
            Ok(()) => self.game.relations.get_or_add(relation).link(member, owner),
            Err((cause, entity)) => self.note_dropped(cause, Some(entity)),
        }
    }

    pub(super) fn despawns_members(&self, relation: Symbol) -> bool {
        let declared = self.game.program.scene_names.relations.get(&relation);
        declared.is_some_and(|relation| relation.on_despawn == OnDespawn::Despawn)
    }

    /// Queues the despawns of the members that go with these owners, unless they have `departed`.
    pub(super) fn despawn_members(&mut self, owners: &[Entity], departed: &[Entity]) {
        let mut commands = std::mem::take(&mut self.game.outbox.commands);
        for table in self.game.relations.iter().filter(|table| self.despawns_members(table.name)) {
            for &owner in owners {
                let members = table.members(owner).filter(|member| departed.binary_search(member).is_err());
                commands.extend(
                    members.map(|member| Command { source: Some(owner), kind: CommandKind::Despawn(member) }),
                );
            }
        }
        self.game.outbox.commands = commands;
    }

    /// Deals with the entities that the host has despawned directly.
    #[inline]
    pub(super) fn unlink_the_dead(&mut self) {
        if std::mem::take(&mut self.game.may_have_dead_links) {
            let linked = self.game.relations.iter().flat_map(|table| table.entities());
            let mut dead = Vec::from_iter(linked.filter(|&entity| !self.game.store.contains(entity)));
            dead.sort_unstable();
            dead.dedup();
            self.despawn_members(&dead, &dead);
            dead.into_iter().for_each(|entity| self.game.relations.forget(entity));
        }
    }
}

/// Why there can be no link, and the entity at fault.
type Refusal = (Dropped, Entity);
