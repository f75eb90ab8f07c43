//! Typed calls, for maps that are built in Rust.

use becs_core::{Call, Node, Options, Scene, Simulation, Value};
use becs_std_behaviors::calls::{self, Ease, Goods};
use becs_std_behaviors::{Color, Velocity, registry};
use glam::{Vec2, Vec3};

use crate::support::{get, run, solo};

#[test]
fn a_typed_call_is_what_a_file_would_write() {
    let cases: [(Call, &str); 12] = [
        (calls::stop(), "stop()"),
        (calls::approach().into(), "approach()"),
        (calls::approach().speed(1.0).arrive(2.0).speed(4.0).into(), "approach(arrive: 2.0, speed: 4.0)"),
        (calls::r#move().action("run").into(), r#"move(action: "run")"#),
        (calls::count_near("cat").limit(3).into(), r#"count_near(tag: "cat", limit: 3)"#),
        (calls::age().period(2.5).into(), "age(period: 2.5)"),
        (
            calls::animate([0, 1]).durations([0.1, 0.2]).into(),
            "animate(frames: [0, 1], durations: [0.1, 0.2])",
        ),
        (calls::patrol([Vec3::X]).into(), "patrol(points: [(1.0, 0.0, 0.0)])"),
        (
            calls::shape().size(Vec2::ONE).color(Color::WHITE).into(),
            "shape(size: (1.0, 1.0), color: (1.0, 1.0, 1.0, 1.0))",
        ),
        (
            calls::tween("Angle", Value::field("Age")).ease(Ease::SinIn).into(),
            r#"tween(field: "Angle", to: field("Age"), ease: sin_in)"#,
        ),
        (calls::spawn("shot").set([("Angle", 2)]).into(), r#"spawn(prefab: "shot", set: {"Angle": 2})"#),
        (
            calls::trade(Goods::new("a", 1), Goods::new("b", 2)).into(),
            r#"trade(give: (item: "a", count: 1), take: (item: "b", count: 2))"#,
        ),
    ];
    for (call, written) in cases {
        assert_eq!(call, written.parse().unwrap());
    }
}

#[test]
fn as_an_override_it_changes_only_what_it_was_given() {
    let mut scene = Scene::from_ron(&solo(r#""Velocity": (0, 0)"#, "")).unwrap();
    scene.maps.insert("map", Node::new().update(calls::accelerate().by(Vec3::splat(60.0))));
    scene.entities[0].with.insert("map", vec![calls::accelerate().max([2.0, 9.0, 9.0]).into()]);
    let mut game = Simulation::new(registry(), Options::default());
    assert!(game.load(&scene).unwrap().is_empty());
    run(&mut game, 3);
    assert_eq!(get::<Velocity>(&game, "it").0.round(), Vec3::new(2.0, 3.0, 3.0));
}

#[test]
fn an_open_limit_is_none_to_files() {
    let registry = registry();
    let accelerate = registry.entries().into_iter().find(|entry| entry.name == "accelerate").unwrap();
    assert_eq!(registry.defaults(&accelerate).get("max").unwrap().to_string(), "None");
    let game =
        crate::support::play(&solo(r#""Velocity": (1e30, -1e30)"#, "update: [accelerate(max: None)]"), 1);
    assert_eq!(get::<Velocity>(&game, "it").0, Vec3::new(1e30, -1e30, 0.0));
}
