//! From a name on the command line to a simulation.

use std::path::Path;

use anyhow::{Result, ensure};
use becs_core::{Limits, LoadError, Options, Registry, Scene, Simulation};

use crate::bundled::BundledScene;
use crate::console;

/// Reads a bundled scene or a file. A file that has a bundled scene's name is reached as `./NAME`.
pub(crate) fn open(source: &Path, registry: &Registry, limits: &Limits) -> Result<Scene, LoadError> {
    let bare_name = source.to_str().filter(|name| !name.contains(['.', '/', '\\']));
    match bare_name.map(BundledScene::named) {
        Some(Ok(bundled)) => bundled.open(limits),
        Some(Err(unknown)) if !source.exists() => Err(unknown),
        _ => Scene::import(source, registry, limits),
    }
}

/// Loads a scene into a new simulation, and prints its warnings.
pub(crate) fn load(scene: &Scene, registry: Registry, options: Options) -> Result<Simulation> {
    let mut simulation = Simulation::new(registry, options);
    simulation.load(scene)?.iter().for_each(console::warn);
    Ok(simulation)
}

/// A save is known by its contents, or if it is damaged, by its name.
pub(crate) fn is_save(source: &Path) -> bool {
    becs_core::is_save(source) || source.extension().is_some_and(|extension| extension == "save")
}

/// The simulation that a command's `SCENE` argument stands for.
pub(crate) fn start(source: &Path, registry: Registry, options: Options) -> Result<Simulation> {
    if !is_save(source) {
        return load(&open(source, &registry, &options.limits)?, registry, options);
    }
    ensure!(options.seed.is_none(), "a save has its own seed, so --seed cannot be used with it");
    let mut simulation = Simulation::new(registry, options);
    simulation.open_save(source)?;
    Ok(simulation)
}
