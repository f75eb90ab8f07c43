//! Each limit gives an error that names it, and can be raised.

use becs_core::{Limits, Scene, Simulation};

use crate::harness::scene;
use crate::load_errors::{IN_MAP, IN_SCENE, refuses};

#[test]
fn a_scene_past_a_limit_is_refused_where_it_goes_past() {
    let mut limits = Limits::default();
    (limits.nesting, limits.nodes_per_map, limits.maps_per_entity, limits.entities) = (2, 3, 1, 10);
    refuses(
        "big.ron",
        &limits,
        IN_MAP,
        &[
            ("states: [(states: [^()])]", "nodes are nested more than 2 deep (the limit `nesting`)"),
            ("parallel: [(), (), ^()]", "the map has more than 3 nodes (the limit `nodes_per_map`)"),
        ],
    );
    refuses(
        "big.ron",
        &limits,
        IN_SCENE,
        &[
            (
                r#"maps: {"a": (), "b": ()}, entities: [(maps: ["a", ^"b"])]"#,
                "more than 1 maps on one entity (the limit `maps_per_entity`)",
            ),
            (
                "entities: [(count: 10), (count: ^1)]",
                "there would be more than 10 entities (the limit `entities`)",
            ),
        ],
    );
}

#[test]
fn maps_that_double_through_includes_are_refused_before_they_are_built() {
    let level = |n: u32| format!(r#""m{}": (include: ["m{n}", "m{n}"]),"#, n + 1);
    let text = format!(r#"(maps: {{"m0": (update: [grow()]), {}}})"#, (0..30).map(level).collect::<String>());
    let mut options = becs_core::Options::default();
    options.limits.scene_size = 10_000;
    let error = Simulation::new(crate::game::registry(), options).load(&Scene::from_ron(&text).unwrap());
    assert!(error.unwrap_err().message().ends_with("(the limit `scene_size`)"));
}

#[test]
fn a_game_past_a_limit_stops_unless_the_limit_is_raised() {
    type Set = fn(&mut Limits, u32);
    let cases: [(&str, &str, u32, Set); 6] = [
        ("spawns_per_tick", r#"hatch("actor")"#, 3, |limits, to| limits.spawns_per_tick = to as usize),
        ("entities", r#"hatch("actor")"#, 6, |limits, to| limits.entities = to),
        ("maps_per_entity", r#"add_map("more")"#, 2, |limits, to| limits.maps_per_entity = to as usize),
        ("commands_per_tick", r#"add_map("more")"#, 3, |limits, to| limits.commands_per_tick = to as usize),
        ("deliveries_per_tick", r#"emit(event: "go", after: 9)"#, 3, |limits, to| {
            limits.deliveries_per_tick = to as usize;
        }),
        ("deliveries_per_tick", r#"emit(event: "go", to: everyone)"#, 9, |limits, to| {
            limits.deliveries_per_tick = to as usize;
        }),
    ];
    for (name, call, needed, set) in cases {
        let mut stage = scene(&format!(
            r#"maps: {{"m": (enter: [{call}], on: [(event: "go")]), "more": ()}}, entities: [(count: 3, maps: "m")]"#
        ));
        set(&mut stage.options.limits, needed);
        stage.play(|game| game.run(2));
        set(&mut stage.options.limits, needed - 1);
        stage.play(|game| {
            let error = game.tick().and_then(|()| game.tick()).unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("the game went past the limit `{name}`, which is {}", needed - 1)
            );
        });
    }
}

#[test]
fn only_self_caused_steps_are_bounded() {
    crate::harness::map(
        r#"(on: [(event: "go", do: [grow(a: 1)]), (event: "ping", do: [grow(b: 1), emit("ping")])])"#,
    )
    .play(|game| {
        game.hear("ping");
        (0..500).for_each(|_| _ = game.hear("go"));
        game.run(1);
        let stats = game.get::<crate::game::Stats>("me");
        assert_eq!(
            (stats.a, stats.b),
            (500.0, 1.0 + 128.0 + 1.0),
            "the stimulus, the steps allowed, and the one too many"
        );
        assert_eq!(
            Vec::from_iter(game.report().loops.iter().map(|cut| (cut.node.as_str(), cut.count))),
            [("m", 1)]
        );
    });
}

#[test]
fn the_host_cannot_spawn_past_the_limit_either() {
    let mut options = becs_core::Options::default();
    options.limits.entities = 1;
    let mut simulation = Simulation::new(crate::game::registry(), options);
    simulation.load(&Scene::from_ron(r#"(prefabs: {"stone": ()})"#).unwrap()).unwrap();
    simulation.spawn("stone").unwrap();
    let error = simulation.spawn("stone").unwrap_err();
    assert_eq!(error.message(), "the game went past the limit `entities`, which is 1");
    assert_eq!(simulation.world().len(), 1);
}

#[test]
fn a_chain_of_exactly_as_many_steps_as_are_allowed_is_no_loop() {
    let mut stage = crate::harness::map(
        r#"(states: [(name: "a", on: [(to: "b")]), (name: "b", on: [(to: "c")]), (name: "c", update: [grow()])])"#,
    );
    for (allowed, loops) in [(2, 0), (1, 1)] {
        stage.options.limits.steps_per_stimulus = allowed;
        stage.play(|game| {
            game.run(1);
            assert_eq!(game.report().loops.len(), loops);
        });
    }
}
