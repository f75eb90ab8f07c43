//! One run of a scene, with or without a window: the simulation, and all that happens around each tick.

mod plan;
mod summary;
mod watcher;
mod watching;

use anyhow::{Context, Result};
use becs_core::{HostEvent, Registry, SelfTest, Simulation};
use web_time::Instant;

pub(crate) use self::plan::Plan;
use self::summary::Summary;
use self::watching::Watching;
use crate::input_log::{InputLog, Recorder};
use crate::source;

pub(crate) struct Run {
    pub simulation: Simulation,
    pub plan: Plan,
    pub input: InputLog,
    pub watching: Option<Watching>,
    pub summary: Summary,
    /// The events that the last tick sent to the host.
    pub events: Vec<HostEvent>,
    recorder: Option<Recorder>,
    self_test: Option<SelfTest>,
    first_tick: u64,
    /// The tick that the log and the recorder are ready for.
    expected_tick: u64,
}

impl Run {
    pub fn start(plan: Plan, registry: Registry) -> Result<Self> {
        let options = plan.options.clone();
        let (simulation, watching) = if plan.watch {
            Watching::start(&plan.source, registry, options).map(|(game, watch)| (game, Some(watch)))?
        } else {
            (plan.source.start(registry, options)?, None)
        };
        Ok(Self {
            input: source::input_log(plan.input.as_deref(), &simulation)?,
            watching,
            summary: Summary::begin(&simulation),
            events: Vec::new(),
            recorder: plan.record.then(Recorder::default),
            self_test: plan.self_test.then(SelfTest::default),
            first_tick: simulation.ticks(),
            expected_tick: simulation.ticks(),
            simulation,
            plan,
        })
    }

    /// Whether the ticks that the plan asks for are done.
    pub fn is_over(&self) -> bool {
        self.plan.ticks.is_some_and(|ticks| self.simulation.ticks().saturating_sub(self.first_tick) >= ticks)
    }

    pub fn tick(&mut self) -> Result<()> {
        self.follow_rewind();
        let (number, simulation) = (self.simulation.ticks(), &mut self.simulation);
        self.input.feed(simulation);
        let start = Instant::now();
        let ticked = match &mut self.self_test {
            Some(test) => test.tick(simulation).map_err(anyhow::Error::from),
            None => simulation.tick().map_err(anyhow::Error::from),
        };
        let time = start.elapsed();
        self.events.clear();
        self.events.extend(simulation.drain_events());
        self.summary.add_tick(time, &self.events);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(number, &self.input, simulation);
        }
        self.expected_tick = simulation.ticks();
        ticked.with_context(|| format!("in tick {number}"))
    }

    /// The input so far, if the plan asks for it.
    pub fn recording(&mut self) -> Option<&str> {
        self.follow_rewind();
        self.recorder.as_ref().map(Recorder::text)
    }

    /// If a snapshot has been restored, the log is played from there and the recording goes on from there.
    fn follow_rewind(&mut self) {
        let now = self.simulation.ticks();
        if now < self.expected_tick {
            self.expected_tick = now;
            self.input.rewind(self.simulation.input_mut());
            self.recorder.iter_mut().for_each(|recorder| recorder.forget_from(now));
        }
    }
}
