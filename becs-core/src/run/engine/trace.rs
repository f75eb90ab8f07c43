//! Records of what ran, and of why the rest did not.

use std::fmt;

use hecs::Entity;

use crate::base::ids::NodeId;
use crate::base::symbol::Symbol;
use crate::behavior::args::NodeName;
use crate::behavior::call::{Cause, Phase, Skip, Status};
use crate::data::{Data, Table};
use crate::load::Program;
use crate::model::map::Call;
use crate::storage::Datum;

/// What to trace. The default is the nodes and calls of every entity.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TraceFilter {
    /// Only this entity.
    pub entity: Option<Entity>,
    /// Only nodes of this name, and those below them.
    pub node: Option<NodeName>,
    /// Add [`TraceEvent::Arrived`] and [`TraceEvent::Handled`].
    pub events: bool,
    /// Add [`TraceEvent::Changed`] and [`TraceEvent::Commanded`]. The calls of other entities that are queued or give commands
    /// are then traced too, since those can change any entity.
    pub changes: bool,
    /// Record the entries and arriving events of all entities, and not only those of `entity`.
    pub others: bool,
}

impl TraceFilter {
    /// Everything about one entity.
    pub fn entity(entity: Entity) -> Self {
        Self { entity: Some(entity), ..Self::default() }
    }

    /// Everything about one node, on every entity.
    pub fn node(node: NodeName) -> Self {
        Self { node: Some(node), ..Self::default() }
    }

    pub(crate) fn covers(&self, program: &Program, node: NodeId) -> bool {
        self.node.is_none_or(|name| {
            program.lineage(node).any(|node| program.node(node).aliases.contains(&name.symbol()))
        })
    }
}

/// One thing that happened to one node of one entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceRecord {
    /// The tick.
    pub tick: u64,
    /// The phase.
    pub phase: Phase,
    /// The entity.
    pub entity: Entity,
    /// The node's path, starting with its map. It is empty for [`TraceEvent::Arrived`].
    pub node: Symbol,
    /// What happened.
    pub event: TraceEvent,
}

/// What a [`TraceRecord`] tells of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "programs match on its members, so none can be boxed")]
pub enum TraceEvent {
    /// The node was entered.
    Entered(Cause),
    /// The node was exited.
    Exited(Cause),
    /// The node reported that it is done or has failed.
    Finished(Status),
    /// One of the node's handlers fired.
    Fired(Cause),
    /// A function was called, or skipped.
    #[non_exhaustive]
    Call {
        /// The call, as it is written.
        call: Call,
        /// Its target, or the candidate that it was asked about.
        target: Option<Entity>,
        /// What came of it.
        outcome: Outcome,
        /// The components and the event that it could see, before it ran.
        saw: Table<Data>,
        /// Each part of its expressions, as it is written, with its value. Inner parts come first.
        parts: Table<Data>,
    },
    /// The node's utility, with inertia, for itself or for one candidate.
    #[non_exhaustive]
    Scored {
        /// The candidate.
        target: Option<Entity>,
        /// The total.
        score: f32,
    },
    /// Something other than a condition kept a choice from being made.
    Barred(Bar),
    /// An event reached an entity that has maps. The records up to the next event tell what came of it.
    #[non_exhaustive]
    Arrived {
        /// The name that it was sent under.
        name: Symbol,
        /// `None` for the host.
        sender: Option<Entity>,
        /// Its members, if it has a type.
        payload: Option<Data>,
        /// Whether no handler is asked, because one with `last` has fired in this tick.
        is_too_late: bool,
    },
    /// It follows [`Fired`](Self::Fired), and gives the handler's place in its node's `on`, with includes merged in.
    Handled(usize),
    /// It follows a [`Call`](Self::Call), once for each field that the call changed.
    #[non_exhaustive]
    Changed {
        /// Whose field it is. `None` for a resource.
        owner: Option<Entity>,
        /// Its path, such as `Health.current`.
        field: Symbol,
        /// Its value before the call.
        from: Datum,
        /// Its value after the call.
        to: Datum,
    },
    /// It follows a [`Call`](Self::Call), once for each command that it gave to edit, insert or remove a component of this entity.
    Commanded(Entity),
}

/// What came of a call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// A behavior that returns nothing ran.
    Ran,
    /// A behavior's status.
    Status(Status),
    /// A condition's answer.
    Answer(bool),
    /// A scorer's result, before its curve.
    Score(f32),
    /// A finder's candidates, as far as they were wanted.
    Found(Vec<Entity>),
    /// It did not run.
    Skipped(Skip),
}

/// Why a node was not chosen, or not replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bar {
    /// It is switched off.
    SwitchedOff,
    /// Its `cooldown` has not passed.
    CoolingDown,
    /// It has just failed, so this choice skips it.
    SittingOut,
    /// It is running and not `interruptible`, or within its `hold_for`.
    Holding,
    /// It chooses only `every` so often, and not on this tick.
    NotItsTurn,
}

impl fmt::Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SwitchedOff => "it is switched off",
            Self::CoolingDown => "it is cooling down",
            Self::SittingOut => "it has just failed, so this choice skips it",
            Self::Holding => "it cannot be interrupted yet",
            Self::NotItsTurn => "it does not choose on this tick",
        })
    }
}
