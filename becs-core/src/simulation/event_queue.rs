//! Events between one `decide` and the next.

use std::collections::VecDeque;

use hecs::{Component, Entity};

use crate::base::symbol::Symbol;
use crate::behavior::call::{Envelope, Recipient};

/// How many events wait for a host that never drains them.
const HOST_BACKLOG: usize = 1 << 16;

/// An event that reached the host.
#[derive(Clone, Copy)]
pub struct HostEvent(pub(super) Envelope);

impl HostEvent {
    /// The event's name.
    pub fn name(&self) -> Symbol {
        self.0.name
    }

    /// The tick at whose end it reached the host: the one that sent it, unless it had a delay.
    pub fn tick(&self) -> u64 {
        self.0.due - 1
    }

    /// The entity that sent it, if one did.
    pub fn sender(&self) -> Option<Entity> {
        self.0.sender
    }

    /// Its payload, if it is a `T`.
    pub fn get<T: Component + Copy>(&self) -> Option<T> {
        self.0.payload.get()
    }
}

impl std::fmt::Debug for HostEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HostEvent")
            .field("name", &self.0.name)
            .field("sender", &self.0.sender)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

#[derive(Default)]
pub(super) struct EventQueue {
    /// The events of the present `decide`, in the order of delivery.
    pub due: Vec<Envelope>,
    pub for_host: VecDeque<HostEvent>,
    order: Vec<(Option<Entity>, u32)>,
    /// Each cancellation's sender, the number of its id, and its place.
    cancelled: Vec<(Option<Entity>, usize, usize)>,
}

impl EventQueue {
    /// Some of `waiting`, by sender with the host first, and then in the order sent.
    pub fn sorted<'a>(
        order: &'a mut Vec<(Option<Entity>, u32)>,
        waiting: &'a [Envelope],
        wanted: impl Fn(&Envelope) -> bool,
    ) -> impl Iterator<Item = Envelope> + 'a {
        order.clear();
        order.extend(
            waiting
                .iter()
                .zip(0..)
                .filter(|(event, _)| wanted(event))
                .map(|(event, index)| (event.sender, index)),
        );
        order.sort_unstable();
        order.iter().map(|&(_, index)| waiting[index as usize])
    }

    /// Takes out the events that `tick` handles.
    pub fn collect(&mut self, waiting: &mut Vec<Envelope>, tick: u64) {
        self.apply_cancellations(waiting);
        self.due.clear();
        self.due.extend(Self::sorted(&mut self.order, waiting, |event| {
            event.due <= tick && event.to != Recipient::Host
        }));
        if self.due.iter().any(|event| event.lateness != 0.0) {
            self.sort_by_time();
        }
        waiting.retain(|event| event.due > tick);
    }

    /// Puts each sender's events in the order of their exact times.
    #[cold]
    fn sort_by_time(&mut self) {
        for own in self.due.chunk_by_mut(|one, other| one.sender == other.sender) {
            own.sort_by(|one, other| one.lateness.total_cmp(&other.lateness));
        }
    }

    /// Drops each cancellation, and the events that its sender had scheduled under its id.
    fn apply_cancellations(&mut self, waiting: &mut Vec<Envelope>) {
        if !waiting.iter().any(Envelope::is_cancellation) {
            return;
        }
        self.cancelled.clear();
        let cancellations = waiting.iter().enumerate().filter(|(_, event)| event.is_cancellation());
        self.cancelled.extend(cancellations.map(|(at, event)| (event.sender, event.id.index(), at)));
        self.cancelled.sort_unstable();
        let mut places = 0..;
        waiting.retain(|event| {
            let own = (event.sender, event.id.index(), places.next().unwrap_or_default());
            let is_cancelled = || {
                self.cancelled
                    .get(self.cancelled.partition_point(|&other| other < own))
                    .is_some_and(|next| (next.0, next.1) == (own.0, own.1))
            };
            !event.is_cancellation() && (event.id == Symbol::default() || !is_cancelled())
        });
    }

    /// Gives the host its events as soon as the tick before theirs ends. Returns how many old ones it lost.
    pub fn hand_to_host(&mut self, waiting: &mut Vec<Envelope>, next_tick: u64) -> usize {
        self.apply_cancellations(waiting);
        let is_ready = |event: &Envelope| {
            event.due == next_tick && matches!(event.to, Recipient::Host | Recipient::Everyone)
        };
        self.for_host.extend(Self::sorted(&mut self.order, waiting, is_ready).map(HostEvent));
        waiting.retain(|event| !(is_ready(event) && event.to == Recipient::Host));
        self.for_host.drain(..self.for_host.len().saturating_sub(HOST_BACKLOG)).count()
    }
}
