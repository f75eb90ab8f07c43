//! The manual's examples.

use crate::support::{load, play};

#[test]
fn the_maps_in_the_manual_load() {
    let blocks = include_str!("../../../docs/standard-behaviors.md").split("```ron").skip(1);
    let maps: String = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    let game = load(&format!(r#"(maps: {{{maps}}}, prefabs: {{"shot": ()}})"#));
    assert!(["gun", "ball", "diver", "ghost"].iter().all(|map| game.map(map).is_ok()));
}

#[test]
fn the_scenes_in_the_pages_on_drawing_and_characters_run() {
    let pages =
        concat!(include_str!("../../../docs/drawing.md"), include_str!("../../../docs/characters.md"));
    let blocks = pages.split("```ron").skip(1).map(|block| block.split_once("```").unwrap().0);
    let scenes =
        blocks.filter(|block| block.contains("entities:")).map(|block| play(&format!("({block})"), 3));
    assert_eq!(scenes.map(|game| game.world().len()).collect::<Vec<_>>(), [1, 2, 1]);
}
