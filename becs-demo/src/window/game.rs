//! A run in real time.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use becs_core::glam::Vec2;
use becs_core::input::Input;
use becs_core::{Registry, Simulation};
use becs_std_behaviors::DrawList;
use web_time::Instant;

use crate::input_log::InputLog;
use crate::run::{Plan, Run};

/// A frame starts no more ticks after this long, so that a heavy scene slows down and the window does not.
const TICKING_TIME: Duration = Duration::from_millis(25);

/// The scene that the window is playing.
///
/// Its simulation can be changed, reloaded or put back to a snapshot between any two ticks. An input log and
/// a recording follow it.
pub(crate) struct Game {
    pub run: Run,
    #[cfg(feature = "models")]
    pub models: crate::models::Models,
    pub is_paused: bool,
    /// Seconds of the game in a second of real time.
    pub speed: f32,
    /// What last went wrong. The window shows it until it is dismissed.
    pub error: Option<String>,
    /// Why the last tick failed, if it did.
    failure: Option<String>,
    /// The part of a tick that has passed since the last one.
    owed: f64,
}

impl Game {
    pub fn start(plan: Plan, registry: Registry) -> Result<Self> {
        let run = Run::start(plan, registry)?;
        Ok(Self {
            #[cfg(feature = "models")]
            models: run.plan.model_finder().preload(&run.simulation),
            run,
            is_paused: false,
            speed: 1.0,
            error: None,
            failure: None,
            owed: 0.0,
        })
    }

    /// A scene's file, a save, or the name of a bundled scene.
    pub fn source(&self) -> &Path {
        &self.run.plan.source.path
    }

    pub fn simulation(&self) -> &Simulation {
        &self.run.simulation
    }

    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.run.simulation
    }

    /// Runs one tick, even while paused, and says whether it went well.
    pub fn tick(&mut self) -> bool {
        #[cfg(feature = "models")]
        self.models.before_tick(&self.run.simulation);
        self.failure = self.run.tick().err().map(|error| self.fail(&error));
        self.failure.is_none()
    }

    /// The run, and how its last tick went.
    pub fn end(self) -> (Run, Result<()>) {
        (self.run, self.failure.map_or(Ok(()), |cause| Err(anyhow!(cause))))
    }

    /// Runs the ticks that are due after so much real time, each with `tick`, which is or wraps [`Self::tick`].
    pub fn advance(&mut self, elapsed: Duration, mut tick: impl FnMut(&mut Self) -> bool) {
        if self.is_paused {
            return;
        }
        let (start, speed) = (Instant::now(), f64::from(self.speed));
        let owed = self.owed + elapsed.as_secs_f64() * speed * f64::from(self.simulation().tick_rate());
        let most = f64::from(self.run.plan.options.limits.catch_up_ticks) * speed.max(1.0);
        self.owed = owed.fract();
        for _ in 0..owed.min(most) as u32 {
            if self.run.is_over() || !tick(self) || self.is_paused || start.elapsed() > TICKING_TIME {
                break;
            }
        }
    }

    /// How far this moment lies from the last tick but one to the last.
    pub fn fraction(&self) -> f32 {
        if self.is_paused { 1.0 } else { self.owed as f32 }
    }

    /// Runs the `draw` calls for this moment. A game that has stopped keeps its last frame.
    pub fn draw(&mut self, visible: (Vec2, Vec2)) {
        let fraction = self.fraction();
        if let Err(error) = DrawList::within(&mut self.run.simulation, fraction, visible)
            && !self.is_paused
        {
            self.fail(&anyhow::Error::from(error).context("while drawing"));
        }
    }

    /// The frame that was last drawn, which lacks what was out of sight.
    pub fn frame(&self) -> Option<&DrawList> {
        self.simulation().resources().get()
    }

    /// Whether that frame had anything in 3-D.
    pub fn shows_models(&self) -> bool {
        #[cfg(feature = "models")]
        return !self.models.last_list().batches.is_empty();
        #[cfg(not(feature = "models"))]
        false
    }

    /// Reloads a watched scene whose files have changed, and says whether it did.
    pub fn reload_if_changed(&mut self) -> bool {
        let Run { watching, simulation, .. } = &mut self.run;
        let Some(reloaded) = watching.as_mut().and_then(|watching| watching.look(simulation)) else {
            return false;
        };
        if reloaded.is_ok() {
            self.read_models();
        }
        self.error = reloaded.err().map(|error| format!("{error:#}"));
        self.error.is_none()
    }

    pub fn read_models(&mut self) {
        #[cfg(feature = "models")]
        (self.models = self.run.plan.model_finder().preload(&self.run.simulation));
    }

    /// Where devices report, unless an input log has the controls. A press takes them from one that has ended.
    pub fn devices(&mut self, is_press: bool) -> Option<&mut Input> {
        let Run { input: log, simulation, .. } = &mut self.run;
        if is_press && log.is_finished() == Some(true) {
            log.rewind(simulation.input_mut());
            *log = InputLog::default();
        }
        log.is_finished().is_none().then(|| simulation.input_mut())
    }

    fn fail(&mut self, error: &anyhow::Error) -> String {
        self.is_paused = true;
        self.error.insert(format!("{error:#}")).clone()
    }
}
