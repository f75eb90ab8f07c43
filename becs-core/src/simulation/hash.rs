//! The world hash.

use hecs::Entity;

use super::event_queue::EventQueue;
use super::{GameState, Simulation};
use crate::base::digest::Digest;
use crate::base::entity_ids::freed_ids;
use crate::base::symbol::Symbol;
use crate::behavior::call::CommandKind;

impl Simulation {
    /// A hash of the game's state: the tick and the seed, the entities and their registered components, their
    /// nodes and links, registered resources, and what is queued.
    ///
    /// It is the same on any number of threads, on any platform and in any build, provided that values serialize in
    /// a fixed order: a `HashMap` will do, a `HashSet` will not. Unregistered components and resources are not in
    /// it, nor is what maps and prefabs say.
    pub fn hash(&self) -> u64 {
        self.hash_with(self.entities_hash(), self.resources_hash())
    }

    /// Joins the hashes of the entities and of the resources with that of the rest.
    pub(super) fn hash_with(&self, entities: u64, resources: u64) -> u64 {
        // The program stands only for its nodes' paths, and the engine is asked about each entity.
        let GameState {
            program,
            store,
            engine: _,
            seed,
            tick,
            outbox,
            controls,
            paused_groups,
            ownership,
            relations,
            prefabs: _,
            may_have_orphans: _,
            may_have_dead_links: _,
        } = &self.game;
        let mut digest = Digest::default();
        digest.value(&(tick, seed, entities, resources));
        freed_ids(store.world()).for_each(|free| _ = digest.value(&free));
        digest.value(&(controls, paused_groups));
        for (owned, owner, node) in ownership.iter() {
            digest.value(&(owned, owner, program.node(node).path));
        }
        for table in relations.iter() {
            let links = table
                .links()
                .fold(None, |sum: Option<Digest>, link| Some(*sum.unwrap_or_default().value(&link)));
            links.into_iter().for_each(|links| _ = digest.value(&(table.name, links.finish())));
        }
        for event in EventQueue::sorted(&mut Vec::new(), &outbox.events, |_| true) {
            let known = self.registry.types.event_sent_as(event.name);
            let payload = known.map(|known| known.digest(&event.payload));
            digest.value(&(event.name, payload, event.sender, event.to, event.due));
            if event.id != Symbol::default() || event.lateness != 0.0 {
                digest.value(&(event.id, event.lateness));
            }
        }
        let queued = outbox.commands.iter().map(|command| match command.kind {
            CommandKind::Despawn(entity) => Digest::of(&entity),
            CommandKind::RemoveMap(entity, map) => Digest::of(&(entity, map)),
            _ => 0,
        });
        digest.word(queued.fold(0, u64::wrapping_add)).finish()
    }

    /// A sum, so that the order of rows, archetypes and types does not matter.
    fn entities_hash(&self) -> u64 {
        let world = self.world();
        let (mut sum, mut values, mut by_id) = (0_u64, Vec::new(), Vec::new());
        for entity in world.iter().map(|entity| entity.entity()) {
            by_id.resize(by_id.len().max(entity.id() as usize + 1), Entity::DANGLING);
            by_id[entity.id() as usize] = entity;
            let state = self.state_of(entity);
            sum = sum.wrapping_add(Digest::of(&(entity, state.digest(&self.game.program, &self.registry))));
        }
        for archetype in world.archetypes() {
            for component in self.registry.types.hashed_components_of(archetype) {
                let name = Digest::of(component.full_name());
                component.digest_column(archetype, &mut values);
                for (&id, value) in archetype.ids().iter().zip(values.drain(..)) {
                    sum = sum.wrapping_add(Digest::of(&(by_id[id as usize], name, value)));
                }
            }
        }
        sum
    }

    /// A resource that has its default value adds nothing, so registering a new one changes no hash.
    fn resources_hash(&self) -> u64 {
        let hashes = self.registry.types.registered_resources().filter_map(|(meta, codec)| {
            let value = codec.digest(self.resources().get_any(codec.id())?);
            (value != codec.digest(&*codec.fresh())).then(|| Digest::of(&(meta.full_name, value)))
        });
        hashes.fold(0, u64::wrapping_add)
    }
}
