//! The files that a run leaves.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use becs_core::Simulation;
use becs_std_behaviors::DrawList;

use crate::dump::dump;
use crate::picture;
use crate::run::Run;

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
    pub fn check(&self) -> Result<()> {
        for path in [&self.record, &self.save, &self.dump, &self.png].into_iter().flatten() {
            ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
            if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
                ensure!(folder.is_dir(), "{}: there is no folder `{}`", cannot_write(path), folder.display());
            }
        }
        Ok(())
    }

    /// `outcome` is that of the last tick. If it failed, only the recording is written: the way to make it fail again.
    pub fn write(&self, run: &mut Run, outcome: Result<()>) -> Result<()> {
        if let Some((path, recording)) = self.record.as_ref().zip(run.recording()) {
            write(path, recording)?;
        }
        outcome?;
        let simulation = &mut run.simulation;
        if let Some(path) = &self.save {
            write(path, simulation.save()?)?;
        }
        if let Some(path) = &self.dump {
            write(path, dump(simulation)?)?;
        }
        if let Some(path) = &self.png {
            write(path, png(simulation)?)?;
        }
        Ok(())
    }
}

/// Writes a picture that nobody asked for, which replaces no other file, and returns its path.
pub(super) fn leave_picture(simulation: &mut Simulation, name: &str) -> Result<PathBuf> {
    let picture = png(simulation)?;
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

fn png(simulation: &mut Simulation) -> Result<Vec<u8>> {
    Ok(picture::png(DrawList::of(simulation, 1.0)?)?)
}

/// Writes a file whole or not at all. A pipe or a terminal, which cannot be replaced, is written into.
fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(found) if !found.is_file() => fs::write(path, bytes),
        _ => becs_core::write_atomically(path, bytes),
    };
    match written {
        // Its reader has seen enough, and the other files are still wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.with_context(|| cannot_write(path)),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}
