//! The game in bevy_ecs: 150 systems over contiguous columns, with change detection bypassed.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::{Number, Stat, Visitor, behaviors_of, grow_all, visit_all};

/// For each behavior, how to add its components and how to read what it writes.
#[derive(Default)]
struct Storage {
    add: Vec<fn(&mut EntityWorldMut<'_>, usize)>,
    read: Vec<fn(&World, Entity) -> f32>,
}

impl Storage {
    fn new() -> Self {
        let mut storage = Self::default();
        visit_all(&mut storage);
        storage
    }
}

impl Visitor for Storage {
    fn visit<W: Number, R: Number>(&mut self) {
        self.add
            .push(|entity, index| _ = entity.insert((Stat::<W>::initial(index), Stat::<R>::initial(index))));
        self.read.push(|world, entity| world.get::<Stat<W>>(entity).expect("it was spawned with it").0);
    }
}

impl Visitor for Schedule {
    fn visit<W: Number, R: Number>(&mut self) {
        self.add_systems(system::<W, R>);
    }
}

fn system<W: Number, R: Number>(mut query: Query<(&mut Stat<W>, &Stat<R>)>) {
    for (stats, by) in query.contiguous_iter_mut().expect("components are in tables") {
        grow_all(ContiguousMut::bypass_change_detection_split(stats).0, by);
    }
}

/// Spawns the entities.
pub fn spawn(world: &mut World, entities: usize) -> Vec<Entity> {
    let storage = Storage::new();
    let spawn = |index| {
        // Disabled while it is put together, so that no query matches the tables that it passes through.
        let mut entity = world.spawn(Disabled);
        behaviors_of(index).for_each(|behavior| storage.add[behavior](&mut entity, index));
        entity.remove::<Disabled>().id()
    };
    (0..entities).map(spawn).collect()
}

/// The 150 systems. None conflicts with another, so they are left in no order.
pub fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    visit_all(&mut schedule);
    schedule
}

/// What the behaviors have written.
pub fn values(world: &World, entities: &[Entity]) -> Vec<f32> {
    let read = &Storage::new().read;
    let stats = |(index, entity)| behaviors_of(index).map(move |behavior| read[behavior](world, entity));
    entities.iter().copied().enumerate().flat_map(stats).collect()
}
