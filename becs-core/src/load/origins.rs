//! Naming a map's variants by who asked for them, which unlike their ids and their arguments survives an edit.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::patches::with_patches_applied;
use super::{LoadContext, Loaded, Loader, PrefabDef, Program};
use crate::base::error::Error;
use crate::base::ids::MapId;
use crate::base::symbol::Symbol;
use crate::behavior::link::SceneNames;
use crate::data::Table;
use crate::model::scene::{Scene, Template};

/// The maps that one of a scene's `entities` was given.
#[derive(Clone)]
pub(super) struct EntityMaps {
    name: Option<Symbol>,
    maps: Vec<MapId>,
}

/// Who asked for a map. Saves hold these, so new variants go last.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// Nobody in particular: the map as it is written.
    Plain,
    Prefab(Symbol),
    Entity(Symbol),
    /// Entities without a name, by their position among those.
    Crowd(u32),
}

impl Program {
    /// Every map and variant, once for each who asked for it. The plain ones come first.
    pub fn origins(&self) -> Vec<(Origin, MapId)> {
        let plain = self.written.maps.iter().filter_map(|(name, _)| self.map_ids.get(Symbol::new(name)));
        let mut origins: Vec<_> = plain.map(|map| (Origin::Plain, map)).collect();
        for ((name, _), prefab) in self.written.prefabs.iter().zip(&self.prefabs) {
            origins.extend(prefab.maps.iter().map(|&map| (Origin::Prefab(Symbol::new(name)), map)));
        }
        let mut crowds = 0;
        for EntityMaps { name, maps } in &self.entity_maps {
            let origin = name.map_or(Origin::Crowd(crowds), Origin::Entity);
            crowds += u32::from(name.is_none());
            origins.extend(maps.iter().map(|&map| (origin, map)));
        }
        origins
    }

    /// A program with no definitions, for a world that is already populated.
    pub fn blank(tick_rate: u32, entities: BTreeMap<String, Entity>) -> Self {
        Self {
            scene_names: Arc::new(SceneNames { tick_rate, entities, ..SceneNames::default() }),
            ..Self::default()
        }
    }

    /// Keeps as much of a scene that has just been loaded as it takes to load its maps and variants again.
    pub(super) fn note_source(&mut self, scene: &Scene, spawns: &[(PrefabDef, u64)]) {
        let mut source = Scene { resources: scene.patched_resources(), ..scene.clone() };
        let mut spawns = spawns.iter();
        source.entities.retain_mut(|template| {
            (template.count, template.set, template.relations) = Default::default();
            (template.model, template.collider) = Default::default();
            // Components bear on maps only through their tags.
            if self.written.bind.is_empty() {
                template.components = Table::default();
            }
            // One that only names a prefab needs no entry, since the prefab speaks for it.
            let has_a_say =
                template.value != Template { prefab: template.prefab.clone(), ..Template::default() };
            let maps =
                spawns.next().map(|(prefab, _)| &prefab.maps).filter(|maps| has_a_say && !maps.is_empty());
            let name = template.name.as_ref().map(|name| Symbol::new(name));
            self.entity_maps.extend(maps.map(|maps| EntityMaps { name, maps: maps.clone() }));
            maps.is_some()
        });
        self.sources.extend((source != Scene::default()).then(|| Arc::new(source)));
    }
}

impl Loader<'_> {
    /// As [`load`](Self::load), but of the scene's entities only those with new names are to be spawned.
    pub fn redefine(scene: &Scene, earlier: &Program, context: LoadContext<'_>) -> Result<Loaded, Error> {
        let mut declaring = Program {
            registry: earlier.registry.clone(),
            scene_names: earlier.scene_names.clone(),
            ..Program::default()
        };
        if !scene.patches.is_empty() {
            declaring.declare(&scene.declare, context.registry)?;
        }
        let scene = &*with_patches_applied(scene, earlier, declaring.registry(context.registry))?;
        let mut newcomers = scene.clone();
        for template in &mut newcomers.entities {
            if template
                .name
                .as_ref()
                .is_none_or(|name| earlier.scene_names.entities.contains_key(name.as_str()))
            {
                (template.name, template.count) = (None, Some(0.into()));
            }
        }
        let mut loaded = Self::load(&newcomers, earlier, context)?;
        // The names that were hidden from the loader still count.
        loaded.program.sources.truncate(earlier.sources.len());
        loaded.program.entity_maps.truncate(earlier.entity_maps.len());
        loaded.program.note_source(scene, &loaded.spawns);
        Ok(loaded)
    }
}
