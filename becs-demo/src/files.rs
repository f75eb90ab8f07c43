//! Writing files without losing others.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use becs_core::{Error, Format, Limits, ModelFile, Options, Registry, Scene, Simulation};

use crate::console;

/// The files that must not be replaced, and what each is.
pub(crate) struct Taken(Vec<(PathBuf, String)>);

impl Taken {
    pub fn scene(files: Vec<PathBuf>) -> Self {
        Self(files.into_iter().map(|file| (file, "a file of the scene".to_owned())).collect())
    }

    pub fn add(&mut self, path: &Path, what: &str) {
        self.0.push((path.to_owned(), what.to_owned()));
    }

    /// Fails unless a file can be written here, and would replace none of these.
    pub fn check_writable(&self, path: &Path) -> Result<()> {
        ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
        // A pipe or a terminal is written into, and can take several outputs.
        if path.exists() && !path.is_file() {
            return Ok(());
        }
        if let Some((_, what)) = self.0.iter().find(|(other, _)| is_same(path, other)) {
            bail!("{}: it is {what}", cannot_write(path));
        }
        draft_beside(&resolved(path)).map(drop).with_context(|| cannot_write(path))
    }
}

pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

/// The path without links, whether or not the file exists yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = |_| Ok(fs::canonicalize(folder_of(path))?.join(path.file_name().unwrap_or_default()));
    fs::canonicalize(path).or_else(in_folder).unwrap_or_else(|_: io::Error| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file in the same folder and with the same extension, which is removed when it is dropped.
fn draft_beside(path: &Path) -> Result<tempfile::TempPath> {
    let (folder, extension) = (folder_of(path), path.extension().unwrap_or_default().to_string_lossy());
    ensure!(folder.is_dir(), "there is no folder `{}`", folder.display());
    Ok(tempfile::Builder::new()
        .prefix(".becs-")
        .suffix(&format!(".{extension}"))
        .tempfile_in(folder)?
        .into_temp_path())
}

/// Has `write_draft` write a draft, and puts that at `path` only if it loads.
pub(crate) fn write_if_it_loads(
    path: &Path,
    registry: &Registry,
    write_draft: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<()> {
    if Format::from_path(path).is_none() {
        // It fails, and names the right file.
        return Ok(write_draft(path)?);
    }
    let draft = draft_beside(path).with_context(|| cannot_write(path))?;
    write_draft(&draft)?;
    check_loads(path, Scene::open(&draft, registry, &Limits::default()), registry)?;
    write(path, fs::read(&draft)?)
}

/// Fails unless the draft of the file at `path` has opened, and loads.
pub(crate) fn check_loads(path: &Path, draft: Result<Scene, Error>, registry: &Registry) -> Result<()> {
    let loaded = draft.and_then(|scene| Simulation::new(registry.clone(), Options::default()).load(&scene));
    loaded.map(drop).map_err(|error| {
        let cause = becs_core::printable(error.message());
        anyhow!("{}: it would not load in that format: {cause}", cannot_write(path))
    })
}

/// Whether a scene that is written here takes its models in.
pub(crate) fn holds_models(path: &Path) -> bool {
    matches!(Format::from_path(path), Some(Format::Glb | Format::Gltf))
}

/// Writes a scene, with its models if the format can hold them, and prints the warnings.
pub(crate) fn write_scene(
    path: &Path,
    scene: &Scene,
    models: &[ModelFile],
    registry: &Registry,
) -> Result<(), Error> {
    if !holds_models(path) {
        return scene.write(path, registry);
    }
    scene.write_with_models(path, models, registry)?.iter().for_each(console::warn);
    Ok(())
}

/// Writes a file whole or not at all. A pipe or a terminal, which cannot be replaced, is written into.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(found) if !found.is_file() => fs::write(path, bytes),
        _ => becs_core::write_atomically(path, bytes),
    };
    match written {
        // Its reader has seen enough, and the other files are still wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.with_context(|| cannot_write(path)),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}
