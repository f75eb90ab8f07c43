//! What would be lost without a word is reported: at load if it can be known then, and otherwise in the report.

use becs_core::{
    Commands, Error, Event, Limit, PrefabName, Registry, ResMut, Simulation, SpawnField, TickError,
};

use crate::game::{Health, Hit, Journal, Stats, arguments};
use crate::harness::{Stage, map, scene};

arguments! { Armed { prefab: PrefabName, field: SpawnField } }

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("armed", |(): (), args: &Armed, mut commands: Commands| {
        _ = commands.spawn(args.prefab).set(args.field, 1)
    })?;
    registry.behavior("stray", |me: becs_core::Entity, mut commands: Commands| {
        commands.spawn("ghost".into());
        commands.add_map(me, "haunt".into());
    })?;
    registry.behavior("ouch", |(): (), _: Event<Hit>| ())?;
    registry.behavior("maybe", |(): (), _: Option<Event<Hit>>| ())?;
    registry.behavior("hand_in", |_: &Stats, _: ResMut<Journal>| ())?;
    registry.behavior("bank", |_: &mut Stats, _: ResMut<Journal>| ())?;
    Ok(())
}

fn warnings(stage: Stage) -> Vec<String> {
    let Stage { scene, registry, options } = stage.with(register);
    Simulation::new(registry, options)
        .load(&scene)
        .unwrap()
        .iter()
        .map(|warning| warning.message().to_owned())
        .collect()
}

#[track_caller]
fn check(words: &str, warned: &[&str], clean: &[&str]) {
    for text in warned {
        let found = warnings(map(text));
        assert!(matches!(&found[..], [only] if only.contains(words)), "{text}: {found:?}");
    }
    clean.iter().for_each(|text| assert_eq!(warnings(map(text)), [""; 0], "{text}"));
}

#[test]
fn a_handler_that_is_always_shadowed_is_a_warning() {
    check(
        "never runs",
        &[
            r#"(on: [(event: "go"), (event: "go", when: positive("Health"))])"#,
            r#"(on: [(event: "*"), (event: "go")])"#,
            r#"(on: [(event: "go"), (event: "back"), (event: ["go", "back"])])"#,
            r#"(on: [(event: "go", when: positive("Health")), (event: "go", when: positive("Health"))])"#,
            r#"(states: [(on: [(after: 1, to: "b"), (after: 1, do: [say("x")])]), (name: "b")])"#,
            r#"(states: [(on: [(to: "b"), (when: positive("Health"), to: "b")]), (name: "b")])"#,
            r#"(on: [(done: "self"), (done: "self")])"#,
        ],
        &[
            r#"(on: [(event: "go", when: positive("Health")), (event: "go")])"#,
            r#"(on: [(event: "go"), (event: ["go", "back"]), (event: "*")])"#,
            r#"(on: [(after: 1, do: [say("x")]), (after: 1, do: [say("y")])])"#,
            r#"(states: [(on: [(event: "go", to: "b"), (event: "go")]), (name: "b", when: positive("Health"))])"#,
        ],
    );
}

