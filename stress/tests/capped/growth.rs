//! Memory against the size of a scene, and against the length of a game.

use std::time::Instant;

use becs_core::{Format, Limits, Scene, Threads};

use crate::cap::{HEAP, capped};
use crate::support::*;

/// Each map comes with an event, a tag, a prefab, a variant, a named entity and a warning.
fn scene_of(maps: usize) -> String {
    let each = |text: &str| list(maps, |index| text.replace('@', &index.to_string()));
    let map = r#""m@": (include: "common", states: [
        (name: "a@", update: [gravity(strength: @)], on: [(event: "e@", when: has_tag("t@"), to: "b")]),
        (name: "b", update: [spin(1)], on: [(after: 1, do: [spawn("p@")], to: "a@")])])"#;
    format!(
        r#"(events: [{}], maps: {{"common": (late_update: [integrate()]), {}}}, bind: {{{}}}, prefabs: {{{}}},
        entities: [{}])"#,
        each(r#""e@.loud""#),
        each(map),
        each(r#""t@": "m@""#),
        each(r#""p@": (components: {"Position": (0, 0), "Velocity": (0, 0), "Tags": ["t@"]})"#),
        each(r#"(name: "n@", prefab: "p@", with: {"a@": [gravity(strength: 0.5)]})"#),
    )
}

/// All the bytes that are allocated to read and load the scene, and to run its first tick.
fn bytes_to_load(maps: usize, format: Format) -> usize {
    let (limits, mut text) = (Limits::default(), scene_of(maps));
    if format != Format::Ron {
        // On one line, as tools write it.
        text = Scene::from_ron(&text).unwrap().to_text(format).unwrap().replace('\n', "");
    }
    let mut simulation = empty(&limits);
    let (before, start) = (HEAP.total_allocated(), Instant::now());
    let warnings = simulation.load(&Scene::parse("scene", &text, format, &limits).unwrap()).unwrap();
    let loaded = start.elapsed();
    simulation.tick().unwrap();
    let (bytes, first_tick) = (HEAP.total_allocated() - before, start.elapsed() - loaded);
    println!(
        "{maps} maps, {} bytes of {format:?}: {loaded:.0?} to load, {first_tick:.0?} to tick, {bytes} allocated",
        text.len()
    );
    assert_eq!((warnings.len(), simulation.world().len() as usize), (maps, maps));
    bytes
}

/// Three sizes, since work that is quadratic up to a bound looks linear beyond it.
fn assert_linear(format: Format) {
    capped(1024, || {
        let bytes = [100, 1000, 10_000].map(|maps| bytes_to_load(maps, format));
        assert!(bytes.is_sorted_by(|few, many| *many < 12 * few), "ten times the maps take {bytes:?} bytes");
    });
}

#[test]
fn loading_is_linear() {
    assert_linear(Format::Ron);
}

#[test]
#[ignore = "JSON differs only in its parser"]
fn loading_json_is_linear() {
    assert_linear(Format::Json);
}

/// Nests hatch chicks at random times. A chick owns a halo, changes its components and maps, and tells the host.
const NESTS: &str = r#"
    events: "peep",
    maps: {
        "nest": (repeat: true, sequence: [
            (update: [wait(seconds: 0.05, up_to: 0.2)]),
            (enter: [spawn(prefab: "chick", set: {"Velocity.x": random(-1, 1)})]),
        ]),
        "chick": (
            update: [lifetime(seconds: 0.2, up_to: 0.6)],
            late_update: [integrate()],
            exit: [emit(event: "peep", to: everyone, after: 0.1)],
            states: [
                (name: "quiet", on: [(event: "peep", when: chance(0.5), to: "excited")]),
                (name: "excited", target: nearest("chick"), update: [approach()], on: [(after: 0.1, to: "quiet")],
                 enter: [spawn(prefab: "halo", owned: true), insert(components: {"Counter": 1}), add_map("glow")],
                 exit: [remove("Counter"), remove_map("glow")]),
            ],
        ),
        "glow": (update: [spin(1)]),
    },
    prefabs: {
        "chick": (components: {"Position": (0, 0), "Velocity": (0, 0), "Angle": 0, "Age": 0, "Tags": ["chick"]}, maps: "chick"),
        "halo": (components: {"Angle": 0}, maps: "glow"),
    },
    entities: [(count: 3, maps: "nest")]"#;

/// Buffers grow until they have met their busiest tick, so the first tenth is not judged.
fn assert_flat(ticks: u64) {
    capped(16, || {
        let mut options = becs_core::Options::default();
        options.threads = Threads::one();
        let before = HEAP.allocated();
        let mut simulation = becs_core::Simulation::new(becs_std_behaviors::registry(), options);
        simulation.load(&Scene::from_ron(&format!("({NESTS})")).unwrap()).unwrap();
        let held = [(); 10].map(|()| {
            for _ in 0..ticks / 10 {
                simulation.tick().unwrap();
                simulation.drain_events().for_each(drop);
            }
            HEAP.allocated().saturating_sub(before)
        });
        let report = simulation.report();
        println!(
            "{} spawned and {} despawned; bytes held after each tenth: {held:?}",
            report.spawned, report.despawned
        );
        assert!(report.despawned > ticks / 2, "too little happens");
        assert!(held[9] < held[0] + (32 << 10), "memory grows");
    });
}

#[test]
fn memory_stays_flat() {
    assert_flat(20_000);
}

#[test]
#[ignore = "takes a minute"]
fn memory_stays_flat_for_a_million_ticks() {
    assert_flat(1_000_000);
}
