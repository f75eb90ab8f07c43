//! What a simulation allocates. The counters are global, so this binary runs its checks one after another.

mod game;

use std::alloc::System;
use std::sync::Arc;
use std::time::Duration;

use becs_core::hecs::World;
use becs_core::{Options, Random, Scene, Simulation, Snapshot, Threads};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::game::{Charge, Position};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn allocations() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    // Every thread must have started before anything is counted.
    pool.broadcast(|_| ());
    let alone = allocations_in_steady_ticks(Threads::one());
    let pooled = pool.install(|| allocations_in_steady_ticks(Threads::pool(pool.clone())));
    println!("allocations in {MEASURED} steady ticks: {alone} on one thread, {pooled} on a pool");

    let stateless = bytes_per_entity("(update: [drift()], late_update: [charge()])");
    let machine = bytes_per_entity(&ring(8, "when: lucky()"));
    let timed = bytes_per_entity(&ring(8, "after: 0.05"));
    println!(
        "bytes for each entity: {stateless:.1} without state, {machine:.1} with eight states, {timed:.1} timed"
    );

    for regions in [1, 8, 16] {
        let [parallel, maps, shuffled] = [Form::Parallel, Form::Maps, Form::Shuffled]
            .map(|form| bytes_per_overlapping_entity(form, regions));
        println!(
            "{regions} regions: {parallel:.1} in a `parallel`, {maps:.1} as maps, {shuffled:.1} in any order"
        );
        assert!(parallel.max(maps) <= (16 + 8 * regions) as f64, "a region takes too much memory");
        assert!(
            shuffled <= (16 + 11 * regions) as f64,
            "a map that comes in any order takes too much memory"
        );
    }

    let [early, late] = [50, 400].map(|ticks| bytes_held(|| overlapping(Form::Maps, 8, 2000, ticks)));
    assert!(late <= early * 1.05, "memory grows with the combinations visited, from {early} to {late}");

    assert_eq!(bytes_kept_by_failed_lookups(), 0.0, "a name that was not found is kept");
    assert_eq!(allocations_in_a_reused_snapshot(), 0, "a snapshot does not reuse its memory");
    assert_eq!((alone, pooled), (0, 0), "a steady tick allocates");
    assert!(stateless <= 16.0 && machine <= 24.0 && timed <= 32.0, "an entity takes too much memory");
}

const WARM_UP: u32 = 180;
const MEASURED: u32 = 120;

fn start(scene: &str, options: Options) -> Simulation {
    let mut simulation = Simulation::new(game::registry().unwrap(), options);
    let warnings = simulation.load(&Scene::from_ron(scene).unwrap()).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    simulation
}

fn allocations_in_steady_ticks(threads: Threads) -> usize {
    let is_parallel = threads.available() > 1;
    let mut options = Options::default();
    (options.threads, options.tuning.parallel_from, options.tuning.tile_rows) = (threads, Duration::ZERO, 64);
    let mut simulation = start(include_str!("busy.ron"), options);
    (0..WARM_UP).for_each(|_| simulation.tick().unwrap());
    assert_eq!(simulation.is_parallel(), is_parallel);

    // A thread's buffers grow until it has met its largest share of the work, and when that is depends on the
    // scheduler. The scene repeats itself many times in a stretch, so any other allocation is in every one.
    let mut allocations = allocations_in_a_stretch(&mut simulation);
    for _ in 0..30 {
        if is_parallel && allocations > 0 {
            println!("{allocations} allocations while the pool's buffers grew");
            allocations = allocations_in_a_stretch(&mut simulation);
        }
    }
    allocations
}

fn allocations_in_a_stretch(simulation: &mut Simulation) -> usize {
    let before = simulation.report();
    let region = Region::new(ALLOCATOR);
    (0..MEASURED).for_each(|_| simulation.tick().unwrap());
    let change = region.change();

    let after = simulation.report();
    assert!(after.spawned > before.spawned && after.despawned > before.despawned);
    assert_eq!(after.functions.len(), game::FUNCTIONS_IN_BUSY_SCENE);
    for (before, after) in before.functions.iter().zip(&after.functions) {
        assert!(after.calls > before.calls, "`{}` was idle while allocations were counted", after.name);
    }
    change.allocations + change.reallocations
}

fn allocations_in_a_reused_snapshot() -> usize {
    let (mut simulation, mut snapshot) =
        (start(include_str!("busy.ron"), Options::default()), Snapshot::default());
    (0..20).for_each(|_| simulation.tick().unwrap());
    let mut round_trip = || {
        let region = Region::new(ALLOCATOR);
        simulation.snapshot(&mut snapshot).unwrap();
        simulation.restore(&snapshot).unwrap();
        region.change().allocations + region.change().reallocations
    };
    assert!(round_trip() > 0, "the first has to allocate");
    round_trip()
}

