//! Actions: what a game's input means, whichever device or behavior it comes from.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize, Serializer};

use super::rules::Rules;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::data::{Name, Names, Table, is_default};

/// An action as a scene declares it. `()` is a plain button.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionSpec {
    /// What sort of value it has.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: ActionKind,
    /// For an axis or vector: let its length exceed 1, as mouse look and zoom need.
    #[serde(skip_serializing_if = "is_default")]
    pub unbounded: bool,
    /// For a button: the buttons that it cancels and that cancel it. Saying so on one side is enough.
    #[serde(skip_serializing_if = "is_default")]
    pub opposes: Names,
    /// The actions that are suppressed while this one is held.
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Names,
    /// Once it has been blocked, overridden or opposed, it starts again only after it is let go and pressed anew.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_new_press: bool,
    /// For an axis or vector: the button actions that push it, and which way.
    #[serde(skip_serializing_if = "is_default")]
    pub stacks: Table<Direction>,
}

/// The sort of value an action has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ActionKind {
    /// Held or not.
    #[default]
    Button,
    /// A number from −1 to 1, held while it is not zero.
    Axis,
    /// A 2-D vector of length at most 1, held while it is not zero.
    Vector,
    /// A position, held while there is one.
    Pointer,
}

/// The way a button pushes a vector. On an axis, up and right are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Toward +y.
    Up,
    /// Toward −y.
    Down,
    /// Toward −x.
    Left,
    /// Toward +x.
    Right,
}

impl Direction {
    /// An axis keeps its value in x, so there the vertical directions lie down.
    pub(super) fn on(self, kind: ActionKind) -> Self {
        match (kind, self) {
            (ActionKind::Axis, Self::Up) => Self::Right,
            (ActionKind::Axis, Self::Down) => Self::Left,
            _ => self,
        }
    }
}

/// A declared action. In a behavior's arguments it is written as its name, and checked at load.
///
/// It has meaning only in the scene that declared it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    name: Symbol,
    kind: ActionKind,
    bounded: bool,
    index: u8,
    slot: Option<u8>,
}

impl Action {
    /// One that no scene has loaded.
    pub(crate) fn unbound(name: &str) -> Self {
        Self { name: name.into(), kind: ActionKind::Button, bounded: false, index: u8::MAX, slot: None }
    }

    /// The name it was declared under.
    #[inline]
    pub fn name(self) -> Symbol {
        self.name
    }

    /// The sort of value it has.
    #[inline]
    pub fn kind(self) -> ActionKind {
        self.kind
    }

    /// Its place in the order of declaration.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index.into()
    }

    /// The set of only this action, which is empty until it is loaded.
    #[inline]
    pub(super) fn bit(self) -> u64 {
        debug_assert!(
            self.index != u8::MAX,
            "no scene has loaded the action `{}`: take it from `&Args`, or from `Actions::get`",
            self.name
        );
        1_u64.unbounded_shl(self.index.into())
    }

    /// Where a frame keeps its value, unless it is a button.
    #[inline]
    pub(super) fn slot(self) -> Option<usize> {
        self.slot.map(usize::from)
    }

    /// Whether its length is limited to 1.
    #[inline]
    pub(super) fn is_bounded(self) -> bool {
        self.bounded
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

/// A scene's actions, and the rules between them.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    declared: Vec<Action>,
    pub(super) rules: Rules,
    /// The set of those that have `needs_new_press`.
    pub(super) need_new_press: u64,
}

impl Actions {
    /// The most actions that a scene can declare: a set of them is one `u64`.
    pub const MAX: usize = 64;
    /// The most of them that can be other than buttons.
    pub const MAX_ANALOG: usize = 8;

    pub(crate) fn new(specs: &Table<ActionSpec>) -> Result<Self, Error> {
        let mut actions = Self::default();
        for (name, spec) in specs.iter() {
            actions.declare(name, spec).map_err(|error| error.at(&name.span))?;
        }
        actions.rules = Rules::new(&actions, specs)?;
        Ok(actions)
    }

    /// The action called `name`.
    pub fn get(&self, name: &str) -> Option<Action> {
        self.iter().find(|action| action.name.as_str() == name)
    }

    /// Every action, in the order of declaration.
    pub fn iter(&self) -> impl Iterator<Item = Action> {
        self.declared.iter().copied()
    }

    /// Like `get`, with an error that points at `name` and suggests another.
    pub(super) fn find(&self, name: &Name) -> Result<Action, Error> {
        self.get(name).ok_or_else(|| {
            Error::unknown("action", name, self.iter().map(|action| action.name.as_str())).at(&name.span)
        })
    }

    fn declare(&mut self, name: &str, spec: &ActionSpec) -> Result<(), Error> {
        let index = self.declared.len();
        let analog = self.iter().filter_map(Action::slot).count();
        let slot = (spec.kind != ActionKind::Button).then_some(analog as u8);
        let is_amount = matches!(spec.kind, ActionKind::Axis | ActionKind::Vector);

        let fault = if index == Self::MAX {
            format!("is one too many: a scene can have {} actions", Self::MAX)
        } else if slot.is_some() && analog == Self::MAX_ANALOG {
            format!("is one too many: a scene can have {} actions that are not buttons", Self::MAX_ANALOG)
        } else if !is_amount && (spec.unbounded || !spec.stacks.is_empty()) {
            "needs `kind: axis` or `kind: vector` to have `stacks` or `unbounded`".to_owned()
        } else {
            self.need_new_press |= u64::from(spec.needs_new_press) << index;
            let bounded = is_amount && !spec.unbounded;
            self.declared.push(Action {
                name: name.into(),
                kind: spec.kind,
                bounded,
                index: index as u8,
                slot,
            });
            return Ok(());
        };
        Err(Error::new(format!("action `{name}` {fault}")))
    }
}
