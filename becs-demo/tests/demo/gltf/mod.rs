//! glTF and GLB. Models are built and taken apart here with `serde_json`, not with the code under test.

mod animating;
#[cfg(feature = "models")]
mod bad_art;
mod bad_input;
mod builder;
mod clips;
mod into;
mod linking;
#[cfg(feature = "models")]
mod listing;
mod nodes;
mod packing;
#[cfg(feature = "models")]
mod pictures;
mod round_trip;

use std::path::{Path, PathBuf};

use becs_core::glam::Vec3;
use becs_core::hecs::Component;
use becs_core::{Error, Limits, Options, Scene, Simulation};
use becs_std_behaviors::Position;
use serde_json::{Value as Json, json};

use self::builder::Builder;
use crate::support::{Sandbox, load, public_data};

fn import(path: &Path) -> Result<Scene, Error> {
    Scene::open(path, &becs_std_behaviors::registry(), &Limits::default())
}

/// A model with these members beside its `asset`.
fn model(mut members: Json) -> Json {
    members["asset"] = json!({"version": "2.0"});
    members
}

fn glb(json: &Json, binary: &[u8]) -> Vec<u8> {
    let mut body = Vec::new();
    for (kind, mut bytes, padding) in
        [(b"JSON", json.to_string().into_bytes(), b' '), (b"BIN\0", binary.to_vec(), 0)]
    {
        bytes.resize(bytes.len().next_multiple_of(4), padding);
        body.extend([&(bytes.len() as u32).to_le_bytes()[..], kind, &bytes].concat());
    }
    [b"glTF\x02\0\0\0", &(body.len() as u32 + 12).to_le_bytes()[..], &body].concat()
}

/// A file's JSON, and all that follows it in a GLB.
fn parts(path: &Path) -> (Json, Vec<u8>) {
    let bytes = std::fs::read(path).unwrap();
    if !bytes.starts_with(b"glTF") {
        return (serde_json::from_slice(&bytes).unwrap(), Vec::new());
    }
    let (json, rest) = bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize);
    (serde_json::from_slice(json).unwrap(), rest.to_vec())
}

fn scene_of(json: &Json, binary: &[u8]) -> Result<Scene, Error> {
    let sandbox = Sandbox::new();
    sandbox.write("m.glb", glb(json, binary));
    import(&sandbox.path("m.glb"))
}

#[track_caller]
fn start(json: &Json, binary: &[u8]) -> Simulation {
    load(&scene_of(json, binary).unwrap(), Options::default())
}

/// A scene beside a model, which is called `m.glb`.
fn beside(model: &Builder, scene: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.glb", model.glb());
    sandbox.write("game.ron", scene);
    sandbox
}

#[track_caller]
fn start_beside(model: &Builder, scene: &str) -> Simulation {
    load(&import(&beside(model, scene).path("game.ron")).unwrap(), Options::default())
}

#[track_caller]
fn get<T: Component + Clone>(game: &Simulation, name: &str) -> T {
    T::clone(&game.world().get::<&T>(game.entity(name).unwrap()).unwrap())
}

#[track_caller]
fn assert_at(game: &Simulation, name: &str, expected: [f32; 3]) {
    let Position(found) = get(game, name);
    assert!(found.abs_diff_eq(Vec3::from(expected), 1e-5), "`{name}` is at {found}, not {expected:?}");
}

/// The public sample models.
fn samples() -> Vec<PathBuf> {
    let within = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_model =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending == "gltf" || ending == "glb");
    let models: Vec<_> = within(public_data("gltf")).flat_map(within).filter(is_model).collect();
    assert_eq!(models.len(), 12, "the number of models in `gltf` of BECS_TEST_DATA");
    models
}
