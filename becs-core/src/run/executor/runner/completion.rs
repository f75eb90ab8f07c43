//! When nodes finish, and what follows.
//!
//! Whatever may make a node finish puts it on its row's agenda, so nothing ever looks through all of a row's nodes.

use super::Runner;
use super::selection::Stimulus;
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::model::map::Rule;
use crate::run::engine::TraceEvent;
use crate::run::executor::map_state::MapState;
use crate::run::executor::plan::{Pass, PlannedProgram, is_done_on_entry};

/// A node, and its status or its child's.
#[derive(Clone, Copy)]
pub enum Completion {
    /// The node is to report.
    Report(NodeId, Status),
    /// This child is through, and its `sequence` or `fallback` moves on.
    Advance(NodeId),
}

impl Completion {
    /// A small number, by which rows are grouped.
    #[inline]
    fn key(self) -> u32 {
        match self {
            Self::Report(id, status) => id.0 * 3 + u32::from(status == Status::Done),
            Self::Advance(id) => id.0 * 3 + 2,
        }
    }

    fn of(key: u32) -> Self {
        match (NodeId(key / 3), key % 3) {
            (id, 0) => Self::Report(id, Status::Failed),
            (id, 1) => Self::Report(id, Status::Done),
            (id, _) => Self::Advance(id),
        }
    }
}

/// What a node is waiting to have done, if it is running and has not reported.
#[inline]
pub fn completion(planned: PlannedProgram<'_>, state: MapState<'_>, id: NodeId) -> Option<Completion> {
    let (node, plan) = planned.node(id);
    if !state.is_running(plan) || state.slot(plan.layout.slot).status() != Status::Running {
        return None;
    }
    let calls = node.waits.iter().filter_map(|&site| planned.plan.site(site).status);
    let calls = combine(calls.map(|at| state.call_status(at)));
    // To its parent, a child that repeats is never done.
    let standing = |child: NodeId| match (
        planned.node(child),
        state.slot(planned.plan.node(child).layout.slot).status(),
    ) {
        ((child, _), Status::Done) if child.repeat => Status::Running,
        (_, status) => status,
    };
    let children = || state.active_children(planned, id);
    let rule = match node.rule {
        _ if calls == Status::Failed => Status::Failed,
        None => Status::done_if(!node.waits.is_empty() || is_done_on_entry(node)),
        Some(Rule::Reflexes | Rule::Utility) => Status::Running,
        Some(Rule::States) => Status::done_if(children().any(|child| planned.program.node(child).is_final)),
        Some(Rule::Parallel) => match combine(children().map(standing)) {
            Status::Running if !node.any => Status::Running,
            Status::Failed => Status::Failed,
            _ => Status::done_if(children().any(|child| standing(child) == Status::Done)),
        },
        Some(rule @ (Rule::Sequence | Rule::Fallback | Rule::Random)) => {
            // With no active child, the one whose turn it was could not be entered.
            let Some(child) = children().next() else { return Some(Completion::Report(id, Status::Failed)) };
            if rule != Rule::Random
                && standing(child) == moves_on(rule)
                && node.children.last() != Some(&child)
            {
                return Some(Completion::Advance(child));
            }
            standing(child)
        }
    };
    let status = combine([calls, rule]);
    (status != Status::Running).then_some(Completion::Report(id, status))
}

#[inline]
fn moves_on(rule: Rule) -> Status {
    if rule == Rule::Sequence { Status::Done } else { Status::Failed }
}

/// `Failed` if any has failed, and `Done` if all are.
#[inline]
fn combine(statuses: impl IntoIterator<Item = Status>) -> Status {
    statuses.into_iter().fold(Status::Done, |all, one| match (all, one) {
        (Status::Failed, _) | (_, Status::Failed) => Status::Failed,
        (Status::Done, Status::Done) => Status::Done,
        _ => Status::Running,
    })
}

