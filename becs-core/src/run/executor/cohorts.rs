//! Between records and cohorts, which are what is saved, hashed and reloaded.

use std::collections::HashMap;

use hecs::{Entity, World};

use super::map_state::{Extra, ExtraKind, Header, MapState, SlotValue};
use super::node_states::{NodeStateRef, NodeStates};
use super::plan::PlannedProgram;
use crate::base::ids::NodeId;
use crate::behavior::call::Status;
use crate::behavior::registry::Registry;
use crate::run::engine::{Active, AddedMap, Cohort, Configuration, NEVER, StateCell, for_each_row};
use crate::storage::{PackedColumn, ReadOnly, Row, Words};

/// Where a record keeps a cell.
#[derive(Clone, Copy)]
struct CellOffset {
    /// The position of its map.
    position: usize,
    offset: u32,
    /// For a clock: whether it is paused.
    is_paused: Option<bool>,
}

impl PlannedProgram<'_> {
    fn is_frozen(self, configuration: &Configuration, position: usize, id: NodeId) -> bool {
        let is_paused = |id| configuration.active.get(&id).is_some_and(|active| active.pauses > 0);
        configuration.maps[position].held || self.program.lineage(id).any(is_paused)
    }

    fn position(self, configuration: &Configuration, id: NodeId) -> usize {
        let map = self.program.node(id).map;
        configuration.maps.iter().position(|added| added.map == map).expect("the node's map is added")
    }

    fn place(self, configuration: &Configuration, cell: StateCell) -> CellOffset {
        let id = match cell {
            StateCell::Target(id) | StateCell::Age(id) | StateCell::Rest(id) | StateCell::Word(id, _) => id,
            StateCell::Memory(site) => self.program.site(site).node,
        };
        let ((node, plan), position) = (self.node(id), self.position(configuration, id));
        let is_frozen =
            |id| configuration.active.contains_key(&id) && self.is_frozen(configuration, position, id);
        let (offset, is_paused) = match cell {
            StateCell::Target(_) => (plan.layout.target, None),
            StateCell::Age(_) => (plan.layout.entered, Some(is_frozen(id))),
            StateCell::Rest(_) => (plan.layout.rest, Some(node.parent.is_some_and(is_frozen))),
            StateCell::Word(_, index) => (plan.layout.word(node, index), None),
            StateCell::Memory(site) => {
                (self.plan.site(site).memory.as_ref().expect("the call has memory").0, None)
            }
        };
        CellOffset { position, offset, is_paused }
    }

    /// Adds one map's nodes to a configuration.
    fn read_nodes(self, state: MapState<'_, ReadOnly>, configuration: &mut Configuration) {
        let (header, layouts) = (state.header(), &self.plan.layouts);
        let root = self.program.map(header.map()).root;
        configuration.maps.push(AddedMap { map: header.map(), held: header.has(Header::HELD) });
        let mut open = vec![root];
        while let Some(id) = open.pop() {
            let Some(value) = state.active(self.plan.node(id)) else { continue };
            let (pauses, fresh) = (state.count(layouts, id, ExtraKind::Pauses), value.has(SlotValue::FRESH));
            configuration.active.insert(id, Active { status: value.status(), pauses, fresh });
            let statuses = self
                .program
                .node(id)
                .waits
                .iter()
                .filter_map(|&site| Some((site, state.call_status(self.plan.site(site).status?))));
            configuration.finished.extend(statuses.filter(|&(_, status)| status != Status::Running));
            open.extend(state.active_children(self, id));
        }
        for Extra { node, kind, value } in state.extras(layouts).filter(|extra| extra.value > 0) {
            match kind {
                ExtraKind::Pauses => {}
                ExtraKind::SwitchedOff => _ = configuration.off.insert(node, value),
                ExtraKind::Place => configuration.history.entry(node).or_default().push(NodeId(value)),
            }
        }
        let nodes = self.plan.node(root).has_history.then(|| self.program.subtree(root));
        for id in nodes.into_iter().flatten().filter(|&id| self.program.node(id).remembers.is_some()) {
            let after =
                |place: &NodeId| state.first_place(self, id, NodeId(place.0 + 1), self.program.node(id).end);
            if let Some(first) = after(&id) {
                let places = || std::iter::successors(Some(first), after).collect();
                configuration.history.entry(id).or_insert_with(places);
            }
        }
    }

    /// The extras that a configuration needs, by the position of their map.
    fn extras(self, configuration: &Configuration) -> Vec<Vec<Extra>> {
        let Configuration { maps, active, history, off, .. } = configuration;
        let pauses = active.iter().map(|(&node, active)| (node, ExtraKind::Pauses, active.pauses));
        let off = off.iter().map(|(&node, &count)| (node, ExtraKind::SwitchedOff, count));
        let disordered = history.iter().filter(|(_, places)| !places.is_sorted_by(|one, other| one < other));
        let places = disordered
            .flat_map(|(&node, places)| places.iter().map(move |at| (node, ExtraKind::Place, at.0)));
        let mut extras = vec![Vec::new(); maps.len()];
        for (node, kind, value) in pauses.chain(off).chain(places).filter(|&(.., value)| value > 0) {
            extras[self.position(configuration, node)].push(Extra { node, kind, value });
        }
        extras
    }

    /// A record in this configuration whose cells are zero, with its length and the start of each part.
    fn template(self, configuration: &Configuration) -> (Words, usize, Vec<usize>) {
        let (layouts, extras) = (&self.plan.layouts, self.extras(configuration));
        let (mut starts, mut len) = (Vec::new(), 0);
        for (added, extras) in configuration.maps.iter().zip(&extras) {
            starts.push(len);
            len += layouts[added.map.index()].size as usize + MapState::extras_size(extras.len());
        }
        let mut words = Words::zeroed(len.div_ceil(Words::bytes_in(1)) as u32);
        let bytes = words.bytes_mut();
        let part = |position: usize| MapState { bytes, at: starts[position] };
        for (position, added) in configuration.maps.iter().enumerate() {
            let state = part(position);
            state.write(0, Header::new(added.map));
            state.set_flag(Header::HELD, added.held);
            state.set_flag(Header::HAS_NEXT, position + 1 < starts.len());
            extras[position].iter().for_each(|&extra| state.push_extra(layouts, extra));
        }
        for (&id, active) in &configuration.active {
            let (node, position) = (self.plan.node(id), self.position(configuration, id));
            let value = SlotValue::running(node)
                .with_status(active.status)
                .with(SlotValue::FRESH, active.fresh)
                .with(SlotValue::FROZEN, self.is_frozen(configuration, position, id));
            part(position).set_slot(node.layout.slot, value);
        }
        for (&site, &status) in &configuration.finished {
            let state = part(self.position(configuration, self.program.site(site).node));
            state.set_call_status(self.plan.site(site).status.expect("the call is waited on"), status);
        }
        for (&id, places) in &configuration.history {
            places
                .iter()
                .for_each(|&place| part(self.position(configuration, id)).add_place(self, id, place));
        }
        (words, len, starts)
    }
}

