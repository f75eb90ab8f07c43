//! Reloading a scene when its files change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use becs_core::{Limits, LoadError, Registry, Scene, Simulation, Warning};

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

/// Watches a scene's file and those that it includes.
#[derive(Clone, Debug)]
pub struct Watcher {
    scene: PathBuf,
    limits: Limits,
    files: Vec<PathBuf>,
    /// As the files were when they were last read, and when they were last looked at.
    read: Vec<Stamp>,
    seen: Vec<Stamp>,
}

impl Watcher {
    /// Opens a scene, and starts to watch it.
    pub fn open(
        path: impl Into<PathBuf>,
        registry: &Registry,
        limits: &Limits,
    ) -> Result<(Self, Scene), LoadError> {
        let (files, read, seen) = Default::default();
        let mut watcher = Self { scene: path.into(), limits: limits.clone(), files, read, seen };
        watcher.read(registry).map(|scene| (watcher, scene))
    }

    /// Reloads the scene if it has changed, and says how that went. Call it between ticks.
    ///
    /// A change counts once it has stood since the last call, so that a half-written file is seldom read.
    pub fn poll(&mut self, simulation: &mut Simulation) -> Option<Result<Vec<Warning>, LoadError>> {
        let earlier = std::mem::replace(&mut self.seen, self.files.iter().map(|file| stamp(file)).collect());
        (self.seen == earlier && self.seen != self.read)
            .then(|| simulation.reload(&self.read(simulation.registry())?))
    }

    /// Stamps each file before it is read, so that no change is missed.
    fn read(&mut self, registry: &Registry) -> Result<Scene, LoadError> {
        self.files.clear();
        self.read.clear();
        Scene::import_noting(&self.scene, registry, &self.limits, |file| {
            self.files.push(file.to_owned());
            self.read.push(stamp(file));
        })
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.len()))
}
