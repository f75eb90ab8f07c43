//! Hot reload: new definitions under a running game.

mod declared;
mod matching;
mod patched;

use std::collections::HashMap;
use std::sync::Arc;

use hecs::{Entity, World};

use self::matching::MapMatching;
use self::patched::PatchedPrefab;
use super::Simulation;
use super::ownership::Ownership;
use crate::base::error::{Error, Warning};
use crate::base::text::Span;
use crate::behavior::call::{Command, CommandKind, Phase};
use crate::data::{Erased, Located, Table};
use crate::load::{HandlerDef, Loaded, Loader, On, PrefabDef, Program};
use crate::model::input::ActionSpec;
use crate::model::scene::{Scene, Template};
use crate::run::engine::{Cohort, StateCell};
use crate::storage::Row;

impl Simulation {
    /// Replaces all maps, prefabs, declarations, events, actions and bindings with those of `scene`, between ticks.
    ///
    /// An active node that is still at its path keeps its state, and takes the new arguments. The others exit
    /// now, under the old map. Entities with new names are spawned; components and resources keep their values,
    /// except for what [patches](Scene::patches) change.
    ///
    /// - To keep its state, a node must also have the same rule, and still have a target or still have none. An
    ///   unnamed node must call the same functions. A call's memory follows its function within the node.
    /// - A node that exits does so with `Cause::Reloaded`. Its parent enters or chooses a child in the next tick; a
    ///   parent `sequence` or `fallback` exits too.
    /// - An `after` that has not fired and is now overdue fires in the next tick, and the node's clock goes back to it.
    /// - An entity keeps its list of maps, except for the maps that are gone.
    /// - Overrides follow their prefab or entity. Unnamed entities that share a variant of a map stay together, with a
    ///   warning if their prefabs now override it differently.
    /// - Relations keep their links. A relation that is removed loses them, with a warning.
    /// - Actions stay held. An action that is removed stays declared, and counts towards the limit of 64.
    ///
    /// # Errors
    /// If the scene would not load, or has another tick rate; nothing changes then. If an exit panics, the
    /// simulation stops as it would in a tick.
    pub fn reload(&mut self, scene: &Scene) -> Result<Vec<Warning>, Error> {
        self.check_between_ticks().map_err(|error| error.context("cannot reload"))?;
        self.game.store.world_mut().flush();
        // What loads only thanks to what the game remembers would be broken at the next start.
        let mut warnings =
            Loader::load(scene, &Program::default(), self.load_context(&World::new()))?.warnings;

        let scene = Scene {
            actions: in_old_places(&self.game.program.written.actions, &scene.actions),
            ..scene.clone()
        };
        let mut loaded = self.redefine(&scene)?;
        if self.exit_lost_nodes(&loaded.program)? {
            // The exits may have spawned and despawned, which changes the ids that newcomers get.
            loaded = self.redefine(&scene)?;
        }
        let (old, new) = (self.game.program.clone(), Arc::new(loaded.program));
        let patched = self.patched_entities(&new);
        let old_types = self.registry.types.clone();
        let entity = |template: &Located<Template>| {
            new.scene_names.entities.get(template.name.as_ref()?.as_str()).copied()
        };
        let named = scene
            .entities
            .iter()
            .zip(&loaded.spawns)
            .filter_map(|(template, (given, _))| Some((entity(template)?, given)));
        let named = named.collect();
        warnings.extend(self.carry_over(new, &patched, &named, &loaded.resources));
        warnings.extend(self.follow_prefabs(&patched, &old, &old_types));
        warnings.extend(self.follow_resources(&old, &scene, &loaded.resources));
        self.populate(&loaded.spawns);
        Ok(warnings)
    }

    fn redefine(&self, scene: &Scene) -> Result<Loaded, Error> {
        let blank = Program::blank(
            self.game.program.scene_names.tick_rate,
            self.game.program.scene_names.entities.clone(),
        );
        Loader::redefine(scene, &blank, self.load_context(self.game.store.world()))
    }

    fn cohorts(&self, matching: &MapMatching<'_>) -> Vec<Cohort> {
        let cohorts = self.game.engine.cohorts(
            self.game.store.world(),
            &self.game.program,
            &self.registry,
            self.game.tick,
        );
        matching.split(
            cohorts.into_iter().map(|cohort| cohort.known_by(|row| row.entity(self.game.store.world()))),
        )
    }

