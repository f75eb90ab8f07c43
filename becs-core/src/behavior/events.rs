//! Sending and reading events.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Deref;

use hecs::{Component, Entity};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::batch::{Scope, Seat};
use super::param::seat_param;
use super::{Needs, Param, Phase, Seconds, Signature, Skip};
use crate::data::{Data, Handle, Kind};
use crate::link;
use crate::raw::Payload;
use crate::registry::Registry;
use crate::symbol::Symbol;

/// Where an event goes. An [`Entity`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Recipient {
    /// The sender. Within `decide` the event is handled at once, and otherwise in the next.
    Myself,
    /// One entity.
    Entity(Entity),
    /// Every entity, and the host.
    Everyone,
    /// Only the host, which collects it with [`Simulation::drain_events`](crate::Simulation::drain_events).
    Host,
}

impl From<Entity> for Recipient {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// An event on its way.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub name: Symbol,
    pub payload: Payload,
    /// `None` for the host.
    pub sender: Option<Entity>,
    /// Never `Myself`.
    pub to: Recipient,
    /// The tick whose `decide` handles it.
    pub due: u64,
}

#[inline]
fn post(seat: Seat<'_>, name: Symbol, payload: Payload, to: Recipient, delay: u32) {
    let (frame, sender) = (seat.scope.batch.frame, seat.entity());
    let to = if to == Recipient::Myself { sender.into() } else { to };
    let due = frame.delta.tick() + u64::from(delay.max(1));
    let envelope = Envelope { name, payload, sender: Some(sender), to, due };
    // Serial calls run when every entity has finished deciding, too late for that.
    if frame.phase == Phase::Decide && to == sender.into() && delay == 0 && !seat.scope.site.serial {
        seat.outbox().raised.push((seat.row as u32, envelope));
    } else {
        seat.outbox().events.push(envelope);
    }
}

/// Sends events of type `T`, which must be registered before the function.
pub struct Emit<'a, T> {
    seat: Seat<'a>,
    name: Symbol,
    event: PhantomData<fn(T)>,
}

impl<T: Component + Copy> Emit<'_, T> {
    /// Sends an event.
    #[inline]
    pub fn send(&mut self, to: impl Into<Recipient>, event: T) {
        self.send_after(Seconds::default(), to, event);
    }

    /// Sends an event that arrives after a delay, even if the sender is gone by then.
    #[inline]
    pub fn send_after(&mut self, delay: Seconds, to: impl Into<Recipient>, event: T) {
        post(self.seat, self.name, Payload::new(event), to.into(), delay.ticks());
    }
}

impl<T: Component + Copy> Param for Emit<'_, T> {
    type Item<'a> = Emit<'a, T>;
    type Args = ();
    type State = Symbol;
    type Fetch<'a> = Symbol;

    fn declare(registry: &mut Registry, signature: &mut Signature) -> Symbol {
        signature.needs |= Needs::EMIT;
        registry.event_name(TypeId::of::<T>()).unwrap_or_else(|| {
            signature.problem = Some(format!("it emits `{}`; register that event first", type_name::<T>()));
            Symbol::default()
        })
    }

    #[inline(always)]
    fn fetch<'a>(name: Symbol, _: &'a Scope<'a>) -> Result<Symbol, Skip> {
        Ok(name)
    }

    #[inline(always)]
    fn get<'a, A: Any>(name: Self::Fetch<'a>, _: &'a A, seat: Seat<'a>) -> Result<Self::Item<'a>, Skip> {
        Ok(Emit { seat, name, event: PhantomData })
    }
}

/// An event as an argument: `"opened"`, or with a payload `hit(amount: 3)`. [`Signals`] sends it.
#[derive(Clone)]
pub struct Signal {
    name: Symbol,
    payload: Payload,
    written: Data,
}

impl Signal {
    /// The event of this name, without a payload.
    pub fn named(name: &str) -> Self {
        let written = Data { kind: Kind::Text(name.to_owned()), span: Default::default() };
        Self { name: Symbol::new(name), payload: Payload::new(()), written }
    }

    /// The event's name.
    pub fn name(&self) -> Symbol {
        self.name
    }
}

impl std::fmt::Debug for Signal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.written)
    }
}

impl Serialize for Signal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Signal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Signal.announce();
        let written = Data::deserialize(deserializer)?;
        let expected = || de::Error::custom("expected an event, such as `\"opened\"` or `hit(amount: 3)`");
        let (name, payload) = written.as_tagged().ok_or_else(expected)?;
        let payload = link::event(&name, &payload).map_err(link::raise)?;
        Ok(Self { name: Symbol::new(&name), payload, written })
    }
}

/// Sends events that a file names.
pub struct Signals<'a>(Seat<'a>);

impl Signals<'_> {
    /// Sends an event.
    #[inline]
    pub fn send(&mut self, to: impl Into<Recipient>, signal: &Signal) {
        self.send_after(Seconds::default(), to, signal);
    }

    /// Sends an event that arrives after a delay, even if the sender is gone by then.
    #[inline]
    pub fn send_after(&mut self, delay: Seconds, to: impl Into<Recipient>, signal: &Signal) {
        post(self.0, signal.name, signal.payload, to.into(), delay.ticks());
    }
}

seat_param!([] Signals<'_> as Signals<'a>, Needs::EMIT, |seat| Ok(Signals(seat)));

/// The event that triggered this call. The call is skipped if it is not a `T`.
pub struct Event<T>(T);

impl<T> Deref for Event<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

seat_param!([T: Component + Copy] Event<T> as Event<T>, Needs::EVENT, |seat| {
    seat.event().and_then(|event| event.payload.get()).map(Event).ok_or(Skip::OtherEvent)
});
