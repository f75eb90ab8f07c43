//! A spoiled file is refused or runs. It never causes a panic, a hang or a runaway allocation.

use std::panic::catch_unwind;
use std::path::Path;

use becs_stress::Kind;

use crate::cap::capped;

fn survives_mutations(kind: Kind, mutants: usize) {
    capped(128, || {
        kind.seeds().iter().for_each(|seed| kind.try_file(seed).unwrap());

        // A runaway ends the process, so each mutant is written down before it is tried.
        let latest = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant.{}", kind.name()));
        let mut ran = 0;
        for mutant in kind.mutants().take(mutants) {
            std::fs::write(&latest, &mutant).unwrap();
            let outcome = catch_unwind(|| kind.try_file(&mutant));
            ran += usize::from(outcome.unwrap_or_else(|_| panic!("see {}", latest.display())).is_ok());
        }
        println!("{ran} of {mutants} mutants of {} ran", kind.name());
        assert!((mutants / 10..mutants * 9 / 10).contains(&ran), "the mutations are too wild or too tame");
    });
}

#[test]
fn scenes() {
    survives_mutations(Kind::Scene, 400);
}

#[test]
fn charts() {
    survives_mutations(Kind::Scxml, 600);
}

#[test]
fn saves() {
    survives_mutations(Kind::Save, 400);
}

#[test]
fn models() {
    survives_mutations(Kind::Glb, 600);
}
