//! What calls can rely on within a tick, and what the host can do around them.

use std::sync::Arc;

use becs_core::{Commands, Entity, Options, Out, Phase, Simulation, Skip, Threads, TickError};

use crate::game::{Health, Stats};
use crate::harness::{map, map_with_others, scene};

#[test]
fn calls_run_by_phase_then_map_then_parent_before_child() {
    scene(
        r#"maps: {
            "a": (late_update: [say("5")], update: [say("1"), say("2")],
                  parallel: [(update: [say("3")], late_update: [say("6")])]),
            "b": (update: [say("4")], enter: [say("0")]),
        },
        entities: [(name: "me", prefab: "actor", maps: ["a", "b"])]"#,
    )
    .tells(&["0 1 2 3 4 5 6"]);
}

#[test]
fn opposite_orders_of_two_functions_are_both_kept() {
    scene(
        r#"maps: {"fg": (update: [grow(a: 1), double()]), "gf": (update: [double(), grow(a: 1)])},
        entities: [(name: "fg", prefab: "actor", maps: "fg"), (name: "gf", prefab: "actor", maps: "gf")]"#,
    )
    .with(|registry| registry.behavior("double", |stats: &mut Stats| stats.a *= 2.0).map(drop))
    .play(|game| {
        game.run(2);
        assert_eq!((game.get::<Stats>("fg").a, game.get::<Stats>("gf").a), (6.0, 3.0));
    });
}

#[test]
fn phases_are_barriers_and_a_target_is_read_as_the_phase_began() {
    scene(
        r#"maps: {
            "grower": (update: [grow(a: 1)]),
            "reader": (target: named("x"), update: [grow(a: 5), show(field("target.Stats.a"))],
                       late_update: [show(field("target.Stats.a"))]),
        },
        entities: [
            (name: "before", prefab: "actor", maps: "reader"),
            (count: 200, prefab: "actor", maps: "grower"),
            (name: "x", prefab: "actor", maps: "grower"),
            (name: "me", prefab: "actor", maps: "reader"),
        ]"#,
    )
    .play(|game| {
        game.tells(&["0 1", "1 2"]);
        assert_eq!(game.said("before"), "0 1 1 2");
    });
}

#[test]
fn a_thousand_strikes_all_land() {
    scene(
        r#"maps: {"m": (target: named("victim"), update: [strike()])},
        entities: [(name: "victim", components: {"Health": 5000}),
                   (count: 1000, components: {"Stats": (a: 1)}, maps: "m")]"#,
    )
    .play(|game| {
        game.run(2);
        assert_eq!(game.get::<Health>("victim").0, 3000.0);
    });
}

#[test]
fn writes_to_a_target_come_last_on_live_values_by_source() {
    // The first source is in the later archetype, so row order would give 332.
    scene(
        r#"maps: {
            "one": (target: named("x"), update: [append(), grow(a: 1)]),
            "two": (target: named("x"), update: [append(), append()]),
        },
        entities: [
            (name: "x", components: {"Stats": (), "Health": 0}),
            (components: {"Stats": (a: 1), "Log": []}, maps: "one"),
            (components: {"Stats": (a: 3), "Health": 0}, maps: "two"),
        ]"#,
    )
    .with(|registry| {
        let append = |stats: &Stats, mut other: Out<&mut Health>| other.0 = other.0 * 10.0 + stats.a;
        registry.behavior("append", append).map(drop)
    })
    .play(|game| {
        game.run(1);
        assert_eq!(game.get::<Health>("x").0, 233.0);
    });
}

#[test]
fn calls_that_cannot_run_are_skipped_and_counted() {
    map_with_others(
        r#"(parallel: [
            (target: named("self"), update: [drain()]),
            (target: named("x"), update: [show(field("target.Stats.a"))]),
            (update: [take_over(), say("on")]),
        ])"#,
    )
    .with(|registry| {
        let drain = |mine: &mut Health, mut theirs: Out<&mut Health>| mine.0 += std::mem::take(&mut theirs.0);
        registry.behavior("drain", drain).map(drop)
    })
    .play(|game| {
        game.tells(&["on", "on"]);
        assert_eq!(
            game.skips(),
            [
                ("drain", Skip::Aliased, 2),
                ("show", Skip::TargetLacksComponent, 2),
                ("take_over", Skip::MissingComponent, 2)
            ]
        );
    });
}

