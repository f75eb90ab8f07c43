//! From the name of a scene to a simulation and its input.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use becs_core::{Error, ErrorKind, Limits, ModelFile, Options, Registry, Scene, Simulation};

use crate::bundled::{self, BundledScene};
use crate::console;
use crate::input_log::InputLog;
use crate::storage::{Disk, Storage};

/// What a game is read from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// A scene's file, a save, or the name of a bundled scene. A file that has such a name is reached as `./NAME`.
    pub path: PathBuf,
    /// Scenes to lay over it, in order.
    pub mods: Vec<PathBuf>,
    pub storage: Arc<dyn Storage>,
    /// Another game, beside which the models may be: a save does not know where its scene was.
    pub lender: Option<Arc<Source>>,
}

impl Default for Source {
    fn default() -> Self {
        Self::on_disk("", &[])
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, storage: Arc<dyn Storage>) -> Self {
        Self { path: path.into(), mods: Vec::new(), storage, lender: None }
    }

    pub fn on_disk(path: impl Into<PathBuf>, mods: &[PathBuf]) -> Self {
        Self { mods: mods.to_vec(), ..Self::new(path, Arc::new(Disk)) }
    }

    /// Reads the scene, and lays the mods over it. `note` is told of each file before it is looked for.
    pub fn open(
        &self,
        registry: &Registry,
        limits: &Limits,
        mut note: impl FnMut(&Path),
    ) -> Result<Scene, Error> {
        let mut open = |file| self.storage.open_scene(file, registry, limits, &mut note);
        let scene = match self.as_bundled() {
            Some(Ok(bundled)) => bundled.open(limits),
            Some(Err(unknown)) if !self.storage.has(&self.path) => Err(unknown),
            _ => open(&self.path),
        };
        self.mods.iter().try_fold(scene?, |scene, file| scene.overlay(open(file)?))
    }

    /// `None` if it is not a bare name.
    fn as_bundled(&self) -> Option<Result<BundledScene, Error>> {
        self.path.to_str().filter(|name| !name.contains(['.', '/', '\\'])).map(BundledScene::named)
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.as_bundled(), Some(Ok(_)))
    }

    /// A save is known by its contents, or if it is damaged, by its name.
    pub fn is_save(&self) -> bool {
        !self.is_bundled() && self.storage.is_save(&self.path)
            || self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("save"))
    }

    #[cfg(feature = "window")]
    pub fn is_waiting(&self) -> bool {
        self.storage.is_waiting() || self.lender.as_ref().is_some_and(|lender| lender.is_waiting())
    }

    pub fn start(&self, registry: Registry, options: Options) -> Result<Simulation> {
        if !self.is_save() {
            return load(&self.open(&registry, &options.limits, |_| ())?, registry, options);
        }
        ensure!(
            self.mods.is_empty(),
            "a save has the mods that it was made with, so --mod cannot be used with it"
        );
        ensure!(options.seed.is_none(), "a save has its own seed, so --seed cannot be used with it");
        let mut simulation = Simulation::new(registry, options);
        self.storage.open_save(&self.path, &mut simulation)?;
        Ok(simulation)
    }

    /// The files that the scene is read from, as far as it can be read. A save has none, since it may be saved over.
    pub fn files(&self, registry: &Registry) -> Vec<PathBuf> {
        let (mut files, limits) = (self.mods.clone(), &Limits::default());
        if !self.is_save()
            && let Ok(scene) = self.open(registry, limits, |file| files.push(file.to_owned()))
        {
            let finder = self.model_finder(limits);
            let models = scene.model_files(registry).into_iter().filter_map(|name| finder.open(&name).ok());
            models.for_each(|model| files.extend_from_slice(model.paths()));
        }
        files
    }

    pub fn model_finder(&self, limits: &Limits) -> ModelFinder {
        let places =
            std::iter::successors(Some(self), |source| source.lender.as_deref()).flat_map(|source| {
                let own = (!source.is_bundled()).then_some(&*source.path);
                // A save's models can be in the working folder too.
                let here = source.is_save().then_some(Path::new("save"));
                let scenes = own.into_iter().chain(source.mods.iter().map(PathBuf::as_path)).chain(here);
                scenes.map(|scene| (source.storage.clone(), scene.to_owned()))
            });
        ModelFinder { places: places.collect(), limits: limits.clone() }
    }
}

/// Where a run's models are.
#[derive(Clone)]
pub(crate) struct ModelFinder {
    /// A model is beside the first of these scenes that has one of its name. Failing that, it is a bundled scene's.
    places: Vec<(Arc<dyn Storage>, PathBuf)>,
    limits: Limits,
}

impl ModelFinder {
    pub fn open(&self, name: &str) -> Result<ModelFile, Error> {
        let is_missing = |result: &Result<_, Error>| {
            result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Io(io::ErrorKind::NotFound))
        };
        let beside = self.places.iter().map(|(storage, scene)| storage.open_model(scene, name, &self.limits));
        let mut tries = beside.chain(std::iter::once_with(|| bundled::model(name, &self.limits)));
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

    /// Reads all that the game's entities and prefabs show.
    #[cfg(feature = "models")]
    pub fn preload(self, simulation: &Simulation) -> crate::models::Models {
        let mut models = self.into_models();
        let mut shown = simulation.world().query::<&becs_std_behaviors::Model>();
        shown.iter().for_each(|model| models.preload(model.file.as_str()));
        simulation
            .definitions()
            .model_files(simulation.registry())
            .iter()
            .for_each(|name| models.preload(name));
        models
    }
}

/// Loads a scene into a new simulation, and prints its warnings.
pub(crate) fn load(scene: &Scene, registry: Registry, options: Options) -> Result<Simulation> {
    let mut simulation = Simulation::new(registry, options);
    simulation.load(scene)?.iter().for_each(console::warn);
    Ok(simulation)
}

/// The log that `--input` names, with its warnings printed, or else an empty one.
pub(crate) fn input_log(path: Option<&Path>, simulation: &Simulation) -> Result<InputLog, Error> {
    let log = path.map(|path| InputLog::open(path, simulation)).transpose()?.unwrap_or_default();
    log.warnings(simulation).iter().for_each(console::warn);
    Ok(log)
}
