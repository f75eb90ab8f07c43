//! Curves, tweens, fades and flips.

use std::collections::BTreeMap;

use becs_core::{Data, Simulation};
use becs_std_behaviors::calls::Ease;
use becs_std_behaviors::{Collider, Health, Opacity, Position, Scale};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, leaves, listen, load, play, run, solo};

/// Each family's value a quarter of the way in, from Penner's formulas as d3 adjusts them.
const FAMILIES: [(&str, f64); 10] = [
    ("quad", 0.0625),
    ("cubic", 0.015625),
    ("quart", 0.00390625),
    ("quint", 0.0009765625),
    ("sin", 0.0761205),
    ("exp", 0.0045522),
    ("circle", 0.0317542),
    ("back", -0.0641366),
    ("elastic", -0.0045522),
    ("bounce", 0.02734375),
];

fn ease(written: &str) -> Ease {
    Data::from_ron(written).unwrap().parse().unwrap()
}

fn x(game: &Simulation) -> f32 {
    get::<Position>(game, "it").0.x
}

/// x after each of the first ticks of a tween.
fn track(args: &str, ticks: u32) -> Vec<f32> {
    let mut game =
        load(&solo(r#""Position": (1, 0)"#, &format!(r#"update: [tween(field: "Position.x", {args})]"#)));
    (0..ticks).map(|_| (run(&mut game, 1), x(&game)).1).collect()
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_curves_match_d3() {
    #[derive(serde::Deserialize)]
    struct Reference {
        #[serde(rename = "source")]
        _source: String,
        curves: BTreeMap<String, Vec<f64>>,
    }

    let root =
        std::env::var_os("BECS_TEST_DATA").expect("set BECS_TEST_DATA to the folder of the public data");
    let path = std::path::Path::new(&root).join("easing-d3.json");
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("BECS_TEST_DATA lacks `easing-d3.json`: {}: {error}", path.display()));
    let Reference { curves, .. } = Data::from_json(&text).unwrap().parse().unwrap();
    assert_eq!(curves.len(), 31);
    for (name, values) in curves {
        let curve = ease(&name.replace("In", "_in").replace("Out", "_out"));
        assert_eq!(values.len(), 101);
        for (step, expected) in values.into_iter().enumerate() {
            let found = curve.at(step as f64 / 100.0);
            assert!((found - expected).abs() < 1e-5, "{name} at {step}%: {found} is not {expected}");
        }
    }
}

#[test]
fn every_curve_has_its_shape_and_exact_ends() {
    for (family, value) in FAMILIES {
        let points = [
            ("in", 0.25, value),
            ("out", 0.75, 1.0 - value),
            ("in_out", 0.125, value / 2.0),
            ("in_out", 0.875, 1.0 - value / 2.0),
        ];
        for (form, time, expected) in points {
            let name = format!("{family}_{form}");
            assert!((ease(&name).at(time) - expected).abs() < 1e-6, "{name} at {time}");
            assert_eq!(
                [-1.0, 0.0, 1.0, 2.0].map(|time| ease(&name).at(time)),
                [0.0, 0.0, 1.0, 1.0],
                "{name}"
            );
            let there_and_back =
                track(&format!("from: 0.1, to: 0.7, seconds: 0.05, ping_pong: true, ease: {name}"), 6);
            assert_eq!((there_and_back[2], there_and_back[5]), (0.7, 0.1), "{name}");
        }
    }
}

#[test]
fn a_bezier_passes_through_its_own_points() {
    for [x1, y1, x2, y2] in
        [[0.25, 0.1, 0.25, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 2.0, 0.0, -1.0]]
    {
        let curve = ease(&format!("bezier({x1}, {y1}, {x2}, {y2})"));
        for s in (1..50).map(|step| f64::from(step) / 50.0) {
            let point = |one: f64, two: f64| {
                3.0 * (1.0 - s) * (1.0 - s) * s * one + 3.0 * (1.0 - s) * s * s * two + s * s * s
            };
            assert!((curve.at(point(x1, x2)) - point(y1, y2)).abs() < 1e-6, "{curve:?} at {s}");
        }
    }
}

#[test]
fn repeats_and_ping_pong_play_whole_legs() {
    assert_eq!(track("to: 4, seconds: 0.05", 4), [2.0, 3.0, 4.0, 4.0]);
    assert_eq!(
        track("to: 3, relative: true, seconds: 0.05, times: 2", 7),
        [2.0, 3.0, 4.0, 2.0, 3.0, 4.0, 4.0]
    );
    assert_eq!(
        track("to: 10, seconds: 0.05, ease: quad_in, ping_pong: true", 7),
        [2.0, 5.0, 10.0, 5.0, 2.0, 1.0, 1.0]
    );
    assert_eq!(track("to: 4, seconds: 0", 1), [4.0]);
    assert_eq!(track("to: 4, seconds: 0, ping_pong: true, repeat: true", 4), [4.0, 1.0, 4.0, 1.0]);
}

#[test]
fn several_tweens_of_any_kind_run_at_once_each_on_its_own_clock() {
    let scene = solo(
        r#""Position": (0, 0), "Health": (), "Collider": ()"#,
        r#"sequence: [
            (update: [tween(field: "Position", to: (4, 8), seconds: 1),
                      tween(field: "Health.current", to: 0, seconds: 0.5),
                      tween(field: "Collider.layers", to: 9, seconds: 2)]),
            (name: "after", update: [idle()])]"#,
    );
    let game = play(&scene, 15);
    assert_eq!(get::<Position>(&game, "it").0, Vec3::new(1.0, 2.0, 0.0));
    assert_eq!((get::<Health>(&game, "it").current, get::<Collider>(&game, "it").layers), (50.0, 2));
    assert_eq!(
        (leaves(&play(&scene, 120), "it"), leaves(&play(&scene, 121), "it")),
        (vec!["map"], vec!["after"])
    );
}

#[test]
fn a_random_end_is_drawn_once() {
    let path = track("to: random(10, 20), seconds: 0.05", 3);
    assert!(
        (10.0..20.0).contains(&path[2]) && (path[0] - 1.0 - (path[2] - 1.0) / 3.0).abs() < 1e-5,
        "{path:?}"
    );
}

#[test]
fn two_tweens_repeated_ten_thousand_times_keep_time_and_place() {
    let mut game = load(&solo(
        r#""Position": (0.1, 0)"#,
        r#"repeat: true, sequence: [
            (update: [tween(field: "Position.x", to: 0.7, seconds: 0.03, ease: sin_in)]),
            (update: [tween(field: "Position.x", to: 0.1, seconds: 0.05, ease: back_out)])]"#,
    ));
    for round in 0..10_000 {
        run(&mut game, 2);
        assert_eq!(x(&game), 0.7, "round {round}");
        run(&mut game, 3);
        assert_eq!(x(&game), 0.1, "round {round}");
    }
}

