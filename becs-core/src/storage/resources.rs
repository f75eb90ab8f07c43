//! Values that belong to the whole world.

use std::any::{Any, TypeId};

use hecs::{Component, TypeIdMap};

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

    pub(crate) fn remove_any(&mut self, type_id: TypeId) -> Option<Box<dyn Any + Send + Sync>> {
        self.0.remove(&type_id)
    }

    pub(crate) fn get_any_mut(&mut self, type_id: TypeId) -> Option<&mut (dyn Any + Send + Sync)> {
        self.0.get_mut(&type_id).map(|resource| &mut **resource)
    }

    pub(crate) fn get_any(&self, type_id: TypeId) -> Option<&(dyn Any + Send + Sync)> {
        self.0.get(&type_id).map(|resource| &**resource)
    }
}
