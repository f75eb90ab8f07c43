//! hecs's column serializer over the same bincode, at its best.
//!
//! Its rows are in the order of their ids. In the order that despawning leaves them, its loading searches the
//! freelist for each entity, and takes quadratic time. It keeps no freelist, checksum or nodes.

use bincode::config::{self, Config};
use hecs::serialize::column::{self, DeserializeContext, SerializeContext};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Entity, World};
use serde::de::{DeserializeSeed, SeqAccess};
use serde::ser::SerializeTuple;
use serde::{Deserializer, Serialize, Serializer};

use super::cull;
use crate::body::{Age, Angle, Body, Health, Opacity, Position, Velocity, body};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

const COMPONENTS: usize = 6;

pub(super) struct HecsColumns(World);

impl HecsColumns {
    pub fn new(setup: Setup) -> Self {
        let (mut world, (_, mut kept)) = (World::new(), cull(setup.entities));
        kept.sort_unstable();
        for index in kept {
            world.spawn_at(
                Entity::from_bits(1 << 32 | index as u64).expect("its generation is 1"),
                body(index),
            );
        }
        Self(world)
    }
}

fn config() -> impl Config {
    config::standard().with_fixed_int_encoding()
}

impl Engine for HecsColumns {
    fn tick(&mut self) {
        let bytes = bincode::serde::encode_to_vec(&*self, config()).expect("numbers can be encoded");
        (self.0, _) =
            bincode::serde::seed_decode_from_slice(Bodies, &bytes, config()).expect("it was just written");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.0))
    }
}

impl Serialize for HecsColumns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        column::serialize(&self.0, &mut Bodies, serializer)
    }
}

/// Every archetype that has rows is one of whole bodies.
struct Bodies;

macro_rules! each_column {
    ($function:ident $arguments:tt) => {
        each_column!($function $arguments: Position, Velocity, Angle, Age, Opacity, Health)
    };
    ($function:ident $arguments:tt: $($component:ty),*) => {
        $(column::$function::<$component, _> $arguments?;)*
    };
}

impl SerializeContext for Bodies {
    fn component_count(&self, _: &Archetype) -> usize {
        COMPONENTS
    }

    fn serialize_component_ids<S: SerializeTuple>(
        &mut self,
        _: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        (0..COMPONENTS).try_for_each(|id| out.serialize_element(&id))?;
        out.end()
    }

    fn serialize_components<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        each_column!(try_serialize(archetype, &mut out));
        out.end()
    }
}

impl DeserializeContext for Bodies {
    fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
        &mut self,
        mut ids: A,
    ) -> Result<ColumnBatchType, A::Error> {
        while ids.next_element::<usize>()?.is_some() {}
        let mut types = ColumnBatchType::new();
        types.add_bundle::<Body>();
        Ok(types)
    }

    fn deserialize_components<'de, A: SeqAccess<'de>>(
        &mut self,
        count: u32,
        mut columns: A,
        batch: &mut ColumnBatchBuilder,
    ) -> Result<(), A::Error> {
        each_column!(deserialize_column(count, &mut columns, batch));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Bodies {
    type Value = World;

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<World, D::Error> {
        column::deserialize(&mut self, deserializer)
    }
}
