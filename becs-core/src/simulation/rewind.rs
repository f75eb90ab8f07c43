//! What saves, snapshots and reloading all need of a simulation.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use hecs::Archetype;

use super::Simulation;
use crate::base::error::{Error, ErrorKind};
use crate::behavior::call::{Outbox, Phase};
use crate::behavior::types::Owner;
use crate::load::Program;
use crate::run::engine::Engine;

impl Simulation {
    /// Fails if a system is the caller.
    pub(super) fn check_idle(&self) -> Result<(), Error> {
        if self.host.is_running { Err(Error::of_kind(ErrorKind::Busy, "a tick is running")) } else { Ok(()) }
    }

    pub(super) fn check_between_ticks(&self) -> Result<(), Error> {
        self.check_idle()?;
        match (&self.host.stopped, self.host.next_phase) {
            (Some(error), _) => {
                Err(Error::of_kind(ErrorKind::Stopped, format!("the simulation has stopped: {error}")))
            }
            (None, Phase::Input) => Ok(()),
            (None, next) => Err(Error::of_kind(
                ErrorKind::Busy,
                format!("a tick is under way, and its next phase is `{next}`"),
            )),
        }
    }

    /// Readies the game to be copied, or says why some of it would be lost.
    pub(super) fn prepare_to_store(&mut self) -> Result<(), Error> {
        self.check_between_ticks()?;
        self.game.store.world_mut().flush();
        let mut lost = BTreeSet::new();
        for archetype in self.game.store.world().archetypes().filter(|archetype| !archetype.is_empty()) {
            let types = archetype.component_types().filter(|&type_id| !self.can_store(type_id));
            lost.extend(types.map(|type_id| self.describe(type_id, archetype)));
        }
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} would be lost; register each with `Registry::component`, or leave it out with \
             `Registry::transient_component` or `transient_tracker`",
            Vec::from_iter(lost).join(" and ")
        )))
    }

    fn can_store(&self, type_id: TypeId) -> bool {
        let is_kept = |id| {
            id == self.game.engine.state_component() || self.registry.types.component(id).codec.is_some()
        };
        self.registry.types.component_id(type_id).is_some_and(is_kept)
            || self.registry.types.transient.contains(&type_id)
    }

    /// hecs does not keep the names of types, so one that nothing has mentioned goes by its company.
    fn describe(&self, type_id: TypeId, archetype: &Archetype) -> String {
        let name = |type_id| {
            let id = self
                .registry
                .types
                .component_id(type_id)
                .filter(|&id| id != self.game.engine.state_component())?;
            Some(format!("`{}`", self.registry.types.component(id).name()))
        };
        if let Some(name) = name(type_id) {
            return format!("the component {name}");
        }
        let company = Vec::from_iter(archetype.component_types().filter_map(name).collect::<BTreeSet<_>>());
        let beside =
            if company.is_empty() { String::new() } else { format!(", beside {},", company.join(", ")) };
        format!("a component of an unknown type on entity {}{beside}", archetype.ids()[0])
    }

    /// An engine of the present kind that has no entities.
    pub(super) fn engine_for(&self, program: &Program) -> Box<dyn Engine> {
        let mut engine = self.game.engine.fresh();
        engine.loaded(program, &self.registry);
        engine
    }

    /// Puts in a program that need not extend the present one, and an engine that was made for it.
    pub(super) fn replace_program(&mut self, program: Arc<Program>, engine: Box<dyn Engine>) {
        self.prepare_for_program(&program);
        (self.game.program, self.game.engine) = (program, engine);
    }

    /// Puts in the types that a program declares. A declared resource that keeps its place and its form keeps its value,
    /// and the others start from their defaults.
    pub(super) fn use_types_of(&mut self, program: &Program) {
        let new = program.registry(&self.base).clone();
        if Arc::ptr_eq(&new, &self.registry) {
            return;
        }
        let old = std::mem::replace(&mut self.registry, new.clone());
        let resources = self.game.store.resources_mut();
        for (name, declared) in old.types.declared_resources() {
            if !new.types.declared(name).is_some_and(|successor| successor.is_like(declared))
                || !matches!(new.types.owner(name), Some(Owner::Resource(_)))
            {
                resources.remove_any(declared.id());
            }
        }
        for (_, declared) in new.types.declared_resources() {
            if resources.get_any(declared.id()).is_none() {
                resources.insert_any(declared.slot.boxed(&declared.default));
            }
        }
        let (components, resources) = new.types.stored_types();
        self.game.store.set_types(components, resources);
    }

    /// Brings the host's state in line with a program that is about to be put in, with a new engine.
    pub(super) fn prepare_for_program(&mut self, program: &Arc<Program>) {
        self.use_types_of(program);
        let (old, new) = (&self.game.program.written, &program.written);
        // Otherwise the player's own bindings stay.
        if (&old.actions, &old.bindings) != (&new.actions, &new.bindings) {
            self.host.input.redefine(&program.scene_names.actions, &new.bindings);
        }
        if !Arc::ptr_eq(program, &self.game.program) {
            self.host.counters.forget_places();
        }
        self.game.engine.add_usage(&mut self.host.log.usage);
    }

    /// Forgets whatever was queued or half done, so that an earlier state can be put in.
    pub(super) fn abandon_present(&mut self) {
        if self.host.stopped.take().is_some() {
            self.game.outbox = Outbox::default();
            self.host.log.loops.clear();
        }
        self.game.outbox.events.clear();
        self.game.outbox.clear_commands();
        self.host.event_queue.for_host.clear();
        self.host.next_phase = Phase::Input;
    }
}
