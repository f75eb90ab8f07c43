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
//!
//! Both features are on by default. `rayon` lets a tick use more threads than the caller's. `formats` has everything
//! that reads or writes files; without it, scenes are built in Rust and kept in [`Snapshot`]s. The crate never prints.

// What only files and saves use is left in, rather than marked item by item.
#![cfg_attr(not(feature = "formats"), allow(dead_code, unused_imports))]

// The derives name this crate.
extern crate self as becs_core;

mod behavior;
mod data;
mod digest;
#[cfg(feature = "formats")]
mod disk;
mod engine;
mod entity_ids;
mod error;
mod executor;
#[cfg(feature = "formats")]
mod formats;
mod ids;
pub mod input;
mod limits;
mod link;
mod map;
mod member_docs;
mod namespace;
mod program;
mod radix;
mod raw;
mod reference;
mod registry;
mod scene;
#[cfg(feature = "formats")]
mod schema;
mod simulation;
mod symbol;
mod tag_use;
mod text;
#[cfg(feature = "formats")]
mod wire;

#[doc(hidden)]
#[path = "derive_support.rs"]
pub mod __derive;

pub use becs_derive::{Fields, MemberDocs};
pub use hecs::Entity;
#[cfg(feature = "rayon")]
pub use rayon;
pub use {glam, hecs};

pub use crate::behavior::{
    Args, BehaviorOutput, Candidates, Cause, Commands, ComponentName, Components, Control, Datum, Delta,
    Emit, EntityIn, Event, Field, FieldKind, FieldMut, FinderOutput, Function, GroupName, Lookup, MapName,
    Memory, NamedEvent, NodeName, Out, Param, Phase, PrefabName, Query, Random, ReadOnlyQuery, Recipient,
    Res, ResMut, Resources, Seconds, Shaped, Skip, Spawn, SpawnField, Status, Trigger, Value, Values, Wanted,
    Who,
};
pub use crate::data::{Data, Located, Name, Names, Table};
pub use crate::engine::{Bar, Outcome, Threads, TraceEvent, TraceFilter, TraceRecord};
pub use crate::error::{Error, ErrorKind, Warning};
pub use crate::limits::{Limit, Limits};
pub use crate::map::{
    Call, Children, Consideration, Curve, CurveShape, Diagram, Handler, History, Node, Overrides, Rule,
};
pub use crate::member_docs::MemberDocs;
pub use crate::namespace::Namespace;
pub use crate::raw::Fields;
pub use crate::registry::{Entry, GltfComponents, GltfPose, Registered, Registry, Role};
pub use crate::scene::{Scene, Template};
pub use crate::simulation::{
    Difference, Divergence, FunctionReport, HostEvent, LoopReport, NodeState, Options, Report, SelfTest,
    SelfTestError, Simulation, SkipReport, Snapshot, SystemOutput, TickError,
};
pub use crate::symbol::Symbol;
pub use crate::tag_use::TagUse;
pub use crate::text::Location;
#[cfg(feature = "formats")]
pub use crate::{
    data::decode_text, disk::write_atomically, formats::Format, registry::Versioned, simulation::is_save,
};
