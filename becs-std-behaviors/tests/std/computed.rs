//! The standard behaviors with computed arguments.

use becs_core::{Datum, Options, Random, Role};
use becs_std_behaviors::{Color, Position, Tint, Velocity};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, leaves, load, load_with, play, run, solo};

#[test]
fn every_numeric_argument_can_be_computed() {
    let registry = becs_std_behaviors::registry();
    let mut count = 0;
    // A board is laid out at load.
    for entry in registry.entries().iter().filter(|entry| entry.role.is_function() && entry.name != "board") {
        for (key, _) in
            registry.defaults(entry).iter().filter(|(_, default)| default.to_string().parse::<f64>().is_ok())
        {
            let call = format!(r#"{}({key}: expr("Age + 1"))"#, entry.name);
            let map = match entry.role {
                Role::Behavior => format!("update: [{call}]"),
                Role::Condition => format!("when: {call}"),
                Role::Finder => format!("target: {call}"),
                _ => format!("utility: [(consider: [(input: {call})])]"),
            };
            let scene = becs_core::Scene::from_ron(&solo("", &map)).unwrap();
            // What else the call needs is asked for only after its given members are read.
            let error = becs_core::Simulation::new(registry.clone(), Options::default()).load(&scene).err();
            let column = error.as_ref().map(|error| error.location().unwrap().column);
            assert_ne!(column, solo("", &map).find("expr").map(|at| at + 1), "{call}: {error:?}");
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_range_a_speed_and_a_limit_follow_their_fields() {
    let scene = r#"(
        declare: (components: {"Hunter": (sight: 1, pace: 2)}),
        maps: {"hunt": (update: [calc("Hunter.sight += 1")], parallel: [(
            name: "chase", target: nearest(tag: "prey", within: field("Hunter.sight")),
            update: [approach(speed: expr("Hunter.pace * count_near('prey')")), accelerate(max: (field("Hunter.sight"), 9, 9))],
        )])},
        entities: [
            (name: "it", components: {"Position": (0, 0), "Velocity": (0, 0), "Hunter": ()}, maps: "hunt"),
            (count: 3, components: {"Position": (3.5, 0), "Tags": ["prey"]}),
        ],
    )"#;
    assert_eq!([3, 4, 9].map(|ticks| get::<Velocity>(&play(scene, ticks), "it").0.x), [0.0, 5.0, 6.0]);
}

#[test]
fn spawn_makes_as_many_as_its_count_and_each_has_its_own_values() {
    let game = play(
        r#"(
            prefabs: {"seed": (components: {"Position": (0, 0), "Tint": "white"})},
            maps: {"sow": (enter: [spawn(prefab: "seed", count: field("Counter"), at: expr("(index * 2, random())"), set: {"Tint": "red"})])},
            entities: [(components: {"Counter": 3}, maps: "sow"), (components: {"Counter": 0}, maps: "sow")],
        )"#,
        1,
    );
    let mut seeds =
        Vec::from_iter(game.world().query::<(&Position, &Tint)>().iter().map(|(at, tint)| (at.0, tint.0)));
    seeds.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
    assert_eq!(
        Vec::from_iter(seeds.iter().map(|seed| (seed.0.x, seed.1))),
        [0.0, 2.0, 4.0].map(|x| (x, Color::new(1.0, 0.0, 0.0, 1.0)))
    );
    assert!(seeds[0].0.y != seeds[1].0.y && seeds[1].0.y != seeds[2].0.y);
}

#[test]
fn a_color_can_be_named_wherever_it_is_set() {
    let calls = [
        r#"set(field: "Tint", to: "lime")"#,
        r##"tween(field: "Tint", to: "#0f0", seconds: 0)"##,
        r#"calc("Tint = if(time < 9, 'lime', 'red')")"#,
    ];
    for call in calls {
        let game = play(&solo(r#""Tint": "blue""#, &format!("update: [{call}]")), 1);
        assert_eq!(get::<Tint>(&game, "it").0, Color::new(0.0, 1.0, 0.0, 1.0), "{call}");
    }
    assert_refused(
        r#""Tint": "blue""#,
        &[(r#"update: [set(field: "Tint", to: "lyme")]"#, "`lyme` is not a color")],
    );
}

#[test]
fn a_patrol_with_laps_starts_at_its_first_point_and_ends_at_its_last() {
    let map = r#"late_update: [integrate()], sequence: [
        (name: "round", update: [patrol(points: [(2, 0), (0, 0)], speed: 60, laps: 2)]), (name: "rest", update: [idle()]),
    ]"#;
    let mut game = load(&solo(r#""Position": (0, 0), "Velocity": (0, 0)"#, map));
    let mut way = Vec::new();
    for _ in 0..20 {
        run(&mut game, 1);
        way.push(get::<Position>(&game, "it").0.x.round());
    }
    way.dedup();
    assert_eq!((way, leaves(&game, "it")), (vec![1.0, 2.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0], vec!["rest"]));
}

#[test]
fn thrust_follows_the_angle_or_the_rotation() {
    for (facing, expected) in
        [(r#""Angle": 1.5707964"#, Vec3::Y), (r#""Rotation": (0, 0, 0, 1)"#, Vec3::NEG_Z)]
    {
        let game = play(&solo(&format!(r#""Velocity": (0, 0), {facing}"#), "update: [thrust(3)]"), 20);
        assert_near(get::<Velocity>(&game, "it").0, expected, 1e-5);
    }
}

/// The executor runs these three as formulas, and the reference calls the functions.
#[test]
fn set_add_and_compare_give_the_same_bits_on_strips() {
    const FIELDS: [&str; 9] =
        ["Age", "Own.n", "Own.d", "Counter", "Layer", "Position", "Own.flat", "Tint", "Position.y"];
    let (mut random, mut fast) = (Random::new(1), 0);
    let mut pick = |items: &[&str]| items[random.below(items.len() as u64) as usize].to_owned();
    for _ in 0..400 {
        let field = pick(&FIELDS);
        let is_vector = ["Position", "Own.flat", "Tint"].contains(&field.as_str());
        let numbers = [
            "0",
            "2",
            "-40000",
            "0.1",
            "-2.5",
            "1e38",
            r#"field("Own.n")"#,
            r#"field("Own.d")"#,
            r#"field("Counter")"#,
            r#"expr("Age / 3")"#,
        ];
        let vectors = [
            "(0.1, -3)",
            "(1, 2, 0.3)",
            r#"field("Own.flat")"#,
            r#"field("Position")"#,
            r#"expr("Position.zx * 0.7")"#,
        ];
        let bounds = if is_vector { &vectors[..] } else { &numbers };
        let [to, amount, limit] = [(); 3].map(|()| pick(&[bounds, &numbers].concat()));
        let more = pick(&[
            "",
            &format!(", min: {limit}"),
            &format!(", max: {limit}"),
            if field == "Counter" || field == "Layer" { "" } else { ", per_second: true" },
        ]);
        let test = pick(
            &["equals", "not_equals", "at_least", "at_most", "above", "below"]
                [..if is_vector { 2 } else { 6 }],
        );
        let scene = format!(
            r#"(
                declare: (components: {{"Own": (n: 0.1, d: double(0.1), flat: (0.1, -3), hits: int(0))}}),
                maps: {{"m": (parallel: [
                    (when: compare(field: "{field}", {test}: {}), update: [add("Own.hits")]),
                    (update: [add(field: "{field}", amount: {amount}, factor: {}{more})]),
                    (when: chance(0.3), update: [set(field: "{field}", to: {to})]),
                    (update: [idle()]),
                ])}},
                entities: [(count: 40, maps: "m", set: {{"Position": random((-1, -1, -1), (1, 1, 1)), "Counter": random(-3, 3)}},
                    components: {{"Own": (), "Age": 0.1, "Counter": 0, "Layer": 2, "Position": (0, 0), "Tint": "tan"}})],
            )"#,
            pick(bounds),
            pick(&numbers),
        );
        let [called, stripped] = [true, false].map(|reference| {
            let mut options = Options::default();
            options.reference = reference;
            let mut game = load_with(&scene, options);
            run(&mut game, 3);
            fast += usize::from(game.fast_paths().contains(&("STAND_IN", true)));
            let mut entities = Vec::from_iter(game.world().iter().map(|entity| entity.entity()));
            entities.sort();
            let values = entities
                .iter()
                .map(|&entity| [&field, "Own.hits"].map(|path| game.field(entity, path).unwrap()));
            format!("{:?}", values.collect::<Vec<[Datum; 2]>>())
        });
        assert!(called == stripped, "{scene}\n{called}\n{stripped}");
    }
    assert!(fast > 350, "{fast}");
}
