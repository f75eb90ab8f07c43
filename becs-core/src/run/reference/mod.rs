//! The reference interpreter: the rules of the tick, written to be read.
//!
//! It takes one entity at a time, on one thread, and walks its nodes. It remembers nothing between ticks
//! but each entity's [`EntityState`], and shares no scheduling or node logic with the executor, which has to
//! match its world hash.

mod calls;
mod choices;
mod cohorts;
mod completion;
mod decide;
mod nodes;
mod transitions;

use hecs::{Entity, EntityBuilderClone, Ref, World};

use self::calls::{Interpreter, SerialCall};
use crate::base::ids::{ComponentId, MapId, NodeId};
use crate::behavior::call::{Cause, Phase};
use crate::behavior::registry::Registry;
use crate::data::Erased;
use crate::load::Program;
use crate::model::input::Controller;
use crate::run::engine::{
    AddedMap, Caller, Cohort, Context, Engine, EntityState, RunLog, Stimuli, Usage, new_stamp,
};
use crate::storage::{Row, Store};

pub(crate) struct Reference {
    state_component: ComponentId,
    controller: ComponentId,
    /// How many entities have maps, as far as we have been told.
    count: u64,
    stamp: u32,
}

impl Reference {
    pub fn new(registry: &mut Registry) -> Self {
        let (state_component, controller) = (
            registry.types_mut().state_component::<EntityState>(),
            registry.types_mut().mention_component::<Controller>(),
        );
        Self { state_component, controller, count: 0, stamp: new_stamp() }
    }

    fn state_of<'w>(&self, world: &'w World, entity: Entity) -> Option<Ref<'w, EntityState>> {
        world.get::<&EntityState>(entity).ok().filter(|state| state.stamp == self.stamp)
    }

    /// An entity that comes from another simulation has no maps here.
    fn adopt(&self, state: &mut EntityState) {
        if state.stamp != self.stamp {
            *state = EntityState { stamp: self.stamp, ..EntityState::default() };
        }
    }

    /// Runs a phase: `visit` for each of `subjects` in turn, and then the calls that had to wait.
    fn phase<T>(
        &self,
        mut context: Context<'_>,
        phase: Phase,
        subjects: Vec<(Entity, T)>,
        mut visit: impl FnMut(&mut Interpreter<'_>, T),
    ) {
        context
            .store
            .world_mut()
            .query_mut::<&mut EntityState>()
            .into_iter()
            .for_each(|state| self.adopt(state));
        let (env, outbox, log) = context.open(phase, Some(self.state_component), &[]);
        let (mut caller, mut serial) = (Caller::default(), Vec::<SerialCall>::new());
        for (entity, subject) in subjects {
            if let Some(mut interpreter) = Interpreter::new(self, &env, &mut caller, entity, &mut serial) {
                visit(&mut interpreter, subject);
            }
        }
        serial.sort_by_key(|call| call.source);
        for call in serial {
            if let Some(mut interpreter) =
                Interpreter::new(self, &env, &mut caller, call.source, &mut Vec::new())
            {
                interpreter.run_serial(call);
            }
        }
        caller.flush(outbox, log);
        caller.add_usage(&mut log.usage);
    }
}

fn everyone(world: &mut World) -> Vec<(Entity, ())> {
    let mut entities: Vec<_> =
        world.query_mut::<(Entity, &EntityState)>().into_iter().map(|(entity, _)| (entity, ())).collect();
    entities.sort();
    entities
}

impl Engine for Reference {
    fn add_state_component(&self) -> fn(&mut EntityBuilderClone) {
        |bundle| _ = bundle.add(EntityState::default())
    }

    fn loaded(&mut self, _: &Program, _: &Registry) {}

    fn add_maps(&mut self, world: &mut World, _: &Program, entity: Entity, maps: &[MapId]) {
        if !world.satisfies::<&EntityState>(entity) {
            _ = world.insert_one(entity, EntityState::default());
        }
        if let Ok(state) = world.query_one_mut::<&mut EntityState>(entity) {
            self.adopt(state);
            self.count += u64::from(state.maps.is_empty() && !maps.is_empty());
            state.maps.extend(maps.iter().map(|&map| AddedMap { map, held: false }));
        }
    }

    fn maps(&self, world: &World, entity: Entity, out: &mut Vec<MapId>) {
        if let Some(state) = self.state_of(world, entity) {
            out.extend(state.maps.iter().map(|added| added.map));
        }
    }

    fn state(&self, world: &World, _: &Program, _: &Registry, entity: Entity, _: u64) -> Option<EntityState> {
        self.state_of(world, entity).map(|state| EntityState::clone(&state))
    }

