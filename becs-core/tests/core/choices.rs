//! `reflexes`, `utility` and targets.

use crate::game::{Health, Stats};
use crate::harness::{Stage, map, map_with_others, scene};

/// `hi` wants to run while `Stats.a` is positive.
fn hi_and_lo(parent: &str, hi: &str, lo: &str) -> Stage {
    map(&format!(r#"({parent} reflexes: [(@hi, when: positive("Stats.a"), {hi}), (@lo, {lo})])"#))
}

#[test]
fn a_higher_reflex_interrupts_after_the_old_exit() {
    hi_and_lo("", "update: [work(9)]", "update: [work(9)]").play(|game| {
        game.tells(&["+lo"]);
        game.stats(1.0, 0.0).tells(&["-lo +hi", ""]);
        game.stats(0.0, 0.0).tells(&["-hi +lo"]);
    });
}

#[test]
fn a_choice_can_refuse_interruption_until_it_is_done_or_for_a_time() {
    for lo in ["interruptible: false, update: [work(3)]", "hold_for: 0.3, update: [work(9)]"] {
        hi_and_lo("", "", lo).play(|game| {
            game.tells(&["+lo"]);
            game.stats(1.0, 0.0).tells(&["", "", "-lo +hi"]);
        });
    }
}

#[test]
fn a_cooldown_counts_from_the_exit() {
    hi_and_lo("", "cooldown: 0.3", "").play(|game| {
        game.stats(1.0, 0.0).tells(&["+hi"]);
        game.stats(0.0, 0.0).tells(&["-hi +lo"]);
        game.stats(1.0, 0.0).tells(&["", "", "-lo +hi"]);
    });
}

#[test]
fn a_done_winner_stays_unless_it_repeats_and_a_failed_one_sits_out() {
    for (hi, story) in [
        ("update: [work(1)]", ["+hi", "", ""]),
        ("update: [work(1)], repeat: true", ["+hi", "-hi +hi", "-hi +hi"]),
        ("update: [work(ticks: 1, fail: true)]", ["+hi", "-hi +lo", "-lo +hi"]),
    ] {
        hi_and_lo("", hi, "").play(|game| game.stats(1.0, 0.0).tells(&story));
    }
}

#[test]
fn every_staggers_choices_across_entities() {
    scene(
        r#"maps: {"m": (every: 0.4, reflexes: [(when: positive("Stats.a"), enter: [grow(b: 1)]), (enter: [grow(a: 1)])])},
        entities: [(count: 100, prefab: "actor", maps: "m")]"#,
    )
    .play(|game| {
        let switched = [(); 5].map(|()| {
            game.run(1);
            game.world().query::<&Stats>().iter().filter(|stats| stats.b > 0.0).count()
        });
        assert_eq!((switched[0], switched[4]), (0, 100));
        assert!(switched.windows(2).all(|pair| (10..=40).contains(&(pair[1] - pair[0]))), "{switched:?}");
    });
}

#[test]
fn a_target_is_kept_while_it_qualifies_and_a_new_one_is_a_new_entry() {
    map_with_others(
        r#"(reflexes: [(@a, target: among(who: ["x", "y"]), when: positive("target.Health"),
            states: [(update: [show(field("target.Health"))])])])"#,
    )
    .play(|game| {
        game.put("x", Health(0.0)).tells(&["+a 2"]);
        game.put("x", Health(1.0)).tells(&["2"]);
        game.put("y", Health(0.0)).tells(&["-a +a 1"]);
        game.put("x", Health(0.0)).tells(&["-a", ""]);
    });
}

#[test]
fn each_runs_a_call_on_every_candidate_that_passes() {
    map_with_others(
        r#"(target: among(who: ["z", "x", "y"]), each: true, when: positive("target.Health"),
            update: [say("once"), show(field("target.Health")), strike()])"#,
    )
    .play(|game| game.stats(1.0, 0.0).tells(&["once 3 1 2", "once 2 1", "once 1"]));
}

