//! An archetype ECS in which systems hold no game logic.
//!
//! Logic is plain functions, named in data files called behavior maps. One executor groups the calls that
//! are due by function and runs them over [`hecs`] columns on rayon. In order of importance, it aims to:
//!
//! 1. give the same bits on any number of threads, and on any processor;
//! 2. run logic written as data faster than hand-written systems;
//! 3. be able to say why it did what it did.
//!
//! Start at [`Registry`], which names your types and functions, then [`Scene`] and [`Simulation`].
//!
//! Two features are on by default. `rayon` lets a tick use more threads than the caller's. `formats` has everything
//! that reads or writes files; without it, scenes are built in Rust and kept in [`Snapshot`]s. The feature
//! `tracing` adds spans for profilers. The crate never prints.

// The derives name this crate.
extern crate self as becs_core;

mod base;
mod behavior;
mod data;
mod expression;
#[cfg(feature = "formats")]
mod formats;
mod load;
mod model;
mod run;
mod simulation;
mod storage;

pub use becs_derive::{Fields, MemberDocs};
pub use hecs::Entity;
#[cfg(feature = "rayon")]
pub use rayon;
pub use {glam, hecs, libm};

pub use crate::base::clock::Clock;
pub use crate::base::error::{Error, ErrorKind, Warning};
pub use crate::base::limits::{Limit, Limits};
pub use crate::base::member_docs::MemberDocs;
pub use crate::base::portable;
pub use crate::base::symbol::Symbol;
pub use crate::base::text::{Location, printable};
pub use crate::behavior::args::{
    ComponentName, Components, Field, FieldMut, GroupName, MapName, NamedEvent, NodeName, PrefabName,
    RelationName, Seconds, SpawnField, Value, Who,
};
pub use crate::behavior::call::{Cause, Control, Delta, Phase, Random, Recipient, Skip, Status};
pub use crate::behavior::function::{BehaviorOutput, FinderOutput, Function, Shaped};
pub use crate::behavior::link::{Namespace, TagUse};
pub use crate::behavior::params::{
    AddTo, Candidates, Commands, Emit, EntityIn, Event, Lookup, Memory, Out, Param, Query, ReadOnlyQuery,
    Relations, Res, ResMut, Spawn, Summand, Totals, Trigger, Values, Wanted,
};
pub use crate::behavior::registry::{Entry, GltfComponents, GltfPose, Registry, Role};
pub use crate::behavior::types::{Args, Registered};
pub use crate::data::{Data, Located, Name, Names, Table};
pub use crate::model::input;
pub use crate::model::map::{
    Call, Children, Consideration, Curve, CurveShape, Diagram, Handler, History, Node, Overrides, Rule,
};
pub use crate::model::scene::{
    ColliderKind, Declarations, MapPatch, OnDespawn, Patch, PrefabPatch, Relation, Scene, Template,
};
pub use crate::run::engine::{Bar, Outcome, Threads, TraceEvent, TraceFilter, TraceRecord};
pub use crate::simulation::{
    ComponentFeed, Difference, Divergence, DropReport, Dropped, EntityFeed, FunctionReport, HostEvent,
    LoopReport, NodeState, Options, Report, SelfTest, SelfTestError, Simulation, SkipReport, Snapshot,
    SystemOutput, TickError,
};
#[doc(hidden)]
pub use crate::storage::derive_support as __derive;
pub use crate::storage::{Datum, FieldKind, Fields, Resources};
#[cfg(feature = "formats")]
pub use crate::{
    base::disk::write_atomically,
    behavior::types::Versioned,
    data::decode_text,
    formats::{Format, ModelFile, ModelNode, SceneFiles},
    simulation::{is_save, starts_as_save},
};
