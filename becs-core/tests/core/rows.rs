//! The order of rows, which the executor changes once it would gain by that.

use becs_core::*;
use serde::{Deserialize, Serialize};

/// The map that an entity was given, and how often that has run.
#[derive(Clone, Serialize, Deserialize, Fields)]
struct Kind(u8, u32);

fn count(kind: &mut Kind) {
    kind.1 += 1;
}

/// Five maps, each of two states that `trigger` moves between, and no entities.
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
    game
}

/// Adds entities of so many kinds in turn.
fn add(game: &mut Simulation, count: usize, kinds: u8) {
    for kind in (0..kinds).cycle().take(count) {
        let ticks = game.ticks() as u32;
        let entity = game.world_mut().spawn((Kind(kind, ticks),));
        game.add_map(entity, &kind.to_string()).unwrap();
    }
}

/// 1,000 entities, of which the 400 that are mixed came too late to count as a crowd.
fn grown_game(threads: usize) -> Simulation {
    let mut game = game(CALM, threads, true);
    add(&mut game, 600, 5);
    rows(&mut game, 2);
    add(&mut game, 400, 5);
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
fn a_crowd_is_sorted_by_map_as_it_arrives_whether_or_not_its_states_change() {
    for trigger in [CALM, "after: 0"] {
        let mut game = game(trigger, 1, true);
        add(&mut game, 1000, 5);
        let sorted = rows(&mut game, 2);
        assert_eq!(runs(&game), 5);
        assert_eq!(rows(&mut game, 20), sorted);
    }
}

#[test]
fn other_rows_are_sorted_a_few_at_a_time_and_then_left_alone() {
    let mut game = grown_game(1);
    let mut before = rows(&mut game, 0);
    for _ in 0..100 {
        let after = rows(&mut game, 1);
        let moved = before.iter().zip(&after).filter(|(before, after)| before != after).count();
        assert!(moved <= 17, "{moved} rows moved in one tick");
        before = after;
    }
    assert_eq!(runs(&game), 5);
    assert_eq!(rows(&mut game, 20), before);
}

#[test]
fn rows_of_one_map_are_sorted_by_state_only_once_that_stays() {
    for (trigger, stays) in [(r#"event: "*""#, true), ("after: 0.06", false)] {
        let mut game = game(trigger, 1, true);
        for _ in 0..4 {
            add(&mut game, 100, 1);
            rows(&mut game, 1);
        }
        let before = rows(&mut game, 0);
        for &entity in before.iter().step_by(2) {
            game.send_named(entity, "flip");
            game.control(entity, Control::Restart, "0").unwrap();
        }
        assert_eq!(rows(&mut game, 60) != before, stays);
        let leaves = Vec::from_iter(rows(&mut game, 0).iter().map(|&entity| game.active_leaves(entity)));
        assert!(!stays || leaves.chunk_by(Vec::eq).count() == 2);
    }
}

#[test]
fn rows_stay_where_they_are_if_the_host_says_so() {
    let mut game = game(CALM, 1, false);
    add(&mut game, 1000, 5);
    assert_eq!(rows(&mut game, 0), rows(&mut game, 60));
}

#[test]
fn the_order_is_the_same_on_any_threads_and_after_a_rollback() {
    let (mut alone, mut pooled) = (grown_game(1), grown_game(3));
    let mut snapshot = Snapshot::default();
    rows(&mut pooled, 12);
    pooled.snapshot(&mut snapshot).unwrap();
    rows(&mut pooled, 9);
    pooled.restore(&snapshot).unwrap();
    assert_eq!(rows(&mut pooled, 5), rows(&mut alone, 17));
    assert_ne!(rows(&mut alone, 0), rows(&mut alone, 1), "the sorting was under way");
}

#[test]
fn sorting_survives_whatever_the_host_does_meanwhile() {
    let mut game = grown_game(1);
    for entity in rows(&mut game, 12).into_iter().step_by(2) {
        game.world_mut().despawn(entity).unwrap();
    }
    assert_eq!(rows(&mut game, 100).len(), 500);
    assert_eq!(runs(&game), 5);

    let mut game = grown_game(1);
    rows(&mut game, 12);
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
