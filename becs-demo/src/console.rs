//! What every command prints alike. Nothing here panics on a closed pipe, as `println!` does.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// One line, whatever the names in it hold.
pub(crate) fn print(out: &mut impl Write, line: impl Display) -> io::Result<()> {
    writeln!(out, "{}", becs_core::printable(&line.to_string()))
}

/// A line on standard error, or in the browser's console.
pub(crate) fn say(line: impl Display) {
    cfg_select! {
        browser => crate::window::warn_in_page(&line.to_string()),
        _ => line.to_string().lines().for_each(|line| _ = print(&mut io::stderr(), line)),
    }
}

pub(crate) fn note(note: impl Display) {
    say(format_args!("note: {note}"));
}

pub(crate) fn warn(warning: impl Display) {
    say(format_args!("warning: {warning}"));
}

pub(crate) fn error(error: &anyhow::Error) {
    say(format_args!("error: {error:#}"));
}

/// A bar on standard error, which shows only on a terminal.
pub(crate) fn progress(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
    ProgressBar::new(ticks)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", indicatif::HumanCount(count), if count == 1 { one } else { many })
}
