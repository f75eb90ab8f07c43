//! Maps and prefabs after loading: names resolved, arguments parsed, durations in ticks.
//!
//! A program is immutable, and says nothing about how it is run. The batch executor and the reference
//! interpreter both start from it.

mod amounts;
mod arguments;
mod calls;
mod copies;
mod declare;
mod expand;
mod handler_lints;
mod handlers;
mod lints;
mod lists;
mod loader;
mod nodes;
mod order_lints;
mod origins;
mod patches;
mod prefabs;
mod tags;

use std::sync::Arc;

use hecs::{BuiltEntityClone, Entity};

pub(crate) use self::amounts::Amount;
pub(crate) use self::copies::{OwnWrites, PhaseCopy};
pub(crate) use self::lists::{CallList, ListStep};
pub(crate) use self::loader::{LoadContext, Loaded, Loader};
use self::origins::EntityMaps;
pub(crate) use self::origins::Origin;
use crate::base::ids::{ComponentId, FunctionId, MapId, NodeId, PrefabId, SiteId, StateTestId};
use crate::base::symbol::{Symbol, SymbolTable};
use crate::base::text::Span;
use crate::behavior::call::{Phase, Site, Status};
use crate::behavior::link::{SceneNames, TagUse};
use crate::behavior::registry::Registry;
use crate::data::{Data, Located, Table};
use crate::model::input::{Action, Edge};
use crate::model::map::{Call, History, Node, Response, Rule};
use crate::model::scene::Scene;
use crate::storage::{Datum, FieldLayout, Pointer};

#[derive(Clone, Default)]
pub(crate) struct Program {
    /// It is there if the scenes declare any type.
    registry: Option<Arc<Registry>>,
    /// By function: whether any of its calls has something to work out.
    computes: Vec<bool>,
    pub nodes: Vec<NodeDef>,
    pub sites: Vec<Site>,
    /// By site: where its arguments are. Apart from the rest, because a plain call reads nothing else.
    pub arguments: Vec<Pointer>,
    /// Each `in_state` as it is written, with the node that asks.
    pub state_tests: Vec<(NodeId, Call)>,
    pub maps: Vec<MapDef>,
    pub prefabs: Vec<PrefabDef>,
    pub map_ids: SymbolTable<MapId>,
    pub prefab_ids: SymbolTable<PrefabId>,
    /// By phase: the components that it both writes and reads on other entities.
    copies: [Vec<PhaseCopy>; 6],
    /// Whether any `in_state` asks about a target.
    pub reads_states_across: bool,
    /// Sorted.
    tags: Vec<(TagUse, Symbol)>,
    pub scene_names: Arc<SceneNames>,
    /// The definitions as they were written, for later scenes to build on.
    pub written: Scene,
    /// The scenes that were loaded, in order, without what they put in the world.
    pub sources: Vec<Arc<Scene>>,
    /// The parts that they include, as those were then.
    pub parts: Table<Node>,
    entity_maps: Vec<EntityMaps>,
    /// The values that patches have given resources.
    pub patched_resources: Table<Data>,
    /// What all the scenes together count toward the limit `scene_size`.
    size: usize,
    /// Whether any scene has been loaded into it.
    has_loaded: bool,
}

#[derive(Clone)]
pub(crate) struct MapDef {
    pub name: Symbol,
    /// Tells a variant from its map and from other variants: a hash of the name and the overrides.
    pub key: u64,
    pub root: NodeId,
    pub own_writes: OwnWrites,
    pub group: Option<Symbol>,
    /// With includes and overrides applied.
    pub expanded: Arc<Node>,
}

#[derive(Clone)]
pub(crate) struct NodeDef {
    pub map: MapId,
    pub parent: Option<NodeId>,
    /// The first node after this one's subtree.
    pub end: NodeId,
    /// Without history nodes.
    pub children: Vec<NodeId>,
    pub name: Option<Symbol>,
    /// From the map's name down, with `#2` for the third of its siblings if it has no name.
    pub path: Symbol,
    /// Every ending of its path of names.
    pub aliases: Vec<Symbol>,
    pub span: Span,

    pub rule: Option<Rule>,
    pub finder: Option<SiteId>,
    pub when: Option<Test>,
    pub each: bool,
    /// The nearest node with a finder, from this one up.
    pub scope: Option<NodeId>,
    pub repeat: bool,
    pub is_final: bool,
    pub any: bool,
    /// Ticks between choices, at least 1.
    pub every: Amount<u32>,
    pub inertia: f32,

