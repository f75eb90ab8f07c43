//! The manual's scenes load, and do what it says.

use becs_core::{Format, Limits, Options, Scene, Simulation, Symbol};

use crate::game;
use crate::harness::Stage;

const PAGE: &str = include_str!("../../../docs/scenes.md");

fn snippets(language: &str) -> impl Iterator<Item = &'static str> {
    PAGE.split("```")
        .filter_map(move |block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.trim_end()))
}

fn stages(language: &str, format: Format) -> Vec<Stage> {
    let stage = |text| Stage {
        scene: Scene::parse(language, text, format, &Limits::default()).unwrap(),
        registry: game::registry(),
        options: Options::default(),
    };
    snippets(language).map(stage).collect()
}

#[test]
fn the_ron_scenes_load_without_warnings_and_the_json_one_is_the_same() {
    let run = |stage: &Stage| {
        let warnings = Simulation::new(game::registry(), Options::default()).load(&stage.scene).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
        stage.play(|game| game.run(3))
    };
    let hashes: Vec<_> = stages("ron", Format::Ron).iter().map(run).collect();
    assert_eq!(hashes[0], run(&stages("json", Format::Json)[0]));
}

#[test]
fn the_error_shown_is_the_one_given() {
    let text = snippets("ron").next().unwrap().replacen("grow", "gorw", 1);
    let scene = Scene::parse("level.ron", &text, Format::Ron, &Limits::default()).unwrap();
    let error = Simulation::new(game::registry(), Options::default()).load(&scene).unwrap_err();
    assert_eq!(error.to_string().lines().next(), snippets("text").next());
}

#[test]
fn the_charts_door_shuts_after_two_seconds() {
    stages("xml", Format::Scxml)[0].play(|game| {
        let chart = game.id("chart");
        game.signal(chart, Symbol::new("push"));
        game.run(120);
        assert_eq!(game.active_leaves(chart), ["open"]);
        game.run(1);
        assert_eq!(game.active_leaves(chart), ["shut"]);
    });
}
