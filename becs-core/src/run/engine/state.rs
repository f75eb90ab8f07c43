//! An entity's nodes as plain data: what is hashed and inspected, and what the reference interpreter runs on.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use hecs::Entity;

use super::{Active, Cohort, StateCell};
use crate::base::digest::Digest;
use crate::base::ids::{MapId, NodeId, SiteId};
use crate::behavior::call::Status;
use crate::behavior::registry::Registry;
use crate::load::Program;
use crate::storage::PackedColumn;

/// How many ticks ago a node that has never run counts as having exited.
pub(crate) const NEVER: u64 = 1 << 40;

/// A number for an engine to stamp its entities with. The host can move an entity between worlds, and another
/// engine would misread its memory.
pub(crate) fn new_stamp() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Default)]
pub(crate) struct EntityState {
    /// Which reference interpreter keeps it, if one does.
    pub stamp: u32,
    pub maps: Vec<AddedMap>,
    pub active: BTreeMap<NodeId, Activation>,
    /// Where each node that remembers was last left.
    pub history: BTreeMap<NodeId, Vec<NodeId>>,
    /// How many times each switched-off node has been switched off.
    pub off: BTreeMap<NodeId, u32>,
    /// Ticks since each node that rests last exited.
    pub rests: BTreeMap<NodeId, u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AddedMap {
    pub map: MapId,
    /// Paused with its group.
    pub held: bool,
}

/// A node from its entry to its exit.
#[derive(Clone, Default)]
pub(crate) struct Activation {
    /// What it has reported.
    pub status: Status,
    pub pauses: u32,
    /// It chooses only now and then, and has yet to make its first choice.
    pub fresh: bool,
    pub target: Option<Entity>,
    /// Ticks since it was entered, not counting paused ones. It matters only if the node is timed.
    pub age: u64,
    pub finished: BTreeMap<SiteId, Status>,
    pub memory: BTreeMap<SiteId, PackedColumn>,
    /// See [`NodeDef::words`](crate::load::NodeDef::words).
    pub words: BTreeMap<usize, u64>,
}

impl EntityState {
    /// One entity of a cohort.
    pub fn of<E: Copy>(cohort: &Cohort<E>, row: u32, program: &Program) -> Self {
        let shared = &cohort.configuration;
        let (maps, history, off) = (shared.maps.clone(), shared.history.clone(), shared.off.clone());
        let mut state = Self { maps, history, off, ..Self::default() };
        for (&id, &Active { status, pauses, fresh }) in &shared.active {
            state.active.insert(id, Activation { status, pauses, fresh, ..Activation::default() });
        }
        for (&site, &status) in &shared.finished {
            state.activation(program.site(site).node).finished.insert(site, status);
        }
        for (cell, column) in &cohort.columns {
            let ticks = || column.get::<u64>(row);
            match *cell {
                StateCell::Target(id) => state.activation(id).target = column.get(row),
                StateCell::Age(id) => state.activation(id).age = ticks(),
                StateCell::Rest(id) => state.rests.extend((ticks() < NEVER).then(|| (id, ticks()))),
                StateCell::Word(id, index) => _ = state.activation(id).words.insert(index, column.get(row)),
                StateCell::Memory(site) => {
                    state.activation(program.site(site).node).memory.insert(site, column.select([row]));
                }
            }
        }
        state
    }

    fn activation(&mut self, id: NodeId) -> &mut Activation {
        self.active.get_mut(&id).expect("only active nodes have state")
    }

    /// Hashes nodes by their position in their map, so that the order of loading does not matter.
    pub fn digest(&self, program: &Program, registry: &Registry) -> u64 {
        let mut digest = Digest::default();
        for &AddedMap { map, held } in &self.maps {
            let (key, root) = (program.map(map).key, program.map(map).root);
            let (nodes, position) = (root..program.node(root).end, |node: &NodeId| node.0 - root.0);
            digest.value(&(key, held));
            for (id, activation) in self.active.range(nodes.clone()) {
                let node = program.node(*id);
                let age = if node.is_timed() { activation.age } else { 0 };
                digest.value(&(
                    position(id),
                    activation.status,
                    activation.pauses,
                    activation.fresh,
                    activation.target,
                    age,
                    &activation.words,
                ));
                for site in &node.waits {
                    digest.value(&activation.finished.get(site));
                }
                for (&site, value) in &activation.memory {
                    let memory = &registry.function_info(program.site(site).function).signature.memory;
                    digest.value(&memory.as_ref().map(|memory| (memory.digest)(value)));
                }
            }
            for (id, left) in self.history.range(nodes.clone()) {
                digest.value(&("history", position(id), left.iter().map(position).collect::<Vec<_>>()));
            }
            for (id, count) in self.off.range(nodes.clone()) {
                digest.value(&("off", position(id), count));
            }
            for (id, ticks) in self.rests.range(nodes) {
                digest.value(&("rest", position(id), ticks));
            }
        }
        digest.finish()
    }
}
