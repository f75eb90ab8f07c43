//! What sets off a call, and how it ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::symbol::Symbol;
use crate::model::input::{Action, Edge};

/// What set off a call, an entry or an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// It runs every tick.
    Tick,
    /// The map was added.
    Added,
    /// A handler's condition held.
    Condition,
    /// A handler's `after` or `every` came due.
    Timer,
    /// A component changed.
    Changed,
    /// An input edge.
    Input(Action, Edge),
    /// The event of this name.
    Event(Symbol),
    /// The node at this path finished.
    Finished(Symbol, Status),
    /// The parent's rule chose again.
    Choice,
    /// The node repeats.
    Repeat,
    /// A command restarted the node.
    Restarted,
    /// A command switched the node off.
    SwitchedOff,
    /// The map was removed.
    Removed,
    /// The entity was despawned.
    Despawned,
    /// A reload took the node away.
    Reloaded,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tick => f.write_str("the tick"),
            Self::Added => f.write_str("the map being added"),
            Self::Condition => f.write_str("a condition"),
            Self::Timer => f.write_str("a timer"),
            Self::Changed => f.write_str("a change"),
            Self::Input(action, edge) => {
                write!(f, "input `{}` {}", action.name(), format!("{edge:?}").to_lowercase())
            }
            Self::Event(name) => write!(f, "event `{name}`"),
            Self::Finished(node, Status::Failed) => write!(f, "`{node}` failing"),
            Self::Finished(node, _) => write!(f, "`{node}` being done"),
            Self::Choice => f.write_str("a choice"),
            Self::Repeat => f.write_str("a repeat"),
            Self::Restarted => f.write_str("a restart"),
            Self::SwitchedOff => f.write_str("being switched off"),
            Self::Removed => f.write_str("the map being removed"),
            Self::Despawned => f.write_str("a despawn"),
            Self::Reloaded => f.write_str("a reload"),
        }
    }
}

/// How a call or a node stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Call again next tick.
    #[default]
    Running,
    /// It succeeded, and is not called again.
    Done,
    /// It failed, and is not called again.
    Failed,
}

impl Status {
    /// `Done` if `done`, and otherwise `Running`.
    #[inline]
    pub fn done_if(done: bool) -> Self {
        if done { Self::Done } else { Self::Running }
    }
}
