//! What the host can do to a running game.

use std::any::{TypeId, type_name};

use hecs::{Component, Entity};

use super::commit::within;
use super::{Message, Simulation};
use crate::behavior::{Command, Control, Envelope, NodeName, Order, Phase, Recipient};
use crate::data::Data;
use crate::error::{LoadError, shortened};
use crate::ids::MapId;
use crate::link;
use crate::raw::Payload;
use crate::symbol::Symbol;

impl Simulation {
    /// Spawns a prefab now. Its maps are entered in the next `decide`.
    pub fn spawn(&mut self, prefab: &str) -> Result<Entity, LoadError> {
        let program = self.program.clone();
        let id = program.prefab_ids.get(Symbol::new(prefab));
        let id = id.ok_or_else(|| LoadError::unknown("prefab", prefab, &program.vocabulary.prefabs))?;
        within("entities", self.world.len() as usize + 1, self.options.limits.entities as usize)
            .map_err(|error| LoadError::new(error.to_string()))?;
        self.tables.invalidate();
        Ok(self.instantiate(&program.prefabs[id.index()]))
    }

    /// Attaches a map to any entity of the world, unless it has it. It is entered in the next `decide`.
    pub fn attach(&mut self, entity: Entity, map: &str) -> Result<(), LoadError> {
        let name = self.program.map(self.map_id(map)?).name;
        if !self.world.contains(entity) {
            return Err(LoadError::new(format!(
                "`{map}` cannot be attached to an entity that does not exist"
            )));
        }
        self.tables.invalidate();
        self.add_map(entity, name, &mut Vec::new()).map_err(|error| LoadError::new(error.to_string()))
    }

    pub(super) fn map_id(&self, name: &str) -> Result<MapId, LoadError> {
        let attachable = self.program.maps.iter().map(|map| map.name.as_str());
        self.program.map_ids.get(Symbol::new(name)).ok_or_else(|| LoadError::unknown("map", name, attachable))
    }

    /// Has the next `commit` run a map's exits and remove it.
    pub fn detach(&mut self, entity: Entity, map: &str) -> Result<(), LoadError> {
        let name = self.program.map(self.map_id(map)?).name;
        self.output.outbox.commands.push(Command { source: None, order: Order::RemoveMap(entity, name) });
        Ok(())
    }

    /// Has the next `commit` run an entity's exits and despawn it.
    pub fn despawn(&mut self, entity: Entity) {
        self.output.outbox.commands.push(Command { source: None, order: Order::Despawn(entity) });
    }

    /// Pauses, resumes, restarts or switches an entity's nodes of this name, in the next `decide`.
    pub fn control(&mut self, entity: Entity, control: Control, node: NodeName) {
        self.controls.push((entity, control, node.symbol()));
    }

    /// Pauses every map of a group from the next `decide` on. Pauses are counted.
    pub fn pause_group(&mut self, group: Symbol) {
        self.count_group_pause(group, true);
    }

    /// Takes back one [`pause_group`](Self::pause_group).
    pub fn resume_group(&mut self, group: Symbol) {
        self.count_group_pause(group, false);
    }

    /// Sends an event of a registered type. It arrives in the next `decide`, before those of entities.
    pub fn send<T: Component + Copy>(&mut self, to: impl Into<Recipient>, event: T) -> Result<(), LoadError> {
        self.send_typed(None, to.into(), event)
    }

    /// Sends an event on an entity's behalf, as a physics system does with a contact.
    pub fn send_from<T: Component + Copy>(
        &mut self,
        sender: Entity,
        to: impl Into<Recipient>,
        event: T,
    ) -> Result<(), LoadError> {
        self.send_typed(Some(sender), to.into(), event)
    }

    fn send_typed<T: Component + Copy>(
        &mut self,
        sender: Option<Entity>,
        to: Recipient,
        event: T,
    ) -> Result<(), LoadError> {
        let name = self.registry.event_name(TypeId::of::<T>());
        let name = name
            .ok_or_else(|| LoadError::new(format!("the event `{}` is not registered", type_name::<T>())))?;
        self.post(sender, to, name, Payload::new(event));
        Ok(())
    }

    /// Sends an event that is only a name. It need not be declared, since a handler can match a prefix.
    pub fn signal(&mut self, to: impl Into<Recipient>, name: Symbol) {
        self.post(None, to.into(), name, Payload::new(()));
    }

    /// Makes an event from its written form, for [`forward`](Self::forward).
    ///
    /// A registered event's payload is checked as in a scene. Any other name takes no payload, and need not
    /// be declared.
    pub fn message(&self, name: &str, payload: &Data) -> Result<Message, LoadError> {
        let parse = || match self.registry.event_named(name) {
            Some(event) => (event.parse)(payload),
            None => payload.parse().map(Payload::new::<()>).map_err(|_| {
                LoadError::new(format!("the event `{}` has no payload", shortened(name))).at(&payload.span)
            }),
        };
        let (payload, _) = link::linked(&self.registry, &self.program.vocabulary, parse)?;
        Ok(Message(Envelope { name: Symbol::new(name), payload, sender: None, to: Recipient::Host, due: 0 }))
    }

    /// Sends an event that [`message`](Self::message) made or that was drained, as the host's own.
    pub fn forward(&mut self, to: impl Into<Recipient>, Message(event): Message) {
        self.post(None, to.into(), event.name, event.payload);
    }

    fn post(&mut self, sender: Option<Entity>, to: Recipient, name: Symbol, payload: Payload) {
        let to = if to == Recipient::Myself { sender.map_or(Recipient::Host, Recipient::Entity) } else { to };
        let due = self.tick + u64::from(self.next_phase > Phase::Decide || to == Recipient::Host);
        self.output.outbox.events.push(Envelope { name, payload, sender, to, due });
    }

    /// Takes the events that were sent to the host or to everyone in the ticks so far.
    ///
    /// What the host itself sends to everyone before `decide` is input to that tick, and does not come back.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Message> {
        self.mail.for_host.drain(..)
    }
}
