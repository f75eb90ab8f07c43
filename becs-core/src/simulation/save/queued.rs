//! What waits between ticks: events and exits.

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::call::{Command, CommandKind, Envelope, Outbox, Recipient};
use crate::behavior::types::Packer;
use crate::storage::Payload;

pub(super) fn write(outbox: &Outbox, packer: &Packer<'_>, out: &mut Writer) -> Result<(), Error> {
    out.list(&outbox.events, |out, &Envelope { name, payload, sender, to, due }| {
        let codec = packer.types.event_sent_as(name).map(|known| &known.codec);
        let value = codec.and_then(|codec| Some((codec, (codec.from_payload)(&payload)?)));
        out.put(&(name, sender, to, due, value.is_some()))?;
        value
            .map_or(Ok(()), |(codec, value)| (codec.storage.pack)(packer, &*value, out))
            .map_err(in_event(name))
    })?;
    out.list(&outbox.commands, |out, &Command { source, kind }| match kind {
        CommandKind::Despawn(entity) => out.put(&(source, entity, None::<Symbol>)),
        CommandKind::RemoveMap(entity, map) => out.put(&(source, entity, Some(map))),
        _ => Err(Error::new("only exits can wait for the next commit")),
    })
}

pub(super) fn read(packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Outbox, Error> {
    let events = input.list(|input| read_event(packer, input))?;
    let commands = input.list(|input| {
        let (source, entity, map) = input.get::<(_, _, Option<Symbol>)>()?;
        let kind = map.map_or(CommandKind::Despawn(entity), |map| CommandKind::RemoveMap(entity, map));
        Ok(Command { source, kind })
    })?;
    Ok(Outbox { events, commands, ..Outbox::default() })
}

fn read_event(packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Envelope, Error> {
    let (name, sender, to, due, has_payload) = input.get::<(Symbol, _, Recipient, _, bool)>()?;
    let payload = match packer.types.event_sent_as(name) {
        _ if !has_payload => Ok(Payload::new(())),
        Some(known) => (known.codec.storage.unpack)(packer, input).map(known.codec.to_payload),
        None => Err(Error::new("it is not registered")),
    };
    Ok(Envelope { name, payload: payload.map_err(in_event(name))?, sender, to, due })
}

fn in_event(name: Symbol) -> impl FnOnce(Error) -> Error {
    move |error| error.context(format!("the event `{name}`"))
}
