//! A simulation's state, in two parts: the game's, and the host's.

use std::sync::Arc;

use hecs::Entity;

use super::command_order::CommitBuffers;
use super::event_queue::EventQueue;
use super::ownership::Ownership;
use super::report::{Counters, TickError};
use super::thread_trials::ThreadTrials;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Control, Outbox, Phase, QueueBudget};
use crate::load::Program;
use crate::model::input::Input;
use crate::run::engine::{Engine, RunLog, TraceFilter};
use crate::simulation::spawned_prefabs::SpawnedPrefabs;
use crate::storage::{RelationTables, Store};

/// All that the next tick's result depends on, besides input.
///
/// Snapshots, saves and the hash each take it apart with no `..`, so a new field does not compile until all three have
/// said what becomes of it.
pub(super) struct GameState {
    pub program: Arc<Program>,
    pub store: Store,
    /// It keeps the entities' nodes.
    pub engine: Box<dyn Engine>,
    pub seed: u64,
    pub tick: u64,
    /// The events and commands that are waiting.
    pub outbox: Outbox,
    pub controls: Vec<(Entity, Control, Symbol)>,
    /// By name, each with its count.
    pub paused_groups: Vec<(Symbol, u32)>,
    pub ownership: Ownership,
    pub relations: RelationTables,
    pub prefabs: SpawnedPrefabs,
    /// The host may have despawned an owner, or something owned.
    pub may_have_orphans: bool,
    /// Or an entity that is in a relation.
    pub may_have_dead_links: bool,
}

/// Where the host has got to, what it is told, and buffers. None of it is saved.
pub(super) struct HostState {
    pub input: Input,
    pub next_phase: Phase,
    /// Nanoseconds times the tick rate that `advance` has not run yet.
    pub owed: u128,
    pub fraction: f32,
    pub is_running: bool,
    pub is_parallel: bool,
    /// By the phase that it began with: whether the host's last call forked, or ran a system that could gain by it.
    pub wanted_threads: [bool; 6],
    pub has_slow_system: bool,
    pub thread_trials: ThreadTrials,
    pub stopped: Option<TickError>,
    pub trace: Option<TraceFilter>,
    pub log: RunLog,
    pub counters: Counters,
    pub event_queue: EventQueue,
    pub buffers: CommitBuffers,
    pub budget: QueueBudget,
}

impl GameState {
    /// A game at tick 0, with no maps.
    pub fn new(store: Store, engine: Box<dyn Engine>, seed: u64) -> Self {
        Self {
            program: Arc::default(),
            store,
            engine,
            seed,
            tick: 0,
            outbox: Outbox::default(),
            controls: Vec::new(),
            paused_groups: Vec::new(),
            ownership: Ownership::default(),
            relations: RelationTables::default(),
            prefabs: SpawnedPrefabs::default(),
            may_have_orphans: false,
            may_have_dead_links: false,
        }
    }
}

impl Default for HostState {
    fn default() -> Self {
        Self {
            input: Input::default(),
            next_phase: Phase::Input,
            owed: 0,
            fraction: 1.0,
            is_running: false,
            is_parallel: false,
            wanted_threads: [false; 6],
            has_slow_system: false,
            thread_trials: ThreadTrials::default(),
            stopped: None,
            trace: None,
            log: RunLog::default(),
            counters: Counters::default(),
            event_queue: EventQueue::default(),
            buffers: CommitBuffers::default(),
            budget: QueueBudget::default(),
        }
    }
}
