//! Components on their way to an entity, kept by type in memory that is used again.

use std::any::{Any, TypeId};

use hecs::{Component, Entity, World};

/// The receipt for one value.
#[derive(Clone, Copy)]
pub struct Parcel {
    rack: u32,
    index: u32,
}

#[derive(Default)]
pub struct Parcels {
    racks: Vec<(TypeId, Box<dyn AnyRack>)>,
    /// By rack: where its first value went in the last `move_to`.
    moved: Vec<Parcel>,
}

/// How a value is given to an entity. It must be the same for every value of a type.
type Deliver<T> = fn(T, &mut World, Entity);

struct Rack<T> {
    values: Vec<Option<T>>,
    deliver: Deliver<T>,
}

trait AnyRack: Any + Send + Sync {
    fn deliver(&mut self, index: usize, world: &mut World, entity: Entity);
    /// Returns the new receipt for the first value.
    fn move_to(&mut self, other: &mut Parcels) -> Parcel;
    fn clear(&mut self);
}

impl<T: Component> AnyRack for Rack<T> {
    fn deliver(&mut self, index: usize, world: &mut World, entity: Entity) {
        if let Some(value) = self.values[index].take() {
            (self.deliver)(value, world, entity);
        }
    }

    fn move_to(&mut self, other: &mut Parcels) -> Parcel {
        let (first, values) = other.rack(self.deliver);
        values.append(&mut self.values);
        first
    }

    fn clear(&mut self) {
        self.values.clear();
    }
}

impl Parcels {
    #[inline]
    pub fn add<T: Component>(&mut self, value: T, deliver: Deliver<T>) -> Parcel {
        let (parcel, values) = self.rack(deliver);
        values.push(Some(value));
        parcel
    }

    /// The values of a type, and the receipt for the next. A game inserts few types, so they are searched in turn.
    #[inline]
    fn rack<T: Component>(&mut self, deliver: Deliver<T>) -> (Parcel, &mut Vec<Option<T>>) {
        let rack = self.racks.iter().position(|&(id, _)| id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.racks.push((TypeId::of::<T>(), Box::new(Rack { values: Vec::new(), deliver })));
            self.racks.len() - 1
        });
        let any: &mut dyn Any = &mut *self.racks[rack].1;
        let values = &mut any.downcast_mut::<Rack<T>>().expect("a rack is filed under its type").values;
        (Parcel { rack: rack as u32, index: values.len() as u32 }, values)
    }

    /// Gives a value to an entity, if that is alive.
    #[inline]
    pub fn deliver(&mut self, Parcel { rack, index }: Parcel, world: &mut World, entity: Entity) {
        self.racks[rack as usize].1.deliver(index as usize, world, entity);
    }

    /// Hands over every value. The function that it returns turns old receipts into new.
    pub fn move_to(&mut self, other: &mut Self) -> impl Fn(Parcel) -> Parcel + use<'_> {
        self.moved.clear();
        self.moved.extend(self.racks.iter_mut().map(|(_, rack)| rack.move_to(other)));
        |old| {
            let first = self.moved[old.rack as usize];
            Parcel { index: first.index + old.index, ..first }
        }
    }

    pub fn clear(&mut self) {
        self.racks.iter_mut().for_each(|(_, rack)| rack.clear());
    }
}
