//! The phases, in order.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::{GameState, Options, Simulation, TickError};
use crate::base::profiling::span;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Phase, QueueBudget};
use crate::behavior::registry::Moment;
use crate::model::input::Controller;
use crate::run::engine::{Context, Engine, FunctionPanic, Setup, Stimuli};

const TICK: [Phase; 5] = [Phase::Input, Phase::Decide, Phase::Update, Phase::LateUpdate, Phase::Commit];

impl Simulation {
    /// Runs one tick, or the rest of one that was begun with [`run_phase`](Self::run_phase).
    ///
    /// A steady tick allocates nothing: buffers grow to the most that has been asked of them, and are then reused.
    /// Each thread of a pool has its own, so they stop growing once every thread has met its largest share of the
    /// work. The first fork, the first sorting of an archetype's rows and a change in how the work is divided, as in
    /// a trial of the threads, allocate whenever they come. Nothing grows with the combinations of states that
    /// entities have been in.
    ///
    /// Entering a rayon pool from outside allocates now and then, in rayon's own queue. To avoid that too, run the
    /// game's loop inside `ThreadPool::install`.
    pub fn tick(&mut self) -> Result<(), TickError> {
        self.guarded(self.host.next_phase, |this| {
            let _span = span!(INFO, "tick", number = this.game.tick);
            TICK[this.host.next_phase as usize..].iter().try_for_each(|&phase| this.phase(phase))
        })
    }

    /// Runs one phase of the tick. They must be called in order, from `Input` to `Commit`.
    ///
    /// Calls that read another entity, through `Out`, `Lookup`, a `target.` field or `in_state`, get its value from
    /// the start of the phase. Only types that the phase also writes are copied for that, and only in the archetypes
    /// where it can write them.
    ///
    /// An entity that the host despawns directly from the world between phases skips its exits, and is counted in the
    /// report.
    pub fn run_phase(&mut self, phase: Phase) -> Result<(), TickError> {
        if phase != self.host.next_phase {
            return Err(self
                .host
                .stopped
                .clone()
                .unwrap_or(TickError::OutOfTurn { next: self.host.next_phase }));
        }
        self.guarded(phase, |this| this.phase(phase))
    }

    /// Runs the ticks that fit into the time since the last call, and returns the fraction of a tick that is
    /// left over, for [`draw`](Self::draw).
    ///
    /// After a stall it runs at most [`catch_up_ticks`](crate::Limits::catch_up_ticks). The rest of the time
    /// is dropped; input is not.
    pub fn advance(&mut self, elapsed: Duration) -> Result<f32, TickError> {
        const SECOND: u128 = 1_000_000_000;
        let owed = self.host.owed + elapsed.as_nanos() * u128::from(self.tick_rate());
        self.host.owed = owed % SECOND;
        for _ in 0..(owed / SECOND).min(self.options.limits.catch_up_ticks.into()) {
            self.tick()?;
        }
        Ok(self.host.owed as f32 / SECOND as f32)
    }

    /// Runs the `draw` calls, for a frame that lies `fraction` of the way from the last tick but one to the
    /// last. They fill whatever resource they ask for, and change nothing that is hashed.
    pub fn draw(&mut self, fraction: f32) -> Result<(), TickError> {
        self.host.fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        let drawn = self.guarded(Phase::Draw, |this| this.phase(Phase::Draw));
        self.host.fraction = 1.0;
        drawn
    }

    /// Whether the present tick is running in a pool of several threads, which a system may then use too.
    pub fn is_parallel(&self) -> bool {
        self.host.is_parallel
    }

