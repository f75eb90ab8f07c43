//! The file system.

use std::path::Path;
use std::{fs, io};

use becs_core::{Error, Limits, ModelFile, Registry, Scene, Simulation};

use super::Storage;
use crate::files;

#[derive(Debug)]
pub(crate) struct Disk;

impl Storage for Disk {
    fn open_scene(
        &self,
        path: &Path,
        registry: &Registry,
        limits: &Limits,
        note: &mut dyn FnMut(&Path),
    ) -> Result<Scene, Error> {
        Scene::open_noting(path, registry, limits, note)
    }

    fn open_model(&self, scene: &Path, name: &str, limits: &Limits) -> Result<ModelFile, Error> {
        ModelFile::open(scene, name, limits)
    }

    fn open_save(&self, path: &Path, simulation: &mut Simulation) -> Result<(), Error> {
        simulation.open_save(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Reading a pipe would wait for a writer.
        if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::ErrorKind::InvalidInput.into()) }
    }

    fn is_save(&self, path: &Path) -> bool {
        becs_core::is_save(path)
    }

    fn has(&self, path: &Path) -> bool {
        // A link counts, even one that leads nowhere.
        path.symlink_metadata().is_ok()
    }

    fn is_waiting(&self) -> bool {
        false
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        files::write(path, bytes)
    }

    fn write_scene(
        &self,
        path: &Path,
        scene: &Scene,
        models: &[ModelFile],
        registry: &Registry,
    ) -> anyhow::Result<()> {
        files::write_if_it_loads(path, registry, |draft| files::write_scene(draft, scene, models, registry))
    }
}
