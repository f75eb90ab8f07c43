//! Swept bodies, `Body` and `OneWay`.

use becs_core::{Options, Random, Simulation, Snapshot, Threads};
use becs_std_behaviors::{Collider, Contacts, Counter, Position, Velocity};
use glam::{Vec2, Vec3};

use crate::support::{assert_near, get, load, load_with, play, run};

/// A body called `it` that falls at 30, counts its landings, and runs `update` too.
fn level(body: &str, update: &str, rest: &str) -> String {
    format!(
        r#"(
            maps: {{
                "it": (update: [gravity(30), {update}], late_update: [integrate()], on: [(event: "landed", do: [add("Counter")])]),
                "lift": (update: [tween(field: "Position", to: (8, -10), seconds: 2, ping_pong: true)]),
                "late lift": (states: [
                    (on: [(after: 0.5, to: "moving")]),
                    (name: "moving", update: [tween(field: "Position", to: (8, -10), seconds: 2, ping_pong: true)]),
                ]),
                "motor": (late_update: [integrate()]),
                "jerk": (on: [(every: 0.5, do: [add(field: "Position", amount: (5, 2))])]),
                "tiles": (enter: [board(rows: ["......X", "XXXXXXX"], origin: (-2, -1), legend: {{".": (), "X": (solid: true)}})]),
            }},
            prefabs: {{"solid": (components: {{"Position": (0, -1), "Collider": (size: (4, 1), solid: true)}})}},
            entities: [
                (name: "it", maps: "it", components: {{"Counter": 0, "Contacts": (), {body}}}),
                {rest}
            ],
        )"#
    )
}

const BOX: &str = r#""Position": (0, 0), "Velocity": (0, 0), "Collider": (size: (1, 1)), "Body": ()"#;
const CAPSULE: &str =
    r#""Position": (0, 0), "Velocity": (0, 0), "Collider": (size: (0, 0.4), radius: 0.3), "Body": ()"#;
const RUN: &str = r#"set(field: "Velocity.x", to: 3)"#;

fn at(game: &Simulation, name: &str) -> Vec3 {
    get::<Position>(game, name).0
}

