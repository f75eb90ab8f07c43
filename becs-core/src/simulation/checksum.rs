//! The quick twin of the world hash.

use crate::base::digest::{Checksum, Digest, mix};
use crate::base::entity_ids::visit_archetypes;
use crate::simulation::state::GameState;
use crate::simulation::{Simulation, TickError};

/// The sums of so many rows stay in the nearest cache while each of their columns is added.
const BLOCK: usize = 512;

impl Simulation {
    /// A checksum of all that [`hash`](Self::hash) covers, which is quick enough to take on every tick.
    ///
    /// Peers can compare it to find a desync: it is the same on any number of threads and any platform, and after a save
    /// or a rollback. Unlike the hash, it may differ between releases, and under the reference interpreter.
    pub fn checksum(&mut self) -> u64 {
        let (GameState { program, store, engine, tick, .. }, types) = (&mut self.game, &self.registry.types);
        // See `state_of`.
        let has_nodes = !matches!(self.host.stopped, Some(TickError::Panic { .. }));
        let (mut entities, mut sums) = (0_u64, [0; BLOCK]);
        store.world_mut().flush();
        visit_archetypes(store.world(), |_, archetype, rows| {
            let Some(mut rows) = rows else { return };
            for first in (0..archetype.len() as usize).step_by(BLOCK) {
                let sums = &mut sums[..BLOCK.min(archetype.len() as usize - first)];
                sums.iter_mut().zip(&mut rows).for_each(|(sum, entity)| *sum = Checksum::of(&entity));
                for component in types.hashed_components_of(archetype) {
                    let Some(codec) = &component.codec else { continue };
                    let weight = Digest::of(component.full_name()) | 1;
                    component
                        .stored
                        .read(archetype, |column| codec.add_checksums(column, first, weight, sums));
                }
                if has_nodes {
                    engine.checksum(archetype, first, program, &self.registry, *tick, sums);
                }
                entities = sums.iter().fold(entities, |total, &sum| total.wrapping_add(mix(sum)));
            }
        });
        let resources = types.registered_resources().filter_map(|(meta, codec)| {
            Some(Digest::of(&(meta.full_name, codec.checksum(store.resources().get_any(codec.id())?))))
        });
        let resources = resources.fold(0, u64::wrapping_add);
        self.hash_with(entities, resources)
    }
}
