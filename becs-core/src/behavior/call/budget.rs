//! How much a phase may queue, counted across threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::base::limits::{Limit, Limits};
use crate::behavior::call::Outbox;

/// What the limit `tick_bytes` counts. The sizes are nominal, so that every platform agrees.
const EVENT_BYTES: usize = 128;
const COMMAND_BYTES: usize = 64;
const BYTES_PER_ENTITY: usize = 256;

/// A thread reports what it has queued in blocks of so many.
pub(super) const BLOCK: usize = 1024;

#[derive(Default)]
pub struct QueueBudget {
    /// The most of each, and which limit says so.
    pub events: Allowance,
    pub commands: Allowance,
    /// The phase is bound to fail, so there is no use in calling anything more.
    is_spent: AtomicBool,
}

pub struct Allowance {
    most: usize,
    limit: Limit,
    /// It never exceeds the true count.
    used: AtomicUsize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self::new(0, Limit::TickBytes, 0, 0)
    }
}

impl Allowance {
    fn new(count: usize, limit: Limit, count_by_bytes: usize, used: usize) -> Self {
        let (most, limit) =
            if count <= count_by_bytes { (count, limit) } else { (count_by_bytes, Limit::TickBytes) };
        Self { most, limit, used: used.into() }
    }

    /// The limit that so many go past.
    #[inline]
    pub fn exceeded_by(&self, count: usize) -> Option<Limit> {
        (count > self.most).then_some(self.limit)
    }
}

impl QueueBudget {
    /// For a world of so many entities, with this much queued already.
    #[inline]
    pub fn new(limits: &Limits, entities: u32, queued: &Outbox) -> Self {
        let bytes = Self::bytes(limits, entities);
        Self {
            events: Allowance::new(
                limits.deliveries_per_tick,
                Limit::DeliveriesPerTick,
                bytes / EVENT_BYTES,
                queued.events.len(),
            ),
            commands: Allowance::new(
                limits.commands_per_tick,
                Limit::CommandsPerTick,
                bytes / COMMAND_BYTES,
                queued.commands.len(),
            ),
            is_spent: false.into(),
        }
    }

    #[inline]
    pub fn bytes(limits: &Limits, entities: u32) -> usize {
        limits.tick_bytes.saturating_add((entities as usize).saturating_mul(BYTES_PER_ENTITY))
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.is_spent.load(Ordering::Relaxed)
    }

    /// Counts a block. Returns whether the budget is spent.
    #[cold]
    pub(super) fn spend(&self, allowance: &Allowance) -> bool {
        let is_spent = allowance.used.fetch_add(BLOCK, Ordering::Relaxed) + BLOCK > allowance.most;
        self.is_spent.fetch_or(is_spent, Ordering::Relaxed);
        is_spent
    }
}
