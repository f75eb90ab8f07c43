//! A value for each of some entities, found without hashing.

use becs_core::Entity;

pub(super) struct ByEntity<T> {
    /// By id: the entity, the `round` in which it got its value, and that.
    slots: Vec<Option<(Entity, u64, T)>>,
    round: u64,
}

impl<T> Default for ByEntity<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), round: 0 }
    }
}

impl<T> ByEntity<T> {
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        let (owner, round, value) = self.slots.get(entity.id() as usize)?.as_ref()?;
        (*owner == entity && *round == self.round).then_some(value)
    }

    #[inline]
    pub fn insert(&mut self, entity: Entity, value: T) {
        let id = entity.id() as usize;
        if self.slots.len() <= id {
            self.slots.resize_with(id + 1, || None);
        }
        self.slots[id] = Some((entity, self.round, value));
    }

    pub fn clear(&mut self) {
        self.round += 1;
    }
}
