//! Scenes, and fragments of them, load with the standard behaviors and run.

use std::error::Error;

use becs_core::{Format, Limits, Options, Scene, Simulation, Symbol};

use crate::Checked;
use crate::page::Page;

pub const BACKDROP: &str = include_str!("backdrop.ron");

/// What a block of RON can be, with `$` for the block, and what is loaded before it.
pub const SETTINGS: [(&str, &str, &str); 8] = [
    ("a scene", "$", "()"),
    ("a scene's members", "($)", "()"),
    ("some of a scene's members", "($)", BACKDROP),
    ("maps", "(maps: {$})", BACKDROP),
    ("a state", r#"(maps: {"map": (states: [$, (name: "calm")])})"#, BACKDROP),
    ("a map", r#"(maps: {"map": $})"#, BACKDROP),
    ("a choice", r#"(maps: {"map": (utility: [$])})"#, BACKDROP),
    ("components", "(entities: [(components: {$})])", BACKDROP),
];

pub fn parse(text: &str, format: Format) -> Result<Scene, Box<dyn Error>> {
    Ok(Scene::parse("level.ron", text, format, &Limits::default())?)
}

/// Loads scenes one after another, and runs a few ticks. A warning is an error.
fn play_all(scenes: &[Scene]) -> Result<Simulation, Box<dyn Error>> {
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
    for scene in scenes {
        if let Some(warning) = simulation.load(scene)?.first() {
            return Err(warning.to_string().into());
        }
    }
    (0..3).try_for_each(|_| simulation.tick())?;
    Ok(simulation)
}

pub fn play(text: &str, format: Format) -> Result<Simulation, Box<dyn Error>> {
    play_all(&[parse(text, format)?])
}

pub fn check_ron(text: &str) -> Checked {
    let mut faults = String::from("it does not load");
    for (what, setting, before) in SETTINGS {
        let scene = parse(&setting.replace('$', text), Format::Ron);
        match scene.and_then(|scene| play_all(&[parse(before, Format::Ron)?, scene])) {
            Ok(_) => return Ok(()),
            Err(error) => {
                faults += &format!("\n  as {what}: {}", error.to_string().lines().next().unwrap_or(""))
            }
        }
    }
    Err(faults.into())
}

#[test]
fn the_json_scene_is_the_same_as_the_ron_one() {
    let page = Page::open("docs/scenes.md");
    let hash = |language, format| play(page.first(language), format).unwrap().hash();
    assert_eq!(hash("ron", Format::Ron), hash("json", Format::Json));
}

#[test]
fn the_charts_door_shuts_after_two_seconds() {
    let mut simulation = play(Page::open("docs/scenes.md").first("xml"), Format::Scxml).unwrap();
    let chart = simulation.entity("chart").unwrap();
    simulation.send_named(chart, Symbol::new("push"));
    for (ticks, state) in [(120, "open"), (1, "shut")] {
        (0..ticks).for_each(|_| simulation.tick().unwrap());
        assert_eq!(simulation.active_leaves(chart), [state]);
    }
}
