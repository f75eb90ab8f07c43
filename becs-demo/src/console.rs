//! What every command prints alike. Nothing here panics on a closed pipe, as `println!` does.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) fn note(note: impl Display) {
    let _ = writeln!(io::stderr(), "note: {note}");
}

pub(crate) fn warn(warning: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}

pub(crate) fn error(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "error: {error:#}");
}

/// A bar on standard error, which shows only on a terminal.
pub(crate) fn progress(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
    ProgressBar::new(ticks)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Writes a file whole or not at all. A pipe or a terminal, which cannot be replaced, is written into.
pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(found) if !found.is_file() => fs::write(path, bytes),
        _ => becs_core::write_atomically(path, bytes),
    };
    written.with_context(|| format!("cannot write `{}`", path.display()))
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", indicatif::HumanCount(count), if count == 1 { one } else { many })
}
