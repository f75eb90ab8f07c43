//! What calls leave behind for later.

use hecs::{Component, Entity, EntityBuilder};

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
    /// Builders keep their memory, so components are queued without allocating.
    pub bundles: Vec<EntityBuilder>,
    bundles_used: usize,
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

    pub fn bundle(&mut self, component: impl Component) -> usize {
        let index = self.spare_bundle();
        self.bundles[index].add(component);
        index
    }

    fn spare_bundle(&mut self) -> usize {
        if self.bundles_used == self.bundles.len() {
            self.bundles.push(EntityBuilder::new());
        }
        self.bundles_used += 1;
        self.bundles_used - 1
    }

    /// Moves the events, commands and skips of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.skips.append(&mut other.skips);
        for mut command in other.commands.drain(..) {
            if let Order::Insert(_, bundle) | Order::AddToSpawn(bundle) = &mut command.order {
                let spare = self.spare_bundle();
                std::mem::swap(&mut self.bundles[spare], &mut other.bundles[*bundle]);
                *bundle = spare;
            }
            self.commands.push(command);
        }
        other.bundles_used = 0;
    }

    pub fn clear_commands(&mut self) {
        self.commands.clear();
        self.bundles[..self.bundles_used].iter_mut().for_each(EntityBuilder::clear);
        self.bundles_used = 0;
    }
}
