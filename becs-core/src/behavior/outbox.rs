//! What calls leave behind for later.

use hecs::Entity;

use super::parcels::Parcels;
use super::{Command, Envelope, Order, Skip};
use crate::ids::SiteId;

/// One thread's output. Each entity's entries are in the order it made them.
#[derive(Default)]
pub struct Outbox {
    pub events: Vec<Envelope>,
    /// Events that rows sent to themselves within `decide`.
    pub raised: Vec<(u32, Envelope)>,
    /// Candidates, each with the position of the call that found it.
    pub found: Vec<(u32, Entity)>,
    pub commands: Vec<Command>,
    pub skips: Vec<(SiteId, Skip, u64)>,
    /// The components that the commands insert.
    pub parcels: Parcels,
}

impl Outbox {
    #[cold]
    pub fn skip(&mut self, site: SiteId, skip: Skip, count: u32) {
        match self.skips.last_mut() {
            Some((last_site, last_skip, total)) if (*last_site, *last_skip) == (site, skip) => {
                *total += u64::from(count);
            }
            _ => self.skips.push((site, skip, count.into())),
        }
    }

    /// Moves the events, commands and skips of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.skips.append(&mut other.skips);
        if !other.commands.is_empty() {
            let moved = other.parcels.move_to(&mut self.parcels);
            for command in &mut other.commands {
                if let Order::Insert(_, parcel) | Order::AddToSpawn(parcel) = &mut command.order {
                    *parcel = moved(*parcel);
                }
            }
            self.commands.append(&mut other.commands);
        }
    }

    pub fn clear_commands(&mut self) {
        self.commands.clear();
        self.parcels.clear();
    }
}