#[test]
fn a_body_rides_on_its_ground_however_that_is_moved() {
    for ground in
        [r#"maps: "lift""#, r#"maps: "motor", components: {"Velocity": (-4, 6)}"#, r#"maps: "jerk""#]
    {
        let scene = level(BOX, "", &format!(r#"(name: "ground", prefab: "solid", {ground})"#));
        let game = play(&scene, 200);
        assert!(at(&game, "ground").length() > 3.0 && get::<Counter>(&game, "it").0 == 1, "{ground}");
        assert_near(at(&game, "it") - at(&game, "ground"), Vec3::Y, 0.01);
        assert!(get::<Contacts>(&game, "it").grounded, "{ground}");
    }
}

#[test]
fn a_body_walks_up_and_down_steps_without_leaving_the_ground_and_stops_at_a_higher_one() {
    let heights = [0.0, 0.25, 0.5, 0.25, 0.0, 0.4];
    let stairs = heights.iter().zip(0..).map(|(height, x)| {
        format!(r#"(prefab: "solid", components: {{"Position": ({}, {})}}),"#, 4 * x, height - 1.0)
    });
    let stairs = String::from_iter(stairs);
    for (body, stop) in [(BOX, 17.5), (CAPSULE, 17.7)] {
        let game = play(&level(body, RUN, &stairs), 500);
        assert_near(at(&game, "it"), [stop, 0.0, 0.0], 0.01);
        assert_eq!((get::<Counter>(&game, "it").0, get::<Contacts>(&game, "it").wall), (1, Vec3::NEG_X));
    }
}

#[test]
fn a_body_rests_on_a_slope_and_keeps_to_it_going_down() {
    let hill = r#"(components: {"Position": (-5, -20), "Collider": (radius: 20, solid: true)})"#;
    let game = play(&level(CAPSULE, "", hill), 120);
    assert!(at(&game, "it").x.abs() < 0.01 && get::<Contacts>(&game, "it").grounded);
    let game = play(&level(CAPSULE, RUN, hill), 120);
    assert!(
        at(&game, "it").x > 5.9
            && get::<Contacts>(&game, "it").grounded
            && get::<Counter>(&game, "it").0 == 1
    );
}

#[test]
fn tiles_stop_a_body_and_no_other() {
    let game = play(&level(BOX, RUN, r#"(maps: "tiles")"#), 120);
    assert_near(at(&game, "it"), [3.0, 0.0, 0.0], 1e-3);
    let Contacts { grounded, wall, .. } = get(&game, "it");
    assert_eq!((grounded, wall, get::<Counter>(&game, "it").0), (true, Vec3::NEG_X, 1));
    assert!(
        at(&play(&level(&BOX.replace(r#", "Body": ()"#, ""), "", r#"(maps: "tiles")"#), 60), "it").y < -9.0
    );
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_through() {
    let rest = r#"(prefab: "solid"), (prefab: "solid", components: {"Position": (0, 1), "OneWay": ()})"#;
    let mut game = load(&level(&BOX.replace(r#""Velocity": (0, 0)"#, r#""Velocity": (0, 13)"#), "", rest));
    run(&mut game, 60);
    assert_near(at(&game, "it"), [0.0, 2.0, 0.0], 1e-3);
    game.set_field(game.entity("it").unwrap(), "Body.dropping", true).unwrap();
    run(&mut game, 60);
    assert_near(at(&game, "it"), [0.0, 0.0, 0.0], 1e-3);
    assert_eq!(game.field(game.entity("it").unwrap(), "Body.dropping").unwrap(), false.into());
}

#[test]
fn friction_stops_a_slide_and_a_lossy_ball_comes_to_rest() {
    let floor = r#"(prefab: "solid", components: {"Collider": (size: (99, 1))})"#;
    let sliding =
        r#""Position": (0, 0), "Velocity": (6, 0), "Collider": (size: (1, 1)), "Body": (friction: 0.2)"#;
    // v² / 2μg
    assert_near(at(&play(&level(sliding, "", floor), 90), "it"), [3.0, 0.0, 0.0], 0.06);
    let ball = r#""Position": (0, 3), "Velocity": (0, 0), "Collider": (radius: 0.5), "Body": (bounce: 0.5)"#;
    let mut game = load(&level(ball, "", floor));
    let heights = Vec::from_iter((0..200).map(|_| (run(&mut game, 1), at(&game, "it").y).1));
    assert!(
        (heights[30..].iter().copied().fold(0.0, f32::max) - 0.75).abs() < 0.05
            && heights[150..].iter().all(|y| y.abs() < 1e-3)
    );
    let lively = play(&level(&ball.replace("bounce: 0.5", "bounce: 0.9"), "", floor), 700);
    assert_eq!(get::<Velocity>(&lively, "it").0, Vec3::ZERO);
}

#[test]
fn a_buried_body_is_moved_out_and_absurd_sizes_and_speeds_stay_finite() {
    let slabs = String::from_iter((-3..3).map(|y| {
        format!(r#"(prefab: "solid", components: {{"Position": (0, {y}), "Collider": (size: (40, 1))}}),"#)
    }));
    assert_near(at(&play(&level(BOX, "", &slabs), 1), "it"), [0.0, 3.0, 0.0], 1e-3);
    for size in ["0", "1e-30", "1", "1e30"] {
        for speed in ["0", "1e-30", "9999", "1e30"] {
            let body = format!(
                r#""Position": (0, 5), "Velocity": (0, -{speed}), "Collider": (size: ({size}, {size})), "Body": ()"#
            );
            let game = play(
                &level(
                    &body,
                    "",
                    r#"(prefab: "solid", components: {"Collider": (size: (1e30, 0))}), (maps: "tiles")"#,
                ),
                5,
            );
            assert!(
                at(&game, "it").is_finite() && at(&game, "it").y >= -1.0,
                "{size} at {speed}: {}",
                at(&game, "it")
            );
        }
    }
}

#[test]
fn a_touch_finds_the_speed_gone_even_if_the_step_ended_flush() {
    let scene = r#"(maps: {"m": (late_update: [integrate()])}, entities: [
        (components: {"Position": (0, 3), "Collider": (size: (20, 1), solid: true)}),
        (name: "it", maps: "m", components: {"Position": (0, 2), "Velocity": (0, 15), "Collider": (radius: 0.25), "Contacts": ()}),
    ])"#;
    let game = play(scene, 1);
    assert_eq!((get::<Contacts>(&game, "it").ceiling, get::<Velocity>(&game, "it").0), (true, Vec3::ZERO));
}

#[test]
fn a_child_feels_where_its_parent_is_stopped() {
    let rest = r#"(prefab: "solid"), (prefab: "solid", components: {"Position": (2.5, 0)}),
        (components: {"Position": (1.03, 0), "Collider": (size: (1, 0.5))}),
        (name: "child", components: {"Position": (0, 0), "Parent": (entity: "it"), "Collider": (size: (1, 0.5)), "Contacts": ()})"#;
    let game = play(&level(BOX, RUN, rest), 5);
    assert_eq!((at(&game, "child"), get::<Contacts>(&game, "child").touching.len()), (at(&game, "it"), 2));
}

#[test]
fn standing_up_waits_for_headroom() {
    let scene = r#"(
        maps: {"m": (late_update: [integrate()], states: [
            (update: [crouch()], exit: [stand()], on: [(after: 1, to: "up")]), (name: "up"),
        ])},
        entities: [
            (name: "it", maps: "m", components: {"Position": (0, 1), "Velocity": (2, 0), "Collider": (size: (1, 2)), "Contacts": (), "Character": (), "Pace": 1}),
            (components: {"Position": (2.5, 1.8), "Collider": (size: (3, 1), solid: true)}),
        ],
    )"#;
    let under_a_body = scene.replace("solid: true)", r#"solid: true), "Velocity": (0, 0), "Contacts": ()"#);
    for scene in [scene, &under_a_body] {
        let seen = [130, 140]
            .map(|ticks| play(scene, ticks))
            .map(|game| (get::<Collider>(&game, "it").size.y, at(&game, "it").y));
        assert_eq!(seen, [(1.2, 1.0), (2.0, 1.0)]);
    }
}

/// Bodies of any shape and speed in a closed room of thin walls, with obstacles in it.
fn room(seed: u64, count: usize, body: &str) -> String {
    let mut random = Random::new(seed);
    let mut entities = String::new();
    let thickness = [0.0, 0.01, 0.5][seed as usize % 3];
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let (at, size) = (side * 10.0, side.abs() * thickness + side.perp().abs() * 21.0);
        entities +=
            &format!(r#"(components: {{"Position": {at}, "Collider": (size: {size}, solid: true)}}),"#);
    }
    let shape = |random: &mut Random, most: f32| {
        let (size, radius) = (
            Vec2::new(random.between(0.0, most), random.between(0.0, most)),
            random.between(0.01, most / 2.0),
        );
        [format!("size: {size}"), format!("radius: {radius}"), format!("size: {size}, radius: {radius}")]
            [random.below(3) as usize]
            .clone()
    };
    for at in [(-5, 5), (5, 5), (-5, -5), (5, -5)] {
        entities += &format!(
            r#"(components: {{"Position": {at:?}, "Collider": ({}, solid: true)}}),"#,
            shape(&mut random, 2.0)
        );
    }
    for _ in 0..count {
        let velocity =
            Vec2::from_angle(random.between(0.0, 6.3)) * [5.0, 50.0, 500.0, 1e5][random.below(4) as usize];
        let (x, collider) = (random.between(-8.0, 8.0), shape(&mut random, 0.8));
        entities += &format!(
            r#"(maps: "m", components: {{"Position": ({x}, 0), "Velocity": {velocity}, "Collider": ({collider}), "Contacts": (), {body}}}),"#
        );
    }
    format!(
        r#"(maps: {{"m": (update: [{}], late_update: [integrate()])}}, entities: [{entities}])"#,
        if body.contains("bounce") { "" } else { "thrust(900), spin()" }
    )
}

fn speeds(game: &Simulation) -> Vec<f32> {
    game.world().query::<&Velocity>().iter().map(|velocity| velocity.0.length()).collect()
}

#[test]
fn no_body_crosses_or_ends_in_a_solid_and_a_bounce_of_1_keeps_its_speed() {
    for seed in 0..30 {
        for body in [r#""Angle": 0"#, r#""Angle": 0, "Body": ()"#, r#""Body": (bounce: 1)"#] {
            let mut game = load(&room(seed, 20, body));
            let first = speeds(&game);
            for tick in 0..100 {
                run(&mut game, 1);
                let all = Vec::from_iter(
                    game.world()
                        .query::<(&Collider, &Position)>()
                        .iter()
                        .map(|(collider, at)| (*collider, *at)),
                );
                for (collider, at) in all.iter().filter(|(collider, _)| !collider.solid) {
                    let mut inner = *collider;
                    (inner.size, inner.radius) =
                        ((collider.size - 0.02).max(Vec3::ZERO), (collider.radius - 0.01).max(0.0));
                    let is_inside = all.iter().any(|(other, place)| {
                        other.solid && other.placed(place, None).overlaps(&inner.placed(at, None))
                    });
                    assert!(
                        at.0.abs().max_element() < 10.0 && !is_inside,
                        "seed {seed}, {body}, tick {tick}: {at:?} {collider:?}"
                    );
                }
            }
            let is_kept =
                first.iter().zip(speeds(&game)).all(|(first, now)| (now / first - 1.0).abs() < 1e-3);
            assert!(is_kept || !body.contains("bounce"), "seed {seed}: {first:?} became {:?}", speeds(&game));
        }
    }
}

#[test]
fn threads_and_rollbacks_change_nothing() {
    let scene = room(2, 600, r#""Angle": 0, "Body": ()"#)
        .replace(r#"), "Contacts""#, r#", solid: true), "Contacts""#);
    let hashes = [1, 3].map(|threads| {
        let mut options = Options::default();
        (options.threads, options.tuning.parallel_from) =
            (Threads::count(threads).unwrap(), std::time::Duration::ZERO);
        let (mut game, mut snapshot) = (load_with(&scene, options), Snapshot::default());
        run(&mut game, 5);
        if threads > 1 {
            game.snapshot(&mut snapshot).unwrap();
            run(&mut game, 4);
            game.restore(&snapshot).unwrap();
        }
        run(&mut game, 5);
        game.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

const FLOOR: &str = r#"(prefab: "solid", components: {"Collider": (size: (100, 1))})"#;

/// A solid box that falls, with these components too.
fn falling_box(name: &str, x: f32, y: f32, more: &str) -> String {
    format!(
        r#"(name: "{name}", maps: "it", components: {{"Counter": 0, "Contacts": (), "Position": ({x}, {y}),
            "Velocity": (0, 0), "Collider": (size: (1, 1), solid: true), {more}}})"#
    )
}

#[test]
fn a_body_rides_down_on_a_one_way_platform() {
    for speed in [0.2, 1.0, 2.0, 20.0] {
        let lift = format!(
            r#"(prefab: "solid", maps: "motor", components: {{"OneWay": (), "Velocity": (0, -{speed})}})"#
        );
        let game = play(&level(BOX, "", &lift), 120);
        assert_near(at(&game, "it"), [0.0, -2.0 * speed, 0.0], 0.01);
        assert_eq!(get::<Counter>(&game, "it").0, 1);
    }
}

#[test]
fn a_stack_of_bodies_rides_up_and_down_as_one() {
    let stack =
        [1, 2].map(|y| falling_box(&format!("box {y}"), 0.0, y as f32 - 1.0, r#""Body": ()"#)).join(",");
    let top = BOX.replace(r#""Position": (0, 0)"#, r#""Position": (0, 2)"#);
    let mut game = play(
        &level(&top, "", &format!(r#"(name: "lift", prefab: "solid", maps: "late lift"), {stack}"#)),
        40,
    );
    for _ in 0..200 {
        run(&mut game, 1);
        assert!((at(&game, "it").y - at(&game, "lift").y - 3.0).abs() < 0.01);
        assert!(get::<Contacts>(&game, "it").grounded);
    }
}

#[test]
fn crates_that_are_pushed_against_a_wall_stop_the_pusher() {
    let wall = r#"(prefab: "solid", components: {"Position": (6, 0), "Collider": (size: (0.1, 4))})"#;
    let crates = [2.0, 3.5]
        .map(|x| {
            falling_box(&format!("at {x}"), x, 0.0, r#""Body": ()"#)
                .replace(r#"maps: "it""#, r#"maps: "motor""#)
        })
        .join(",");
    for speed in [2, 4, 8, 40] {
        let run = format!(r#"set(field: "Velocity.x", to: {speed})"#);
        let game = play(
            &level(
                &BOX.replace("(1, 1)", "(1, 1), solid: true"),
                &run,
                &format!("{FLOOR}, {wall}, {crates}"),
            ),
            400,
        );
        for (name, x) in [("it", 3.45), ("at 2", 4.45), ("at 3.5", 5.45)] {
            assert_near(at(&game, name), [x, 0.0, 0.0], 0.02);
        }
    }
}

#[test]
fn a_stack_of_plain_bodies_stands() {
    let stack = [0, 1, 2, 3, 4].map(|y| falling_box(&y.to_string(), 5.0, 1.2 * y as f32, "")).join(",");
    let game = play(&level(BOX, "", &format!("{FLOOR}, {stack}")), 300);
    assert_near(at(&game, "4"), [5.0, 4.0, 0.0], 0.1);
}

#[test]
fn a_crusher_squeezes_a_body_out_on_its_own_side_of_the_floor() {
    let crusher = r#"(name: "crusher", prefab: "solid", maps: "motor",
        components: {"Position": (0.5, 2.5), "Collider": (size: (5, 3)), "Velocity": (0, -1)})"#;
    let game = play(&level(BOX, "", &format!("{FLOOR}, {crusher}")), 80);
    assert_near(at(&game, "it"), [-2.5, 0.0, 0.0], 0.01);
}

#[test]
fn a_fast_thin_solid_takes_a_slow_body_along() {
    let wall = r#"(name: "wall", prefab: "solid", maps: "motor",
        components: {"Position": (-5.3, 0.5), "Collider": (size: (0.1, 2)), "Velocity": (70, 0)})"#;
    let belt = r#"(prefab: "solid", maps: "motor", components: {"Collider": (size: (100, 1)), "Velocity": (0.5, 0)})"#;
    for body in [BOX, &BOX.replace(r#", "Body": ()"#, "")] {
        let game = play(&level(body, "", &format!("{belt}, {wall}")), 20);
        assert!(at(&game, "it").x > at(&game, "wall").x + 0.5, "{body}");
    }
}
