//! Bringing what patches have changed to the running game.
//!
//! A value follows the change only if it still is what the old definition made it. So a mod that raises a prefab's
//! greatest health reaches every such entity, and heals none that has been hurt.

use std::collections::{BTreeMap, BTreeSet};

use hecs::{Entity, EntityBuilderClone, World};

use crate::base::error::{Error, Warning};
use crate::base::ids::{MapId, PrefabId};
use crate::behavior::link;
use crate::behavior::types::{ComponentType, ResourceCodec, Types};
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
    pub(super) fn follow_prefabs(&mut self, patched: &[PatchedPrefab], old: &Program) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for prefab in patched {
            let maps = self.add_new_maps(prefab, old).map_err(Error::from);
            let faults = [maps, self.follow_components(prefab)].into_iter().filter_map(Result::err);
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
    ) -> Result<(), Error> {
        let (types, mut samples) = (self.registry.types.clone(), self.registry.types.new_store());
        let [old, new] = [before, after].map(|prefab| sample(prefab, &types, &mut samples));
        let (scene_names, mut outcome) = (self.game.program.scene_names.clone(), Ok(()));
        for &id in BTreeSet::from_iter(before.components.iter().chain(&after.components)) {
            let component = types.component(id);
            let (old, new) =
                (component.written(samples.world(), old)?, component.written(samples.world(), new)?);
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
            let (_, ResourceCodec { value_type, fresh, .. }) = types.resource_named(name)?;
            let default = fresh();
            let before = old
                .patched_resources
                .get(name)
                .or(scene.resources.get(name))
                .map(|data| value_type.parse(data))
                .transpose()?;
            let after = loaded.iter().find(|value| (***value).type_id() == value_type.id);
            let [before, after] =
                [before.as_ref(), after].map(|value| value_type.write(&**value.unwrap_or(&default)));
            let Some(present) = self.game.store.resources().get_any(value_type.id) else { return Ok(()) };
            if let Some(followed) = followed(&value_type.write(present)?, &before?, &after?) {
                self.game.store.resources_mut().insert_any(value_type.parse(&followed)?);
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

/// An entity of the prefab, without its random values.
fn sample(prefab: &PrefabDef, types: &Types, store: &mut Store) -> Entity {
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
