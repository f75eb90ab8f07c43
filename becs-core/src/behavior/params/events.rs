//! Sending and reading events.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Deref;

use hecs::Component;

use super::{Param, context_param};
use crate::base::symbol::Symbol;
use crate::behavior::args::{NamedEvent, Seconds};
use crate::behavior::call::{CallContext, Envelope, JobContext, Needs, Phase, Recipient, Signature, Skip};
use crate::behavior::types::Types;
use crate::storage::Payload;

#[inline]
fn post(call: CallContext<'_>, name: Symbol, payload: Payload, to: Recipient, delay: Seconds) {
    let (frame, sender) = (call.job.batch.frame, call.entity());
    let delay = delay.ticks(frame.delta);
    let to = if to == Recipient::Myself { sender.into() } else { to };
    let due = frame.delta.tick() + u64::from(delay.max(1));
    let envelope = Envelope::new(name, payload, Some(sender), to, due);
    // Serial calls run when every entity has finished deciding, too late for that.
    if frame.phase == Phase::Decide && to == sender.into() && delay == 0 && !call.job.site.serial {
        call.outbox().raised.push((call.row as u32, envelope));
    } else {
        call.outbox().post(envelope, frame.budget);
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

    fn declare(types: &mut Types, signature: &mut Signature) -> Symbol {
        event_name(types, TypeId::of::<T>(), type_name::<T>(), signature)
    }

    #[inline(always)]
    fn fetch<'a>(name: Symbol, _: &'a JobContext<'a>) -> Result<Symbol, Skip> {
        Ok(name)
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        name: Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        Ok(Emit { call, name, event: PhantomData })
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
        post(self.call, event.name, self.payload(event), to.into(), delay);
    }

    #[inline]
    fn payload(&self, event: &NamedEvent) -> Payload {
        let (mut payload, computed) = (event.payload, self.call.job.batch.computed);
        event
            .computed
            .iter()
            .for_each(|(member, at)| payload.write(member, computed.value(*at, self.call.position)));
        payload
    }

    /// Queues an event even if it has no delay, in the order of its exact time among those of its tick.
    pub(crate) fn schedule(&mut self, delay: Seconds, to: Recipient, event: &NamedEvent, id: Symbol) {
        let frame = self.call.job.batch.frame;
        let ticks = delay.ticks(frame.delta).max(1);
        let lateness = (delay.get().max(0.0) * f64::from(frame.delta.tick_rate) - f64::from(ticks)) as f32;
        let due = frame.delta.tick() + u64::from(ticks);
        let envelope = Envelope::new(event.name, self.payload(event), Some(self.call.entity()), to, due);
        self.call.outbox().post(Envelope { id, lateness, ..envelope }, frame.budget);
    }

    pub(crate) fn cancel(&mut self, id: Symbol) {
        self.call
            .outbox()
            .post(Envelope::cancellation(self.call.entity(), id), self.call.job.batch.frame.budget);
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

impl<T: Component + Copy> Param for Event<T> {
    type Item<'a> = Self;
    type Args = ();
    type State = ();
    type Fetch<'a> = ();

    fn declare(_: &mut Types, signature: &mut Signature) {
        signature.need(Needs::EVENT);
        signature.events.extend((!signature.optional).then(TypeId::of::<T>));
    }

    #[inline(always)]
    fn fetch<'a>((): (), _: &'a JobContext<'a>) -> Result<(), Skip> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (): Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        call.event().and_then(|event| event.payload.get()).map(Event).ok_or(Skip::OtherEvent)
    }
}

fn event_name(types: &Types, type_id: TypeId, type_name: &str, signature: &mut Signature) -> Symbol {
    signature.needs |= Needs::EMIT;
    types.event_of_type(type_id).map(|event| event.meta.full_name).unwrap_or_else(|| {
        signature.problem = Some(format!("it emits `{type_name}`; register that event first"));
        Symbol::default()
    })
}
