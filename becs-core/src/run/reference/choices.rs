//! Choices: the members of a `parallel`, repeats, `reflexes` and `utility`.

use hecs::Entity;

use super::calls::Interpreter;
use super::nodes::TargetsByNode;
use crate::base::digest::Digest;
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::model::map::Rule;
use crate::run::engine::{Activation, Bar, NEVER, TraceEvent};

impl Interpreter<'_> {
    /// Visits every node once, parents first, settling after each thing that changes.
    pub fn make_choices(&mut self) {
        for id in self.all_nodes() {
            for visit in [Self::review_membership, Self::repeat, Self::choose_child] {
                if self.node(id).parent.is_none_or(|parent| self.is_active(parent)) && !self.is_frozen(id) {
                    self.react(|this| {
                        this.cause = Cause::Choice;
                        visit(this, id);
                    });
                }
            }
        }
    }

    fn parent_rule(&self, id: NodeId) -> Option<Rule> {
        self.node(self.node(id).parent?).rule
    }

    /// Entities take their turns on different ticks, so that a crowd does not all think at once.
    fn is_turn_of(&mut self, id: NodeId) -> bool {
        let every = self.ticks(self.node(id).every, Some(id)).max(1);
        (self.env.frame.delta.tick() + u64::from(self.entity.id())).is_multiple_of(every)
    }

    fn review_membership(&mut self, id: NodeId) {
        let is_reviewed = match self.node(id).parent {
            Some(parent) => self.node(parent).rule == Some(Rule::Parallel) && self.is_turn_of(parent),
            None => self.is_active(id),
        };
        if is_reviewed && !self.is_active(id) {
            self.try_enter(id);
        } else if is_reviewed && !self.qualifies(id) {
            self.exit(id);
            if self.node(id).holds_target() {
                self.try_enter(id);
            }
        }
    }

    /// Whether a node is done, repeats, and was not entered in this very tick.
    fn is_spent(&self, id: NodeId) -> bool {
        let is_ready = |activation: &Activation| {
            activation.status == Status::Done && activation.age > 0 && activation.pauses == 0
        };
        self.node(id).repeat && self.state.active.get(&id).is_some_and(is_ready)
    }

    fn repeat(&mut self, id: NodeId) {
        if !matches!(self.parent_rule(id), Some(Rule::Reflexes | Rule::Utility)) {
            self.keep(id);
        }
    }

    fn keep(&mut self, id: NodeId) {
        if self.is_spent(id) {
            self.cause = Cause::Repeat;
            self.restart(id);
        }
    }

    fn choose_child(&mut self, id: NodeId) {
        if !self.is_active(id) {
            return;
        }
        let (rule, current) = (self.node(id).rule, self.active_children(id).first().copied());
        if rule == Some(Rule::States) && current.is_none() {
            return self.enter_children(id, &[], &TargetsByNode::new());
        }
        if !matches!(rule, Some(Rule::Reflexes | Rule::Utility)) {
            return;
        }
        let is_over = current
            .is_some_and(|child| self.is_spent(child) || self.state.active[&child].status == Status::Failed);
        if !(std::mem::take(&mut self.activation(id).fresh) || is_over || self.is_turn_of(id)) {
            return self.note(id, TraceEvent::Barred(Bar::NotItsTurn));
        }
        if let Some(child) = current.filter(|&child| self.is_holding(child)) {
            return self.note(child, TraceEvent::Barred(Bar::Holding));
        }

        let winner = if rule == Some(Rule::Reflexes) { self.first_reflex(id) } else { self.best_option(id) };
        match winner {
            Some(Choice::Incumbent(child)) => self.keep(child),
            Some(Choice::Newcomer(child, target)) => {
                self.exit_children(id);
                self.enter(child, &[], &TargetsByNode::from([(child, target)]));
            }
            None => _ = self.exit_children(id),
        }
    }

    fn is_holding(&mut self, id: NodeId) -> bool {
        let (node, &Activation { status, age, .. }) = (self.node(id), &self.state.active[&id]);
        match status {
            Status::Failed => false,
            status => {
                (status == Status::Running && !node.interruptible)
                    || age < self.ticks(node.hold_for, Some(id))
            }
        }
    }

    fn rest(&self, id: NodeId) -> u64 {
        self.state.rests.get(&id).copied().unwrap_or(NEVER)
    }

    /// Whether a child is out of this choice, whatever its conditions say.
    fn is_barred(&mut self, child: NodeId) -> bool {
        let cooldown = self.node(child).cooldown;
        let bar = match self.state.active.get(&child) {
            Some(activation) if activation.status == Status::Failed => Some(Bar::SittingOut),
            Some(_) => (cooldown.may_exceed(0) && self.is_spent(child)).then_some(Bar::CoolingDown),
            None => {
                (self.rest(child) < self.ticks(cooldown, self.node(child).parent)).then_some(Bar::CoolingDown)
            }
        };
        bar.inspect(|&bar| self.note(child, TraceEvent::Barred(bar))).is_some()
    }

    fn first_reflex(&mut self, id: NodeId) -> Option<Choice> {
        for &child in &self.node(id).children {
            if self.is_barred(child) {
                continue;
            }
            if self.is_active(child) {
                if self.qualifies(child) {
                    return Some(Choice::Incumbent(child));
                }
                // Changing target is an exit, which would start the cooldown.
                if !self.node(child).holds_target() || self.node(child).cooldown.may_exceed(0) {
                    continue;
                }
            }
            let mut found = TargetsByNode::new();
            if self.admits(child, &mut found) {
                return Some(Choice::Newcomer(child, found.get(&child).copied().flatten()));
            }
        }
        None
    }

    fn best_option(&mut self, id: NodeId) -> Option<Choice> {
        let mut options = Vec::new();
        for &child in &self.node(id).children {
            if self.is_off(child) || self.is_barred(child) {
                continue;
            }
            let node = self.node(child);
            for target in self.contenders(child) {
                let is_incumbent = self
                    .state
                    .active
                    .get(&child)
                    .is_some_and(|activation| !node.holds_target() || activation.target == target);
                if self.is_active(child) && !is_incumbent && node.cooldown.may_exceed(0) {
                    continue;
                }
                let inertia = if is_incumbent && !self.is_spent(child) { self.node(id).inertia } else { 1.0 };
                let score = self.utility(child, target, node.utility_weight() * inertia);
                options.push((
                    score,
                    if is_incumbent { Choice::Incumbent(child) } else { Choice::Newcomer(child, target) },
                ));
            }
        }
        let best = options.iter().map(|&(score, _)| score).fold(0.0, f32::max);
        options.into_iter().filter(|&(score, _)| score == best && score > 0.0).map(|(_, choice)| choice).min()
    }

    /// Enters the child of `random` that has the greatest lot, among those that can be entered.
    pub fn draw_child(&mut self, id: NodeId) {
        let (mut best, mut winner) = (0.0, None);
        for &child in &self.node(id).children {
            let (node, mut found) = (self.node(child), TargetsByNode::new());
            let weight = self.amount(node.weight, Some(id), |weight| weight);
            let lot = self.env.lot(Digest::of(&node.path), self.entity, self.step.count, weight);
            if lot > best && self.admits(child, &mut found) {
                (best, winner) = (lot, Some((child, found)));
            }
        }
        winner.into_iter().for_each(|(child, found)| self.enter(child, &[], &found));
    }

    /// The targets that a child is scored for.
    fn contenders(&mut self, child: NodeId) -> Vec<Option<Entity>> {
        let inherited = self.inherited(child, &TargetsByNode::new());
        if self.node(child).holds_target() {
            self.all_passing(child, inherited).into_iter().map(Some).collect()
        } else if self.admits(child, &mut TargetsByNode::new()) {
            vec![inherited.filter(|_| !self.node(child).each)]
        } else {
            Vec::new()
        }
    }

    fn utility(&mut self, child: NodeId, target: Option<Entity>, weight: f32) -> f32 {
        let mut score = weight;
        for factor in &self.node(child).factors {
            let input = match factor.scorer {
                Some(scorer) => self.score(scorer, target),
                None => self.rest(child) as f32 * self.env.frame.delta.seconds(),
            };
            score *= factor.response.factor(input);
        }
        self.note(child, TraceEvent::Scored { target, score });
        score
    }
}

/// Its order breaks ties: the incumbent, then written order, then the lowest entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Choice {
    Incumbent(NodeId),
    Newcomer(NodeId, Option<Entity>),
}
