//! `becs convert`.

use std::path::PathBuf;

use anyhow::Result;
use becs_core::{Options, Registry};

use crate::source;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file, or the name of a bundled scene. What it includes is merged in
    #[arg(value_name = "IN")]
    from: PathBuf,
    /// The file to write. Its extension gives the format
    #[arg(value_name = "OUT")]
    to: PathBuf,
}

pub(super) fn execute(arguments: &Arguments, registry: Registry) -> Result<()> {
    let options = Options::default();
    let scene = source::open(&arguments.from, &options.limits)?;
    // Here errors still point into the file that its author knows.
    source::load(&scene, registry, options)?;
    Ok(scene.write(&arguments.to)?)
}
