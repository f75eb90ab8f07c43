//! Sending and reading events.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Deref;

use hecs::{Component, Entity};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::batch::{CallContext, JobContext};
use super::param::context_param;
use super::{Needs, Param, Phase, Seconds, Signature, Skip};
use crate::base::symbol::Symbol;
use crate::behavior::link;
use crate::behavior::registry::Registry;
use crate::data::{Data, Handle};
use crate::storage::Payload;

/// Where an event goes. An [`Entity`] converts into one.
// Saves hold it, so new variants go last.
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
fn post(call: CallContext<'_>, name: Symbol, payload: Payload, to: Recipient, delay: Seconds) {
    let (frame, sender) = (call.job_context.batch.frame, call.entity());
    let delay = delay.ticks(frame.delta);
    let to = if to == Recipient::Myself { sender.into() } else { to };
    let due = frame.delta.tick() + u64::from(delay.max(1));
    let envelope = Envelope { name, payload, sender: Some(sender), to, due };
    // Serial calls run when every entity has finished deciding, too late for that.
    if frame.phase == Phase::Decide && to == sender.into() && delay == 0 && !call.job_context.site.serial {
        call.outbox().raised.push((call.row as u32, envelope));
    } else {
        call.outbox().post(envelope, frame.limits);
    }
}

/// Sends events of type `T`, which must be registered before the function, or else be [`NamedEvent`].
pub struct Emit<'a, T> {
    call: CallContext<'a>,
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
        post(self.call, self.name, Payload::new(event), to.into(), delay);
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
    fn fetch<'a>(name: Symbol, _: &'a JobContext<'a>) -> Result<Symbol, Skip> {
        Ok(name)
    }

    #[inline(always)]
    fn get<'a, A: Any>(
        name: Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        Ok(Emit { call, name, event: PhantomData })
    }
}

/// An event that is known by its name, not by a Rust type. A file writes it as `"opened"`, or with a payload
/// `hit(amount: 3)`. `Emit<NamedEvent>` sends it.
#[derive(Clone)]
pub struct NamedEvent {
    pub(crate) name: Symbol,
    pub(crate) payload: Payload,
    /// `None` if it is only a name, so that making such a one allocates nothing.
    written: Option<Data>,
}

impl NamedEvent {
    /// The event of this name, without a payload.
    pub fn new(name: &str) -> Self {
        Symbol::new(name).into()
    }

    pub(crate) fn parsed(name: &str, payload: Payload, written: Data) -> Self {
        Self { name: Symbol::new(name), payload, written: Some(written) }
    }

    /// The event's name.
    pub fn name(&self) -> Symbol {
        self.name
    }
}

impl From<Symbol> for NamedEvent {
    fn from(name: Symbol) -> Self {
        Self { name, payload: Payload::new(()), written: None }
    }
}

impl From<&str> for NamedEvent {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl std::fmt::Debug for NamedEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.written {
            Some(written) => written.fmt(f),
            None => self.name.fmt(f),
        }
    }
}

impl Serialize for NamedEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.written {
            Some(written) => written.serialize(serializer),
            None => self.name.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for NamedEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::NamedEvent.announce();
        let written = Data::deserialize(deserializer)?;
        let expected = || de::Error::custom("expected an event, such as `\"opened\"` or `hit(amount: 3)`");
        let (name, payload) = written.as_tagged().ok_or_else(expected)?;
        let payload = link::event(&name, &payload).map_err(link::raise)?;
        Ok(Self::parsed(&name, payload, written))
    }
}

impl Emit<'_, NamedEvent> {
    /// Sends an event.
    #[inline]
    pub fn send(&mut self, to: impl Into<Recipient>, event: &NamedEvent) {
        self.send_after(Seconds::default(), to, event);
    }

    /// Sends an event that arrives after a delay, even if the sender is gone by then.
    #[inline]
    pub fn send_after(&mut self, delay: Seconds, to: impl Into<Recipient>, event: &NamedEvent) {
        post(self.call, event.name, event.payload, to.into(), delay);
    }
}

context_param!([] Emit<'_, NamedEvent> as Emit<'a, NamedEvent>, Needs::EMIT, |call| {
    Ok(Emit { call, name: Symbol::default(), event: PhantomData })
});

/// The event that triggered this call. The call is skipped if it is not a `T`.
pub struct Event<T>(T);

impl<T> Deref for Event<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

context_param!([T: Component + Copy] Event<T> as Event<T>, Needs::EVENT, |call| {
    call.event().and_then(|event| event.payload.get()).map(Event).ok_or(Skip::OtherEvent)
});
