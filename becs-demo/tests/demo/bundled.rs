//! What holds for every bundled scene.

use becs_core::Options;
use becs_demo::BundledScene;

use crate::support::{on_threads, open_with, play};

/// Entities times ticks for one run, which keeps the reference interpreter to about a second.
const WORK: u64 = 100_000;

/// Small tiles, so that even a small scene has several.
fn tiled(threads: usize, tile_rows: u16) -> Options {
    let mut options = on_threads(threads);
    options.tuning.tile_rows = tile_rows;
    options
}

#[test]
fn every_scene_has_a_summary() {
    for scene in BundledScene::all() {
        assert!(!scene.summary().is_empty(), "`{}` should start with a // comment", scene.name());
    }
}

#[test]
fn every_scene_loads_cleanly_and_has_one_hash_however_it_runs() {
    for name in BundledScene::all().into_iter().map(BundledScene::name) {
        let mut serial = open_with(name, on_threads(1));
        let entities = serial.world().len();
        let ticks = (WORK / u64::from(entities.max(1))).clamp(3, 240);
        play(&mut serial, "", ticks);
        let expected = serial.hash();

        let small_tile = (entities / 32).clamp(2, 500) as u16;
        let (mut portable, mut reference) = (tiled(2, small_tile), Options::default());
        portable.simd = false;
        reference.reference = true;
        for (way, options) in [
            ("on 2 threads", tiled(2, small_tile + 1)),
            ("on 8 threads", tiled(8, small_tile)),
            ("without SIMD", portable),
            ("under the reference", reference),
        ] {
            let mut simulation = open_with(name, options);
            play(&mut simulation, "", ticks);
            assert_eq!(simulation.hash(), expected, "`{name}` after {ticks} ticks {way}");
        }
    }
}
