//! What people call entities.

use std::collections::HashMap;

use becs_core::{Entity, Simulation};

/// Entities by the names that their scene gave them, and otherwise by id.
pub(crate) struct Labels<'a> {
    simulation: &'a Simulation,
    names: HashMap<Entity, &'a str>,
}

impl<'a> Labels<'a> {
    pub fn of(simulation: &'a Simulation) -> Self {
        Self { simulation, names: simulation.named_entities().map(|(name, entity)| (entity, name)).collect() }
    }

    pub fn name(&self, entity: Entity) -> Option<&'a str> {
        self.names.get(&entity).copied()
    }

    /// `rex` or `#12`. Ids are used again, so that of a dead entity is marked.
    pub fn label(&self, entity: Entity) -> String {
        match self.name(entity) {
            Some(name) => name.to_owned(),
            None if entity == Entity::DANGLING => "nobody".to_owned(),
            None if self.simulation.world().contains(entity) => format!("#{}", entity.id()),
            None => format!("#{} (gone)", entity.id()),
        }
    }
}
