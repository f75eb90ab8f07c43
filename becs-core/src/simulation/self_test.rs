//! Finding what makes a game unfit for rollback, by running every tick twice.

use std::collections::BTreeMap;
use std::fmt;

use hecs::Entity;

use super::{Simulation, Snapshot, TickError};
use crate::digest::Digest;
use crate::error::LoadError;

const NODES: &str = "nodes";
const EXISTENCE: &str = "existence";

/// Runs each tick, rewinds, runs it again and compares.
///
/// That shows up state which snapshots do not hold, such as a `static`, a clock or an unregistered resource.
/// Events for the host and traces come once; the [`Report`](crate::Report) counts both runs.
#[derive(Debug, Default)]
pub struct SelfTest {
    before: Snapshot,
    after: Snapshot,
}

/// The first difference between two runs of one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick.
    pub tick: u64,
    /// The lowest entity that differs, if any does.
    pub entity: Option<Entity>,
    /// What a scene calls that entity.
    pub entity_name: Option<String>,
    /// Of an entity: a component's name, `nodes` or `existence`. Otherwise a resource's name, or `queues` for
    /// waiting events and commands.
    pub part: &'static str,
    /// For a component: its value after each run, as RON.
    pub values: Option<[String; 2]>,
}

/// Why [`SelfTest::tick`] failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SelfTestError {
    /// One of the two runs failed.
    Tick(TickError),
    /// The game cannot be rewound.
    Snapshot(LoadError),
    /// The runs differ. The simulation is left as the first left it.
    Diverged(Divergence),
}

/// The hash of each part of a game. Entities' parts sort first, since the rest tends to follow from them.
type Parts = BTreeMap<(bool, Option<Entity>, &'static str), u64>;

impl SelfTest {
    /// Advances the simulation by one tick, as [`Simulation::tick`] does.
    pub fn tick(&mut self, simulation: &mut Simulation) -> Result<(), SelfTestError> {
        simulation.snapshot(&mut self.before)?;
        let (tick, input) = (simulation.tick, simulation.input.clone());
        simulation.tick()?;
        simulation.snapshot(&mut self.after)?;
        let hash = simulation.hash();

        let (messages, trace) = (std::mem::take(&mut simulation.mail.for_host), simulation.trace.take());
        simulation.restore(&self.before)?;
        simulation.input = input;
        let outcome = match simulation.tick() {
            Ok(()) if simulation.hash() == hash => Ok(()),
            Ok(()) => {
                Err(self.compare(simulation, tick).map_or_else(SelfTestError::from, SelfTestError::Diverged))
            }
            Err(error) => Err(error.into()),
        };
        (simulation.mail.for_host, simulation.trace) = (messages, trace);
        outcome
    }

    fn compare(&mut self, simulation: &mut Simulation, tick: u64) -> Result<Divergence, LoadError> {
        let second = simulation.parts();
        simulation.snapshot(&mut self.before)?;
        simulation.restore(&self.after)?;
        let first = simulation.parts();
        let differing = first.keys().chain(second.keys()).filter(|key| first.get(key) != second.get(key));
        let (_, entity, part) = differing.min().copied().unwrap_or((true, None, "queues"));
        let exists = |parts: &Parts| parts.contains_key(&(false, entity, EXISTENCE));
        let part = if exists(&first) == exists(&second) { part } else { EXISTENCE };

        let mut value_in = |snapshot| {
            simulation.restore(snapshot).ok()?;
            Some(simulation.components(entity?).ok()?.get(part)?.to_string())
        };
        let (second, first) = (value_in(&self.before), value_in(&self.after));
        let name = simulation.program.vocabulary.entities.iter().find(|&(_, &named)| Some(named) == entity);
        let values = first.zip(second).map(Into::into);
        Ok(Divergence { tick, entity, entity_name: name.map(|(name, _)| name.clone()), part, values })
    }
}

impl Simulation {
    fn parts(&self) -> Parts {
        let (world, registry) = (self.world(), &self.registry);
        let mut parts = Parts::new();
        for row in world {
            let entity = row.entity();
            let mut add = |part, hash| parts.insert((false, Some(entity), part), hash);
            add(EXISTENCE, 0);
            add(NODES, self.mind(entity).digest(&self.program, registry));
            for component in row
                .component_types()
                .filter_map(|id| Some(registry.component_type(registry.component_id(id)?)))
            {
                if let Some(value) = component.codec.as_ref().and_then(|codec| (codec.write)(row)) {
                    add(component.name(), Digest::of(&value.ok()));
                }
            }
        }
        for resource in registry.resource_types() {
            if let Some((codec, value)) =
                resource.codec.as_ref().zip(self.resources.get_any(resource.type_id))
            {
                parts.insert((true, None, resource.name()), (codec.digest)(value));
            }
        }
        parts
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {} is not deterministic: two runs differ in `{}`", self.tick, self.part)?;
        match (self.entity, &self.entity_name) {
            (Some(entity), Some(name)) => write!(f, " of `{name}` ({entity:?})")?,
            (Some(entity), None) => write!(f, " of entity {entity:?}")?,
            (None, _) => {}
        }
        self.values.iter().try_for_each(|[first, second]| write!(f, ", which was {first} and then {second}"))
    }
}

impl fmt::Display for SelfTestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tick(error) => error.fmt(f),
            Self::Snapshot(error) => error.fmt(f),
            Self::Diverged(divergence) => divergence.fmt(f),
        }
    }
}

impl std::error::Error for SelfTestError {}

impl From<TickError> for SelfTestError {
    fn from(error: TickError) -> Self {
        Self::Tick(error)
    }
}

impl From<LoadError> for SelfTestError {
    fn from(error: LoadError) -> Self {
        Self::Snapshot(error)
    }
}
