//! A ball in a box.

use becs_core::Simulation;
use becs_std_behaviors::{Position, Velocity};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, listen, load, names, play, run, solo};

const REPORT: &str = r#"on: [
    (event: "bounced", do: [sound(name: "bounced", volume: field("event.speed"))]),
    (event: "launched", do: [sound("launched")]),
    (event: "rolling", do: [sound("rolling")]),
    (event: "stopped", do: [sound("stopped")])]"#;

fn ball(position: &str, velocity: &str, args: &str) -> String {
    let body =
        format!(r#""Position": {position}, "Velocity": {velocity}, "Collider": (radius: 0.5, sphere: true)"#);
    solo(&body, &format!("update: [bounce({args})], {REPORT}"))
}

fn at(game: &Simulation) -> Vec3 {
    get::<Position>(game, "it").0
}

#[test]
fn each_height_is_the_last_times_the_square_of_the_restitution() {
    for restitution in [0.6_f32, 0.8, 1.0] {
        let mut game = load(&ball("(0, 8.5)", "(0, 0)", &format!("restitution: {restitution}")));
        let heights: Vec<_> = (0..700).map(|_| (run(&mut game, 1), at(&game).y - 0.5).1).collect();
        let peaks: Vec<_> =
            heights.windows(3).filter(|h| h[0] < h[1] && h[1] >= h[2]).map(|h| h[1]).collect();
        for bounces in 1..=4 {
            let (found, expected) = (peaks[bounces - 1], 8.0 * libm::powf(restitution, 2.0 * bounces as f32));
            // A tick can miss the top by g (dt / 2)² / 2.
            assert!((found - expected).abs() < 1e-3, "{restitution}: {found} is not {expected}");
        }
    }
}

#[test]
fn it_bounces_rolls_stops_and_is_launched_again() {
    let scene = ball("(0, 0.5)", "(0, 0)", "gravity: 10, restitution: 0.5, launch: (2, 4), relaunch: 1");
    play(&scene, 200);
    let heard = listen(&mut load(&scene), 230);
    // It comes down at 4, 2, 1 and 0.5; a rebound of 0.5 is the last that leaves the floor.
    let heard: Vec<_> = heard.into_iter().filter(|(_, sound)| sound.volume > 0.9).collect();
    assert_eq!(
        names(&heard),
        ["launched", "bounced", "bounced", "bounced", "rolling", "stopped", "launched"]
    );
    for (bounce, speed) in [(1, 4.0), (2, 2.0), (3, 1.0)] {
        assert!((heard[bounce].1.volume - speed).abs() < 1e-3, "{heard:?}");
    }
    // It loses its speed of 2 in a second, and then lies for another.
    assert!((heard[5].0 - heard[4].0).abs_diff(60) <= 1 && heard[6].0 - heard[5].0 == 61, "{heard:?}");
}

#[test]
fn rolling_covers_the_braking_distance_and_stays() {
    let game = play(&ball("(0, 0.5)", "(4, 0)", "friction: 2"), 200);
    assert_near(at(&game), [4.0, 0.5, 0.0], 0.04);
    assert_eq!(get::<Velocity>(&game, "it").0, Vec3::ZERO);
}

#[test]
fn every_wall_is_named_and_allows_for_the_size() {
    let axes = [(Vec3::X, "left", "right"), (Vec3::Y, "floor", "ceiling"), (Vec3::Z, "back", "front")];
    for (way, wall) in axes.into_iter().flat_map(|(axis, low, high)| [(-axis, low), (axis, high)]) {
        let scene = solo(
            &format!(
                r#""Position": (0, 0), "Velocity": {}, "Collider": (size: (1, 1, 1)), "Scale": (2, 2, 2)"#,
                way * 4.0
            ),
            &format!(
                r#"update: [bounce(min: (-3, -3, -3), max: (3, 3, 3), gravity: 0, friction: 0, restitution: 0.5)],
                   on: [(event: "bounced", when: compare(field: "event.wall", equals: "{wall}"), do: [sound("hit")])]"#
            ),
        );
        let mut game = load(&scene);
        assert_eq!(names(&listen(&mut game, 45)), ["hit"], "{wall}");
        // Half a second out at 4, and a quarter back at 2.
        assert_near(at(&game), way * 1.5, 1e-4);
    }
}

#[test]
fn random_starts_fill_the_box_and_never_leave_it() {
    let mut game = load(
        r#"(maps: {"m": (update: [bounce(random_start: true, launch: random((-900, -900), (900, 900)))])},
            entities: [(count: 100, maps: ["m"],
                        components: {"Position": (0, 0, 7), "Velocity": (0, 0), "Collider": (radius: 1)})])"#,
    );
    for _ in 0..60 {
        run(&mut game, 1);
        let all: Vec<_> = game.world().query::<&Position>().iter().map(|at| at.0).collect();
        assert!(all.iter().all(|at| at.x.abs() <= 9.0 && (1.0..=9.0).contains(&at.y) && at.z == 7.0));
        assert!(all.iter().any(|at| at.x < -5.0) && all.iter().any(|at| at.x > 5.0));
    }
    let resting = play(&ball("(0, 0.5)", "(0, 0)", "random_start: true, gravity: 0"), 1);
    assert_ne!(at(&resting).x, 0.0);
}

#[test]
fn a_body_larger_than_its_box_rests_in_the_middle() {
    let mut game = load(&ball("(5, 5)", "(3, 3)", "min: (0, 0), max: (0.5, 0.25)"));
    assert_eq!(names(&listen(&mut game, 30)), ["stopped"]);
    assert_eq!(at(&game), Vec3::new(0.25, 0.125, 0.0));
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused(
        "",
        &[
            ("update: [bounce(min: (20, 0))]", "`min.x` (20) is more than `max.x` (10)"),
            ("update: [bounce(restitution: 1.1)]", "from 0 to 1"),
            ("update: [bounce(gravity: -1)]", "cannot be negative"),
            ("update: [bounce(relaunch: 1)]", "needs a `launch`"),
        ],
    );
}
