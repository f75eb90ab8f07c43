//! What people call entities.

use std::collections::HashMap;

use becs_core::{Entity, Simulation};
use becs_std_behaviors::Tags;

/// Entities by the names that their scene gave them, and otherwise by what they are and their id.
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

    /// `rex` or `creep #12`.
    pub fn label(&self, entity: Entity) -> String {
        let kind = self.name(entity).is_none().then(|| self.kind(entity)).flatten();
        kind.map_or_else(|| self.id(entity), |kind| format!("{kind} {}", self.id(entity)))
    }

    /// Its prefab, unless it has a tag and that gives none. Failing both, its first map.
    fn kind(&self, entity: Entity) -> Option<&'static str> {
        let (prefab, prefabs) = (
            self.simulation.prefab_of(entity).map(|prefab| prefab.symbol()),
            &self.simulation.definitions().prefabs,
        );
        let mut bases = std::iter::successors(prefab.and_then(|name| prefabs.get(name.as_str())), |prefab| {
            prefabs.get(prefab.prefab.as_ref()?)
        });
        let tag = || Some(self.simulation.world().get::<&Tags>(entity).ok()?.iter().next()?.symbol());
        let own_tag = bases.all(|prefab| prefab.components.get("Tags").is_none()).then(tag).flatten();
        Some(own_tag.or(prefab).or_else(|| self.simulation.nodes(entity).first()?.name)?.as_str())
    }

    /// `rex` or `#12`, for scripts. Ids are used again, so that of a dead entity is marked.
    pub fn id(&self, entity: Entity) -> String {
        match self.name(entity) {
            Some(name) => name.to_owned(),
            None if entity == Entity::DANGLING => "nobody".to_owned(),
            None if self.simulation.world().contains(entity) => format!("#{}", entity.id()),
            None => format!("#{} (gone)", entity.id()),
        }
    }
}
