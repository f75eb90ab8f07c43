//! Where a game's files are: on disk, or in a web page's memory.

mod disk;
#[cfg(any(browser, all(test, feature = "window")))]
mod memory;

use std::fmt::Debug;
use std::path::Path;

use becs_core::{Error, Limits, ModelFile, Registry, Scene, Simulation};

pub(crate) use self::disk::Disk;
#[cfg(any(browser, all(test, feature = "window")))]
pub(crate) use self::memory::{InMemory, Transfers};

#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window writes through it"))]
pub(crate) trait Storage: Debug + Send + Sync {
    /// `note` is told of each file before it is looked for.
    fn open_scene(
        &self,
        path: &Path,
        registry: &Registry,
        limits: &Limits,
        note: &mut dyn FnMut(&Path),
    ) -> Result<Scene, Error>;

    fn open_model(&self, scene: &Path, name: &str, limits: &Limits) -> Result<ModelFile, Error>;

    fn open_save(&self, path: &Path, simulation: &mut Simulation) -> Result<(), Error>;

    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>>;

    /// By its contents.
    fn is_save(&self, path: &Path) -> bool;

    /// Whether something is there that can be read, or that writing would replace.
    fn has(&self, path: &Path) -> bool;

    /// Whether a file that was asked for is still on its way. What failed meanwhile is worth trying again afterwards.
    fn is_waiting(&self) -> bool;

    fn write(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()>;

    /// Writes nothing unless the result loads.
    fn write_scene(
        &self,
        path: &Path,
        scene: &Scene,
        models: &[ModelFile],
        registry: &Registry,
    ) -> anyhow::Result<()>;
}
