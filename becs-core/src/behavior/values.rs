//! Reading and writing the fields that a call's arguments name.

use std::any::Any;

use hecs::Entity;

use super::batch::{Scope, Seat, Sights};
use super::{
    Binding, ComponentName, Datum, Field, FieldMut, Needs, Param, Random, Signature, Skip, Source, Value, Who,
};
use crate::digest::mix;
use crate::raw::Table;
use crate::registry::Registry;

/// Works out a call's [`Field`], [`FieldMut`], [`Value`] and [`Who`] arguments.
///
/// A call that would find one of its fields missing is skipped, so nothing here can fail.
///
/// A handle works only as an argument of its own call. With any other, these methods panic or use the wrong field.
pub struct Values<'a> {
    seat: Seat<'a>,
}

impl<'a> Values<'a> {
    #[inline]
    fn binding(&self, slot: usize) -> &'a Binding {
        self.seat.scope.site.bindings.get(slot).expect("a field handle works only as an argument of its call")
    }

    /// Most fields are the entity's own `f32`s, which are read in the kernel's loop. The others take a call.
    #[inline(always)]
    fn read_slot(&self, slot: usize) -> Datum {
        let (Seat { scope, row, position }, binding) = (self.seat, self.binding(slot));
        if let Binding::Own { component, place, .. } = binding
            && let Some(number) = scope.table.read_f32(*component, place, row as u32)
        {
            return Datum::Number(number.into());
        }
        read_any(scope, row, position, binding)
    }

    /// The present value of a field. A [`FieldMut`] serves as one too.
    #[inline]
    pub fn read(&self, field: &Field) -> Datum {
        self.read_slot(field.bound.slot)
    }

    /// Writes a field. Integers round and saturate, and a value of a kind that it cannot hold is ignored.
    #[inline]
    pub fn write(&mut self, field: &FieldMut, value: impl Into<Datum>) {
        let (seat, value) = (self.seat, value.into());
        match self.binding(field.0.bound.slot) {
            Binding::Own { component, place, write: true } => {
                seat.scope.table.write(*component, place, seat.row as u32, value);
            }
            Binding::Target { component, place, write: true } => {
                let (_, table, row) = target(seat).expect("a call whose fields are missing is skipped");
                table.write(*component, place, row, value);
            }
            Binding::Resource { resource, place, write: true } => {
                seat.view().write_resource(*resource, place, value)
            }
            _ => panic!("a field handle works only as an argument of its call"),
        }
    }

    /// Works out a value. Asked twice in one call, a random one is the same.
    #[inline]
    pub fn get(&self, value: &Value) -> Datum {
        match value.source {
            Source::Literal(datum) => datum,
            _ => self.work_out(&value.source),
        }
    }

    fn work_out(&self, source: &Source) -> Datum {
        match *source {
            Source::Literal(datum) => datum,
            Source::Field(bound) => self.read_slot(bound.slot),
            Source::Random { low, high, salt } => {
                Source::draw(low, high, Random::new(self.seat.key() ^ mix(salt)))
            }
            Source::Myself => self.seat.entity().into(),
            Source::Target => Datum::Entity(target(self.seat).map(|(entity, ..)| entity)),
            Source::Sender => Datum::Entity(self.seat.event().and_then(|event| event.sender)),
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
        matches!(self.binding(component.slot), Binding::Component(id) if self.seat.scope.table.has(*id))
    }

    /// Whether there is a target and it has a component.
    pub(super) fn target_has(&self, component: ComponentName) -> bool {
        let table = target(self.seat).map(|(_, table, _)| table);
        matches!((self.binding(component.slot), table), (Binding::Component(id), Some(table)) if table.has(*id))
    }
}

/// The target, if the call needs a live one.
#[inline]
fn target(seat: Seat<'_>) -> Option<(Entity, Table<'_>, u32)> {
    let is_needed = seat.scope.site.needs.contains(Needs::LIVE_TARGET);
    is_needed.then(|| Sights::new(seat.scope).target(seat).ok()).flatten()
}

// This and `check_row` take a seat in pieces, so that the kernel's loop need not keep one in memory.
#[inline(never)]
fn read_any(scope: &Scope<'_>, row: usize, position: usize, binding: &Binding) -> Datum {
    let seat = Seat { scope, row, position };
    let datum = match binding {
        Binding::Own { component, place, .. } => scope.table.read(*component, place, row as u32),
        Binding::Target { component, place, .. } => {
            target(seat).and_then(|(_, table, row)| table.read(*component, place, row))
        }
        Binding::Resource { resource, place, .. } => seat.view().read_resource(*resource, place),
        Binding::Event(places) => event_field(seat, places),
        Binding::Component(_) => None,
    };
    datum.expect("a call whose fields are missing is skipped")
}

#[inline]
fn event_field(seat: Seat<'_>, places: &[crate::raw::Place]) -> Option<Datum> {
    let event = seat.event()?;
    places.iter().find_map(|place| event.payload.read(place))
}

impl Param for Values<'_> {
    type Item<'a> = Values<'a>;
    type Args = ();
    type State = ();
    /// Whether anything must be checked for each row.
    type Fetch<'a> = bool;

    fn declare(_: &mut Registry, signature: &mut Signature) {
        signature.needs |= Needs::VALUES;
    }

    #[inline]
    fn fetch<'a>((): (), scope: &'a Scope<'a>) -> Result<bool, Skip> {
        for binding in &scope.site.bindings {
            match binding {
                Binding::Own { component, .. } if !scope.table.has(*component) => {
                    return Err(Skip::MissingComponent);
                }
                Binding::Resource { resource, .. }
                    if scope.batch.frame.view.resource::<()>(*resource).is_none() =>
                {
                    return Err(Skip::MissingResource);
                }
                _ => {}
            }
        }
        Ok(scope.site.needs.intersects(Needs::LIVE_TARGET | Needs::EVENT))
    }

    #[inline(always)]
    fn get<'a, A: Any>(check: Self::Fetch<'a>, _: &'a A, seat: Seat<'a>) -> Result<Self::Item<'a>, Skip> {
        if check {
            check_row(seat.scope, seat.row, seat.position)?;
        }
        Ok(Values { seat })
    }
}

/// Sees that the target is alive, and that it and the event have the fields named.
fn check_row(scope: &Scope<'_>, row: usize, position: usize) -> Result<(), Skip> {
    let (seat, site) = (Seat { scope, row, position }, scope.site);
    let target =
        site.needs.contains(Needs::LIVE_TARGET).then(|| Sights::new(seat.scope).target(seat)).transpose()?;
    for binding in &site.bindings {
        match binding {
            Binding::Target { component, .. }
                if !target.is_some_and(|(_, table, _)| table.has(*component)) =>
            {
                return Err(Skip::TargetLacksComponent);
            }
            Binding::Event(places) if event_field(seat, places).is_none() => return Err(Skip::OtherEvent),
            _ => {}
        }
    }
    Ok(())
}
