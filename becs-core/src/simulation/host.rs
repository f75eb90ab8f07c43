//! What the host can do to a running game.

use std::any::{TypeId, type_name};
use std::collections::BTreeSet;

use hecs::{Component, Entity};

use super::commit::within;
use super::{HostEvent, Simulation};
use crate::base::error::Error;
use crate::base::ids::MapId;
use crate::base::limits::Limit;
use crate::base::symbol::Symbol;
use crate::base::text::shortened;
use crate::behavior::args::NamedEvent;
use crate::behavior::call::{Command, CommandKind, Control, Envelope, Phase, Recipient};
use crate::behavior::link;
use crate::data::{Data, Kind};
use crate::storage::Payload;

impl Simulation {
    /// Spawns a prefab now. Its maps are entered in the next `decide`.
    pub fn spawn(&mut self, prefab: &str) -> Result<Entity, Error> {
        let program = self.program.clone();
        let id = program.prefab_ids.get(Symbol::new(prefab));
        let id = id.ok_or_else(|| Error::unknown("prefab", prefab, &program.scene_names.prefabs))?;
        within(Limit::Entities, self.world.len() as usize + 1, self.options.limits.entities as usize)?;
        self.tables.invalidate();
        Ok(self.instantiate(&program.prefabs[id.index()]))
    }

    /// Adds a map to any entity of the world, unless it has it. It is entered in the next `decide`.
    pub fn add_map(&mut self, entity: Entity, map: &str) -> Result<(), Error> {
        let name = self.program.map(self.map_id(map)?).name;
        if !self.world.contains(entity) {
            return Err(Error::new(format!("`{map}` cannot be added to an entity that does not exist")));
        }
        self.tables.invalidate();
        Ok(self.add_map_now(entity, name, &mut Vec::new())?)
    }

    pub(super) fn map_id(&self, name: &str) -> Result<MapId, Error> {
        let names = self.program.maps.iter().map(|map| map.name.as_str());
        self.program.map_ids.get(Symbol::new(name)).ok_or_else(|| Error::unknown("map", name, names))
    }

    /// Has the next `commit` run a map's exits and remove it.
    pub fn remove_map(&mut self, entity: Entity, map: &str) -> Result<(), Error> {
        let name = self.program.map(self.map_id(map)?).name;
        self.output
            .outbox
            .commands
            .push(Command { source: None, order: CommandKind::RemoveMap(entity, name) });
        Ok(())
    }

    /// Has the next `commit` run an entity's exits and despawn it.
    pub fn despawn(&mut self, entity: Entity) {
        self.output.outbox.commands.push(Command { source: None, order: CommandKind::Despawn(entity) });
    }

    /// Pauses, resumes, restarts or switches an entity's nodes of this name, in the next `decide`. It fails if no
    /// map has such a node.
    pub fn control(&mut self, entity: Entity, control: Control, node: &str) -> Result<(), Error> {
        self.controls.push((entity, control, known("node", node, &self.program.scene_names.nodes)?));
        Ok(())
    }

    /// Pauses every map of a group from the next `decide` on. Pauses are counted.
    pub fn pause_group(&mut self, group: &str) -> Result<(), Error> {
        known("group", group, &self.program.scene_names.groups)
            .map(|group| self.count_group_pause(group, true))
    }

    /// Takes back one [`pause_group`](Self::pause_group).
    pub fn resume_group(&mut self, group: &str) -> Result<(), Error> {
        known("group", group, &self.program.scene_names.groups)
            .map(|group| self.count_group_pause(group, false))
    }

    /// Sends an event of a registered type. It arrives in the next `decide`, before those of entities.
    pub fn send<T: Component + Copy>(&mut self, to: impl Into<Recipient>, event: T) -> Result<(), Error> {
        self.send_typed(None, to.into(), event)
    }

    /// Sends an event on an entity's behalf, as a physics system does with a contact.
    pub fn send_from<T: Component + Copy>(
        &mut self,
        sender: Entity,
        to: impl Into<Recipient>,
        event: T,
    ) -> Result<(), Error> {
        self.send_typed(Some(sender), to.into(), event)
    }

    fn send_typed<T: Component + Copy>(
        &mut self,
        sender: Option<Entity>,
        to: Recipient,
        event: T,
    ) -> Result<(), Error> {
        let name = self.registry.event_name(TypeId::of::<T>());
        let name =
            name.ok_or_else(|| Error::new(format!("the event `{}` is not registered", type_name::<T>())))?;
        self.post(sender, to, name, Payload::new(event));
        Ok(())
    }

    /// Like [`send`](Self::send), for a name or for what [`parse_event`](Self::parse_event) made. A name need not be
    /// declared, since a handler can match a prefix.
    pub fn send_named(&mut self, to: impl Into<Recipient>, event: impl Into<NamedEvent>) {
        let NamedEvent { name, payload, .. } = event.into();
        self.post(None, to.into(), name, payload);
    }

    /// Makes an event from its written form. A registered event's payload is checked as in a scene, and any other
    /// name takes none.
    pub fn parse_event(&self, name: &str, payload: &Data) -> Result<NamedEvent, Error> {
        let parse = || match self.registry.event_named(name) {
            Some(event) => event.parse(payload),
            None => payload.parse().map(Payload::new::<()>).map_err(|_| {
                Error::new(format!("the event `{}` has no payload", shortened(name))).at(&payload.span)
            }),
        };
        let (parsed, _) = link::linked(&self.registry, &self.program.scene_names, parse)?;
        Ok(NamedEvent::parsed(name, parsed, Kind::Tagged(name.into(), Box::new(payload.clone())).into()))
    }

    fn post(&mut self, sender: Option<Entity>, to: Recipient, name: Symbol, payload: Payload) {
        let to = if to == Recipient::Myself { sender.map_or(Recipient::Host, Recipient::Entity) } else { to };
        let due = self.tick + u64::from(self.next_phase > Phase::Decide || to == Recipient::Host);
        self.output.outbox.events.push(Envelope { name, payload, sender, to, due });
    }

    /// Takes the events that were sent to the host or to everyone in the ticks so far.
    ///
    /// What the host itself sends to everyone before `decide` is input to that tick, and does not come back.
    pub fn drain_events(&mut self) -> impl Iterator<Item = HostEvent> {
        self.event_queue.for_host.drain(..)
    }
}

fn known(what: &str, name: &str, names: &BTreeSet<String>) -> Result<Symbol, Error> {
    if names.contains(name) { Ok(Symbol::new(name)) } else { Err(Error::unknown(what, name, names)) }
}
