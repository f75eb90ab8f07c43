//! Entering and exiting nodes.

use std::collections::BTreeMap;

use hecs::Entity;

use super::calls::Interpreter;
use crate::base::ids::NodeId;
use crate::behavior::call::{Command, CommandKind, Status, Want};
use crate::load::{Program, Word};
use crate::model::map::{History, Rule};
use crate::run::engine::{Activation, Bar, EntityState, RunsLeft, TraceEvent, count_of};

/// The targets found for nodes that are about to be entered.
pub type TargetsByNode = BTreeMap<NodeId, Option<Entity>>;

fn is_frozen(state: &EntityState, program: &Program, id: NodeId) -> bool {
    let is_held = state.maps.iter().any(|added| added.map == program.node(id).map && added.held);
    is_held
        || program.lineage(id).any(|id| state.active.get(&id).is_some_and(|activation| activation.pauses > 0))
}

/// A tick has ended: whatever is not paused is a tick older.
pub fn pass_time(state: &mut EntityState, program: &Program) {
    let frozen: Vec<_> = state.active.keys().copied().filter(|&id| is_frozen(state, program, id)).collect();
    for (id, activation) in &mut state.active {
        activation.age += u64::from(!frozen.contains(id));
    }
    for (&id, rest) in &mut state.rests {
        *rest += u64::from(program.node(id).parent.is_none_or(|parent| !frozen.contains(&parent)));
    }
}

