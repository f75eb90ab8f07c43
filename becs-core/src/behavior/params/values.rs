//! Reading and writing the fields that a call's arguments name.

use std::any::Any;

use hecs::Entity;

use super::Param;
use crate::base::digest::mix;
use crate::behavior::args::{ComponentName, Field, FieldMut, Value, ValueSource, Who};
use crate::behavior::call::{
    CallContext, FieldBinding, JobContext, Needs, Random, Signature, Skip, TargetResolver,
};
use crate::behavior::types::Types;
use crate::storage::{ArchetypeView, Datum};

/// Works out a call's [`Field`], [`FieldMut`], [`Value`] and [`Who`] arguments.
///
/// A call that would find one of its fields missing is skipped, so nothing here can fail.
///
/// A handle works only as an argument of its own call. With any other, these methods panic or use the wrong field.
pub struct Values<'a> {
    call: CallContext<'a>,
}

impl<'a> Values<'a> {
    #[inline]
    fn binding(&self, slot: usize) -> &'a FieldBinding {
        self.call.job.site.bindings.get(slot).expect("a field handle works only as an argument of its call")
    }

    /// Most fields are the entity's own `f32`s, which are read in the kernel's loop. The others take a call.
    #[inline(always)]
    fn read_slot(&self, slot: usize) -> Datum {
        let (CallContext { job, row, position }, binding) = (self.call, self.binding(slot));
        if let FieldBinding::Own { component, layout, .. } = binding
// SAFETY: as in `read_any`.
&& let Some(number) = unsafe { job.table.read_f32(*component, layout, row as u32) }
        {
            return Datum::Number(number.into());
        }
        read_any(job, row, position, binding)
    }

    /// The present value of a field. A [`FieldMut`] serves as one too.
    #[inline]
    pub fn read(&self, field: &Field) -> Datum {
        self.read_slot(field.bound.slot)
    }

    /// Writes a field. Integers round and saturate, and a value of a kind that it cannot hold is ignored.
    #[inline]
    pub fn write(&mut self, field: &FieldMut, value: impl Into<Datum>) {
        let (call, value) = (self.call, value.into());
        // SAFETY: as in `read_any`. A call that writes its target or a resource is serial.
        unsafe {
            match self.binding(field.0.bound.slot) {
                FieldBinding::Own { component, layout, write: true } => {
                    call.job.table.write(*component, layout, call.row as u32, value);
                }
                FieldBinding::Target { component, layout, write: true } => {
                    let (_, table, row) = target(call).expect("a call whose fields are missing is skipped");
                    table.write(*component, layout, row, value);
                }
                FieldBinding::Resource { resource, layout, write: true } => {
                    call.view().write_resource(*resource, layout, value)
                }
                _ => panic!("a field handle works only as an argument of its call"),
            }
        }
    }

    /// Works out a value. Asked twice in one call, a random one is the same.
    #[inline]
    pub fn get(&self, value: &Value) -> Datum {
        match value.source {
            ValueSource::Literal(datum) => datum,
            _ => self.work_out(&value.source),
        }
    }

    fn work_out(&self, source: &ValueSource) -> Datum {
        match *source {
            ValueSource::Literal(datum) => datum,
            ValueSource::Field(bound) => self.read_slot(bound.slot),
            ValueSource::Random { low, high, salt } => {
                ValueSource::draw(low, high, Random::new(self.call.key() ^ mix(salt)))
            }
            ValueSource::Myself => self.call.entity().into(),
            ValueSource::Target => Datum::Entity(target(self.call).map(|(entity, ..)| entity)),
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
        let table = target(self.call).map(|(_, table, _)| table);
        matches!((self.binding(component.slot), table), (FieldBinding::Component(id), Some(table)) if table.has(*id))
    }
}

/// The target, if the call needs a live one.
#[inline]
fn target(call: CallContext<'_>) -> Option<(Entity, ArchetypeView<'_>, u32)> {
    let is_needed = call.job.site.needs.contains(Needs::LIVE_TARGET);
    is_needed.then(|| TargetResolver::new(call.job).target(call).ok()).flatten()
}

// This and `check_row` take a context in pieces, so that the kernel's loop need not keep one in memory.
#[inline(never)]
fn read_any(job: &JobContext<'_>, row: usize, position: usize, binding: &FieldBinding) -> Datum {
    let call = CallContext { job, row, position };
    // SAFETY: loading made each binding for its type, and checked it against what the call borrows (promises 2 and 3).
    let datum = unsafe {
        match binding {
            FieldBinding::Own { component, layout, .. } => job.table.read(*component, layout, row as u32),
            FieldBinding::Target { component, layout, .. } => {
                target(call).and_then(|(_, table, row)| table.read(*component, layout, row))
            }
            FieldBinding::Resource { resource, layout, .. } => call.view().read_resource(*resource, layout),
            FieldBinding::Event(layouts) => event_field(call, layouts),
            FieldBinding::Component(_) => None,
        }
    };
    datum.expect("a call whose fields are missing is skipped")
}

#[inline]
fn event_field(call: CallContext<'_>, layouts: &[crate::storage::FieldLayout]) -> Option<Datum> {
    let event = call.event()?;
    layouts.iter().find_map(|layout| event.payload.read(layout))
}

impl Param for Values<'_> {
    type Item<'a> = Values<'a>;
    type Args = ();
    type State = ();
    /// Whether anything must be checked for each row.
    type Fetch<'a> = bool;

    fn declare(_: &mut Types, signature: &mut Signature) {
        signature.needs |= Needs::VALUES;
    }

    #[inline]
    fn fetch<'a>((): (), job: &'a JobContext<'a>) -> Result<bool, Skip> {
        for binding in &job.site.bindings {
            match binding {
                FieldBinding::Own { component, .. } if !job.table.has(*component) => {
                    return Err(Skip::MissingComponent);
                }
                FieldBinding::Resource { resource, .. } if !job.batch.frame.view.has_resource(*resource) => {
                    return Err(Skip::MissingResource);
                }
                _ => {}
            }
        }
        Ok(job.site.needs.intersects(Needs::LIVE_TARGET | Needs::EVENT))
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        check: Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        if check {
            check_row(call.job, call.row, call.position)?;
        }
        Ok(Values { call })
    }
}

/// Sees that the target is alive, and that it and the event have the fields named.
fn check_row(job: &JobContext<'_>, row: usize, position: usize) -> Result<(), Skip> {
    let (call, site) = (CallContext { job, row, position }, job.site);
    let target = site
        .needs
        .contains(Needs::LIVE_TARGET)
        .then(|| TargetResolver::new(call.job).target(call))
        .transpose()?;
    for binding in &site.bindings {
        match binding {
            FieldBinding::Target { component, .. }
                if !target.is_some_and(|(_, table, _)| table.has(*component)) =>
            {
                return Err(Skip::TargetLacksComponent);
            }
            FieldBinding::Event(layouts) if event_field(call, layouts).is_none() => {
                return Err(Skip::OtherEvent);
            }
            _ => {}
        }
    }
    Ok(())
}
