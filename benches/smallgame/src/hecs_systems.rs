//! The game in a hecs world, with a prepared query for each behavior.

use hecs::{EntityBuilder, EntityRef, PreparedQuery, World};

use crate::{Number, Stat, Visitor, behaviors_of, grow, rate, visit_all};

/// One behavior, over every entity that has it.
pub type System = Box<dyn FnMut(&mut World)>;

/// For each behavior, how to add its components and how to read what it writes.
#[derive(Default)]
struct Storage {
    add: Vec<fn(&mut EntityBuilder, usize)>,
    read: Vec<fn(EntityRef<'_>) -> f32>,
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
            .push(|builder, index| _ = builder.add(Stat::<W>::initial(index)).add(Stat::<R>::initial(index)));
        self.read.push(|entity| entity.get::<&Stat<W>>().expect("it was spawned with it").0);
    }
}

impl Visitor for Vec<System> {
    fn visit<W: Number, R: Number>(&mut self) {
        let mut query = PreparedQuery::<(&mut Stat<W>, &Stat<R>)>::new();
        self.push(Box::new(move |world| {
            query.query_mut(world).for_each(|(stat, by)| grow(stat, by, const { rate::<W>() }));
        }));
    }
}

/// The components of each entity, in the order to spawn them.
pub fn builders(entities: usize) -> Vec<EntityBuilder> {
    let storage = Storage::new();
    let builder = |index| {
        let mut builder = EntityBuilder::new();
        behaviors_of(index).for_each(|behavior| storage.add[behavior](&mut builder, index));
        builder
    };
    (0..entities).map(builder).collect()
}

/// The 150 systems.
pub fn systems() -> Vec<System> {
    let mut systems = Vec::<System>::new();
    visit_all(&mut systems);
    systems
}

/// What the behaviors have written, given that entities sort in the order spawned.
pub fn values(world: &World) -> Vec<f32> {
    let read = &Storage::new().read;
    let mut entities: Vec<_> = world.iter().collect();
    entities.sort_unstable_by_key(|entity| entity.entity().id());
    let stats = |(index, entity)| behaviors_of(index).map(move |behavior| read[behavior](entity));
    entities.into_iter().enumerate().flat_map(stats).collect()
}
