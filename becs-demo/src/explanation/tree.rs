//! An entity's maps, with each node's state and its part of the trace.

use std::collections::HashMap;

use becs_core::{Node, NodeState, Rule, Status, Symbol, TraceEvent};

use super::steps::Step;

pub(crate) struct Branch<'a> {
    pub written: &'a Node,
    pub state: NodeState,
    /// Each with its place among all the entity's steps in the tick, from 1.
    pub steps: Vec<(usize, &'a Step)>,
    pub children: Vec<Self>,
    /// Whether its parent's rule is `states`.
    is_state: bool,
}

/// `states` lists the nodes of `maps` in written order.
pub(crate) fn grow<'a>(maps: &'a [Node], states: Vec<NodeState>, steps: &'a [Step]) -> Vec<Branch<'a>> {
    let mut by_node: HashMap<_, Vec<_>> = HashMap::new();
    for (number, step) in (1..).zip(steps) {
        by_node.entry(step.record.node).or_default().push((number, step));
    }
    let mut states = states.into_iter();
    maps.iter().filter_map(|root| branch(root, &mut states, &mut by_node)).collect()
}

fn branch<'a>(
    written: &'a Node,
    states: &mut impl Iterator<Item = NodeState>,
    steps: &mut HashMap<Symbol, Vec<(usize, &'a Step)>>,
) -> Option<Branch<'a>> {
    let state = states.next()?;
    let is_history_node = |node: &Node| node.history.is_some() && node.children().is_none();
    let children = written.children().into_iter().flat_map(|(_, children)| children.iter());
    let children = children.filter(|child| !is_history_node(child));
    let children = children.filter_map(|child| branch(child, states, steps));
    let children = children.map(|child| Branch { is_state: written.states.is_some(), ..child }).collect();
    Some(Branch {
        written,
        steps: steps.remove(&state.path).unwrap_or_default(),
        state,
        children,
        is_state: false,
    })
}

impl Branch<'_> {
    /// Its name, or `#` and its position.
    pub fn name(&self) -> &'static str {
        let position = || self.state.path.as_str().rsplit('/').next().unwrap_or_default();
        self.state.name.map_or_else(position, Symbol::as_str)
    }

    pub fn rule(&self) -> Option<Rule> {
        self.written.children().map(|(rule, _)| rule)
    }

    pub fn is_active(&self) -> bool {
        self.state.status.is_some()
    }

    /// How it stands, if it is active.
    pub fn standing(&self) -> Option<&'static str> {
        Some(match self.state.status? {
            _ if self.state.is_paused => "paused",
            Status::Running => "running",
            Status::Done if self.only_waits() => "waiting",
            Status::Done => "done",
            Status::Failed => "failed",
        })
    }

    /// A leaf with nothing to do in a tick is done at once, though a state or a node with handlers is there to stay.
    pub fn only_waits(&self) -> bool {
        let Node { update, late_update, on, is_final, .. } = self.written;
        let is_idle = self.children.is_empty() && update.is_empty() && late_update.is_empty();
        is_idle && !is_final && (self.is_state || !on.is_empty())
    }

    /// Its utility, for the best of its candidates.
    pub fn best_score(&self) -> Option<f32> {
        let score = |event: &TraceEvent| match event {
            TraceEvent::Scored { score, .. } => Some(*score),
            _ => None,
        };
        self.events().filter_map(score).max_by(f32::total_cmp)
    }

    /// What happened to it in the tick, the latest first.
    pub fn events(&self) -> impl Iterator<Item = &TraceEvent> {
        self.steps.iter().rev().map(|(_, step)| &step.record.event)
    }

    /// Itself and the nodes below it, parents first.
    pub fn all_nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::all_nodes)).collect()
    }

    /// Itself and the nodes below it that are active, parents first.
    pub fn active_nodes(&self) -> Vec<&Self> {
        let below = self.children.iter().filter(|child| child.is_active()).flat_map(Self::active_nodes);
        std::iter::once(self).chain(below).collect()
    }
}