impl Interpreter<'_> {
    pub fn roots(&self) -> Vec<NodeId> {
        self.state.maps.iter().map(|added| self.program.map(added.map).root).collect()
    }

    pub fn is_active(&self, id: NodeId) -> bool {
        self.state.active.contains_key(&id)
    }

    pub fn is_frozen(&self, id: NodeId) -> bool {
        is_frozen(self.state, self.program, id)
    }

    pub fn activation(&mut self, id: NodeId) -> &mut Activation {
        self.state.active.get_mut(&id).expect("the node is active")
    }

    pub fn active_children(&self, id: NodeId) -> Vec<NodeId> {
        self.node(id).children.iter().copied().filter(|&child| self.is_active(child)).collect()
    }

    /// Every node of the entity's maps, parents first.
    pub fn all_nodes(&self) -> Vec<NodeId> {
        let nodes = self.roots().into_iter().flat_map(|root| self.program.subtree(root));
        nodes.filter(|&id| !self.node(id).is_history_node).collect()
    }

    /// Every node of the entity's maps, children first.
    pub fn all_nodes_inside_out(&self) -> Vec<NodeId> {
        fn visit(program: &Program, id: NodeId, order: &mut Vec<NodeId>) {
            program.node(id).children.iter().for_each(|&child| visit(program, child, order));
            order.push(id);
        }
        let mut order = Vec::new();
        self.roots().into_iter().for_each(|root| visit(self.program, root, &mut order));
        order
    }

    pub fn active(&self) -> Vec<NodeId> {
        self.all_nodes().into_iter().filter(|&id| self.is_active(id)).collect()
    }

    pub fn is_running(&self, id: NodeId) -> bool {
        self.is_active(id) && !self.is_frozen(id)
    }

    pub fn is_off(&mut self, id: NodeId) -> bool {
        let is_off = self.state.off.contains_key(&id);
        if is_off {
            self.note(id, TraceEvent::Barred(Bar::SwitchedOff));
        }
        is_off
    }

    /// Starts a microstep.
    pub fn begin(&mut self, id: NodeId, event: TraceEvent) {
        self.step.count += 1;
        self.culprit.get_or_insert(id);
        self.note(id, event);
    }

    /// The target that a node would inherit.
    pub fn inherited(&self, id: NodeId, found: &TargetsByNode) -> Option<Entity> {
        let parent = self.node(id).parent?;
        found.get(&self.node(parent).scope?).copied().unwrap_or_else(|| self.target_of(Some(parent)))
    }

    /// Whether a node can be entered. Its target is added to `found`.
    pub fn admits(&mut self, id: NodeId, found: &mut TargetsByNode) -> bool {
        let inherited = self.inherited(id, found);
        if self.is_off(id) {
            false
        } else if self.node(id).finder.is_some() {
            let target = self.first_passing(id, inherited);
            found.insert(id, target.filter(|_| !self.node(id).each));
            target.is_some()
        } else {
            self.passes(id, inherited)
        }
    }

    /// Whether an active node could be entered with the target that it has.
    pub fn qualifies(&mut self, id: NodeId) -> bool {
        if !self.node(id).holds_target() {
            return self.admits(id, &mut TargetsByNode::new());
        }
        let (target, inherited) = (self.state.active[&id].target, self.inherited(id, &TargetsByNode::new()));
        !self.candidates(id, inherited, Want::Sought, target).is_empty() && self.passes(id, target)
    }

    pub fn try_enter(&mut self, id: NodeId) -> bool {
        let mut found = TargetsByNode::new();
        let is_admitted = self.admits(id, &mut found);
        if is_admitted {
            self.enter(id, &[], &found);
        }
        is_admitted
    }

    pub fn restart(&mut self, id: NodeId) {
        let found = TargetsByNode::from([(id, self.state.active[&id].target)]);
        self.exit(id);
        self.enter(id, &[], &found);
    }

    /// Enters a node, and below it the way to those `goals` that lie there.
    pub fn enter(&mut self, id: NodeId, goals: &[NodeId], found: &TargetsByNode) {
        let node = self.node(id);
        let target = match found.get(&id) {
            _ if !node.holds_target() => None,
            Some(&target) => target,
            None => self.first_passing(id, self.inherited(id, &TargetsByNode::new())),
        };
        self.begin(id, TraceEvent::Entered(self.cause));
        let fresh = node.every.may_exceed(1) && matches!(node.rule, Some(Rule::Reflexes | Rule::Utility));
        let signature =
            |site| &self.env.setup.registry.function_info(self.program.site(site).function).signature;
        let memory = node
            .memories
            .iter()
            .filter_map(|&site| Some((site, signature(site).memory.as_ref()?.fresh.clone())));
        let activation = Activation { target, fresh, memory: memory.collect(), ..Activation::default() };
        self.state.active.insert(id, activation);

        self.run_once(id, &node.enter, Status::Running);
        for (index, word) in node.words() {
            let value = match word {
                Word::LastSeen(watched) => self.fingerprint(watched),
                Word::Due(site) => self.env.due_at(0, self.score(site, self.target_of(Some(id)))),
                Word::RunsLeft => {
                    RunsLeft::new(
                        self.amount(node.times, Some(id), count_of),
                        self.amount(node.retry, Some(id), count_of),
                    )
                    .0
                }
            };
            self.activation(id).words.insert(index, value);
        }
        self.enter_children(id, goals, found);
    }

    pub fn enter_children(&mut self, id: NodeId, goals: &[NodeId], found: &TargetsByNode) {
        let (program, node) = (self.program, self.node(id));
        let mut below: Vec<_> =
            goals.iter().copied().filter(|&goal| goal != id && program.contains(id, goal)).collect();
        if below.is_empty() {
            below = self.remembered(id, node.history).unwrap_or_else(|| self.start_at_initial(id));
        }
        let mut goals = Vec::new();
        for goal in below {
            let named = self.node(goal);
            if named.is_history_node && named.parent == Some(id) {
                goals.extend(
                    self.remembered(id, named.history).unwrap_or_else(|| self.start_at_initial(goal)),
                );
            } else {
                goals.push(goal);
            }
        }

        let is_on_the_way = |child: &NodeId| goals.iter().any(|&goal| program.contains(*child, goal));
        let enter_on_the_way = |this: &mut Self, child| {
            if !this.is_off(child) {
                this.enter(child, &goals, found);
            }
        };
        match (node.rule, node.children.iter().copied().find(is_on_the_way)) {
            (Some(Rule::Parallel), _) => {
                for &child in &node.children {
                    if is_on_the_way(&child) {
                        enter_on_the_way(self, child)
                    } else {
                        _ = self.try_enter(child)
                    }
                }
            }
            (_, Some(child)) => enter_on_the_way(self, child),
            (Some(Rule::Sequence | Rule::Fallback), None) => self.enter_step(id, 0),
            (Some(Rule::Random), None) => self.draw_child(id),
            _ => {}
        }
    }

    fn start_at_initial(&mut self, id: NodeId) -> Vec<NodeId> {
        let node = self.node(id);
        if !node.on_initial.steps.is_empty() {
            self.culprit.get_or_insert(id);
            self.run_once(id, &node.on_initial, Status::Running);
        }
        node.initial.clone()
    }

    /// Enters the child at `index` of a `sequence`, or the first from there that a `fallback` can.
    pub fn enter_step(&mut self, id: NodeId, index: usize) {
        for &child in &self.node(id).children[index..] {
            if self.try_enter(child) || self.node(id).rule == Some(Rule::Sequence) {
                break;
            }
        }
    }

    fn remembered(&self, id: NodeId, history: Option<History>) -> Option<Vec<NodeId>> {
        let mut places = self.state.history.get(&id)?.clone();
        if history? == History::Shallow {
            let child_above =
                |place| self.program.lineage(place).find(|&node| self.node(node).parent == Some(id));
            places = places.into_iter().filter_map(child_above).collect();
        }
        Some(places)
    }

    /// Notes where the nodes of a subtree that remember are being left, before any of them exits.
    fn remember(&mut self, id: NodeId) {
        if let Some(history) = self.node(id).remembers {
            let mut places = Vec::new();
            self.collect_places(id, history, &mut places);
            if places.is_empty() {
                self.state.history.remove(&id)
            } else {
                self.state.history.insert(id, places)
            };
        }
        self.active_children(id).into_iter().for_each(|child| self.remember(child));
    }

    fn collect_places(&self, id: NodeId, history: History, places: &mut Vec<NodeId>) {
        for child in self.active_children(id) {
            let can_resume = matches!(self.node(child).rule, Some(Rule::States | Rule::Parallel));
            if history == History::Deep && can_resume && !self.active_children(child).is_empty() {
                self.collect_places(child, history, places);
            } else {
                places.push(child);
            }
        }
    }

    /// Exits a node, if it is active, from the inside out. Returns what it and those below it held.
    pub fn exit(&mut self, id: NodeId) -> BTreeMap<NodeId, Activation> {
        let mut left = BTreeMap::new();
        if self.is_active(id) {
            self.remember(id);
            self.exit_subtree(id, &mut left);
        }
        left
    }

    pub fn exit_children(&mut self, id: NodeId) -> BTreeMap<NodeId, Activation> {
        self.active_children(id).into_iter().rev().flat_map(|child| self.exit(child)).collect()
    }

    fn exit_subtree(&mut self, id: NodeId, left: &mut BTreeMap<NodeId, Activation>) {
        let node = self.node(id);
        self.active_children(id).into_iter().rev().for_each(|child| self.exit_subtree(child, left));
        self.begin(id, TraceEvent::Exited(self.cause));
        self.run_once(id, &node.exit, self.state.active[&id].status);
        if node.may_own {
            self.caller
                .outbox()
                .commands
                .push(Command { source: Some(self.entity), kind: CommandKind::Release(id) });
        }
        if node.rests() {
            self.state.rests.insert(id, 0);
        }
        left.extend(self.state.active.remove_entry(&id));
    }
}
