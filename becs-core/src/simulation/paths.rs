//! Nodes and calls by name rather than by id, so that their state can pass to another program.
//!
//! Saves hold these types, so their members stay as they are and new variants go last.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::ids::{MapId, NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::behavior::call::Status;
use crate::behavior::registry::Registry;
use crate::load::{Origin, Program, Word};
use crate::model::map::Rule;
use crate::run::engine::{Active, AddedMap, Configuration, StateCell};

/// A node's path, a function's name, and how many of the node's lasting calls of it come earlier.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct CallKey(pub Symbol, pub Symbol, pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum StateCellKey {
    Target(Symbol),
    Age(Symbol),
    Rest(Symbol),
    /// The node, what the word is for, and how many of the node's earlier words are for that.
    Word(Symbol, Symbol, u32),
    Memory(CallKey),
}

/// A configuration without its maps.
#[derive(Serialize, Deserialize)]
pub(super) struct NamedConfiguration {
    /// Each with its status, its pauses, and whether it has yet to choose.
    pub active: Vec<(Symbol, Status, u32, bool)>,
    finished: Vec<(CallKey, Status)>,
    history: Vec<(Symbol, Vec<Symbol>)>,
    off: Vec<(Symbol, u32)>,
}

/// Translates between one program's ids and names.
pub(super) struct NameIndex<'a> {
    pub program: &'a Program,
    pub registry: &'a Registry,
    maps: HashMap<(Origin, Symbol), MapId>,
    nodes: HashMap<(MapId, Symbol), NodeId>,
}

impl<'a> NameIndex<'a> {
    pub fn new(program: &'a Program, registry: &'a Registry) -> Self {
        let maps = program.origins().into_iter().map(|(origin, map)| ((origin, program.map(map).name), map));
        let nodes = (0..).zip(&program.nodes).filter(|(_, node)| !node.is_history_node);
        let nodes = nodes.map(|(id, node)| ((node.map, node.path), NodeId(id)));
        Self { program, registry, maps: maps.collect(), nodes: nodes.collect() }
    }

    pub fn map(&self, origin: Origin, name: Symbol) -> Option<MapId> {
        self.maps.get(&(origin, name)).copied()
    }

    pub fn node(&self, map: MapId, path: Symbol) -> Option<NodeId> {
        self.nodes.get(&(map, path)).copied()
    }

    fn path(&self, id: NodeId) -> Symbol {
        self.program.node(id).path
    }

    fn call_key(&self, id: SiteId) -> CallKey {
        let site = self.program.site(id);
        let node = self.program.node(site.node);
        let in_handlers = node.handlers.iter().flat_map(|handler| handler.calls.iter());
        let earlier =
            node.update.iter().chain(&node.late_update).chain(in_handlers).take_while(|&&other| other != id);
        let alike = earlier.filter(|&&other| self.program.site(other).function == site.function);
        CallKey(node.path, self.registry.function_info(site.function).meta.full_name, alike.count() as u32)
    }

    pub fn cell_key(&self, cell: StateCell) -> StateCellKey {
        match cell {
            StateCell::Target(id) => StateCellKey::Target(self.path(id)),
            StateCell::Age(id) => StateCellKey::Age(self.path(id)),
            StateCell::Rest(id) => StateCellKey::Rest(self.path(id)),
            StateCell::Word(id, index) => {
                // No component's name has a space.
                let purpose = |word| match word {
                    Word::LastSeen(watched) => watched.name,
                    Word::Due(_) => Symbol::new("a timer"),
                    Word::RunsLeft => Symbol::new("the runs"),
                };
                let purposes = Vec::from_iter(
                    self.program
                        .node(id)
                        .words()
                        .take_while(|&(other, _)| other <= index)
                        .map(|(_, word)| purpose(word)),
                );
                let (&own, earlier) = purposes.split_last().expect("the node has the word");
                StateCellKey::Word(
                    self.path(id),
                    own,
                    earlier.iter().filter(|&&other| other == own).count() as u32,
                )
            }
            StateCell::Memory(site) => StateCellKey::Memory(self.call_key(site)),
        }
    }

    pub fn named_configuration(&self, configuration: &Configuration) -> NamedConfiguration {
        let Configuration { active, finished, history, off, .. } = configuration;
        let paths = |places: &[NodeId]| places.iter().map(|&place| self.path(place)).collect();
        NamedConfiguration {
            active: active.iter().map(|(&id, a)| (self.path(id), a.status, a.pauses, a.fresh)).collect(),
            finished: finished.iter().map(|(&site, &status)| (self.call_key(site), status)).collect(),
            history: history.iter().map(|(&id, places)| (self.path(id), paths(places))).collect(),
            off: off.iter().map(|(&id, &count)| (self.path(id), count)).collect(),
        }
    }

    /// As much of a named configuration as these maps have room for. Whatever it holds, the engines can run the result.
    pub fn configuration(
        &self,
        named_configuration: &NamedConfiguration,
        mut maps: Vec<AddedMap>,
    ) -> Configuration {
        let program = self.program;
        maps.iter_mut().for_each(|added| added.held &= program.map(added.map).group.is_some());
        let find = |path: Symbol| maps.iter().find_map(|added| self.node(added.map, path));
        let mut made = Configuration::default();

        // Parents come before their children, as they did when it was written.
        for &(path, status, pauses, fresh) in &named_configuration.active {
            let has_room = |parent: NodeId| {
                let mut below = made.active.range(parent..program.node(parent).end).skip(1);
                made.active.contains_key(&parent)
                    && (program.node(parent).rule == Some(Rule::Parallel) || below.next().is_none())
            };
            if let Some(id) = find(path).filter(|&id| program.node(id).parent.is_none_or(has_room)) {
                made.active.insert(id, Active { status, pauses, fresh });
            }
        }
        for &(key, status) in
            named_configuration.finished.iter().filter(|(_, status)| *status != Status::Running)
        {
            let waits =
                find(key.0).filter(|id| made.active.contains_key(id)).map(|id| &program.node(id).waits);
            let site = waits.into_iter().flatten().find(|&&site| self.call_key(site) == key);
            made.finished.extend(site.map(|&site| (site, status)));
        }
        for (path, places) in &named_configuration.history {
            let Some(id) = find(*path).filter(|&id| program.node(id).remembers.is_some()) else { continue };
            let is_below = |&place: &NodeId| place != id && program.contains(id, place);
            let places: Vec<_> = places.iter().copied().filter_map(find).filter(is_below).collect();
            made.history.extend((!places.is_empty()).then_some((id, places)));
        }
        let off = named_configuration.off.iter().filter(|&&(_, count)| count > 0);
        made.off.extend(off.filter_map(|&(path, count)| Some((find(path)?, count))));
        Configuration { maps, ..made }
    }
}
