//! What to run, and how.

use std::path::PathBuf;

use becs_core::Options;

use crate::source::{ModelFinder, Source};

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub source: Source,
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
        self.source.model_finder(&self.options.limits)
    }
}
