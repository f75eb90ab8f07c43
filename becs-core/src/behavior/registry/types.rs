//! Registering components, resources and events.
//!
//! What is generic here is compiled in users' crates for each type, so it only gathers functions and passes them on.

use std::any::TypeId;

use hecs::{Component, Entity, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Registry;
use crate::base::error::Error;
use crate::base::ids::{ComponentId, ResourceId};
use crate::behavior::types::Codec;
use crate::behavior::types::{
    Args, FieldList, Metadata, Registered, RustComponent, RustEvent, RustResource, remove_component,
};
use crate::storage::{FieldLayout, Fields};

const NO_FIELDS: FieldList = |_| Vec::new();

impl Registry {
    /// Registers a component, so that files can give it, name its fields, and hash and save it.
    ///
    /// The names of fields follow `#[serde(rename)]` and `rename_all`, and each lane of a vector is a field too, as in
    /// `Turret.aim.x`. A file writes an `Entity` inside a component or a resource as that entity's name.
    pub fn component<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Serialize + DeserializeOwned + Fields,
    {
        self.saved_component(name, FieldLayout::all::<T>)
    }

    /// As [`component`](Self::component), for a type that does not derive [`Fields`], such as another crate's. It is
    /// given by files, hashed and saved, but data cannot name its members.
    pub fn component_without_fields<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        self.saved_component(name, NO_FIELDS)
    }

    /// Names a component that has no serde or `Clone`, for `has` and for messages.
    ///
    /// Behaviors can use any component without registering it, unless a phase both writes it and reads it on
    /// other entities: that takes a copy, so the component must be registered in full.
    pub fn opaque_component<T: Component>(&mut self, name: &str) -> Result<Registered<'_, T>, Error> {
        let id = self.types_mut().mention_component::<T>();
        Registered::new(self.add_component(name, id, remove_component::<T>, None, NO_FIELDS))
    }

    /// Lets saves and snapshots leave out a component that is not registered with
    /// [`component`](Self::component), such as a renderer's handle. Otherwise they refuse, and name it.
    ///
    /// An entity that a load or a restore brings back lacks it, so the game must not depend on it.
    pub fn transient_component<T: Component>(&mut self) {
        self.types_mut().transient.push(TypeId::of::<T>());
    }

    /// Lets saves and snapshots leave out what a [`hecs::ChangeTracker`] of `T` adds to entities. That type is private,
    /// and it takes some `T` to find out which it is.
    pub fn transient_tracker<T: Component + Clone + PartialEq>(&mut self, any: T) {
        let mut world = World::new();
        let entity = world.spawn((any,));
        drop(hecs::ChangeTracker::<T>::new().track(&mut world));
        let types = world.entity(entity).into_iter().flat_map(|entity| entity.component_types());
        self.types_mut().transient.extend(types.filter(|&id| id != TypeId::of::<T>()));
    }

    /// Registers a resource. Every simulation starts with its default, which a scene can replace.
    ///
    /// Behaviors can use any resource without registering it. Such a one is neither hashed nor saved, which
    /// suits a draw list or an index that is rebuilt every tick.
    pub fn resource<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Default + Serialize + DeserializeOwned + Fields,
    {
        let id = self.types_mut().mention_resource::<T>();
        Registered::new(self.add_resource(
            name,
            id,
            const { &RustResource::of::<T>() },
            FieldLayout::all::<T>,
        ))
    }

    /// As [`resource`](Self::resource), for a type that does not derive [`Fields`].
    pub fn resource_without_fields<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Default + Serialize + DeserializeOwned,
    {
        let id = self.types_mut().mention_resource::<T>();
        Registered::new(self.add_resource(name, id, const { &RustResource::of::<T>() }, NO_FIELDS))
    }

    /// Registers an event with a payload of at most 48 bytes. Data reads its fields as `event.amount`.
    pub fn event<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Copy + Serialize + DeserializeOwned + Fields,
    {
        Registered::new(self.add_event(name, const { &RustEvent::of::<T>() }, FieldLayout::all::<T>))
    }

    /// As [`event`](Self::event), for a type that does not derive [`Fields`].
    pub fn event_without_fields<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Copy + Serialize + DeserializeOwned,
    {
        Registered::new(self.add_event(name, const { &RustEvent::of::<T>() }, NO_FIELDS))
    }

    /// Says which color each name stands for. A name can then be given wherever a field holds a vector of four.
    pub fn color_names(&mut self, color: fn(&str) -> Option<glam::Vec4>) {
        self.types_mut().colors = Some(color);
    }

    /// Declares the version that a type is saved under, wherever a save holds it. It is 1 otherwise. Raise it when the
    /// type's meaning changes, or a member or a variant is renamed or removed, and add a migration from each earlier
    /// version whose saves should still open.
    ///
    /// A save also holds its maps as they were written. Where a change makes their calls or fields wrong, give
    /// [`Scene`](crate::Scene) itself a version, and a migration that rewrites them. It gets each scene that
    /// was loaded, and one more that holds the parts that they include.
    #[cfg(feature = "formats")]
    pub fn version<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        version: u32,
    ) -> crate::behavior::types::Versioned<'_, T> {
        self.types_mut().set_version(version)
    }

    fn saved_component<T: Args + Clone>(
        &mut self,
        name: &str,
        fields: FieldList,
    ) -> Result<Registered<'_, T>, Error> {
        let id = self.types_mut().copyable_component::<T>();
        Registered::new(self.add_component(
            name,
            id,
            remove_component::<T>,
            Some(const { &RustComponent::of::<T>() }),
            fields,
        ))
    }

    fn add_component(
        &mut self,
        name: &str,
        id: ComponentId,
        remove: fn(&mut World, Entity),
        codec: Option<&RustComponent>,
        fields: FieldList,
    ) -> Result<&mut Metadata, Error> {
        let meta = Metadata::new(name, self.library, codec.map(|codec| codec.value_type))?;
        self.types_mut().name_component(id, meta, remove, codec.copied().map(Codec::Rust), &fields)
    }

    fn add_resource(
        &mut self,
        name: &str,
        id: ResourceId,
        codec: &RustResource,
        fields: FieldList,
    ) -> Result<&mut Metadata, Error> {
        let meta = Metadata::new(name, self.library, Some(codec.value_type))?;
        self.types_mut().name_resource(id, meta, Codec::Rust(*codec), &fields)
    }

    fn add_event(
        &mut self,
        name: &str,
        codec: &RustEvent,
        fields: FieldList,
    ) -> Result<&mut Metadata, Error> {
        let meta = Metadata::new(name, self.library, Some(codec.value_type))?;
        self.types_mut().add_event(meta, Codec::Rust(*codec), &fields)
    }
}
