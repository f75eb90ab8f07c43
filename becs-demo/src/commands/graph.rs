//! `becs graph`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use becs_core::{Diagram, Options, Registry};

use crate::{console, source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file, or the name of a bundled scene
    scene: PathBuf,
    /// The map to draw
    #[arg(long, value_name = "NAME")]
    map: String,
    /// The diagram's language
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For Graphviz
    Dot,
    /// For Markdown
    Mermaid,
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    let simulation = source::Source::on_disk(&arguments.scene, &[]).start(registry, Options::default())?;
    let language = match arguments.format {
        Format::Dot => Diagram::Dot,
        Format::Mermaid => Diagram::Mermaid,
    };
    let diagram = simulation.map(&arguments.map)?.diagram(&arguments.map, language);
    Ok(diagram.lines().try_for_each(|line| console::print(out, line))?)
}
