//! Seeded random scenes, on which the executor must match the reference interpreter.
//!
//! A failure prints the scenes and the seed. `BECS_SEEDS=5000` runs more seeds, and `BECS_SEEDS=41..42` only
//! those. `BECS_TRACE=1` traces every seed, which finds the first call or entry that differs.

mod calls;
mod coverage;
mod dice;
mod functions;
mod host;
mod lockstep;
mod maps;
mod scenes;
mod trial;

use std::ops::Range;

use coverage::Coverage;
use trial::Trial;

const SEEDS: u64 = 100;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("BECS_SEEDS") else { return 0..SEEDS };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    let number = |text: &str| text.parse().expect("BECS_SEEDS is a count, or a range such as 41..42");
    number(first)..number(end)
}

#[test]
fn the_executor_matches_the_reference_on_random_scenes() {
    let mut coverage = Coverage::default();
    let fails = |&seed: &u64| Trial::run(seed, &mut coverage).inspect_err(|why| println!("{why}\n")).is_err();
    let failed: Vec<_> = seeds().filter(fails).take(5).collect();
    assert!(failed.is_empty(), "these seeds failed, as printed above: {failed:?}");

    let count = seeds().count() as u64;
    println!("{} of {count} trials ran to their end", coverage.completed);
    if count >= SEEDS {
        assert!(coverage.completed * 10 >= count * 8, "too many trials ran into a limit");
        assert_eq!(coverage.gaps(), [""; 0], "the scenes never reached these");
    }
}
