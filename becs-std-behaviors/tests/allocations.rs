//! Senses and paths allocate nothing in a steady tick. The counter is global, so this test has a binary to itself.

use std::alloc::System;

use becs_core::{Options, Scene, Simulation, Threads};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn searching_rebuilding_the_index_and_planning_allocate_nothing() {
    // The birds are spread out and on the move, and the stones lie in one pile.
    let scene = r#"(
        maps: {"bird": (update: [flock(tag: "bird", speed: 0.01)], late_update: [walk(radius: 0.001, among: "stone")],
            reflexes: [(name: "eye", target: nearest("stone"), when: in_range(within: 20), update: [look_at()])])},
        bind: {"bird": "bird"},
        prefabs: {"bird": (components: {"Position": (0, 0), "Velocity": (1, 0), "Angle": 0, "Tags": ["bird"]})},
        entities: [(prefab: "bird", count: 100, set: {"Position": random((1, 1), (9, 9))}),
                   (prefab: "bird", components: {"Position": (-20, -20)}),
                   (count: 100, components: {"Position": (0, 0), "Tags": ["stone"]})])"#;
    assert_eq!(allocations(scene), 0);

    // The walker plans anew every 18 ticks, and is too slow to get round the wall.
    let scene = r##"(
        maps: {"walker": (
            enter: [board(rows: [".....", "..#..", "..#.."], legend: {".": (), "#": (solid: true)})],
            update: [move_to(to: (4, 0), speed: 0.1)], late_update: [walk()])},
        entities: [(components: {"Position": (0, 0), "Velocity": (0, 0)}, maps: "walker")])"##;
    assert_eq!(allocations(scene), 0);
}

/// In 30 ticks, after as many to settle.
fn allocations(scene: &str) -> usize {
    let mut options = Options::default();
    options.threads = Threads::one();
    let mut game = Simulation::new(becs_std_behaviors::registry(), options);
    assert!(game.load(&Scene::from_ron(scene).unwrap()).unwrap().is_empty());
    (0..30).for_each(|_| game.tick().unwrap());

    let region = Region::new(ALLOCATOR);
    (0..30).for_each(|_| game.tick().unwrap());
    let change = region.change();
    change.allocations + change.reallocations
}
