//! Resource types.

use std::any::{Any, TypeId, type_name};

use super::Codec;
use super::fields::AnyFieldList;
use super::{Args, Metadata, Owner, Types};
use crate::base::digest::{Checksum, Digest};
use crate::base::error::Error;
use crate::base::ids::ResourceId;
use crate::data::Data;
use crate::data::{Erased, ValueType, typed};
use crate::storage::Resources;

/// One that a function mentions, and nobody registered, has neither `meta` nor `codec`.
#[derive(Clone)]
pub(crate) struct ResourceType {
    pub type_id: TypeId,
    type_name: &'static str,
    pub meta: Option<Metadata>,
    pub codec: Option<Codec<RustResource>>,
}

#[derive(Clone, Copy)]
pub(crate) struct RustResource {
    pub value_type: ValueType,
    pub fresh: fn() -> Erased,
    /// Makes the second a copy of the first, in the memory that it has.
    copy: fn(&dyn Any, &mut dyn Any),
    pub digest: fn(&dyn Any) -> u64,
    pub checksum: fn(&dyn Any) -> u64,
    #[cfg(feature = "formats")]
    pub storage: super::ValueStorage,
}

impl ResourceType {
    pub fn name(&self) -> &'static str {
        self.meta.as_ref().map_or(self.type_name, |meta| meta.name.as_str())
    }
}

impl RustResource {
    pub const fn of<T: Args + Clone + Default>() -> Self {
        Self {
            value_type: ValueType::of::<T>(),
            fresh: || Box::new(T::default()),
            copy: |from, to| {
                if let Some(to) = to.downcast_mut::<T>() {
                    to.clone_from(typed(from));
                }
            },
            digest: |value| Digest::of(&Some(typed::<T>(value))),
            checksum: |value| Checksum::of(typed::<T>(value)),
            #[cfg(feature = "formats")]
            storage: super::ValueStorage::of::<T>(),
        }
    }
}

impl Codec<RustResource> {
    pub fn id(&self) -> TypeId {
        match self {
            Self::Rust(rust) => rust.value_type.id,
            Self::Declared(declared) => declared.id(),
        }
    }

    pub fn fresh(&self) -> Erased {
        match self {
            Self::Rust(rust) => (rust.fresh)(),
            Self::Declared(declared) => declared.slot.boxed(&declared.default),
        }
    }

    /// Without the registered check.
    pub fn parse(&self, data: &Data) -> Result<Erased, Error> {
        match self {
            Self::Rust(rust) => rust.value_type.parse(data),
            Self::Declared(declared) => declared.parse(data, false).map(|words| declared.slot.boxed(&words)),
        }
    }

    pub fn write(&self, value: &dyn Any) -> Result<Data, Error> {
        match self {
            Self::Rust(rust) => rust.value_type.write(value),
            Self::Declared(declared) => Ok(declared.write(declared.slot.words(value))),
        }
    }

    pub fn digest(&self, value: &dyn Any) -> u64 {
        match self {
            Self::Rust(rust) => (rust.digest)(value),
            Self::Declared(declared) => declared.digest(declared.slot.words(value)),
        }
    }

    pub fn checksum(&self, value: &dyn Any) -> u64 {
        match self {
            Self::Rust(rust) => (rust.checksum)(value),
            Self::Declared(declared) => declared.checksum(declared.slot.words(value)),
        }
    }

    fn copy(&self, from: &dyn Any, to: &mut dyn Any) {
        match self {
            Self::Rust(rust) => (rust.copy)(from, to),
            Self::Declared(declared) => {
                declared.slot.words_mut(to).copy_from_slice(declared.slot.words(from))
            }
        }
    }
}

impl Types {
    pub(crate) fn mention_resource<T: Any>(&mut self) -> ResourceId {
        self.mention_resource_type(TypeId::of::<T>(), type_name::<T>())
    }

    pub(super) fn mention_resource_type(&mut self, type_id: TypeId, type_name: &'static str) -> ResourceId {
        ResourceId::new(self.resources.iter().position(|known| known.type_id == type_id).unwrap_or_else(
            || {
                self.resources.push(ResourceType { type_id, type_name, meta: None, codec: None });
                self.resources.len() - 1
            },
        ))
    }

    pub(crate) fn name_resource(
        &mut self,
        id: ResourceId,
        meta: Metadata,
        codec: Codec<RustResource>,
        fields: AnyFieldList<'_>,
    ) -> Result<&mut Metadata, Error> {
        self.name_owner(Owner::Resource(id), meta, fields)?;
        let resource = &mut self.resources[id.index()];
        resource.codec = Some(codec);
        Ok(resource.meta.as_mut().expect("it was named above"))
    }

    pub(crate) fn resource(&self, id: ResourceId) -> &ResourceType {
        &self.resources[id.index()]
    }

    /// The resources that are hashed and saved.
    pub(crate) fn registered_resources(&self) -> impl Iterator<Item = (&Metadata, &Codec<RustResource>)> {
        self.resources.iter().filter_map(|resource| resource.meta.as_ref().zip(resource.codec.as_ref()))
    }

    pub(crate) fn resource_named(&self, name: &str) -> Result<(&Metadata, &Codec<RustResource>), Error> {
        let found = match self.owners.find(name) {
            Some(Owner::Resource(id)) => {
                self.resource(id).meta.as_ref().zip(self.resource(id).codec.as_ref())
            }
            _ => None,
        };
        let names = self.registered_resources().map(|(meta, _)| meta.name.as_str());
        found.ok_or_else(|| Error::unknown("resource", name, names).advising("`declare` adds a scene's own"))
    }

    /// Makes the registered resources of `to` equal to those of `from`, and leaves the others alone.
    pub(crate) fn copy_resources(&self, from: &Resources, to: &mut Resources) {
        for (_, codec) in self.registered_resources() {
            let id = codec.id();
            let Some(value) = from.get_any(id) else {
                to.remove_any(id);
                continue;
            };
            if to.get_any(id).is_none() {
                to.insert_any(codec.fresh());
            }
            codec.copy(value, to.get_any_mut(id).expect("it was put in above"));
        }
    }
}
