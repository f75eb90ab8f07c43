//! What each transition exits and enters, as far as that is the same for every entity.

use std::collections::BTreeSet;

use super::Plan;
use crate::base::ids::NodeId;
use crate::load::{HandlerDef, On, Program};
use crate::model::map::{History, Rule};

/// Where an entry is headed.
#[derive(Clone, Copy)]
pub enum Goal {
    Node(NodeId),
    /// Wherever each row last left this node.
    Remembered(NodeId, History),
}

#[derive(Clone, Default)]
pub struct Transition {
    /// Empty for a handler that goes nowhere.
    pub goals: Vec<Goal>,
    /// The node that stays active while everything below it exits. With none, the root exits too.
    pub domain: Option<NodeId>,
    /// The nodes that must admit it, in written order.
    pub way: Vec<NodeId>,
    /// It is disabled where its destinations are active, and they can be.
    pub may_be_there: bool,
    /// It can rule out another handler that takes the same stimulus, or be ruled out by one below its domain.
    pub may_conflict: bool,
}

impl Plan {
    pub(super) fn plan_transitions(&mut self, program: &Program) {
        for (source, node) in (0..).map(NodeId).zip(&program.nodes) {
            let transitions = node.handlers.iter().map(|handler| self.transition(program, source, handler));
            let transitions = Vec::from_iter(transitions);
            for (handler, _) in node.handlers.iter().zip(&transitions).filter(|(_, it)| it.may_be_there) {
                self.nodes[handler.to[0].index()].is_guarded_goal = true;
            }
            self.nodes[source.index()].transitions = transitions;
            self.nodes[source.index()].initial = node.initial.iter().copied().map(Goal::Node).collect();
        }
    }

    fn transition(&self, program: &Program, source: NodeId, handler: &HandlerDef) -> Transition {
        if handler.to.is_empty() {
            return Transition { may_conflict: handler.consume, ..Transition::default() };
        }
        let is_parallel = |node| program.node(node).rule == Some(Rule::Parallel);
        let root = program.map(program.node(source).map).root;
        let encloses = |&node: &NodeId| {
            (node == root || !is_parallel(node))
                && handler.to.iter().all(|&goal| goal != node && program.contains(node, goal))
        };
        let domain = program.lineage(source).skip(handler.reenter.into()).find(encloses);
        let below_domain = |&goal: &NodeId| program.lineage(goal).take_while(|&node| Some(node) != domain);
        let way = BTreeSet::from_iter(handler.to.iter().flat_map(below_domain));
        let coexists = |&goal: &NodeId| {
            let fork = program.lineage(source).find(|&node| program.contains(node, goal));
            !program.node(goal).is_history_node
                && fork.is_some_and(|fork| fork == source || fork == goal || is_parallel(fork))
        };
        Transition {
            goals: handler.to.iter().copied().map(Goal::Node).collect(),
            domain,
            way: way.into_iter().collect(),
            may_be_there: matches!(handler.on, On::Condition)
                && !handler.eager
                && handler.to.iter().all(coexists),
            // Two handlers can take one stimulus only in different regions, or in one and above it.
            may_conflict: handler.consume || self.node(domain.unwrap_or(root)).has_regions,
        }
    }
}
