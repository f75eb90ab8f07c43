//! Runs the benchmarks and writes their figures into `docs/performance.md` and the README.
//!
//! Measuring keeps `compare`'s JSON Lines in `figures` under Cargo's target folder, three runs of each job.
//! Rendering publishes their medians, and needs the records of every job.

mod cases;
mod documents;
mod machine;
mod markdown;
mod measure;
#[path = "../../src/harness/record.rs"]
mod record;
mod results;
mod tables;
mod targets;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand};

use crate::measure::{Build, JOBS};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Builds and runs the benchmarks, and writes their figures into the documents. With no command, does all three.
#[derive(Parser)]
#[command(name = "publish")]
struct Options {
    #[command(subcommand)]
    step: Option<Step>,
}

#[derive(Subcommand)]
enum Step {
    /// Build `compare` for the default target and for x86-64-v3
    Build,
    /// Build what is out of date, then measure, replacing earlier records of the same jobs
    Measure {
        /// Jobs to run [default: all]
        #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(JOBS.map(|job| job.name)))]
        jobs: Vec<String>,
        /// Leave out the build for x86-64-v3
        #[arg(long)]
        no_v3: bool,
    },
    /// Write the tables from the records, which every job must have
    Render,
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it is in benches/publish");
    let outcome = match Options::parse().step {
        Some(Step::Build) => Build::ALL.into_iter().try_for_each(|build| build.compile(root)),
        Some(Step::Measure { jobs, no_v3: true }) => measure::run(root, &jobs, &[Build::Default]),
        Some(Step::Measure { jobs, no_v3: false }) => measure::run(root, &jobs, &Build::ALL),
        Some(Step::Render) => render(root),
        None => measure::run(root, &[], &Build::ALL).and_then(|()| render(root)),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Nothing is written unless everything can be.
fn render(root: &Path) -> Result<()> {
    let figures = measure::load(&measure::target_folder(root)?)?;
    for (path, text) in documents::render(&figures, |path| read(&root.join(path)))? {
        write(&root.join(path), text)?;
        eprintln!("wrote {path}");
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
