//! Types of events with a payload.

use std::any::TypeId;

use super::Codec;
use super::fields::AnyFieldList;
use super::{Args, Metadata, Types, refusal};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::data::{Data, Erased, ValueType, unboxed};
use crate::storage::{FieldLayout, Payload};

#[derive(Clone)]
pub(crate) struct EventType {
    pub meta: Metadata,
    pub fields: Vec<(String, FieldLayout)>,
    /// If it yields: the same as `event.library::name.amount`, which no other event has.
    pub own_fields: Vec<(String, FieldLayout)>,
    pub codec: Codec<RustEvent>,
}

#[derive(Clone, Copy)]
pub(crate) struct RustEvent {
    pub value_type: ValueType,
    pub to_payload: fn(Erased) -> Payload,
    /// `None` for an event that was sent by name alone.
    pub from_payload: fn(&Payload) -> Option<Erased>,
    pub digest: fn(&Payload) -> u64,
    #[cfg(feature = "formats")]
    pub storage: super::ValueStorage,
}

impl RustEvent {
    pub const fn of<T: Args + Copy>() -> Self {
        Self {
            value_type: ValueType::of::<T>(),
            to_payload: |value| Payload::new(unboxed::<T>(value)),
            from_payload: |payload| Some(Box::new(payload.get::<T>()?)),
            digest: |payload| Digest::of(&payload.get::<T>()),
            #[cfg(feature = "formats")]
            storage: super::ValueStorage::of::<T>(),
        }
    }
}

impl EventType {
    pub fn id(&self) -> TypeId {
        match &self.codec {
            Codec::Rust(rust) => rust.value_type.id,
            Codec::Declared(declared) => declared.id(),
        }
    }

    pub fn parse(&self, payload: &Data) -> Result<Payload, Error> {
        match &self.codec {
            Codec::Rust(rust) => self.meta.parse(payload, ValueType::parse_args).map(rust.to_payload),
            Codec::Declared(declared) => {
                declared.parse(payload, true).map(|words| Payload::of_words(declared.slot, &words))
            }
        }
    }

    /// `None` for an event that was sent by name alone.
    pub fn write(&self, payload: &Payload) -> Option<Result<Data, Error>> {
        match &self.codec {
            Codec::Rust(rust) => (rust.from_payload)(payload).map(|value| rust.value_type.write(&*value)),
            Codec::Declared(declared) => declared.words_of(payload).map(|words| Ok(declared.write(&words))),
        }
    }

    pub fn digest(&self, payload: &Payload) -> u64 {
        match &self.codec {
            Codec::Rust(rust) => (rust.digest)(payload),
            Codec::Declared(declared) => {
                declared.words_of(payload).map_or(0, |words| declared.digest(&words))
            }
        }
    }

    pub fn yields(&self) -> bool {
        self.meta.full_name.as_str().contains("::")
    }
}

impl Types {
    pub(crate) fn add_event(
        &mut self,
        meta: Metadata,
        codec: Codec<RustEvent>,
        fields: AnyFieldList<'_>,
    ) -> Result<&mut Metadata, Error> {
        let taken =
            |by: Symbol| refusal(meta.name.as_str(), format!("the event `{by}` has that name or type"));
        if let Some(twin) = meta.value_type.and_then(|written| self.event_of_type(written.id)) {
            return Err(taken(twin.meta.name));
        }
        let index = self.events.len();
        let loser =
            self.event_ids.claim(meta.name, meta.full_name, index).map_err(|_| taken(meta.full_name))?;
        let own_fields = if meta.name == meta.full_name {
            Vec::new()
        } else {
            fields(&format!("event.{}", meta.full_name))
        };
        self.events.push(EventType { meta, fields: fields("event"), own_fields, codec });
        if let Some(meta) = loser.map(|loser| &mut self.events[loser].meta) {
            meta.name = meta.full_name;
        }
        Ok(&mut self.events[index].meta)
    }

    pub(crate) fn event_of_type(&self, type_id: TypeId) -> Option<&EventType> {
        self.events.iter().find(|event| event.id() == type_id)
    }

    /// By either of its names. A scene's own event may have a better claim: ask `SceneNames::registered_event`.
    pub(crate) fn event_named(&self, name: &str) -> Option<&EventType> {
        self.event_ids.find(name).map(|index| &self.events[index])
    }

    /// The type of the events that are sent under this name.
    pub(crate) fn event_sent_as(&self, name: Symbol) -> Option<&EventType> {
        self.event_ids.get(name).map(|index| &self.events[index]).filter(|event| event.meta.full_name == name)
    }
}
