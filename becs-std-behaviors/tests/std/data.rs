//! Fields, time, chance, spawning, sound and control.

use becs_std_behaviors::{Angle, Collider, Counter, Health, Position, Velocity};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, leaves, listen, load, names, play, run, solo};

#[test]
fn add_stops_at_its_limit_and_compare_sees_it() {
    let scene = solo(
        r#""Health": ()"#,
        r#"states: [
            (name: "bleeding", update: [add(field: "Health.current", amount: -30, min: 0)],
             on: [(when: compare(field: "Health.current", at_most: 0), to: "dead")]),
            (name: "dead")]"#,
    );
    assert_eq!(leaves(&play(&scene, 4), "it"), ["bleeding"]);
    let game = play(&scene, 5);
    assert_eq!((get::<Health>(&game, "it").current, leaves(&game, "it")), (0.0, vec!["dead"]));
}

#[test]
fn a_spawn_gets_its_place_and_its_fields() {
    let game = play(
        r#"(maps: {"gun": (enter: [spawn(prefab: "shot", at: field("Position"), offset: (1, 0), set: {"Velocity.x": 7})])},
            prefabs: {"shot": (components: {"Position": (0, 0), "Velocity": (0, 2)})},
            entities: [(components: {"Position": (3, 4)}, maps: ["gun"])])"#,
        1,
    );
    let shots: Vec<_> =
        game.world().query::<(&Position, &Velocity)>().iter().map(|(p, v)| (p.0, v.0)).collect();
    assert_eq!(shots, [(Vec3::new(4.0, 4.0, 0.0), Vec3::new(7.0, 2.0, 0.0))]);
}

#[test]
fn add_works_per_second_on_vectors_and_saturates_whole_numbers() {
    let game = play(
        &solo(
            r#""Position": (0, 0), "Health": (current: 3), "Angle": 10, "Collider": ()"#,
            r#"enter: [add(field: "Angle", amount: field("Health.current"), factor: -2)],
               update: [add(field: "Position", amount: (2, 8), per_second: true, max: (9, 3)),
                        add(field: "Collider.mask", amount: 9223372036854775807),
                        add(field: "Collider.layers", amount: -1)]"#,
        ),
        30,
    );
    assert_near(get::<Position>(&game, "it").0, [1.0, 3.0, 0.0], 1e-5);
    let collider = get::<Collider>(&game, "it");
    assert_eq!((get::<Angle>(&game, "it").0, collider.mask, collider.layers), (4.0, u32::MAX, 0));
}

