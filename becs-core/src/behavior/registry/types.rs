//! Registering components, resources and events.

use std::any::{Any, TypeId, type_name};

use hecs::{Archetype, Component, Entity, EntityBuilderClone, EntityRef, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Metadata, Registered, Registry, Role, refusal};
#[cfg(feature = "formats")]
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::ids::{ComponentId, ResourceId};
use crate::base::symbol::Symbol;
use crate::behavior::types::{Args, ComponentStorage, EventStorage, ResourceStorage};
use crate::data::{Data, Name};
use crate::storage::{
    ArchetypeView, ColumnCopy, Erased, FieldLayout, Fields, Payload, Pointer, Resources, Tables, column_of,
    component_of, resource_of,
};

type MaybeData = Option<Result<Data, Error>>;

/// A component type. One that a function mentions, and nobody registered, has no `meta`.
#[derive(Clone)]
pub(crate) struct ComponentType {
    pub type_id: TypeId,
    type_name: &'static str,
    pub meta: Option<Metadata>,
    pub size: usize,
    pub column: fn(&Archetype) -> Option<Pointer>,
    pub find: fn(&mut World, Entity) -> Option<Pointer>,
    pub remove: fn(&mut World, Entity),
    pub copy: Option<fn(&mut Tables, ComponentId)>,
    pub new_copy: Option<fn() -> Box<dyn ColumnCopy>>,
    pub codec: Option<ComponentCodec>,
}

#[derive(Clone)]
pub(crate) struct ComponentCodec {
    #[cfg(feature = "formats")]
    pub storage: ComponentStorage,
    pub add: fn(&Metadata, &Data, &mut EntityBuilderClone) -> Result<(), Error>,
    pub write: fn(EntityRef<'_>) -> MaybeData,
    pub write_row: fn(ArchetypeView<'_>, ComponentId, u32) -> MaybeData,
    /// Appends the hash of each row's value.
    pub digest_column: fn(&Archetype, &mut Vec<u64>),
    /// Appends the hashes at some offsets from a row, if the component is there.
    pub digest_rows: fn(ArchetypeView<'_>, ComponentId, u32, &[u16], &mut Vec<u64>),
}

/// A resource type. One that a function mentions, and nobody registered, has no `meta`.
#[derive(Clone)]
pub(crate) struct ResourceType {
    pub type_id: TypeId,
    type_name: &'static str,
    pub meta: Option<Metadata>,
    pub find: fn(&mut Resources) -> Option<Pointer>,
    pub codec: Option<ResourceCodec>,
}

#[derive(Clone)]
pub(crate) struct ResourceCodec {
    #[cfg(feature = "formats")]
    pub storage: ResourceStorage,
    pub fresh: fn() -> Erased,
    /// Makes the second a copy of the first, in the memory that it has.
    pub copy: fn(&dyn Any, &mut dyn Any),
    pub parse: fn(&Metadata, &Data) -> Result<Erased, Error>,
    pub digest: fn(&dyn Any) -> u64,
}

#[derive(Clone)]
pub(crate) struct EventType {
    type_id: TypeId,
    pub meta: Metadata,
    pub fields: Vec<(String, FieldLayout)>,
    parse: fn(&Metadata, &Data) -> Result<Payload, Error>,
    pub write: fn(&Payload) -> MaybeData,
    pub digest: fn(&Payload) -> u64,
    #[cfg(feature = "formats")]
    pub storage: EventStorage,
}

#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Component(ComponentId),
    Resource(ResourceId),
}

#[derive(Clone)]
pub(crate) struct FieldInfo {
    pub path: Symbol,
    pub owner: Owner,
    pub layout: FieldLayout,
}

impl ComponentType {
    pub fn name(&self) -> &'static str {
        self.meta.as_ref().map_or(self.type_name, |meta| meta.name.as_str())
    }
}

impl ResourceType {
    pub fn name(&self) -> &'static str {
        self.meta.as_ref().map_or(self.type_name, |meta| meta.name.as_str())
    }
}

impl EventType {
    pub fn parse(&self, payload: &Data) -> Result<Payload, Error> {
        (self.parse)(&self.meta, payload)
    }
}

fn parse_checked<T: Args>(meta: &Metadata, data: &Data) -> Result<T, Error> {
    let value: T = data.parse()?;
    meta.check(&value).map_err(|cause| Error::new(cause).context(meta.name).at(&data.span))?;
    Ok(value)
}

