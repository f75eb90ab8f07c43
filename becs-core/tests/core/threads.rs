//! When a tick uses several threads.

use std::time::Duration;

use becs_core::*;
use serde::{Deserialize, Serialize};

/// The pool's thread that it last ran on, counting from 1; 0 for the host's.
#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct RanOn(u32);

fn dawdle(ran_on: &mut RanOn) {
    std::thread::sleep(Duration::from_micros(100));
    ran_on.0 = rayon::current_thread_index().map_or(0, |index| index as u32 + 1);
}

/// Which rows ran in the pool, in each of the first ticks of 64 slow entities.
fn pooled_rows(parallel_from: Duration, tile_rows: u16) -> Vec<usize> {
    let mut registry = Registry::new();
    registry.component::<RanOn>("RanOn").unwrap();
    registry.behavior("dawdle", dawdle).unwrap();
    let mut options = Options::default();
    (options.threads, options.tuning.parallel_from, options.tuning.tile_rows) =
        (Threads::count(2).unwrap(), parallel_from, tile_rows);
    let mut game = Simulation::new(registry, options);
    let scene = r#"(maps: {"m": (update: [dawdle()])}, entities: [(count: 64, components: {"RanOn": 0}, maps: "m")])"#;
    game.load(&Scene::from_ron(scene).unwrap()).unwrap();
    let counts = Vec::from_iter((0..6).map(|_| {
        game.tick().unwrap();
        game.world().query::<&RanOn>().iter().filter(|ran_on| ran_on.0 > 0).count()
    }));
    assert_eq!(game.report().parallel_time.is_zero(), counts[5] == 0);
    counts
}

#[test]
fn a_few_slow_entities_are_shared_out() {
    let counts = pooled_rows(Duration::from_micros(500), 8192);
    assert_eq!((counts[0], counts[5]), (0, 64));
}

#[test]
fn a_phase_that_turns_out_long_calls_for_help_at_once() {
    assert!(pooled_rows(Duration::from_micros(500), 8)[0] >= 56);
}

#[test]
fn short_work_stays_on_the_hosts_thread() {
    assert_eq!(pooled_rows(Duration::from_secs(3600), 8), [0; 6]);
}

#[test]
fn a_slow_system_is_given_the_pool() {
    let (mut registry, mut options) = (Registry::new(), Options::default());
    registry.system("dawdle", Phase::Update, |_| std::thread::sleep(Duration::from_millis(1))).unwrap();
    options.threads = Threads::count(2).unwrap();
    let mut game = Simulation::new(registry, options);
    assert_eq!([(); 2].map(|()| game.tick().map(|()| game.is_parallel())), [Ok(false), Ok(true)]);
}
