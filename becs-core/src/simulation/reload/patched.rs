//! Bringing what patches have changed to the running game.
//!
//! A value follows the change only if it still is what the old definition made it. So a mod that raises a prefab's
//! greatest health reaches every such entity, and heals none that has been hurt.

use std::collections::{BTreeMap, BTreeSet};

use hecs::{Entity, EntityBuilderClone, World};

use crate::base::error::{Error, Warning};
use crate::base::ids::{MapId, PrefabId};
use crate::behavior::link;
use crate::behavior::types::{ComponentType, Types};
use crate::data::{Data, Erased, Kind};
use crate::load::{PrefabDef, Program};
use crate::model::scene::Scene;
use crate::simulation::{Simulation, TickError};
use crate::storage::Store;

/// A prefab that is patched before a reload or after it, and its living entities.
pub(super) struct PatchedPrefab {
    pub before: PrefabDef,
    pub after: PrefabDef,
    pub entities: Vec<Entity>,
}

impl Simulation {
    pub(super) fn patched_entities(&self, new: &Program) -> Vec<PatchedPrefab> {
        let (old, mut by_prefab) = (&self.game.program, BTreeMap::<_, Vec<_>>::new());
        let successor = |id: PrefabId| {
            let before = &old.prefabs[id.index()];
            new.prefab(before.name).filter(|after| before.is_patched || after.is_patched)
        };
        for entity in self.game.store.world().query::<Entity>().iter() {
            let patched = self.game.prefabs.get(entity).filter(|&id| successor(id).is_some());
            patched.into_iter().for_each(|id| by_prefab.entry(id).or_default().push(entity));
        }
        let patched = |(id, entities): (PrefabId, _)| {
            Some(PatchedPrefab {
                before: old.prefabs[id.index()].clone(),
                after: successor(id)?.clone(),
                entities,
            })
        };
        by_prefab.into_iter().filter_map(patched).collect()
    }

    /// The new program is in, and maps that were taken out have exited.
    pub(super) fn follow_prefabs(
        &mut self,
        patched: &[PatchedPrefab],
        old: &Program,
        old_types: &Types,
    ) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for prefab in patched {
            let maps = self.add_new_maps(prefab, old).map_err(Error::from);
            let faults =
                [maps, self.follow_components(prefab, old_types)].into_iter().filter_map(Result::err);
            warnings.extend(faults.map(|error| {
                error.context(format!("a patch did not reach every `{}`", prefab.after.name)).into()
            }));
        }
        warnings
    }

    fn add_new_maps(
        &mut self,
        PatchedPrefab { before, after, entities }: &PatchedPrefab,
        old: &Program,
    ) -> Result<(), TickError> {
        let (program, mut own, mut outcome) = (self.game.program.clone(), Vec::new(), Ok(()));
        let is_new =
            |&&map: &&MapId| before.maps.iter().all(|&known| old.map(known).name != program.map(map).name);
        for &map in after.maps.iter().filter(is_new) {
            for &entity in entities {
                outcome = outcome.and(self.add_variant(entity, map, &mut own));
            }
        }
        outcome
    }

    fn follow_components(
        &mut self,
        PatchedPrefab { before, after, entities }: &PatchedPrefab,
        old_types: &Types,
    ) -> Result<(), Error> {
        let types = self.registry.types.clone();
        let (old, new) = (written_components(before, old_types)?, written_components(after, &types)?);
        let (scene_names, mut outcome) = (self.game.program.scene_names.clone(), Ok(()));
        for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let Ok(component) = types.component_named(name).map(|id| types.component(id)) else { continue };
            let (old, new) = (old.get(name).cloned(), new.get(name).cloned());
            for &entity in entities.iter().filter(|_| old != new) {
                let world = self.game.store.world_mut();
                let followed = link::restoring(&types, &scene_names, || {
                    follow_component(world, entity, component, &old, &new)
                });
                outcome = outcome.and(followed);
            }
        }
        self.game.engine.disturbed();
        outcome
    }

    /// `loaded` has the values that the new scene gives.
    pub(super) fn follow_resources(
        &mut self,
        old: &Program,
        scene: &Scene,
        loaded: &[Erased],
    ) -> Vec<Warning> {
        let (types, new) = (self.registry.types.clone(), self.game.program.clone());
        let names =
            old.patched_resources.iter().chain(new.patched_resources.iter()).map(|(name, _)| name.as_str());
        let mut follow = |name: &str| {
            let Ok((meta, codec)) = types.resource_named(name) else { return Ok(()) };
            let (default, before) =
                (codec.fresh(), old.patched_resources.get(name).or(scene.resources.get(name)));
            // A declared one may have lost members since.
            let before = before.map(|data| {
                meta.declared.as_ref().map_or_else(|| data.clone(), |declared| declared.without_unknown(data))
            });
            let before = before.map(|data| codec.parse(&data)).transpose()?;
            let after = loaded.iter().find(|value| (***value).type_id() == codec.id());
            let [before, after] =
                [before.as_ref(), after].map(|value| codec.write(&**value.unwrap_or(&default)));
            let Some(present) = self.game.store.resources().get_any(codec.id()) else { return Ok(()) };
            if let Some(followed) = followed(&codec.write(present)?, &before?, &after?) {
                self.game.store.resources_mut().insert_any(codec.parse(&followed)?);
            }
            Ok(())
        };
        let outcomes = BTreeSet::from_iter(names).into_iter().map(|name| {
            link::restoring(&types, &new.scene_names, || follow(name))
                .map_err(|error| error.context(format!("a patch did not reach `{name}`")))
        });
        outcomes.filter_map(Result::err).map(Warning::from).collect()
    }
}

