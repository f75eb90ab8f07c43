//! `snapshot`: keeping a world of bodies and getting it back. A "tick" is one round trip.
//!
//! - `snapshot` takes and restores a snapshot, beside a plain copy of the components there and back.
//! - `snapshot-churn` also replaces one entity in a thousand in between, as a rollback usually finds.
//! - `snapshot-save` saves to bytes and loads them, after a random half of twice as many were despawned.
//! - `snapshot-checksum` takes the checksum of a crowd of units, beside their hash and a snapshot of them.

mod becs;
mod checksum;
mod hecs_columns;

use std::hint::black_box;

use self::checksum::{Checking, Method};
use crate::body::{Body, random};
use crate::harness::{Engine, Entrant, Setup, Workload};

/// The four workloads and their engines.
pub fn workloads() -> [Workload; 4] {
    let in_memory = |name: &str, is_churned| {
        let entrants = vec![
            Entrant::new("becs", move |setup| becs::Rollback::new(setup, is_churned)).serial(),
            Entrant::new("floor", PlainCopy::new).serial(),
        ];
        Workload::new(name, &[100_000], entrants)
    };
    let entrants = vec![
        Entrant::new("becs", becs::Saving::new).serial(),
        Entrant::new("hecs-columns", hecs_columns::HecsColumns::new).serial(),
    ];
    let saving = Workload::new("snapshot-save", &[100_000, 1_000_000], entrants);
    let methods =
        [("becs", Method::Checksum), ("becs-hash", Method::Hash), ("limit-snapshot", Method::Snapshot)];
    let entrants =
        methods.map(|(name, method)| Entrant::new(name, move |setup| Checking::new(setup, method)).serial());
    let checking = Workload::new("snapshot-checksum", &[50_000], entrants.into());
    [in_memory("snapshot", false), in_memory("snapshot-churn", true), saving, checking]
}

/// The numbers below twice `entities` in a random order: the first half go, and the second stay.
fn cull(entities: usize) -> (Vec<usize>, Vec<usize>) {
    let mut gone: Vec<_> = (0..2 * entities).collect();
    gone.sort_by_key(|&index| random(index, 99));
    let kept = gone.split_off(entities);
    (gone, kept)
}

/// As many bytes as BECS's columns hold: a body, and 12 for the entity's nodes. Entity ids are not counted.
struct PlainCopy {
    live: Vec<u8>,
    kept: Vec<u8>,
}

impl PlainCopy {
    fn new(setup: Setup) -> Self {
        let live = vec![1; setup.entities * (size_of::<Body>() + 12)];
        Self { kept: live.clone(), live }
    }
}

impl Engine for PlainCopy {
    fn tick(&mut self) {
        black_box(&mut self.kept).copy_from_slice(&self.live);
        black_box(&mut self.live).copy_from_slice(&self.kept);
    }

    fn values(&self) -> Option<Vec<f32>> {
        None
    }
}
