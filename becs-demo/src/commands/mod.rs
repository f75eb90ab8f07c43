//! The command line. Each command is one file, with its `Arguments` and its `execute`.

mod check;
mod convert;
mod explain;
mod graph;
mod list;
mod run;

use std::io::{self, Write};
use std::process::ExitCode;

use becs_core::Registry;
use clap::{Parser, Subcommand};

use crate::console;

/// Runs, checks and explains BECS scenes. Without a command, it runs.
#[derive(Parser)]
#[command(name = "becs", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene in a window or without one, and print what it did
    Run(run::Arguments),
    /// Load and validate scenes without running them
    Check(check::Arguments),
    /// Write a scene in another format
    Convert(convert::Arguments),
    /// List the bundled scenes, or the names that a scene can use
    List(list::Arguments),
    /// Show what ran for one entity in one tick, and why the rest did not
    Explain(explain::Arguments),
    /// Print a JSON Schema for scenes, with which editors complete and check them
    Schema,
    /// Draw a map as a diagram
    Graph(graph::Arguments),
}

/// Runs the process's command line with these components and functions.
///
/// The status is 0 if all went well, 1 for bad input and 2 for bad usage.
pub fn main(registry: Registry) -> ExitCode {
    let line = match CommandLine::try_parse() {
        Ok(line) => line,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    // Not locked, since a behavior may print from another thread.
    let out = &mut io::stdout();
    let outcome = match line.command.unwrap_or(Command::Run(line.run)) {
        Command::Run(arguments) => run::execute(&arguments, registry, out),
        Command::Check(arguments) => check::execute(&arguments, &registry, out),
        Command::Convert(arguments) => convert::execute(&arguments, registry),
        Command::List(arguments) => list::execute(&arguments, &registry, out),
        Command::Explain(arguments) => explain::execute(&arguments, registry, out),
        Command::Schema => out.write_all(registry.schema().as_bytes()).map_err(Into::into),
        Command::Graph(arguments) => graph::execute(&arguments, registry, out),
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Err(error) if !is_closed_pipe(&error) => {
            console::error(&error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
