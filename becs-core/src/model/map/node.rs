//! Behavior maps as they are written.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use super::utility::Consideration;
use crate::data::number_or_computed;
use crate::data::{Data, Located, Name, Names, Table, is_default};

/// One use of a registered function: `approach(speed: 4)`.
///
/// Make one with [`Registry::call`](crate::Registry::call), which checks the argument type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The name the function is registered under.
    pub function: Name,
    /// The arguments that were written; the others take their defaults.
    pub args: Data,
}

/// Argument changes, by the path of the node whose calls they apply to.
pub type Overrides = Table<Vec<Call>>;

/// A node of a behavior map. A map is its root node.
///
/// At most one of the child rules may be set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Node {
    /// What transitions, overrides, traces and saves call this node.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<Name>,
    /// Maps whose roots are merged into this node.
    #[serde(skip_serializing_if = "is_default")]
    pub include: Names,
    /// Argument changes for this node and those below it.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Overrides,
    /// On a root: the group that can pause this map together with others.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<Name>,

    /// Finds the entity that the calls of this node, and of those below it, act on.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Call>,
    /// The condition for entering, asked of each candidate if there is a `target`.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Call>,
    /// Run calls on every candidate that passes, not on the first.
    #[serde(skip_serializing_if = "is_default")]
    pub each: bool,
    /// Exit and enter again when done.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
    /// Run this many times in a row before being done.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub times: Option<Located<f64>>,
    /// On failing, start again up to this many times.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub retry: Option<Located<f64>>,
    /// As a child of `states`: entering this node finishes the parent.
    #[serde(rename = "final", skip_serializing_if = "is_default")]
    pub is_final: bool,

    /// As a choice: whether a sibling may replace it while it runs. The default is true.
    #[serde(skip_serializing_if = "is_default")]
    pub interruptible: Option<bool>,
    /// As a choice: the seconds for which no sibling may replace it.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub hold_for: Option<Located<f64>>,
    /// As a choice: the seconds after its exit before it may be chosen again.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub cooldown: Option<Located<f64>>,
    /// As a child of `utility`: what its considerations are multiplied by. Of `random`: its share. The default is 1.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub weight: Option<Located<f64>>,
    /// As a child of `utility`: what it is scored by.
    #[serde(skip_serializing_if = "is_default")]
    pub consider: Vec<Located<Consideration>>,

    /// Runs once, on entry.
    #[serde(skip_serializing_if = "is_default")]
    pub enter: Vec<Call>,
    /// Runs every tick.
    #[serde(skip_serializing_if = "is_default")]
    pub update: Vec<Call>,
    /// Runs every tick, after every entity's `update`.
    #[serde(skip_serializing_if = "is_default")]
    pub late_update: Vec<Call>,
    /// Runs once, on exit.
    #[serde(skip_serializing_if = "is_default")]
    pub exit: Vec<Call>,
    /// Runs when the host draws a frame.
    #[serde(skip_serializing_if = "is_default")]
    pub draw: Vec<Call>,
    /// Handlers and transitions.
    #[serde(skip_serializing_if = "is_default")]
    pub on: Vec<Located<Handler>>,

    /// With `states`: where to start, instead of the first child. On a history node: where to go while
    /// nothing is remembered.
    #[serde(skip_serializing_if = "is_default")]
    pub initial: Names,
    /// Runs after `enter` when the node starts at its `initial`, and not at a destination or from its history.
    #[serde(skip_serializing_if = "is_default")]
    pub on_initial: Vec<Call>,
    /// With `states` or `parallel`: resume where the node was left. On a node without children: a history
    /// node, which is never active and resumes its parent when a transition names it.
    #[serde(skip_serializing_if = "is_default")]
    pub history: Option<History>,
    /// With `parallel`: finish as soon as any child is done.
    #[serde(skip_serializing_if = "is_default")]
    pub any: bool,
    /// With `reflexes`, `utility` or `parallel`: the seconds between choices.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub every: Option<Located<f64>>,
    /// With `utility`: what the incumbent's score is multiplied by. The default is 1.25.
    #[serde(skip_serializing_if = "is_default")]
    pub inertia: Option<Located<f64>>,

    /// One child at a time, moved by transitions.
    #[serde(skip_serializing_if = "is_default")]
    pub states: Option<Children>,
    /// Every child that qualifies.
    #[serde(skip_serializing_if = "is_default")]
    pub parallel: Option<Children>,
    /// Each child in turn, as the last is done.
    #[serde(skip_serializing_if = "is_default")]
    pub sequence: Option<Children>,
    /// Each child in turn, as the last fails.
    #[serde(skip_serializing_if = "is_default")]
    pub fallback: Option<Children>,
    /// The first child that can be entered.
    #[serde(skip_serializing_if = "is_default")]
    pub reflexes: Option<Children>,
    /// The best-scoring pair of child and target.
    #[serde(skip_serializing_if = "is_default")]
    pub utility: Option<Children>,
    /// One child, drawn by `weight` among those that can be entered.
    #[serde(skip_serializing_if = "is_default")]
    pub random: Option<Children>,
}