impl Runner<'_> {
    /// Has a node looked at when the rows next settle.
    #[inline]
    pub(super) fn may_finish(&mut self, id: NodeId, rows: &[u16]) {
        let (_, plan) = self.node(id);
        if plan.can_finish && !rows.is_empty() {
            self.scratch.finishes.add((self.states.position, plan.rank), rows);
        }
    }

    /// Puts on the agenda what has come up since the last `decide`.
    pub(super) fn collect_finishes(&mut self) {
        self.sweep(Pass::FINISH, |this, set, definition| {
            let rows = this.members(definition.node, set);
            this.leave(definition.node, Some(set), &rows);
            this.may_finish(definition.node, &rows);
            this.unsettle(&rows, |_| None);
        });
    }

    /// Keeps for the next `decide` what a loop that was cut has left on the agenda.
    pub(super) fn postpone_finishes(&mut self) {
        for row in (0..self.len).map(|row| row as u16) {
            if self.scratch.finishes.is_empty() {
                return;
            }
            while let Some((position, rank)) = self.scratch.finishes.pop(row) {
                let id = self.planned.plan.inside_out[rank as usize];
                self.go_to(position);
                self.join(id, self.node(id).1.sets.finishing, &[row]);
            }
        }
    }

    /// On each row, moves one `sequence` or `fallback` on or has one node report: the innermost, and then the first.
    pub(super) fn complete(&mut self, rows: &[u16]) {
        let (planned, states, agenda) = (self.planned, self.states, &mut self.scratch.finishes);
        let rows = self.pools.filter(rows, |row| {
            while let Some((position, rank)) = agenda.pop(row) {
                let (state, id) = (states.at(position).get(row), planned.plan.inside_out[rank as usize]);
                if let Some(completion) = completion(planned, state, id) {
                    agenda.current[usize::from(row)] = (position, completion.key());
                    return true;
                }
            }
            false
        });
        self.for_each_item(
            &rows,
            |this| &this.scratch.finishes,
            |this, key, rows| match Completion::of(key) {
                Completion::Report(id, status) => this.report(id, status, rows),
                Completion::Advance(child) => this.advance(child, rows),
            },
        );
    }

    fn advance(&mut self, child: NodeId, rows: &[u16]) {
        let (node, _) = self.node(child);
        let Some(rule) = node.parent.and_then(|parent| self.node(parent).0.rule) else { return };
        self.cause = Cause::Finished(node.path, moves_on(rule));
        self.exit(child, rows, child);
        self.enter_after(child, rows);
    }

    /// Enters what follows a child of `sequence` or `fallback`.
    pub(super) fn enter_after(&mut self, child: NodeId, rows: &[u16]) {
        let parent = self.node(child).0.parent;
        if let Some((parent, index)) =
            parent.and_then(|parent| Some((parent, self.planned.child_towards(parent, child)?)))
        {
            self.enter_step(parent, index + 1, rows);
        }
    }

    fn report(&mut self, id: NodeId, status: Status, rows: &[u16]) {
        let (node, plan) = self.node(id);
        self.unsettle(rows, |_| Some(id));
        for state in rows.iter().map(|&row| self.states.get(row)) {
            state.set_slot(plan.layout.slot, state.slot(plan.layout.slot).with_status(status));
        }
        let last = node.counts_runs().then(|| self.run_again(id, status, rows));
        let rows = last.as_deref().map_or(rows, Vec::as_slice);
        if rows.is_empty() {
            return;
        }
        self.note(id, rows, || TraceEvent::Finished(status));
        let repeats = node.repeat && status == Status::Done;
        self.join(id, plan.sets.repeating.filter(|_| repeats), rows);
        node.parent.inspect(|&parent| self.join(parent, self.node(parent).1.sets.urgent, rows));
        let follows = |&parent: &NodeId| {
            matches!(
                self.node(parent).0.rule,
                Some(Rule::Parallel | Rule::Sequence | Rule::Fallback | Rule::Random)
            )
        };
        if let Some(parent) = node.parent.filter(|parent| !repeats && follows(parent)) {
            self.may_finish(parent, rows);
        }
        if plan.topics.is_heard_elsewhere {
            self.offer(Stimulus::Finished(id, status), rows);
        } else if !plan.topics.finish.is_empty() {
            self.offer_to_map(node.map, Stimulus::Finished(id, status), rows);
        }
    }
}
