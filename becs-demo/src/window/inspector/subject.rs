//! The selected entity, and its trace.

use std::collections::HashSet;
use std::mem::discriminant;

use becs_core::{Bar, Entity, Node, NodeState, Phase, Simulation, Symbol, TraceEvent, TraceRecord};

use super::journal::Journal;
use crate::explanation::{Moves, Step};
use crate::labels::{Labels, RecentPrefabs};

pub(super) struct Subject {
    pub entity: Entity,
    /// What it was called when it was selected. It may be gone since.
    pub label: String,
    /// The path of the node whose steps are listed.
    pub node: Option<Symbol>,
    /// Those of the last tick, after those of any earlier choice that still stands.
    pub steps: Vec<Step>,
    pub moves: Moves,
    pub journal: Journal,
    /// Whether the ticks before it was selected have yet to be run again for it.
    pub is_new: bool,
    /// Its maps and their nodes before the last tick, which may have despawned it.
    maps: Vec<Node>,
    nodes: Vec<NodeState>,
    recent: RecentPrefabs,
    /// How many ticks were done when the trace was last taken.
    traced: Option<u64>,
}

impl Subject {
    pub fn new(entity: Entity, simulation: &Simulation) -> Self {
        let label = Labels::of(simulation).label(entity);
        let (node, steps, moves, journal, maps, nodes, recent, traced) = Default::default();
        Self { entity, label, node, steps, moves, journal, is_new: true, maps, nodes, recent, traced }
    }

    /// Whether the steps are those of the last tick.
    pub fn is_traced(&self, simulation: &Simulation) -> bool {
        self.traced == Some(simulation.ticks())
    }

    pub fn forget_trace(&mut self) {
        (self.steps, self.moves, self.traced) = Default::default();
    }

    pub fn before_tick(&mut self, simulation: &Simulation) {
        self.nodes = simulation.nodes(self.entity);
        self.recent.before_tick(simulation);
    }

    /// Takes its part of the trace of the tick that has just run.
    pub fn after_tick(&mut self, simulation: &Simulation, records: &[TraceRecord]) {
        let mut records =
            Vec::from_iter(records.iter().filter(|record| record.entity == self.entity).cloned());
        if self.traced.is_none_or(|traced| traced + 1 != simulation.ticks()) {
            self.forget_trace();
        }
        self.traced = Some(simulation.ticks());
        self.moves.note(&records);
        self.keep_standing_choices(&mut records);
        let labels = Labels::of(simulation).remembering(&self.recent);
        let steps = Vec::from_iter(records.into_iter().map(|record| Step::new(record, &labels)));
        // They are slow to get, and needed only in a tick in which something happens.
        if simulation.world().contains(self.entity)
            && (self.maps.is_empty() || !steps.iter().all(Step::is_about_a_node))
        {
            self.maps = simulation.maps_of(self.entity);
        }
        self.journal.note(&self.maps, &self.nodes, &steps);
        self.steps.extend(steps.into_iter().filter(Step::is_about_a_node));
    }

    /// A node that chooses only `every` so often is explained by its last choice, until the next.
    fn keep_standing_choices(&mut self, records: &mut Vec<TraceRecord>) {
        let is_resting = |record: &TraceRecord| record.event == TraceEvent::Barred(Bar::NotItsTurn);
        let resting: HashSet<_> =
            records.iter().filter(|record| is_resting(record)).map(|record| record.node.as_str()).collect();
        let kind = |record: &TraceRecord| (record.node, record.phase as u8, discriminant(&record.event));
        let renewed: HashSet<_> = records.iter().map(kind).collect();
        self.steps.retain(|Step { record, .. }| {
            record.phase == Phase::Decide
                && resting.contains(parent(record))
                && !is_resting(record)
                && !renewed.contains(&kind(record))
        });
        let explained: HashSet<_> = self.steps.iter().map(|step| parent(&step.record)).collect();
        records.retain(|record| !(is_resting(record) && explained.contains(record.node.as_str())));
    }
}

fn parent(record: &TraceRecord) -> &'static str {
    record.node.as_str().rsplit_once('/').map_or("", |(parent, _)| parent)
}