fn a_or_b(parent: &str) -> Stage {
    map(&format!(
        r#"({parent} utility: [(@a, consider: [(input: value("Stats.a"))]), (@b, consider: [(input: value("Stats.b"))])])"#
    ))
}

#[test]
fn the_incumbent_has_a_quarter_in_hand() {
    a_or_b("").play(|game| {
        game.tells(&[""]);
        game.stats(0.5, 0.25).tells(&["+a"]);
        game.stats(0.5, 0.62).tells(&[""]);
        game.stats(0.5, 0.63).tells(&["-a +b"]);
    });
}

#[test]
fn ties_go_to_the_incumbent_then_written_order_then_the_lowest_entity() {
    a_or_b("inertia: 1,").play(|game| {
        game.stats(0.5, 0.5).tells(&["+a"]);
        game.stats(0.5, 0.51).tells(&["-a +b"]);
        game.stats(0.5, 0.5).tells(&[""]);
    });
    map_with_others(
        r#"(utility: [(target: among(who: ["z", "x", "y"]), enter: [show(field("target.Health"))])])"#,
    )
    .tells(&["1"]);
}

#[test]
fn utility_picks_the_best_pair_of_child_and_target() {
    map_with_others(
        r#"(utility: [
            (@idle, weight: 0.25),
            (name: "hunt", target: among(who: ["x", "z", "y"]), enter: [show(field("target.Health"))],
             consider: [(input: value("target.Health"), range: (0, 10))]),
        ])"#,
    )
    .play(|game| {
        game.tells(&["3"]);
        game.put("x", Health(9.0)).tells(&["9"]);
        game.put("x", Health(1.0)).put("z", Health(1.0)).tells(&["+idle"]);
    });
}

#[test]
fn considerations_are_compensated() {
    // Each 0.5 of two becomes 0.5 + 0.5 × 0.5 × 0.5 = 0.625, and their product is 0.390625.
    for (rival, winner) in [(0.39, "+two"), (0.391, "+rival")] {
        map(&format!(
            r#"(utility: [
                (@rival, weight: {rival}),
                (@two, consider: [(input: value("Stats.a")), (input: value("Stats.b"))]),
            ])"#
        ))
        .play(|game| game.stats(0.5, 0.5).tells(&[winner]));
    }
}

#[test]
fn scoring_stops_when_a_product_cannot_win() {
    let stage = map(r#"(utility: [
        (name: "sure", weight: 0.5),
        (name: "light", weight: 0.25, consider: [(input: costly())]),
        (name: "weak", consider: [(input: value("Stats.a")), (input: costly())]),
    ])"#);
    stage.with(|registry| registry.scorer("costly", |(): ()| 1.0).map(drop)).play(|game| {
        game.stats(0.1, 0.0).run(3);
        assert_eq!(game.active_leaves(game.id("me")), ["sure"]);
        game.stats(1.0, 0.0).run(1);
        // The reference scores everything, which shows that stopping changes no choice.
        assert_eq!(game.calls_of("costly"), if game.is_reference { 2 * 4 } else { 1 });
        assert_eq!(game.active_leaves(game.id("me")), ["weak"]);
    });
}

#[test]
fn packs_of_choices_compete_through_includes() {
    scene(
        r#"maps: {
            "needs": (utility: [(@eat, consider: [(input: value("Stats.a"))])]),
            "war": (utility: [(@fight, consider: [(input: value("Stats.b"))])]),
            "m": (include: ["needs", "war"], utility: [(@idle, weight: 0.1)]),
        },
        entities: [(name: "me", prefab: "actor", maps: "m")]"#,
    )
    .play(|game| {
        game.tells(&["+idle"]);
        game.stats(0.5, 0.2).tells(&["-idle +eat"]);
        game.stats(0.5, 0.9).tells(&["-eat +fight"]);
    });
}
