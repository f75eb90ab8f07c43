//! Decisions, on open ground.

use std::f32::consts::{FRAC_PI_2, PI};

use becs_std_behaviors::testing::{Play, Stage};
use becs_std_behaviors::{Angle, Pace, Position, Tag, Tags, Velocity, registry};
use glam::{Vec2, Vec3};

use crate::support::{error, play, solo};

/// `it` stands at the origin and makes a call about `goal`, which is 5 up from it.
fn deciding(call: &str) -> Play {
    let map = format!(
        r#"(late_update: [walk()], states: [
            (name: "busy", target: named("goal"), update: [{call}],
             on: [(done: "self", to: "done"), (failed: "self", to: "failed")]),
            (name: "done"), (name: "failed")])"#
    );
    Stage::new(registry())
        .bind("it", &map)
        .actor("it", [0.0, 0.0], "it")
        .actor("goal", [0.0, 5.0], "")
        .start()
}

fn is_still(play: &Play) -> bool {
    play.get::<Velocity>("it").0 == Vec3::ZERO
}

#[test]
fn approach_faces_the_target_and_rests_inside_its_arrival_distance() {
    let mut play = deciding("approach(speed: 2, arrive: 1)");
    play.step(60).expect_near("it", [0.0, 2.0], 1e-3);
    assert_eq!(play.get::<Angle>("it").0, FRAC_PI_2);
    play.step(65).expect_doing("it", "done").expect_near("it", [0.0, 4.05], 0.05);
    assert!(is_still(&play));
}

#[test]
fn no_speed_overshoots() {
    deciding("approach(speed: 1000, arrive: 0)").step(3).expect_doing("it", "done").expect_near(
        "it",
        [0.0, 5.0],
        1e-3,
    );
    let mut play = deciding("move_to(to: (-3, 4), speed: 100)");
    play.set("it", Pace(9.0)).step(3).expect_doing("it", "done").expect_near("it", [-3.0, 4.0], 1e-3);
}

#[test]
fn pace_scales_a_decision() {
    deciding("approach(speed: 2)").set("it", Pace(0.5)).step(60).expect_near("it", [0.0, 1.0], 1e-3);
    deciding("approach(speed: 2)").set("it", Pace(0.0)).step(9).expect_near("it", [0.0, 0.0], 0.0);
}

#[test]
fn a_random_place_is_drawn_once() {
    let mut play = deciding("move_to(to: random((-3, -3), (3, 3)), speed: 5)");
    play.step(55).expect_doing("it", "done");
}

#[test]
fn follow_does_not_flicker_behind_a_slow_leader() {
    let mut play = deciding("follow(speed: 6, arrive: 1, slack: 1)");
    let (mut starts, mut was_still) = (0, false);
    for tick in 0..600 {
        play.set("goal", Position(Vec3::Y * (5.0 + tick as f32 / 100.0))).step(1);
        starts += u32::from(was_still && !is_still(&play));
        was_still = is_still(&play);
    }
    // The leader goes 6, of which the first 0.45 passes while it catches up, and it gains about 1.2 a start.
    assert!((4..=5).contains(&starts), "it set off {starts} times");
    play.expect_near("it", [0.0, 11.0], 2.0);
}

#[test]
fn avoid_runs_until_it_is_safe() {
    deciding("avoid(speed: 6, until: 8)").step(40).expect_doing("it", "done").expect_near(
        "it",
        [0.0, -3.05],
        0.06,
    );
}

#[test]
fn look_at_turns_the_shorter_way() {
    let mut play = deciding("look_at(rate: 1)");
    play.set("it", Angle(-3.0)).step(60);
    assert!((play.get::<Angle>("it").0 + 4.0).abs() < 1e-3);
    assert_eq!(play.step(60).get::<Angle>("it").0, FRAC_PI_2);
}

