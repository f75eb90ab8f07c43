//! The order of rows, which the executor changes once it would gain by that.

use becs_core::*;
use serde::{Deserialize, Serialize};

/// The map that an entity was given, and how often that has run.
#[derive(Clone, Serialize, Deserialize, Fields)]
struct Kind(u8, u32);

fn count(kind: &mut Kind) {
    kind.1 += 1;
}

/// 1,000 entities of five kinds in turn. `trigger` moves each between two states.
fn game(trigger: &str, threads: usize, sort_rows: bool) -> Simulation {
    let mut registry = Registry::new();
    registry.component::<Kind>("Kind").unwrap();
    registry.behavior("count", count).unwrap();
    let state = |name, to| format!(r#"(name: "{name}", on: [({trigger}, to: "{to}")])"#);
    let map = format!("(update: [count()], states: [{}, {}])", state("a", "b"), state("b", "a"));
    let maps = String::from_iter((0..5).map(|kind| format!(r#""{kind}": {map},"#)));

    let mut options = Options::default();
    (options.threads, options.sort_rows) = (Threads::count(threads).unwrap(), sort_rows);
    options.tuning.sort_rows_after = 4;
    options.tuning.parallel_from = std::time::Duration::ZERO;
    let mut game = Simulation::new(registry, options);
    game.load(&Scene::from_ron(&format!("(maps: {{{maps}}})")).unwrap()).unwrap();
    for kind in (0..5).cycle().take(1000) {
        let entity = game.world_mut().spawn((Kind(kind, 0),));
        game.add_map(entity, &kind.to_string()).unwrap();
    }
    game
}

const CALM: &str = "after: 1000";

/// The entities by row, after so many more ticks.
fn rows(game: &mut Simulation, ticks: u32) -> Vec<Entity> {
    (0..ticks).for_each(|_| game.tick().unwrap());
    let ticks = game.ticks() as u32;
    assert!(game.world().query::<&Kind>().iter().all(|kind| kind.1 == ticks), "a call was lost or repeated");
    game.world().query::<Entity>().iter().collect()
}

fn runs(game: &Simulation) -> usize {
    Vec::from_iter(game.world().query::<&Kind>().iter().map(|kind| kind.0)).chunk_by(u8::eq).count()
}

#[test]
fn calm_rows_are_sorted_by_map_a_few_at_a_time_and_then_left_alone() {
    let mut game = game(CALM, 1, true);
    rows(&mut game, 8);
    assert!((100..1000).contains(&runs(&game)), "{} runs on the way", runs(&game));
    let sorted = rows(&mut game, 20);
    assert_eq!(runs(&game), 5);
    assert_eq!(rows(&mut game, 20), sorted);
}

#[test]
fn rows_stay_where_they_are_while_states_change_or_if_the_host_says_so() {
    for mut game in [game("after: 0.06", 1, true), game(CALM, 1, false)] {
        assert_eq!(rows(&mut game, 0), rows(&mut game, 60));
    }
}

#[test]
fn the_order_is_the_same_on_any_threads_and_after_a_rollback() {
    let (mut alone, mut pooled) = (game(CALM, 1, true), game(CALM, 3, true));
    let mut snapshot = Snapshot::default();
    rows(&mut pooled, 7);
    pooled.snapshot(&mut snapshot).unwrap();
    rows(&mut pooled, 9);
    pooled.restore(&snapshot).unwrap();
    assert_eq!(rows(&mut pooled, 5), rows(&mut alone, 12));
}

#[test]
fn sorting_survives_whatever_the_host_does_meanwhile() {
    let mut game = game(CALM, 1, true);
    for entity in rows(&mut game, 7).into_iter().skip(300) {
        game.world_mut().despawn(entity).unwrap();
    }
    assert_eq!(rows(&mut game, 40).len(), 300);
    assert_eq!(runs(&game), 5);

    let mut game = self::game(CALM, 1, true);
    rows(&mut game, 7);
    *game.world_mut() = hecs::World::new();
    assert_eq!(rows(&mut game, 9), []);
}

/// A template's crowd is made a column at a time, and a host's spawns one by one.
#[test]
fn a_crowd_is_the_same_as_so_many_spawns() {
    let crowd = Scene::from_ron(r#"(entities: [(prefab: "p", count: 200)])"#).unwrap();
    let start = |reference| {
        let (mut registry, mut options) = (Registry::new(), Options::default());
        registry.component::<Kind>("Kind").unwrap();
        registry.behavior("count", count).unwrap();
        options.reference = reference;
        let mut game = Simulation::new(registry, options);
        let scene = r#"(
            maps: {"m": (reflexes: [(cooldown: 0.05, update: [count()])])},
            prefabs: {"p": (components: {"Kind": (0, 0)}, set: {"Kind.0": random(0, 200)}, maps: "m")},
        )"#;
        game.load(&Scene::from_ron(scene).unwrap()).unwrap();
        let gone = Vec::from_iter((0..9).map(|_| game.spawn("p").unwrap()));
        gone.into_iter().for_each(|entity| game.world_mut().despawn(entity).unwrap());
        game
    };
    for reference in [false, true] {
        let (mut loaded, mut spawned) = (start(reference), start(reference));
        loaded.load(&crowd).unwrap();
        (0..200).for_each(|_| _ = spawned.spawn("p").unwrap());
        assert_eq!(loaded.hash(), spawned.hash());
        assert_eq!(rows(&mut loaded, 3), rows(&mut spawned, 3));
        assert_eq!(loaded.hash(), spawned.hash());
    }
}
