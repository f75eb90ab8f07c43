//! Finishing nodes, and moving `sequence` and `fallback` on.

use super::{Asking, Planner};
use crate::behavior::{Cause, Status};
use crate::engine::TraceEvent;
use crate::executor::config::Situation;
use crate::executor::step::Op;
use crate::ids::NodeId;
use crate::map::Rule;
use crate::program::On;

pub enum Completion {
    /// The node is to report this status.
    Report(NodeId, Status),
    /// This child is through, and its parent moves on.
    Advance(NodeId),
}

/// The innermost, and then the first, thing that is waiting to be completed.
pub fn next_completion(situation: &Situation<'_>) -> Option<Completion> {
    let mut nodes = situation.running();
    nodes.retain(|node| situation.state.active[node].status == Status::Running);
    nodes.sort_by_key(|&node| situation.inside_out(node));
    nodes.into_iter().find_map(|node| situation.completion(node))
}

impl Situation<'_> {
    /// Sorts nodes in written order, but children before their parents.
    pub(super) fn inside_out(&self, id: NodeId) -> [u32; 3] {
        [self.map_position(id) as u32, self.node(id).end.0, !id.0]
    }

    /// How a child stands for its parent, to which one that repeats is never done.
    fn standing(&self, child: NodeId) -> Status {
        match self.state.active[&child].status {
            Status::Done if self.node(child).repeat => Status::Running,
            status => status,
        }
    }

    fn completion(&self, id: NodeId) -> Option<Completion> {
        let node = self.node(id);
        let calls =
            combine(node.waits.iter().map(|site| self.state.finished.get(site).copied().unwrap_or_default()));
        let child = self.active_child(id);
        let rule = match node.rule {
            _ if calls == Status::Failed => Status::Failed,
            None => Status::done_if(
                !node.waits.is_empty() || (node.update.is_empty() && node.late_update.is_empty()),
            ),
            Some(Rule::Reflexes | Rule::Utility) => Status::Running,
            Some(Rule::States) => Status::done_if(child.is_some_and(|child| self.node(child).is_final)),
            Some(Rule::Parallel) => {
                let children = node
                    .children
                    .iter()
                    .filter(|&&child| self.is_active(child))
                    .map(|&child| self.standing(child));
                match combine(children.clone()) {
                    Status::Running if node.any => {
                        Status::done_if(children.clone().any(|status| status == Status::Done))
                    }
                    Status::Done => Status::done_if(child.is_some()),
                    status => status,
                }
            }
            Some(rule @ (Rule::Sequence | Rule::Fallback)) => {
                let Some(child) = child else { return Some(Completion::Report(id, Status::Failed)) };
                let moves_on = if rule == Rule::Sequence { Status::Done } else { Status::Failed };
                if self.standing(child) == moves_on && node.children.last() != Some(&child) {
                    return Some(Completion::Advance(child));
                }
                self.standing(child)
            }
        };
        let status = combine([calls, rule]);
        (status != Status::Running).then_some(Completion::Report(id, status))
    }
}

/// `Failed` if any has failed, and `Done` if all are.
fn combine(statuses: impl IntoIterator<Item = Status>) -> Status {
    statuses.into_iter().fold(Status::Done, |all, one| match (all, one) {
        (Status::Failed, _) | (_, Status::Failed) => Status::Failed,
        (Status::Done, Status::Done) => Status::Done,
        _ => Status::Running,
    })
}

impl Planner<'_> {
    pub(super) fn complete(&mut self) -> Asking {
        match next_completion(self) {
            None => Ok(()),
            Some(Completion::Advance(child)) => {
                self.cause = Cause::Finished(self.node(child).path, self.state.active[&child].status);
                self.exit(child);
                self.enter_after(child)
            }
            Some(Completion::Report(id, status)) => {
                let node = self.node(id);
                self.fired = Some(id);
                self.state.active.entry(id).and_modify(|active| active.status = status);
                self.ops.push(Op::Note(id, TraceEvent::Finished(status)));
                self.fire(Cause::Finished(node.path, status), |handler| match handler.on {
                    On::Finished(watched, wanted) => (watched, wanted) == (id, status),
                    On::FinishedElsewhere(alias, wanted) => wanted == status && node.aliases.contains(&alias),
                    _ => false,
                })
            }
        }
    }

    /// Enters what follows a child of `sequence` or `fallback`.
    pub(super) fn enter_after(&mut self, child: NodeId) -> Asking {
        let Some(parent) = self.node(child).parent.map(|parent| self.node(parent)) else { return Ok(()) };
        let later = &parent.children[parent.children.partition_point(|&sibling| sibling <= child)..];
        self.enter_first(if parent.rule == Some(Rule::Sequence) {
            &later[..later.len().min(1)]
        } else {
            later
        })
    }
}