#[test]
fn a_ghost_switches_its_collider_at_the_ends_of_its_fade() {
    let mut game = load(&solo(
        r#""Opacity": 1, "Collider": ()"#,
        r#"update: [fade(seconds: 0.5, ping_pong: true, repeat: true)],
           on: [(event: "faded_out", do: [set(field: "Collider.enabled", to: false)]),
                (event: "faded_in", do: [set(field: "Collider.enabled", to: true)])]"#,
    ));
    for (ticks, opacity, is_there) in
        [(15, 0.5, true), (15, 0.0, true), (15, 0.5, false), (15, 1.0, false), (15, 0.5, true)]
    {
        run(&mut game, ticks);
        assert_eq!(
            (get::<Opacity>(&game, "it").0, get::<Collider>(&game, "it").enabled),
            (opacity, is_there)
        );
    }
}

#[test]
fn particles_fade_with_age() {
    let scene = solo(r#""Opacity": 1, "Age": 0"#, "update: [age(), fade_with_age(2)]");
    assert!((get::<Opacity>(&play(&scene, 15), "it").0 - 0.5).abs() < 1e-6);
    assert_eq!(get::<Opacity>(&play(&scene, 45), "it").0, 0.0);
}

#[test]
fn a_flip_changes_its_field_while_edge_on() {
    let mut game = load(&solo(
        r#""Scale": (2, 3, 1), "Health": ()"#,
        r#"update: [flip(field: "Health.max", to: 7, seconds: 0.1)], on: [(event: "flipped", do: [sound("flip")])]"#,
    ));
    let mut after = |ticks| {
        let heard = listen(&mut game, ticks).len();
        (get::<Scale>(&game, "it").0, get::<Health>(&game, "it").max, heard)
    };
    // Two thirds of a quarter turn leave cos 60° of the width.
    let turning = after(4);
    assert_near(turning.0, [1.0, 3.0, 1.0], 1e-6);
    assert_eq!(turning.1, 100.0);
    assert_eq!(after(2), (Vec3::new(0.0, 3.0, 1.0), 7.0, 0));
    assert_eq!(after(20), (Vec3::new(2.0, 3.0, 1.0), 7.0, 1));

    let game = play(&solo(r#""Scale": (2, 0.3, 1)"#, "update: [flip(vertical: true, scale: 3)]"), 20);
    assert_eq!(get::<Scale>(&game, "it").0, Vec3::new(2.0, 3.0, 1.0));
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused(
        "",
        &[
            (r#"update: [tween(field: "Collider.solid", to: true)]"#, "nothing in between"),
            (r#"update: [tween(field: "Angle", to: (1, 2))]"#, "holds a number, not a vector"),
            (r#"update: [tween(field: "Angle", to: 1, times: 0)]"#, "at least 1"),
            (r#"update: [tween(field: "Angle", to: 1, seconds: -1)]"#, "cannot be negative"),
            (r#"update: [tween(field: "Angle", to: 1, ease: sine_in)]"#, "sin_in"),
            (
                r#"update: [tween(field: "Angle", to: 1, ease: bezier(2, 0, 1, 1))]"#,
                "`x1` must be from 0 to 1",
            ),
            ("update: [fade(2)]", "from 0 to 1"),
            (r#"update: [flip("Angle")]"#, "both `field` and `to`"),
        ],
    );
}

#[test]
fn a_playhead_seeks_reverses_and_changes_speed() {
    let map = r#"update: [tween(field: "Position.x", from: 0, to: 10, seconds: 2, playhead: "Age", speed: field("Pace"))]"#;
    let mut game = load(&solo(r#""Position": (0, 0), "Age": 0, "Pace": 1"#, map));
    let it = game.entity("it").unwrap();
    for (path, value, ticks, x) in [
        ("Pace", 1.0, 30, 2.5),
        ("Pace", 4.0, 60, 10.0),
        ("Pace", -1.0, 60, 5.0),
        ("Age", 0.5, 6, 2.0),
        ("Pace", -9.0, 9, 0.0),
    ] {
        game.set_field(it, path, value).unwrap();
        run(&mut game, ticks);
        assert_near(get::<Position>(&game, "it").0, [x, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn shortest_turns_by_the_shorter_arc() {
    let map = r#"update: [tween(field: "Angle", to: 6, shortest: true), tween(field: "Rotation", to: (0, -0.7071068, 0, -0.7071068), shortest: true)]"#;
    let game = play(&solo(r#""Angle": 0, "Rotation": (0, 0, 0, 1)"#, map), 30);
    assert!((get::<becs_std_behaviors::Angle>(&game, "it").0 + 0.1416).abs() < 1e-3);
    assert_near(get::<becs_std_behaviors::Rotation>(&game, "it").0 * glam::Vec3::Z, [0.7, 0.0, 0.7], 0.01);
}
