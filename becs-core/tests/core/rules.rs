//! `states`, `parallel`, `sequence` and `fallback`; how nodes finish; history; time.

use crate::game::Stats;
use crate::harness::{map, map_with_others};

#[test]
fn a_transition_between_siblings_leaves_the_parent_alone() {
    map(r#"(states: [(@p, states: [(@a, on: [(event: "go", do: [say("do")], to: "b")]), (@b)])])"#).play(
        |game| {
            game.tells(&["+p +a", ""]);
            game.hear("go").tells(&["-a do +b"]);
        },
    );
}

#[test]
fn a_transition_to_a_nested_leaf_never_enters_the_default() {
    map(r#"(states: [
        (@p, states: [(@a, on: [(event: "go", to: "d")])]),
        (@q, states: [(@c), (@d)]),
    ])"#)
    .play(|game| game.hear("go").tells(&["+p +a -a -p +q +d"]));
}

#[test]
fn the_deepest_transition_wins_and_then_the_first_written() {
    map(r#"(on: [(event: "go", to: "d")], initial: "a", states: [
        (@d), (@a, on: [(event: "go", to: "b"), (event: "go", to: "c")]), (@b), (@c),
    ])"#)
    .play(|game| {
        game.hear("go").tells(&["+a -a +b"]);
        game.hear("go").tells(&["-b +d"]);
    });
}

#[test]
fn a_loop_is_cut_and_named_and_events_still_arrive() {
    map(r#"(on: [(event: "ping", do: [say("ping")])], states: [
        (name: "a", on: [(to: "b")]), (name: "b", on: [(to: "a")]),
    ])"#)
    .play(|game| {
        game.hear("ping").tells(&["ping"]);
        let loops = game.report().loops;
        assert!(!loops.is_empty() && loops.iter().all(|cut| ["m/a", "m/b"].contains(&cut.node.as_str())));
    });
}

#[test]
fn a_condition_alone_does_not_lead_to_an_active_node() {
    map(r#"(on: [(when: positive("Stats.a"), to: "b")], states: [(@a), (@b)])"#).play(|game| {
        game.stats(1.0, 0.0).tells(&["+a -a +b", ""]);
        assert!(game.report().loops.is_empty());
    });
}

#[test]
fn a_false_when_disables_a_transition_into_the_node() {
    map(r#"(states: [
        (@a, on: [(event: "go", to: "b"), (event: "go", do: [say("stay")])]),
        (@b, when: positive("Stats.a")),
    ])"#)
    .play(|game| {
        game.hear("go").tells(&["+a stay"]);
        game.stats(1.0, 0.0).hear("go").tells(&["-a +b"]);
    });
}

/// Says how the node `n`, which has these members, finishes.
fn finishing(members: &str) -> crate::harness::Stage {
    map_with_others(&format!(
        r#"(states: [(name: "n", {members},
            on: [(done: "self", do: [say("done")]), (failed: "self", do: [say("failed")])])])"#
    ))
}

#[test]
fn states_finish_at_a_final_child() {
    finishing(r#"states: [(@a, on: [(after: 0.2, to: "end")]), (@end, final: true)]"#).tells(&[
        "+a",
        "",
        "-a +end done",
        "",
    ]);
}

#[test]
fn a_node_waits_on_all_its_statuses_and_reports_once() {
    finishing(r#"update: [work(1)], late_update: [work(3)]"#).play(|game| {
        game.tells(&["", "", "", "done", ""]);
        assert_eq!(game.calls_of("work"), 1 + 3, "finished calls stop");
        assert_eq!(game.active_leaves(game.id("me")), ["n"]);
    });
    finishing("update: [work(9), work(ticks: 2, fail: true)]").tells(&["", "", "failed", ""]);
}

