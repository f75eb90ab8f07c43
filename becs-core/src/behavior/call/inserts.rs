//! Components on their way to an entity, kept by type in memory that is used again.

use std::any::{Any, TypeId};

use hecs::{Component, Entity, World};

/// Where one value waits.
#[derive(Clone, Copy)]
pub struct InsertId {
    queue: u32,
    index: u32,
}

#[derive(Default)]
pub struct InsertQueue {
    queues: Vec<(TypeId, Box<dyn AnyQueue>)>,
    /// By queue: where its first value went in the last `move_to`.
    moved: Vec<InsertId>,
}

/// How a value is given to an entity. It must be the same for every value of a type. The flag says whether the entity is
/// likely to have that component already.
type Deliver<T> = fn(T, &mut World, Entity, bool);

struct TypedQueue<T> {
    values: Vec<Option<T>>,
    deliver: Deliver<T>,
}

trait AnyQueue: Any + Send + Sync {
    fn deliver(&mut self, index: usize, world: &mut World, entity: Entity, is_likely_there: bool);
    /// Returns the new id for the first value.
    fn move_to(&mut self, other: &mut InsertQueue) -> InsertId;
    fn clear(&mut self);
}

impl<T: Component> AnyQueue for TypedQueue<T> {
    fn deliver(&mut self, index: usize, world: &mut World, entity: Entity, is_likely_there: bool) {
        if let Some(value) = self.values[index].take() {
            (self.deliver)(value, world, entity, is_likely_there);
        }
    }

    fn move_to(&mut self, other: &mut InsertQueue) -> InsertId {
        let (first, values) = other.queue(self.deliver);
        values.append(&mut self.values);
        first
    }

    fn clear(&mut self) {
        self.values.clear();
    }
}

impl InsertQueue {
    #[inline]
    pub fn add<T: Component>(&mut self, value: T, deliver: Deliver<T>) -> InsertId {
        let (insert_id, values) = self.queue(deliver);
        values.push(Some(value));
        insert_id
    }

    /// The values of a type, and the id of the next. A game inserts few types, so they are searched in turn.
    #[inline]
    fn queue<T: Component>(&mut self, deliver: Deliver<T>) -> (InsertId, &mut Vec<Option<T>>) {
        let queue = self.queues.iter().position(|&(id, _)| id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.queues.push((TypeId::of::<T>(), Box::new(TypedQueue { values: Vec::new(), deliver })));
            self.queues.len() - 1
        });
        let any: &mut dyn Any = &mut *self.queues[queue].1;
        let values =
            &mut any.downcast_mut::<TypedQueue<T>>().expect("a queue is filed under its type").values;
        (InsertId { queue: queue as u32, index: values.len() as u32 }, values)
    }

    /// Gives a value to an entity, if that is alive.
    #[inline]
    pub fn deliver(
        &mut self,
        InsertId { queue, index }: InsertId,
        world: &mut World,
        entity: Entity,
        is_likely_there: bool,
    ) {
        self.queues[queue as usize].1.deliver(index as usize, world, entity, is_likely_there);
    }

    /// Hands over every value. The function that it returns turns old ids into new.
    pub fn move_to(&mut self, other: &mut Self) -> impl Fn(InsertId) -> InsertId + use<'_> {
        self.moved.clear();
        self.moved.extend(self.queues.iter_mut().map(|(_, queue)| queue.move_to(other)));
        |old| {
            let first = self.moved[old.queue as usize];
            InsertId { index: first.index + old.index, ..first }
        }
    }

    pub fn clear(&mut self) {
        self.queues.iter_mut().for_each(|(_, queue)| queue.clear());
    }
}
