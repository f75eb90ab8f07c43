//! What counts as a press: under modifiers, after a block, and from a buffer.

use becs_core::input::Key;
use becs_std_behaviors::Counter;

use crate::support::{get, load, run};

/// Plays a change of one key in each tick, and returns the `Counter`.
fn count(actions: &str, map: &str, keys: &[(Key, bool)]) -> i64 {
    let mut game = load(&format!(
        r#"(
            actions: {{{actions}}},
            bindings: {{"plain": [key(a)], "other": [chord([key(shift), key(a)]), key(b)]}},
            maps: {{"m": ({map})}},
            entities: [(name: "it", maps: "m", components: {{"Controller": (player: 0), "Counter": 0, "InputBuffer": ()}})],
        )"#
    ));
    for &(key, down) in keys {
        game.input_mut().key(key, down);
        run(&mut game, 1);
    }
    run(&mut game, 30);
    get::<Counter>(&game, "it").0
}

const BOTH: &str = r#""plain": (), "other": ()"#;
const TALLY: &str = r#"on: [(started: "plain", do: [add("Counter")]), (started: "other", do: [add(field: "Counter", amount: 10)])]"#;

#[test]
fn a_modifier_never_presses_a_key_that_is_down() {
    let (a, shift) = (Key::A, Key::Shift);
    assert_eq!(count(BOTH, TALLY, &[(a, true), (shift, true), (shift, false)]), 1);
    assert_eq!(count(BOTH, TALLY, &[(shift, true), (a, true), (shift, false), (shift, true)]), 10);
    assert_eq!(count(BOTH, TALLY, &[(shift, true), (a, true), (shift, false), (a, false), (a, true)]), 11);
}

#[test]
fn the_end_of_an_override_is_a_press_unless_the_action_needs_a_new_one() {
    let keys =
        [(Key::A, true), (Key::B, true), (Key::B, false), (Key::C, true), (Key::A, false), (Key::A, true)];
    for (plain, expected) in [("", 13), ("needs_new_press: true", 12)] {
        assert_eq!(
            count(&format!(r#""plain": ({plain}), "other": (overrides: "plain")"#), TALLY, &keys),
            expected
        );
    }
}

#[test]
fn a_buffered_press_counts_once_and_only_for_a_while() {
    for (busy, expected) in [(0.1, 1), (0.3, 0)] {
        let map = format!(
            r#"states: [
                (name: "busy", on: [(after: {busy}, to: "ready")]),
                (name: "ready", on: [(when: buffered("plain"), do: [use_press("plain"), add("Counter")])]),
            ]"#
        );
        assert_eq!(count(BOTH, &map, &[(Key::A, true), (Key::A, false)]), expected);
    }
}
