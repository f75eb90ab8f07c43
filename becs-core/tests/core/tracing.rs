//! What ran, and why the rest did not.

use becs_core::{Control, NodeName, Outcome, TraceEvent, TraceFilter};

use crate::game::Health;
use crate::harness::{Game, Stage, map, map_with_others};

impl Game {
    /// Traces one tick, as a line for each record.
    fn traced(&mut self, filter: TraceFilter) -> Vec<String> {
        self.set_trace(Some(filter));
        self.run(1);
        let records = self.take_trace();
        let line = |record: becs_core::TraceRecord| {
            let whom = |target: Option<_>| {
                let name = self.named_entities().find(|&(_, entity)| Some(entity) == target);
                name.map_or(String::new(), |(name, _)| format!(" on {name}"))
            };
            let what = match record.event {
                TraceEvent::Call { call, target, outcome: Outcome::Answer(false), saw, .. } => {
                    let saw: Vec<_> = saw.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                    format!("{call}{} is false with {}", whom(target), saw.join(", "))
                }
                TraceEvent::Call { call, target, outcome, .. } => {
                    format!("{call}{} {outcome:?}", whom(target))
                }
                TraceEvent::Scored { target, score, .. } => format!("scores {score}{}", whom(target)),
                TraceEvent::Entered(cause) => format!("entered by {cause}"),
                TraceEvent::Exited(cause) => format!("exited by {cause}"),
                TraceEvent::Fired(cause) => format!("fired by {cause}"),
                other => format!("{other:?}"),
            };
            format!("{}: {what}", record.node)
        };
        records.into_iter().map(line).collect()
    }

    /// Expects the next tick's trace to have these lines, in this order, among others.
    #[track_caller]
    fn traces(&mut self, expected: &[&str]) {
        let lines = self.traced(TraceFilter::default());
        let found: Vec<_> = lines.iter().filter(|line| expected.contains(&line.as_str())).collect();
        assert_eq!(found, expected, "in {lines:#?}");
    }
}

fn door() -> Stage {
    map(r#"(update: [grow(b: 1)], states: [
        (name: "shut", on: [(event: "go", to: "open")]), (name: "open", update: [work(1)]),
    ])"#)
}

#[test]
fn entries_exits_and_calls_come_with_their_causes() {
    door().play(|game| {
        game.traces(&["m: entered by the map being added", "m: grow(b: 1) Ran"]);
        game.hear("go").traces(&[
            "m/shut: exited by event `go`",
            "m/open: entered by event `go`",
            "m/open: work(1) Status(Done)",
        ]);
        game.traces(&["m/open: Finished(Done)"]);
    });
}

#[test]
fn a_trace_can_be_filtered_and_changes_nothing() {
    let traced = door().play(|game| {
        let lines = game.hear("go").traced(TraceFilter::node(NodeName::new("open")));
        assert!(!lines.is_empty() && lines.iter().all(|line| line.starts_with("m/open: ")), "{lines:#?}");
        assert_eq!(game.traced(TraceFilter::entity(becs_core::Entity::DANGLING)), [""; 0]);
    });
    let untraced = door().play(|game| {
        game.hear("go").run(2);
        assert_eq!(game.take_trace(), []);
    });
    assert_eq!(traced, untraced);
}

#[test]
fn a_false_condition_shows_what_it_saw_of_each_candidate() {
    map_with_others(
        r#"(on: [(when: positive("Stats.a"), do: [grow()])],
            reflexes: [(name: "hunt", target: among(who: ["x", "y"]), when: positive("target.Health"))])"#,
    )
    .play(|game| {
        game.stats(-2.0, 0.0).put("x", Health(-1.0)).traces(&[
            r#"m/hunt: positive("target.Health") on x is false with target.Health = -1.0"#,
            r#"m/hunt: positive("target.Health") on y Answer(true)"#,
        ]);
        game.traces(&[r#"m: positive("Stats.a") is false with Stats = (a: -2.0, b: 0.0)"#]);
    });
}

#[test]
fn a_false_built_in_condition_is_traced_too() {
    map(r#"(states: [(name: "a", on: [(when: in_state("b"), do: [grow()]), (event: "go", to: "b")]), (name: "b")])"#)
        .play(|game| {
            game.run(1);
            let lines = game.traced(TraceFilter::default());
            assert!(lines.iter().any(|line| line.starts_with("m/a: in_state(") && line.contains("is false")), "{lines:#?}");
        });
}

#[test]
fn every_utility_score_is_shown_even_of_those_that_cannot_win() {
    map_with_others(
        r#"(inertia: 1, utility: [
            (name: "idle"),
            (name: "hunt", weight: 0.5, target: among(who: ["x", "y"]),
             consider: [(input: value("target.Health"), range: (0, 4))]),
        ])"#,
    )
    .play(|game| game.traces(&["m/idle: scores 1", "m/hunt: scores 0.125 on x", "m/hunt: scores 0.25 on y"]));
}

#[test]
fn a_skipped_call_and_an_empty_search_say_so() {
    map(r#"(update: [take_over()], reflexes: [(name: "a", target: sender())])"#)
        .play(|game| game.traces(&["m/a: sender() Found([])", "m: take_over() Skipped(MissingComponent)"]));
}

#[test]
fn whatever_else_bars_a_choice_is_named() {
    let choice =
        |parent: &str, a: &str| map(&format!(r#"({parent} reflexes: [(name: "a", {a}), (name: "b")])"#));
    let failing = "update: [work(ticks: 1, fail: true)]";
    for (stage, ticks, line) in [
        (choice("", failing), 1, "m/a: Barred(SittingOut)"),
        (choice("", &format!("cooldown: 1, {failing}")), 2, "m/a: Barred(CoolingDown)"),
        (choice("", "interruptible: false, update: [work(9)]"), 1, "m/a: Barred(Holding)"),
        (choice("every: 1000,", ""), 1, "m: Barred(NotItsTurn)"),
    ] {
        stage.play(|game| {
            game.run(ticks);
            game.traces(&[line]);
        });
    }
    choice("", "").play(|game| {
        game.order(Control::SwitchOff, "a").run(1);
        game.traces(&["m/a: Barred(SwitchedOff)"]);
    });
}

#[test]
fn batches_are_timed_only_while_profiling_is_on() {
    door().play(|game| {
        let time_after_ticks = |game: &mut Game, profile: bool| {
            game.set_profile(profile);
            game.run(50);
            game.report().functions.iter().map(|function| function.time.as_nanos()).sum::<u128>()
        };
        assert_eq!(time_after_ticks(game, false), 0);
        let profiled = time_after_ticks(game, true);
        assert_ne!(profiled, 0);
        assert_eq!(time_after_ticks(game, false), profiled);
    });
}
