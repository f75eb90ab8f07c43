//! What waits between ticks: events, exits, controls and paused groups.

use hecs::Entity;

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::call::{Command, CommandKind, Control, Envelope, Recipient};
use crate::behavior::registry::Registry;
use crate::simulation::Simulation;
use crate::storage::Payload;

pub(super) struct Queued {
    events: Vec<Envelope>,
    exits: Vec<Command>,
    controls: Vec<(Entity, Control, Symbol)>,
    paused_groups: Vec<(Symbol, u32)>,
}

impl Simulation {
    pub(super) fn write_queued(&self, out: &mut Writer) -> Result<(), Error> {
        let outbox = &self.output.outbox;
        out.list(&outbox.events, |out, &Envelope { name, payload, sender, to, due }| {
            let known = self.registry.event_named(name.as_str());
            let storage = known.map(|known| &known.storage).filter(|storage| (storage.holds)(&payload));
            out.put(&(name, sender, to, due, storage.is_some()))?;
            storage
                .map_or(Ok(()), |storage| (storage.pack)(&self.registry, &payload, out))
                .map_err(in_event(name))
        })?;
        out.list(&outbox.commands, |out, &Command { source, order }| match order {
            CommandKind::Despawn(entity) => out.put(&(source, entity, None::<Symbol>)),
            CommandKind::RemoveMap(entity, map) => out.put(&(source, entity, Some(map))),
            _ => Err(Error::new("only exits can wait for the next commit")),
        })?;
        out.put_list(&self.controls)?;
        out.put_list(&self.paused_groups)
    }

    pub(super) fn queue(&mut self, queued: Queued) {
        (self.output.outbox.events, self.output.outbox.commands) = (queued.events, queued.exits);
        (self.controls, self.paused_groups) = (queued.controls, queued.paused_groups);
    }
}

impl Queued {
    pub fn read(registry: &Registry, input: &mut Reader<'_>) -> Result<Self, Error> {
        let events = input.list(|input| read_event(registry, input))?;
        let exits = input.list(|input| {
            let (source, entity, map) = input.get::<(_, _, Option<Symbol>)>()?;
            Ok(Command {
                source,
                order: map.map_or(CommandKind::Despawn(entity), |map| CommandKind::RemoveMap(entity, map)),
            })
        })?;
        let (controls, paused_groups) = (input.get_list()?, input.get_list::<(Symbol, u32)>()?);
        if !paused_groups.is_sorted_by(|one, other| one.0 < other.0) {
            return Err(Error::new("its paused groups are out of order"));
        }
        Ok(Self { events, exits, controls, paused_groups })
    }
}

fn read_event(registry: &Registry, input: &mut Reader<'_>) -> Result<Envelope, Error> {
    let (name, sender, to, due, has_payload) = input.get::<(Symbol, _, Recipient, _, bool)>()?;
    let payload = match registry.event_named(name.as_str()) {
        _ if !has_payload => Ok(Payload::new(())),
        Some(known) => (known.storage.unpack)(registry, input),
        None => Err(Error::new("it is not registered")),
    };
    Ok(Envelope { name, payload: payload.map_err(in_event(name))?, sender, to, due })
}

fn in_event(name: Symbol) -> impl FnOnce(Error) -> Error {
    move |error| error.context(format!("the event `{name}`"))
}