    pub interruptible: bool,
    pub hold_for: Amount<u32>,
    pub cooldown: Amount<u32>,
    /// Only a child of `random` has a computed one.
    pub weight: Amount<f32>,
    pub times: Amount<u32>,
    pub retry: Amount<u32>,
    pub factors: Vec<Factor>,

    pub initial: Vec<NodeId>,
    /// How an entry without a destination resumes; or, on a history node, how it resumes its parent.
    pub history: Option<History>,
    pub is_history_node: bool,
    /// What must be noted when this node exits, for its own `history` and its history nodes.
    pub remembers: Option<History>,

    pub enter: CallList,
    pub on_initial: CallList,
    pub update: Vec<SiteId>,
    pub late_update: Vec<SiteId>,
    pub exit: CallList,
    pub draw: Vec<SiteId>,
    pub handlers: Vec<HandlerDef>,
    /// The calls in `update` and `late_update` that return a `Status`.
    pub waits: Vec<SiteId>,
    /// The calls whose memory lasts as long as the node is active.
    pub memories: Vec<SiteId>,
    /// Whether a call could spawn something for it to own.
    pub may_own: bool,
}

#[derive(Clone)]
pub(crate) struct HandlerDef {
    pub on: On,
    pub when: Option<Test>,
    pub calls: CallList,
    pub to: Vec<NodeId>,
    pub reenter: bool,
    pub consume: bool,
    pub eager: bool,
    pub last: bool,
}

/// A handler's trigger.
#[derive(Clone)]
pub(crate) enum On {
    Condition,
    Event(Vec<Symbol>),
    Input(Action, Edge),
    Changed(Watched),
    Timer {
        ticks: Amount<u32>,
        repeat: bool,
    },
    Finished(NodeId, Status),
    /// A node of another of the entity's maps.
    FinishedElsewhere(Symbol, Status),
}

#[derive(Clone, Copy)]
pub(crate) enum Word<'a> {
    /// The hash of what a `changed` handler watches.
    LastSeen(&'a Watched),
    /// The age at which a computed timer comes due, or 0 until its scorer gives a number.
    Due(SiteId),
    /// How many more times the node starts again: in the low half on being done, and in the high on failing.
    RunsLeft,
}

/// A component, or one field of it.
#[derive(Clone)]
pub(crate) struct Watched {
    /// As it was written.
    pub name: Symbol,
    pub component: ComponentId,
    pub field: Option<FieldLayout>,
}

#[derive(Clone)]
pub(crate) enum Test {
    Call(SiteId),
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    InState { node: Symbol, of_target: bool, id: StateTestId },
}

#[derive(Clone)]
pub(crate) struct Factor {
    /// `None` for `since_last_run`.
    pub scorer: Option<SiteId>,
    pub response: Response,
}

#[derive(Clone)]
pub(crate) struct PrefabDef {
    /// Those of the prefab that it is, or that a scene's entity starts from.
    pub id: Option<PrefabId>,
    pub name: Symbol,
    pub components: Vec<ComponentId>,
    pub supplied: Vec<ComponentId>,
    /// By relation.
    pub owners: Vec<(Symbol, Located<Entity>)>,
    /// About what one entity takes.
    pub bytes: u64,
    /// Whether a patch has changed it, or one that it is based on.
    pub is_patched: bool,
    pub bundle: BuiltEntityClone,
    pub settings: Vec<Setting>,
    pub maps: Vec<MapId>,
}

/// A field's value for each spawn: `low`, or a random one if there is a `high`.
#[derive(Clone)]
pub(crate) struct Setting {
    pub field: Symbol,
    pub key: u64,
    pub low: Datum,
    pub high: Option<Datum>,
}

impl Program {
    #[inline]
    pub fn node(&self, id: NodeId) -> &NodeDef {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.index()]
    }

    #[inline]
    pub fn computes(&self, function: FunctionId) -> bool {
        self.computes.get(function.index()) == Some(&true)
    }

    pub fn map(&self, id: MapId) -> &MapDef {
        &self.maps[id.index()]
    }

    #[inline]
    pub fn prefab(&self, name: Symbol) -> Option<&PrefabDef> {
        self.prefab_ids.get(name).map(|id| &self.prefabs[id.index()])
    }

    pub fn tags(&self, how: TagUse) -> impl Iterator<Item = Symbol> {
        let later = &self.tags[self.tags.partition_point(|&(other, _)| other < how)..];
        later.iter().map_while(move |&(other, tag)| (other == how).then_some(tag))
    }

    pub fn copies(&self, phase: Phase) -> &[PhaseCopy] {
        &self.copies[phase as usize]
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer..self.node(outer).end).contains(&inner)
    }

    /// The node and those above it, innermost first.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.node(node).parent)
    }

    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        (node.0..self.node(node).end.0).map(NodeId)
    }
}

