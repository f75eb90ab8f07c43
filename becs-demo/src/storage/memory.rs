//! Files in a web page: those that were dropped on it, or those that it fetches as they are asked for.
//!
//! Reading cannot wait for the network. So a file that is not here yet is requested and the reading fails, to be tried
//! again when nothing is awaited.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use anyhow::Context;
use becs_core::{Error, Format, Limits, ModelFile, Registry, Scene, Simulation};

use super::Storage;
use crate::{console, files};

/// How files reach the page and leave it.
pub(crate) trait Transfers: Send + Sync {
    /// Starts to fetch a file, which must later be given to [`InMemory::arrive`].
    fn fetch(&self, path: &Path, into: InMemory);

    fn download(&self, name: &str, bytes: &[u8]);
}

/// Its clones have the same files.
#[derive(Clone)]
pub(crate) struct InMemory {
    files: Arc<Mutex<HashMap<PathBuf, File>>>,
    transfers: Arc<dyn Transfers>,
    is_on_site: bool,
}

enum File {
    Awaited,
    Here(Arc<[u8]>),
    Failed(io::Error),
}

impl InMemory {
    /// The files of the page's own site.
    pub fn on_site(transfers: Arc<dyn Transfers>) -> Self {
        Self { files: Arc::default(), transfers, is_on_site: true }
    }

    /// These files, and no others.
    pub fn dropped(
        transfers: Arc<dyn Transfers>,
        files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path, File::Here(bytes.into()))).collect();
        Self { files: Arc::new(Mutex::new(files)), transfers, is_on_site: false }
    }

    pub fn arrive(&self, path: PathBuf, fetched: io::Result<Vec<u8>>) {
        self.files().insert(path, fetched.map_or_else(File::Failed, |bytes| File::Here(bytes.into())));
    }

    fn files(&self) -> MutexGuard<'_, HashMap<PathBuf, File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bytes(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        match self.files().get(path) {
            Some(File::Here(bytes)) => return Ok(bytes.clone()),
            Some(File::Failed(error)) => return Err(io::Error::new(error.kind(), error.to_string())),
            Some(File::Awaited) => return Err(io::ErrorKind::WouldBlock.into()),
            None => {}
        }
        if !self.is_on_site {
            let cause = "it was not among the files; open them together, or drop their folder";
            return Err(io::Error::new(io::ErrorKind::NotFound, cause));
        }
        self.files().insert(path.to_owned(), File::Awaited);
        self.transfers.fetch(path, self.clone());
        Err(io::ErrorKind::WouldBlock.into())
    }
}

impl Storage for InMemory {
    fn open_scene(
        &self,
        path: &Path,
        registry: &Registry,
        limits: &Limits,
        note: &mut dyn FnMut(&Path),
    ) -> Result<Scene, Error> {
        let mut is_whole = true;
        let scene = Scene::open_with(path, registry, limits, |file| {
            note(file);
            let read = self.read(file);
            let is_awaited = read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
            is_whole &= !is_awaited;
            // An empty scene stands in, so that the files which are included beside this one are fetched with it.
            match Format::from_path(file) {
                Some(Format::Ron) if is_awaited => Ok(b"()".into()),
                Some(Format::Json) if is_awaited => Ok(b"{}".into()),
                _ => read,
            }
        });
        if is_whole { scene } else { Err(Error::new("its files are still being fetched")) }
    }

    fn open_model(&self, scene: &Path, name: &str, limits: &Limits) -> Result<ModelFile, Error> {
        ModelFile::open_with(scene, name, limits, |file| self.read(file))
    }

    fn open_save(&self, path: &Path, simulation: &mut Simulation) -> Result<(), Error> {
        let loaded = self.bytes(path).map_err(Error::from).and_then(|save| simulation.load_save(&save));
        loaded.map_err(|error| Error::new(format!("{}: {error}", path.display())))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.bytes(path)?.to_vec())
    }

    fn is_save(&self, path: &Path) -> bool {
        self.bytes(path).is_ok_and(|bytes| becs_core::starts_as_save(&bytes))
    }

    /// A download replaces nothing.
    fn has(&self, _: &Path) -> bool {
        false
    }

    fn is_waiting(&self) -> bool {
        self.files().values().any(|file| matches!(file, File::Awaited))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        self.transfers.download(&path.file_name().context("the file needs a name")?.to_string_lossy(), bytes);
        // So that a restart has the edits that were saved.
        self.files().entry(path.to_owned()).and_modify(|file| *file = File::Here(bytes.into()));
        Ok(())
    }

    fn write_scene(
        &self,
        path: &Path,
        scene: &Scene,
        models: &[ModelFile],
        registry: &Registry,
    ) -> anyhow::Result<()> {
        let format = Format::from_path(path).context("the name must end in .ron, .json, .gltf or .glb")?;
        let (bytes, warnings) = scene.to_bytes(format, models, registry)?;
        warnings.iter().for_each(console::warn);
        let mut draft = Some(bytes.clone());
        let read = |file: &Path| draft.take().map_or_else(|| self.read(file), Ok);
        files::check_loads(path, Scene::open_with(path, registry, &Limits::default(), read), registry)?;
        self.write(path, &bytes)
    }
}

impl fmt::Debug for InMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files().keys()).finish()
    }
}
