//! Values that belong to the whole world.

use std::any::{Any, TypeId};

use hecs::{Component, TypeIdMap};

use super::Erased;
use crate::behavior::registry::Registry;

/// A simulation's resources: at most one value of each type.
#[derive(Default)]
pub struct Resources(TypeIdMap<Box<dyn Any + Send + Sync>>);

impl Resources {
    /// Adds a resource, and returns the one it replaces.
    pub fn insert<T: Component>(&mut self, resource: T) -> Option<T> {
        let old = self.remove();
        self.insert_any(Box::new(resource));
        old
    }

    /// Takes a resource out.
    pub fn remove<T: Component>(&mut self) -> Option<T> {
        self.0.remove(&TypeId::of::<T>())?.downcast().ok().map(|boxed| *boxed)
    }

    /// The resource of this type.
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The resource of this type, to change.
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// The resource of this type, made first if it is absent.
    pub fn get_or_default<T: Component + Default>(&mut self) -> &mut T {
        let resource = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        resource.downcast_mut().expect("a resource is filed under its type")
    }

    pub(crate) fn insert_any(&mut self, resource: Box<dyn Any + Send + Sync>) {
        self.0.insert((*resource).type_id(), resource);
    }

    /// Makes the registered resources equal to those of `source`, and leaves the others alone.
    pub(crate) fn copy_registered(&mut self, source: &Self, registry: &Registry) {
        for resource in registry.resource_types() {
            match (&resource.codec, source.get_any(resource.type_id)) {
                (Some(codec), Some(value)) => {
                    (codec.copy)(value, &mut **self.0.entry(resource.type_id).or_insert_with(codec.fresh))
                }
                (Some(_), None) => _ = self.0.remove(&resource.type_id),
                (None, _) => {}
            }
        }
    }

    /// Puts `values` in place of all the registered resources.
    pub(crate) fn replace_registered(&mut self, values: Vec<Erased>, registry: &Registry) {
        for resource in registry.resource_types().filter(|resource| resource.codec.is_some()) {
            self.0.remove(&resource.type_id);
        }
        values.into_iter().for_each(|value| self.insert_any(value));
    }

    pub(crate) fn get_any(&self, type_id: TypeId) -> Option<&(dyn Any + Send + Sync)> {
        self.0.get(&type_id).map(|resource| &**resource)
    }
}