#[test]
fn with_nothing_to_wait_on_a_leaf_runs_for_ever_or_is_done_at_once() {
    finishing(r#"update: [say("u")]"#).tells(&["u", "u", "u"]);
    finishing(r#"enter: [say("e")]"#).tells(&["e done", ""]);
}

#[test]
fn parallel_finishes_with_all_or_any_and_fails_with_any() {
    let children = "parallel: [(update: [work(1)]), (update: [work(3)])]";
    finishing(children).tells(&["", "", "", "done"]);
    finishing(&format!("any: true, {children}")).tells(&["", "done", "", ""]);
    finishing("parallel: [(update: [work(9)]), (update: [work(ticks: 1, fail: true)])]")
        .tells(&["", "failed"]);
}

#[test]
fn parallel_enters_in_order_and_exits_in_reverse() {
    map(r#"(states: [(@p, on: [(event: "go", to: "q")], parallel: [(@a), (@b)]), (@q)])"#)
        .play(|game| game.hear("go").tells(&["+p +a +b -b -a -p +q"]));
}

#[test]
fn a_member_of_parallel_comes_and_goes_with_its_condition() {
    map(r#"(parallel: [(@a, when: positive("Stats.a")), (@b)])"#).play(|game| {
        game.tells(&["+b"]);
        game.stats(1.0, 0.0).tells(&["+a", ""]);
        game.stats(0.0, 0.0).tells(&["-a"]);
    });
}

#[test]
fn a_sequence_moves_on_in_the_next_tick_and_chains_instant_steps() {
    finishing(
        r#"sequence: [(@a, update: [say("a"), work(2)]), (@b), (@c, update: [say("c"), work(1)]), (@d)]"#,
    )
    .tells(&["+a a", "a", "-a +b -b +c c", "-c +d done", ""]);
}

#[test]
fn a_sequence_fails_with_any_step_or_a_false_when() {
    finishing("sequence: [(update: [work(ticks: 1, fail: true)]), (@never)]").tells(&["", "failed", ""]);
    finishing(r#"sequence: [(), (@shut, when: positive("Stats.a")), (@never)]"#).tells(&["failed", ""]);
}

#[test]
fn a_fallback_tries_each_until_one_is_done() {
    finishing(
        r#"fallback: [
            (@shut, when: positive("Stats.a")), (@lost, target: among(who: [])),
            (@a, update: [work(ticks: 1, fail: true)]), (@b, update: [work(1)]), (@never),
        ]"#,
    )
    .tells(&["+a", "-a +b", "done", ""]);
    finishing("fallback: [(update: [work(ticks: 1, fail: true)])]").tells(&["", "failed"]);
}

#[test]
fn a_dead_target_fails_the_node_that_waits_on_it() {
    finishing(r#"target: named("x"), update: [watch()]"#).play(|game| {
        let x = game.id("x");
        game.despawn(x);
        game.tells(&["", "", "failed", ""]);
        assert_eq!(game.skips(), [("watch", becs_core::Skip::NoTarget, 1)]);
    });
}

#[test]
fn an_exit_can_ask_why() {
    map(r#"(states: [
        (name: "a", update: [work(1)], exit: [why()], on: [(done: "self", to: "b")]),
        (name: "b", update: [work(9)], exit: [why()], on: [(event: "go", to: "a")]),
    ])"#)
    .play(|game| {
        game.tells(&["", "Done:`m/a` being done"]);
        game.hear("go").tells(&["Running:event `go`"]);
    });
}

#[test]
fn history_resumes_one_level_or_all() {
    for (history, resumed) in [("", "+a"), ("history: shallow,", "+b +c"), ("history: deep,", "+b +d")] {
        map(&format!(
            r#"(states: [
                (name: "in", {history} on: [(event: "go", to: "out")], states: [
                    (@a, on: [(event: "ping", to: "d")]), (@b, states: [(@c), (@d)]),
                ]),
                (name: "out", on: [(event: "back", to: "in")]),
            ])"#
        ))
        .play(|game| {
            game.hear("ping").hear("go").tells(&["+a -a +b +d -d -b"]);
            game.hear("back").tells(&[resumed]);
        });
    }
}

#[test]
fn repeated_steps_do_not_drift() {
    // 0.14 s is nearest to one tick, and 0.16 s to two.
    map(r#"(repeat: true, sequence: [
        (enter: [grow(a: 1)], update: [wait(0.14)]), (enter: [grow(b: 1)], update: [wait(0.16)]),
    ])"#)
    .play(|game| {
        game.run(3 * 10_000);
        let Stats { a, b } = game.get("me");
        assert_eq!((a, b), (10_000.0, 10_000.0));
        game.run(1);
        assert_eq!(game.get::<Stats>("me").a, 10_001.0);
    });
}

#[test]
fn zero_length_repeats_run_once_a_tick() {
    map(r#"(on: [(every: 0, do: [say("t")])])"#).tells(&["", "t", "t"]);
    map(r#"(repeat: true, sequence: [(enter: [say("s")], update: [wait(0)])])"#).tells(&["s", "s", "s"]);
    map(r#"(repeat: true, enter: [grow(a: 1)])"#).play(|game| {
        game.run(1);
        let first = game.get::<Stats>("me").a;
        game.run(5);
        assert_eq!(game.get::<Stats>("me").a - first, 5.0);
        assert!(game.report().loops.is_empty());
    });
}

#[test]
fn a_positive_duration_lasts_at_least_one_tick() {
    map(r#"(states: [(@a, on: [(after: 0.001, to: "b")]), (@b)])"#).tells(&["+a", "-a +b"]);
}
