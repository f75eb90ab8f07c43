//! Reading and writing the fields that a call's arguments name.

use std::any::Any;

use hecs::Entity;

use super::Param;
use crate::base::digest::mix;
use crate::behavior::args::{ComponentName, Field, FieldMut, Value, ValueSource, Who};
use crate::behavior::call::{CallContext, FieldBinding, JobContext, Needs, Random, Signature, Skip};
use crate::behavior::types::Types;
use crate::storage::{Datum, FieldColumn};

/// Works out a call's [`Field`], [`FieldMut`], [`Value`] and [`Who`] arguments.
///
/// A call that would find one of its fields missing is skipped, so nothing here can fail.
///
/// A handle works only as an argument of its own call. With any other, these methods panic or use the wrong field.
pub struct Values<'a> {
    call: CallContext<'a>,
    /// Most calls name one field, and that is the entity's own.
    first: Option<FieldColumn>,
}

impl<'a> Values<'a> {
    #[inline]
    fn binding(&self, slot: usize) -> &'a FieldBinding {
        self.call.job.site.bindings.get(slot).expect("a field handle works only as an argument of its call")
    }

    #[inline(always)]
    fn first_if(&self, slot: usize) -> Option<FieldColumn> {
        self.first.filter(|_| slot == 0)
    }

    /// Most fields are the entity's own `f32`s, which are read in the kernel's loop. The others take a call.
    #[inline(always)]
    fn read_slot(&self, slot: usize) -> Datum {
        // SAFETY: as in `read_field`.
        let quick = self.first_if(slot).and_then(|field| unsafe { field.number(self.call.row) });
        if let Some(number) = quick {
            return Datum::Number(number.into());
        }
        let (CallContext { job, row, position }, binding) = (self.call, self.binding(slot));
        if let FieldBinding::Own { component, layout, .. } = binding {
            // SAFETY: as above.
            let number = unsafe { job.table.read_f32(*component, layout, row as u32) };
            if let Some(number) = number {
                return Datum::Number(number.into());
            }
        }
        read_any(job, row, position, binding)
    }

    /// As [`read`](Self::read), for a field that is known to hold an entity.
    #[inline(always)]
    pub(crate) fn read_entity(&self, field: &Field) -> Option<Entity> {
        let (CallContext { job, row, position }, slot) = (self.call, field.bound.slot);
        // SAFETY: as in `read_field`.
        let quick = self.first_if(slot).and_then(|field| unsafe { field.entity(row) });
        quick.unwrap_or_else(|| read_any(job, row, position, self.binding(slot)).entity())
    }

    /// The present value of a field. A [`FieldMut`] serves as one too.
    #[inline]
    pub fn read(&self, field: &Field) -> Datum {
        self.read_slot(field.bound.slot)
    }

    /// Writes a field. Integers round and saturate, and a value of a kind that it cannot hold is ignored.
    #[inline]
    pub fn write(&mut self, field: &FieldMut, value: impl Into<Datum>) {
        self.call.write_field(field.0.bound.slot, value.into());
    }

    /// Works out a value. Asked twice in one call, a random one is the same.
    #[inline]
    pub fn get(&self, value: &Value) -> Datum {
        match value.source {
            ValueSource::Literal(datum) if !matches!(datum, Datum::Name(_)) => datum,
            _ => self.work_out(value),
        }
    }

    fn work_out(&self, value: &Value) -> Datum {
        match value.source {
            ValueSource::Literal(datum) => value.literal().unwrap_or(datum),
            ValueSource::Computed(at, _) => self.call.job.batch.computed.value(at, self.call.position),
            ValueSource::Field(bound) => self.read_slot(bound.slot),
            ValueSource::Random { low, high, salt } => {
                ValueSource::draw(low, high, Random::new(self.call.key() ^ mix(salt)))
            }
            ValueSource::Myself => self.call.entity().into(),
            ValueSource::Target => Datum::Entity(self.call.live_target().map(|(entity, ..)| entity)),
            ValueSource::Sender => Datum::Entity(self.call.event().and_then(|event| event.sender)),
        }
    }

    /// Works out a value as a number, which is 0 if it is of another kind.
    #[inline]
    pub fn number(&self, value: &Value) -> f32 {
        self.get(value).number().unwrap_or(0.0) as f32
    }

    /// Works out an entity. It may be dead.
    #[inline]
    pub fn entity(&self, who: &Who) -> Option<Entity> {
        self.get(&who.0).entity()
    }

    /// Whether the entity has a component.
    #[inline]
    pub fn has(&self, component: ComponentName) -> bool {
        matches!(self.binding(component.slot), FieldBinding::Component(id) if self.call.job.table.has(*id))
    }

    /// Whether there is a target and it has a component.
    pub(crate) fn target_has(&self, component: ComponentName) -> bool {
        let table = self.call.live_target().map(|(_, table, _)| table);
        matches!((self.binding(component.slot), table), (FieldBinding::Component(id), Some(table)) if table.has(*id))
    }
}

// It takes a context in pieces, so that the kernel's loop need not keep one in memory.
#[inline(never)]
fn read_any(job: &JobContext<'_>, row: usize, position: usize, binding: &FieldBinding) -> Datum {
    CallContext { job, row, position }
        .read_field(binding)
        .expect("a call whose fields are missing is skipped")
}

impl Param for Values<'_> {
    type Item<'a> = Values<'a>;
    type Args = ();
    type State = ();
    /// Whether anything must be checked for each row, and the first field.
    type Fetch<'a> = (bool, Option<FieldColumn>);

    fn declare(_: &mut Types, signature: &mut Signature) {
        signature.needs |= Needs::VALUES;
    }

    #[inline]
    fn fetch<'a>((): (), job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        Ok((job.check_fields()?, job.first_field()))
    }

    #[inline(always)]
    fn prefetch((_, first): Self::Fetch<'_>, row: usize) {
        first.inspect(|field| field.prefetch(row));
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (check, first): Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        if check {
            call.job.check_row(call.row, call.position)?;
        }
        Ok(Values { call, first })
    }
}
