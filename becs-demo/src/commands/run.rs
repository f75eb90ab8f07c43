//! `becs run`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result};
use becs_core::{Options, Registry, Threads};
use becs_std_behaviors::draw::DrawList;
use clap::value_parser;
use indicatif::ProgressBar;

use crate::console;
use crate::dump::dump;
use crate::picture::png;
use crate::run::{Plan, Run};

/// More than any machine has cores, and few enough for any to start.
const MAX_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scene's file, a save, or the name of a bundled scene
    #[arg(default_value = "swarm")]
    scene: PathBuf,
    /// Open no window (at present no run does)
    #[arg(long)]
    headless: bool,
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value_t = 300)]
    #[arg(default_value_if("watch", "true", "18446744073709551615"))]
    ticks: u64,
    /// Replace the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play an input log (JSON Lines)
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the run's input as a log that --input can play
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save the game after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run in real time, until stopped unless --ticks is given, and reload the scene when its files change
    #[arg(long)]
    watch: bool,
    /// Run every tick twice, and name the first difference
    #[arg(long)]
    self_test: bool,
    /// Write the entities as JSON after the last tick
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    /// Draw the scene after the last tick, as a PNG
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Use the reference interpreter, which is slow
    #[arg(long)]
    reference: bool,
    /// Do not use AVX2
    #[arg(long)]
    no_simd: bool,
    /// Rows in a unit of parallel work
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    #[arg(default_value_t = Options::default().tile_rows)]
    tile_rows: u16,
}

impl Arguments {
    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        if self.reference { 1 } else { self.threads.map_or_else(cores, usize::from) }
    }

    fn options(&self) -> Result<Options> {
        let (mut options, threads) = (Options::default(), self.threads());
        options.threads =
            Threads::count(threads).with_context(|| format!("cannot start {threads} threads"))?;
        options.seed = self.seed;
        options.reference = self.reference;
        options.simd = !self.no_simd;
        options.tile_rows = self.tile_rows;
        options.profile = true;
        Ok(options)
    }

    fn plan(&self) -> Result<Plan> {
        Ok(Plan {
            scene: self.scene.clone(),
            options: self.options()?,
            input: self.input.clone(),
            ticks: Some(self.ticks),
            record: self.record.is_some(),
            watch: self.watch,
            self_test: self.self_test,
        })
    }
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    let mut run = Run::start(arguments.plan()?, registry)?;
    let progress = if arguments.watch { ProgressBar::hidden() } else { console::progress(arguments.ticks) };
    let mut ran = Ok(());
    while ran.is_ok() && !run.is_over() {
        progress.inc(1);
        run.watching.iter_mut().for_each(|watching| watching.await_tick(&mut run.simulation));
        ran = run.tick();
    }
    drop(progress);

    // The recording of a run that failed is the way to make it fail again.
    if let Some((path, recording)) = arguments.record.as_ref().zip(run.recording()) {
        console::write_file(path, recording)?;
    }
    ran?;
    let Run { mut simulation, summary, plan, .. } = run;
    // Files come first, so that a closed pipe loses none of them.
    if let Some(path) = &arguments.save {
        simulation.save_to(path)?;
    }
    if let Some(path) = &arguments.dump {
        console::write_file(path, dump(&simulation)?)?;
    }
    if let Some(path) = &arguments.png {
        console::write_file(path, png(DrawList::of(&mut simulation, 1.0)?)?)?;
    }
    summary.print(&plan, &simulation, out)?;
    Ok(writeln!(out, "hash: {:016x}", simulation.hash())?)
}
