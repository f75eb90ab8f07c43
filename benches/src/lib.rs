//! Benchmarks of BECS beside other engines.
//!
//! A [`Workload`] is a job and the engines entered for it. The `compare` binary races them and checks that
//! they computed the same thing; the criterion benches time the same engines one by one.
//!
//! To add an engine, implement [`Engine`](harness::Engine) in a file beside the workload and add a line to
//! the workload's entrants. To add a workload, add a line to [`workloads`].

mod actors;
mod becs_world;
#[cfg(feature = "peers")]
mod bevy_world;
pub mod body;
pub mod churn;
#[cfg(feature = "peers")]
mod flecs_world;
pub mod formula;
pub mod guards;
pub mod harness;
mod hecs_world;
pub mod interact;
pub mod kinds;
pub mod many_maps;
pub mod overlap;
pub mod pipeline;
pub mod regions;
pub mod seven_systems;
pub mod skirmish;
pub mod smallgame;
pub mod snapshot;
pub mod states;
pub mod suite;
pub mod utility;
pub mod waiting;

use harness::Workload;

/// Every workload, with the engines that this build has.
pub fn workloads() -> Vec<Workload> {
    let mut workloads = vec![skirmish::workload(), pipeline::workload(), pipeline::deep()];
    workloads.extend([0, 1, 10].map(states::workload));
    workloads.extend(overlap::workloads());
    workloads.extend(waiting::workloads());
    workloads.extend([kinds::workload(), smallgame::workload(), seven_systems::workload()]);
    workloads.extend(interact::workloads());
    workloads.push(churn::workload());
    workloads.extend(guards::workloads());
    workloads.push(utility::workload());
    workloads.extend(formula::workloads());
    workloads.extend(snapshot::workloads());
    workloads.extend(suite::workloads());
    workloads.extend([pipeline::ablation(), pipeline::scaling()]);
    workloads.extend(kinds::scaling());
    workloads.extend(regions::workloads());
    workloads.push(many_maps::workload());
    workloads
}