/// By their full names.
fn written_components(prefab: &PrefabDef, types: &Types) -> Result<BTreeMap<&'static str, Data>, Error> {
    let mut samples = types.new_store();
    let entity = sample(prefab, types, &mut samples);
    let written = |component: &ComponentType| {
        Some(
            component
                .written(samples.world(), entity)
                .transpose()?
                .map(|value| (component.full_name(), value)),
        )
    };
    prefab.components.iter().map(|&id| types.component(id)).filter_map(written).collect()
}

/// An entity of the prefab, without its random values.
pub(super) fn sample(prefab: &PrefabDef, types: &Types, store: &mut Store) -> Entity {
    let entity = store.world_mut().spawn(&prefab.bundle);
    for setting in prefab.settings.iter().filter(|setting| setting.high.is_none()) {
        if let Ok((component, layout)) = types.component_field(setting.field.as_str()) {
            store.set_field(entity, component, layout, setting.low);
        }
    }
    entity
}

fn follow_component(
    world: &mut World,
    entity: Entity,
    component: &ComponentType,
    old: &Option<Data>,
    new: &Option<Data>,
) -> Result<(), Error> {
    let value = match (component.written(world, entity)?, old, new) {
        (Some(present), Some(old), Some(new)) => followed(&present, old, new),
        (None, None, new) => new.clone(),
        (Some(_), Some(_), None) => {
            component.remove.expect("it has a name")(world, entity);
            None
        }
        // It has gained or lost the component in the game.
        _ => None,
    };
    let Some(value) = value else { return Ok(()) };
    let mut bundle = EntityBuilderClone::new();
    component.parse(&value, &mut bundle).map(|()| _ = world.insert(entity, &bundle.build()))
}

/// What `present` becomes when its definition goes from `old` to `new`, unless it stays as it is.
fn followed(present: &Data, old: &Data, new: &Data) -> Option<Data> {
    let (Kind::Record(own), Kind::Record(before), Kind::Record(after)) =
        (&present.kind, &old.kind, &new.kind)
    else {
        return (present == old && old != new).then(|| new.clone());
    };
    let [before, after] = [before, after]
        .map(|members| BTreeMap::from_iter(members.iter().map(|(key, value)| (key.as_str(), value))));
    let kept =
        own.iter().filter_map(|(key, value)| match (before.get(key.as_str()), after.get(key.as_str())) {
            (Some(old), Some(new)) => {
                Some((key.clone(), followed(value, old, new).unwrap_or_else(|| value.clone())))
            }
            (Some(&old), None) if old == value => None,
            _ => Some((key.clone(), value.clone())),
        });
    let is_new = |key: &str| !before.contains_key(key) && own.iter().all(|(known, _)| known.as_str() != key);
    let added = after.iter().filter(|(key, _)| is_new(key)).map(|(&key, &value)| (key.into(), value.clone()));
    let members = Vec::from_iter(kept.chain(added));
    (members != *own).then(|| Data { kind: Kind::Record(members), span: present.span.clone() })
}
