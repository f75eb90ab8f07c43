//! From names on the command line to a simulation and its input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use becs_core::{Error, Limits, Options, Registry, Scene, Simulation};

use crate::bundled::BundledScene;
use crate::console;
use crate::input_log::InputLog;

/// Reads a bundled scene or a file, and lays the mods over it. A file that has a bundled scene's name is reached as
/// `./NAME`. `note` is told of each file before it is looked for.
pub(crate) fn open(
    source: &Path,
    mods: &[PathBuf],
    registry: &Registry,
    limits: &Limits,
    mut note: impl FnMut(&Path),
) -> Result<Scene, Error> {
    let bare_name = source.to_str().filter(|name| !name.contains(['.', '/', '\\']));
    let scene = match bare_name.map(BundledScene::named) {
        Some(Ok(bundled)) => bundled.open(limits),
        Some(Err(unknown)) if !source.exists() => Err(unknown),
        _ => Scene::open_noting(source, registry, limits, &mut note),
    };
    mods.iter()
        .try_fold(scene?, |scene, file| scene.overlay(Scene::open_noting(file, registry, limits, &mut note)?))
}

/// The files that a scene is read from, as far as it can be read. A save has none, since it may be saved over.
pub(crate) fn files(source: &Path, mods: &[PathBuf], registry: &Registry) -> Vec<PathBuf> {
    let mut files = mods.to_vec();
    if !is_save(source) {
        _ = open(source, mods, registry, &Limits::default(), |file| files.push(file.to_owned()));
    }
    files
}

/// Loads a scene into a new simulation, and prints its warnings.
pub(crate) fn load(scene: &Scene, registry: Registry, options: Options) -> Result<Simulation> {
    let mut simulation = Simulation::new(registry, options);
    simulation.load(scene)?.iter().for_each(console::warn);
    Ok(simulation)
}

/// A save is known by its contents, or if it is damaged, by its name.
pub(crate) fn is_save(source: &Path) -> bool {
    becs_core::is_save(source)
        || source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("save"))
}

/// The simulation that a command's `SCENE` argument stands for.
pub(crate) fn start(
    source: &Path,
    mods: &[PathBuf],
    registry: Registry,
    options: Options,
) -> Result<Simulation> {
    if !is_save(source) {
        return load(&open(source, mods, &registry, &options.limits, |_| ())?, registry, options);
    }
    ensure!(mods.is_empty(), "a save has the mods that it was made with, so --mod cannot be used with it");
    ensure!(options.seed.is_none(), "a save has its own seed, so --seed cannot be used with it");
    let mut simulation = Simulation::new(registry, options);
    simulation.open_save(source)?;
    Ok(simulation)
}

/// The log that `--input` names, with its warnings printed, or else an empty one.
pub(crate) fn input_log(path: Option<&Path>, simulation: &Simulation) -> Result<InputLog, Error> {
    let log = path.map(|path| InputLog::open(path, simulation)).transpose()?.unwrap_or_default();
    log.warnings(simulation).iter().for_each(console::warn);
    Ok(log)
}
