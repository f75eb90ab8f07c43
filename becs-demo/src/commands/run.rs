//! `becs run`.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::{env, fs};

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
/// The environment variable that stands for `--headless`.
const HEADLESS: &str = "BECS_HEADLESS";
const HEADLESS_SCENE: &str = "swarm";
const HEADLESS_TICKS: u64 = 300;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scene's file, a save, or the name of a bundled scene [default: orchard, or swarm with no window]
    scene: Option<PathBuf>,
    /// Open no window (as does setting BECS_HEADLESS)
    #[arg(long)]
    headless: bool,
    /// How many ticks to run [default: until the window is closed, or 300 with no window]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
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
    /// The most rows in a unit of work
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
        Ok(options)
    }

    fn plan(&self, default_scene: &str) -> Result<Plan> {
        Ok(Plan {
            scene: self.scene.clone().unwrap_or_else(|| default_scene.into()),
            options: self.options()?,
            input: self.input.clone(),
            ticks: self.ticks,
            record: self.record.is_some(),
            watch: self.watch,
            self_test: self.self_test,
        })
    }
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    let is_headless = arguments.headless || env::var_os(HEADLESS).is_some_and(|value| !value.is_empty());
    if !is_headless {
        match run_in_window(arguments, &registry)? {
            Ok((run, outcome)) => return finish(arguments, run, outcome, false, out),
            Err(why) => console::note(format_args!("running headless, since {why}")),
        }
    }
    let (run, outcome) = run_headless(arguments, registry)?;
    finish(arguments, run, outcome, !is_headless && arguments.scene.is_none(), out)
}

/// A run, and how its last tick went.
type Ending = (Run, Result<()>);

/// The inner error says why there can be no window.
#[cfg(feature = "window")]
fn run_in_window(arguments: &Arguments, registry: &Registry) -> Result<Result<Ending, String>> {
    let shows_gallery = arguments.scene.is_none();
    match crate::window::open(arguments.plan(crate::BundledScene::GAME)?, registry, shows_gallery) {
        Ok(played) => Ok(Ok(played?.end())),
        Err(why) => Ok(Err(why)),
    }
}

#[cfg(not(feature = "window"))]
fn run_in_window(_: &Arguments, _: &Registry) -> Result<Result<Ending, String>> {
    Ok(Err("this build lacks the `window` feature".into()))
}

fn run_headless(arguments: &Arguments, registry: Registry) -> Result<Ending> {
    let mut plan = arguments.plan(HEADLESS_SCENE)?;
    plan.options.profile = true;
    plan.ticks = plan.ticks.or((!plan.watch).then_some(HEADLESS_TICKS));
    let progress = plan.ticks.filter(|_| !plan.watch).map_or_else(ProgressBar::hidden, console::progress);
    let mut run = Run::start(plan, registry)?;
    let mut outcome = Ok(());
    while outcome.is_ok() && !run.is_over() {
        progress.inc(1);
        run.watching.iter_mut().for_each(|watching| watching.await_tick(&mut run.simulation));
        outcome = run.tick();
    }
    Ok((run, outcome))
}

/// Writes the files that were asked for, and the summary.
fn finish(
    arguments: &Arguments,
    mut run: Run,
    outcome: Result<()>,
    owes_picture: bool,
    out: &mut impl Write,
) -> Result<()> {
    // The recording of a run that failed is the way to make it fail again.
    if let Some((path, recording)) = arguments.record.as_ref().zip(run.recording()) {
        console::write_file(path, recording)?;
    }
    outcome?;
    let simulation = &mut run.simulation;
    // Files come first, so that a closed pipe loses none of them.
    if let Some(path) = &arguments.save {
        simulation.save_to(path)?;
    }
    if let Some(path) = &arguments.dump {
        console::write_file(path, dump(simulation)?)?;
    }
    if arguments.png.is_some() || owes_picture {
        let picture = png(DrawList::of(simulation, 1.0)?)?;
        let path = arguments.png.clone().unwrap_or_else(|| free_name(&picture));
        console::write_file(&path, picture)?;
        if owes_picture {
            console::note(format_args!("a picture of the last tick is in `{}`", path.display()));
        }
    }
    run.summary.print(&run.plan, simulation, out)?;
    Ok(writeln!(out, "hash: {:016x}", simulation.hash())?)
}

/// A picture that nobody asked for replaces no other file.
fn free_name(picture: &[u8]) -> PathBuf {
    let (mut path, mut number) = (PathBuf::from(format!("{HEADLESS_SCENE}.png")), 1);
    while path.symlink_metadata().is_ok()
        && !(path.is_file() && fs::read(&path).is_ok_and(|old| old == picture))
    {
        number += 1;
        path = format!("{HEADLESS_SCENE}-{number}.png").into();
    }
    path
}
