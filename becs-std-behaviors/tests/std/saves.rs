//! A save from the first release, which every later one must open.
//!
//! If a change to a component's or a memory's members fails this, raise the type's version and add a migration.

use std::path::Path;

use becs_core::{Options, Registry, Role, Simulation};
use becs_std_behaviors::registry;

use crate::support::{play, run};

const SCENE: &str = include_str!("saves/everything.ron");
const SAVED_AFTER: u32 = 20;

#[test]
fn a_save_from_the_first_release_opens_and_runs_on() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/std/saves/everything.save");
    let mut fresh = play(SCENE, SAVED_AFTER);
    let mut opened = Simulation::new(registry(), Options::default());
    opened.open_save(&path).unwrap();
    run(&mut fresh, 60);
    run(&mut opened, 60);
    assert_eq!(opened.hash(), fresh.hash());
}

#[test]
fn its_scene_has_every_component_of_that_release() {
    let built_in = Registry::new().entries();
    for entry in registry().entries().iter().filter(|entry| entry.role == Role::Component) {
        let is_there = SCENE.contains(&format!("{:?}:", entry.name));
        // The board makes the first, and the others came later.
        let is_exempt = ["Tile", "Body", "OneWay", "InputBuffer", "PathCosts", "Model", "Animator", "Morph"]
            .contains(&entry.name)
            || built_in.iter().any(|other| other.name == entry.name);
        assert!(is_there || is_exempt, "{}", entry.name);
    }
}
