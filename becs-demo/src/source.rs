//! From names on the command line to a simulation and its input.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use becs_core::{Error, ErrorKind, Limits, ModelFile, Options, Registry, Scene, Simulation};

use crate::bundled::{self, BundledScene};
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
    let scene = match as_bundled(source) {
        Some(Ok(bundled)) => bundled.open(limits),
        Some(Err(unknown)) if !source.exists() => Err(unknown),
        _ => Scene::open_noting(source, registry, limits, &mut note),
    };
    mods.iter()
        .try_fold(scene?, |scene, file| scene.overlay(Scene::open_noting(file, registry, limits, &mut note)?))
}

/// `None` if it is not a bare name.
fn as_bundled(source: &Path) -> Option<Result<BundledScene, Error>> {
    source.to_str().filter(|name| !name.contains(['.', '/', '\\'])).map(BundledScene::named)
}

/// Where a run's models are.
#[derive(Clone)]
pub(crate) struct ModelFinder {
    /// A model is beside the first of these that has one of its name. Failing that, it is a bundled scene's.
    scenes: Vec<PathBuf>,
    limits: Limits,
}

impl ModelFinder {
    /// A save does not know where its scene was, so its models can be in the working folder too.
    pub fn new(source: &Path, mods: &[PathBuf], limits: &Limits) -> Self {
        let own = (!matches!(as_bundled(source), Some(Ok(_)))).then_some(source);
        let here = is_save(source).then_some(Path::new("save"));
        let scenes = own.into_iter().chain(mods.iter().map(PathBuf::as_path)).chain(here);
        Self { scenes: scenes.map(Path::to_owned).collect(), limits: limits.clone() }
    }

    pub fn open(&self, name: &str) -> Result<ModelFile, Error> {
        let is_missing = |result: &Result<_, Error>| {
            result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Io(io::ErrorKind::NotFound))
        };
        let on_disk = self.scenes.iter().map(|scene| ModelFile::open(scene, name, &self.limits));
        let mut tries = on_disk.chain(std::iter::once_with(|| bundled::model(name, &self.limits)));
        let first = tries.next().expect("the bundled scenes are always tried");
        if is_missing(&first) { tries.find(|result| !is_missing(result)).unwrap_or(first) } else { first }
    }

    /// The models of a scene that can be read. Why the others cannot is printed.
    pub fn open_all(&self, scene: &Scene, registry: &Registry) -> Vec<ModelFile> {
        scene
            .model_files(registry)
            .iter()
            .filter_map(|name| self.open(name).map_err(console::warn).ok())
            .collect()
    }

    #[cfg(feature = "models")]
    pub fn into_models(self) -> crate::models::Models {
        crate::models::Models::new(move |name| self.open(name))
    }
}

/// The files that a scene is read from, as far as it can be read. A save has none, since it may be saved over.
pub(crate) fn files(source: &Path, mods: &[PathBuf], registry: &Registry) -> Vec<PathBuf> {
    let mut files = mods.to_vec();
    let limits = &Limits::default();
    if !is_save(source)
        && let Ok(scene) = open(source, mods, registry, limits, |file| files.push(file.to_owned()))
    {
        let finder = ModelFinder::new(source, mods, limits);
        let models = scene.model_files(registry).into_iter().filter_map(|name| finder.open(&name).ok());
        models.for_each(|model| files.extend_from_slice(model.paths()));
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
