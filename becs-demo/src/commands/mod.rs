//! The command line. Each command is one module, with its `Arguments` and its `execute`.

mod check;
mod convert;
mod explain;
mod graph;
mod list;
mod run;
mod schema;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use becs_core::Registry;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{console, interrupt};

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
    Schema(schema::Arguments),
    /// Draw a map as a diagram
    Graph(graph::Arguments),
}

/// Does what the process's command line asks, as `becs` does, with the components and functions of `registry`.
///
/// The status is 0 if all went well, 1 for bad input, 2 for bad usage and 130 after Ctrl-C. A run takes over the
/// process's handling of Ctrl-C, and a window needs the main thread. The bundled scenes need the
/// [standard behaviors](becs_std_behaviors::registry).
///
/// In a web page, built for `wasm32-unknown-unknown`, it starts the window there and returns at once.
pub fn main(registry: Registry) -> ExitCode {
    start(registry, None)
}

/// Like [`main`], and a run that names no scene runs this one, in place of a bundled one.
pub fn main_with_scene(registry: Registry, scene: impl AsRef<Path>) -> ExitCode {
    start(registry, Some(scene.as_ref()))
}

fn start(registry: Registry, default_scene: Option<&Path>) -> ExitCode {
    cfg_select! {
        browser => crate::window::open_in_page(registry, default_scene),
        _ => execute(registry, default_scene),
    }
}

fn parse(
    words: impl IntoIterator<Item = OsString>,
    default_scene: Option<&Path>,
) -> Result<Command, clap::Error> {
    let mut parser = CommandLine::command();
    if let Some(scene) = default_scene {
        let help =
            format!("A scene's file, a save, or the name of a bundled scene [default: {}]", scene.display());
        let reword = |parser: clap::Command| parser.mut_arg("scene", |argument| argument.help(&help));
        parser = reword(parser).mut_subcommand("run", reword);
    }
    let line = CommandLine::from_arg_matches(&parser.try_get_matches_from(words)?)?;
    let mut command = line.command.unwrap_or(Command::Run(line.run));
    if let Command::Run(run::Arguments { scene: scene @ None, .. }) = &mut command {
        *scene = default_scene.map(Path::to_owned);
    }
    Ok(command)
}

fn execute(registry: Registry, default_scene: Option<&Path>) -> ExitCode {
    let command = match parse(env::args_os(), default_scene) {
        Ok(command) => command,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    // Not locked, since a behavior may print from another thread.
    let out = &mut io::stdout();
    let outcome = match command {
        Command::Run(arguments) => run::execute(&arguments, registry, out),
        Command::Check(arguments) => check::execute(&arguments, &registry, out),
        Command::Convert(arguments) => convert::execute(&arguments, registry),
        Command::List(arguments) => list::execute(&arguments, &registry, out),
        Command::Explain(arguments) => explain::execute(&arguments, registry, out),
        Command::Schema(arguments) => schema::execute(&arguments, registry, out),
        Command::Graph(arguments) => graph::execute(&arguments, registry, out),
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Err(error) if !is_closed_pipe(&error) => {
            console::error(&error);
            ExitCode::FAILURE
        }
        _ if interrupt::has_come() => ExitCode::from(interrupt::STATUS),
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_own_scene(line: &str) -> Result<Command, clap::Error> {
        parse(line.split(' ').map(OsString::from), Some(Path::new("own.ron")))
    }

    #[test]
    fn a_programs_own_scene_is_the_default() {
        for (line, scene) in
            [("game", "own.ron"), ("game run --headless", "own.ron"), ("game swarm", "swarm")]
        {
            let Ok(Command::Run(arguments)) = with_own_scene(line) else { panic!("`{line}` is not a run") };
            assert_eq!(arguments.scene, Some(scene.into()), "{line}");
        }
        for line in ["game --help", "game run --help"] {
            let help = with_own_scene(line).err().unwrap().to_string();
            assert!(help.contains("own.ron") && !help.contains("orchard"), "{help}");
        }
    }
}
