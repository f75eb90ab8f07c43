//! Exiting nodes.

use super::Runner;
use crate::base::ids::NodeId;
use crate::behavior::call::{Command, CommandKind, Status};
use crate::model::map::{History, Rule};
use crate::run::engine::TraceEvent;
use crate::run::executor::map_state::{MapState, SlotValue};
use crate::run::executor::plan::PlannedProgram;

impl Runner<'_> {
    /// Exits a node that is active on all the rows, from the inside out. So is `known`, which is it or lies below.
    pub(super) fn exit(&mut self, id: NodeId, rows: &[u16], known: NodeId) {
        if rows.is_empty() {
            return;
        }
        self.forget_pauses(id, rows);
        if self.node(id).1.has_history {
            rows.iter().for_each(|&row| remember(self.planned, self.states.get(row), id));
        }
        self.exit_subtree(id, rows, known);
    }

    pub(super) fn exit_children(&mut self, id: NodeId, rows: &[u16], known: NodeId) {
        self.for_each_child_backwards(id, rows, known, Self::exit);
    }

    #[inline]
    fn for_each_child_backwards(
        &mut self,
        id: NodeId,
        rows: &[u16],
        known: NodeId,
        visit: impl Fn(&mut Self, NodeId, &[u16], NodeId),
    ) {
        let ((node, _), states) = (self.node(id), self.states);
        match (node.rule, self.planned.child_towards(id, known)) {
            (None, _) => {}
            (Some(Rule::Parallel), towards) => {
                for (index, &child) in node.children.iter().enumerate().rev() {
                    let (_, plan) = self.node(child);
                    let active = self.pools.filter(rows, |row| states.get(row).is_active(plan));
                    if !active.is_empty() {
                        visit(self, child, &active, if towards == Some(index) { known } else { child });
                    }
                }
            }
            (_, Some(index)) => visit(self, node.children[index], rows, known),
            (_, None) => {
                for (child, _, rows) in self.by_child(id, rows, 0).iter() {
                    child.into_iter().for_each(|child| visit(self, child, rows, child));
                }
            }
        }
    }

    fn exit_subtree(&mut self, id: NodeId, rows: &[u16], known: NodeId) {
        let ((node, plan), states) = (self.node(id), self.states);
        self.for_each_child_backwards(id, rows, known, Self::exit_subtree);
        self.begin(id, rows, TraceEvent::Exited);
        if !node.exit.steps.is_empty() {
            for (status, rows) in self.split_by_slot(rows, plan.layout.slot, SlotValue::STATUS).iter() {
                self.call_all(id, &node.exit.steps, rows, SlotValue(status).status());
            }
        }
        if node.may_own {
            for &row in rows {
                let command = Command { source: Some(self.entity(row)), kind: CommandKind::Release(id) };
                self.scratch.caller.outbox().commands.push(command);
            }
        }
        if plan.rests {
            let now = self.shared.now();
            rows.iter().for_each(|&row| states.get(row).write(plan.layout.rest, now));
        }
        for at in node.waits.iter().filter_map(|&site| self.planned.plan.site(site).status) {
            rows.iter().for_each(|&row| states.get(row).set_call_status(at, Status::Running));
        }
        rows.iter().for_each(|&row| states.get(row).set_slot(plan.layout.slot, SlotValue::EMPTY));
        self.index_exit(id, rows);
    }
}

/// Notes where the nodes of an active subtree that remember are being left, before any of them exits.
fn remember(planned: PlannedProgram<'_>, state: MapState<'_>, id: NodeId) {
    if let Some(depth) = planned.program.node(id).remembers {
        state.clear_places(planned, id);
        add_places(planned, state, id, id, depth);
    }
    let below = state.active_children(planned, id).filter(|&child| planned.plan.node(child).has_history);
    below.for_each(|child| remember(planned, state, child));
}

/// Other rules than `states` and `parallel` always start afresh.
fn add_places(planned: PlannedProgram<'_>, state: MapState<'_>, owner: NodeId, id: NodeId, depth: History) {
    for child in state.active_children(planned, id) {
        let resumes = matches!(planned.program.node(child).rule, Some(Rule::States | Rule::Parallel));
        if depth == History::Deep && resumes && state.active_children(planned, child).next().is_some() {
            add_places(planned, state, owner, child, depth);
        } else {
            state.add_place(planned, owner, child);
        }
    }
}
