//! `becs schema`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use becs_core::{Options, Registry};

use crate::source;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Add the types that this scene declares: a file, or the name of a bundled scene
    scene: Option<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    let schema = match &arguments.scene {
        Some(scene) => source::Source::on_disk(scene, &[]).start(registry, Options::default())?.schema(),
        None => registry.schema(),
    };
    Ok(out.write_all(schema.as_bytes())?)
}
