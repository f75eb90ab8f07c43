//! Forces, turning and paths.

use std::f32::consts::{PI, TAU};

use becs_core::Simulation;
use becs_std_behaviors::{Angle, Position, Rotation, Velocity};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, leaves, load, play, run, solo};

fn at(game: &Simulation) -> Vec3 {
    get::<Position>(game, "it").0
}

fn velocity_after(start: &str, call: &str, ticks: u32) -> Vec3 {
    get::<Velocity>(
        &play(&solo(&format!(r#""Velocity": {start}"#), &format!("update: [{call}]")), ticks),
        "it",
    )
    .0
}

#[test]
fn a_fall_is_the_sum_of_its_steps_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let scene =
            solo(r#""Position": (0, 0), "Velocity": (3, 0, -1)"#, "update: [gravity(10), integrate()]");
        let game = play(&scene.replacen('(', &format!("(tick_rate: {rate}, "), 1), rate);
        // g dt² (1 + 2 + .. + n)
        assert_near(at(&game), [3.0, -5.0 * (1.0 + 1.0 / rate as f32), -1.0], 1e-4);
    }
}

#[test]
fn acceleration_stops_at_the_limit_in_either_direction() {
    let call = "accelerate(by: (6, -6), min: (-9, -2), max: (4, 9))";
    assert_near(velocity_after("(0, 0)", call, 10), [1.0, -1.0, 0.0], 1e-5);
    assert_eq!(velocity_after("(0, 0)", call, 60), Vec3::new(4.0, -2.0, 0.0));
    assert_near(velocity_after("(30, 40)", "limit_speed(5)", 1), [3.0, 4.0, 0.0], 1e-6);
    assert_eq!(velocity_after("(0, 0)", "limit_speed(0)", 1), Vec3::ZERO);
}

#[test]
fn drag_decays_to_the_wind_and_ends_at_zero() {
    let left = libm::powf(1.0 - 2.0 / 60.0, 60.0);
    assert_near(
        velocity_after("(5, 0)", "drag(rate: 2, wind: (1, 0))", 60),
        [1.0 + 4.0 * left, 0.0, 0.0],
        1e-5,
    );
    assert_eq!(velocity_after("(5, -5)", "drag(1000)", 1), Vec3::ZERO);
    assert_eq!(velocity_after("(5, -5)", "drag(30)", 70), Vec3::ZERO);
}

#[test]
fn attraction_points_at_the_target_and_is_nothing_on_top_of_it() {
    for (sun, expected) in [("(3, 4)", [0.6, 0.8, 0.0]), ("(0, 0)", [0.0; 3])] {
        let scene = format!(
            r#"(maps: {{"m": (target: named("sun"), update: [attract(60)])}}, entities: [
                (name: "sun", components: {{"Position": {sun}}}),
                (name: "it", components: {{"Position": (0, 0), "Velocity": (0, 0)}}, maps: ["m"])])"#
        );
        assert_near(get::<Velocity>(&play(&scene, 1), "it").0, expected, 1e-6);
    }
}

