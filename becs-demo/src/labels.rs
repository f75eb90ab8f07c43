//! What people call entities.

use std::collections::HashMap;

use becs_core::{Entity, Simulation};

/// Entities by the names that their scene gave them, and otherwise by id.
pub(crate) struct Labels {
    names: HashMap<Entity, String>,
}

impl Labels {
    /// Takes the names of the entities that are alive now.
    pub fn of(simulation: &Simulation) -> Self {
        Self { names: simulation.named_entities().map(|(name, entity)| (entity, name.to_owned())).collect() }
    }

    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(&entity).map(String::as_str)
    }
}
