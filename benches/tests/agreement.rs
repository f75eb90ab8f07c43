//! The engines compute the same values, and the harness notices when one does not.

use becs_benches::harness::{Engine, Entrant, Plan, Workload, race};
use becs_benches::pipeline;

/// An odd size, so that no split between threads or vector lanes comes out even.
const PLAN: Plan = Plan { entities: 301, threads: 2, rounds: 2 };

#[test]
fn engines_agree() {
    for workload in becs_benches::workloads() {
        if let Err(mismatch) = race(&workload, PLAN) {
            panic!("{}: {mismatch}", workload.name);
        }
    }
}

/// A right engine, except that it skips one tick.
struct Skipper {
    engine: Box<dyn Engine>,
    ticks: usize,
    skip: usize,
}

impl Engine for Skipper {
    fn tick(&mut self) {
        self.ticks += 1;
        if self.ticks != self.skip {
            self.engine.tick();
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        self.engine.values()
    }
}

#[test]
fn a_wrong_engine_is_caught() {
    let skipper = |skip| {
        let right = pipeline::workload().entrants.remove(0);
        Entrant::new("skipper", move |setup| Skipper { engine: right.build(setup), ticks: 0, skip }).serial()
    };
    // One goes wrong in the only round it runs, the other in the last.
    for wrong in [skipper(1).slow(), skipper(300)] {
        let right = pipeline::workload().entrants.remove(0);
        let workload = Workload::new("skipping", &[], vec![right, wrong]);
        let mismatch = race(&workload, PLAN).expect_err("a skipped tick shows in the values");
        assert!(mismatch.to_string().starts_with("skipper on 1 thread disagrees"), "{mismatch}");
    }
}

#[test]
fn an_engine_is_checked_against_its_own_group() {
    let race_with = |skips: [usize; 2]| {
        let skipper = |skip| {
            let right = pipeline::workload().entrants.remove(0);
            let build = move |setup| Skipper { engine: right.build(setup), ticks: 0, skip };
            Entrant::new("skipper", build).serial().group(1)
        };
        let entrants = pipeline::workload().entrants.into_iter().take(1).chain(skips.map(skipper));
        race(&Workload::new("skipping", &[], entrants.collect()), PLAN)
    };
    assert!(race_with([1, 1]).is_ok(), "both differ from the first engine, but it is in another group");
    let mismatch = race_with([1, 300]).expect_err("only one has skipped a tick in the first round");
    assert!(mismatch.to_string().starts_with("skipper on 1 thread disagrees with skipper"), "{mismatch}");
}
