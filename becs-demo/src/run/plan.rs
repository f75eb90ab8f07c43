//! What to run, and how.

use std::path::PathBuf;

use becs_core::Options;

use crate::source::ModelFinder;

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// A scene's file, a save, or the name of a bundled scene.
    pub scene: PathBuf,
    /// Scenes to lay over it, in order.
    pub mods: Vec<PathBuf>,
    pub options: Options,
    /// An input log to play.
    pub input: Option<PathBuf>,
    /// Without it, the run goes on until it is stopped.
    pub ticks: Option<u64>,
    pub record: bool,
    pub watch: bool,
    pub self_test: bool,
}

impl Plan {
    pub fn model_finder(&self) -> ModelFinder {
        ModelFinder::new(&self.scene, &self.mods, &self.options.limits)
    }
}