impl Registry {
    /// Registers a component, so that files can give it, name its fields, and hash and save it.
    pub fn component<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Serialize + DeserializeOwned + Fields,
    {
        self.opaque_component::<T>(name)?;
        let id = self.copyable_component::<T>();
        self.add_fields::<T>(name, Owner::Component(id));
        let component = &mut self.components[id.index()];
        component.codec = Some(ComponentCodec {
            #[cfg(feature = "formats")]
            storage: ComponentStorage::of::<T>(),
            add: |meta, data, bundle| parse_checked::<T>(meta, data).map(|value| _ = bundle.add(value)),
            write: |entity| entity.get::<&T>().map(|value| Data::of(&*value)),
            write_row: |table, id, row| table.column::<T>(id).map(|column| Data::of(column.get(row))),
            digest_column: |archetype, out| {
                if let Some(column) = archetype.get::<&T>() {
                    out.extend(column.iter().map(Digest::of));
                }
            },
            digest_rows: |table, id, base, offsets, out| {
                if let Some(column) = table.column::<T>(id) {
                    out.extend(
                        offsets.iter().map(|&offset| Digest::of(column.get(base + u32::from(offset)))),
                    );
                }
            },
        });
        Ok(component.meta.as_mut().expect("it was named above").written_as())
    }

