//! The manual's examples.

use crate::support::load;

#[test]
fn the_maps_in_the_manual_load() {
    let blocks = include_str!("../../../docs/standard-behaviors.md").split("```ron").skip(1);
    let maps: String = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    let game = load(&format!(r#"(maps: {{{maps}}}, prefabs: {{"shot": ()}})"#));
    assert!(["gun", "ball", "diver", "ghost"].iter().all(|map| game.map(map).is_ok()));
}
