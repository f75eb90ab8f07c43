//! Component types.

use std::any::{Any, TypeId, type_name};

use hecs::{Archetype, Component, Entity, EntityBuilderClone, World};

use super::Codec;
use super::fields::AnyFieldList;
use super::{Args, Metadata, Owner, Types};
use crate::base::digest::{Checksum, Digest};
use crate::base::error::Error;
use crate::base::ids::ComponentId;
use crate::data::{Data, Erased, Name, ValueType, unboxed};
use crate::storage::{AnySlice, Row, StoredType};

/// One that a function mentions, and nobody registered, has no `meta`.
#[derive(Clone)]
pub(crate) struct ComponentType {
    pub stored: StoredType,
    type_name: &'static str,
    pub meta: Option<Metadata>,
    /// It is there if the type has a name, or is the engine's.
    pub remove: Option<fn(&mut World, Entity)>,
    /// It is there if the type has a name, and is not opaque.
    pub codec: Option<Codec<RustComponent>>,
}

#[derive(Clone, Copy)]
pub(crate) struct RustComponent {
    pub value_type: ValueType,
    add: fn(Erased, &mut EntityBuilderClone),
    value: fn(AnySlice<'_>, usize) -> &dyn Any,
    /// Hashes the values at some offsets from a row.
    digest: fn(AnySlice<'_>, usize, &[u16], &mut [u64]),
    checksum: fn(AnySlice<'_>, usize, u64, &mut [u64]),
    #[cfg(feature = "formats")]
    pub storage: super::ComponentStorage,
}

impl ComponentType {
    pub fn name(&self) -> &'static str {
        self.meta.as_ref().map_or(self.type_name, |meta| meta.name.as_str())
    }

    pub fn full_name(&self) -> &'static str {
        self.meta.as_ref().map_or(self.type_name, |meta| meta.full_name.as_str())
    }

    /// Appends the hash of each of an archetype's values, unless the type is opaque.
    pub fn digest_column(&self, archetype: &Archetype, out: &mut Vec<u64>) {
        const BLOCK: [u16; 256] = {
            let (mut offsets, mut next) = ([0; 256], 0);
            while next < offsets.len() {
                (offsets[next], next) = (next as u16, next + 1);
            }
            offsets
        };
        let Some(codec) = &self.codec else { return };
        self.stored.read(archetype, |column| {
            for first in (0..column.len()).step_by(BLOCK.len()) {
                codec.digest_rows(column, first, &BLOCK[..BLOCK.len().min(column.len() - first)], out);
            }
        });
    }

    /// An entity's value as a file would write it, if it has one and that is not opaque.
    pub fn written(&self, world: &World, entity: Entity) -> Result<Option<Data>, Error> {
        let Some((codec, row)) = self.codec.as_ref().zip(Row::of(world, entity)) else { return Ok(None) };
        let archetype = world.archetypes().nth(row.archetype as usize).expect("the row is in it");
        self.stored.read(archetype, |column| codec.write(column, row.index as usize)).transpose()
    }

    /// Adds the component that a file gives to `bundle`.
    pub fn parse(&self, data: &Data, bundle: &mut EntityBuilderClone) -> Result<(), Error> {
        let (meta, codec) =
            self.meta.as_ref().zip(self.codec.as_ref()).expect("`written_component` gave its id");
        match codec {
            Codec::Rust(rust) => meta.parse(data, ValueType::parse).map(|value| (rust.add)(value, bundle)),
            Codec::Declared(declared) => {
                declared.parse(data, false).map(|words| declared.slot.add(&words, bundle))
            }
        }
    }
}

impl RustComponent {
    pub const fn of<T: Args + Clone>() -> Self {
        fn add<T: Args + Clone>(value: Erased, bundle: &mut EntityBuilderClone) {
            bundle.add(unboxed::<T>(value));
        }

        fn value<T: Args>(column: AnySlice<'_>, row: usize) -> &dyn Any {
            &column.typed::<T>()[row]
        }

        fn digest<T: Args>(column: AnySlice<'_>, first: usize, offsets: &[u16], out: &mut [u64]) {
            let values = column.typed::<T>();
            for (hash, &offset) in out.iter_mut().zip(offsets) {
                *hash = Digest::of(&values[first + usize::from(offset)]);
            }
        }

        fn checksum<T: Args>(column: AnySlice<'_>, first: usize, weight: u64, sums: &mut [u64]) {
            for (sum, value) in sums.iter_mut().zip(&column.typed::<T>()[first..]) {
                *sum = sum.wrapping_add(Checksum::of(value).wrapping_mul(weight));
            }
        }
        Self {
            value_type: ValueType::of::<T>(),
            checksum: checksum::<T>,
            add: add::<T>,
            value: value::<T>,
            digest: digest::<T>,
            #[cfg(feature = "formats")]
            storage: super::ComponentStorage::of::<T>(),
        }
    }
}

impl Codec<RustComponent> {
    pub fn write(&self, column: AnySlice<'_>, row: usize) -> Result<Data, Error> {
        match self {
            Self::Rust(rust) => rust.value_type.write((rust.value)(column, row)),
            Self::Declared(declared) => Ok(declared.write(declared.row(column, row))),
        }
    }

