//! Entering and exiting nodes.

use super::{Asking, Planner};
use crate::behavior::{Cause, Status};
use crate::engine::{Bar, TraceEvent};
use crate::executor::config::{Active, Staged};
use crate::executor::step::{Aim, Op, Question};
use crate::ids::{MapId, NodeId};
use crate::map::{History, Rule};
use crate::program::On;

impl Planner<'_> {
    pub(super) fn enter_maps(&mut self) -> Asking {
        self.cause = Cause::Added;
        for root in self.roots() {
            if !self.is_active(root) && !self.is_frozen(root) {
                self.try_enter(root)?;
            }
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, map: Option<MapId>) {
        self.cause = if map.is_some() { Cause::Removed } else { Cause::Despawned };
        for root in self.roots().into_iter().rev() {
            if map.is_none_or(|map| self.node(root).map == map) {
                self.exit(root);
            }
        }
    }

    pub(super) fn is_off(&mut self, id: NodeId) -> bool {
        let is_off = self.state.off.contains_key(&id);
        if is_off {
            self.bar(id, Bar::SwitchedOff);
        }
        is_off
    }

    /// Whether a node can be entered. If it has a target, that is staged.
    pub(super) fn admits(&mut self, id: NodeId, staged: &mut Staged) -> Asking<bool> {
        if self.is_off(id) {
            return Ok(false);
        }
        if let Some(search) = self.search(id, staged) {
            let register = self.register();
            staged.push((id, Aim::Staged(register)));
            return self.ask(Question::Finds { search, register });
        }
        match &self.node(id).when {
            Some(test) => self.ask(Question::Holds(self.check(test), self.aim(Some(id), staged))),
            None => Ok(true),
        }
    }

    /// Whether an active node could be entered with the target that it has.
    pub(super) fn qualifies(&mut self, id: NodeId) -> Asking<bool> {
        match self.search(id, &Staged::new()).filter(|_| self.node(id).holds_target()) {
            Some(search) => self.ask(Question::Keeps { search, slot: self.slots(id).target }),
            None => self.admits(id, &mut Staged::new()),
        }
    }

    pub(super) fn try_enter(&mut self, id: NodeId) -> Asking<bool> {
        let mut staged = Staged::new();
        let admitted = self.admits(id, &mut staged)?;
        if admitted {
            self.enter(id, &[], &staged)?;
        }
        Ok(admitted)
    }

    /// Enters the first of `candidates` that can be.
    pub(super) fn enter_first(&mut self, candidates: &[NodeId]) -> Asking {
        for &candidate in candidates {
            if self.try_enter(candidate)? {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn restart(&mut self, id: NodeId) -> Asking {
        self.exit(id);
        self.enter(id, &[], &vec![(id, Aim::Held(self.slots(id).target))])
    }

    /// Enters a node, and below it the way to those `goals` that lie there.
    pub(super) fn enter(&mut self, id: NodeId, goals: &[NodeId], staged: &Staged) -> Asking {
        let (node, slots) = (self.node(id), self.slots(id));
        if node.holds_target() {
            let from = staged
                .iter()
                .find(|(node, _)| *node == id)
                .map_or_else(|| self.find_target(id), |&(_, aim)| aim);
            self.ops.push(Op::SetTarget { slot: slots.target, from });
        }
        self.mark(id, TraceEvent::Entered(self.cause));
        let fresh = node.every > 1 && matches!(node.rule, Some(Rule::Reflexes | Rule::Utility));
        self.state.active.insert(id, Active { fresh, ..Active::default() });
        if node.is_timed() {
            self.ops.push(Op::ResetClock(slots.entered));
        }
        if self.is_frozen(id) {
            self.flip_clocks(id);
        }
        for &site in &node.memories {
            let slot = self.memory_slot(site);
            self.ops.extend(slot.map(|slot| Op::ResetMemory { slot, site }));
        }
        self.call(&node.enter, Status::Running);
        let watched = node.handlers.iter().filter_map(|handler| match &handler.on {
            On::Changed(watched) => Some(watched.clone()),
            _ => None,
        });
        self.ops.extend(watched.zip(slots.shadows..).map(|(watched, slot)| Op::Shadow { slot, watched }));
        self.enter_children(id, goals, staged)
    }

    /// For a node that is entered whether or not it has a target.
    fn find_target(&mut self, id: NodeId) -> Aim {
        let Some(search) = self.search(id, &Staged::new()) else { return Aim::Nothing };
        let register = self.register();
        self.ops.push(Op::Find { search, register, cause: self.cause });
        Aim::Staged(register)
    }

    pub(super) fn enter_children(&mut self, id: NodeId, goals: &[NodeId], staged: &Staged) -> Asking {
        let (program, node) = (self.program, self.node(id));
        let goals = self.goals_below(id, goals);
        let leads_on = |child: NodeId| goals.iter().any(|&goal| program.contains(child, goal));
        for &child in &node.children {
            if leads_on(child) {
                if !self.is_off(child) {
                    self.enter(child, &goals, staged)?;
                }
                if node.rule != Some(Rule::Parallel) {
                    return Ok(());
                }
            } else if node.rule == Some(Rule::Parallel) {
                self.try_enter(child)?;
            }
        }
        match node.rule {
            Some(Rule::Sequence) => self.enter_first(&node.children[..1]),
            Some(Rule::Fallback) => self.enter_first(&node.children),
            _ => Ok(()),
        }
    }

    /// Where to go below a node: the goals given, else its history, else its `initial`.
    fn goals_below(&self, id: NodeId, goals: &[NodeId]) -> Vec<NodeId> {
        let node = self.node(id);
        let given: Vec<_> =
            goals.iter().copied().filter(|&goal| goal != id && self.program.contains(id, goal)).collect();
        let goals = Some(given).filter(|given| !given.is_empty());
        let goals = goals.or_else(|| self.recall(id, node.history?)).unwrap_or_else(|| node.initial.clone());
        let resolve = |goal: NodeId| match self.node(goal) {
            pseudo if pseudo.is_history_node && pseudo.parent == Some(id) => pseudo
                .history
                .and_then(|depth| self.recall(id, depth))
                .unwrap_or_else(|| pseudo.initial.clone()),
            _ => vec![goal],
        };
        goals.into_iter().flat_map(resolve).collect()
    }

    fn recall(&self, id: NodeId, depth: History) -> Option<Vec<NodeId>> {
        let left = self.state.history.get(&id)?;
        let holds_one = |&child: &NodeId| left.iter().any(|&inner| self.program.contains(child, inner));
        Some(match depth {
            History::Deep => left.clone(),
            History::Shallow => self.node(id).children.iter().copied().filter(holds_one).collect(),
        })
    }

    /// The active nodes to come back to. Other rules than `states` and `parallel` always start afresh.
    fn resting_places(&self, id: NodeId, depth: History) -> Vec<NodeId> {
        let below = |child: NodeId| {
            let resumes = depth == History::Deep
                && matches!(self.node(child).rule, Some(Rule::States | Rule::Parallel));
            if resumes && self.active_child(child).is_some() {
                self.resting_places(child, depth)
            } else {
                vec![child]
            }
        };
        self.node(id)
            .children
            .iter()
            .copied()
            .filter(|&child| self.is_active(child))
            .flat_map(below)
            .collect()
    }

    /// Exits a node and everything below it, if it is active.
    pub(super) fn exit(&mut self, id: NodeId) {
        self.exit_all(self.active_in(id).collect());
    }

    pub(super) fn exit_children(&mut self, id: NodeId) {
        self.exit_all(self.active_in(id).skip(1).collect());
    }

    fn exit_all(&mut self, nodes: Vec<NodeId>) {
        for &id in &nodes {
            match self.node(id).remembers.map(|depth| self.resting_places(id, depth)) {
                Some(places) if !places.is_empty() => self.state.history.insert(id, places),
                _ => self.state.history.remove(&id),
            };
        }
        nodes.into_iter().rev().for_each(|id| self.exit_one(id));
    }

    fn exit_one(&mut self, id: NodeId) {
        let node = self.node(id);
        self.mark(id, TraceEvent::Exited(self.cause));
        self.call(&node.exit, self.state.active[&id].status);
        if node.may_own {
            self.ops.push(Op::Release(id));
        }
        if self.is_frozen(id) {
            self.flip_clocks(id);
        }
        if node.rests() {
            let rest = self.slots(id).rest;
            self.ops.push(Op::ResetClock(rest));
            if node.parent.is_some_and(|parent| self.is_frozen(parent)) {
                self.ops.push(Op::FlipClock(rest));
            }
        }
        self.state.active.remove(&id);
        self.state.finished.retain(|site, _| !node.waits.contains(site));
    }

    /// Pauses or resumes the clocks that stop with a node: its own, and those of its children's rests.
    pub(super) fn flip_clocks(&mut self, id: NodeId) {
        let node = self.node(id);
        let resting = node.children.iter().filter(|&&child| self.node(child).rests());
        let own = node.is_timed().then(|| self.slots(id).entered);
        let clocks: Vec<_> = resting.map(|&child| self.slots(child).rest).chain(own).collect();
        self.ops.extend(clocks.into_iter().map(Op::FlipClock));
    }
}
