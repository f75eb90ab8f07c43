//! Rendering, on made-up records.

use std::fmt::Write;
use std::{env, fs, process};

use crate::cases::{OTHER_TARGETS, SKIRMISH, WITH_PEERS, WITHOUT_PEERS};
use crate::documents::{render, splice};
use crate::markdown::{figure, thousands};
use crate::measure::{self, JOBS, RUNS};
use crate::results::{Case, Figures, Results, Run};
use crate::tables;
use crate::targets::{PeerTarget, Ratio, Tally};

/// Each engine's name, threads and median tick.
type Engines<'a> = &'a [(&'a str, usize, usize)];

fn lines(workload: &str, entities: usize, engines: Engines<'_>) -> String {
    let mut lines = String::new();
    for &(engine, threads, median) in engines {
        let record = serde_json::json!({
            "workload": workload, "entities": entities, "engine": engine, "threads": threads,
            "median_ns": median, "p99_ns": 2 * median, "lines": 100 * engine.len(),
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

const W: Case = ("w", 1000);

/// One run of [`W`].
fn results(engines: Engines<'_>) -> Results {
    Results::new(vec![run(&lines("w", 1000, engines))]).unwrap()
}

/// Every case that the manual shows.
fn cases() -> Vec<Case> {
    let mut cases = Vec::from(SKIRMISH.map(|(units, _)| ("skirmish", units)));
    cases.extend(WITH_PEERS.iter().flat_map(|row| row.2.iter().map(|size| (row.0, size.0))));
    cases.extend(WITHOUT_PEERS.iter().flat_map(|row| row.2.iter().map(|&size| (row.0, size))));
    cases.extend(OTHER_TARGETS.iter().map(|row| row.0));
    cases.sort_unstable();
    cases.dedup();
    cases
}

/// What `compare` prints for a job, if BECS takes `becs` nanoseconds an entity and the best peer takes 60.
fn printed(job: &str, becs: usize) -> String {
    let engines = [
        ("becs", 1, 2 * becs),
        ("becs", 2, becs),
        ("becs-1", 1, becs),
        ("becs-8", 1, 9 * becs),
        ("hecs", 1, 60),
        ("bonsai", 2, 300),
        ("luau", 1, 600),
        ("floor", 2, 10),
        ("limit-fused", 1, 15),
        ("limit-snapshot", 1, 40),
    ];
    let is_of_job = |case: &Case| case.0 == job || case.0.starts_with(&format!("{job}-"));
    String::from_iter(cases().into_iter().filter(is_of_job).map(|(workload, size)| {
        lines(workload, size, &engines.map(|(name, threads, each)| (name, threads, each * size)))
    }))
}

/// Loads a folder with the records of every job but `absent`. In the default build, BECS's speeds are 3, 1.5 and 2.
fn load(absent: &str) -> crate::Result<Figures> {
    let target = env::temp_dir().join(format!("becs-publish-{}-{absent}", process::id()));
    let machine = serde_json::json!({
        "processor": "Abacus", "cores": 2, "caches": ["L1 1K"], "system": "none", "rustc": "rustc 0", "crates": ["hecs 0"],
    });
    crate::write(&measure::machine_file(&target), machine.to_string())?;
    for job in JOBS.into_iter().filter(|job| job.name != absent) {
        for (build, times) in job.builds.iter().zip([[20, 40, 30], [50; RUNS]]) {
            for (run, becs) in times.into_iter().enumerate() {
                crate::write(&build.records(&target, job, run), printed(job.name, becs))?;
            }
        }
    }
    let figures = measure::load(&target);
    fs::remove_dir_all(target)?;
    figures
}

fn document(path: &str) -> crate::Result<String> {
    crate::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR")).as_ref())
}

#[test]
fn the_speed_is_against_the_best_peer_at_its_best_thread_count() {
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
        tables::against_peer(&results, W).unwrap(),
        ["4.00 / 2.00", "4.00", "`bevy`", "5.00", "10.0", "**2.50** (2.50–2.50)"]
    );
}

#[test]
fn a_speed_and_its_verdict_come_from_the_runs_own_ratios() {
    // The speeds are 4, 1.25 and 1.1. The medians' ratio would be 2.
    let runs = [(1000, 4000), (4000, 5000), (2000, 2200)]
        .map(|(becs, hecs)| run(&lines("w", 1000, &[("becs", 1, becs), ("hecs", 1, hecs)])));
    let results = Results::new(runs.into()).unwrap();
    assert_eq!(
        tables::against_peer(&results, W).unwrap(),
        ["2.00 / –", "4.00", "`hecs`", "4.00", "8.00", "**1.25** (1.10–4.00)"]
    );
    assert_eq!(PeerTarget::Speed(1.5).judge(&results, W, &mut Tally::default()).unwrap(), "1.5, **missed**");
}

#[test]
fn a_target_against_the_best_peer_is_met_at_its_bound_and_missed_just_past_it() {
    use PeerTarget::*;
    let mut tally = Tally::default();
    for (target, becs, hecs, speed, verdict) in [
        (Speed(1.5), 10_000, 15_000, "**1.50**", "1.5, met"),
        (Speed(1.5), 10_000, 14_999, "**1.49**", "1.5, **missed**"),
        (Speed(0.29), 10_000, 2_900, "**0.29**", "0.29, met"),
        (Within(1.2), 12_000, 10_000, "**0.83**", "1/1.2, met"),
        (Within(1.2), 12_001, 10_000, "**0.83**", "1/1.2, **missed**"),
        (WithinOrMicrosecond(1.2), 12_000, 10_000, "**0.83**", "1/1.2 or +1 µs, met"),
        (WithinOrMicrosecond(1.2), 1_500, 500, "**0.33**", "1/1.2 or +1 µs, met"),
        (WithinOrMicrosecond(1.2), 1_501, 500, "**0.33**", "1/1.2 or +1 µs, **missed**"),
    ] {
        let results = results(&[("becs", 1, becs), ("hecs", 1, hecs)]);
        let shown = &tables::against_peer(&results, W).unwrap()[5];
        assert!(shown.starts_with(speed), "{shown} is not {speed}");
        assert_eq!(target.judge(&results, W, &mut tally).unwrap(), verdict);
    }
    assert_eq!(tally.to_string(), "BECS meets 5 of its 8 targets.");
}

#[test]
fn each_other_ratio_takes_its_own_sides_and_is_rounded_against_becs() {
    let engines = [
        ("becs", 1, 1301),
        ("becs", 2, 700),
        ("becs-1", 1, 100),
        ("becs-8", 1, 1400),
        ("becs-8", 2, 800),
        ("floor", 1, 1000),
        ("luau", 1, 2799),
    ];
    let smaller = lines("w", 100, &[("becs", 1, 100), ("becs", 2, 50)]);
    let results = Results::new(vec![run(&(smaller + &lines("w", 1000, &engines)))]).unwrap();
    for (ratio, bound, measured, verdict) in [
        (Ratio::SpeedAgainst("luau"), 4.0, "**3.99**", "≥4, **missed**"),
        (Ratio::TimeAgainst("floor"), 0.7, "**0.70**", "≤0.7, met"),
        (Ratio::TimeAgainstCase(("w", 100)), 15.0, "**14.00**", "≤15, met"),
        (Ratio::Threads, 1.8, "**1.85**", "≥1.8, met"),
        (Ratio::Tenfold, 13.0, "**13.01**", "≤13, **missed**"),
        (Ratio::EightRegions, 14.0, "**14.00**", "≤14, met"),
        (Ratio::Tail, 1.9, "**2.00**", "≤1.9, **missed**"),
    ] {
        let cells = ratio.judge(&results, W, bound, &mut Tally::default()).unwrap();
        assert!(cells[0].starts_with(measured) && cells[1] == verdict, "{ratio}: {cells:?}");
    }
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
fn the_jobs_fill_every_section_of_the_documents() {
    let emptied = |path: &str| {
        let text = document(path)?;
        let mut names =
            text.lines().filter_map(|line| line.strip_prefix("<!-- begin ")?.strip_suffix(" -->"));
        names.try_fold(text.clone(), |text, name| splice(&text, name, "UNFILLED"))
    };
    let [(_, readme), (_, manual)] = render(&load("").unwrap(), emptied).unwrap();
    // Both that are against the floor are missed.
    let tally = "BECS meets 56 of its 58 targets.";
    let in_readme = [
        "|---|\n| a whole small battle | 500 | **2.00** (1.50–3.00) |  |",
        "| eight small behaviors | 100,000 | **2.00** (1.50–3.00) | **0.50** (0.37–0.75) |",
        "**1.20** (1.20–1.20) at 100,000",
        tally,
    ];
    let in_manual = [
        "| `becs` | 60.0 / 30.0 | 60.0 / 30.0 | 60.0 / 30.0 | 400 |\n| `becs-1` |",
        "| Target | 0.77, met | 1, met | 1, met |  |",
        "| 100,000 | 60.0 / 30.0 | 60.0 | `hecs` | 60.0 | 120 | **2.00** (1.50–3.00) | 0.8, met |",
        "| 10,000 | 15.0 / – | 30.0 | **0.50** (0.37–0.75) |",
        "| `deep` | 1,000,000 | 100 / 50.0 | 100 | `hecs` | 60.0 | 120 | **1.20** (1.20–1.20) |",
        "| `many-maps` |  | 10,000 | 60.0 / 30.0 | 60.0 |",
        "|  | `snapshot` | 100,000 | **3.00** (2.00–4.00) | ≤2, **missed** |",
        tally,
    ];
    for (text, parts) in [(readme, &in_readme[..]), (manual, &in_manual)] {
        assert!(!text.contains("UNFILLED"), "{text}");
        for part in parts {
            assert_eq!(text.matches(part).count(), 1, "{part} is not once in\n{text}");
        }
    }
}

#[test]
fn missing_and_broken_records_are_errors() {
    let error = load("churn").err().unwrap();
    assert!(error.to_string().ends_with("run `publish measure churn`"), "{error}");
    let error = tables::against_peer(&results(&[("becs", 1, 1), ("floor", 1, 1)]), W).unwrap_err();
    assert_eq!(error.to_string(), "there is no record of a peer in `w` at 1000 entities");
    let error = Results::new(vec![Run::default(), run(&lines("w", 1, &[("becs", 1, 1)]))]).err().unwrap();
    assert_eq!(error.to_string(), "not every run has `becs` in `w`");
    let error = Run::default().add(&(lines("w", 1, &[("becs", 1, 1)]) + "{]")).unwrap_err();
    assert!(error.to_string().contains("line 2"), "{error}");
    assert!(Run::default().add(&lines("w", 1, &[("becs", 1, 0)])).is_err());
}