    /// Names a component that has no serde or `Clone`, for `has` and for messages.
    ///
    /// Behaviors can use any component without registering it, unless a phase both writes it and reads it on
    /// other entities: that takes a copy, so the component must be registered in full.
    pub fn opaque_component<T: Component>(&mut self, name: &str) -> Result<Registered<'_, T>, Error> {
        let id = self.mention_component::<T>();
        let meta = self.claim(name, self.components[id.index()].meta.as_ref())?;
        self.owners.insert(meta.name, Owner::Component(id));
        Ok(self.components[id.index()].meta.insert(meta).registered())
    }

    /// Registers a resource. Every simulation starts with its default, which a scene can replace.
    ///
    /// Behaviors can use any resource without registering it. Such a one is neither hashed nor saved, which
    /// suits a draw list or an index that is rebuilt every tick.
    pub fn resource<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Clone + Default + Serialize + DeserializeOwned + Fields,
    {
        let id = self.mention_resource::<T>();
        let meta = self.claim(name, self.resources[id.index()].meta.as_ref())?;
        self.owners.insert(meta.name, Owner::Resource(id));
        self.add_fields::<T>(name, Owner::Resource(id));
        let resource = &mut self.resources[id.index()];
        resource.codec = Some(ResourceCodec {
            #[cfg(feature = "formats")]
            storage: ResourceStorage::of::<T>(),
            fresh: || Box::new(T::default()),
            copy: |from, to| {
                if let Some((from, to)) = from.downcast_ref::<T>().zip(to.downcast_mut::<T>()) {
                    to.clone_from(from);
                }
            },
            parse: |meta, data| Ok(Box::new(parse_checked::<T>(meta, data)?)),
            digest: |value| Digest::of(&value.downcast_ref::<T>()),
        });
        Ok(resource.meta.insert(meta).written_as())
    }

    /// Registers an event with a payload of at most 48 bytes. Data reads its fields as `event.amount`.
    pub fn event<T>(&mut self, name: &str) -> Result<Registered<'_, T>, Error>
    where
        T: Component + Copy + Serialize + DeserializeOwned + Fields,
    {
        let meta = Metadata::new(name)?;
        if let Some(taken) =
            self.events.iter().find(|e| e.meta.name == meta.name || e.type_id == TypeId::of::<T>())
        {
            return Err(refusal(name, format!("the event `{}` has that name or type", taken.meta.name)));
        }
        let event = self.events.push_mut(EventType {
            type_id: TypeId::of::<T>(),
            meta,
            fields: FieldLayout::all::<T>("event"),
            parse: |meta, data| parse_checked::<T>(meta, &data.keyed_args::<T>()).map(Payload::new),
            write: |payload| payload.get::<T>().map(|event| Data::of(&event)),
            digest: |payload| Digest::of(&payload.get::<T>()),
            #[cfg(feature = "formats")]
            storage: EventStorage::of::<T>(),
        });
        Ok(event.meta.written_as())
    }

    fn claim(&self, name: &str, earlier: Option<&Metadata>) -> Result<Metadata, Error> {
        let meta = Metadata::new(name)?;
        if let Some(earlier) = earlier {
            Err(refusal(name, format!("its type is already registered as `{}`", earlier.name)))
        } else if self.owners.get(meta.name).is_some() || ["target", "event"].contains(&name) {
            Err(refusal(name, "that name is taken"))
        } else {
            Ok(meta)
        }
    }

    fn add_fields<T: Fields>(&mut self, name: &str, owner: Owner) {
        for (path, layout) in FieldLayout::all::<T>(name) {
            let path = Symbol::new(&path);
            self.field_ids.insert(path, self.fields.len() as u32);
            self.fields.push(FieldInfo { path, owner, layout });
        }
    }

    pub(crate) fn mention_component<T: Component>(&mut self) -> ComponentId {
        *self.component_ids.entry(TypeId::of::<T>()).or_insert_with(|| {
            self.components.push(ComponentType {
                type_id: TypeId::of::<T>(),
                type_name: type_name::<T>(),
                meta: None,
                size: size_of::<T>(),
                column: column_of::<T>,
                find: component_of::<T>,
                remove: |world, entity| _ = world.remove_one::<T>(entity),
                copy: None,
                new_copy: None,
                codec: None,
            });
            ComponentId::new(self.components.len() - 1)
        })
    }

    pub(crate) fn copyable_component<T: Component + Clone>(&mut self) -> ComponentId {
        let id = self.mention_component::<T>();
        self.components[id.index()].copy = Some(Tables::copy::<T>);
        self.components[id.index()].new_copy = Some(|| Box::new(Vec::<T>::new()));
        id
    }

    pub(crate) fn mention_resource<T: Component>(&mut self) -> ResourceId {
        let type_id = TypeId::of::<T>();
        ResourceId::new(self.resources.iter().position(|known| known.type_id == type_id).unwrap_or_else(
            || {
                let find = resource_of::<T>;
                self.resources.push(ResourceType {
                    type_id,
                    type_name: type_name::<T>(),
                    meta: None,
                    find,
                    codec: None,
                });
                self.resources.len() - 1
            },
        ))
    }

    pub(crate) fn component_count(&self) -> usize {
        self.components.len()
    }

    pub(crate) fn component_id(&self, type_id: TypeId) -> Option<ComponentId> {
        self.component_ids.get(&type_id).copied()
    }

    pub(crate) fn component_type(&self, id: ComponentId) -> &ComponentType {
        &self.components[id.index()]
    }

    pub(crate) fn resource_type(&self, id: ResourceId) -> &ResourceType {
        &self.resources[id.index()]
    }

    pub(crate) fn resource_types(&self) -> impl Iterator<Item = &ResourceType> {
        self.resources.iter()
    }

    pub(crate) fn event_types(&self) -> impl Iterator<Item = &EventType> {
        self.events.iter()
    }

    pub(crate) fn event_name(&self, type_id: TypeId) -> Option<Symbol> {
        self.events.iter().find(|event| event.type_id == type_id).map(|event| event.meta.name)
    }

    pub(crate) fn event_named(&self, name: &str) -> Option<&EventType> {
        self.events.iter().find(|event| event.meta.name.as_str() == name)
    }

    pub(crate) fn owner(&self, name: Symbol) -> Option<Owner> {
        self.owners.get(name)
    }

    pub(crate) fn component_named(&self, name: &str) -> Result<ComponentId, Error> {
        if let Some(Owner::Component(id)) = self.owner(Symbol::new(name)) {
            return Ok(id);
        }
        Err(Error::unknown("component", name, self.component_names()))
    }

    pub(crate) fn component_names(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|component| component.meta.is_some()).map(ComponentType::name)
    }

    /// Adds the component that a file gives to `bundle`.
    pub(crate) fn parse_component(
        &self,
        name: &Name,
        data: &Data,
        bundle: &mut EntityBuilderClone,
    ) -> Result<ComponentId, Error> {
        let id = self.component_named(name).map_err(|error| error.at(&name.span))?;
        let ComponentType { meta: Some(meta), codec: Some(codec), .. } = self.component_type(id) else {
            return Err(Error::new(format!("`{name}` is opaque, so a file cannot give it")).at(&name.span));
        };
        (codec.add)(meta, data, bundle).map(|()| id)
    }

    pub(crate) fn resource_named(&self, name: &str) -> Result<&ResourceType, Error> {
        if let Some(Owner::Resource(id)) = self.owner(Symbol::new(name)) {
            return Ok(self.resource_type(id));
        }
        let named = self.resources.iter().filter(|resource| resource.meta.is_some());
        Err(Error::unknown("resource", name, named.map(ResourceType::name)))
    }

    #[inline]
    pub(crate) fn field_at(&self, path: Symbol) -> Option<&FieldInfo> {
        self.field_ids.get(path).map(|index| &self.fields[index as usize])
    }

    /// The fields of every component, or of every resource.
    pub(crate) fn field_paths(&self, role: Role) -> impl Iterator<Item = &'static str> {
        let of_components = role == Role::Component;
        let fields = self.fields.iter();
        fields
            .filter(move |field| matches!(field.owner, Owner::Component(_)) == of_components)
            .map(|field| field.path.as_str())
    }

    pub(crate) fn field(&self, path: &str) -> Result<&FieldInfo, Error> {
        let unknown = || Error::unknown("field", path, self.fields.iter().map(|field| field.path.as_str()));
        self.field_at(Symbol::new(path)).ok_or_else(unknown)
    }

    pub(crate) fn component_field(&self, path: &str) -> Result<(ComponentId, &FieldLayout), Error> {
        match self.field(path)? {
            FieldInfo { owner: Owner::Component(id), layout, .. } => Ok((*id, layout)),
            _ => Err(Error::new(format!(
                "`{path}` is a field of a resource, and one of a component is needed"
            ))),
        }
    }
}

impl Registry {
    /// Lets saves and snapshots leave out a component that is not registered with
    /// [`component`](Self::component), such as a renderer's handle. Otherwise they refuse, and name it.
    ///
    /// Any entity may lack it after a restore, so the game must not depend on it.
    pub fn transient_component<T: Component>(&mut self) {
        self.transient.push(TypeId::of::<T>());
    }

    pub(crate) fn is_transient(&self, type_id: TypeId) -> bool {
        self.transient.contains(&type_id)
    }
}
