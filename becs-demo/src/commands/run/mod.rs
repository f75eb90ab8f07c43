//! `becs run`.

mod outputs;

use std::env;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result};
use becs_core::{Options, Registry, Threads};
use clap::value_parser;
use indicatif::ProgressBar;

use self::outputs::Outputs;
use crate::run::{Plan, Run};
use crate::source::Source;
use crate::{console, interrupt};

/// More than any machine has cores, and few enough for any to start.
const MAX_THREADS: i64 = 1024;
/// The environment variable that stands for `--headless`.
const HEADLESS: &str = "BECS_HEADLESS";
const HEADLESS_SCENE: &str = "swarm";
const HEADLESS_TICKS: u64 = 300;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scene's file, a save, or the name of a bundled scene [default: orchard, or swarm with no window]
    pub scene: Option<PathBuf>,
    /// Lay this scene over it; later ones go on top
    #[arg(long = "mod", value_name = "FILE")]
    mods: Vec<PathBuf>,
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
    #[command(flatten)]
    outputs: Outputs,
    /// Run in real time, until stopped unless --ticks is given, and reload the scene when its files change
    #[arg(long)]
    watch: bool,
    /// Run every tick twice, and name the first difference
    #[arg(long)]
    self_test: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Use the reference interpreter, which is slow
    #[arg(long)]
    reference: bool,
    /// Do not use AVX2
    #[arg(long)]
    no_simd: bool,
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
        Ok(options)
    }

    fn plan(&self, default_scene: &str) -> Result<Plan> {
        Ok(Plan {
            source: Source::on_disk(self.scene.clone().unwrap_or_else(|| default_scene.into()), &self.mods),
            options: self.options()?,
            input: self.input.clone(),
            ticks: self.ticks,
            record: self.outputs.record.is_some(),
            watch: self.watch,
            self_test: self.self_test,
        })
    }
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    arguments.outputs.check(arguments, &registry)?;
    let wants_window = !arguments.headless && env::var_os(HEADLESS).is_none_or(|value| value.is_empty());
    let in_window = wants_window.then(|| run_in_window(arguments, &registry)).transpose()?;
    let lacks_window = matches!(in_window, Some(Err(_)));
    let (mut run, outcome) = match in_window {
        Some(Ok(ending)) => ending,
        Some(Err(why)) => {
            console::note(format_args!("running headless, since {why}"));
            run_headless(arguments, registry)?
        }
        None => run_headless(arguments, registry)?,
    };

    // Files come first, so that a closed pipe loses none of them.
    arguments.outputs.write(&mut run, outcome)?;
    if lacks_window && arguments.scene.is_none() && arguments.outputs.png.is_none() {
        let path = outputs::leave_picture(&mut run, HEADLESS_SCENE)?;
        console::note(format_args!("a picture of the last tick is in `{}`", path.display()));
    }
    run.summary.print(&run.plan, &run.simulation, out)?;
    Ok(writeln!(out, "hash: {:016x}", run.simulation.hash())?)
}

/// A run, and how its last tick went.
type Ending = (Run, Result<()>);

/// The inner error says why there can be no window.
#[cfg(all(feature = "window", not(browser)))]
fn run_in_window(arguments: &Arguments, registry: &Registry) -> Result<Result<Ending, String>> {
    let shows_gallery = arguments.scene.is_none();
    match crate::window::open(arguments.plan(crate::BundledScene::GAME)?, registry, shows_gallery) {
        Ok(played) => Ok(Ok(played?.end())),
        Err(why) => Ok(Err(why)),
    }
}

#[cfg(any(not(feature = "window"), browser))]
fn run_in_window(_: &Arguments, _: &Registry) -> Result<Result<Ending, String>> {
    Ok(Err("this build lacks the `window` feature".into()))
}

fn run_headless(arguments: &Arguments, registry: Registry) -> Result<Ending> {
    let mut plan = arguments.plan(HEADLESS_SCENE)?;
    plan.options.profile = true;
    plan.ticks = plan.ticks.or((!plan.watch).then_some(HEADLESS_TICKS));
    let progress = plan.ticks.filter(|_| !plan.watch).map_or_else(ProgressBar::hidden, console::progress);
    let mut run = Run::start(plan, registry)?;
    interrupt::defer(|| ());
    let mut outcome = Ok(());
    while outcome.is_ok() && !run.is_over() && !interrupt::has_come() {
        progress.inc(1);
        run.watching.iter_mut().for_each(|watching| watching.await_tick(&mut run.simulation));
        outcome = run.tick();
    }
    Ok((run, outcome))
}