impl NodeStates {
    /// Bytes that are equal for two entities just if their configurations are.
    fn configuration_key(&self, planned: PlannedProgram<'_>, own: NodeStateRef, key: &mut Vec<u8>) {
        let layouts = &planned.plan.layouts;
        key.clear();
        for state in own.maps(self.records.bytes(), layouts) {
            let (header, shared) = (state.header(), layouts[state.header().map().index()].cells);
            key.extend(header.without(Header::HAS_EXTRAS).to_ne_bytes());
            key.extend((size_of::<Header>() as u32..shared).map(|at| state.read::<u8>(at)));
            if header.has(Header::HAS_EXTRAS) {
                let mut extras = Vec::from_iter(state.extras(layouts).filter(|extra| extra.value > 0));
                extras.sort_by_key(|extra| (extra.node, extra.kind as u32));
                for Extra { node, kind, value } in extras {
                    // No header is all ones.
                    key.extend([u32::MAX, node.0, kind as u32, value].map(u32::to_ne_bytes).as_flattened());
                }
            }
        }
    }

    /// In the order in which their first entities are met.
    pub fn cohorts(
        &self,
        world: &World,
        planned: PlannedProgram<'_>,
        registry: &Registry,
        now: u64,
    ) -> Vec<Cohort<Row>> {
        let mut groups: Vec<(Vec<Row>, Vec<NodeStateRef>)> = Vec::new();
        let (mut positions, mut key, mut last_key, mut position) =
            (HashMap::new(), Vec::new(), Vec::new(), 0);
        for_each_row(world, |row, &own: &NodeStateRef| {
            if !self.unless_foreign(own).has_maps() {
                return;
            }
            self.configuration_key(planned, own, &mut key);
            if key != last_key {
                position = positions.get(&key).copied().unwrap_or_else(|| {
                    positions.insert(key.clone(), groups.len());
                    groups.push(Default::default());
                    groups.len() - 1
                });
                std::mem::swap(&mut key, &mut last_key);
            }
            groups[position].0.push(row);
            groups[position].1.push(own);
        });
        groups
            .into_iter()
            .map(|(rows, references)| self.cohort(planned, registry, rows, &references, now))
            .collect()
    }

