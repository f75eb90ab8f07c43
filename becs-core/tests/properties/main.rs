//! Seeded random scenes, on which the executor must match the reference interpreter.
//!
//! A failure prints the scenes and the seed. `BECS_SEEDS=5000` runs more seeds (a share of them for the
//! bigger scenes), and `BECS_SEEDS=41..42` only those.
//! `BECS_TRACE=1` traces every seed, which finds the first call or entry that differs.

mod calls;
mod coverage;
mod detours;
mod dice;
mod expressions;
mod functions;
mod host;
mod hunts;
mod lockstep;
mod maps;
mod records;
mod regions;
mod scenes;
mod steady;
mod trial;

use std::ops::Range;

use coverage::Coverage;
use detours::Journey;
use trial::{Scale, Trial};

const SEEDS: u64 = 100;

/// A count is divided by `cost`, and a range is taken as it is.
fn seeds(cost: u64) -> Range<u64> {
    let Ok(text) = std::env::var("BECS_SEEDS") else { return 0..SEEDS / cost };
    let number = |text: &str| text.parse::<u64>().expect("BECS_SEEDS is a count, or a range such as 41..42");
    text.split_once("..").map_or_else(|| 0..number(&text) / cost, |(first, end)| number(first)..number(end))
}

fn check(seeds: Range<u64>, scale: Scale) -> Coverage {
    let mut coverage = Coverage::default();
    let fails =
        |&seed: &u64| Trial::run(seed, scale, &mut coverage).inspect_err(|why| println!("{why}\n")).is_err();
    let failed: Vec<_> = seeds.clone().filter(fails).take(5).collect();
    assert!(failed.is_empty(), "these seeds failed, as printed above: {failed:?}");

    let count = seeds.count() as u64;
    println!("{} of {count} trials ran to their end", coverage.completed);
    assert!(coverage.completed >= count / 2, "too many trials ran into a limit");
    coverage
}

#[test]
fn the_executor_matches_the_reference_on_small_scenes() {
    let coverage = check(seeds(1), Scale::SMALL);
    if seeds(1).count() as u64 >= SEEDS {
        assert_eq!(coverage.gaps(), [""; 0], "the scenes never reached these");
    }
}

#[test]
fn the_executor_matches_the_reference_on_many_maps_and_regions() {
    check(seeds(5), Scale { ticks: 5, overlaps: true, ..Scale::SMALL });
}

/// Enough rows for full tiles and for the vectorised kernels.
#[test]
fn the_executor_matches_the_reference_on_crowds() {
    check(seeds(25), Scale { ticks: 6, crowd: 1200, ..Scale::SMALL });
}

/// Enough ticks for long timers, and for controls and spawns to pile up.
#[test]
fn the_executor_matches_the_reference_on_long_runs() {
    check(seeds(12), Scale { ticks: 80, crowd: 24, ..Scale::SMALL });
}

#[test]
fn rollbacks_saves_and_reloads_leave_no_mark_on_random_games() {
    let outcomes = seeds(5).map(|seed| Journey::run(seed).unwrap_or_else(|why| panic!("{why}")));
    let completed = outcomes.filter(|&is_complete| is_complete).count();
    assert!(completed >= seeds(5).count() / 2, "too many games ran into a limit");
}