    /// Runs `work` on the simulation's threads, and stops the simulation if it fails.
    pub(super) fn guarded(
        &mut self,
        first: Phase,
        work: impl FnOnce(&mut Self) -> Result<(), TickError> + Send,
    ) -> Result<(), TickError> {
        if let Some(error) = &self.host.stopped {
            return Err(error.clone());
        }
        if std::mem::replace(&mut self.host.is_running, true) {
            return Err(TickError::OutOfTurn { next: self.host.next_phase });
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| self.on_threads(first, work)));
        let outcome = outcome.unwrap_or_else(|panic| {
            let FunctionPanic { function, message } = match panic.downcast::<FunctionPanic>() {
                Ok(fault) => *fault,
                Err(other) => {
                    FunctionPanic { function: Symbol::new("becs"), message: FunctionPanic::message(&*other) }
                }
            };
            Err(TickError::Panic { function, message })
        });
        (self.host.is_running, self.host.stopped) = (false, outcome.clone().err());
        outcome
    }

    /// Work that had use for threads last time moves into the pool once, so that its forks do not each have to
    /// wake that from outside.
    fn on_threads<T: Send>(&mut self, first: Phase, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        let Options { threads, reference, tuning, .. } = &self.options;
        let is_wanted = self.host.wanted_threads[first as usize] || tuning.parallel_from.is_zero();
        self.host.is_parallel = is_wanted && !reference && threads.available() > 1;
        let (forked, tick) = (self.host.log.forked, self.game.tick);
        let start = (first != Phase::Draw && !threads.is_one()).then(|| self.options.clock.now());
        self.host.has_slow_system = false;
        let outcome = if self.host.is_parallel { threads.clone().enter(|| work(self)) } else { work(self) };
        self.host.wanted_threads[first as usize] = self.host.has_slow_system || self.host.log.forked > forked;
        if let Some(start) = start {
            self.host
                .thread_trials
                .add(self.options.clock.since(start), self.host.wanted_threads[first as usize]);
            if self.game.tick != tick {
                self.host.thread_trials.end_tick();
            }
        }
        outcome
    }

    fn phase(&mut self, phase: Phase) -> Result<(), TickError> {
        let _span = span!(INFO, "phase", name = %phase);
        self.run_systems(Moment::Before(phase))?;
        if phase != Phase::Draw {
            self.unlink_the_dead();
        }
        let traced = self.host.log.trace.len();
        match phase {
            Phase::Input => self.read_input(),
            Phase::Decide => self.decide()?,
            Phase::Commit => self.commit()?,
            Phase::Update | Phase::LateUpdate | Phase::Draw => {
                let (engine, context) = self.context();
                engine.run(context, phase);
            }
        }
        self.host.log.trace[traced..].sort_by_key(|record| record.entity);
        self.apply_sums();
        self.count_phase();
        self.check_outbox()?;
        if phase != Phase::Draw {
            self.host.next_phase = TICK[(phase as usize + 1) % TICK.len()];
        }
        self.run_systems(Moment::After(phase))
    }

    fn read_input(&mut self) {
        self.host.input.latch();
        if self.host.input.actions().iter().next().is_some() {
            for controller in self.game.store.world_mut().query_mut::<&mut Controller>() {
                controller.advance(self.host.input.actions(), &self.host.input);
            }
        }
    }

    fn decide(&mut self) -> Result<(), TickError> {
        self.host.event_queue.collect(&mut self.game.outbox.events, self.game.tick);
        self.check_deliveries()?;
        let (events, mut controls) =
            (std::mem::take(&mut self.host.event_queue.due), std::mem::take(&mut self.game.controls));
        let paused_groups = std::mem::take(&mut self.game.paused_groups);
        let (engine, context) = self.context();
        engine.decide(
            context,
            &Stimuli { paused_groups: &paused_groups, controls: &controls, events: &events },
        );
        controls.clear();
        (self.host.event_queue.due, self.game.controls, self.game.paused_groups) =
            (events, controls, paused_groups);
        Ok(())
    }

    pub(super) fn context(&mut self) -> (&mut dyn Engine, Context<'_>) {
        let delta = self.delta();
        let GameState { program, engine, store, outbox, seed, relations, .. } = &mut self.game;
        self.host.budget = QueueBudget::new(&self.options.limits, store.entity_count(), outbox);
        let setup = Setup {
            registry: &self.registry,
            program,
            limits: &self.options.limits,
            relations,
            budget: &self.host.budget,
            delta,
            seed: *seed,
            avx2: self.avx2,
            uses_strips: !self.options.reference,
            threads: &self.options.threads,
            parallel_from: self.host.thread_trials.parallel_from(self.options.tuning.parallel_from),
            profile: self.options.profile,
            clock: self.options.clock,
            trace: self.host.trace.as_ref(),
        };

        (&mut **engine, Context { setup, store, outbox, log: &mut self.host.log })
    }
}
