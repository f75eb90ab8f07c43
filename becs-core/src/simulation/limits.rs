//! Holding a running game to its limits.

use std::collections::HashMap;

use crate::base::entity_ids::visit_archetypes;
use crate::base::ids::MapId;
use crate::base::limits::Limit;
use crate::base::symbol::Symbol;
use crate::behavior::call::{QueueBudget, Recipient};
use crate::load::Program;
use crate::simulation::{Simulation, TickError};

pub(super) fn within(limit: Limit, asked: usize, most: usize) -> Result<(), TickError> {
    if asked <= most { Ok(()) } else { Err(TickError::Limit { limit, value: most as u64 }) }
}

impl Simulation {
    /// Fails if more is queued than the limits allow, however the threads shared it.
    pub(super) fn check_outbox(&self) -> Result<(), TickError> {
        let (outbox, limits) = (&self.game.outbox, &self.options.limits);
        let budget = QueueBudget::new(limits, self.game.store.entity_count(), outbox);
        let commands = budget.commands.exceeded_by(outbox.commands.len() + outbox.spilled.commands);
        if commands.is_some() {
            // Spawns are the likelier cause, and are otherwise counted only in `commit`.
            within(Limit::SpawnsPerTick, outbox.spawns() + outbox.spilled.spawns, limits.spawns_per_tick)?;
        }
        let Some(limit) = commands.or(budget.events.exceeded_by(outbox.events.len() + outbox.spilled.events))
        else {
            return Ok(());
        };
        let value = match limit {
            Limit::CommandsPerTick => limits.commands_per_tick,
            Limit::DeliveriesPerTick => limits.deliveries_per_tick,
            _ => limits.tick_bytes,
        };
        Err(TickError::Limit { limit, value: value as u64 })
    }

    /// Fails unless there is room for so many more entities, which take so many bytes.
    pub(super) fn check_room(&self, count: usize, bytes: u64) -> Result<(), TickError> {
        let (limits, store) = (&self.options.limits, &self.game.store);
        within(Limit::Entities, store.entity_count() as usize + count, limits.entities as usize)?;
        let fits = |present: u64| present.saturating_add(bytes) <= limits.world_bytes;
        if fits(store.most_bytes()) || fits(self.registry.types.bytes_of(store.world())) {
            return Ok(());
        }
        Err(TickError::Limit { limit: Limit::WorldBytes, value: limits.world_bytes })
    }

    /// As [`check_room`](Self::check_room), for a tick's spawns.
    pub(super) fn check_spawns(&self, count: usize, bytes: u64) -> Result<(), TickError> {
        let limits = &self.options.limits;
        within(Limit::SpawnsPerTick, count, limits.spawns_per_tick)?;
        self.check_room(count, bytes)?;
        if bytes > QueueBudget::bytes(limits, self.game.store.entity_count()) as u64 {
            return Err(TickError::Limit { limit: Limit::TickBytes, value: limits.tick_bytes as u64 });
        }
        Ok(())
    }

    /// A broadcast counts once for each entity that has a handler of it in any of its maps.
    pub(super) fn check_deliveries(&self) -> Result<(), TickError> {
        let (due, most) = (&self.host.event_queue.due, self.options.limits.deliveries_per_tick);
        let broadcasts = due.iter().filter(|event| event.to == Recipient::Everyone);
        let count = broadcasts.clone().count();
        let mut deliveries = due.len() - count;
        if count.saturating_mul(self.game.store.entity_count() as usize).saturating_add(deliveries) > most {
            let (crowds, mut hearers) = (self.entities_by_maps(), HashMap::new());
            for event in broadcasts {
                let heard = hearers
                    .entry(event.name)
                    .or_insert_with(|| hearers_of(event.name, &crowds, &self.game.program));
                deliveries = deliveries.saturating_add(*heard);
            }
        }
        within(Limit::DeliveriesPerTick, deliveries, most)
    }

    /// How many entities have each list of maps.
    fn entities_by_maps(&self) -> HashMap<Vec<MapId>, usize> {
        let (world, engine) = (self.game.store.world(), &self.game.engine);
        let state = self.registry.types.component(engine.state_component()).stored.id();
        let (mut crowds, mut maps) = (HashMap::<Vec<MapId>, usize>::new(), Vec::new());
        visit_archetypes(world, |_, archetype, entities| {
            for entity in entities.filter(|_| archetype.has_dynamic(state)).into_iter().flatten() {
                maps.clear();
                engine.maps(world, entity, &mut maps);
                match crowds.get_mut(&maps) {
                    Some(count) => *count += 1,
                    None => _ = crowds.insert(maps.clone(), 1),
                }
            }
        });
        crowds
    }
}

fn hearers_of(event: Symbol, crowds: &HashMap<Vec<MapId>, usize>, program: &Program) -> usize {
    let mut known = HashMap::new();
    let mut hears = |&map: &MapId| {
        *known.entry(map).or_insert_with(|| {
            let mut handlers =
                program.subtree(program.map(map).root).flat_map(|id| &program.node(id).handlers);
            handlers.any(|handler| handler.on.hears(event))
        })
    };
    crowds.iter().filter(|(maps, _)| maps.iter().any(&mut hears)).map(|(_, count)| count).sum()
}
