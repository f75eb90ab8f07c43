//! Worlds whose structure stands still. The random scenes keep making the executor index its rows again, which
//! would hide a fault in what it keeps between ticks, and they seldom leave many rows in one group.

use becs_core::Recipient;

use crate::dice::Dice;
use crate::lockstep::Lockstep;
use crate::maps::machine;

#[test]
fn rows_that_wait_for_distant_timers_wake_in_time() {
    for seed in crate::seeds(8) {
        let mut dice = Dice::new(seed);
        let text = format!(
            r#"(tick_rate: 10, events: ["ping"], maps: {{"machine": {}}},
                entities: [(components: {{"Log": (), "Heat": ()}}, maps: "machine", count: 10)])"#,
            machine(&mut dice)
        );
        let mut lockstep = Lockstep::with_scene(seed, &text);
        for _ in 0..4 {
            lockstep.run(1 + dice.below(60));
            let act = dice.below(4);
            lockstep.games.iter_mut().for_each(|game| match act {
                0 => _ = game.pause_group("play"),
                1 => _ = game.resume_group("play"),
                _ => game.send_named(Recipient::Everyone, "ping"),
            });
        }
    }
}

#[test]
fn a_crowd_searches_and_sees_the_states_that_the_phase_began_with() {
    let text = r#"(
        maps: {"seeker": (parallel: [
            (target: some(k: 1), when: any(likes(k: 2), odd(k: 3)), each: true, update: [peek(k: 4), strike(k: 5)]),
            (states: [
                (name: "up", on: [(every: 0, when: luck(k: 6), to: "down")]),
                (name: "down", on: [(every: 0, when: luck(k: 7), to: "up")]),
            ]),
            (reflexes: [(target: some(k: 8), when: in_state(node: "up", of: target), update: [peek(k: 9)])]),
            (utility: [
                (target: some(k: 10), consider: [(input: appeal(k: 11), range: (0, 3))], update: [peek(k: 12)]),
                (consider: [(input: mood(k: 13), range: (0, 3))], update: [climb(k: 14)], repeat: true),
            ]),
        ])},
        entities: [(components: {"Log": (), "Level": ()}, set: {"Level.value": random(0, 5)}, maps: "seeker", count: 400)],
    )"#;
    (0..4).for_each(|seed| Lockstep::with_scene(seed, text).run(3));
}

/// Sorted rows form runs, which slow changes of state then break up, and which serial calls meet out of order.
#[test]
fn rows_that_are_sorted_and_then_stray_play_the_same() {
    let text = r#"(
        tick_rate: 10,
        maps: {
            "still": (update: [peek(k: 1)], parallel: [(target: some(k: 2), update: [strike(k: 3)])]),
            "restless": (states: [
                (name: "up", update: [mix(k: 4)], on: [(every: 0.7, when: all(luck(k: 5), luck(k: 6)), to: "down")]),
                (name: "down", update: [climb(k: 7), mix(k: 8)], on: [(after: 0.7, when: luck(k: 9), to: "up")]),
            ]),
        },
        prefabs: {
            "a": (components: {"Log": (), "Level": ()}, maps: "still"),
            "b": (components: {"Log": (), "Level": ()}, maps: "restless"),
        },
    )"#;
    for seed in 0..4 {
        let (mut lockstep, mut dice) = (Lockstep::with_scene(seed, text), Dice::new(seed));
        for prefab in (0..400).map(|_| dice.pick(&["a", "b"])) {
            lockstep.all("a spawn", |game| game.spawn(prefab).unwrap()).unwrap();
        }
        lockstep.run(30);
    }
}

/// One entity leaves an archetype and another joins it, so that its length stays and its last row is new.
#[test]
fn rows_that_change_archetype_among_many_that_stay_play_the_same() {
    let text = r#"(
        maps: {"m": (states: [
            (name: "a", update: [mix(k: 1)], on: [(when: seldom(k: 40), do: [reshape(k: 2, it: "Heat")], to: "b")]),
            (name: "b", update: [mix(k: 3)], on: [(when: seldom(k: 40), do: [reshape(k: 4, it: "Heat")], to: "a")]),
        ])},
        entities: [
            (components: {"Log": ()}, set: {"Log.hash": random(0, 1000000)}, maps: "m", count: 60),
            (components: {"Log": (), "Heat": ()}, set: {"Log.hash": random(0, 1000000)}, maps: "m", count: 60),
        ],
    )"#;
    (0..4).for_each(|seed| Lockstep::with_scene(seed, text).run(60));
}
