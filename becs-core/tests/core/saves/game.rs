//! The saved fixtures were written with these types and names, so they must not change.

use becs_core::*;
use serde::{Deserialize, Serialize};

pub const FARM: &str = include_str!("format-1/farm.ron");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Spot {
    pub x: f32,
}

/// Its values differ in shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Label {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    pub hits: i32,
}

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
pub struct Journal {
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
pub struct Hit {
    pub amount: i32,
}

#[derive(Serialize, Deserialize)]
pub struct With<T> {
    pub it: T,
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    register(&mut registry).unwrap();
    registry
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Spot>("Spot")?;
    registry.component::<Label>("Label")?;
    registry.resource::<Journal>("Journal")?;
    registry.event::<Hit>("hit")?;
    registry.behavior("walk", |spot: &mut Spot, step: &With<f32>| spot.x += step.it)?;
    registry.behavior("copy", |spot: &mut Spot, other: Out<&Spot>| spot.x = other.x)?;
    registry.behavior("count", |(): (), ticks: &With<u32>, mut done: Memory<u32>| {
        *done += 1;
        Status::done_if(*done >= ticks.it)
    })?;
    registry.behavior(
        "note",
        |(): (), text: &With<String>, mut journal: ResMut<Journal>, why: Trigger| {
            let suffix = if why.cause() == Cause::Reloaded { " (reload)" } else { "" };
            journal.lines.push(format!("{}{suffix}", text.it));
        },
    )?;
    registry.behavior("hurt", |label: &mut Label, hit: Event<Hit>| label.hits += hit.amount)?;
    registry.behavior("keep", |(): (), prefab: &With<PrefabName>, mut commands: Commands| {
        commands.spawn(prefab.it).owned();
    })?;
    registry.behavior("explode", |spot: &Spot, past: &With<f32>| assert!(spot.x <= past.it, "too far"))?;
    Ok(())
}

/// An empty simulation under each engine.
pub fn engines(registry: &Registry) -> [Simulation; 2] {
    [false, true].map(|reference| {
        let mut options = Options::default();
        options.reference = reference;
        Simulation::new(registry.clone(), options)
    })
}

pub fn games_with(registry: &Registry, text: &str, ticks: u64) -> [Simulation; 2] {
    engines(registry).map(|mut game| {
        game.load(&scene(text)).unwrap();
        run(&mut game, ticks);
        game
    })
}

/// A scene under each engine, after some ticks.
pub fn games(text: &str, ticks: u64) -> [Simulation; 2] {
    games_with(&registry(), text, ticks)
}

pub fn scene(text: &str) -> Scene {
    Scene::from_ron(text).unwrap()
}

pub fn run(game: &mut Simulation, ticks: u64) {
    (0..ticks).for_each(|_| game.tick().unwrap());
}

pub fn x(game: &Simulation, name: &str) -> f32 {
    game.world().get::<&Spot>(game.entity(name).unwrap()).unwrap().x
}

pub fn leaves(game: &Simulation, name: &str) -> Vec<&'static str> {
    game.active_leaves(game.entity(name).unwrap())
}

pub fn journal(game: &Simulation) -> Vec<String> {
    game.resources().get::<Journal>().unwrap().lines.clone()
}

#[track_caller]
pub fn assert_says<T>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.err().expect("it should fail").to_string();
    assert!(message.contains(words), "`{message}` should say `{words}`");
}
