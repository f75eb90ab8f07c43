//! Handlers and transitions, following SCXML's algorithm.

use std::collections::{BTreeMap, BTreeSet};

use hecs::Entity;

use super::calls::Interpreter;
use super::nodes::TargetsByNode;
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::load::{HandlerDef, On};
use crate::model::map::Rule;
use crate::run::engine::TraceEvent;

/// A handler that is ready to fire.
pub struct ReadyTransition<'a> {
    source: NodeId,
    handler: &'a HandlerDef,
    /// The targets that its calls see, taken before its node may exit.
    target: Option<Entity>,
    outer: Option<Entity>,
    /// The node that stays active while everything below it exits. With none, the root exits too.
    domain: Option<NodeId>,
    found: TargetsByNode,
}

impl<'a> Interpreter<'a> {
    /// Offers a stimulus to each active leaf and the nodes above it, and fires the handlers that take it.
    pub fn offer(&mut self, cause: Cause, listens: impl Fn(&HandlerDef) -> bool) -> bool {
        self.cause = cause;
        let (mut enabled, mut asked) = (Vec::new(), BTreeSet::new());
        for leaf in
            self.active().into_iter().filter(|&id| self.active_children(id).is_empty()).collect::<Vec<_>>()
        {
            for source in self.program.lineage(leaf) {
                if !asked.insert(source) {
                    break;
                }
                let handlers = if self.is_frozen(source) { &[][..] } else { &self.node(source).handlers };
                let first = handlers
                    .iter()
                    .filter(|handler| listens(handler))
                    .find_map(|handler| self.enable(source, handler));
                if let Some(transition) = first {
                    enabled.push(transition);
                    break;
                }
            }
        }
        let transitions = self.resolve_conflicts(enabled);
        let fired = !transitions.is_empty();
        self.take(transitions);
        fired
    }

    pub fn enable(&mut self, source: NodeId, handler: &'a HandlerDef) -> Option<ReadyTransition<'a>> {
        let is_already_there = !handler.to.is_empty() && handler.to.iter().all(|&goal| self.is_active(goal));
        if matches!(handler.on, On::Condition) && !handler.eager && is_already_there {
            return None;
        }
        let (target, outer) = (self.target_of(Some(source)), self.outer_target(source));
        if !handler.when.as_ref().is_none_or(|test| self.holds(test, target)) {
            return None;
        }
        let (program, domain, mut found) = (self.program, self.domain(source, handler), TargetsByNode::new());
        for id in self.all_nodes() {
            let is_entered = domain.is_none_or(|domain| id != domain && program.contains(domain, id));
            if is_entered
                && handler.to.iter().any(|&goal| program.contains(id, goal))
                && !self.admits(id, &mut found)
            {
                return None;
            }
        }
        Some(ReadyTransition { source, handler, target, outer, domain, found })
    }

    fn domain(&self, source: NodeId, handler: &HandlerDef) -> Option<NodeId> {
        let innermost = if handler.reenter { self.node(source).parent? } else { source };
        self.program.lineage(innermost).find(|&id| {
            let surrounds_goals =
                handler.to.iter().all(|&goal| goal != id && self.program.contains(id, goal));
            surrounds_goals && (self.node(id).rule != Some(Rule::Parallel) || self.node(id).parent.is_none())
        })
    }

    fn root_above(&self, id: NodeId) -> NodeId {
        self.program.map(self.node(id).map).root
    }

    fn conflict(&self, one: &ReadyTransition<'_>, other: &ReadyTransition<'_>) -> bool {
        let top = |transition: &ReadyTransition<'_>| {
            transition.domain.unwrap_or(self.root_above(transition.source))
        };
        let overlap =
            self.program.contains(top(one), top(other)) || self.program.contains(top(other), top(one));
        overlap && !one.handler.to.is_empty() && !other.handler.to.is_empty()
    }

    fn resolve_conflicts(&self, mut enabled: Vec<ReadyTransition<'a>>) -> Vec<ReadyTransition<'a>> {
        if enabled.iter().any(|transition| transition.handler.consume) {
            enabled.retain(|transition| transition.handler.consume);
            enabled
                .sort_by_key(|transition| std::cmp::Reverse(self.program.lineage(transition.source).count()));
            enabled.truncate(1);
        }
        let mut winners: Vec<ReadyTransition<'_>> = Vec::new();
        for challenger in enabled {
            let is_deeper =
                |winner: &ReadyTransition<'_>| self.program.contains(winner.source, challenger.source);
            if !winners.iter().any(|winner| self.conflict(winner, &challenger) && !is_deeper(winner)) {
                winners.retain(|winner| !self.conflict(winner, &challenger));
                winners.push(challenger);
            }
        }
        winners
    }

    /// One microstep: all the exits, then all the handlers' calls, then all the entries.
    pub fn take(&mut self, transitions: Vec<ReadyTransition<'a>>) {
        let moves = || transitions.iter().filter(|transition| !transition.handler.to.is_empty());
        self.culprit = transitions.first().map(|transition| transition.source).or(self.culprit);

        let mut left = BTreeMap::new();
        for transition in moves().rev() {
            left.append(&mut match transition.domain {
                Some(domain) => self.exit_children(domain),
                None => self.exit(self.root_above(transition.source)),
            });
        }

        for &ReadyTransition { source, handler, target, outer, .. } in &transitions {
            self.begin(source, TraceEvent::Fired(self.cause));
            if self.env.setup.traces_events() {
                let place = self
                    .node(source)
                    .handlers
                    .iter()
                    .take_while(|other| !std::ptr::eq(*other, handler))
                    .count();
                self.note(source, TraceEvent::Handled(place));
            }
            self.run_steps(&handler.calls.steps, target, &mut |this, site| {
                let mut activation =
                    left.get(&source).or(this.state.active.get(&source)).cloned().unwrap_or_default();
                this.call_in(site, target, outer, &mut activation, Status::Running);
                this.state.active.entry(source).and_modify(|active| *active = activation);
            });
            self.is_deaf |= handler.last;
            if let (true, Cause::Input(action, _)) = (handler.consume, self.cause) {
                self.with_controller(|controller| controller.consume(action));
            }
        }

        for ReadyTransition { source, handler, domain, found, .. } in moves() {
            match *domain {
                Some(domain) => self.enter_children(domain, &handler.to, found),
                None => self.enter(self.root_above(*source), &handler.to, found),
            }
        }
    }
}
