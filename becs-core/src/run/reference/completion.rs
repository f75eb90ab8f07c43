//! When nodes finish, and what follows.

use super::calls::Interpreter;
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::load::On;
use crate::model::map::Rule;
use crate::run::engine::{RunsLeft, TraceEvent};

impl Interpreter<'_> {
    /// Moves one `sequence` or `fallback` on, or has one node report. Returns whether there was one.
    pub fn complete(&mut self) -> bool {
        for id in self.all_nodes_inside_out() {
            if !self.is_running(id) || self.state.active[&id].status != Status::Running {
                continue;
            }
            let calls = self.call_statuses(id);
            if !calls.contains(&Status::Failed) && self.advance(id) {
                return true;
            }
            let parts: Vec<_> = calls.into_iter().chain(self.rule_status(id)).collect();
            let runs_for_ever = parts.is_empty()
                && !(self.node(id).update.is_empty() && self.node(id).late_update.is_empty());
            if parts.contains(&Status::Failed) {
                self.report(id, Status::Failed);
                return true;
            }
            if !parts.contains(&Status::Running) && !runs_for_ever {
                self.report(id, Status::Done);
                return true;
            }
        }
        false
    }

    fn call_statuses(&self, id: NodeId) -> Vec<Status> {
        let finished = &self.state.active[&id].finished;
        self.node(id)
            .waits
            .iter()
            .map(|site| finished.get(site).copied().unwrap_or(Status::Running))
            .collect()
    }

    /// A child that repeats is never done, as far as its parent is concerned.
    fn child_status(&self, child: NodeId) -> Status {
        let status = self.state.active[&child].status;
        if status == Status::Done && self.node(child).repeat { Status::Running } else { status }
    }

    fn advance(&mut self, id: NodeId) -> bool {
        let through = match self.node(id).rule {
            Some(Rule::Sequence) => Status::Done,
            Some(Rule::Fallback) => Status::Failed,
            _ => return false,
        };
        let children = &self.node(id).children;
        let Some(index) = children.iter().position(|&child| self.is_active(child)) else { return false };
        if self.child_status(children[index]) != through || index + 1 == children.len() {
            return false;
        }
        self.cause = Cause::Finished(self.node(children[index]).path, through);
        self.exit(children[index]);
        self.enter_step(id, index + 1);
        true
    }

    fn rule_status(&self, id: NodeId) -> Option<Status> {
        let (node, children) = (self.node(id), self.active_children(id));
        let statuses: Vec<_> = children.iter().map(|&child| self.child_status(child)).collect();
        Some(match node.rule? {
            Rule::States => Status::done_if(children.iter().any(|&child| self.node(child).is_final)),
            Rule::Parallel if statuses.contains(&Status::Failed) => Status::Failed,
            Rule::Parallel => Status::done_if(
                statuses.contains(&Status::Done) && (node.any || !statuses.contains(&Status::Running)),
            ),
            // With no active child, the one whose turn it was could not be entered.
            Rule::Sequence | Rule::Fallback | Rule::Random => {
                statuses.first().copied().unwrap_or(Status::Failed)
            }
            Rule::Reflexes | Rule::Utility => Status::Running,
        })
    }

    fn report(&mut self, id: NodeId, status: Status) {
        let node = self.node(id);
        self.culprit = Some(id);
        self.activation(id).status = status;
        let left = self
            .activation(id)
            .words
            .get(&node.handlers.len())
            .and_then(|&word| RunsLeft(word).after(status));
        if let Some(RunsLeft(left)) = left {
            self.cause = Cause::Repeat;
            self.restart(id);
            self.activation(id).words.insert(node.handlers.len(), left);
            return;
        }
        self.note(id, TraceEvent::Finished(status));
        self.offer(Cause::Finished(node.path, status), |handler| match handler.on {
            On::Finished(watched, wanted) => watched == id && wanted == status,
            On::FinishedElsewhere(name, wanted) => node.aliases.contains(&name) && wanted == status,
            _ => false,
        });
    }
}
