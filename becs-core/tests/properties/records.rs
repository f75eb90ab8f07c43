//! The executor's records: compacting them, and keeping them from being misread.

use becs_core::*;

use crate::functions::{Log, registry};
use crate::lockstep::Lockstep;

pub const COUNTERS: &str = r#"(
    tick_rate: 10,
    maps: {
        "counter": (states: [
            (name: "low", update: [count(k: 3)], on: [(after: 0.5, when: luck(k: 1), to: "high")]),
            (name: "high", target: some(k: 2), update: [follow(k: 4)], on: [(every: 0.3, to: "low")]),
        ]),
    },
    prefabs: {
        "counter": (components: {"Log": (), "Level": ()}, maps: "counter"),
    },
    entities: [(prefab: "counter", count: 20)],
)"#;

/// Leaves far more records than entities. Those that stay are spread among them.
pub fn churn(game: &mut Simulation) {
    let spawned = Vec::from_iter((0..3000).map(|_| game.spawn("counter").unwrap()));
    for (_, entity) in spawned.into_iter().enumerate().filter(|(index, _)| index % 200 != 0) {
        game.world_mut().despawn(entity).unwrap();
    }
}

#[test]
fn records_survive_being_compacted() {
    let mut lockstep = Lockstep::with_scene(1, COUNTERS);
    for _ in 0..3 {
        lockstep.run(7);
        lockstep.games.iter_mut().for_each(churn);
    }
    lockstep.run(7);
    assert!(lockstep.fast_paths().any(|path| path == ("RECORDS_COMPACTED", true)));
}

#[test]
fn sixteen_regions_go_through_their_combinations() {
    let switch = |index| {
        let state =
            |name, other| format!(r#"(name: "{name}", on: [(every: 0, when: luck(k: 1), to: "{other}")])"#);
        format!(r#"(name: "s{index}", states: [{}, {}])"#, state("off", "on"), state("on", "off"))
    };
    let switches = Vec::from_iter((0..16).map(switch)).join(", ");
    let mut lockstep = Lockstep::with_scene(
        1,
        &format!(
            r#"(maps: {{"board": (update: [count(k: 3)], parallel: [{switches}])}},
            entities: [(components: {{"Log": ()}}, maps: "board", count: 160)])"#
        ),
    );
    lockstep.run(16);
}

fn counters(reference: bool) -> Simulation {
    let mut options = Options::default();
    options.reference = reference;
    let mut game = Simulation::new(registry(), options);
    game.load(&Scene::from_ron(COUNTERS).unwrap()).unwrap();
    game.tick().unwrap();
    game
}

fn assert_has_no_maps_until_given_one(game: &mut Simulation, entity: Entity) {
    let log = |game: &Simulation| game.world().get::<&Log>(entity).unwrap().hash;
    let before = log(game);
    assert_eq!(game.nodes(entity), []);
    game.tick().unwrap();
    assert_eq!(log(game), before);
    game.add_map(entity, "counter").unwrap();
    game.tick().unwrap();
    assert_eq!(game.active_leaves(entity), ["low"]);
    assert_ne!(log(game), before);
}

#[test]
fn an_entity_from_another_simulation_does_not_share_a_record() {
    for reference in [false, true] {
        let (mut game, mut other) = (counters(reference), counters(reference));
        let leaver = other.world().iter().next().unwrap().entity();
        let stranger = game.world_mut().spawn(other.world_mut().take(leaver).unwrap());
        assert_has_no_maps_until_given_one(&mut game, stranger);
    }
}

#[test]
fn an_entity_that_was_away_during_a_compaction_does_not_share_a_record() {
    let (mut game, mut shelf) = (counters(false), hecs::World::new());
    let leaver = game.world().iter().next().unwrap().entity();
    let shelved = shelf.spawn(game.world_mut().take(leaver).unwrap());
    churn(&mut game);
    game.tick().unwrap();
    let returned = game.world_mut().spawn(shelf.take(shelved).unwrap());
    assert_has_no_maps_until_given_one(&mut game, returned);
}

/// The two states share a word, which holds the second's target by the time that its `enter` panics.
#[test]
fn a_record_is_not_read_after_a_panic_in_a_transition() {
    let mut registry = registry();
    registry.behavior("explode", |(): ()| assert_eq!("calm", "bang")).unwrap();
    let text = r#"(
        maps: {"fuse": (states: [
            (name: "lit", on: [(after: 0, to: "gone")]),
            (name: "gone", target: named("self"), enter: [explode()]),
        ])},
        entities: [(name: "bomb", maps: "fuse")],
    )"#;
    let mut game = Simulation::new(registry, Options::default());
    game.load(&Scene::from_ron(text).unwrap()).unwrap();
    game.tick().unwrap();
    assert!(matches!(game.tick(), Err(TickError::Panic { .. })));
    assert_eq!(game.nodes(game.entity("bomb").unwrap()), []);
}

#[test]
fn an_entity_from_another_simulation_brings_no_record_through_a_reload() {
    for reference in [false, true] {
        let (mut home, mut game) = (counters(reference), counters(reference));
        let traveller = home.world().iter().next().unwrap().entity();
        let arrived = game.world_mut().spawn(home.world_mut().take(traveller).unwrap());
        game.reload(&Scene::from_ron(COUNTERS).unwrap()).unwrap();
        assert_has_no_maps_until_given_one(&mut game, arrived);
    }
}

#[test]
fn an_entity_that_comes_back_after_a_tick_away_can_be_despawned() {
    for reference in [false, true] {
        let (mut game, mut shelf) = (counters(reference), hecs::World::new());
        let all = Vec::from_iter(game.world().iter().map(|entity| entity.entity()));
        let shelved =
            Vec::from_iter(all.iter().map(|&entity| shelf.spawn(game.world_mut().take(entity).unwrap())));
        game.tick().unwrap();
        let returned = game.world_mut().spawn(shelf.take(shelved[0]).unwrap());
        game.despawn(returned);
        game.tick().unwrap();
        assert_eq!((game.world().len(), game.report().despawned_directly), (0, 20));
    }
}