#[test]
fn wander_moves_about_within_its_range() {
    let (mut play, mut furthest) = (deciding("wander(speed: 6, every: 0.5, within: 2)"), 0.0_f32);
    for _ in 0..600 {
        furthest = furthest.max(play.step(1).at("it").length());
    }
    assert!((2.0..2.3).contains(&furthest), "it got {furthest} away");
}

#[test]
fn patrol_starts_at_the_nearest_point_pauses_and_loops() {
    let mut play = deciding("patrol(points: [(4, 3), (1, 0), (4, 0)], speed: 6, pause: 0.5)");
    let legs = [[1.0, 0.0], [4.0, 0.0], [4.0, 3.0], [1.0, 0.0]]
        .map(|point| play.step_until(200, |play| play.at("it").distance(point.into()) < 0.01));
    // A tenth of a unit a tick, after one tick to notice the arrival and 30 of pause.
    assert_eq!(legs, [10, 61, 61, 74]);
}

#[test]
fn an_activity_thinks_marks_walks_and_acts_in_that_order() {
    let mut play =
        deciding(r#"activity(think: 0.5, mark: "taken", arrive: 1.05, speed: 6, look: away, seconds: 1)"#);
    let is_marked = |play: &Play| play.get::<Tags>("goal").has(Tag::new("taken"));
    play.set("it", Velocity(Vec3::X)).step(30).expect_near("it", [0.0, 0.0], 0.0);
    assert!(!is_marked(&play));
    assert!(is_marked(play.step(1)));
    play.step(39).expect_near("it", [0.0, 4.0], 1e-3).step(60).expect_doing("it", "busy");
    assert_eq!(play.get::<Angle>("it").0, -FRAC_PI_2);
    play.step(1).expect_doing("it", "done");
}

#[test]
fn an_activity_can_leave_movement_and_facing_alone() {
    let mut play = deciding("activity(stop: false, look: ahead)");
    play.set("it", Velocity(Vec3::X)).set("it", Angle(PI)).step(120).expect_doing("it", "busy");
    assert_eq!(play.expect_near("it", [2.0, 0.0], 1e-3).get::<Angle>("it").0, PI);
}

#[test]
fn a_flock_comes_to_share_a_heading() {
    let game = play(
        r#"(maps: {"bird": (update: [flock(tag: "bird", within: 20, speed: 1)], late_update: [walk()])},
            entities: [(count: 12, maps: "bird", components: {"Position": (0, 0), "Velocity": (0, 0), "Tags": ["bird"]},
                set: {"Position": random((-2, -2), (2, 2)), "Velocity": random((-1, -1), (1, 1))})])"#,
        300,
    );
    let mean = game.world().query::<&Velocity>().iter().map(|velocity| velocity.0).sum::<Vec3>() / 12.0;
    assert!(mean.length() > 0.9, "the mean velocity is {mean}");
}

#[test]
fn actors_on_one_spot_make_room_for_each_other() {
    let game = play(
        r#"(maps: {"m": (late_update: [walk(radius: 0.5, among: "sheep")])},
            entities: [(count: 10, maps: "m", components: {"Position": (1, 1), "Velocity": (0, 0), "Tags": ["sheep"]})])"#,
        60,
    );
    let places: Vec<Vec2> = game.world().query::<&Position>().iter().map(|at| at.0.truncate()).collect();
    for (index, one) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| one.distance(*other) > 0.99), "{places:?}");
    }
}

#[test]
fn bad_decisions_are_refused() {
    for (call, cause) in [
        ("approach(speed: -1)", "`speed` cannot be negative"),
        ("follow(slack: -1)", "`slack` cannot be negative"),
        ("move_to(to: true)", "`to` is"),
        ("patrol(points: [])", "`points` is empty"),
        ("wander(rest: 2)", "from 0 to 1"),
        ("flock()", "tag"),
        ("walk(radius: 0)", "`radius` must be more than 0"),
    ] {
        let error = error(&solo("", &format!("update: [{call}]")));
        assert!(error.contains(cause), "{error}");
    }
}
