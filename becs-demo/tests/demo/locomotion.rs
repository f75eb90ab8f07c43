use becs_std_behaviors::{Blend, Velocity};

use crate::story::Story;

fn gait(story: &Story) -> &'static str {
    story.active("hero")[0]
}

fn speed(story: &Story) -> f32 {
    story.get::<Velocity>("hero").0.x
}

#[test]
fn it_swims_to_the_wall_climbs_and_crouch_jumps_into_the_water() {
    let mut story = Story::new("locomotion", include_str!("logs/locomotion_dive.jsonl"));
    assert_eq!(story.until(2).watch(330, gait).1, ["walk", "air", "swim", "cling"]);
    let height = story.at("hero").y;
    assert!(height > 3.0);
    assert_eq!((story.until(340).at("hero").y, gait(&story)), (height, "cling"), "a plain jump does nothing");
    assert_eq!(story.watch(460, gait).1, ["leap", "air", "swim"]);
    assert_eq!(story.sounds(), ["splash", "splash"]);
}

#[test]
fn with_wings_the_same_leap_becomes_flight() {
    let mut story = Story::new("locomotion", include_str!("logs/locomotion_flight.jsonl"));
    story.until(1150);
    assert_eq!((story.game.entity("wings"), gait(&story)), (None, "cling"));
    let height = story.at("hero").y;
    assert_eq!(story.watch(1300, gait).1, ["fly"]);
    assert!(story.at("hero").y > height && story.at("hero").x < 8.0);
}

#[test]
fn inputs_oppose_override_and_stack_and_so_do_speeds() {
    let mut story = Story::new("locomotion", include_str!("logs/locomotion_speeds.jsonl"));
    for (tick, held, expected, sample) in [
        (10, "right", 5.0, Some(2)),
        (20, "right and left", 0.0, Some(0)),
        (35, "right and sprint", 5.0 * 1.8, Some(4)),
        (50, "right, sprint and crouch", 5.0 * 0.5, None),
        (65, "left and up", -5.0 / 2f32.sqrt(), None),
        (120, "left and sprint, in mud", -5.0 * 1.8 * 0.4, None),
        (135, "left and crouch, in mud", -5.0 * 0.5 * 0.4, None),
    ] {
        let (speed, weights) = (speed(story.until(tick)), story.get::<Blend>("hero").weights);
        assert!((speed - expected).abs() < 1e-4, "{held}: {speed}");
        assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6, "{held}: {weights:?}");
        assert_eq!(weights.iter().position(|&weight| weight == 1.0), sample, "{held}: {weights:?}");
    }
}

#[test]
fn the_beam_stops_a_walker_and_keeps_a_creeper_down() {
    let log = r#"{"tick": 0, "key": "a", "down": true}
                 {"tick": 180, "key": "c", "down": true}
                 {"tick": 210, "key": "c", "down": false}"#;
    let mut story = Story::new("locomotion", log);
    assert!((story.until(180).at("hero").x - (-9.0 + 0.45)).abs() < 1e-4);
    assert_eq!(story.until(181).watch(300, gait).1, ["creep", "walk"]);
    assert!(story.at("hero").x < -12.45);
}

#[test]
fn fear_takes_control_and_gives_it_back() {
    let log = r#"{"tick": 0, "key": "a", "down": true}
                 {"tick": 0, "key": "c", "down": true}"#;
    let mut story = Story::new("locomotion", log);
    while !story.active("hero").contains(&"afraid") {
        assert!(story.game.ticks() < 600, "it never reaches the witch");
        story.until(story.game.ticks() + 1);
    }
    let start = story.game.ticks();
    assert_eq!(speed(story.until(start + 40)), 9.0, "it sprints away although left and crouch are held");
    assert_eq!(speed(story.until(start + 70)), -2.5);
}