impl NodeDef {
    /// The list that a phase runs on every tick or frame.
    pub fn list(&self, phase: Phase) -> &[SiteId] {
        match phase {
            Phase::Update => &self.update,
            Phase::LateUpdate => &self.late_update,
            Phase::Draw => &self.draw,
            Phase::Input | Phase::Decide | Phase::Commit => &[],
        }
    }

    /// Whether it keeps a target of its own while it is active.
    pub fn holds_target(&self) -> bool {
        self.finder.is_some() && !self.each
    }

    pub fn is_gated(&self) -> bool {
        self.finder.is_some() || self.when.is_some()
    }

    /// Whether anything depends on how long it has been active.
    pub fn is_timed(&self) -> bool {
        self.repeat
            || self.hold_for.may_exceed(0)
            || self.handlers.iter().any(|handler| matches!(handler.on, On::Timer { .. }))
    }

    /// Whether anything depends on how long ago it exited.
    pub fn rests(&self) -> bool {
        self.cooldown.may_exceed(0) || self.factors.iter().any(|factor| factor.scorer.is_none())
    }

    /// The calls that run in `decide`, or in `commit`, rather than on every tick.
    fn one_shot_calls(&self) -> impl Iterator<Item = SiteId> {
        self.one_shot_lists().flat_map(|list| list.iter().copied())
    }

    fn one_shot_lists(&self) -> impl Iterator<Item = &CallList> {
        [&self.enter, &self.on_initial, &self.exit]
            .into_iter()
            .chain(self.handlers.iter().map(|handler| &handler.calls))
    }

    #[inline]
    pub fn utility_weight(&self) -> f32 {
        let Amount::Fixed(weight) = self.weight else {
            unreachable!("loading refuses a computed one under `utility`")
        };
        weight
    }

    /// Whether it starts again, a number of times, instead of finishing.
    #[inline]
    pub fn counts_runs(&self) -> bool {
        self.times.may_exceed(1) || self.retry.may_exceed(0)
    }

    /// What an activation keeps in words of its own, each under the position of its handler or the one after the last.
    pub fn words(&self) -> impl Iterator<Item = (usize, Word<'_>)> + Clone {
        let of_handlers = self.handlers.iter().enumerate().filter_map(|(index, handler)| match handler.on {
            On::Changed(ref watched) => Some((index, Word::LastSeen(watched))),
            On::Timer { ticks: Amount::Computed(site), .. } => Some((index, Word::Due(site))),
            _ => None,
        });
        of_handlers.chain(self.counts_runs().then_some((self.handlers.len(), Word::RunsLeft)))
    }

    /// The calls that `target` and `when` make.
    fn gate_calls(&self) -> Vec<SiteId> {
        let mut calls = Vec::from_iter(self.finder);
        self.when.iter().for_each(|test| test.collect_calls(&mut calls));
        calls
    }
}

impl HandlerDef {
    /// Whether it has no trigger, and is asked whenever the entity settles.
    #[inline]
    pub fn is_guard(&self) -> bool {
        matches!(self.on, On::Condition) && (self.eager || !self.to.is_empty())
    }

    /// Whether it has no trigger, and is asked once a tick.
    #[inline]
    pub fn is_poll(&self) -> bool {
        matches!(self.on, On::Condition) && !self.is_guard()
    }
}

impl On {
    /// Whether it listens for the event of this name.
    pub fn hears(&self, event: Symbol) -> bool {
        matches!(self, Self::Event(patterns) if patterns.iter().any(|&pattern| event_matches(pattern.as_str(), event.as_str())))
    }
}

fn event_matches(pattern: &str, event: &str) -> bool {
    pattern == "*" || event.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Test {
    fn collect_calls(&self, calls: &mut Vec<SiteId>) {
        match self {
            Self::Call(site) => calls.push(*site),
            Self::All(tests) | Self::Any(tests) => tests.iter().for_each(|test| test.collect_calls(calls)),
            Self::Not(test) => test.collect_calls(calls),
            Self::InState { .. } => {}
        }
    }
}
