//! Rendering, on made-up records.

use std::fmt::Write;

use crate::documents::{MANUAL, render, splice};
use crate::published::Published;
use crate::results::{Figures, Results, Run, amdahl, serial_work};
use crate::tables::{self, figure, thousands};
use crate::targets::Goal;

/// Each engine's name, threads and median tick.
type Engines<'a> = &'a [(&'a str, usize, usize)];

fn lines(workload: &str, entities: usize, engines: Engines<'_>) -> String {
    let mut lines = String::new();
    for &(engine, threads, median) in engines {
        let record = serde_json::json!({
            "workload": workload, "entities": entities, "engine": engine, "threads": threads,
            "median_ns": median, "p99_ns": 2 * median, "bytes": 50 * entities, "serial_share": 0.2,
        });
        writeln!(lines, "{record}").unwrap();
    }
    lines
}

fn run(lines: &str) -> Run {
    let mut run = Run::default();
    run.add(lines).unwrap();
    run
}

/// One run of `w`.
fn results(engines: Engines<'_>) -> Results {
    Results::new(vec![run(&lines("w", 1000, engines))]).unwrap()
}

const WORKLOADS: &str = "pipeline deep states-0 states-1 states-10 waiting-event waiting-timer kinds smallgame \
    interact-read-random interact-read-victim interact-write-random interact-write-victim churn guards \
    guards-spot guards-tenfold utility formula formula-add snapshot snapshot-churn snapshot-save snapshot-checksum suite-insert suite-iterate \
    suite-fragmented suite-heavy suite-add-remove ablation scaling-entities scaling-maps-1 scaling-maps-10 \
    scaling-maps-100 scaling-maps-1000 scaling-maps-10000 overlap-1 overlap-4 overlap-8 overlap-16 many-maps \
    regions-maps regions-shuffled regions-parallel regions-nested regions-sequences regions-timers \
    regions-reflexes regions-utility regions-added";

/// In these workloads, at every size, BECS takes `becs` nanoseconds an entity and the best peer takes 6.
fn measured(workloads: &str, becs: usize) -> Results {
    let engines = [
        ("becs", 1, 2 * becs),
        ("becs", 2, becs),
        ("becs-1", 1, becs),
        ("becs-8", 1, 9 * becs),
        ("becs-no-avx2", 2, 5),
        ("hecs", 1, 6),
        ("bonsai", 2, 30),
        ("luau", 1, 60),
        ("floor", 2, 1),
        ("limit-snapshot", 1, 4),
    ];
    let mut all = String::new();
    for workload in workloads.split_whitespace() {
        for size in [520, 1_000, 2_000, 10_000, 50_000, 100_000, 1_000_000, 10_000_000] {
            all += &lines(workload, size, &engines.map(|(name, threads, each)| (name, threads, each * size)));
        }
    }
    Results::new(vec![run(&all)]).unwrap()
}

fn everywhere(becs: usize) -> Results {
    measured(WORKLOADS, becs)
}

fn figures(default: Results) -> Figures {
    let machine = serde_json::json!({
        "processor": "Abacus", "cores": 2, "caches": ["L1 1K"], "system": "none", "rustc": "rustc 0", "crates": ["hecs 0"],
    });
    Figures { machine: serde_json::from_value(machine).unwrap(), default, v3: everywhere(4) }
}

fn document(path: &str) -> crate::Result<String> {
    crate::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR")).as_ref())
}

#[test]
fn the_ratio_is_against_the_best_peer_at_its_best_thread_count() {
    let results = results(&[
        ("becs", 1, 4000),
        ("becs", 2, 2000),
        ("becs-std", 2, 1000),
        ("bevy", 1, 5000),
        ("bevy", 2, 9000),
        ("flecs", 2, 6000),
        ("limit-fused", 1, 900),
        ("floor", 1, 500),
    ]);
    assert_eq!(
        tables::times(&results.races(&[("w", 1000)]).unwrap(), |case| case.0.into()).to_string(),
        "| Engine | w |\n|---|---|\n\
         | `becs` | 4.00 / 2.00 |\n| `becs-std` | – / 1.00 |\n| `bevy` | 5.00 / 9.00 |\n| `flecs` | – / 6.00 |\n\
         | `limit-fused` | 0.90 / – |\n| `floor` | 0.50 / – |\n\
         | 99th percentile of BECS | 4.00 |\n| 99th percentile of the best peer | 10.0 |\n\
         | **BECS's speed** | **2.50** |\n"
    );
}

#[test]
fn a_goal_is_met_at_its_bound_and_missed_just_past_it() {
    let judge = |goal: Goal, becs, other| {
        let results =
            results(&[("becs", 1, 18_000), ("becs", 2, becs), ("hecs", 1, other), ("floor", 1, 5000)]);
        let verdict = goal.judge(&results, ("w", 1000)).unwrap();
        format!("{} {}", verdict.measured, verdict.is_met)
    };
    assert_eq!(judge(Goal::Faster(1.5, None), 10_000, 15_000), "1.50 true");
    assert_eq!(judge(Goal::Faster(1.5, None), 10_000, 14_999), "1.49 false");
    assert_eq!(judge(Goal::Within(1.3, None), 13_000, 10_000), "1.30 true");
    assert_eq!(judge(Goal::Within(1.3, None), 13_001, 10_000), "1.31 false");
    assert_eq!(judge(Goal::Within(1.4, Some("floor")), 7_500, 10_000), "1.50 false");
    assert_eq!(judge(Goal::WithinOrMicrosecond(1.2), 1_500, 500), "3.00 (+1.00 µs) true");
    assert_eq!(judge(Goal::WithinOrMicrosecond(1.2), 1_550, 500), "3.10 (+1.05 µs) false");
    assert_eq!(judge(Goal::Scales(1.8), 10_000, 1), "1.80 true");
    assert_eq!(judge(Goal::Scales(1.8), 20_000, 1), "0.90 false");
}

#[test]
fn goals_for_one_thread_ignore_the_others() {
    let judge = |goal: Goal, lines: String| {
        let verdict = goal.judge(&Results::new(vec![run(&lines)]).unwrap(), ("w", 1000)).unwrap();
        format!("{} {}", verdict.measured, verdict.is_met)
    };
    let regions = |eight| lines("w", 1000, &[("becs-1", 1, 100), ("becs-8", 1, eight), ("becs-8", 2, 700)]);
    assert_eq!(judge(Goal::EightRegions(14.0), regions(1400)), "14.00 true");
    assert_eq!(judge(Goal::EightRegions(14.0), regions(1401)), "14.01 false");
    let sizes = |large| {
        lines("w", 100, &[("becs", 1, 100)]) + &lines("w", 1000, &[("becs", 1, large), ("becs", 2, 700)])
    };
    assert_eq!(judge(Goal::Tenfold(13.0), sizes(1300)), "13.00 true");
    assert_eq!(judge(Goal::Tenfold(13.0), sizes(1301)), "13.01 false");
    let tail = |p99: &str| sizes(1500).replace("3000", p99);
    assert_eq!(judge(Goal::Steady(3.0), tail("4500")), "3.00 true");
    assert_eq!(judge(Goal::Steady(3.0), tail("4501")), "3.01 false");
}

#[test]
fn a_ratio_is_the_median_of_the_runs_own() {
    // The speeds are 4, 1.25 and 1.1. The medians' ratio would be 2.
    let runs = [(1000, 4000), (4000, 5000), (2000, 2200)]
        .map(|(becs, hecs)| run(&lines("w", 1000, &[("becs", 1, becs), ("hecs", 1, hecs)])));
    let results = Results::new(runs.into()).unwrap();
    let race = results.race(("w", 1000)).unwrap();
    assert_eq!([race.becs().unwrap().median_ns, race.best_peer().unwrap().median_ns], [2000, 4000]);
    assert_eq!(race.speed().unwrap(), 1.25);
    let verdict = Goal::Faster(1.5, None).judge(&results, ("w", 1000)).unwrap();
    assert_eq!((verdict.measured.as_str(), verdict.is_met), ("1.25", false));
}

#[test]
fn the_estimate_follows_amdahls_law() {
    // A second alone and four on two threads is nine seconds of work; on 16 cores, 1 + 8 / 16.
    assert!((amdahl(serial_work(0.2, 2), 16) - 6.0).abs() < 1e-9);
}

#[test]
fn numbers_are_short() {
    assert_eq!([520, 1_000, 10_000_020].map(thousands), ["520", "1,000", "10,000,020"]);
    assert_eq!([0.014, 9.996, 99.96, 1234.5].map(figure), ["0.01", "10.0", "100", "1,235"]);
}

#[test]
fn only_what_lies_between_the_markers_changes() {
    let spliced = splice("a\n<!-- begin x -->\nold\n<!-- end x -->\nb\n", "x", "new\n").unwrap();
    assert_eq!(spliced, "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb\n");
    assert_eq!(splice(&spliced, "x", "new\n").unwrap(), spliced);
    let error = splice("<!-- end x --><!-- begin x -->", "x", "").unwrap_err();
    assert_eq!(error.to_string(), "there is no `<!-- end x -->` after `<!-- begin x -->`");
}

#[test]
fn the_documents_take_every_section() {
    let files = render(&figures(everywhere(3)), document).unwrap();
    let (readme, manual) = (&files[0].1, &files[1].1);
    assert!(readme.contains("| utility AI | 100,000 | 2.00 |"), "{readme}");
    assert!(readme.contains("are 1.50 at 100,000"), "{readme}");
    // Both that are against the floor are missed.
    assert!(manual.contains("BECS meets 53 of its 55 targets."), "{manual}");
    assert!(manual.contains("| `regions-added` | 3.00 / – | 27.0 / – | 9.00 |"), "{manual}");
    assert!(manual.contains("| `snapshot` | 100,000 | `floor` | time ≤ 2 | 3.00 | **missed** |"), "{manual}");
    assert!(manual.contains("| `churn` | 100,000 | 20.0% | 2.00 | at most 6.0 |"), "{manual}");
    assert_eq!(files.len(), 2 + 6);
    for (path, svg) in &files[2..] {
        assert!(manual.contains(&format!("]({})", path.trim_start_matches("docs/"))), "{path} is not shown");
        assert!(svg.starts_with("<svg") && svg.trim_end().ends_with("</svg>"), "{svg}");
    }
}

#[test]
fn the_headline_admits_a_loss() {
    let files = render(&figures(everywhere(12)), document).unwrap();
    assert!(files[0].1.contains("| utility AI | 100,000 | 0.50 (slower) |"), "{}", files[0].1);
}

/// Renders only these records, over documents in which BECS is twice as fast everywhere.
fn render_again(default: Results) -> crate::Result<[Vec<(String, String)>; 2]> {
    let before = render(&figures(everywhere(3)), document)?;
    let read = |path: &str| Ok(before.iter().find(|file| file.0 == path).unwrap().1.clone());
    let after = render(&Figures { v3: Results::default(), ..figures(default) }, read)?;
    Ok([before, after])
}

#[test]
fn with_no_records_nothing_changes() {
    let [before, after] = render_again(Results::default()).unwrap();
    assert_eq!(after, before[..3], "the documents and the overview are written again, and no other chart");
}

#[test]
fn only_what_was_measured_changes() {
    let [before, after] = render_again(measured("churn", 12)).unwrap();
    let changed =
        Vec::from_iter(after[1].1.lines().filter(|line| !before[1].1.lines().any(|old| old == *line)));
    assert_eq!(
        changed,
        [
            "BECS meets 52 of its 55 targets.",
            "| `churn` | 100,000 | `hecs` | speed ≥ 1 | 0.50 | **missed** |",
            "| `becs` | 24.0 / 12.0 |",
            "| `becs-1` | 12.0 / – |",
            "| `becs-8` | 108 / – |",
            "| 99th percentile of BECS | 24.0 |",
            "| **BECS's speed** | **0.50** |",
        ]
    );
    assert_eq!(Published(&after[1].1).section("states"), Published(&before[1].1).section("states"));
    let readme = &after[0].1;
    assert!(readme.contains("with hooks | 100,000 | 0.50 (slower) |"), "{readme}");
    assert!(readme.contains("| utility AI | 100,000 | 2.00 |"), "{readme}");
    assert!(readme.contains("BECS meets 52 of its 55 targets."), "{readme}");
}

#[test]
fn missing_and_broken_records_are_errors() {
    let blank = |path: &str| if path == MANUAL { Ok(String::new()) } else { document(path) };
    let error = render(&figures(Results::default()), blank).unwrap_err();
    assert_eq!(error.to_string(), "`pipeline` at 100000 entities has not been measured");
    let error = render_again(measured("kinds", 3)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`smallgame` at 2000 entities has not been measured, and shares a table with `kinds`, which has"
    );
    let error = Results::new(vec![Run::default(), run(&lines("w", 1, &[("becs", 1, 1)]))]).err().unwrap();
    assert_eq!(error.to_string(), "not every run has `becs` in `w`");
    let error = Run::default().add(&(lines("w", 1, &[("becs", 1, 1)]) + "{]")).unwrap_err();
    assert!(error.to_string().contains("line 2"), "{error}");
    assert!(Run::default().add(&lines("w", 1, &[("becs", 1, 0)])).is_err());
}
