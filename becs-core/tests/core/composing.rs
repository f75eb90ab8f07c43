//! Includes, overrides and prefabs, and one scene in every form.

use becs_core::{Call, Format, Handler, Limits, Node, Rule, Scene};

use crate::game::{self, Grow, Health, Stats, Text, Work};
use crate::harness::{map, scene};

#[test]
fn an_included_map_comes_first_and_can_use_the_nodes_around_it() {
    scene(
        r#"maps: {
            "swim": (update: [say("inner")], on: [(event: "go", to: "land")]),
            "m": (states: [(include: "swim", update: [say("outer")]), (@land, on: [(event: "back", to: "swim")])]),
        },
        entities: [(name: "me", prefab: "actor", maps: "m")]"#,
    )
    .play(|game| {
        game.tells(&["inner outer"]);
        game.hear("go").tells(&["+land"]);
        game.hear("back").tells(&["-land inner outer"]);
    });
}

#[test]
fn an_override_changes_only_the_written_arguments_of_its_own_users() {
    scene(
        r#"maps: {
            "base": (states: [(name: "alive", states: [(name: "chase", update: [grow(a: 1, b: 2)])])]),
            "fast": (include: "base", with: {"alive/chase": [grow(a: 6)]}),
        },
        prefabs: {"big": (prefab: "actor", maps: "fast", with: {"chase": [grow(b: 7)]})},
        entities: [
            (name: "plain", prefab: "actor", maps: "base"),
            (name: "included", prefab: "actor", maps: "fast"),
            (name: "prefab", prefab: "big"),
            (name: "entity", prefab: "big", with: {"chase": [grow(a: 8)]}),
        ]"#,
    )
    .play(|game| {
        game.run(1);
        let stats = ["plain", "included", "prefab", "entity"].map(|name| game.get::<Stats>(name));
        assert_eq!(stats.map(|stats| (stats.a, stats.b)), [(1.0, 2.0), (6.0, 2.0), (6.0, 7.0), (8.0, 7.0)]);
    });
}

#[test]
fn overrides_that_differ_only_in_the_kind_of_a_value_share_no_variant() {
    scene(
        r#"maps: {"m": (enter: [show(value: 5)])},
        entities: [
            (name: "number", prefab: "actor", maps: "m", with: {"m": [show(value: 0)]}),
            (name: "nobody", prefab: "actor", maps: "m", with: {"m": [show(value: None)]}),
        ]"#,
    )
    .play(|game| {
        game.run(1);
        assert_eq!([game.said("number"), game.said("nobody")], ["0", "Entity(None)"]);
    });
}

#[test]
fn a_bulk_spawn_draws_seeded_values_over_its_prefab() {
    let totals = [1, 1, 2].map(|seed| {
        let total = std::cell::Cell::new(0.0);
        scene(&format!(
            r#"seed: {seed}, prefabs: {{"base": (components: {{"Stats": (a: 1, b: 2), "Health": 0}})}},
            entities: [(count: 1000, prefab: "base", components: {{"Stats": (b: 3)}}, set: {{"Health": random(10, 20)}})]"#
        ))
        .play(|game| {
            let mut all = game.world().query::<(&Stats, &Health)>();
            let is_right = |(stats, health): &(&Stats, &Health)| {
                (stats.a, stats.b) == (1.0, 3.0) && (10.0..=20.0).contains(&health.0)
            };
            total.set(all.iter().filter(is_right).map(|(_, health)| health.0).sum());
        });
        // The sum's standard deviation is 91.
        assert!((14_600.0..15_400.0).contains(&total.get()), "{}", total.get());
        total.get()
    });
    assert!(totals[0] == totals[1] && totals[0] != totals[2]);
}

const DOG: &str = r#"(late_update: [grow(a: 0.1)], states: [
    (name: "alive", on: [(after: 0.7, do: [say("é \"old\"")], to: "dead")], reflexes: [
        (name: "bite", when: not(positive("Stats.b")), repeat: true, sequence: [
            (update: [work(2)]), (enter: [set(field: "Health", to: random(0, 9))], update: [work(1)]),
        ]),
    ]),
    (name: "dead"),
])"#;

#[test]
fn the_builder_makes_the_same_map_as_the_file() -> Result<(), becs_core::Error> {
    let registry = game::registry();
    let work = |ticks| registry.call(game::work, Work { ticks, fail: false });
    let roll: Call = r#"set(field: "Health", to: random(0, 9))"#.parse()?;
    let bite = Node::named("bite")
        .when(!r#"positive("Stats.b")"#.parse::<Call>()?)
        .repeat()
        .rule(Rule::Sequence, [Node::new().update(work(2)?), Node::new().enter(roll).update(work(1)?)]);
    let last_words = registry.call(game::say, Text { text: "é \"old\"".into() })?;
    let alive =
        Node::named("alive").on(Handler::after(0.7).call(last_words).to("dead")).rule(Rule::Reflexes, [bite]);
    let mut built = map("()");
    *built.scene.maps.get_mut("m").unwrap() = Node::new()
        .late_update(registry.call(game::grow, Grow { a: 0.1, b: 0.0 })?)
        .rule(Rule::States, [alive, Node::named("dead")]);

    for ticks in [4, 10] {
        assert_eq!(built.play(|game| game.run(ticks)), map(DOG).play(|game| game.run(ticks)));
    }
    assert_ne!(
        built.play(|game| game.run(4)),
        map(&DOG.replace("work(2)", "work(3)")).play(|game| game.run(4))
    );
    Ok(())
}

#[test]
fn ron_to_json_to_ron_keeps_the_hash() {
    let mut stage = scene(&format!(
        r#"seed: 18446744073709551615, maps: {{"m": {DOG}}},
        entities: [(count: 5, prefab: "actor", maps: "m", set: {{"Stats.a": random(-1, 1e-3)}}),
                   (prefab: "actor", maps: "m", with: {{"bite": [work(3), positive("Stats.a")]}})]"#
    ));
    let hash = stage.play(|game| game.run(9));
    for format in [Format::Json, Format::Ron] {
        let text = stage.scene.to_text(format).unwrap();
        stage.scene = Scene::parse("converted", &text, format, &Limits::default()).unwrap();
        assert_eq!(stage.play(|game| game.run(9)), hash, "{text}");
    }
}
