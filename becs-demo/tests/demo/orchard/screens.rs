//! The menu, pausing, losing and starting again.

use becs_core::glam::Vec3;

use super::*;

/// Ticks of the losing game: the dog has bitten once when it is paused.
const PAUSED: u64 = 1175;
const RESUMING: u64 = 1290;

/// Every figure that has a sprite, in an order that does not depend on entities' ids.
fn figures(story: &Story) -> Vec<String> {
    let mut query = story.game.world().query::<(Entity, &Sprite, &Position, Option<&Health>)>();
    let describe = |(entity, sprite, at, health): (Entity, &Sprite, &Position, Option<&Health>)| {
        // Those that bob or wander draw their random numbers by id and tick.
        let is_random = ["apple", "key", "child"].contains(&sprite.image.as_str());
        let at = if is_random { Vec3::ZERO } else { at.0 };
        format!("{} {at} {health:?} {:?}", sprite.image, story.game.active_leaves(entity))
    };
    let mut figures = Vec::from_iter(query.iter().map(describe));
    figures.sort();
    figures
}

#[test]
fn a_gamepad_goes_through_the_screens_and_four_bites_lose() {
    let (_, screens) = Story::new("orchard", LOSE).watch(LOST, Story::screen);
    assert_eq!(screens, ["menu", "help", "menu", "running", "paused", "running", "lost"]);

    let mut story = Story::new("orchard", LOSE);
    // It has pushed at the door for half a second, with no key.
    assert!(story.until(476).thief_at().y < 7.5 && story.shows("Find the key"));
    assert_eq!(story.watch(LOST, Story::hearts).1, [4.0, 3.0, 2.0, 1.0, 0.0]);
}

#[test]
fn the_mouse_works_the_menu() {
    let log = r#"{"tick": 5, "pointer": [15.5, 5]}
        {"tick": 5, "mouse": "left"}
        {"tick": 15, "mouse": "left"}
        {"tick": 25, "pointer": [15.5, 7]}
        {"tick": 25, "mouse": "left"}"#;
    assert_eq!(Story::new("orchard", log).watch(40, Story::screen).1, ["menu", "help", "menu", "running"]);
}

#[test]
fn a_pause_freezes_the_world_and_deafens_the_thief() {
    let fidgeting = r#"{"tick": 1200, "key": "a"}
        {"tick": 1210, "key": "space"}
        {"tick": 1220, "key": "f"}"#;
    let mut story = Story::new("orchard", &format!("{LOSE}{fidgeting}"));
    let world = |story: &Story| {
        let mut places = story.game.world().query::<(Entity, &Position)>();
        (Vec::from_iter(places.iter().map(|(entity, at)| (entity, at.0))), figures(story))
    };
    assert!(story.until(PAUSED).shows("Paused"));
    assert_eq!(story.watch(RESUMING, world).1.len(), 1);
    assert!(story.watch(RESUMING + 10, world).1.len() > 5);
    assert_eq!(story.doing("dog", &["afraid", "pant"]), Some("pant"));
}

#[test]
fn starting_again_gives_a_fresh_game_from_any_card() {
    let after_the_start = |story: &mut Story, tick| {
        story.until(tick + 120);
        let counts = (story.score(), story.whole("Game.fruit_left"), story.game.world().len());
        (story.active("game"), counts, story.is_solid(23, 8), figures(story))
    };
    // The menu takes two ticks more than a card does.
    let fresh = after_the_start(&mut Story::new("orchard", r#"{"tick": 1, "key": "enter"}"#), 3);
    assert_eq!((fresh.1.0, fresh.1.1), (0, 6));

    let paused_in_the_manor = format!("{WIN}{}\n", r#"{"tick": 2900, "key": "p"}"#);
    for (log, tick, key) in [(WIN, WON, "enter"), (LOSE, LOST, "enter"), (&paused_in_the_manor, 2910, "r")] {
        let mut story = Story::new("orchard", &format!(r#"{log}{{"tick": {tick}, "key": "{key}"}}"#));
        assert_ne!(story.until(tick).score(), 0);
        assert_eq!(after_the_start(&mut story, tick), fresh, "in tick {tick}");
    }
}

#[test]
fn quitting_leaves_nothing_of_the_game_behind_the_title() {
    let mut story = Story::new("orchard", &format!(r#"{LOSE}{{"tick": {LOST}, "key": "q"}}"#));
    let title = story.until(10).game.world().len();
    story.until(LOST + 90);
    assert_eq!((story.screen(), story.game.world().len(), story.all("raccoon").len()), ("menu", title, 0));
}
