//! Configurations: everything about an entity's nodes that other entities can have in common with it.

use super::layout::{Layout, NodeSlots};
use super::step::{Aim, Check, Invocation, Search};
use crate::behavior::{Cause, Needs, Status};
use crate::engine::Why;
pub(super) use crate::engine::{Active, Configuration as State};
use crate::ids::{MapId, NodeId, SiteId};
use crate::program::{NodeDef, Program, Test};
use crate::symbol::Symbol;

/// The program and the layout of its records.
#[derive(Clone, Copy)]
pub struct Blueprint<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
}

/// A state, and the means to ask about it.
pub struct Situation<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub state: State,
}

/// Targets that have been found for nodes about to be entered.
pub type Staged = Vec<(NodeId, Aim)>;

impl<'a> Situation<'a> {
    pub fn new(Blueprint { program, layout }: Blueprint<'a>, state: State) -> Self {
        Self { program, layout, state }
    }

    pub fn node(&self, id: NodeId) -> &'a NodeDef {
        self.program.node(id)
    }

    pub fn roots(&self) -> Vec<NodeId> {
        self.state.maps.iter().map(|added| self.program.map(added.map).root).collect()
    }

    pub fn is_active(&self, id: NodeId) -> bool {
        self.state.active.contains_key(&id)
    }

    /// The active nodes of a subtree, in written order.
    pub fn active_in(&self, top: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        self.state.active.range(top..self.node(top).end).map(|(&id, _)| id)
    }

    /// All active nodes, in written order.
    pub fn active(&self) -> Vec<NodeId> {
        self.roots().into_iter().flat_map(|root| self.active_in(root)).collect()
    }

    /// The active nodes that are not paused, in written order.
    pub fn running(&self) -> Vec<NodeId> {
        self.active().into_iter().filter(|&id| !self.is_frozen(id)).collect()
    }

    /// The active child of an active node; under `parallel`, the first.
    pub fn active_child(&self, id: NodeId) -> Option<NodeId> {
        self.active_in(id).nth(1)
    }

    pub fn is_frozen(&self, id: NodeId) -> bool {
        let is_paused = |id| self.state.active.get(&id).is_some_and(|active| active.pauses > 0);
        self.state.maps[self.map_position(id)].held || self.program.lineage(id).any(is_paused)
    }

    pub fn is_in(&self, alias: Symbol) -> bool {
        self.state.active.keys().any(|&id| self.node(id).aliases.contains(&alias))
    }

    pub fn map_position(&self, id: NodeId) -> usize {
        let map = self.node(id).map;
        self.state.maps.iter().position(|added| added.map == map).expect("the node's map is added")
    }

    fn base(&self, id: NodeId) -> u32 {
        self.state.words_before(self.layout, Some(self.node(id).map))
    }

    /// A node's positions, counted from the start of the record.
    pub fn slots(&self, id: NodeId) -> NodeSlots {
        let (base, slots) = (self.base(id), self.layout.node(id));
        NodeSlots {
            target: base + slots.target,
            entered: base + slots.entered,
            rest: base + slots.rest,
            shadows: base + slots.shadows,
        }
    }

    pub fn memory_slot(&self, site: SiteId) -> Option<u32> {
        self.layout.memory(site).map(|(at, _)| self.base(self.program.site(site).node) + at)
    }

    /// The one target in a node's scope. Under `each` there is none.
    pub fn aim(&self, id: Option<NodeId>, staged: &Staged) -> Aim {
        let Some(scope) = id.and_then(|id| self.node(id).scope).filter(|&scope| !self.node(scope).each)
        else {
            return Aim::Nothing;
        };
        staged
            .iter()
            .find(|(node, _)| *node == scope)
            .map_or(Aim::Held(self.slots(scope).target), |&(_, aim)| aim)
    }

    pub fn search(&self, id: NodeId, staged: &Staged) -> Option<Search> {
        let node = self.node(id);
        Some(Search {
            finder: node.finder?,
            check: node.when.as_ref().map(|test| self.check(test)),
            outer: self.aim(node.parent, staged),
        })
    }

    /// A condition, with what this state already says about it filled in.
    pub fn check(&self, test: &Test) -> Check {
        let all = |tests: &[Test]| tests.iter().map(|test| self.check(test)).collect();
        match *test {
            Test::Call(site) => Check::Call(site),
            Test::All(ref tests) => Check::Until(false, all(tests)),
            Test::Any(ref tests) => Check::Until(true, all(tests)),
            Test::Not(ref test) => Check::Not(Box::new(self.check(test))),
            Test::InState { node, of_target, id } => {
                Check::InState { node, id, known: (!of_target).then(|| self.is_in(node)) }
            }
        }
    }

    pub fn invocation(&self, id: SiteId, cause: Cause, status: Status) -> Invocation {
        let (site, unstaged) = (self.program.site(id), &Staged::new());
        let each = self
            .node(site.node)
            .scope
            .filter(|&scope| self.node(scope).each && site.needs.contains(Needs::TARGET));
        Invocation {
            site: id,
            aim: self.aim(Some(site.node), unstaged),
            each: each.and_then(|scope| self.search(scope, unstaged)).map(Box::new),
            memory: self.memory_slot(id),
            why: Why { status, ..Why::new(cause) },
        }
    }
}

impl State {
    /// The words of the maps before `map`, or of all.
    pub fn words_before(&self, layout: &Layout, map: Option<MapId>) -> u32 {
        self.maps.iter().take_while(|added| Some(added.map) != map).map(|added| layout.words(added.map)).sum()
    }
}
