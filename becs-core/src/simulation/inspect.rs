//! Looking inside a simulation, for tools and tests.

use hecs::Entity;

use super::{Simulation, TickError};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::args::PrefabName;
use crate::behavior::call::Status;
use crate::behavior::link::TagUse;
use crate::data::{Data, Name, Table};
use crate::model::map::Node;
use crate::model::scene::Scene;
use crate::run::engine::{EntityState, TraceFilter, TraceRecord};
use crate::storage::Row;

/// One node of one entity's maps, and how it stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeState {
    /// Its path, starting with its map. A node without a name appears as `#` and its position.
    pub path: Symbol,
    /// Its name; for a root, its map's.
    pub name: Option<Symbol>,
    /// How many nodes are above it.
    pub depth: usize,
    /// How it stands, if it is active.
    pub status: Option<Status>,
    /// Whether it is active and none of its children is.
    pub is_active_leaf: bool,
    /// Whether it is paused, by itself, with a node above it or with its group.
    pub is_paused: bool,
    /// Whether it is switched off.
    pub is_off: bool,
    /// The target that it holds.
    pub target: Option<Entity>,
}

impl Simulation {
    /// The entity that a scene gave this name, if it is still alive.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.game
            .program
            .scene_names
            .entities
            .get(name)
            .copied()
            .filter(|&entity| self.game.store.contains(entity))
    }

    /// The living entities that scenes gave names, by name.
    pub fn named_entities(&self) -> impl Iterator<Item = (&str, Entity)> {
        let named =
            self.game.program.scene_names.entities.iter().map(|(name, &entity)| (name.as_str(), entity));
        named.filter(|&(_, entity)| self.game.store.contains(entity))
    }

    /// The maps, prefabs and other definitions of the loaded scenes, as they were written. It has no entities.
    pub fn definitions(&self) -> &Scene {
        &self.game.program.written
    }

    /// The prefab that a living entity was spawned from. A save of format 1 does not say.
    pub fn prefab_of(&self, entity: Entity) -> Option<PrefabName> {
        let prefab = self.game.prefabs.get(entity).filter(|_| self.game.store.contains(entity))?;
        Some(PrefabName::of(self.game.program.prefabs[prefab.index()].name))
    }

    /// The names of the events that scenes declare or the registry knows.
    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        self.game.program.scene_names.event_names(&self.registry.types)
    }

    /// The tags that the loaded scenes use in this way, in alphabetical order.
    pub fn tags(&self, how: TagUse) -> impl Iterator<Item = Symbol> {
        self.game.program.tags(how)
    }

    /// An entity's registered components, by name.
    pub fn components(&self, entity: Entity) -> Result<Table<Data>, Error> {
        let Some(row) = Row::of(self.world(), entity) else { return Ok(Table::default()) };
        let archetype = self.world().archetypes().nth(row.archetype as usize).expect("the row is in it");
        let mut components = Vec::new();
        for component in self.registry.types.components_of(archetype) {
            let data = component.written(self.world(), entity)?;
            components.extend(data.map(|data| (Name::from(component.name()), data)));
        }
        components.sort_by(|(one, _), (other, _)| one.as_str().cmp(other));
        Ok(Table(components))
    }

    /// A panic can strike halfway through a transition, when a record holds one node's words and is laid out
    /// for another's. So none is read after one.
    pub(super) fn state_of(&self, entity: Entity) -> EntityState {
        match self.host.stopped {
            Some(TickError::Panic { .. }) => EntityState::default(),
            _ => self
                .game
                .engine
                .state(self.world(), &self.game.program, &self.registry, entity, self.game.tick)
                .unwrap_or_default(),
        }
    }

    /// Every node of an entity's maps, active or not, in written order. After a panic there are none.
    pub fn nodes(&self, entity: Entity) -> Vec<NodeState> {
        let (program, mut nodes) = (&self.game.program, Vec::new());
        let state = self.state_of(entity);
        for added in &state.maps {
            for id in
                program.subtree(program.map(added.map).root).filter(|&id| !program.node(id).is_history_node)
            {
                let (node, activation) = (program.node(id), state.active.get(&id));
                nodes.push(NodeState {
                    path: node.path,
                    name: node.name,
                    depth: program.lineage(id).count() - 1,
                    status: activation.map(|activation| activation.status),
                    is_active_leaf: activation.is_some()
                        && !node.children.iter().any(|child| state.active.contains_key(child)),
                    is_paused: added.held
                        || program
                            .lineage(id)
                            .any(|id| state.active.get(&id).is_some_and(|activation| activation.pauses > 0)),
                    is_off: state.off.contains_key(&id),
                    target: activation.and_then(|activation| activation.target),
                });
            }
        }
        nodes
    }

    /// The names of an entity's active leaves. A leaf without one goes by the nearest name above it.
    pub fn active_leaves(&self, entity: Entity) -> Vec<&'static str> {
        let leaves = self.nodes(entity).into_iter().filter(|node| node.is_active_leaf);
        let mut names: Vec<_> = leaves
            .filter_map(|leaf| leaf.path.as_str().rsplit('/').find(|step| !step.starts_with('#')))
            .collect();
        names.dedup();
        names
    }

    /// A loaded map with its includes merged in, and every `to` and `initial` as a full path from its root.
    pub fn map(&self, name: &str) -> Result<Node, Error> {
        self.map_id(name).map(|map| self.game.program.resolved(map))
    }

    /// Like [`map`](Self::map), for each of an entity's maps and with its overrides.
    pub fn maps_of(&self, entity: Entity) -> Vec<Node> {
        let state = self.state_of(entity);
        state.maps.iter().map(|added| self.game.program.resolved(added.map)).collect()
    }

    /// Starts tracing, or with `None` stops it. While it is off it costs nothing.
    pub fn set_trace(&mut self, filter: Option<TraceFilter>) {
        self.host.trace = filter;
    }

    /// Changes [`Options::profile`](crate::Options::profile).
    pub fn set_profile(&mut self, profile: bool) {
        self.options.profile = profile;
    }

    /// Takes what has been traced, by phase, then by entity, then as it happened.
    pub fn take_trace(&mut self) -> Vec<TraceRecord> {
        std::mem::take(&mut self.host.log.trace)
    }
}
