//! Triggers other than input, and the delivery of events.

use becs_core::Recipient;

use crate::game::{Health, Hit};
use crate::harness::{map, map_with_others, scene};

#[test]
fn events_match_by_list_prefix_and_wildcard() {
    map(r#"(on: [(event: ["go", "back"], do: [say("list")]), (event: "ping", do: [say("prefix")]),
                 (event: "*", do: [say("any")])])"#)
    .play(|game| game.hear("back").hear("ping.loud").hear("pingpong").tells(&["list prefix any"]));
}

#[test]
fn conditions_and_values_read_the_payload() {
    map(r#"(on: [(event: "hit", when: positive("event.amount"), do: [show(field("event.amount"))])])"#).play(
        |game| {
            let me = game.id("me");
            [3.0, 0.0, 5.0].into_iter().for_each(|amount| game.send(me, Hit { amount }).unwrap());
            game.tells(&["3 5", ""]);
        },
    );
}

#[test]
fn timers_count_from_the_entry() {
    map(r#"(on: [(after: 0.3, do: [say("after")]), (every: 0.2, do: [say("every")])])"#)
        .tells(&["", "", "every", "after", "every", "", "every"]);
}

#[test]
fn a_condition_alone_fires_once_a_tick() {
    map(r#"(on: [(when: all(positive("Stats.a"), not(positive("Stats.b"))), do: [say("c")])])"#).play(
        |game| {
            game.stats(1.0, 0.0).tells(&["c", "c"]);
            game.stats(1.0, 1.0).tells(&[""]);
        },
    );
}

#[test]
fn has_any_and_in_state_are_built_in() {
    map_with_others(
        r#"(target: named("x"), on: [
            (when: any(has("Controller"), has("Stats")), do: [say("mine")]),
            (when: has(component: "Stats", of: target), do: [say("theirs")]),
            (when: in_state("b"), do: [say("b")]),
        ], states: [(name: "a", on: [(event: "go", to: "b")]), (name: "b")])"#,
    )
    .play(|game| {
        game.tells(&["mine"]);
        game.hear("go").tells(&["mine b"]);
    });
}

#[test]
fn changed_sees_the_hosts_writes_and_only_real_changes() {
    map(r#"(on: [(changed: "Stats", do: [say("whole")]), (changed: "Stats.b", do: [say("b")])])"#).play(
        |game| {
            game.tells(&[""]);
            game.stats(1.0, 0.0).tells(&["whole", ""]);
            game.stats(1.0, 0.0).tells(&[""]);
            game.stats(1.0, 2.0).tells(&["whole b"]);
        },
    );
}

#[test]
fn any_node_can_be_listened_to_even_from_another_map() {
    scene(
        r#"maps: {
            "worker": (parallel: [(name: "job", update: [work(1)]), (name: "flop", update: [work(ticks: 2, fail: true)])]),
            "boss": (on: [(done: "job", do: [say("done")]), (failed: "flop", do: [say("failed")])]),
        },
        entities: [(name: "me", prefab: "actor", maps: ["worker", "boss"])]"#,
    )
    .tells(&["", "done", "failed", ""]);
}

#[test]
fn decide_takes_its_stimuli_in_a_fixed_order() {
    map(r#"(
        update: [work(1)],
        on: [(event: "go", do: [say("event")]), (changed: "Stats", do: [say("changed")]),
             (after: 0.1, do: [say("timer")]), (done: "job", do: [say("status")])],
        parallel: [(name: "job", update: [work(1)]), (reflexes: [(@choice, when: positive("Stats.a"))])],
    )"#)
    .play(|game| {
        game.tells(&[""]);
        game.stats(1.0, 0.0).hear("go").tells(&["status timer changed event +choice"]);
    });
}

#[test]
fn an_event_raised_in_decide_is_handled_before_the_next_and_others_wait() {
    let hears = r#"(event: "ping", do: [say("ping")]), (event: "back", do: [say("back")])"#;
    map(&format!(r#"(on: [(event: "go", do: [emit("ping"), say("go")]), {hears}])"#))
        .play(|game| game.hear("go").hear("back").tells(&["go ping back", ""]));
    map(&format!(r#"(update: [emit("ping")], on: [{hears}])"#)).tells(&["", "ping", "ping"]);
    map(&format!(r#"(enter: [emit(event: "ping", after: 0.3)], on: [{hears}])"#))
        .tells(&["", "", "", "ping", ""]);
}

#[test]
fn events_arrive_from_the_host_then_by_sender_then_as_sent() {
    scene(
        r#"maps: {
            "ear": (on: [(event: "hit", do: [show(field("event.amount"))])]),
            "late": (late_update: [emit(event: hit(amount: 2), to: "me"), emit(event: hit(amount: 3), to: everyone)]),
            "early": (update: [emit(event: hit(amount: 4), to: "me")]),
        },
        entities: [(name: "me", prefab: "actor", maps: "ear"), (maps: "late"), (maps: "early")]"#,
    )
    .play(|game| {
        game.tells(&[""]);
        game.send(Recipient::Everyone, Hit { amount: 1.0 }).unwrap();
        game.tells(&["1 2 3 4", "2 3 4"]);
    });
}

#[test]
fn the_sender_can_be_a_target() {
    map_with_others(
        r#"(states: [(on: [(event: "hit", to: "angry")]), (name: "angry", target: sender(), update: [strike()])])"#,
    )
    .play(|game| {
        let (me, z) = (game.id("me"), game.id("z"));
        game.send_from(z, me, Hit { amount: 1.0 }).unwrap();
        game.stats(1.0, 0.0).run(2);
        assert_eq!(game.get::<Health>("z").0, 1.0);
    });
}

#[test]
fn the_host_drains_its_events_once() {
    map(r#"(enter: [emit(event: hit(amount: 7), to: host), emit("ping")])"#).play(|game| {
        game.run(1);
        let heard: Vec<_> = game.drain_events().map(|event| (event.sender(), event.get())).collect();
        assert_eq!(heard, [(game.entity("me"), Some(Hit { amount: 7.0 }))]);
        game.run(1);
        assert_eq!(game.drain_events().count(), 0);
    });
}

#[test]
fn after_a_last_handler_no_event_arrives_in_that_tick() {
    map(r#"(on: [(event: "go", last: true, do: [say("go"), emit("ping")]), (event: ["ping", "back"], do: [say("more")])])"#).play(|game| {
        assert_eq!(game.hear("back").hear("go").hear("go").hear("back").step(), "more go");
        assert_eq!(game.hear("back").step(), "more");
    });
}
