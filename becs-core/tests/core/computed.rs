//! Arguments, durations and counts that are computed, and the nodes that count or draw lots.

use becs_core::{Error, Fields, Registry, Seconds, Skip};
use serde::{Deserialize, Serialize};

use crate::game::Log;
use crate::harness::{map, map_with_others, scene};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Aim {
    range: f32,
    #[serde(default)]
    shots: Option<u8>,
    #[serde(default)]
    pause: Seconds,
}

fn with_aim(registry: &mut Registry) -> Result<(), Error> {
    let aim =
        |log: &mut Log, aim: &Aim| log.0.push(format!("{} {:?} {}", aim.range, aim.shots, aim.pause.get()));
    registry
        .behavior("aim", aim)?
        .computed()
        .check(|aim| if aim.range < 0.0 { Err("too short".into()) } else { Ok(()) });
    Ok(())
}

#[test]
fn a_users_arguments_are_worked_out_for_each_call_and_checked() {
    let stage = map(
        r#"(update: [aim(range: field("Stats.a"), shots: expr("Stats.b * 100"), pause: value("Health"))])"#,
    );
    stage.with(with_aim).play(|game| {
        assert_eq!(game.stats(1.5, 0.026).step(), "1.5 Some(3) 10");
        assert_eq!(game.stats(2.0, 9.0).step(), "2 Some(255) 10");
        assert_eq!(game.stats(-1.0, 0.0).step(), "");
        assert_eq!(game.skips(), [("aim", Skip::BadArgument, 1)]);
    });
}

#[test]
fn one_number_of_a_vector_can_be_computed() {
    map(r#"(enter: [show((field("Health"), 2, expr("Health / 4")))])"#)
        .tells(&["Vector([10.0, 2.0, 2.5, 0.0])"]);
}

#[test]
fn every_is_read_at_entry_and_at_each_firing() {
    map(r#"(enter: [calc("Stats.a = 0.1")], on: [(every: field("Stats.a"), do: [say("x"), calc("Stats.a += 0.1")])])"#)
        .tells(&["", "x", "x", "", "x", "", "", "x"]);
}

#[test]
fn after_is_read_once() {
    map(r#"(on: [(after: expr("Health / 50"), do: [say("x")])], update: [calc("Health = 1000")])"#)
        .tells(&["", "", "x", ""]);
}

#[test]
fn a_cooldown_is_read_at_each_choice() {
    map(r#"(reflexes: [(@a, repeat: true, cooldown: field("Health"), update: [work(1)]), (update: [work(999)])])"#).play(
        |game| {
            game.tells(&["+a", "-a", "", ""]);
            assert_eq!(game.put("me", crate::game::Health(0.1)).step(), "+a");
        },
    );
}

#[test]
fn a_payload_is_computed_by_its_sender() {
    map_with_others(
        r#"(enter: [emit(hit(amount: expr("Health + y.Health")))], on: [(event: "hit", do: [show(expr("event.amount + sender.Health"))])])"#,
    )
    .tells(&["22"]);
}

#[test]
fn times_and_retry_count_runs() {
    let count = |node: &str, expected: &str| {
        let stage = map(&format!(
            r#"(on: [(done: "n", do: [say("done")]), (failed: "n", do: [say("failed")])], sequence: [(name: "n", enter: [say("go")], {node})])"#
        ));
        stage.play(|game| {
            assert_eq!(
                [(); 9].map(|()| game.step()).join(" ").split_whitespace().collect::<Vec<_>>().join(" "),
                expected
            )
        });
    };
    count("times: 3, update: [work(1)]", "go go go done");
    count(r#"times: expr("Health / 5"), update: [work(1)]"#, "go go done");
    count("times: 3, update: [work(ticks: 1, fail: true)]", "go failed");
    count("retry: 2, update: [work(ticks: 1, fail: true)]", "go go go failed");
    count("retry: 2, update: [work(1)]", "go done");
}

#[test]
fn random_draws_by_weight_among_those_that_can_be_entered() {
    let stage = scene(
        r#"maps: {"m": (random: [
            (enter: [note("a")]), (weight: expr("Health * 0.3"), enter: [note("b")]),
            (weight: 0, enter: [note("c")]), (weight: 50, when: expr("Health < 0"), enter: [note("c")]),
        ])},
        entities: [(count: 4000, prefab: "actor", maps: "m")]"#,
    );
    stage.play(|game| {
        let noted = game.step_noted();
        let [a, b, c] = ["a", "b", "c"].map(|name| noted.matches(name).count());
        assert!((900..1100).contains(&a) && a + b == 4000 && c == 0, "{a} {b} {c}");
    });
}

#[test]
fn if_takes_one_branch_and_sees_the_calls_before_it() {
    map(r#"(enter: [grow(a: 1), if(when: positive("Stats.a"), then: [say("yes"), grow(a: -1)], else: [say("no")]), say("end")])"#).tells(&["yes end"]);
}

#[test]
fn a_scheduled_event_can_be_cancelled() {
    let stage = map(
        r#"(enter: [schedule(event: "ping", after: 0.2, id: "alarm"), schedule(event: "back", after: 0.2)],
            on: [(event: "go", do: [cancel("alarm")]), (event: "ping", do: [say("ping")]), (event: "back", do: [say("back")])])"#,
    );
    stage.tells(&["", "", "ping back"]);
    stage.play(|game| {
        game.run(1);
        game.hear("go").tells(&["", "back"]);
    });
}
