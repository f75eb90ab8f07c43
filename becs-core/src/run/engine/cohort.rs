//! Entities' nodes in bulk, in a form that belongs to neither engine: what is saved and reloaded.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use hecs::{Component, Entity, World};

use super::{AddedMap, NEVER};
use crate::base::ids::{NodeId, SiteId};
use crate::behavior::call::{MemoryType, Status};
use crate::behavior::registry::Registry;
use crate::load::Program;
use crate::storage::{PackedColumn, Row};

/// Everything about an entity's nodes that other entities can have in common with it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Configuration {
    pub maps: Vec<AddedMap>,
    pub active: BTreeMap<NodeId, Active>,
    pub finished: BTreeMap<SiteId, Status>,
    pub history: BTreeMap<NodeId, Vec<NodeId>>,
    pub off: BTreeMap<NodeId, u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Active {
    pub status: Status,
    pub pauses: u32,
    pub fresh: bool,
}

/// One value that is each entity's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateCell {
    /// An `Option<Entity>`.
    Target(NodeId),
    /// Ticks since the node was entered.
    Age(NodeId),
    /// Ticks since the node exited, or [`NEVER`].
    Rest(NodeId),
    /// One of the node's [words](crate::load::NodeDef::words).
    Word(NodeId, usize),
    /// A value of the call's memory type.
    Memory(SiteId),
}

/// The entities that are in one configuration. Engines and saves know them by [`Row`], which spares a lookup for each.
pub(crate) struct Cohort<E = Entity> {
    pub configuration: Configuration,
    pub entities: Vec<E>,
    /// Every cell of the configuration, each with a value of its type for every entity.
    pub columns: Vec<(StateCell, PackedColumn)>,
}

impl Configuration {
    pub fn cells(&self, program: &Program) -> Vec<StateCell> {
        let mut cells = Vec::new();
        for &id in self.active.keys() {
            let node = program.node(id);
            cells.extend(node.holds_target().then_some(StateCell::Target(id)));
            cells.extend(node.is_timed().then_some(StateCell::Age(id)));
            cells.extend(node.words().map(|(index, _)| StateCell::Word(id, index)));
            cells.extend(node.memories.iter().copied().map(StateCell::Memory));
        }
        let nodes = self.maps.iter().flat_map(|added| program.subtree(program.map(added.map).root));
        cells.extend(nodes.filter(|&id| program.node(id).rests()).map(StateCell::Rest));
        cells
    }
}

fn memory_type<'r>(site: SiteId, program: &Program, registry: &'r Registry) -> &'r MemoryType {
    let signature = &registry.function_info(program.site(site).function).signature;
    signature.memory.as_ref().expect("only calls with memory have a cell")
}

impl StateCell {
    /// How its column is saved.
    #[cfg(feature = "formats")]
    pub fn storage(self, program: &Program, registry: &Registry) -> crate::behavior::types::CellStorage {
        use crate::behavior::types::CellStorage;
        match self {
            Self::Target(_) => CellStorage::fixed::<Option<Entity>>(),
            Self::Age(_) | Self::Rest(_) | Self::Word(..) => CellStorage::fixed::<u64>(),
            Self::Memory(site) => memory_type(site, program, registry).storage,
        }
    }

    /// A column for entities that have had no such value.
    pub fn fresh(self, program: &Program, registry: &Registry, count: u32) -> PackedColumn {
        let count = count as usize;
        match self {
            Self::Target(_) => PackedColumn::of(repeat_n(None::<Entity>, count)),
            Self::Age(_) | Self::Word(..) => PackedColumn::of(repeat_n(0_u64, count)),
            Self::Rest(_) => PackedColumn::of(repeat_n(NEVER, count)),
            Self::Memory(site) => memory_type(site, program, registry).fresh.select(repeat_n(0, count)),
        }
    }
}

/// Visits every `T` of a world, by archetype and row.
pub(crate) fn for_each_row<T: Component>(world: &World, mut visit: impl FnMut(Row, &T)) {
    for (archetype, column) in (0..).zip(world.archetypes().map(|archetype| archetype.get::<&T>())) {
        let values = column.as_deref().unwrap_or_default();
        (0..).zip(values).for_each(|(index, value)| visit(Row { archetype, index }, value));
    }
}

impl Cohort<Row> {
    /// Gives its rows these states, in order.
    pub fn overwrite<T: Component>(&self, world: &mut World, mut states: impl Iterator<Item = T>) {
        for rows in self.entities.chunk_by(|one, other| one.archetype == other.archetype) {
            let archetype = world.archetypes().nth(rows[0].archetype as usize);
            let mut column =
                archetype.and_then(|found| found.get::<&mut T>()).expect("a cohort's rows have node state");
            rows.iter().zip(&mut states).for_each(|(row, state)| column[row.index as usize] = state);
        }
    }
}

impl<E: Copy> Cohort<E> {
    /// The same cohort, with its entities known in another way.
    pub fn known_by<F>(self, name: impl FnMut(E) -> F) -> Cohort<F> {
        let Self { configuration, entities, columns } = self;
        Cohort { configuration, entities: entities.into_iter().map(name).collect(), columns }
    }

    pub fn len(&self) -> u32 {
        self.entities.len() as u32
    }

    /// The cohort of some of its rows.
    pub fn select(&self, rows: &[u32]) -> Self {
        let select =
            |(cell, column): &(StateCell, PackedColumn)| (*cell, column.select(rows.iter().copied()));
        Self {
            configuration: self.configuration.clone(),
            entities: rows.iter().map(|&row| self.entities[row as usize]).collect(),
            columns: self.columns.iter().map(select).collect(),
        }
    }
}
