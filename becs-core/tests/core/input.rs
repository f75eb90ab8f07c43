//! From keys, or from an AI, to handlers.

use std::time::Duration;

use becs_core::input::Key;

use crate::harness::{Game, Stage, scene};

const EDGES: &str = r#"(on: [
    (started: "jump", do: [say("+jump")]), (ended: "jump", do: [say("-jump")]),
    (started: "up", do: [say("+up")]), (ended: "up", do: [say("-up")]),
    (started: "left", do: [say("+left")]), (started: "dash", do: [say("+dash")]),
])"#;

fn controlled(controller: &str, map: &str, maps: &str) -> Stage {
    scene(&format!(
        r#"actions: {{"jump": (), "up": (), "left": (), "dash": (), "confirm": ()}},
        bindings: {{
            "jump": [key(space)], "up": [key(up)], "left": [key(left)], "confirm": [key(enter)],
            "dash": [chord([key(up), key(left)])],
        }},
        maps: {{
            "m": {map},
            "ai": (sequence: [(update: [press("jump"), work(2)]), ()]),
            "fear": (enter: [take_over()], update: [press("up")], exit: [hand_back()],
                     on: [(after: 0.2, do: [remove_map("fear")])]),
        }},
        entities: [(name: "me", prefab: "actor", components: {{"Controller": {controller}}}, maps: {maps})]"#
    ))
}

fn player(map: &str) -> Stage {
    controlled("(player: 0)", map, r#""m""#)
}

impl Game {
    fn key(&mut self, key: Key, down: bool) -> &mut Self {
        self.input_mut().key(key, down);
        self
    }

    fn frame(&mut self, milliseconds: u64) -> String {
        self.advance(Duration::from_millis(milliseconds)).unwrap();
        self.said("me")
    }
}

#[test]
fn a_tap_between_ticks_starts_and_then_ends() {
    player(EDGES)
        .play(|game| game.key(Key::Space, true).key(Key::Space, false).tells(&["+jump", "-jump", ""]));
}

#[test]
fn a_press_fires_once_whether_its_frame_runs_no_tick_or_three() {
    player(EDGES).play(|game| {
        assert_eq!(game.key(Key::Space, true).frame(10), "");
        assert_eq!(game.frame(90), "+jump");
        assert_eq!(game.key(Key::Up, true).frame(300), "+up");
        assert_eq!(game.ticks(), 4);
    });
}

#[test]
fn a_stall_drops_time_but_not_input() {
    player(EDGES).play(|game| {
        assert_eq!(game.key(Key::Space, true).key(Key::Space, false).frame(60_000), "+jump -jump");
        assert_eq!((game.frame(0).as_str(), game.ticks()), ("", 8));
    });
}

#[test]
fn only_the_chord_fires() {
    player(EDGES).play(|game| game.key(Key::Up, true).key(Key::Left, true).tells(&["+dash", ""]));
}

#[test]
fn held_and_changed_follow_the_action() {
    player(r#"(on: [(held: "jump", do: [say("held")]), (changed: "jump", do: [say("changed")])])"#).play(
        |game| {
            game.key(Key::Space, true).tells(&["held changed", "held"]);
            game.key(Key::Space, false).tells(&["changed", ""]);
        },
    );
}

#[test]
fn the_enter_that_closes_a_menu_never_reaches_its_parent() {
    player(
        r#"(on: [(started: "confirm", do: [say("parent")]), (held: "confirm", do: [say("held")])],
            states: [(@menu, on: [(started: "confirm", consume: true, to: "game")]), (@game)])"#,
    )
    .play(|game| {
        game.key(Key::Enter, true).tells(&["+menu -menu +game", "", ""]);
        game.key(Key::Enter, false).tells(&[""]);
        game.key(Key::Enter, true).tells(&["parent held"]);
    });
}

#[test]
fn an_ai_drives_the_players_map_unchanged() {
    controlled("()", EDGES, r#"["m", "ai"]"#)
        .play(|game| game.key(Key::Up, true).tells(&["", "+jump", "", "-jump", ""]));
}

#[test]
fn fear_takes_over_a_player_and_hands_back() {
    player(EDGES).play(|game| {
        game.key(Key::Space, true).tells(&["+jump"]);
        let me = game.id("me");
        game.add_map(me, "fear").unwrap();
        // The key stays down throughout. The spell enters in the first tick and is removed in the third.
        game.tells(&["", "-jump +up", "", "+jump -up", ""]);
    });
}
