//! What happens on the way to a win.

use becs_std_behaviors::{Inventory, Tag, Velocity};

use super::*;

/// Ticks by which each level has begun, and just before the first ends.
const FIRST_LEVEL: u64 = 20;
const FIRST_LEVEL_ENDING: u64 = 2200;
const SECOND_LEVEL: u64 = 2230;

fn from(tick: u64) -> Story {
    let mut story = Story::new("orchard", WIN);
    story.until(tick);
    story
}

fn has_key(story: &Story) -> bool {
    story.the::<Inventory>("raccoon").count(Some(Tag::new("key"))) > 0
}

#[test]
fn the_thief_swims_to_the_key_and_the_door_takes_it() {
    let mut story = from(FIRST_LEVEL);
    let gait = |story: &Story| (story.doing("raccoon", &["swim", "run"]).unwrap(), has_key(story));
    assert_eq!(story.watch(150, gait).1, [("run", false), ("swim", false)]);
    let speed = story.until(170).the::<Velocity>("raccoon").0.length();
    assert!((3.0..3.5).contains(&speed), "{speed}");
    assert_eq!(story.watch(350, gait).1.last(), Some(&("run", true)));

    let door = |story: &Story| (has_key(story), story.is_solid(23, 8), story.thief_at().y > 8.5);
    let (_, steps) = story.until(1400).watch(1600, door);
    assert_eq!(
        steps,
        [(true, true, false), (false, true, false), (false, false, false), (false, false, true)]
    );
}

#[test]
fn the_lever_lowers_the_bars_and_leaves_the_door_shut() {
    let mut story = from(SECOND_LEVEL);
    let lever =
        |story: &Story| (story.doing("lever", &["up", "in reach", "pulled"]).unwrap(), story.is_solid(4, 8));
    assert_eq!(story.watch(2600, lever).1, [("up", true), ("in reach", true), ("pulled", false)]);
    assert_eq!((story.the::<Sprite>("bars").frame, story.is_solid(16, 8)), (2, true));
}

#[test]
fn the_farmer_calls_a_dog_and_the_fight_that_follows_scares_the_villagers() {
    let mut story = from(FIRST_LEVEL);
    let alarm =
        |story: &Story| (story.doing("farmer", &["shouting"]), story.doing("dog", &["to where it was"]));
    let (_, steps) = story.watch(450, alarm);
    assert_eq!(
        steps[..3],
        [(None, None), (Some("shouting"), None), (Some("shouting"), Some("to where it was"))]
    );
    assert_eq!(story.doing("child", &["delighted"]), Some("delighted"));

    let weakest = |story: &Story| {
        let health = |dog| story.game.world().get::<&Health>(dog).unwrap().current as u8;
        story.all("dog").into_iter().map(health).min().unwrap()
    };
    assert_eq!(story.watch(1120, weakest).1, [4, 3, 2, 1, 0]);
    assert_eq!((story.doing("dog", &["beaten"]), story.hearts()), (Some("beaten"), 2.0));
    assert_eq!(["farmer", "child"].map(|who| story.doing(who, &["cowering"])), [Some("cowering"); 2]);
}

#[test]
fn tall_grass_hides_the_thief_from_the_child() {
    let mut story = from(450);
    let seen = |story: &Story| (story.doing("raccoon", &["hidden"]), story.doing("child", &["delighted"]));
    assert_eq!(seen(&story), (None, Some("delighted")));
    assert_eq!(seen(story.until(560)), (Some("hidden"), None));
    assert!(story.the::<Position>("child").0.truncate().distance(story.thief_at()) < 3.5);
}

#[test]
fn the_spell_sends_a_chasing_dog_away_for_four_seconds() {
    let mut story = from(1650);
    let dog =
        |story: &Story| story.doing("dog", &["noticing", "chase", "lunge", "afraid", "rounds"]).unwrap();
    assert_eq!(story.watch(1715, dog).1, ["rounds", "noticing", "chase"]);
    let (ticks, moods) = story.watch(2000, dog);
    assert_eq!(
        (&moods[moods.len() - 2..], ticks[ticks.len() - 1] - ticks[ticks.len() - 2]),
        (&["afraid", "rounds"][..], 240)
    );
    assert_eq!(story.hearts(), 2.0);
}

#[test]
fn the_spell_puts_villagers_to_flight() {
    let mut story = Story::new("orchard", &format!(r#"{WIN}{{"tick": 435, "key": "f"}}"#));
    let gap = |story: &Story| story.the::<Position>("farmer").0.truncate().distance(story.thief_at());
    let before = gap(story.until(435));
    assert!(gap(story.until(459)) > before + 1.5);
    assert_eq!(["farmer", "child"].map(|who| story.doing(who, &["afraid"])), [Some("afraid"); 2]);
}

#[test]
fn the_spell_must_recharge() {
    let log = r#"{"tick": 1, "key": "enter"}
        {"tick": 10, "key": "f"}
        {"tick": 700, "key": "f"}
        {"tick": 740, "key": "f"}"#;
    let mut story = Story::new("orchard", log);
    let casts = [20, 720, 760].map(|tick| story.until(tick).sounds().contains(&"spell"));
    assert_eq!(casts, [true, false, true]);
}

#[test]
fn all_the_fruit_opens_the_burrow_and_everything_is_scored() {
    let mut story = from(FIRST_LEVEL);
    let harvest =
        |story: &Story| (story.whole("Game.fruit_left"), story.doing("burrow", &["beckoning"]).is_some());
    let (_, steps) = story.watch(FIRST_LEVEL_ENDING, harvest);
    assert_eq!(steps, Vec::from_iter((0..=6).rev().map(|left| (left, false)).chain([(0, true)])));
    // Six apples, a key, a beaten dog, and being noticed once.
    assert_eq!(story.score(), 600 + 50 + 50 - 25);

    story.until(SECOND_LEVEL);
    assert_eq!((story.active("game")[0], story.score(), story.hearts()), ("manor garden", 675 + 500, 4.0));
    // Five apples, a pear, a key, the burrow, and being noticed twice.
    assert_eq!(story.until(WON).score(), 1175 + 500 + 250 + 50 + 500 - 50);
}