/// The children under one rule.
pub type Children = Located<Vec<Located<Node>>>;

/// How a node's children take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// See [`Node::states`].
    States,
    /// See [`Node::parallel`].
    Parallel,
    /// See [`Node::sequence`].
    Sequence,
    /// See [`Node::fallback`].
    Fallback,
    /// See [`Node::reflexes`].
    Reflexes,
    /// See [`Node::utility`].
    Utility,
    /// See [`Node::random`].
    Random,
}

/// How much of a node's past is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum History {
    /// Its last active child, which starts afresh.
    Shallow,
    /// Its last active states at every depth.
    Deep,
}

/// A reaction of a node: a trigger, a condition, calls, and where to go.
///
/// At most one trigger may be set. With none, the condition alone is the trigger.
///
/// `changed` keeps a 64-bit hash of the value for each entity, not a copy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Handler {
    /// Trigger: any of these events. `hit` also matches `hit.hard`, and `*` matches all.
    #[serde(skip_serializing_if = "is_default")]
    pub event: Names,
    /// Trigger: this action began.
    #[serde(skip_serializing_if = "is_default")]
    pub started: Option<Name>,
    /// Trigger: this action is held, every tick.
    #[serde(skip_serializing_if = "is_default")]
    pub held: Option<Name>,
    /// Trigger: this action was released.
    #[serde(skip_serializing_if = "is_default")]
    pub ended: Option<Name>,
    /// Trigger: this action's value, this component or this field changed.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: Option<Name>,
    /// Trigger: the node has been active for these seconds.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub after: Option<Located<f64>>,
    /// Trigger: another of these periods, in seconds, has passed since the node was entered.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "number_or_computed")]
    pub every: Option<Located<f64>>,
    /// Trigger: the named node is done. `"self"` is the handler's own node.
    #[serde(skip_serializing_if = "is_default")]
    pub done: Option<Name>,
    /// Trigger: the named node failed. `"self"` is the handler's own node.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: Option<Name>,

    /// The condition for firing.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Call>,
    /// Runs on firing, between a transition's exits and its entries.
    #[serde(rename = "do", skip_serializing_if = "is_default")]
    pub calls: Vec<Call>,
    /// Where to go. Several nodes must lie in different children of a `parallel`.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Names,
    /// When going to a descendant: exit and enter the handler's own node too.
    #[serde(skip_serializing_if = "is_default")]
    pub reenter: bool,
    /// Without a trigger: fire whenever the condition holds while the entity settles, even with no `to` or an active one.
    #[serde(skip_serializing_if = "is_default")]
    pub eager: bool,
    /// Once it has fired, no more events reach the entity in this tick: for one that despawns itself.
    #[serde(skip_serializing_if = "is_default")]
    pub last: bool,
    /// With an input trigger: hide the action from everything else until it is released.
    #[serde(skip_serializing_if = "is_default")]
    pub consume: bool,
}

impl Rule {
    pub(crate) const ALL: [Self; 7] = [
        Self::States,
        Self::Parallel,
        Self::Sequence,
        Self::Fallback,
        Self::Reflexes,
        Self::Utility,
        Self::Random,
    ];

    /// The rule's key in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::States => "states",
            Self::Parallel => "parallel",
            Self::Sequence => "sequence",
            Self::Fallback => "fallback",
            Self::Reflexes => "reflexes",
            Self::Utility => "utility",
            Self::Random => "random",
        }
    }
}

impl Node {
    /// The node's rule and its children, if it has one.
    pub fn children(&self) -> Option<(Rule, &Children)> {
        self.rules().next()
    }

    /// Every rule that is set; more than one is a load error.
    pub(crate) fn rules(&self) -> impl Iterator<Item = (Rule, &Children)> {
        let slots = [
            &self.states,
            &self.parallel,
            &self.sequence,
            &self.fallback,
            &self.reflexes,
            &self.utility,
            &self.random,
        ];
        Rule::ALL.into_iter().zip(slots).filter_map(|(rule, slot)| Some((rule, slot.as_ref()?)))
    }

    pub(crate) fn slot(&mut self, rule: Rule) -> &mut Option<Children> {
        match rule {
            Rule::States => &mut self.states,
            Rule::Parallel => &mut self.parallel,
            Rule::Sequence => &mut self.sequence,
            Rule::Fallback => &mut self.fallback,
            Rule::Reflexes => &mut self.reflexes,
            Rule::Utility => &mut self.utility,
            Rule::Random => &mut self.random,
        }
    }
}
