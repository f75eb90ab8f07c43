//! The files that a run leaves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use becs_core::Registry;

use crate::dump::dump;
use crate::files::{self, Taken, write};
use crate::run::Run;
use crate::source::Source;
use crate::{console, picture};

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Write the run's input as a log that --input can play
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Save the game after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write the entities as JSON after the last tick
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    /// Draw the scene after the last tick, as a PNG
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
}

impl Outputs {
    /// Finds a mistyped path before the run, which may be an hour's play, and not after it.
    pub fn check(&self, arguments: &super::Arguments, registry: &Registry) -> Result<()> {
        let outputs = [
            ("--record", &self.record),
            ("--save", &self.save),
            ("--dump", &self.dump),
            ("--png", &self.png),
        ];
        let outputs =
            Vec::from_iter(outputs.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?))));
        let scene = arguments.scene.as_ref().filter(|_| !outputs.is_empty());
        let source = scene.map(|scene| Source::on_disk(scene, &arguments.mods));
        let mut taken = Taken::scene(
            source.as_ref().map_or_else(|| arguments.mods.clone(), |source| source.files(registry)),
        );
        // A save may be saved over, and a log recorded over: each is read whole before the first tick.
        let save = scene
            .filter(|_| source.is_some_and(|source| source.is_save()))
            .map(|save| (save, "the save that is being played", "--save"));
        let log = arguments.input.as_ref().map(|log| (log, "the input log", "--record"));
        for (path, what, successor) in save.into_iter().chain(log) {
            if !outputs.iter().any(|&(option, output)| option == successor && files::is_same(path, output)) {
                taken.add(path, what);
            }
        }
        for (option, path) in outputs {
            taken.check_writable(path)?;
            taken.add(path, &format!("the file of {option}"));
        }
        Ok(())
    }

    /// `outcome` is that of the last tick. If it failed, only the recording is written: the way to make it fail again.
    /// One file that fails does not stop the others.
    pub fn write(&self, run: &mut Run, outcome: Result<()>) -> Result<()> {
        let mut results =
            Vec::from_iter(self.record.as_ref().zip(run.recording()).map(|(path, log)| write(path, log)));
        if outcome.is_ok() {
            let simulation = &mut run.simulation;
            results.extend(self.save.as_ref().map(|path| write(path, simulation.save()?)));
            results.extend(self.dump.as_ref().map(|path| write(path, dump(simulation)?)));
            results.extend(self.png.as_ref().map(|path| write(path, png(run)?)));
        }
        let mut errors = Vec::from_iter(results.into_iter().chain([outcome]).filter_map(Result::err));
        let last = errors.pop();
        errors.iter().for_each(console::error);
        last.map_or(Ok(()), Err)
    }
}

/// Writes a picture that nobody asked for, which replaces no other file, and returns its path.
pub(super) fn leave_picture(run: &mut Run, name: &str) -> Result<PathBuf> {
    let picture = png(run)?;
    let is_taken = |path: &Path| {
        path.symlink_metadata().is_ok() && !(path.is_file() && fs::read(path).is_ok_and(|old| old == picture))
    };
    let (mut path, mut number) = (PathBuf::from(format!("{name}.png")), 1);
    while is_taken(&path) {
        number += 1;
        path = format!("{name}-{number}.png").into();
    }
    write(&path, picture).map(|()| path)
}

fn png(run: &mut Run) -> Result<Vec<u8>> {
    picture::png(&mut run.simulation, run.plan.model_finder())
}
