//! Events, as they wait to be delivered.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::base::symbol::Symbol;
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
    /// `Myself` only for a [cancellation](Self::cancellation).
    pub to: Recipient,
    /// The tick whose `decide` handles it.
    pub due: u64,
    /// What `cancel` knows it by. It is empty for most.
    pub id: Symbol,
    /// For a scheduled event: how many ticks after `due` it would come if time were not rounded.
    pub lateness: f32,
}

impl Envelope {
    #[inline]
    pub fn new(name: Symbol, payload: Payload, sender: Option<Entity>, to: Recipient, due: u64) -> Self {
        Self { name, payload, sender, to, due, id: Symbol::default(), lateness: 0.0 }
    }

    /// It waits among the events, which keeps its place in what its sender has done.
    pub fn cancellation(sender: Entity, id: Symbol) -> Self {
        Self { id, ..Self::new(Symbol::default(), Payload::new(()), Some(sender), Recipient::Myself, 0) }
    }

    pub fn is_cancellation(&self) -> bool {
        self.to == Recipient::Myself
    }
}