    /// Runs the exits, and commits what they ask for. Returns whether there were any.
    fn exit_lost_nodes(&mut self, new: &Program) -> Result<bool, Error> {
        let matching = MapMatching::new(&self.game.program, new, &self.registry, &self.patched_entities(new));
        let (cohorts, mut exits) = (self.cohorts(&matching), Vec::new());
        for cohort in &cohorts {
            exits.extend(matching.lost(cohort).into_iter().map(|node| (node, &cohort.entities[..])));
        }
        if exits.is_empty() {
            return Ok(false);
        }
        let exited = self.guarded(Phase::Commit, |this| {
            let (engine, context) = this.context();
            engine.retire(context, &exits);
            this.check_outbox()?;
            this.unlink_the_dead();
            this.apply_commands()?;
            this.apply_sums();
            this.count_phase();
            Ok(())
        });
        exited.map(|()| true).map_err(|error| Error::from(error).context("while reloading"))
    }

    /// `named` and `resources` are what the new scene gives its named entities and its resources.
    fn carry_over(
        &mut self,
        new: Arc<Program>,
        patched: &[PatchedPrefab],
        named: &HashMap<Entity, &PrefabDef>,
        resources: &[Erased],
    ) -> Vec<Warning> {
        let (old, registry) = (self.game.program.clone(), self.registry.clone());
        let mut matching = MapMatching::new(&old, &new, &registry, patched);
        let cohorts = self.cohorts(&matching);
        let taken = self.take_declared_values(&new);
        self.replace_program(new.clone(), self.engine_for(&new));
        self.game.prefabs.carry_over(&old, &new);
        matching.warnings.extend(self.put_declared_values(taken, named, resources));
        // An entity that the host has brought from another simulation is in no cohort, and must not keep its nodes.
        self.game.engine.disturbed();
        let mut carried: Vec<_> = cohorts.into_iter().map(|cohort| matching.carry(cohort)).collect();
        self.look_afresh(&mut carried);
        for (cohort, _) in carried {
            let cohort =
                cohort.known_by(|entity| Row::of(self.game.store.world(), entity).expect("it is alive"));
            self.game.engine.import(self.game.store.world_mut(), &new, &cohort, self.game.tick);
        }

        for (owned, owner, node) in std::mem::take::<Ownership>(&mut self.game.ownership).iter() {
            match matching.counterpart(owner, node).filter(|&successor| new.node(successor).may_own) {
                Some(successor) => self.game.ownership.add(owner, successor, owned),
                None => self
                    .game
                    .outbox
                    .commands
                    .push(Command { source: None, kind: CommandKind::Despawn(owned) }),
            }
        }
        for table in self.game.relations.retain(|name| new.scene_names.relations.contains_key(&name)) {
            let message = || format!("the relation `{}` is gone, and its links with it", table.name);
            matching.warnings.extend(table.links().next().map(|_| Warning::new(message(), &Span::default())));
        }
        matching.warnings
    }

    /// Shows each new `changed` handler the present value, so that it does not fire for nothing.
    fn look_afresh(&mut self, carried: &mut [(Cohort, Vec<StateCell>)]) {
        let (_, mut context) = self.context();
        let (env, ..) = context.open(Phase::Draw, None, &[]);
        let mut hashes = Vec::new();
        for (cohort, gained) in carried {
            for (cell, column) in cohort.columns.iter_mut().filter(|(cell, _)| gained.contains(cell)) {
                let StateCell::Word(node, index) = *cell else { continue };
                let Some(HandlerDef { on: On::Changed(watched), .. }) =
                    env.setup.program.node(node).handlers.get(index)
                else {
                    continue;
                };
                for (at, &entity) in (0..).zip(&cohort.entities) {
                    let row = env.frame.view.locate(entity).expect("a cohort's entities are alive");
                    env.fingerprints(watched, row, &[0], &mut hashes);
                    column.set(at, hashes[0]);
                }
            }
        }
    }
}

/// Controllers and handles know an action by its position. So the old ones keep theirs, even those that are
/// gone, which stay with no rules; and the new ones follow.
fn in_old_places(old: &Table<ActionSpec>, new: &Table<ActionSpec>) -> Table<ActionSpec> {
    let vacant = |spec: &ActionSpec| ActionSpec { kind: spec.kind, ..ActionSpec::default() };
    let mut actions = Table(old.iter().map(|(name, spec)| (name.clone(), vacant(spec))).collect());
    new.iter().for_each(|(name, spec)| actions.insert(name.clone(), spec.clone()));
    actions
}
