//! Plans: what to do to all the rows that are in one configuration and gave the same answers so far.

use std::sync::OnceLock;

use super::graph::{ConfigId, StepId};
use crate::behavior::{Cause, Control, Status};
use crate::engine::{TraceEvent, Why};
use crate::ids::{MapId, NodeId, SiteId, StateTestId};
use crate::input::{Action, Edge};
use crate::program::Watched;
use crate::symbol::Symbol;

/// Something that can happen to a configuration. Each is planned as one microstep.
#[derive(Clone, Copy, PartialEq)]
pub enum Stimulus {
    /// Enter the maps that are not entered.
    Enter,
    /// A map's group has been paused or resumed.
    Hold(MapId, bool),
    Control(Control, Symbol),
    /// Take the condition-only transitions.
    Conditions,
    /// Report the next finished node, or advance its parent.
    Complete,
    /// Fire the next due handler after the cursor.
    Scan(Scan, Option<Cursor>),
    Input(Action, Edge),
    Event(Symbol),
    /// Make the next choice after the cursor.
    Choose(Option<Cursor>),
    /// Exit one map, or all.
    Leave(Option<MapId>),
    /// Exit a node that a reload takes away.
    Retire(NodeId),
    /// A call has returned `Done` or `Failed`.
    Finish(SiteId, Status),
}

/// The handlers that each come due by themselves.
#[derive(Clone, Copy, PartialEq)]
pub enum Scan {
    Timers,
    Changes,
    /// Condition-only handlers that go nowhere.
    Polls,
}

/// A position in a walk over an entity's nodes. It stays meaningful when nodes come and go.
pub type Cursor = [u32; 4];

/// A node of a decision tree.
pub struct Step {
    pub ops: Vec<Op>,
    pub end: End,
}

pub enum End {
    /// Split the rows. Branches are planned when the first row takes them.
    Ask {
        question: Question,
        cause: Cause,
        origin: Origin,
        branches: Box<[OnceLock<StepId>]>,
    },
    Arrive(Arrival),
}

/// How to replay the planning up to a question.
pub struct Origin {
    pub config: ConfigId,
    pub stimulus: Stimulus,
    pub answers: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub config: ConfigId,
    /// A node that something happened to, if anything did.
    pub fired: Option<NodeId>,
    /// What is left of the stimulus once that has settled.
    pub rest: Option<Stimulus>,
}

/// Positions in a record are called slots. A clock is a slot holding the time at which it read zero, or,
/// while it is paused, its reading.
pub enum Op {
    Call(Invocation),
    /// Count a microstep, for the random streams.
    Count,
    /// Stage the first candidate that passes, or none.
    Find {
        search: Search,
        register: usize,
        cause: Cause,
    },
    SetTarget {
        slot: u32,
        from: Aim,
    },
    ResetClock(u32),
    /// Pause a running clock, or resume a paused one.
    FlipClock(u32),
    ResetMemory {
        slot: u32,
        site: SiteId,
    },
    Shadow {
        slot: u32,
        watched: Watched,
    },
    Release(NodeId),
    Consume(Action),
    Note(NodeId, TraceEvent),
}

/// All but `Best` are answered with 0 for no and 1 for yes.
pub enum Question {
    Holds(Check, Aim),
    /// Whether a candidate passes. The first that does is staged.
    Finds {
        search: Search,
        register: usize,
    },
    /// Whether the target in the slot is still a candidate that passes.
    Keeps {
        search: Search,
        slot: u32,
    },
    Clock(u32, Reading),
    /// Whether this is the entity's tick, of every so many.
    Turn(u32),
    /// Whether the shadow is out of date. Asking updates it.
    Changed {
        slot: u32,
        watched: Watched,
    },
    /// Which entrant scores best: [`NOBODY`], [`INCUMBENT`], or [`FIRST_ENTRANT`] plus its position. Its
    /// target is staged.
    Best {
        entrants: Vec<Entrant>,
        register: usize,
    },
}

pub const NOBODY: u32 = 0;
pub const INCUMBENT: u32 = 1;
pub const FIRST_ENTRANT: u32 = 2;

impl Question {
    pub fn branches(&self) -> usize {
        match self {
            Self::Best { entrants, .. } => FIRST_ENTRANT as usize + entrants.len(),
            _ => 2,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Reading {
    AtLeast(u32),
    /// For a clock that is paused.
    StoppedAtLeast(u32),
    Exactly(u32),
    /// A positive multiple.
    Every(u32),
}

impl Reading {
    pub fn timer(ticks: u32, repeat: bool) -> Self {
        if repeat { Self::Every(ticks) } else { Self::Exactly(ticks) }
    }

    /// The ticks until a clock that holds `word` next reads like this.
    #[inline]
    pub fn wait(self, word: u64, now: u64) -> u64 {
        let ticks = now.wrapping_sub(word);
        match self {
            Self::AtLeast(least) => u64::from(least).saturating_sub(ticks),
            Self::StoppedAtLeast(least) => u64::from(least).saturating_sub(word),
            Self::Exactly(due) => u64::from(due).checked_sub(ticks).unwrap_or(u64::MAX),
            Self::Every(period) => ticks.max(1).next_multiple_of(period.into()) - ticks,
        }
    }
}

/// Where each row's target is.
#[derive(Clone, Copy)]
pub enum Aim {
    Nothing,
    /// In this slot of its record.
    Held(u32),
    /// In this register of the thread.
    Staged(usize),
}

/// A call, with the places of its target and memory.
pub struct Invocation {
    pub site: SiteId,
    pub aim: Aim,
    /// Call it on every candidate of this search instead.
    pub each: Option<Box<Search>>,
    pub memory: Option<u32>,
    pub why: Why,
}

/// A node's `target` and `when`.
pub struct Search {
    pub finder: SiteId,
    pub check: Option<Check>,
    /// The finder's own target.
    pub outer: Aim,
}

pub enum Check {
    Call(SiteId),
    /// Asks in turn until one gives this answer: `any` for true, `all` for false.
    Until(bool, Vec<Check>),
    Not(Box<Check>),
    /// The answer is known when it is about the entity itself.
    InState {
        node: Symbol,
        id: StateTestId,
        known: Option<bool>,
    },
}

/// A child of `utility` that may be chosen.
pub struct Entrant {
    pub node: NodeId,
    pub field: Field,
    /// The slot of its rest clock.
    pub rest: u32,
    pub incumbent: Option<Incumbent>,
}

/// What an entrant is scored for.
pub enum Field {
    /// Itself, if the check holds.
    Alone(Option<Check>, Aim),
    /// Itself, if any candidate passes.
    IfAny(Search),
    /// Each candidate that passes.
    Candidates(Search),
}

#[derive(Clone, Copy)]
pub struct Incumbent {
    /// Where its present target is, if it has one of its own.
    pub slot: Option<u32>,
    pub inertia: f32,
    /// Changing target would start its cooldown, so only the present one competes.
    pub exclusive: bool,
}
