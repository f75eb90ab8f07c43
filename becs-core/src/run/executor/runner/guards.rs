//! Asking the guards, which are the conditions of condition-only transitions, of most of a chunk's rows.

use super::Runner;
use super::calls::Targets;
use super::rows::for_each_yes;
use super::selection::Stimulus;
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Job};
use crate::load::Test;
use crate::run::engine::{CallReason, FastPaths};
use crate::run::executor::index::{Cursor, Index, RowMask};
use crate::run::executor::plan::{LoneGuard, Pass, Topics};

/// For one row in so many, going through all of a chunk's sets is quicker than reading each row's record.
pub const MANY: usize = 24;
/// A batch takes no more nodes once it has so many rows, so that its lists stay in the nearest cache.
const FULL_BATCH: usize = 2048;
/// With more, each has so few rows that finding its columns would cost more than it saves.
pub const MOST_SETS_TO_LOOK_AHEAD: u32 = 512;

/// Lone guards of one function that have yet to be asked. Nodes that have few rows each share the cost of a batch.
#[derive(Default)]
pub struct GuardBatch {
    rows: Vec<u16>,
    jobs: Vec<Job>,
    nodes: Vec<Guarded>,
    /// The rows to ask, unless that is all.
    subset: RowMask,
}

#[derive(Clone, Copy)]
struct Guarded {
    position: u32,
    node: NodeId,
    guard: LoneGuard,
    /// Where its rows end.
    end: usize,
}

impl GuardBatch {
    pub fn fit(&mut self, rows: usize) {
        self.subset.fit(rows);
    }
}

impl Runner<'_> {
    /// Fires the condition-only transitions of some rows, or of all.
    pub(super) fn offer_guards(&mut self, rows: Option<&[u16]>) {
        if !self.index.passes.contains(Pass::GUARDS) {
            return;
        }
        self.cause = Cause::Condition;
        if let Some(rows) = rows.filter(|rows| rows.len() * MANY < self.len as usize) {
            self.scratch.fast_paths |= FastPaths::GUARDS_BY_RECORD;
            self.for_each_listener(Topics::GUARD, rows, &|this, id, rows| {
                let (node, plan) = this.node(id);
                let sets = &this.planned.plan.map(node.map).sets.all;
                let guard = plan.sets.running.and_then(|set| sets[set as usize].lone_guard);
                this.ask_guards(id, guard, |_, _, out| out.extend_from_slice(rows));
            });
        } else {
            rows.into_iter().flatten().for_each(|&row| self.scratch.guards.subset.insert(row));
            self.scratch.fast_paths.set_if(rows.is_some(), FastPaths::GUARDS_BY_INDEX);
            let mut cursor = Cursor::default();
            while let Some((attachment, set, definition)) =
                self.index.next(self.planned.plan, Pass::GUARDS, &mut cursor)
            {
                self.go_to(attachment.position());
                self.ask_guards(definition.node, definition.lone_guard, |index, subset, out| match rows {
                    None => index.list(attachment, set, out),
                    Some(_) => {
                        _ = index.set(attachment, set).inspect(|set| set.rows.list_within(subset, out))
                    }
                });
            }
            self.scratch.guards.subset.clear();
        }
        self.ask_batch();
        self.fire_selection();
    }

    /// Asks a node's guards, now or with the batch, of the rows that `list` appends.
    #[inline]
    fn ask_guards(
        &mut self,
        node: NodeId,
        guard: Option<LoneGuard>,
        list: impl FnOnce(&mut Index, &RowMask, &mut Vec<u16>),
    ) {
        let (guard, position) = (guard.filter(|_| !self.is_traced()), self.states.position);
        let joins = |last: &Guarded| guard.is_some_and(|guard| guard.kind == last.guard.kind);
        if self.scratch.guards.nodes.last().is_some_and(|last| last.end >= FULL_BATCH || !joins(last)) {
            self.ask_batch();
            self.go_to(position);
        }
        let GuardBatch { rows, jobs, nodes, subset } = &mut self.scratch.guards;
        let Some(guard) = guard else {
            let mut rows = self.pools.rows.take();
            list(self.index, subset, &mut rows);
            return self.ask(node, Stimulus::Guards, &rows);
        };
        let start = rows.len();
        list(self.index, subset, rows);
        if rows.len() > start {
            Job::listed(guard.site, self.first, start as u32, (rows.len() - start) as u32).split(rows, jobs);
            nodes.push(Guarded { position, node, guard, end: rows.len() });
        }
    }

    fn ask_batch(&mut self) {
        let mut batch = std::mem::take(&mut self.scratch.guards);
        self.select_from(&batch);
        batch.rows.clear();
        batch.jobs.clear();
        batch.nodes.clear();
        self.scratch.guards = batch;
    }

    fn select_from(&mut self, GuardBatch { rows, jobs, nodes, .. }: &GuardBatch) {
        let Some(first) = nodes.first() else { return };
        self.scratch.fast_paths.set_if(nodes.len() > 1, FastPaths::SHARED_GUARDS);
        self.gather_for_caller(first.guard.site, rows, Targets::None);
        self.scratch.caller.call(
            self.shared.env,
            jobs,
            rows,
            self.shared.records.get(),
            CallReason::new(self.cause),
        );
        let mut yeses = self.pools.indices.take();
        for_each_yes(&self.scratch.caller.results.answers, |position| yeses.push(position as u32));

        let (mut rest, mut later) = (&yeses[..], &nodes[..]);
        while let Some(&next) = rest.first() {
            later = &later[later.iter().take_while(|node| node.end <= next as usize).count()..];
            let Guarded { position, node, guard, end } = later[0];
            let own = rest.split_off(..rest.partition_point(|&yes| (yes as usize) < end)).unwrap_or_default();
            let mut enabled = self.pools.rows.filled(own.iter().map(|&yes| rows[yes as usize]));
            self.go_to(position);
            let found = self.clear_way(&self.node(node).1.transitions[guard.handler as usize], &mut enabled);
            if !enabled.is_empty() {
                self.select(node, guard.handler as usize, &enabled, found);
            }
        }
    }

    /// Has the guards load their columns for the chunk that is likely to come next.
    pub(super) fn look_ahead_of_guards(&mut self) {
        if self.table.len() < self.shared.lookahead_from
            || self.index.occupied_sets() > MOST_SETS_TO_LOOK_AHEAD
        {
            return;
        }
        let (mut calls, mut is_listed) = (self.pools.calls.take(), false);
        self.sweep(Pass::GUARDS, |this, set, definition| {
            let rows =
                this.index.set(this.attachment(definition.node), set).map_or(0, |set| set.rows.len() as u32);
            is_listed |= rows < this.len;
            for handler in this.node(definition.node).0.handlers.iter().filter(|handler| handler.is_guard()) {
                if let Some(Test::Call(site)) = handler.when {
                    calls.push((site, rows));
                }
            }
        });
        self.scratch.look_ahead(self.shared, self.first, self.len, is_listed, calls.iter().copied());
    }
}