    /// Appends the hashes of the values at some offsets from a row.
    pub fn digest_rows(&self, column: AnySlice<'_>, first: usize, offsets: &[u16], out: &mut Vec<u64>) {
        let start = out.len();
        match self {
            Self::Rust(rust) => {
                out.resize(start + offsets.len(), 0);
                (rust.digest)(column, first, offsets, &mut out[start..]);
            }
            Self::Declared(declared) => out.extend(
                offsets
                    .iter()
                    .map(|&offset| declared.digest(declared.row(column, first + usize::from(offset)))),
            ),
        }
    }

    /// Adds the checksums of the values from a row on, each times a weight.
    pub fn add_checksums(&self, column: AnySlice<'_>, first: usize, weight: u64, sums: &mut [u64]) {
        match self {
            Self::Rust(rust) => (rust.checksum)(column, first, weight, sums),
            Self::Declared(declared) => {
                for (sum, words) in sums.iter_mut().zip(declared.slot.rows(column).skip(first)) {
                    *sum = sum.wrapping_add(declared.checksum(words).wrapping_mul(weight));
                }
            }
        }
    }
}

impl Types {
    pub(crate) fn mention_component<T: Component>(&mut self) -> ComponentId {
        self.mention_stored(const { &StoredType::of::<T>() }, type_name::<T>())
    }

    /// For the component in which an engine keeps an entity's nodes.
    pub(crate) fn state_component<T: Component + Clone>(&mut self) -> ComponentId {
        let id = self.copyable_component::<T>();
        self.components[id.index()].remove = Some(remove_component::<T>);
        id
    }

    pub(crate) fn copyable_component<T: Component + Clone>(&mut self) -> ComponentId {
        self.mention_stored(const { &StoredType::cloneable::<T>() }, type_name::<T>())
    }

    pub(super) fn mention_stored(&mut self, stored: &StoredType, type_name: &'static str) -> ComponentId {
        let id = *self.component_ids.entry(stored.id()).or_insert_with(|| {
            self.components.push(ComponentType {
                stored: *stored,
                type_name,
                meta: None,
                remove: None,
                codec: None,
            });
            ComponentId::new(self.components.len() - 1)
        });
        if stored.is_cloneable() {
            self.components[id.index()].stored = *stored;
        }
        id
    }

    pub(crate) fn name_component(
        &mut self,
        id: ComponentId,
        meta: Metadata,
        remove: fn(&mut World, Entity),
        codec: Option<Codec<RustComponent>>,
        fields: AnyFieldList<'_>,
    ) -> Result<&mut Metadata, Error> {
        self.name_owner(Owner::Component(id), meta, fields)?;
        let component = &mut self.components[id.index()];
        (component.remove, component.codec) = (Some(remove), codec);
        Ok(component.meta.as_mut().expect("it was named above"))
    }

    pub(crate) fn component_id(&self, type_id: TypeId) -> Option<ComponentId> {
        self.component_ids.get(&type_id).copied()
    }

    pub(crate) fn component(&self, id: ComponentId) -> &ComponentType {
        &self.components[id.index()]
    }

    /// The types of an archetype's columns that are known here.
    pub(crate) fn components_of<'a>(
        &'a self,
        archetype: &Archetype,
    ) -> impl Iterator<Item = &'a ComponentType> {
        archetype.component_types().filter_map(|type_id| Some(self.component(self.component_id(type_id)?)))
    }

    /// Those of them that the hash covers.
    pub(crate) fn hashed_components_of<'a>(
        &'a self,
        archetype: &Archetype,
    ) -> impl Iterator<Item = &'a ComponentType> {
        self.components_of(archetype)
            .filter(|component| component.meta.as_ref().is_none_or(|meta| meta.is_hashed))
    }

    /// What a world's known components take, besides any memory that they own.
    pub(crate) fn bytes_of(&self, world: &World) -> u64 {
        let row = |archetype| {
            self.components_of(archetype).map(|component| component.stored.size() as u64).sum::<u64>()
        };
        world.archetypes().map(|archetype| row(archetype) * u64::from(archetype.len())).sum()
    }

    pub(crate) fn component_named(&self, name: &str) -> Result<ComponentId, Error> {
        match self.owners.find(name) {
            Some(Owner::Component(id)) => Ok(id),
            _ => Err(Error::unknown("component", name, self.component_names())
                .advising("`declare` adds a scene's own")),
        }
    }

    /// A component that a file can give.
    pub(crate) fn written_component(&self, name: &Name) -> Result<ComponentId, Error> {
        let id = self.component_named(name).map_err(|error| error.at(&name.span))?;
        match self.component(id).codec {
            Some(_) => Ok(id),
            None => Err(Error::new(format!("`{name}` is opaque, so a file cannot give it")).at(&name.span)),
        }
    }

    pub(crate) fn component_names(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|component| component.meta.is_some()).map(ComponentType::name)
    }
}

pub(crate) fn remove_component<T: Component>(world: &mut World, entity: Entity) {
    _ = world.remove_one::<T>(entity);
}
