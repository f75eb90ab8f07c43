use becs_std_behaviors::{Angle, Collider, Sprite};

use crate::story::Story;
use crate::support::Sandbox;

fn story() -> Story {
    Story::new("monkey", include_str!("logs/monkey.jsonl"))
}

#[test]
fn it_walks_jumps_once_falls_lands_and_walks_again() {
    let mut story = story();
    assert_eq!(story.watch(30, |story| story.get::<Sprite>("monkey").frame).1, [0, 1, 2, 1, 0]);
    let (_, poses) =
        story.watch(106, |story| (story.active("monkey")[0], story.get::<Sprite>("monkey").frame));
    let jump = [("jumping", 3), ("jumping", 1), ("jumping", 4)];
    assert_eq!(poses, [jump, [("falling", 4), ("landing", 3), ("walking", 0)]].concat());
    assert_eq!(story.at("monkey").y, -2.0);
    assert_eq!(story.sounds(), ["whoosh", "thud"]);
}

#[test]
fn it_yells_when_it_is_clicked_and_not_when_the_air_is() {
    // The click goes down in tick 120 and up in 121, and the yell lasts 0.8 seconds.
    let heard = story().watch(174, |story| story.active("monkey")[1]);
    assert_eq!(heard, (vec![0, 122, 170], vec!["quiet", "yelling", "quiet"]));
}

#[test]
fn the_handle_works_the_bar_and_the_door_in_one_sequence() {
    let (ticks, steps) = story().until(180).watch(560, |story| story.active("monkey")[0]);
    let trap = ["grab", "pull", "open", "dangle", "drop", "close"];
    assert_eq!(steps, [&["jumping"], &trap[..], &["tumbling", "landing", "walking"]].concat());
    let [_, _, _, _, dangle, drop, close, tumbling, ..] = ticks[..] else { unreachable!() };
    assert_eq!(drop - dangle, 120);

    let mut story = story();
    let door = |story: &Story| (story.get::<Angle>("door").0, story.get::<Collider>("door").enabled);
    story.until(drop);
    assert_eq!((story.at("bar").y, door(&story)), (2.5 - 1.25, (-1.5, false)));
    assert!((story.at("monkey").y - (1.6 - 1.25)).abs() < 1e-5);
    assert!(story.until(close).at("monkey").y < -7.0, "it is through before the door closes");
    story.until(tumbling + 1);
    assert_eq!((story.at("bar").y, door(&story)), (2.5, (0.0, true)));
}

#[test]
fn the_command_line_draws_it_without_changing_it() {
    let sandbox = Sandbox::new();
    let run = "run monkey --headless --ticks 9";
    assert_eq!(sandbox.hash(&format!("{run} --png out.png")), sandbox.hash(run));
    let picture = tiny_skia::Pixmap::load_png(sandbox.path("out.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (1280, 720));
    // The middle of the bar, at (3, 2.5), with 64 pixels to a unit.
    let pixel = picture.pixel(640 + 192, 360 - 160).unwrap();
    assert_eq!([pixel.red(), pixel.green(), pixel.blue()], [0xd8, 0x48, 0x30]);
    assert!(sandbox.stderr(1, &format!("{run} --png nowhere/out.png")).contains("nowhere/out.png"));
}
