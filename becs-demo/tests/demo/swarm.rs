//! The scene `swarm`.

use std::time::Duration;

use becs_core::{Options, Simulation, Threads};
use becs_demo::BundledScene;
use becs_std_behaviors::{Age, Health, Position, Tint, Velocity};

use crate::support::{load, open, play};

/// A hundredth of the swarm, which can be followed for long.
fn thinned(options: Options) -> Simulation {
    let mut scene = BundledScene::named("swarm").unwrap().open(&options.limits).unwrap();
    for count in scene.entities.iter_mut().filter_map(|entities| entities.count.as_mut()) {
        **count /= 100;
    }
    load(&scene, options)
}

#[test]
fn it_keeps_200_000_entities_while_sparks_die_and_are_born() {
    let mut swarm = open("swarm");
    play(&mut swarm, "", 4);
    let report = swarm.report();
    assert_eq!((swarm.world().len(), report.spawned), (200_000, report.despawned));
    // 18,000 sparks that last 240 ticks, and three ticks in which they could be found too old.
    assert!((150..300).contains(&report.spawned), "{} were spawned", report.spawned);
    assert!(swarm.world().archetypes().filter(|archetype| !archetype.is_empty()).count() >= 6);
    assert_eq!(report.skips, []);
}

#[test]
fn every_kind_does_what_it_should_for_ten_seconds() {
    let mut swarm = thinned(Options::default());
    let population = swarm.world().len();
    play(&mut swarm, "", 600);
    let (world, report) = (swarm.world(), swarm.report());
    assert_eq!((world.len(), &*report.skips, &*report.loops), (population, &[][..], &[][..]));
    // Each of 180 sparks has been replaced two or three times.
    assert!((360..=540).contains(&report.spawned), "{} were spawned", report.spawned);
    assert!(world.query::<&Age>().iter().all(|age| age.0 < 4.1));
    assert!(world.query::<&Position>().iter().all(|at| at.0.abs().max_element() < 200.0));

    // Fireflies glow for one second in six.
    let fireflies: Vec<_> =
        world.query::<(becs_core::Entity, &Health)>().iter().map(|(fly, _)| fly).collect();
    let glowing = fireflies.iter().filter(|&&fly| swarm.active_leaves(fly) == ["glowing"]).count();
    assert!((3..=22).contains(&glowing), "{glowing} of {} glow", fireflies.len());

    for name in ["west", "north", "east"] {
        let lamp = world.entity(swarm.entity(name).unwrap()).unwrap();
        let (tint, at) = (*lamp.get::<&Tint>().unwrap(), lamp.get::<&Position>().unwrap().0);
        let mut moths = world.query::<(&Tint, &Position)>().with::<&Velocity>();
        let distances: Vec<_> =
            moths.iter().filter(|moth| *moth.0 == tint).map(|moth| moth.1.0.distance(at)).collect();
        assert!(
            distances.len() == 120 && distances.iter().sum::<f32>() / 120.0 < 35.0,
            "{name}: {distances:?}"
        );
    }
}

#[test]
fn it_has_one_hash_through_a_whole_generation_of_sparks() {
    let (mut parallel, mut reference) = (Options::default(), Options::default());
    (parallel.threads, parallel.tuning.parallel_from, parallel.tuning.tile_rows) =
        (Threads::count(2).unwrap(), Duration::ZERO, 100);
    reference.reference = true;
    let hashes = [parallel, reference].map(|options| {
        let mut swarm = thinned(options);
        play(&mut swarm, "", 250);
        swarm.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
