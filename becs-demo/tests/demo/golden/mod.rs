//! The hash of every bundled scene, which no change may alter by accident.

mod table;

use becs_demo::BundledScene;

use self::table::{GOLDEN, recording};
use crate::support::{on_threads, open_with, play};

const ADVICE: &str = "Bundled scenes no longer give their golden hashes.
If you changed these scenes or their recordings, put the rows below into GOLDEN in becs-demo/tests/demo/golden/table.rs.
If you changed only code, then users' recordings play differently too, and their peers on another release fall out of
step. Undo that, unless it mends a fault; then update the rows, and say in the commit what now plays differently.
To see what differs, compare the dumps of `becs run SCENE --headless --ticks N --dump FILE` before and after.";

#[test]
fn every_scene_has_a_golden_hash() {
    let scenes = Vec::from_iter(BundledScene::all().into_iter().map(BundledScene::name));
    assert_eq!(scenes, Vec::from_iter(GOLDEN.iter().map(|row| row.0)), "GOLDEN needs a row for each scene");
}

#[test]
fn every_scene_gives_its_golden_hash_on_1_and_3_threads() {
    let mut changed = String::new();
    for &(scene, ticks, golden) in GOLDEN {
        let [serial, parallel] = [1, 3].map(|threads| {
            let mut simulation = open_with(scene, on_threads(threads));
            play(&mut simulation, recording(scene), ticks);
            simulation.hash()
        });
        assert_eq!(serial, parallel, "`{scene}` depends on the thread count, which no new hash can mend");
        if serial != golden {
            changed += &format!("    ({scene:?}, {ticks}, {serial:#018x}),\n");
        }
    }
    assert!(changed.is_empty(), "{ADVICE}\n\n{changed}");
}
