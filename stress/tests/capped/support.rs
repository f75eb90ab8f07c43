//! Scenes made of text, loaded under given limits.

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use becs_core::{Limits, Options, Scene, Simulation};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// So many items, each followed by a comma.
pub fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| item(index) + ",").collect()
}

pub fn empty(limits: &Limits) -> Simulation {
    let mut options = Options::default();
    options.limits = limits.clone();
    Simulation::new(becs_std_behaviors::registry(), options)
}

/// Loads the first of `files`, which may include the others.
pub fn load_files(limits: &Limits, files: &[(String, String)]) -> Outcome<Simulation> {
    let scene = Scene::open_with(&files[0].0, &becs_std_behaviors::registry(), limits, |path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.clone().into_bytes())
    })?;
    start(limits, &scene)
}

/// Loads a RON scene of these members.
pub fn load(limits: &Limits, members: &str) -> Outcome<Simulation> {
    load_files(limits, &[("scene.ron".into(), format!("({members})"))])
}

pub fn load_chart(limits: &Limits, states: &str) -> Outcome<Simulation> {
    load_files(limits, &[("chart.scxml".into(), format!("<scxml>{states}</scxml>"))])
}

pub fn load_model(limits: &Limits, nodes: &str) -> Outcome<Simulation> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.gltf");
    fs::write(
        &path,
        format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{}]}}"#, nodes.trim_end_matches(',')),
    )?;
    start(limits, &Scene::open(path, &becs_std_behaviors::registry(), limits)?)
}

fn start(limits: &Limits, scene: &Scene) -> Outcome<Simulation> {
    let mut simulation = empty(limits);
    simulation.load(scene)?;
    Ok(simulation)
}

pub fn run(mut simulation: Simulation, ticks: usize) -> Outcome<Simulation> {
    (0..ticks).try_for_each(|_| simulation.tick())?;
    Ok(simulation)
}

#[track_caller]
pub fn assert_stopped_by(limit: &str, what: &str, outcome: Outcome<Simulation>) {
    let error = outcome.err().unwrap_or_else(|| panic!("nothing stops {what}")).to_string();
    assert!(error.contains(&format!("the limit `{limit}`")), "{what}: {error}");
}