#[test]
fn a_rebound_returns_a_share_and_a_kick() {
    let map = "update: [rebound(floor: 1, restitution: 0.5, kick: 2)]";
    let game = play(&solo(r#""Position": (7, 0.5), "Velocity": (1, -6)"#, map), 2);
    assert_eq!(
        (at(&game), get::<Velocity>(&game, "it").0),
        (Vec3::new(7.0, 1.0, 0.0), Vec3::new(1.0, 5.0, 0.0))
    );
}

#[test]
fn spinning_stays_within_one_turn_either_way() {
    for (rate, expected) in [(7.0, 7.0 - TAU), (-1.0, TAU - 1.0)] {
        let game = play(&solo(r#""Angle": 0"#, &format!("update: [spin({rate})]")), 60);
        assert!((get::<Angle>(&game, "it").0 - expected).abs() < 1e-4, "at {rate}");
    }
    let map = format!("update: [rotate(rate: {}, axis: (0, 5, 0))]", PI / 2.0);
    let game = play(&solo(r#""Rotation": (0, 0, 0, 1)"#, &map), 60);
    assert_near(get::<Rotation>(&game, "it").0 * Vec3::X, [0.0, 0.0, -1.0], 1e-5);
}

#[test]
fn a_slide_arrives_exactly_and_on_time() {
    let map = r#"sequence: [(update: [slide(to: (3, 4), speed: 5, relative: true)]), (name: "there", update: [idle()])]"#;
    let scene = solo(r#""Position": (1, 1)"#, map);
    assert_near(at(&play(&scene, 30)), [2.5, 3.0, 0.0], 1e-4);
    assert_eq!(at(&play(&scene, 60)), Vec3::new(4.0, 5.0, 0.0));
    assert_eq!(leaves(&play(&scene, 61), "it"), ["there"]);
    assert_eq!(
        at(&play(&solo(r#""Position": (1, 1)"#, "update: [slide((1, 1))]"), 1)),
        Vec3::new(1.0, 1.0, 0.0)
    );
}

#[test]
fn a_bob_is_a_sine_that_never_drifts_and_rides_on_other_motion() {
    let mut game = load(&solo(r#""Position": (0.3, 100.7)"#, "update: [bob(by: (0, 2), period: 0.2)]"));
    run(&mut game, 1);
    assert_near(at(&game), [0.3, 101.7, 0.0], 1e-5);
    run(&mut game, 12 * 500 - 1);
    assert_eq!(at(&game), Vec3::new(0.3, 100.7, 0.0));

    let moving = solo(r#""Position": (0, 0), "Velocity": (0, 1)"#, "update: [integrate(), bob((0, 2))]");
    assert_near(at(&play(&moving, 90)), [0.0, 1.5 - 2.0, 0.0], 1e-4);
}

#[test]
fn staggered_bobs_are_out_of_step() {
    let game = play(
        r#"(maps: {"m": (update: [bob(random_start: true)])}, entities: [(count: 20, components: {"Position": (0, 0)}, maps: ["m"])])"#,
        1,
    );
    let above = game.world().query::<&Position>().iter().filter(|at| at.0.y > 0.0).count();
    assert!((3..=17).contains(&above), "{above} of 20 are above");
}

#[test]
fn hovering_is_smooth_and_stays_in_range() {
    let mut game = load(&solo(r#""Position": (5, 5)"#, "update: [hover(by: (2, 1), period: 0.5)]"));
    let (mut last, mut reach) = (at(&game), Vec3::ZERO);
    for _ in 0..1500 {
        run(&mut game, 1);
        // The points are at most 4 apart, and 30 ticks.
        assert_near(at(&game), last, 4.0 / 30.0);
        last = at(&game);
        reach = reach.max((last - Vec3::new(5.0, 5.0, 0.0)).abs());
    }
    assert!((1.0..=2.0).contains(&reach.x) && (0.5..=1.0).contains(&reach.y) && reach.z == 0.0, "{reach}");
}

#[test]
fn wrapping_keeps_the_overshoot_however_far() {
    let game = play(&solo(r#""Position": (106, -1, 9)"#, "update: [wrap(min: (-5, 0), max: (5, 4))]"), 1);
    assert_eq!(at(&game), Vec3::new(-4.0, 3.0, 9.0));
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused(
        "",
        &[
            ("update: [accelerate(min: (1, 0), max: (0, 0))]", "`min.x` (1) is more than `max.x` (0)"),
            ("update: [drag(-1)]", "cannot be negative"),
            ("update: [rotate(axis: (0, 0, 0))]", "no length"),
            ("update: [slide(to: (1, 1), speed: -1)]", "cannot be negative"),
            ("update: [slide(true)]", "is a vector, not true or false"),
            ("update: [bob(period: 0)]", "more than 0 seconds"),
            ("update: [hover(period: 0)]", "more than 0 seconds"),
            ("update: [wrap(min: (0, 1), max: (1, 0))]", "`min.y`"),
            ("update: [rebound(restitution: 2)]", "from 0 to 1"),
        ],
    );
    assert_refused(r#""Rotation": (0, 0, 0, 0)"#, &[("", "length 1")]);
}
