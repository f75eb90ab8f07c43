//! Reading and writing by name, for a host that has no Rust type for what a scene declares.

use hecs::{Entity, EntityBuilderClone};

use super::{HostEvent, Simulation};
use crate::base::error::Error;
use crate::behavior::link;
use crate::behavior::types::{Owner, Types, color_named};
use crate::data::{Data, Name, Table};
use crate::storage::{Datum, FieldLayout};

impl Simulation {
    /// The value of a field of one of an entity's components, such as `Tower.level`.
    pub fn field(&self, entity: Entity, path: &str) -> Result<Datum, Error> {
        let (component, layout) = self.registry.types.component_field(path)?;
        self.game.store.field(entity, component, layout).ok_or_else(|| self.lacks(entity, path))
    }

    /// Writes such a field. Whole numbers round and saturate.
    ///
    /// # Errors
    /// If the entity lacks it, or the value is of another kind or not finite. Nothing changes then.
    pub fn set_field(&mut self, entity: Entity, path: &str, value: impl Into<Datum>) -> Result<(), Error> {
        let (component, layout) = self.registry.types.component_field(path)?;
        let value = fitted(&self.registry.types, path, layout, value.into())?;
        if self.game.store.set_field(entity, component, layout, value) {
            Ok(())
        } else {
            Err(self.lacks(entity, path))
        }
    }

    /// The value of a field of a resource, such as `Game.gold`.
    pub fn resource_field(&self, path: &str) -> Result<Datum, Error> {
        self.game
            .store
            .resource_field(resource_layout(&self.registry.types, path)?)
            .ok_or_else(|| absent(path))
    }

    /// Writes such a field, as [`set_field`](Self::set_field) does an entity's.
    pub fn set_resource_field(&mut self, path: &str, value: impl Into<Datum>) -> Result<(), Error> {
        let layout = resource_layout(&self.registry.types, path)?;
        let value = fitted(&self.registry.types, path, layout, value.into())?;
        if self.game.store.set_resource_field(layout, value) { Ok(()) } else { Err(absent(path)) }
    }

    /// Gives an entity a component now, written as a prefab's is. One that it has is replaced whole.
    pub fn insert_named(&mut self, entity: Entity, component: &str, value: &Data) -> Result<(), Error> {
        let (types, mut bundle) = (&self.registry.types, EntityBuilderClone::new());
        let component = types.component(types.written_component(&component.into())?);
        link::linked(types, &self.game.program.scene_names, || component.parse(value, &mut bundle))?
            .1
            .check_is_data()?;
        self.game.engine.moving(self.game.store.world_mut(), entity);
        self.game.store.world_mut().insert(entity, &bundle.build()).map_err(|_| gone(entity))
    }

    /// Takes a component from an entity now, if it has it.
    pub fn remove_named(&mut self, entity: Entity, component: &str) -> Result<(), Error> {
        let remove = self
            .registry
            .types
            .component(self.registry.types.component_named(component)?)
            .remove
            .expect("it has a name");
        self.game.engine.moving(self.game.store.world_mut(), entity);
        remove(self.game.store.world_mut(), entity);
        if self.game.store.contains(entity) { Ok(()) } else { Err(gone(entity)) }
    }

    /// The resources that scenes declare, by name.
    pub fn declared_resources(&self) -> Table<Data> {
        let values = self.registry.types.declared_resources().filter_map(|(name, declared)| {
            let words = declared.slot.words(self.resources().get_any(declared.id())?);
            Some((Name::from(name.as_str()), declared.write(words)))
        });
        let mut values = Vec::from_iter(values);
        values.sort_by(|(one, _), (other, _)| one.as_str().cmp(other));
        Table(values)
    }

    /// An event's payload as a file would write it, if it has one.
    pub fn payload(&self, event: &HostEvent) -> Option<Data> {
        self.registry.types.event_sent_as(event.name())?.write(&event.0.payload)?.ok()
    }

    fn lacks(&self, entity: Entity, path: &str) -> Error {
        if self.game.store.contains(entity) {
            Error::new(format!("entity {entity:?} has no `{path}`"))
        } else {
            gone(entity)
        }
    }
}

fn gone(entity: Entity) -> Error {
    Error::new(format!("entity {entity:?} does not exist"))
}

fn absent(path: &str) -> Error {
    Error::new(format!("the resource that has `{path}` is absent"))
}

fn resource_layout<'t>(types: &'t Types, path: &str) -> Result<&'t FieldLayout, Error> {
    let field = types.field(path)?;
    match field.owner {
        Owner::Resource(_) => Ok(&field.layout),
        Owner::Component(_) => {
            Err(Error::new(format!("`{path}` is a field of a component, and one of a resource is needed")))
        }
    }
}

fn fitted(types: &Types, path: &str, layout: &FieldLayout, value: Datum) -> Result<Datum, Error> {
    let is_finite = match value {
        Datum::Name(name) if layout.lanes() == 4 => {
            return color_named(types.colors, name.as_str()).map(Datum::Vector);
        }
        Datum::Number(number) if layout.is_double() => number.is_finite(),
        _ => value.vector().is_none_or(|lanes| lanes.is_finite()),
    };
    match (value, layout.variants()) {
        _ if !layout.kind().accepts(value.kind()) => {
            Err(Error::new(format!("`{path}` holds {}, not {}", layout.kind(), value.kind())))
        }
        _ if !is_finite => Err(Error::new(format!("`{path}` cannot hold a number that is not finite"))),
        (Datum::Name(name), Some(variants)) if !variants.contains(&name) => {
            Err(Error::unknown("variant", name.as_str(), variants.iter().map(|name| name.as_str())))
        }
        _ => Ok(value),
    }
}