/// A ring of states with two behaviors each, which `trigger` moves entities round.
fn ring(states: usize, trigger: &str) -> String {
    let state = |index: usize| {
        let next = (index + 1) % states;
        format!(r#"(name: "s{index}", update: [drift(), charge()], on: [({trigger}, to: "s{next}")])"#)
    };
    format!("(states: [{}])", (0..states).map(state).collect::<Vec<_>>().join(", "))
}

/// All that a running simulation holds, less a bare hecs world with the same components.
fn bytes_per_entity(map: &str) -> f64 {
    // Columns grow by doubling, so both worlds are measured when theirs are full. The difference between two
    // sizes leaves out the buffers that a simulation has whatever its size.
    const COUNT: u32 = 1 << 16;
    (extra_bytes(map, 2 * COUNT) - extra_bytes(map, COUNT)) / f64::from(COUNT)
}

fn extra_bytes(map: &str, count: u32) -> f64 {
    let ours = bytes_held(|| {
        let components = r#"{"Position": 0, "Charge": 0}"#;
        let scene = format!(
            r#"(maps: {{"m": {map}}}, entities: [(count: {count}, components: {components}, maps: "m")])"#
        );
        let mut options = Options::default();
        options.threads = Threads::one();
        let mut simulation = start(&scene, options);
        (0..12).for_each(|_| simulation.tick().unwrap());
        simulation
    });
    ours - bare_bytes(count)
}

fn bare_bytes(count: u32) -> f64 {
    bytes_held(|| {
        let mut world = World::new();
        (0..count).for_each(|_| _ = world.spawn((Position(0.0), Charge(0.0))));
        world
    })
}

/// What makes an entity's regions.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Parallel,
    Maps,
    /// Maps, in an order of each entity's own.
    Shuffled,
}

fn bytes_per_overlapping_entity(form: Form, regions: usize) -> f64 {
    const COUNTS: [u32; 2] = [1 << 13, 1 << 15];
    let [few, many] =
        COUNTS.map(|count| bytes_held(|| overlapping(form, regions, count, 30)) - bare_bytes(count));
    (many - few) / f64::from(COUNTS[1] - COUNTS[0])
}

fn overlapping(form: Form, regions: usize, count: u32, ticks: u32) -> Simulation {
    let machine = ring(4, "when: lucky()");
    let maps = match form {
        Form::Parallel => vec![format!("(parallel: [{}])", vec![machine; regions].join(", "))],
        _ => vec![machine; regions],
    };
    let named = String::from_iter(maps.iter().enumerate().map(|(name, map)| format!(r#""{name}": {map},"#)));
    let mut options = Options::default();
    (options.threads, options.sort_rows) = (Threads::one(), false);
    let mut simulation = start(&format!("(maps: {{{named}}})"), options);
    let mut random = Random::new(1);
    for _ in 0..count {
        let entity = simulation.world_mut().spawn((Position(0.0), Charge(0.0)));
        let mut order = Vec::from_iter(0..maps.len());
        order.sort_by_cached_key(|_| if form == Form::Shuffled { random.bits() } else { 0 });
        order.iter().for_each(|map| simulation.add_map(entity, &map.to_string()).unwrap());
    }
    (0..ticks).for_each(|_| simulation.tick().unwrap());
    simulation
}

fn bytes_held<T>(make: impl FnOnce() -> T) -> f64 {
    let region = Region::new(ALLOCATOR);
    let _kept = make();
    let change = region.change();
    change.bytes_allocated as f64 - change.bytes_deallocated as f64
}

fn bytes_kept_by_failed_lookups() -> f64 {
    let mut simulation = Simulation::new(game::registry().unwrap(), Options::default());
    let entity = simulation.world_mut().spawn(());
    let mut look_up = |name: &str| {
        assert!(simulation.spawn(name).is_err() && simulation.add_map(entity, name).is_err());
        assert!(simulation.prefab_name(name).is_err() && simulation.map_name(name).is_err());
        assert!(simulation.action(name).is_err() && simulation.pause_group(name).is_err());
        for scene in [
            r#"(resources: {"?": ()})"#,
            r#"(entities: [(components: {"?": ()})])"#,
            r#"(entities: [(set: {"?": 1})])"#,
            r#"(entities: [(maps: "?")])"#,
            r#"(maps: {"m": (update: [?()])})"#,
            r#"(maps: {"m": (on: [(to: "?")])})"#,
            r#"(maps: {"m": (on: [(event: "?")])})"#,
        ] {
            assert!(simulation.load(&Scene::from_ron(&scene.replace('?', name)).unwrap()).is_err());
        }
    };
    look_up("first");
    bytes_held(|| (0..100).for_each(|index| look_up(&format!("typo{index}"))))
}
