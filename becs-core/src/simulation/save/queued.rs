//! What waits between ticks: events and exits.

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::call::{Command, CommandKind, Envelope, Outbox, Recipient};
use crate::behavior::types::Packer;
use crate::storage::Payload;

pub(super) fn write(outbox: &Outbox, packer: &Packer<'_>, out: &mut Writer) -> Result<(), Error> {
    out.list(&outbox.events, |out, &Envelope { name, payload, sender, to, due, id, lateness }| {
        out.put(&(name, sender, to, due))?;
        match packer.types.event_sent_as(name) {
            Some(known) => known.codec.pack(packer, &payload, out).map_err(in_event(name))?,
            None => out.put(&false)?,
        }
        out.put(&(id, lateness))
    })?;
    out.list(&outbox.commands, |out, &Command { source, kind }| match kind {
        CommandKind::Despawn(entity) => out.put(&(source, entity, None::<Symbol>)),
        CommandKind::RemoveMap(entity, map) => out.put(&(source, entity, Some(map))),
        _ => Err(Error::new("only exits can wait for the next commit")),
    })
}

pub(super) fn read(format: u32, packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Outbox, Error> {
    let events = input.list(|input| read_event(format, packer, input))?;
    let commands = input.list(|input| {
        let (source, entity, map) = input.get::<(_, _, Option<Symbol>)>()?;
        let kind = map.map_or(CommandKind::Despawn(entity), |map| CommandKind::RemoveMap(entity, map));
        Ok(Command { source, kind })
    })?;
    Ok(Outbox { events, commands, ..Outbox::default() })
}

fn read_event(format: u32, packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Envelope, Error> {
    let (name, sender, to, due, has_payload) = input.get::<(Symbol, _, Recipient, _, bool)>()?;
    let payload = match packer.types.event_sent_as(name) {
        _ if !has_payload => Ok(Payload::new(())),
        Some(known) => known.codec.unpack(packer, input),
        None => Err(Error::new("it is not registered")),
    };
    let payload = payload.map_err(in_event(name))?;
    let (id, lateness) = if format > 1 { input.get()? } else { Default::default() };
    Ok(Envelope { name, payload, sender, to, due, id, lateness })
}

fn in_event(name: Symbol) -> impl FnOnce(Error) -> Error {
    move |error| error.context(format!("the event `{name}`"))
}
