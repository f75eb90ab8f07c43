//! The scenes in a save, which are RON, and the outdated values in their prefabs and calls.

use std::collections::{BTreeMap, HashMap};

use hecs::{Entity, World};

use super::world;
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::behavior::types::Packer;
use crate::data::migration::{Outdated, Rewrites, migrating};
use crate::data::{Data, Kind, ValueType, unboxed};
use crate::load::{Loader, Program};
use crate::model::scene::{Scene, Template};
use crate::simulation::Simulation;

const SCENE: ValueType = ValueType::of::<Scene>();

pub(super) fn write(program: &Program, packer: &Packer<'_>, out: &mut Writer) -> Result<(), Error> {
    packer.pack_as_text(SCENE, &Scene { maps: program.parts.clone(), ..Scene::default() }, out)?;
    out.list(&program.sources, |out, scene| packer.pack_as_text(SCENE, &**scene, out))
}

/// What a program is loaded from.
pub(super) struct SavedScenes {
    pub tick_rate: u32,
    pub named: BTreeMap<String, Entity>,
    /// The first holds the parts.
    pub scenes: Vec<Scene>,
}

pub(super) fn read(packer: &Packer<'_>, input: &mut Reader<'_>) -> Result<Vec<Scene>, Error> {
    let read = |input: &mut Reader<'_>| packer.unpack_text(SCENE, input).map(unboxed);
    Ok([read(input)?].into_iter().chain(input.list(read)?).collect())
}

impl Simulation {
    /// As [`define`](Self::define), for a save that lists no versions. Returns those that it has too.
    pub(super) fn define_from_format_1(
        &self,
        saved: &SavedScenes,
        world: Reader<'_>,
    ) -> Result<(Program, Outdated), Error> {
        let types = &self.base.types;
        let known = world::versions(types, world)?;
        let outdated = types.versions_in_format_1(&known, u32::MAX);
        let mut program = self.define(saved, outdated.clone(), true);
        // A type that only prefabs have is at the newest version that can read them.
        for guess in types.migrated_versions() {
            program = program.or_else(|error| {
                self.define(saved, types.versions_in_format_1(&known, guess), true).map_err(|_| error)
            });
        }
        Ok((program?, outdated))
    }

    /// Loads the scenes. Their outdated values are rewritten, so that the next save has them at the present version.
    pub(super) fn define(
        &self,
        saved: &SavedScenes,
        outdated: Outdated,
        is_unsure: bool,
    ) -> Result<Program, Error> {
        let load = |scenes: &[Scene]| {
            let mut program = Program::blank(saved.tick_rate, saved.named.clone());
            program.parts = scenes[0].maps.clone();
            scenes[1..].iter().try_fold(program, |program, scene| {
                Ok(Loader::redefine(scene, &program, self.load_context(&World::new()))?.program)
            })
        };
        match migrating(outdated, is_unsure, || load(&saved.scenes))? {
            (program, rewrites) if rewrites.is_empty() => Ok(program),
            (_, rewrites) => load(&rewritten(&saved.scenes, &rewrites)?),
        }
    }
}

fn rewritten(scenes: &[Scene], rewrites: &Rewrites) -> Result<Vec<Scene>, Error> {
    let prefabs = scenes.iter().flat_map(|scene| scene.prefabs.iter());
    let prefabs: HashMap<_, _> = prefabs.map(|(name, prefab)| (name.as_str(), prefab)).collect();
    let rewrite = |old: &Scene| {
        let mut data = Data::of(old)?;
        rewrites.apply(&mut data);
        let mut new: Scene = data.parse()?;
        for ((_, old), (_, new)) in old.prefabs.iter().zip(new.prefabs.iter_mut()) {
            keep_inherited_settings(old, new, &prefabs);
        }
        Ok(new)
    };
    scenes.iter().map(rewrite).collect()
}

/// A migrated component has all its members written out, which would cancel what a base prefab's `set` gives them.
fn keep_inherited_settings(old: &Template, new: &mut Template, prefabs: &HashMap<&str, &Template>) {
    let base = |layer: &&Template| prefabs.get(layer.prefab.as_ref()?.as_str()).copied();
    for (path, _) in std::iter::successors(base(&old), base).flat_map(|base| base.set.iter()) {
        let mut steps = path.split('.');
        if let (Some(component), Some(member)) = (steps.next(), steps.next())
            && let Some(Data { kind: Kind::Record(written), .. }) = old.components.get(component)
            && let Some(Data { kind: Kind::Record(members), .. }) = new.components.get_mut(component)
            && written.iter().all(|(key, _)| key.as_str() != member)
        {
            members.retain(|(key, _)| key.as_str() != member);
        }
    }
}
