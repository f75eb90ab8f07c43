//! Finding what makes a game unfit for rollback, by running every tick twice.

use std::collections::BTreeMap;
use std::fmt;

use hecs::Entity;

use super::{Simulation, Snapshot, TickError};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::text::printable;
use crate::data::Data;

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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick.
    pub tick: u64,
    /// The lowest entity that differs, if any does.
    pub entity: Option<Entity>,
    /// What a scene calls that entity.
    pub entity_name: Option<String>,
    /// What differs.
    pub difference: Difference,
    /// For a component: its value after each run, unless both are written alike.
    pub values: Option<[Data; 2]>,
}

/// The part of a game in which two runs differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Difference {
    /// Whether the entity exists.
    Existence,
    /// The entity's component of this name.
    Component(&'static str),
    /// The entity's active nodes, or their targets, timers or memory.
    Nodes,
    /// The resource of this name.
    Resource(&'static str),
    /// The events and commands that are waiting.
    Queues,
    /// The entity's owner in a relation.
    Relations,
}

/// Why [`SelfTest::tick`] failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SelfTestError {
    /// One of the two runs failed.
    Tick(TickError),
    /// The game cannot be rewound.
    Snapshot(Error),
    /// The runs differ. The simulation is left as the first left it.
    Diverged(Box<Divergence>),
}

/// The hash of each part of a game. Entities' parts sort first, since the rest tends to follow from them.
type PartHashes = BTreeMap<(bool, Option<Entity>, Difference), u64>;

impl SelfTest {
    /// Advances the simulation by one tick, as [`Simulation::tick`] does.
    pub fn tick(&mut self, simulation: &mut Simulation) -> Result<(), SelfTestError> {
        simulation.snapshot(&mut self.before)?;
        let (tick, input) = (simulation.game.tick, simulation.host.input.clone());
        simulation.tick()?;
        simulation.snapshot(&mut self.after)?;
        let hash = simulation.hash();

        let (messages, trace) =
            (std::mem::take(&mut simulation.host.event_queue.for_host), simulation.host.trace.take());
        simulation.restore(&self.before)?;
        simulation.host.input = input;
        let outcome = match simulation.tick() {
            Ok(()) if simulation.hash() == hash => Ok(()),
            Ok(()) => {
                Err(self.compare(simulation, tick).map_or_else(SelfTestError::from, SelfTestError::Diverged))
            }
            Err(error) => Err(error.into()),
        };
        (simulation.host.event_queue.for_host, simulation.host.trace) = (messages, trace);
        outcome
    }

    fn compare(&mut self, simulation: &mut Simulation, tick: u64) -> Result<Box<Divergence>, Error> {
        let second = simulation.parts();
        simulation.snapshot(&mut self.before)?;
        simulation.restore(&self.after)?;
        let first = simulation.parts();
        let differing = first.keys().chain(second.keys()).filter(|key| first.get(key) != second.get(key));
        let (_, entity, difference) = differing.min().copied().unwrap_or((true, None, Difference::Queues));

        let mut value_in = |snapshot| {
            simulation.restore(snapshot).ok()?;
            let Difference::Component(name) = difference else { return None };
            simulation.components(entity?).ok()?.remove(name)
        };
        let (second, first) = (value_in(&self.before), value_in(&self.after));
        let name =
            simulation.game.program.scene_names.entities.iter().find(|&(_, &named)| Some(named) == entity);
        let values = first.zip(second).filter(|(first, second)| first != second).map(Into::into);
        Ok(Box::new(Divergence {
            tick,
            entity,
            entity_name: name.map(|(name, _)| name.clone()),
            difference,
            values,
        }))
    }
}

impl Simulation {
    fn parts(&self) -> PartHashes {
        let (world, registry) = (self.world(), &self.registry);
        let mut parts = PartHashes::new();
        for row in world {
            let entity = row.entity();
            let mut add = |part, hash| parts.insert((false, Some(entity), part), hash);
            add(Difference::Existence, 0);
            add(Difference::Relations, Digest::of(&Vec::from_iter(self.relations().owners(entity))));
            add(Difference::Nodes, self.state_of(entity).digest(&self.game.program, registry));
        }
        // As the world hash sees them: a component's written form may leave out some of its state.
        let mut rows = world.iter().map(|row| row.entity());
        let mut hashes = Vec::new();
        for archetype in world.archetypes() {
            let entities: Vec<_> = rows.by_ref().take(archetype.len() as usize).collect();
            for component in registry.types.components_of(archetype) {
                component.digest_column(archetype, &mut hashes);
                let key = |&entity| (false, Some(entity), Difference::Component(component.name()));
                parts.extend(entities.iter().map(key).zip(hashes.drain(..)));
            }
        }
        for (meta, codec) in registry.types.registered_resources() {
            let hash = self.resources().get_any(codec.id()).map(|value| codec.digest(value));
            parts.extend(hash.map(|hash| ((true, None, Difference::Resource(meta.name.as_str())), hash)));
        }
        parts
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {} is not deterministic: two runs differ in ", self.tick)?;
        match self.difference {
            Difference::Existence => f.write_str("the existence"),
            Difference::Component(name) | Difference::Resource(name) => write!(f, "`{name}`"),
            Difference::Nodes => f.write_str("the nodes"),
            Difference::Relations => f.write_str("the owners"),
            Difference::Queues => f.write_str("the events or commands that are waiting"),
        }?;
        match (self.entity, &self.entity_name) {
            (Some(entity), Some(name)) => write!(f, " of `{}` ({entity:?})", printable(name))?,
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

impl From<Error> for SelfTestError {
    fn from(error: Error) -> Self {
        Self::Snapshot(error)
    }
}
