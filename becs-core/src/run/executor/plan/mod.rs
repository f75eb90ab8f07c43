//! What follows from a program for the executor, worked out at load: one entry for each map, node, handler and call.

mod layout;
mod sets;
mod topics;
mod transitions;

pub use self::layout::{MapLayout, NodeLayout, Slot, Width};
pub use self::sets::{LoneGuard, MapSets, NodeSets, Pass, SetDef, SetId, SetKind, Timer};
pub use self::topics::{NodeTopics, Topics};
pub use self::transitions::{Goal, Transition};
use crate::base::ids::{MapId, NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{Needs, Phase};
use crate::behavior::registry::Registry;
use crate::load::{NodeDef, Program};
use crate::model::map::Rule;
use crate::storage::PackedColumn;

/// The phases that run a list of calls.
pub const LIST_PHASES: [Phase; 3] = [Phase::Update, Phase::LateUpdate, Phase::Draw];

/// The number of a name's symbol, and a node that answers to it.
pub type Alias = (usize, NodeId);

#[derive(Default)]
pub struct Plan {
    pub maps: Vec<MapPlan>,
    /// By map. Apart from the rest, because walking a record reads nothing else.
    pub layouts: Vec<MapLayout>,
    pub nodes: Vec<NodePlan>,
    pub sites: Vec<SitePlan>,
    /// In the order in which they fire.
    pub timers: Vec<Timer>,
    /// Each map's nodes, children first.
    pub inside_out: Vec<NodeId>,
    /// Sorted.
    aliases: Vec<Alias>,
    /// Whether any call that runs in `decide` or `commit` draws random numbers.
    pub counts_steps: bool,
    /// By phase: whether any node has a call for it.
    pub has_calls: [bool; 6],
}

#[derive(Clone, Default)]
pub struct MapPlan {
    pub sets: MapSets,
    /// By edge: the actions that its handlers listen for.
    pub actions: [u64; 4],
    /// Whether exiting any of its nodes does more than change the record.
    pub has_exits: bool,
}

#[derive(Clone, Default)]
pub struct NodePlan {
    pub layout: NodeLayout,
    pub sets: NodeSets,
    pub topics: NodeTopics,
    /// One for each handler.
    pub transitions: Vec<Transition>,
    pub initial: Vec<Goal>,
    /// Its place in [`Plan::inside_out`].
    pub rank: u32,
    /// What every entry or exit asks.
    pub is_timed: bool,
    pub rests: bool,
    pub has_words: bool,
    pub can_finish: bool,
    /// Whether a transition to it is disabled while it is active.
    pub is_guarded_goal: bool,
    /// Whether it or a node below it is a `parallel`.
    pub has_regions: bool,
    /// Whether it or a node below it has a history.
    pub has_history: bool,
}

#[derive(Clone, Default)]
pub struct SitePlan {
    /// Where its memory is, and what that starts as.
    pub memory: Option<(u32, PackedColumn)>,
    /// Where the status of a call that is waited on is.
    pub status: Option<u32>,
    /// The rows on which such a call is still running.
    pub waiting: Option<SetId>,
    /// How many of its map's calls can come before it in its phase. Calls of one round share no row.
    pub round: u32,
    /// Whether consecutive rows have a quicker loop than listed ones.
    pub gains_by_runs: bool,
}

/// A program and its plan.
#[derive(Clone, Copy)]
pub struct PlannedProgram<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
}

impl Plan {
    /// A map's layout does not depend on the other maps, so records outlive the loading of more.
    pub fn new(program: &Program, registry: &Registry) -> Self {
        let mut plan = Self {
            maps: vec![MapPlan::default(); program.maps.len()],
            nodes: vec![NodePlan::default(); program.nodes.len()],
            sites: vec![SitePlan::default(); program.sites.len()],
            ..Self::default()
        };
        for (index, map) in program.maps.iter().enumerate() {
            let mut nodes = program.subtree(map.root).map(|id| program.node(id));
            plan.maps[index].has_exits = nodes.any(|node| node.may_own || !node.exit.steps.is_empty());
            plan.describe(program, map.root);
            LIST_PHASES.into_iter().for_each(|phase| _ = plan.number_rounds(program, phase, map.root, 0));
            plan.lay_out(program, registry, map.root);
        }
        for (site, own) in program.sites.iter().zip(&mut plan.sites) {
            own.gains_by_runs =
                site.computation.is_some() || registry.function_info(site.function).kernel.is_plain();
        }
        plan.aliases.sort_unstable();
        plan.plan_transitions(program);
        program.maps.iter().for_each(|map| plan.define_sets(program, map.root));
        plan.plan_topics(program);
        plan.find_lone_guards(program);

        let mut random = program.sites.iter().filter(|site| site.needs.contains(Needs::RANDOM));
        plan.counts_steps = program.nodes.iter().any(|node| node.rule == Some(Rule::Random))
            || random.any(|site| {
                !LIST_PHASES
                    .iter()
                    .any(|&phase| program.node(site.node).list(phase).binary_search(&site.id).is_ok())
            });
        for phase in LIST_PHASES {
            plan.has_calls[phase as usize] = program.nodes.iter().any(|node| !node.list(phase).is_empty());
        }
        plan
    }

