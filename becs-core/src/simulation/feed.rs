//! What has changed in a world since the host last looked.
//!
//! A feed belongs to the host and compares the world with what it last saw. So a tick pays nothing for it, and it is
//! right whatever made the change: a behavior, a system, a restore or a load.

use hecs::{Component, Entity, World};

/// Tells which entities were spawned and despawned between two looks. Each list is in order of id.
///
/// ```
/// let (mut world, mut feed) = (becs_core::hecs::World::new(), becs_core::EntityFeed::default());
/// let entity = world.spawn(());
/// assert_eq!(feed.look(&world).spawned(), [entity]);
/// ```
#[derive(Default)]
pub struct EntityFeed(LastLook<()>);

/// Tells whose `T` was added, changed or removed between two looks. Each list is in order of id.
///
/// It keeps a copy of each value. One that does not equal itself, as with a NaN in it, has changed at every look.
pub struct ComponentFeed<T>(LastLook<T>);

impl EntityFeed {
    /// Looks at the world. The first time, every entity is new.
    pub fn look(&mut self, world: &World) -> &Self {
        self.0.look(world.query::<Entity>().iter().map(|entity| (entity, &())));
        self
    }

    /// Those that are there, and were not at the look before.
    pub fn spawned(&self) -> &[Entity] {
        &self.0.added
    }

    /// Those that were there at the look before, and are gone.
    pub fn despawned(&self) -> &[Entity] {
        &self.0.removed
    }
}

impl<T: Component + Clone + PartialEq> ComponentFeed<T> {
    /// Looks at the world. The first time, every value is new.
    pub fn look(&mut self, world: &World) -> &Self {
        self.0.look(world.query::<(Entity, &T)>().iter());
        self
    }

    /// Those that have a `T`, and had none at the look before.
    pub fn added(&self) -> &[Entity] {
        &self.0.added
    }

    /// Those whose `T` is new or has another value.
    pub fn changed(&self) -> &[Entity] {
        &self.0.changed
    }

    /// Those that had a `T` at the look before, and have lost it or been despawned.
    pub fn removed(&self) -> &[Entity] {
        &self.0.removed
    }
}

impl<T> Default for ComponentFeed<T> {
    fn default() -> Self {
        Self(LastLook::default())
    }
}

struct LastLook<T> {
    /// By id. The flag is that of the last look that met the entity.
    known: Vec<Option<(Entity, T, bool)>>,
    count: usize,
    /// It flips at each look.
    flag: bool,
    added: Vec<Entity>,
    changed: Vec<Entity>,
    removed: Vec<Entity>,
}

impl<T> Default for LastLook<T> {
    fn default() -> Self {
        Self {
            known: Vec::new(),
            count: 0,
            flag: false,
            added: Vec::new(),
            changed: Vec::new(),
            removed: Vec::new(),
        }
    }
}

impl<T: Clone + PartialEq + 'static> LastLook<T> {
    fn look<'w>(&mut self, present: impl Iterator<Item = (Entity, &'w T)>) {
        let Self { known, count, flag, added, changed, removed } = self;
        [&mut *added, changed, removed].into_iter().for_each(Vec::clear);
        *flag = !*flag;
        let before = std::mem::take(count);
        for (entity, value) in present {
            let id = entity.id() as usize;
            if known.len() <= id {
                known.resize(id + 1, None);
            }
            match &mut known[id] {
                Some((same, old, met)) if *same == entity => {
                    *met = *flag;
                    if old != value {
                        old.clone_from(value);
                        changed.push(entity);
                    }
                }
                other => {
                    removed
                        .extend(other.replace((entity, value.clone(), *flag)).map(|(earlier, ..)| earlier));
                    added.push(entity);
                    changed.push(entity);
                }
            }
            *count += 1;
        }
        if before + added.len() > *count + removed.len() {
            let gone = known.iter_mut().filter_map(|entry| entry.take_if(|(.., met)| met != flag));
            removed.extend(gone.map(|(entity, ..)| entity));
        }
        [added, changed, removed]
            .into_iter()
            .for_each(|list| list.sort_unstable_by_key(|entity| entity.id()));
    }
}
