//! The reference interpreter: the rules of the tick, written to be read.
//!
//! It takes one entity at a time, on one thread, and walks its nodes. It remembers nothing between ticks
//! but each entity's [`MindState`], and shares no scheduling or node logic with the executor, which has to
//! match its world hash.

mod calls;
mod choices;
mod cohorts;
mod completion;
mod decide;
mod nodes;
mod transitions;

use hecs::{ColumnBatchBuilder, ColumnBatchType, Entity, EntityBuilderClone, Ref, World};

use self::calls::{Interpreter, SerialCall};
use crate::behavior::{Cause, Phase};
use crate::engine::{
    AddedMap, Caller, Cohort, Context, Engine, MindState, Output, Stimuli, Usage, new_edition,
};
use crate::ids::{ComponentId, MapId, NodeId};
use crate::input::Controller;
use crate::program::Program;
use crate::raw::Row;
use crate::registry::{Erased, Registry, batch_with};

pub(crate) struct Reference {
    mind: ComponentId,
    controller: ComponentId,
    /// How many entities have maps, as far as we have been told.
    count: u64,
    edition: u32,
}

impl Reference {
    pub fn new(registry: &mut Registry) -> Self {
        let (mind, controller) =
            (registry.copyable_component::<MindState>(), registry.mention_component::<Controller>());
        Self { mind, controller, count: 0, edition: new_edition() }
    }

    fn mind_of<'w>(&self, world: &'w World, entity: Entity) -> Option<Ref<'w, MindState>> {
        world.get::<&MindState>(entity).ok().filter(|mind| mind.edition == self.edition)
    }

    /// An entity that comes from another simulation has no maps here.
    fn adopt(&self, mind: &mut MindState) {
        if mind.edition != self.edition {
            *mind = MindState { edition: self.edition, ..MindState::default() };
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
        context.world.query_mut::<&mut MindState>().into_iter().for_each(|mind| self.adopt(mind));
        let (env, output) = context.open(phase, Some(self.mind));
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
        caller.flush(output);
        caller.add_usage(&mut output.usage);
    }
}

fn everyone(world: &mut World) -> Vec<(Entity, ())> {
    let mut entities: Vec<_> =
        world.query_mut::<(Entity, &MindState)>().into_iter().map(|(entity, _)| (entity, ())).collect();
    entities.sort();
    entities
}

impl Engine for Reference {
    fn furnisher(&self) -> fn(&mut EntityBuilderClone) {
        |bundle| _ = bundle.add(MindState::default())
    }

    fn loaded(&mut self, _: &Program, _: &Registry) {}

    fn add_maps(&mut self, world: &mut World, _: &Program, entity: Entity, maps: &[MapId]) {
        if !world.satisfies::<&MindState>(entity) {
            _ = world.insert_one(entity, MindState::default());
        }
        if let Ok(mind) = world.query_one_mut::<&mut MindState>(entity) {
            self.adopt(mind);
            self.count += u64::from(mind.maps.is_empty() && !maps.is_empty());
            mind.maps.extend(maps.iter().map(|&map| AddedMap { map, held: false }));
        }
    }

    fn maps(&self, world: &World, entity: Entity, out: &mut Vec<MapId>) {
        if let Some(mind) = self.mind_of(world, entity) {
            out.extend(mind.maps.iter().map(|added| added.map));
        }
    }

    fn state(&self, world: &World, _: &Program, _: &Registry, entity: Entity, _: u64) -> Option<MindState> {
        self.mind_of(world, entity).map(|mind| MindState::clone(&mind))
    }

    fn moving(&mut self, world: &mut World, entity: Entity, despawned: bool) {
        let is_counted = despawned && self.mind_of(world, entity).is_some_and(|mind| !mind.maps.is_empty());
        self.count = self.count.saturating_sub(is_counted.into());
    }

    fn disturbed(&mut self) {}

    fn decide(&mut self, context: Context<'_>, stimuli: &Stimuli<'_>) {
        let (subjects, inboxes) = (everyone(context.world), decide::Inboxes::new(stimuli));
        context.tables.invalidate();
        self.phase(context, Phase::Decide, subjects, |interpreter, ()| interpreter.decide(stimuli, &inboxes));
    }

    fn run(&mut self, context: Context<'_>, phase: Phase) {
        let subjects = everyone(context.world);
        context.tables.invalidate();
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
            let Ok(mind) = context.world.query_one_mut::<&mut MindState>(entity) else { continue };
            mind.maps.retain(|added| added.map != map);
            mind.history.retain(|&node, _| program.node(node).map != map);
            mind.off.retain(|&node, _| program.node(node).map != map);
            mind.rests.retain(|&node, _| program.node(node).map != map);
            self.count = self.count.saturating_sub(mind.maps.is_empty().into());
        }
        context.tables.invalidate();
    }

    fn add_usage(&self, _: &mut Vec<Usage>) {}

    fn end_tick(&mut self, world: &mut World, program: &Program, _: u64, output: &mut Output) -> bool {
        let mut count = 0;
        for mind in world.query_mut::<&mut MindState>() {
            self.adopt(mind);
            nodes::pass_time(mind, program);
            count += u64::from(!mind.maps.is_empty());
        }
        output.vanished += std::mem::replace(&mut self.count, count).saturating_sub(count);
        true
    }

    fn retire(&mut self, context: Context<'_>, exits: &[(NodeId, &[Entity])]) {
        let subjects =
            exits.iter().flat_map(|&(node, entities)| entities.iter().map(move |&entity| (entity, node)));
        self.phase(context, Phase::Commit, subjects.collect(), |interpreter, node| {
            interpreter.cause = Cause::Reloaded;
            interpreter.exit(node);
        });
    }

    fn mind(&self) -> ComponentId {
        self.mind
    }

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Self { count: 0, edition: new_edition(), ..*self })
    }

    fn blank_batch(&self, types: ColumnBatchType, len: u32) -> ColumnBatchBuilder {
        batch_with(MindState::default(), types, len)
    }

    fn cohorts(&self, world: &World, program: &Program, registry: &Registry, _: u64) -> Vec<Cohort<Row>> {
        cohorts::cohorts(world, program, registry, self.edition)
    }

    fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, _: u64) {
        cohort.overwrite(
            world,
            (0..cohort.len())
                .map(|row| MindState { edition: self.edition, ..MindState::of(cohort, row, program) }),
        );
        self.count += if cohort.configuration.maps.is_empty() { 0 } else { cohort.len().into() };
    }

    fn remember(&self, memo: &mut Option<Erased>) {
        *memo = Some(Box::new((self.count, self.edition)));
    }

    fn recall(&mut self, _: &mut World, memo: &Erased) {
        (self.count, self.edition) = *memo.downcast_ref().expect("it made the memo");
    }
}
