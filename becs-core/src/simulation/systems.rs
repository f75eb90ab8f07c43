//! Ordinary systems between the phases.

use std::any::Any;
use std::sync::Arc;

use super::{Simulation, TickError};
use crate::base::error::Error;
use crate::base::profiling::span;
use crate::behavior::call::Phase;
use crate::behavior::registry::{Moment, Registry};
use crate::behavior::types::Registered;
use crate::run::engine::FunctionPanic;

/// What a system returns: `()` or `Result<(), Error>`. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a system returns `()` or `Result<(), becs_core::Error>`, not `{Self}`"
)]
pub trait SystemOutput: sealed::IntoResult {}
impl SystemOutput for () {}
impl SystemOutput for Result<(), Error> {}

mod sealed {
    use crate::base::error::Error;

    pub trait IntoResult {
        fn into_result(self) -> Result<(), Error>;
    }

    impl IntoResult for () {
        fn into_result(self) -> Result<(), Error> {
            Ok(())
        }
    }

    impl IntoResult for Result<(), Error> {
        fn into_result(self) -> Self {
            self
        }
    }
}

impl Registry {
    /// Registers an ordinary system, for work that is no behavior: physics, a spatial index.
    ///
    /// It runs before the phase `before` on every tick or frame, after the systems that were registered earlier. It
    /// is as deterministic as it is written: rows come in no particular order. If it fails, the simulation stops.
    pub fn system<R: SystemOutput>(
        &mut self,
        name: &str,
        before: Phase,
        system: impl Fn(&mut Simulation) -> R + Send + Sync + 'static,
    ) -> Result<Registered<'_, ()>, Error> {
        self.system_at(name, Moment::Before(before), system)
    }

    /// Like [`system`](Self::system), for one that runs right after a phase. After `Commit` it sees the tick's spawns and
    /// despawns, and [`Simulation::ticks`] counts that tick as done.
    pub fn system_after<R: SystemOutput>(
        &mut self,
        name: &str,
        after: Phase,
        system: impl Fn(&mut Simulation) -> R + Send + Sync + 'static,
    ) -> Result<Registered<'_, ()>, Error> {
        self.system_at(name, Moment::After(after), system)
    }

    fn system_at<R: SystemOutput>(
        &mut self,
        name: &str,
        moment: Moment,
        system: impl Fn(&mut Simulation) -> R + Send + Sync + 'static,
    ) -> Result<Registered<'_, ()>, Error> {
        let run = move |simulation: &mut dyn Any| {
            system(simulation.downcast_mut().expect("a simulation runs it")).into_result()
        };
        self.add_system(name, moment, Arc::new(run))
    }
}

impl Simulation {
    pub(super) fn run_systems(&mut self, moment: Moment) -> Result<(), TickError> {
        let (clock, mut last_end) = (self.options.clock, None);
        for index in 0..self.registry.systems.len() {
            let system = &self.registry.systems[index];
            if system.moment == moment {
                let (name, run) = (system.meta.name, system.run.clone());
                let _span = span!(INFO, "system", name = name.as_str());
                let start = last_end.or_else(|| (!self.options.threads.is_one()).then(|| clock.now()));
                FunctionPanic::blame(name, || run(self))
                    .map_err(|error| TickError::System { system: name, message: error.to_string() })?;
                if let Some(start) = start {
                    let slow = self.host.thread_trials.parallel_from(self.options.tuning.parallel_from);
                    self.host.has_slow_system |= last_end.insert(clock.now()).saturating_sub(start) >= slow;
                }
            }
        }
        Ok(())
    }
}
