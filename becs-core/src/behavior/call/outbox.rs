//! What calls leave behind for later.

use hecs::Entity;

use super::budget::BLOCK;
use super::{Command, CommandKind, Envelope, InsertQueue, Skip, Sums};
use crate::base::ids::SiteId;
use crate::behavior::call::QueueBudget;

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
    pub inserts: InsertQueue,
    pub sums: Sums,
    pub spilled: Spilled,
}

/// What one thread queued beyond a limit. The phase is then bound to fail, so that is only counted.
#[derive(Clone, Copy, Default)]
pub struct Spilled {
    pub events: usize,
    pub commands: usize,
    pub spawns: usize,
}

impl Outbox {
    #[inline]
    pub fn post(&mut self, event: Envelope, budget: &QueueBudget) {
        self.events.push(event);
        if self.events.len().is_multiple_of(BLOCK) && budget.spend(&budget.events) {
            self.spilled.events += self.events.drain(..).len();
        }
    }

    /// Queues a placeholder, whose kind the caller must overwrite. Copying a kind that was just put together would stall.
    #[must_use]
    #[inline]
    pub fn queue(&mut self, source: Entity, budget: &QueueBudget) -> &mut CommandKind {
        if self.commands.len() % BLOCK == BLOCK - 1 && budget.spend(&budget.commands) {
            self.spill_commands();
        }
        &mut self.commands.push_mut(Command { source: Some(source), kind: CommandKind::Despawn(source) }).kind
    }

    #[cold]
    fn spill_commands(&mut self) {
        self.spilled.commands += self.commands.len();
        self.spilled.spawns += self.spawns();
        self.clear_commands();
    }

    pub fn spawns(&self) -> usize {
        self.commands.iter().filter(|command| matches!(command.kind, CommandKind::Spawn(_))).count()
    }

    #[cold]
    pub fn skip(&mut self, site: SiteId, skip: Skip, count: u32) {
        match self.skips.last_mut() {
            Some((last_site, last_skip, total)) if (*last_site, *last_skip) == (site, skip) => {
                *total += u64::from(count);
            }
            _ => self.skips.push((site, skip, count.into())),
        }
    }

    /// Moves the events, commands, sums and skips of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.skips.append(&mut other.skips);
        self.sums.append(&mut other.sums);
        let Spilled { events, commands, spawns } = std::mem::take(&mut other.spilled);
        self.spilled.events += events;
        self.spilled.commands += commands;
        self.spilled.spawns += spawns;
        if !other.commands.is_empty() {
            let moved = other.inserts.move_to(&mut self.inserts);
            for command in &mut other.commands {
                if let CommandKind::Insert(_, insert_id) | CommandKind::AddToSpawn(insert_id) =
                    &mut command.kind
                {
                    *insert_id = moved(*insert_id);
                }
            }
            self.commands.append(&mut other.commands);
        }
    }

    pub fn clear_commands(&mut self) {
        self.commands.clear();
        self.inserts.clear();
    }
}
