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
/// # Panics
///
/// Its methods panic on a handle that is not one of this call's arguments.
pub struct Values<'a> {
    seat: Seat<'a>,
    target: Option<(Entity, Table<'a>, u32)>,
}

impl<'a> Values<'a> {
    #[inline]
    fn binding(&self, slot: usize) -> &'a Binding {
        self.seat.scope.site.bindings.get(slot).expect("a field handle works only as an argument of its call")
    }

    /// The entity's own fields are read in the kernel's loop, and the others through a call.
    #[inline(always)]
    fn read_slot(&self, slot: usize) -> Datum {
        if let Binding::Own { component, place, .. } = self.binding(slot)
            && let Some(datum) = self.seat.scope.table.read(*component, place, self.seat.row as u32)
        {
            return datum;
        }
        Self::read_elsewhere(self.seat, self.target, self.binding(slot))
    }

    /// It takes copies, or the loop would have to keep `self` in memory.
    #[inline(never)]
    fn read_elsewhere(seat: Seat<'_>, target: Option<(Entity, Table<'_>, u32)>, binding: &Binding) -> Datum {
        let datum = match binding {
            Binding::Target { component, place, .. } => {
                target.and_then(|(_, table, row)| table.read(*component, place, row))
            }
            Binding::Resource { resource, place, .. } => seat.view().read_resource(*resource, place),
            Binding::Event(places) => event_field(seat, places),
            Binding::Own { .. } | Binding::Component(_) => None,
        };
        datum.expect("a call whose fields are missing is skipped")
    }

    /// The present value of a field.
    #[inline]
    pub fn read(&self, field: &Field) -> Datum {
        self.read_slot(field.bound.slot)
    }

    /// The present value of a field that can be written.
    #[inline]
    pub fn current(&self, field: &FieldMut) -> Datum {
        self.read_slot(field.bound.slot)
    }

    /// Writes a field. Integers round and saturate, and a value of a kind that it cannot hold is ignored.
    #[inline]
    pub fn write(&mut self, field: &FieldMut, value: impl Into<Datum>) {
        let (seat, value) = (self.seat, value.into());
        match (self.binding(field.bound.slot), self.target) {
            (Binding::Own { component, place, write: true }, _) => {
                seat.scope.table.write(*component, place, seat.row as u32, value);
            }
            (Binding::Target { component, place, write: true }, Some((_, table, row))) => {
                table.write(*component, place, row, value);
            }
            (Binding::Resource { resource, place, write: true }, _) => {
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
            Source::Target => Datum::Entity(self.target.map(|(entity, ..)| entity)),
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
    pub fn has(&self, component: &ComponentName) -> bool {
        matches!(self.binding(component.slot), Binding::Component(id) if self.seat.scope.table.has(*id))
    }

    /// Whether there is a target and it has a component.
    pub(super) fn target_has(&self, component: &ComponentName) -> bool {
        let table = self.target.map(|(_, table, _)| table);
        matches!((self.binding(component.slot), table), (Binding::Component(id), Some(table)) if table.has(*id))
    }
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
        Ok(Values { seat, target: if check { check_row(seat)? } else { None } })
    }
}

/// Finds the target, and sees that it and the event have the fields named.
fn check_row(seat: Seat<'_>) -> Result<Option<(Entity, Table<'_>, u32)>, Skip> {
    let site = seat.scope.site;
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
    Ok(target)
}
