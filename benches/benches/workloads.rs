//! Every engine of every workload under criterion, to follow one engine from change to change.
//!
//! To set engines against each other use `compare`, which interleaves them.

use std::time::Duration;

use becs_benches::harness::{Burst, Setup};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

const THREADS: usize = 2;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();

    for workload in becs_benches::workloads() {
        let mut group = criterion.benchmark_group(&workload.name);
        group.sampling_mode(SamplingMode::Flat);
        for &entities in &workload.sizes {
            group.throughput(Throughput::Elements(entities as u64));
            for entrant in &workload.entrants {
                for threads in entrant.thread_counts(THREADS) {
                    let id = BenchmarkId::new(format!("{}/{threads}t", entrant.name), entities);
                    // Built on first use, so that a filter also skips the spawning.
                    let mut engine = None;
                    group.bench_function(id, |bencher| {
                        let engine = engine.get_or_insert_with(|| entrant.build(Setup { entities, threads }));
                        bencher.iter_custom(|ticks| {
                            let mut burst = Burst::new(ticks as usize);
                            engine.run(&mut burst);
                            burst.times().iter().sum()
                        });
                    });
                }
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
