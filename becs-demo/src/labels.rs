//! What people call entities.

use std::collections::HashMap;

use becs_core::{Entity, Simulation};
use becs_std_behaviors::Tags;

/// Entities by the names that their scene gave them, and otherwise by what they are and their id.
pub(crate) struct Labels<'a> {
    simulation: &'a Simulation,
    names: HashMap<Entity, &'a str>,
    recent: Option<&'a RecentPrefabs>,
}

/// Each entity's prefab before the last two ticks, since a shot is gone by the time that its event arrives.
#[derive(Default)]
pub(crate) struct RecentPrefabs([Vec<(Entity, &'static str)>; 2]);

impl RecentPrefabs {
    /// In a larger world, listing them would slow every tick.
    const MOST: u32 = 10_000;

    pub fn before_tick(&mut self, simulation: &Simulation) {
        self.0.reverse();
        self.0[0].clear();
        if simulation.world().len() <= Self::MOST {
            let with_prefab = |entity| Some((entity, simulation.prefab_of(entity)?.symbol().as_str()));
            self.0[0].extend(simulation.world().iter().filter_map(|entity| with_prefab(entity.entity())));
        }
    }

    fn of(&self, entity: Entity) -> Option<&'static str> {
        Some(self.0.iter().flatten().find(|recent| recent.0 == entity)?.1)
    }
}

impl<'a> Labels<'a> {
    pub fn of(simulation: &'a Simulation) -> Self {
        Self {
            simulation,
            names: simulation.named_entities().map(|(name, entity)| (entity, name)).collect(),
            recent: None,
        }
    }

    pub fn remembering(self, recent: &'a RecentPrefabs) -> Self {
        Self { recent: Some(recent), ..self }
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
        if !self.simulation.world().contains(entity) {
            return self.recent?.of(entity);
        }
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
