//! The scenes that are embedded in the binary.

use std::io;
use std::path::Path;

use becs_core::{Limits, LoadError, Scene};
use include_dir::{Dir, File, include_dir};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenes");
/// What errors call that folder.
const FOLDER_NAME: &str = "scenes";

/// A `.ron` file at the top of the `scenes` folder. Subfolders hold what those include.
#[derive(Clone, Copy, Debug)]
pub struct BundledScene {
    name: &'static str,
    file: &'static File<'static>,
}

impl BundledScene {
    /// The game that a window opens first.
    #[cfg(feature = "window")]
    pub(crate) const GAME: &str = "orchard";

    /// Every one, by name.
    pub fn all() -> Vec<Self> {
        let scene = |file: &'static File<'static>| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".ron")?, file })
        };
        let mut scenes: Vec<_> = FOLDER.files().filter_map(scene).collect();
        scenes.sort_by_key(|scene| scene.name);
        scenes
    }

    /// The one called `name`.
    pub fn named(name: &str) -> Result<Self, LoadError> {
        let all = Self::all();
        let found = all.iter().copied().find(|scene| scene.name == name);
        found.ok_or_else(|| LoadError::unknown("bundled scene", name, all.iter().map(|scene| scene.name)))
    }

    /// Its file's name without the extension.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The comment on its first line.
    pub fn summary(self) -> &'static str {
        let first_line = self.file.contents_utf8().and_then(|text| text.lines().next());
        first_line.and_then(|line| line.strip_prefix("//")).unwrap_or_default().trim()
    }

    /// Reads it, with the files that it includes.
    pub fn open(self, limits: &Limits) -> Result<Scene, LoadError> {
        Scene::open_with(Path::new(FOLDER_NAME).join(self.file.path()), limits, |path| {
            let file = path.strip_prefix(FOLDER_NAME).ok().and_then(|inner| FOLDER.get_file(inner));
            Ok(file.ok_or(io::ErrorKind::NotFound)?.contents().to_vec())
        })
    }
}