    fn checksum(
        &mut self,
        archetype: &hecs::Archetype,
        first: usize,
        program: &Program,
        registry: &Registry,
        _: u64,
        sums: &mut [u64],
    ) {
        let Some(states) = archetype.get::<&EntityState>() else { return };
        for (sum, state) in
            sums.iter_mut().zip(&states[first..]).filter(|(_, state)| state.stamp == self.stamp)
        {
            *sum = sum.wrapping_add(state.digest(program, registry));
        }
    }

    fn moving(&mut self, _: &mut World, _: Entity) {}

    fn despawning(&mut self, store: &mut Store, entities: &[Entity]) {
        for &entity in entities {
            let is_counted = self.state_of(store.world(), entity).is_some_and(|state| !state.maps.is_empty());
            self.count = self.count.saturating_sub(is_counted.into());
        }
    }

    fn disturbed(&mut self) {}

    fn decide(&mut self, context: Context<'_>, stimuli: &Stimuli<'_>) {
        let (subjects, inboxes) =
            (everyone(context.store.world_mut()), decide::EventsByRecipient::new(stimuli));

        self.phase(context, Phase::Decide, subjects, |interpreter, ()| interpreter.decide(stimuli, &inboxes));
    }

    fn run(&mut self, context: Context<'_>, phase: Phase) {
        let subjects = everyone(context.store.world_mut());

        self.phase(context, phase, subjects, |interpreter, ()| interpreter.run_lists(phase));
    }

    fn leave(&mut self, mut context: Context<'_>, maps: &[(Entity, MapId)], entities: &[Entity]) {
        let removals = maps.iter().map(|&(entity, map)| (entity, Some(map)));
        let subjects = removals.chain(entities.iter().map(|&entity| (entity, None))).collect();
        self.phase(context.reborrow(), Phase::Commit, subjects, |interpreter, map| {
            interpreter.cause = if map.is_some() { Cause::Removed } else { Cause::Despawned };
            for root in interpreter.roots().into_iter().rev() {
                if map.is_none_or(|map| interpreter.node(root).map == map) {
                    interpreter.exit(root);
                }
            }
        });

        let program = context.setup.program;
        for &(entity, map) in maps {
            let Ok(state) = context.store.world_mut().query_one_mut::<&mut EntityState>(entity) else {
                continue;
            };
            state.maps.retain(|added| added.map != map);
            state.history.retain(|&node, _| program.node(node).map != map);
            state.off.retain(|&node, _| program.node(node).map != map);
            state.rests.retain(|&node, _| program.node(node).map != map);
            self.count = self.count.saturating_sub(state.maps.is_empty().into());
        }
    }

    fn add_usage(&self, _: &mut Vec<Usage>) {}

    fn end_tick(&mut self, store: &mut Store, program: &Program, _: u64, log: &mut RunLog) {
        let mut count = 0;
        for state in store.world_mut().query_mut::<&mut EntityState>() {
            self.adopt(state);
            nodes::pass_time(state, program);
            count += u64::from(!state.maps.is_empty());
        }
        log.vanished += std::mem::replace(&mut self.count, count).saturating_sub(count);
    }

    fn retire(&mut self, context: Context<'_>, exits: &[(NodeId, &[Entity])]) {
        let subjects =
            exits.iter().flat_map(|&(node, entities)| entities.iter().map(move |&entity| (entity, node)));
        self.phase(context, Phase::Commit, subjects.collect(), |interpreter, node| {
            interpreter.cause = Cause::Reloaded;
            interpreter.exit(node);
        });
    }

    fn state_component(&self) -> ComponentId {
        self.state_component
    }

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Self { count: 0, stamp: new_stamp(), ..*self })
    }

    #[cfg(feature = "formats")]
    fn blank_batch(&self, types: hecs::ColumnBatchType, len: u32) -> hecs::ColumnBatchBuilder {
        crate::storage::batch_with(EntityState::default(), types, len)
    }

    fn cohorts(&self, world: &World, program: &Program, registry: &Registry, _: u64) -> Vec<Cohort<Row>> {
        cohorts::cohorts(world, program, registry, self.stamp)
    }

    fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, _: u64) {
        cohort.overwrite(
            world,
            (0..cohort.len())
                .map(|row| EntityState { stamp: self.stamp, ..EntityState::of(cohort, row, program) }),
        );
        self.count += if cohort.configuration.maps.is_empty() { 0 } else { cohort.len().into() };
    }

    fn snapshot(&self, copy: &mut Option<Erased>) {
        *copy = Some(Box::new((self.count, self.stamp)));
    }

    fn restore(&mut self, _: &mut World, copy: &Erased) {
        (self.count, self.stamp) = *copy.downcast_ref().expect("it made the copy");
    }
}
