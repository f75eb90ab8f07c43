//! `becs check`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use becs_core::{Options, Registry};

use crate::console::{self, counted};
use crate::source::Source;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, or names of bundled scenes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let (mut faulty, mut printed) = (0, Ok(()));
    for file in &arguments.files {
        let source = Source::on_disk(file, &[]);
        match source.start(registry.clone(), Options::default()) {
            Ok(simulation) => {
                #[cfg(feature = "models")]
                source
                    .model_finder(&simulation.options().limits)
                    .preload(&simulation)
                    .take_warnings()
                    .iter()
                    .for_each(console::warn);
                let entities = counted(simulation.world().len().into(), "entity", "entities");
                // The status must cover every file, even if nobody is reading.
                printed = printed
                    .and_then(|()| console::print(out, format_args!("{}: ok, {entities}", file.display())));
            }
            Err(error) => {
                console::error(&error);
                faulty += 1;
            }
        }
    }
    ensure!(faulty == 0, "{} did not load", counted(faulty, "file", "files"));
    Ok(printed?)
}