#[test]
fn commit_runs_exits_in_waves_then_inserts_despawns_and_spawns() {
    scene(
        r#"maps: {
            "m": (enter: [hatch("actor"), despawn("first"), heal()], update: [show(field("Health"))]),
            "first": (exit: [note("first"), despawn("second")]),
            "second": (exit: [note("second"), despawn("first")]),
        },
        entities: [(name: "second", maps: "second"), (name: "first", maps: "first"), (name: "me", prefab: "actor", maps: "m")]"#,
    )
    .with(|registry| {
        registry.behavior("heal", |me: Entity, mut commands: Commands| commands.insert(me, Health(99.0))).map(drop)
    })
    .play(|game| {
        assert_eq!(game.step_noted(), "first second");
        game.tells(&["10 99"]);
        let ids: Vec<_> = game.world().iter().map(|entity| entity.entity().id()).collect();
        assert!(ids.len() == 2 && ids.iter().all(|&id| id < 3), "the spawn reuses a freed id: {ids:?}");
    });
}

#[test]
fn a_panic_names_its_function_and_stops_the_simulation() {
    let mut stage = map("(update: [grow(a: 1), explode()])");
    stage.registry.behavior("explode", |stats: &Stats| assert!(stats.a < 2.0, "too big")).unwrap();
    stage.play(|game| {
        game.run(1);
        let error = game.tick().unwrap_err();
        assert_eq!(error.to_string(), "`explode` panicked: too big");
        assert_eq!((game.tick(), game.draw(0.0), game.ticks()), (Err(error.clone()), Err(error), 1));
    });
}

#[test]
fn the_host_can_work_between_phases() {
    map(r#"(update: [show(field("Stats.a"))], late_update: [show(field("Stats.a"))])"#).play(|game| {
        assert!(matches!(
            game.run_phase(Phase::Update),
            Err(TickError::OutOfTurn { next: Phase::Input, .. })
        ));
        for phase in [Phase::Input, Phase::Decide, Phase::Update] {
            game.run_phase(phase).unwrap();
        }
        // A new component moves the entity to another archetype in the middle of the tick.
        let me = game.id("me");
        game.world_mut().insert(me, (Stats { a: 4.0, b: 0.0 }, 7_u8)).unwrap();
        game.tells(&["0 4", "4 4"]);
    });
}

#[test]
fn a_direct_despawn_skips_exits_and_is_counted() {
    map(r#"(update: [work(9)], exit: [note("exit")])"#).play(|game| {
        game.run(1);
        let me = game.id("me");
        game.world_mut().despawn(me).unwrap();
        let heir = game.spawn("actor").unwrap();
        assert_eq!(game.step_noted(), "");
        assert_eq!((game.report().despawned_directly, game.calls_of("work")), (1, 1));
        assert!(heir.id() == me.id() && game.nodes(heir).is_empty());
    });
}

#[test]
fn the_work_runs_on_the_hosts_pool() {
    fn on_host_thread(stats: &mut Stats) {
        stats.a = f32::from(std::thread::current().name() == Some("host"));
    }
    let mut stage =
        scene(r#"maps: {"m": (update: [look()])}, entities: [(count: 5000, prefab: "actor", maps: "m")]"#);
    stage.registry.behavior("look", on_host_thread).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).thread_name(|_| "host".into());
    let mut options = Options::default();
    options.threads = Threads::pool(Arc::new(pool.build().unwrap()));
    options.tuning.parallel_from = std::time::Duration::ZERO;
    let mut simulation = Simulation::new(stage.registry, options);
    simulation.load(&stage.scene).unwrap();
    simulation.tick().unwrap();
    assert_eq!(simulation.world().query::<&Stats>().iter().map(|stats| stats.a).sum::<f32>(), 5000.0);
    let look = &simulation.report().functions[0];
    assert!(look.calls == 5000 && look.batches <= 50, "{look:?}");
}
