//! The scenes that are embedded in the binary.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use becs_core::{Error, Limits, ModelFile, Registry, Scene};
use becs_std_behaviors::{Module, register_modules};
use include_dir::{Dir, File, include_dir};

/// Each `.ron` file at its top is a scene. Subfolders hold what those include.
static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenes");
/// What errors call that folder.
const FOLDER_NAME: &str = "scenes";

/// A scene that comes with this crate, such as `orchard` or `swarm`. It needs the
/// [standard behaviors](becs_std_behaviors::registry).
///
/// Which scenes there are, and what is in them, can change from release to release.
#[derive(Clone, Copy)]
pub struct BundledScene {
    name: &'static str,
    file: &'static File<'static>,
}

impl BundledScene {
    /// The game that a window opens first.
    #[cfg(feature = "window")]
    pub(crate) const GAME: &str = "orchard";

    /// Every bundled scene, in the order of their names.
    pub fn all() -> Vec<Self> {
        let scene = |file: &'static File<'static>| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".ron")?, file })
        };
        let mut scenes: Vec<_> = FOLDER.files().filter_map(scene).collect();
        scenes.sort_by_key(|scene| scene.name);
        scenes
    }

    /// The one called `name`.
    ///
    /// # Errors
    /// If there is none. The error suggests a name that is close.
    pub fn named(name: &str) -> Result<Self, Error> {
        let all = Self::all();
        let found = all.iter().copied().find(|scene| scene.name == name);
        found.ok_or_else(|| Error::unknown("bundled scene", name, all.iter().map(|scene| scene.name)))
    }

    /// The name that `becs run` knows it by.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// One sentence about it.
    pub fn summary(self) -> &'static str {
        let first_line = self.file.contents_utf8().and_then(|text| text.lines().next());
        first_line.and_then(|line| line.strip_prefix("//")).unwrap_or_default().trim()
    }

    /// Reads it, with the files that it includes.
    ///
    /// # Errors
    /// If it goes past `limits`.
    pub fn open(self, limits: &Limits) -> Result<Scene, Error> {
        // Reading asks a registry only which components glTF nodes become.
        let mut registry = Registry::new();
        register_modules(&mut registry, [Module::GLTF])?;
        Scene::open_with(self.path(), &registry, limits, read)
    }

    /// Reads one of its [`model_files`](Scene::model_files).
    ///
    /// # Errors
    /// If there is none of that name, or it goes past `limits`.
    pub fn model(self, name: &str, limits: &Limits) -> Result<ModelFile, Error> {
        ModelFile::open_with(self.path(), name, limits, read)
    }

    fn path(self) -> PathBuf {
        Path::new(FOLDER_NAME).join(self.file.path())
    }
}

/// A model of any of the bundled scenes.
pub(crate) fn model(name: &str, limits: &Limits) -> Result<ModelFile, Error> {
    BundledScene::all()[0].model(name, limits)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = path.strip_prefix(FOLDER_NAME).ok().and_then(|inner| FOLDER.get_file(inner));
    Ok(file.ok_or(io::ErrorKind::NotFound)?.contents().to_vec())
}

impl fmt::Debug for BundledScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BundledScene").field(&self.name).finish()
    }
}
