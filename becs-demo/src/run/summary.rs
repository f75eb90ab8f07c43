//! What a run did, for people.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use becs_core::{FunctionReport, HostEvent, Report, Simulation, Symbol};
use indicatif::HumanCount;

use super::plan::Plan;
use crate::console::{self, counted};

/// What the simulation's own report does not keep.
pub(crate) struct Summary {
    entities_at_start: u32,
    ticks: u64,
    time: Duration,
    slowest: Duration,
    /// A running mean, in which the last thirty ticks or so count.
    recent: Duration,
    /// Those that reached the host, by name.
    events: BTreeMap<Symbol, u64>,
}

impl Summary {
    pub fn begin(simulation: &Simulation) -> Self {
        let (time, slowest, recent) = Default::default();
        Self {
            entities_at_start: simulation.world().len(),
            ticks: 0,
            time,
            slowest,
            recent,
            events: BTreeMap::new(),
        }
    }

    pub fn add_tick(&mut self, time: Duration, events: &[HostEvent]) {
        self.ticks += 1;
        self.time += time;
        self.slowest = self.slowest.max(time);
        let share = self.ticks.min(30) as u32;
        self.recent = (self.recent * (share - 1) + time) / share;
        for event in events {
            *self.events.entry(event.name()).or_default() += 1;
        }
    }

    #[cfg(feature = "window")]
    pub fn recent_tick(&self) -> Duration {
        self.recent
    }

    /// Whether such an event has reached the host.
    #[cfg(all(feature = "window", not(feature = "sound")))]
    pub fn has_seen(&self, event: &str) -> bool {
        self.events.contains_key(&Symbol::new(event))
    }

    pub fn print(&self, plan: &Plan, simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
        let report = simulation.report();
        let engine = match plan.options.reference {
            true => "the reference interpreter".to_owned(),
            false => {
                format!("up to {}", counted(plan.options.threads.available() as u64, "thread", "threads"))
            }
        };
        let ticks = counted(self.ticks, "tick", "ticks");
        console::print(
            out,
            format_args!("{}: {ticks} on {engine}, seed {}", plan.source.path.display(), simulation.seed()),
        )?;
        console::print(
            out,
            format_args!(
                "entities: {} at the start, {} spawned, {} despawned, {} at the end",
                HumanCount(self.entities_at_start.into()),
                HumanCount(report.spawned),
                HumanCount(report.despawned),
                HumanCount(simulation.world().len().into()),
            ),
        )?;
        if self.ticks > 0 {
            let mean = self.time.div_f64(self.ticks as f64);
            console::print(
                out,
                format_args!(
                    "time: {mean:.2?} a tick, {:.2?} at most, {:.2?} in all",
                    self.slowest, self.time
                ),
            )?;
        }
        if !self.events.is_empty() {
            let events = self.events.iter().map(|(name, &count)| format!("{} {name}", HumanCount(count)));
            console::print(out, format_args!("events: {}", events.collect::<Vec<_>>().join(", ")))?;
        }
        print_troubles(&report, out)?;
        if plan.self_test {
            writeln!(out, "self-test: {ticks} gave the same result twice")?;
        }
        if plan.options.profile { print_functions(report.functions, out) } else { Ok(()) }
    }
}

fn print_troubles(report: &Report, out: &mut impl Write) -> io::Result<()> {
    console::print(
        out,
        format_args!("skipped calls: {}", HumanCount(report.skips.iter().map(|skip| skip.count).sum())),
    )?;
    for skip in &report.skips {
        let place = skip.location.as_ref().map(|location| format!(" ({location})")).unwrap_or_default();
        let count = HumanCount(skip.count);
        console::print(
            out,
            format_args!("  {count} of `{}` in {}{place}: {}", skip.function, skip.node, skip.reason),
        )?;
    }
    console::print(
        out,
        format_args!("cut loops: {}", HumanCount(report.loops.iter().map(|cut| cut.count).sum())),
    )?;
    for cut in &report.loops {
        console::print(out, format_args!("  {} in {}", HumanCount(cut.count), cut.node))?;
    }
    report.dropped.iter().try_for_each(|dropped| console::print(out, format_args!("dropped: {dropped}")))?;
    if report.postponed_commits > 0 {
        console::print(
            out,
            format_args!(
                "commits that left exits for the next tick: {}",
                HumanCount(report.postponed_commits)
            ),
        )?;
    }
    Ok(())
}

/// The costliest comes first.
fn print_functions(mut functions: Vec<FunctionReport>, out: &mut impl Write) -> io::Result<()> {
    let Some(width) = functions.iter().map(|function| function.name.as_str().chars().count()).max() else {
        return Ok(());
    };
    let width = width.max("function".len());
    let mut row = |name: &str, [calls, batches, time, each]: [String; 4]| {
        console::print(out, format_args!("{name:width$}  {calls:>14}  {batches:>11}  {time:>10}  {each:>9}"))
    };
    row("function", ["calls", "batches", "ms", "ns a call"].map(String::from))?;
    functions.sort_by_key(|function| std::cmp::Reverse(function.time));
    for FunctionReport { name, calls, batches, time, .. } in functions {
        let (milliseconds, each) = (time.as_secs_f64() * 1e3, time.as_nanos() as f64 / calls.max(1) as f64);
        let [calls, batches] = [calls, batches].map(|count| HumanCount(count).to_string());
        row(name.as_str(), [calls, batches, format!("{milliseconds:.2}"), format!("{each:.1}")])?;
    }
    Ok(())
}
