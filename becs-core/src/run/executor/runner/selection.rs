//! Which handlers take a stimulus, by SCXML's algorithm.
//!
//! That offers it to each active leaf and then upwards, until a handler takes it. Here each node is asked once, after
//! all below it, on the rows where some leaf has got that far. Conditions only read, so the same handlers are found;
//! they are then put in the order of the leaves that reached them.

use std::cmp::Reverse;
use std::ops::Range;

use super::Runner;
use super::entries::EntryTargets;
use super::rows::Rows;
use crate::base::ids::{MapId, NodeId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{Cause, Status};
use crate::load::{HandlerDef, On};
use crate::model::input::{Action, Edge};
use crate::model::map::Rule;
use crate::run::executor::map_state::SlotValue;
use crate::run::executor::plan::{PlannedProgram, Topics};

const NONE: u32 = u32::MAX;

type Visit<'v, 'a> = dyn Fn(&mut Runner<'a>, NodeId, &[u16]) + 'v;

#[derive(Clone, Copy)]
pub enum Stimulus {
    /// The condition-only transitions.
    Guards,
    Event(Symbol),
    Input(Action, Edge),
    Finished(NodeId, Status),
}

impl Stimulus {
    #[inline]
    pub fn topics(self, planned: PlannedProgram<'_>) -> Topics {
        match self {
            Self::Guards => Topics::GUARD,
            Self::Event(name) => Topics::event(name),
            Self::Input(action, edge) => Topics::input(action, edge),
            Self::Finished(id, _) => planned.plan.node(id).topics.finish,
        }
    }

    #[inline]
    fn cause(self, planned: PlannedProgram<'_>) -> Cause {
        match self {
            Self::Guards => Cause::Condition,
            Self::Event(name) => Cause::Event(name),
            Self::Input(action, edge) => Cause::Input(action, edge),
            Self::Finished(id, status) => Cause::Finished(planned.program.node(id).path, status),
        }
    }

    #[inline]
    fn is_heard(self, planned: PlannedProgram<'_>, handler: &HandlerDef) -> bool {
        match (self, &handler.on) {
            (Self::Guards, _) => handler.is_guard(),
            (Self::Event(name), on) => on.hears(name),
            (Self::Input(action, edge), &On::Input(own, wanted)) => (action, edge) == (own, wanted),
            (Self::Finished(id, status), &On::Finished(watched, wanted)) => (id, status) == (watched, wanted),
            (Self::Finished(id, status), On::FinishedElsewhere(name, wanted)) => {
                status == *wanted && planned.program.node(id).aliases.contains(name)
            }
            _ => false,
        }
    }
}

/// A handler, and the rows on which it is enabled.
#[derive(Clone)]
pub struct Firing {
    /// The position of its map, and the leaf that reached it or a node that sorts as that does.
    pub order: (u32, NodeId),
    pub source: NodeId,
    pub handler: usize,
    /// Its place in [`Selection::rows`].
    pub rows: Range<usize>,
    pub found: EntryTargets,
}

/// The handlers that are enabled so far.
#[derive(Default)]
pub struct Selection {
    pub firings: Vec<Firing>,
    pub rows: Vec<u16>,
    /// For each of `rows`: its firing, and the same row's place before it.
    pub links: Vec<(u32, u32)>,
    /// By row: its last place in `rows`.
    pub last: Vec<u32>,
    /// For each trace record made meanwhile: where it would be had the nodes been asked leaf by leaf.
    trace_order: Vec<(u32, NodeId, Reverse<NodeId>)>,
}

impl Selection {
    pub fn fit(&mut self, rows: usize) {
        self.last.resize(rows, NONE);
    }

    /// A row's places in `rows`, each with its firing, the latest first.
    #[inline]
    pub fn of(&self, row: u16) -> impl Iterator<Item = (usize, &Firing)> {
        let mut next = self.last[usize::from(row)] as usize;
        std::iter::from_fn(move || {
            let &(firing, previous) = self.links.get(next)?;
            Some((std::mem::replace(&mut next, previous as usize), &self.firings[firing as usize]))
        })
    }

    pub fn add(
        &mut self,
        order: (u32, NodeId),
        source: NodeId,
        handler: usize,
        rows: &[u16],
        found: EntryTargets,
    ) {
        let (firing, start, last) = (self.firings.len() as u32, self.rows.len(), &mut self.last[..]);
        self.rows.extend_from_slice(rows);
        let link =
            |(place, &row): (u32, &u16)| (firing, std::mem::replace(&mut last[usize::from(row)], place));
        self.links.extend((start as u32..).zip(rows).map(link));
        self.firings.push(Firing { order, source, handler, rows: start..self.rows.len(), found });
    }

    /// Leaves only `firings` and `rows`.
    pub fn unlink(&mut self) {
        self.rows.iter().for_each(|&row| self.last[usize::from(row)] = NONE);
        self.links.clear();
    }
}

impl<'a> Runner<'a> {
    /// Offers a stimulus to rows that have maps, and fires the handlers that take it.
    pub(super) fn offer(&mut self, stimulus: Stimulus, rows: &[u16]) {
        let topics = stimulus.topics(self.planned);
        if self.index.topics.meet(topics) && !rows.is_empty() {
            self.cause = stimulus.cause(self.planned);
            self.for_each_listener(topics, rows, &|this, id, rows| this.ask(id, stimulus, rows));
            self.fire_selection();
        }
    }

    /// The same, for a stimulus that only the present map listens for. Its root is running.
    pub(super) fn offer_to_map(&mut self, map: MapId, stimulus: Stimulus, rows: &[u16]) {
        self.cause = stimulus.cause(self.planned);
        let (root, topics) = (self.planned.program.map(map).root, stimulus.topics(self.planned));
        self.visit_listeners(root, topics, rows, &|this, id, rows| this.ask(id, stimulus, rows));
        self.fire_selection();
    }

    /// Visits the running nodes that may listen for these topics, each after those below it, with their rows.
    pub(super) fn for_each_listener(&mut self, topics: Topics, rows: &[u16], visit: &Visit<'_, 'a>) {
        self.for_each_map(rows, |this, map, is_running, rows| {
            if is_running {
                this.visit_listeners(this.planned.program.map(map).root, topics, rows, visit);
            }
        });
    }

    fn visit_listeners(&mut self, id: NodeId, topics: Topics, rows: &[u16], visit: &Visit<'_, 'a>) {
        let ((node, plan), states) = (self.node(id), self.states);
        if plan.topics.below.meet(topics) && node.rule == Some(Rule::Parallel) {
            for &child in &node.children {
                let (_, plan) = self.node(child);
                if plan.topics.all().meet(topics) {
                    let running = self.pools.filter(rows, |row| states.get(row).is_running(plan));
                    self.visit_listeners(child, topics, &running, visit);
                }
            }
        } else if plan.topics.below.meet(topics) {
            for (child, value, rows) in self.by_child(id, rows, SlotValue::FROZEN).iter() {
                if let Some(child) = child.filter(|_| !value.has(SlotValue::FROZEN)) {
                    self.visit_listeners(child, topics, rows, visit);
                }
            }
        }
        if plan.topics.own.meet(topics) {
            visit(self, id, rows);
        }
    }

    /// Selects, on each row that the stimulus gets this far on, the node's first handler that is enabled.
    pub(super) fn ask(&mut self, id: NodeId, stimulus: Stimulus, rows: &[u16]) {
        let ((node, plan), planned, traced) =
            (self.node(id), self.planned, self.scratch.caller.trace_mut().len());
        let is_below_taken = !plan.topics.below.is_empty() && !self.scratch.selection.rows.is_empty();
        let mut open: Option<Rows<'a>> =
            is_below_taken.then(|| self.pools.filter(rows, |row| self.is_reached(id, row)));
        let mut taken: Option<Rows<'a>> = None;
        for (index, _) in
            node.handlers.iter().enumerate().filter(|(_, handler)| stimulus.is_heard(planned, handler))
        {
            if let Some(taken) = taken.take() {
                open = Some(self.pools.without(open.as_deref().map_or(rows, Vec::as_slice), &taken));
            }
            let rows = open.as_deref().map_or(rows, Vec::as_slice);
            if rows.is_empty() {
                break;
            }
            let (enabled, found) = self.enable(id, index, rows);
            if !enabled.is_empty() {
                self.select(id, index, &enabled, found);
                taken = Some(enabled);
            }
        }
        if self.is_traced() {
            self.order_trace(id, traced);
        }
    }

    pub(super) fn select(&mut self, id: NodeId, handler: usize, rows: &[u16], found: EntryTargets) {
        let position = self.states.position;
        if !self.node(id).1.has_regions {
            return self.scratch.selection.add((position, id), id, handler, rows, found);
        }
        for (leaf, rows) in
            self.pools.split(rows, |row| self.first_leaf_to_reach(id, row).unwrap_or(id).0).iter()
        {
            self.scratch.selection.add((position, NodeId(leaf)), id, handler, rows, found);
        }
    }

    /// Whether the stimulus gets past the nodes below one.
    #[inline]
    fn is_reached(&self, id: NodeId, row: u16) -> bool {
        // Those were the last to be asked.
        let latest = self.scratch.selection.of(row).next();
        latest.is_none_or(|(_, firing)| !self.planned.program.contains(id, firing.source))
            || (self.node(id).1.has_regions && self.first_leaf_to_reach(id, row).is_some())
    }

    fn first_leaf_to_reach(&self, id: NodeId, row: u16) -> Option<NodeId> {
        let mut children = self.states.get(row).active_children(self.planned, id).peekable();
        if children.peek().is_none() {
            return Some(id);
        }
        let has_taken = |child| self.scratch.selection.of(row).any(|(_, firing)| firing.source == child);
        children.filter(|&child| !has_taken(child)).find_map(|child| self.first_leaf_to_reach(child, row))
    }

    /// Notes where the records that asking a node has made belong.
    #[cold]
    fn order_trace(&mut self, id: NodeId, from: usize) {
        for index in from..self.scratch.caller.trace_mut().len() {
            let row = self.shared.env.frame.view.locate(self.scratch.caller.trace_mut()[index].entity);
            let leaf =
                row.and_then(|row| self.first_leaf_to_reach(id, (row.index - self.first.index) as u16));
            self.scratch.selection.trace_order.push((self.states.position, leaf.unwrap_or(id), Reverse(id)));
        }
    }

    #[inline]
    pub(super) fn fire_selection(&mut self) {
        let order = &mut self.scratch.selection.trace_order;
        if !order.is_empty() {
            let trace = self.scratch.caller.trace_mut();
            let records = trace.split_off(trace.len() - order.len());
            let mut records = Vec::from_iter(order.drain(..).zip(records));
            records.sort_by_key(|&(order, _)| order);
            trace.extend(records.into_iter().map(|(_, record)| record));
        }
        self.resolve_conflicts();
        self.take_selection();
    }
}
