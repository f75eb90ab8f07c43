//! Races BECS against other engines.

use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use becs_benches::harness::{Plan, Report, Workload, race};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

/// Times engines side by side, and checks that they compute the same values.
#[derive(Parser)]
#[command(name = "compare")]
struct Options {
    /// Workloads to run, such as `pipeline`, `states-1` or all of `states` [default: all but `ablation`, `scaling`, `regions`
    /// and `many-maps`]
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<String>,
    /// Print one JSON object a line instead of tables
    #[arg(long)]
    json: bool,
    /// Run at this size instead of each workload's own; may be repeated
    #[arg(long, value_name = "N")]
    entities: Vec<NonZeroUsize>,
    /// Run only this engine; may be repeated
    #[arg(long = "engine", value_name = "NAME")]
    engines: Vec<String>,
    /// Threads for the engines that use several; 1 leaves those runs out
    #[arg(long, value_name = "N", default_value = "2")]
    threads: NonZeroUsize,
    /// Turns that each engine takes
    #[arg(long, value_name = "N", default_value = "20")]
    rounds: NonZeroUsize,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let workloads = select(&options)
        .unwrap_or_else(|problem| Options::command().error(ErrorKind::InvalidValue, problem).exit());
    match workloads.iter().try_for_each(|workload| run(workload, &options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The workloads asked for, with only the engines asked for.
fn select(options: &Options) -> Result<Vec<Workload>, String> {
    let mut workloads = becs_benches::workloads();
    if let Some(name) = options.workloads.iter().find(|name| !workloads.iter().any(|w| w.answers_to(name))) {
        let known: Vec<_> = workloads.iter().map(|workload| workload.name.as_str()).collect();
        return Err(format!("no workload is called `{name}`; there are {}", known.join(", ")));
    }
    if options.workloads.is_empty() {
        workloads.retain(|workload| !workload.on_request);
    } else {
        workloads.retain(|workload| options.workloads.iter().any(|name| workload.answers_to(name)));
    }

    let mut known: Vec<_> = workloads.iter().flat_map(|w| &w.entrants).map(|entrant| entrant.name).collect();
    if let Some(name) = options.engines.iter().find(|name| !known.contains(&name.as_str())) {
        known.sort_unstable();
        known.dedup();
        let hint = if cfg!(feature = "peers") { "" } else { ", and more with `--features peers`" };
        return Err(format!("no engine here is called `{name}`; there are {}{hint}", known.join(", ")));
    }
    if !options.engines.is_empty() {
        for workload in &mut workloads {
            workload.entrants.retain(|entrant| options.engines.iter().any(|name| name == entrant.name));
        }
        workloads.retain(|workload| !workload.entrants.is_empty());
    }
    Ok(workloads)
}

fn run(workload: &Workload, options: &Options) -> Result<(), Box<dyn Error>> {
    let asked: Vec<_> = options.entities.iter().map(|entities| entities.get()).collect();
    let sizes = if asked.is_empty() { &workload.sizes } else { &asked };
    for &entities in sizes {
        let plan = Plan { entities, threads: options.threads.get(), rounds: options.rounds.get() };
        let standings = race(workload, plan)
            .map_err(|mismatch| format!("{} at {entities} entities: {mismatch}", workload.name))?;
        let report = Report { workload: &workload.name, entities, standings: &standings };
        let write = if options.json { Report::write_json } else { Report::write_table };
        write(&report, &mut io::stdout())?;
    }
    Ok(())
}
