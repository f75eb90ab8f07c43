//! `many-maps`: a map of its own for every ten entities. There are no peers.
//!
//! Each map is one region of `overlap`, with its own arguments and guards, so the sizes have 100, 1,000 and 10,000
//! maps. In `becs` a map's entities are spawned together, as a scene's `count` does. In `becs-interleaved` the
//! entities go round the maps, so that neighbours always differ.

use becs_core::{Options, Scene, Simulation};

use crate::becs_world::Becs;
use crate::body::Step;
use crate::harness::{Entrant, OnRayon, Workload};
use crate::overlap::becs::{bundle, machine, registry};

const ENTITIES_PER_MAP: usize = 10;

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| {
            OnRayon::new(s.threads, new(s.entities, |index, _| index / ENTITIES_PER_MAP))
        }),
        Entrant::new("becs-interleaved", |s| {
            OnRayon::new(s.threads, new(s.entities, |index, maps| index % maps))
        })
        .group(1),
    ];
    Workload::new("many-maps", &[1_000, 10_000, 100_000], entrants).weight(2).on_request()
}

/// `map_of` is given an entity's index and the number of maps.
fn new(entities: usize, map_of: fn(usize, usize) -> usize) -> Becs {
    let (registry, mut scene) = (registry(), Scene::default());
    let maps = entities.div_ceil(ENTITIES_PER_MAP);
    let names = Vec::from_iter((0..maps).map(|map| format!("map {map}")));
    for (map, name) in names.iter().enumerate() {
        let [gravity, drag, glide, _, spin, ..] = Step::all(1.0 + map as f32 / maps as f32);
        scene.maps.insert(name.as_str(), machine(&registry, map, [gravity, drag, glide, spin]));
    }
    let entities = (0..entities).map(|index| (bundle(index), [&names[map_of(index, maps)]]));
    Becs::with_maps(Simulation::new(registry, Options::default()), &scene, entities)
}
