//! The game in flecs: 150 systems, each a `run` callback over field slices.

use flecs_ecs::prelude::*;

use crate::{Number, Stat, Visitor, behaviors_of, grow_all, visit_all};

/// For each behavior, how to add its components and how to read what it writes.
#[derive(Default)]
struct Storage {
    add: Vec<fn(EntityView<'_>, usize)>,
    read: Vec<fn(EntityView<'_>) -> f32>,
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
            .push(|entity, index| _ = entity.set(Stat::<W>::initial(index)).set(Stat::<R>::initial(index)));
        self.read.push(|entity| entity.get::<&Stat<W>>(|stat| stat.0));
    }
}

impl Visitor for &World {
    fn visit<W: Number, R: Number>(&mut self) {
        self.system::<(&mut Stat<W>, &Stat<R>)>().par_run(|mut it| {
            while it.next() {
                grow_all(it.field_mut::<Stat<W>>(0).as_mut_slice(), it.field::<Stat<R>>(1).as_slice());
            }
        });
    }
}

/// Declares the systems and spawns the entities.
pub fn fill(mut world: &World, entities: usize) -> Vec<Entity> {
    visit_all(&mut world);
    let storage = Storage::new();
    let spawn = |index| {
        // Disabled while it is put together, so that no query matches the tables that it passes through.
        let entity = world.entity().disable_self();
        behaviors_of(index).for_each(|behavior| storage.add[behavior](entity, index));
        entity.enable_self().id()
    };
    (0..entities).map(spawn).collect()
}

/// What the behaviors have written.
pub fn values(world: &World, entities: &[Entity]) -> Vec<f32> {
    let read = &Storage::new().read;
    let stats = |(index, entity)| behaviors_of(index).map(move |behavior| read[behavior](entity));
    entities.iter().map(|&entity| world.entity_from_id(entity)).enumerate().flat_map(stats).collect()
}