    fn describe(&mut self, program: &Program, id: NodeId) {
        let node = program.node(id);
        node.children.iter().for_each(|&child| self.describe(program, child));
        let any_child = |has: fn(&NodePlan) -> bool| node.children.iter().any(|&child| has(self.node(child)));
        let rule_can_finish = match node.rule {
            None => is_done_on_entry(node),
            Some(Rule::States) => node.children.iter().any(|&child| program.node(child).is_final),
            // After a reload, any child can have finished.
            Some(Rule::Parallel | Rule::Sequence | Rule::Fallback | Rule::Random) => true,
            Some(Rule::Reflexes | Rule::Utility) => false,
        };
        self.nodes[id.index()] = NodePlan {
            rank: self.inside_out.len() as u32,
            is_timed: node.is_timed(),
            rests: node.rests(),
            has_words: node.words().next().is_some(),
            can_finish: rule_can_finish || !node.waits.is_empty(),
            has_regions: node.rule == Some(Rule::Parallel) || any_child(|child| child.has_regions),
            has_history: node.remembers.is_some() || any_child(|child| child.has_history),
            ..NodePlan::default()
        };
        self.inside_out.push(id);
        self.aliases.extend(node.aliases.iter().map(|alias| (alias.index(), id)));
    }

    /// Numbers a subtree's calls from `round` on, and returns the round after its last.
    fn number_rounds(&mut self, program: &Program, phase: Phase, id: NodeId, mut round: u32) -> u32 {
        for site in program.node(id).list(phase) {
            self.sites[site.index()].round = round;
            round += 1;
        }
        overlay_children(program.node(id), round, |child, start| {
            self.number_rounds(program, phase, child, start)
        })
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &NodePlan {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn site(&self, id: SiteId) -> &SitePlan {
        &self.sites[id.index()]
    }

    #[inline]
    pub fn map(&self, id: MapId) -> &MapPlan {
        &self.maps[id.index()]
    }
}

impl<'a> PlannedProgram<'a> {
    #[inline]
    pub fn node(self, id: NodeId) -> (&'a NodeDef, &'a NodePlan) {
        (self.program.node(id), self.plan.node(id))
    }

    /// A map's nodes that answer to a name, in written order.
    pub fn named(self, map: MapId, name: Symbol) -> &'a [Alias] {
        let (root, aliases) = (self.program.map(map).root, &self.plan.aliases);
        let [start, end] = [root, self.program.node(root).end]
            .map(|node| aliases.partition_point(|&alias| alias < (name.index(), node)));
        &aliases[start..end]
    }

    /// The position of the child of `parent` that is or holds `inner`.
    pub fn child_towards(self, parent: NodeId, inner: NodeId) -> Option<usize> {
        let children = &self.program.node(parent).children;
        let index = children.partition_point(|&child| child <= inner).checked_sub(1)?;
        self.program.contains(children[index], inner).then_some(index)
    }
}

/// Whether it is a leaf with nothing to run and nothing to wait on.
#[inline]
pub fn is_done_on_entry(node: &NodeDef) -> bool {
    node.rule.is_none() && node.update.is_empty() && node.late_update.is_empty()
}

#[inline]
pub fn is_chooser(node: &NodeDef) -> bool {
    matches!(node.rule, Some(Rule::Reflexes | Rule::Utility))
}

/// Gives each child room from `start` on, and returns where the last ends. Children that are never active
/// together get the same room.
fn overlay_children(node: &NodeDef, start: u32, mut place: impl FnMut(NodeId, u32) -> u32) -> u32 {
    node.children.iter().fold(start, |end, &child| {
        end.max(place(child, if node.rule == Some(Rule::Parallel) { end } else { start }))
    })
}