#[test]
fn compare_has_every_test_and_kind() {
    for (test, holds) in [
        (r#"field: "Angle", equals: 0.1"#, true),
        (r#"field: "Angle", above: 0.1"#, false),
        (r#"field: "Angle", at_most: 0.1, at_least: 0.1"#, true),
        (r#"field: "Angle", above: 0, below: 0.1"#, false),
        (r#"field: "Angle", below: field("Collider.layers")"#, true),
        (r#"field: "Collider.layers", at_least: 1.2"#, false),
        (r#"field: "Collider.layers", not_equals: 1"#, false),
        (r#"field: "Collider.size", equals: (1, 2)"#, true),
        (r#""Collider.enabled""#, true),
        (r#""Collider.solid""#, false),
        (r#"field: "Collider.solid", equals: false"#, true),
    ] {
        let scene = solo(r#""Angle": 0.1, "Collider": (size: (1, 2))"#, &format!("when: compare({test})"));
        assert_eq!(!leaves(&play(&scene, 1), "it").is_empty(), holds, "{test}");
    }
}

#[test]
fn value_scores_a_number_a_bool_and_a_length() {
    let choice = |angle: f32, solid: bool| {
        let scene = solo(
            &format!(r#""Angle": {angle}, "Collider": (size: (0.3, 0.4), solid: {solid})"#),
            r#"utility: [(name: "number", consider: [(input: value("Angle"))]),
                         (name: "length", consider: [(input: value("Collider.size"))]),
                         (name: "bool", consider: [(input: value("Collider.solid"))])]"#,
        );
        leaves(&play(&scene, 1), "it")[0]
    };
    assert_eq!([choice(0.49, false), choice(0.51, false), choice(0.9, true)], ["length", "number", "bool"]);
}

#[test]
fn wait_counts_ticks_fail_falls_back_and_idle_never_ends() {
    let mut game = load(&solo(
        "",
        r#"sequence: [(update: [wait(0.5)]), (enter: [sound("a")], update: [wait(0)]),
                      (fallback: [(update: [fail()]), (enter: [sound(name: "b", pitch: 2)], update: [idle()])]),
                      (enter: [sound("never")])]"#,
    ));
    let heard: Vec<_> =
        listen(&mut game, 99).iter().map(|(tick, sound)| (*tick, sound.name.as_str(), sound.pitch)).collect();
    assert_eq!(heard, [(30, "a", 1.0), (32, "b", 2.0)]);
}

#[test]
fn a_random_wait_takes_every_length_in_its_range() {
    let mut game =
        load(&solo("", r#"repeat: true, enter: [sound("a")], update: [wait(seconds: 0.05, up_to: 0.1)]"#));
    let gaps: std::collections::BTreeSet<_> =
        listen(&mut game, 500).windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert_eq!(Vec::from_iter(gaps), [3, 4, 5, 6]);
}

#[test]
fn chance_holds_as_often_as_it_should() {
    for (probability, expected) in [(0.0, 0..=0), (0.25, 430..=570), (1.0, 2000..=2000)] {
        let mut game = load(&solo("", &format!(r#"on: [(when: chance({probability}), do: [sound("a")])]"#)));
        let count = listen(&mut game, 2000).len();
        assert!(expected.contains(&count), "{count} times at {probability}");
    }
}

#[test]
fn an_owned_spawn_leaves_with_its_node() {
    let scene = r#"(maps: {"m": (sequence: [(enter: [spawn(prefab: "p", owned: true), spawn("p")], update: [wait(0.1)]), (update: [idle()])])},
                    prefabs: {"p": ()}, entities: [(maps: ["m"])])"#;
    assert_eq!((play(scene, 6).world().len(), play(scene, 7).world().len()), (3, 2));
}

#[test]
fn components_are_inserted_and_removed() {
    let scene = solo(
        r#""Angle": 1"#,
        r#"enter: [insert(components: {"Health": (max: 5), "Position": (1, 2)}), remove("Angle")]"#,
    );
    let game = play(&scene, 1);
    assert_eq!(get::<Health>(&game, "it"), Health::of(100.0, 5.0));
    assert_eq!(get::<Position>(&game, "it").0, Vec3::new(1.0, 2.0, 0.0));
    assert!(!game.world().satisfies::<&Angle>(game.entity("it").unwrap()));
}

/// What a clock sounds in 12 ticks, if another entity makes one call in tick 3 and one in tick 6.
fn clock_under(first: &str, second: &str) -> String {
    let mut game = load(&format!(
        r#"(maps: {{
            "clock": (group: "world", parallel: [
                (name: "hand", enter: [sound("(")], update: [sound(".")], exit: [sound(")")])]),
            "boss": (on: [(after: 0.05, do: [{first}]), (after: 0.1, do: [{second}])]),
        }}, entities: [(name: "it", maps: ["clock"]), (maps: ["boss"])])"#
    ));
    names(&listen(&mut game, 12)).concat()
}

#[test]
fn nodes_groups_and_maps_are_controlled_from_another_entity() {
    let node = |verb: &str| format!(r#"{verb}(node: "hand", of: "it")"#);
    let map = |verb: &str| format!(r#"{verb}(map: "clock", of: "it")"#);
    assert_eq!(clock_under("", ""), "(............");
    assert_eq!(clock_under(&node("pause"), &node("resume")), "(.........");
    assert_eq!(clock_under(r#"pause_group("world")"#, r#"resume_group("world")"#), "(.........");
    assert_eq!(clock_under(&node("restart"), ""), "(....)(........");
    assert_eq!(clock_under(&node("switch_off"), &node("switch_on")), "(....)(.....");
    assert_eq!(clock_under(&map("remove_map"), &map("add_map")), "(....)(.....");
    assert_eq!(clock_under(r#"despawn("it")"#, &node("resume")), "(....)");
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused(
        r#""Health": ()"#,
        &[
            (r#"enter: [set(field: "Health.current", to: true)]"#, "holds a number"),
            (r#"enter: [add(field: "Health.current", min: 2, max: 1)]"#, "`min` (2) is more than `max` (1)"),
            (r#"enter: [add("Collider.solid")]"#, "cannot be added to"),
            (r#"enter: [add(field: "Collider.mask", per_second: true)]"#, "a whole number cannot"),
            (r#"when: compare("Health.current")"#, "give `equals`"),
            (r#"when: compare(field: "Position", above: 1)"#, "only `equals` and `not_equals`"),
            ("when: chance(1.5)", "from 0 to 1"),
            ("update: [wait(-1)]", "cannot be negative"),
            ("update: [wait(seconds: 2, up_to: 1)]", "`up_to` is less"),
            (r#"enter: [sound(name: "a", pitch: 0)]"#, "more than 0"),
            (r#"enter: [insert(components: {"Helth": ()})]"#, "Health"),
            (r#"enter: [insert(components: {"Health": (max: -1)})]"#, "`max` cannot be negative"),
        ],
    );
    for (args, cause) in
        [("offset: (1, 1)", "needs an `at`"), (r#"set: {"Angle": true}"#, "`Angle` holds a number")]
    {
        let error = crate::support::error(&format!(
            r#"(maps: {{"m": (enter: [spawn(prefab: "p", {args})])}}, prefabs: {{"p": ()}})"#
        ));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_spawner_relates_to_and_keeps_what_it_spawns() {
    let mut game = load(
        r#"(
        relations: {"brood": ()},
        maps: {
            "hen": (on: [(when: not(related(relation: "brood", member: field("Instigator.entity"))), do: [
                spawn(prefab: "chick", components: {"Counter": 0}, set: {"Counter": 4}, join: "brood", store: "Instigator.entity"),
            ])]),
            "chick": (on: [(after: 0.1, do: [unrelate("brood")])]),
        },
        prefabs: {"chick": (supplied: "Counter", maps: "chick")},
        entities: [(name: "hen", components: {"Instigator": ()}, maps: "hen")],
    )"#,
    );
    run(&mut game, 5);
    let brood = Vec::from_iter(game.relations().members("brood".into(), game.entity("hen").unwrap()));
    assert_eq!((brood.len(), game.world().get::<&Counter>(brood[0]).unwrap().0), (1, 4));
    run(&mut game, 5);
    assert_eq!((game.world().len(), game.report().dropped), (3, Vec::new()));
}

#[test]
fn a_utility_choice_can_count_members_and_join() {
    let game = play(
        r#"(
        relations: {"squad": ()},
        maps: {"recruit": (utility: [(
            target: nearest(tag: "chief"),
            consider: [(input: count_members(relation: "squad", of: target), range: (9, 0))],
            enter: [relate("squad")],
        )])},
        prefabs: {"chief": (components: {"Position": (0, 0), "Tags": ["chief"]})},
        entities: [
            (name: "big", prefab: "chief"), (name: "small", prefab: "chief"), (count: 3, relations: {"squad": "big"}),
            (name: "me", components: {"Position": (0, 0)}, maps: "recruit"),
        ],
    )"#,
        1,
    );
    assert_eq!(game.relations().owner("squad".into(), game.entity("me").unwrap()), game.entity("small"));
}
