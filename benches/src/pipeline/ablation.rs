//! `ablation`: the pipeline in BECS with one thing switched off at a time, to show where the speed comes from.
//!
//! | Engine | What changes |
//! |---|---|
//! | `becs-no-threads` | It stays on the calling thread. |
//! | `becs-no-avx2` | Kernels use only the instructions that the build allows. |
//! | `becs-no-tiles` | Tiles have the most rows they can, 65,535: 2.6 MB, which no core's own cache holds. |
//! | `becs-no-columns` | Neighbouring rows have different maps and are not sorted, so every call goes through a list of rows. |
//! | `becs-no-grouping` | Tiles have one row, so there is an indirect call for each entity and behavior. |

use becs_core::{Options, Threads};

use super::becs;
use crate::harness::{Entrant, OnRayon, Workload};

/// The workload and its engines.
pub fn ablation() -> Workload {
    let entrants = vec![
        variant("becs", 1, |_| {}).parallel(),
        variant("becs-no-threads", 1, |options| options.threads = Threads::one()).serial(),
        variant("becs-no-avx2", 1, |options| options.simd = false).parallel(),
        variant("becs-no-tiles", 1, |options| options.tuning.tile_rows = u16::MAX).parallel(),
        variant("becs-no-columns", 2, |options| options.sort_rows = false).parallel(),
        variant("becs-no-grouping", 1, |options| options.tuning.tile_rows = 1).parallel().slow(),
    ];
    Workload::new("ablation", &[1_000_000], entrants).on_request()
}

fn variant(name: &'static str, maps: usize, change: fn(&mut Options)) -> Entrant {
    Entrant::new(name, move |setup| {
        let mut options = Options::default();
        change(&mut options);
        OnRayon::new(setup.threads, becs::with(setup, 1, options, maps))
    })
}
