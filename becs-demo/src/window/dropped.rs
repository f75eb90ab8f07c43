//! Which of the files that were dropped together is the one to play.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use becs_core::{Format, Limits, Registry};

use crate::console;
use crate::source::Source;
use crate::storage::Storage;

/// A save, or else the scene that no other one uses. The rest are there to be included or drawn.
pub(super) fn to_play(
    mut paths: Vec<PathBuf>,
    storage: &Arc<dyn Storage>,
    registry: &Registry,
) -> Option<Source> {
    paths.sort_by_key(|path| (path.components().count(), path.clone()));
    let sources = Vec::from_iter(paths.into_iter().map(|path| Source::new(path, storage.clone())));
    if let Some(only) = sources.iter().find(|source| sources.len() == 1 || source.is_save()) {
        return Some(only.clone());
    }
    let mut scenes =
        Vec::from_iter(sources.iter().filter(|source| Format::from_path(&source.path).is_some()));
    let mut used = HashSet::new();
    for source in &scenes {
        if !used.contains(&source.path) {
            // A broken scene is chosen like any other, and then says what is wrong with it.
            let _ = source.open(registry, &Limits::default(), |file| {
                used.extend((file != source.path).then(|| file.to_owned()));
            });
        }
    }
    scenes.retain(|source| !used.contains(&source.path));
    for other in scenes.iter().skip(1) {
        console::note(format_args!("`{}` is another scene, and is not opened", other.path.display()));
    }
    scenes.first().copied().or(sources.first()).cloned()
}