#[test]
fn reading_an_event_that_never_comes_is_a_warning() {
    check(
        "reads an event",
        &[
            "(update: [ouch()])",
            r#"(late_update: [show(field("event.amount"))])"#,
            "(on: [(after: 1, do: [ouch()])])",
            r#"(on: [(event: "go", do: [ouch()])])"#,
        ],
        &["(update: [maybe()])", "(enter: [ouch()])", r#"(on: [(event: "*", do: [ouch()])])"#],
    );
}

#[test]
fn a_queued_call_that_is_overtaken_is_a_warning() {
    check(
        "at the end of the phase",
        &[
            r#"(states: [(exit: [hand_in()], on: [(after: 0, to: "b")]), (name: "b", enter: [grow(a: 1)])])"#,
            r#"(sequence: [(exit: [hand_in()]), (enter: [grow(a: 1)])])"#,
            r#"(enter: [hand_in(), grow(a: 1)])"#,
            r#"(states: [(enter: [bank()], on: [(when: positive("Stats.a"), to: "b")]), (name: "b")])"#,
            r#"(enter: [bank()], fallback: [(when: positive("Stats.a")), ()])"#,
            r#"(states: [(on: [(after: 0, do: [bank()], to: "b")]), (name: "b", enter: [show(field("Stats.a"))])])"#,
        ],
        &[
            r#"(enter: [grow(a: 1), hand_in()])"#,
            r#"(states: [(exit: [hand_in()], on: [(after: 0, to: "b")]), (name: "b", update: [grow(a: 1)])])"#,
            r#"(update: [hand_in(), grow(a: 1)])"#,
        ],
    );
}

#[test]
fn a_field_that_a_spawn_lacks_is_a_warning_and_is_counted() {
    let text = r#"maps: {"m": (update: [armed(prefab: "bare", field: "Health"), stray()])}, prefabs: {"bare": ()}, entities: [(maps: "m")]"#;
    assert_eq!(warnings(scene(text)), ["`armed` cannot set `Health`: the prefab `bare` has no `Health`"]);
    scene(text).with(register).play(|game| {
        game.run(2);
        assert_eq!(
            Vec::from_iter(game.report().dropped.iter().map(ToString::to_string)),
            [
                "there is no prefab `ghost` to spawn (2 times, first for #0)",
                "there is no map `haunt` to add (2 times, first for #0)",
                "a new `bare` has no `Health` to set (2 times, first for #0)",
            ]
        );
    });
}

#[test]
fn a_supplied_component_needs_no_placeholder_and_must_come() {
    let text = r#"maps: {"m": (update: [grow(a: 1)]), "hen": (enter: [hatch("chick")])},
        prefabs: {"chick": (components: {"Health": 1}, supplied: "Stats", maps: "m")}, entities: [(maps: "hen")]"#;
    assert_eq!(warnings(scene(text)), [""; 0]);
    scene(text).play(|game| {
        let prefab = game.prefab_name("chick").unwrap();
        assert!(game.spawn("chick").unwrap_err().message().contains("supplied with `Stats`"));
        assert!(game.spawn_with(prefab, (Health(2.0),)).is_err() && game.world().len() == 1);
        let chick = game.spawn_with(prefab, (Stats { a: 5.0, b: 0.0 }, Health(2.0))).unwrap();
        game.run(1);
        assert_eq!(
            game.world()
                .query_one::<(&Stats, &Health)>(chick)
                .get()
                .map(|(stats, health)| (stats.a, health.0))
                .unwrap(),
            (6.0, 2.0)
        );
        assert_eq!(game.prefab_of(chick), Some(prefab));
        assert_eq!(game.report().dropped[0].cause.to_string(), "a new `chick` was not supplied with `Stats`");
        let bare = becs_core::Scene::from_ron(r#"(entities: [(prefab: "chick")])"#).unwrap();
        assert!(game.load(&bare).unwrap_err().message().contains("must be given `Stats`"));
    });
}

#[test]
fn a_broadcast_counts_only_those_who_can_hear_it() {
    for (most, is_allowed) in [(15, true), (14, false)] {
        let mut stage = scene(
            r#"maps: {"crier": (enter: [emit(event: "go", to: everyone)]), "ear": (on: [(event: "go")]), "deaf": (on: [(event: "back")])},
            entities: [(count: 5, maps: "crier"), (count: 3, maps: ["deaf", "ear"]), (count: 100, maps: "deaf"), (count: 100)]"#,
        );
        stage.options.limits.deliveries_per_tick = most;
        stage.play(|game| {
            game.run(1);
            assert_eq!(
                matches!(game.tick(), Err(TickError::Limit { limit: Limit::DeliveriesPerTick, .. })),
                !is_allowed
            );
        });
    }
}
