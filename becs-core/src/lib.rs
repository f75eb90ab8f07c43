//! An archetype ECS in which systems hold no game logic.
//!
//! Logic is plain functions, named in data files called behavior maps. One executor groups the calls that
//! are due by function and runs them over [`hecs`] columns on rayon. In order of importance, it aims to:
//!
//! 1. give the same bits on any number of threads;
//! 2. run logic written as data faster than hand-written systems;
//! 3. be able to say why it did what it did.
//!
//! Start at [`Registry`], which names your types and functions, then [`Scene`] and [`Simulation`].

mod behavior;
mod data;
mod digest;
mod engine;
mod error;
mod executor;
mod ids;
pub mod input;
mod limits;
mod link;
mod map;
mod program;
mod radix;
mod raw;
mod reference;
mod registry;
mod scene;
mod schema;
mod simulation;
mod symbol;
mod tag_use;
mod wire;

#[doc(hidden)]
#[path = "derive_support.rs"]
pub mod __derive;

#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/behaviors.md"), include_str!("../../docs/scenes.md"))]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

pub use becs_derive::Fields;
pub use hecs::Entity;
pub use {glam, hecs};

pub use crate::behavior::{
    Args, BehaviorOutput, Candidates, Cause, Commands, ComponentName, Components, Control, Datum, Delta,
    Emit, EntityIn, Event, Field, FieldKind, FieldMut, FinderOutput, Function, Lookup, MapName, Memory,
    NodeName, Out, Param, Phase, PrefabName, Query, Random, ReadOnlyQuery, Recipient, Res, ResMut, Resources,
    Seconds, Signal, Signals, Skip, Spawn, SpawnField, Status, Trigger, Value, Values, Wanted, Who,
};
pub use crate::data::{Data, Located, Name, Names, Table, decode_text};
pub use crate::engine::{Bar, Outcome, Threads, TraceEvent, TraceFilter, TraceRecord};
pub use crate::error::{LoadError, Location, Warning};
pub use crate::limits::Limits;
pub use crate::map::{
    Call, Children, Consideration, Curve, CurveShape, Diagram, Handler, History, Node, Overrides, Rule,
};
pub use crate::raw::Fields;
pub use crate::registry::{
    Entry, NodeComponents, PoseComponents, Registered, Registry, RegistryError, Role, Versioned,
};
pub use crate::scene::{Format, Scene, Template, write_atomically};
pub use crate::simulation::{Divergence, SelfTest, SelfTestError, Snapshot, is_save};
pub use crate::simulation::{
    FunctionReport, Message, NodeState, Options, Report, Simulation, SkipReport, TickError,
};
pub use crate::symbol::Symbol;
pub use crate::tag_use::TagUse;
