//! Copies of a game in memory, for rollback.

mod world;

use std::fmt;
use std::sync::Arc;

use hecs::Entity;

use self::world::WorldCopy;
use super::ownership::Ownership;
use super::spawned_prefabs::SpawnedPrefabs;
use super::{GameState, Simulation};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Command, Control, Envelope, Phase};
use crate::behavior::registry::Registry;
use crate::data::Erased;
use crate::load::Program;
use crate::storage::{RelationTables, Resources};

/// A game at the end of one tick. It holds all that a save does, but only for the simulation that took it.
///
/// Keep it and fill it again: it reuses its memory.
#[derive(Default)]
pub struct Snapshot {
    /// What its ids refer to. `None` until it is filled.
    source: Option<(Arc<Registry>, Arc<Program>)>,
    world: WorldCopy,
    engine: Option<Erased>,
    resources: Resources,
    seed: u64,
    tick: u64,
    events: Vec<Envelope>,
    commands: Vec<Command>,
    controls: Vec<(Entity, Control, Symbol)>,
    paused_groups: Vec<(Symbol, u32)>,
    ownership: Ownership,
    relations: RelationTables,
    prefabs: SpawnedPrefabs,
    may_have_orphans: bool,
    may_have_dead_links: bool,
}

impl Snapshot {
    /// How many ticks were done when it was taken, if it has been.
    pub fn ticks(&self) -> Option<u64> {
        self.source.is_some().then_some(self.tick)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// Copies the game into `snapshot`, between ticks.
    ///
    /// # Errors
    /// As for [`save`](Self::save). The snapshot is then as it was.
    pub fn snapshot(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.prepare_to_store().map_err(|error| error.context("cannot take a snapshot"))?;
        self.game.prefabs.settle();
        // Should a component's `Clone` panic, the half-filled snapshot must not be restorable.
        if !snapshot.source.take().is_some_and(|(registry, _)| Arc::ptr_eq(&registry, &self.base)) {
            *snapshot = Snapshot::default();
        }
        let GameState {
            program,
            store,
            engine,
            seed,
            tick,
            outbox,
            controls,
            paused_groups,
            ownership,
            relations,
            prefabs,
            may_have_orphans,
            may_have_dead_links,
        } = &self.game;
        snapshot.world.take(store.world(), &self.registry);
        self.registry.types.copy_resources(store.resources(), &mut snapshot.resources);
        engine.snapshot(&mut snapshot.engine);
        (snapshot.seed, snapshot.tick, snapshot.may_have_orphans) = (*seed, *tick, *may_have_orphans);
        snapshot.events.clone_from(&outbox.events);
        snapshot.commands.clone_from(&outbox.commands);
        snapshot.controls.clone_from(controls);
        snapshot.paused_groups.clone_from(paused_groups);
        snapshot.ownership.copy_from(ownership);
        snapshot.relations.copy_from(relations);
        snapshot.prefabs.copy_from(prefabs);
        snapshot.may_have_dead_links = *may_have_dead_links;
        snapshot.source = Some((self.base.clone(), program.clone()));
        Ok(())
    }

    /// Puts the game back as it was, maps and prefabs too. No `enter` or `exit` runs, and a simulation that has
    /// stopped can go on.
    ///
    /// It works across loads and reloads. An entity that has lived since the snapshot keeps its transient components.
    /// Input is not restored: give each replayed tick its frames with `Input::set_frame`.
    ///
    /// # Errors
    /// If this simulation did not fill the snapshot, or a system is the caller. Nothing changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.check_idle().map_err(|error| error.context("cannot restore a snapshot"))?;
        let source = snapshot.source.as_ref().filter(|(registry, _)| Arc::ptr_eq(registry, &self.base));
        let ((_, program), copy) = source
            .zip(snapshot.engine.as_ref())
            .ok_or_else(|| Error::new("cannot restore a snapshot that this simulation did not take"))?;
        if self.host.stopped.is_some()
            || self.host.next_phase != Phase::Input
            || !Arc::ptr_eq(program, &self.game.program)
        {
            self.replace_program(program.clone(), self.engine_for(program));
        }
        self.abandon_present();
        let GameState {
            program: _,
            store,
            engine,
            seed,
            tick,
            outbox,
            controls,
            paused_groups,
            ownership,
            relations,
            prefabs,
            may_have_orphans,
            may_have_dead_links,
        } = &mut self.game;
        snapshot.world.put_back(store.world_mut(), &self.registry.types);
        self.registry.types.copy_resources(&snapshot.resources, store.resources_mut());
        engine.restore(store.world_mut(), copy);
        (*seed, *tick, *may_have_orphans) = (snapshot.seed, snapshot.tick, snapshot.may_have_orphans);
        outbox.events.clone_from(&snapshot.events);
        outbox.commands.clone_from(&snapshot.commands);
        controls.clone_from(&snapshot.controls);
        paused_groups.clone_from(&snapshot.paused_groups);
        ownership.copy_from(&snapshot.ownership);
        relations.copy_from(&snapshot.relations);
        prefabs.copy_from(&snapshot.prefabs);
        *may_have_dead_links = snapshot.may_have_dead_links;
        Ok(())
    }
}
