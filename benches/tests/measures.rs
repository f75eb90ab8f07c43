//! What a race reports besides times. It has one test, because the heap is shared by the whole process.

use std::hint::black_box;
use std::time::{Duration, Instant};

use becs_benches::harness::{Engine, Entrant, Plan, Workload, race};

const MEGABYTE: usize = 1 << 20;

/// Holds eight megabytes, two of them for bookkeeping, and claims to be parallel for longer than it runs.
struct Hoarder(Vec<u8>, Instant);

impl Engine for Hoarder {
    fn tick(&mut self) {
        black_box((&self.0, vec![1u8; MEGABYTE]));
    }

    fn values(&self) -> Option<Vec<f32>> {
        None
    }

    fn parallel_time(&self) -> Option<Duration> {
        Some(2 * self.1.elapsed())
    }

    fn bookkeeping(&self) -> usize {
        2 * MEGABYTE
    }
}

#[test]
fn an_engine_is_charged_for_what_it_keeps() {
    let hoarder = Entrant::new("hoarder", |_| Hoarder(vec![1; 8 * MEGABYTE], Instant::now()));
    let plan = Plan { entities: 1_000_000, threads: 2, rounds: 2 };
    let standings = race(&Workload::new("hoarding", &[], vec![hoarder]), plan).unwrap();

    let expected = cfg!(all(target_os = "linux", target_env = "gnu")).then_some(6);
    for standing in &standings {
        assert_eq!(standing.bytes.map(|bytes| (bytes + MEGABYTE / 2) / MEGABYTE), expected, "{standing}");
    }
    assert_eq!([standings[0].serial_share(), standings[1].serial_share()], [None, Some(0.0)]);
}