    /// The cohort of entities that have one configuration and these records.
    #[allow(unsafe_code)]
    pub fn cohort<E>(
        &self,
        planned: PlannedProgram<'_>,
        registry: &Registry,
        entities: Vec<E>,
        references: &[NodeStateRef],
        now: u64,
    ) -> Cohort<E> {
        let parts = |own: &NodeStateRef| own.maps(self.records.bytes(), &planned.plan.layouts);
        let mut configuration = Configuration::default();
        parts(&references[0]).for_each(|state| planned.read_nodes(state, &mut configuration));
        let cells = configuration.cells(planned.program);
        // Extras make parts start in different places from one entity to the next.
        let wanted = if cells.is_empty() { &[][..] } else { references };
        let starts = Vec::from_iter(wanted.iter().flat_map(parts).map(|state| state.at));

        let gather = |cell: StateCell| {
            let CellOffset { position, offset, is_paused } = planned.place(&configuration, cell);
            let parts = starts[position..].iter().step_by(configuration.maps.len());
            let parts = parts.map(|&at| MapState { bytes: self.records.bytes(), at });
            let column = match (cell, is_paused) {
                (_, Some(is_paused)) => {
                    PackedColumn::of(parts.map(|part| part.clock(offset, now, is_paused).min(NEVER)))
                }
                (StateCell::Target(_), _) => {
                    PackedColumn::of(parts.map(|part| part.read::<Option<Entity>>(offset)))
                }
                (StateCell::Memory(_), _) => {
                    let mut column = cell.fresh(planned.program, registry, 0);
                    // SAFETY: the node is active, so its call's memory is there (promise 3).
                    parts.for_each(|part| unsafe { column.push_from(part.bytes, part.at + offset as usize) });
                    column
                }
                _ => PackedColumn::of(parts.map(|part| part.read::<u64>(offset))),
            };
            (cell, column)
        };
        let columns = cells.into_iter().map(gather).collect();
        Cohort { configuration, entities, columns }
    }

    /// Overwrites the references of the cohort's entities, which lead to no records or to abandoned ones.
    #[allow(unsafe_code)]
    pub fn import(&mut self, world: &mut World, planned: PlannedProgram<'_>, cohort: &Cohort<Row>, now: u64) {
        if cohort.configuration.maps.is_empty() {
            return cohort.overwrite(world, std::iter::repeat(NodeStateRef::BLANK));
        }
        let (template, len, starts) = planned.template(&cohort.configuration);
        let parts = MapState { bytes: template.bytes(), at: 0 }.onwards(&planned.plan.layouts);
        self.has_extras |= parts.into_iter().any(|state| state.header().has(Header::HAS_EXTRAS));
        let references = self.admit(len, cohort.len());
        let bytes = self.records.bytes_mut();
        references.clone().for_each(|own| bytes.copy_from(own.start(), template.bytes(), 0, len));
        for (cell, column) in &cohort.columns {
            let place = planned.place(&cohort.configuration, *cell);
            for (row, own) in (0..).zip(references.clone()) {
                let at = own.start() + starts[place.position] + place.offset as usize;
                match (cell, place.is_paused) {
                    (_, Some(false)) => bytes.write(at, now - column.get::<u64>(row)),
                    (StateCell::Target(_), _) => bytes.write(at, column.get::<Option<Entity>>(row)),
                    // SAFETY: the layout keeps these bytes for the call's memory while its node is active.
                    (StateCell::Memory(_), _) => unsafe { column.copy_to(row, bytes, at) },
                    _ => bytes.write(at, column.get::<u64>(row)),
                }
            }
        }
        cohort.overwrite(world, references);
    }
}
