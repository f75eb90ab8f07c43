//! Calling a kernel: counting its calls, and naming the function if it panics.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use hecs::Entity;

use super::evaluator::Evaluator;
use super::watch::{call_watched, record, traced};
use super::{Env, Outcome, RunLog, Setup, TraceEvent, TraceRecord};
use crate::base::ids::{FunctionId, NodeId, StateTestId};
use crate::base::profiling::span;
use crate::base::symbol::Symbol;
use crate::behavior::call::{
    Batch, CallInputs, CallResult, Cause, Computed, Envelope, Inputs, Job, Outbox, Results, Status, Want,
};
use crate::storage::{Bytes, Lookahead, Row};

/// The arguments of so many calls stay in the cache.
const FEW_SITES: usize = 4096;

/// How much one function has run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub calls: u64,
    pub batches: u64,
    pub time: Duration,
}

/// A panic in a user's function, on its way up to the simulation.
pub(crate) struct FunctionPanic {
    pub function: Symbol,
    pub message: String,
}

impl FunctionPanic {
    #[inline]
    pub fn blame<T>(function: Symbol, call: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
            // A call inside this one may have been blamed already.
            resume_unwind(if panic.is::<Self>() {
                panic
            } else {
                Box::new(Self { function, message: Self::message(&*panic) })
            })
        })
    }

    pub fn message(panic: &(dyn Any + Send)) -> String {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        text.unwrap_or("no message").to_owned()
    }
}

/// What a batch's calls are told about why they run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CallReason {
    pub cause: Cause,
    pub status: Status,
    pub want: Want,
}

impl CallReason {
    pub fn new(cause: Cause) -> Self {
        Self { cause, status: Status::Running, want: Want::All }
    }
}

/// The jobs that make one batch.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pub function: FunctionId,
    /// Their place in a list of jobs.
    pub jobs: Range<u32>,
    /// The sum of their lengths.
    pub calls: u32,
}

/// Some jobs, and what they refer to.
#[derive(Clone, Copy)]
pub(crate) struct JobList<'a> {
    pub jobs: &'a [Job],
    pub offsets: &'a [u16],
    pub records: Bytes<'a>,
    /// Inputs that lie ready somewhere, and need not be copied into the caller's.
    pub lent: &'a Inputs<'a>,
}

/// One thread's means of calling functions.
#[derive(Default)]
pub(crate) struct Caller {
    /// Fill these before a call, which clears them.
    pub inputs: CallInputs,
    /// What the last call returned.
    pub results: Results,
    pub loops: Vec<(NodeId, u64)>,
    pub lookahead: Lookahead,
    outbox: RefCell<Outbox>,
    usage: Vec<Usage>,
    trace: Vec<TraceRecord>,
    evaluator: Evaluator,
}

impl Caller {
    #[inline]
    pub fn outbox(&mut self) -> &mut Outbox {
        self.outbox.get_mut()
    }

    /// Runs jobs that all have the same function.
    #[inline]
    pub fn call(
        &mut self,
        env: &Env<'_>,
        jobs: &[Job],
        offsets: &[u16],
        records: Bytes<'_>,
        reason: CallReason,
    ) {
        self.call_with(env, JobList { jobs, offsets, records, lent: &Inputs::default() }, reason);
    }

    pub fn call_with(&mut self, env: &Env<'_>, calls: JobList<'_>, reason: CallReason) {
        let Some(first) = calls.jobs.first() else { return };
        let (function, count) =
            (env.setup.program.site(first.site).function, calls.jobs.iter().map(|job| job.len).sum());
        self.call_each(
            env,
            &[Dispatch { function, jobs: 0..calls.jobs.len() as u32, calls: count }],
            calls,
            reason,
        );
    }

    /// Runs batches one after another. If there are several, they must have neither inputs nor results.
    pub fn call_each(
        &mut self,
        env: &Env<'_>,
        dispatches: &[Dispatch],
        JobList { jobs, offsets, records, lent }: JobList<'_>,
        CallReason { cause, status, want }: CallReason,
    ) {
        let Self { inputs, results, outbox, trace, lookahead, usage, evaluator, .. } = self;
        let (Setup { registry, profile, trace: filter, .. }, frame) = (env.setup, &env.frame);
        results.answers.clear();
        results.scores.clear();
        results.picks.clear();
        outbox.get_mut().found.clear();
        if usage.is_empty() {
            usage.resize(registry.function_count(), Usage::default());
        }

        let (computed, inputs) = (&Computed::default(), &inputs.with(lent));
        let mut batch = Batch {
            frame,
            computed,
            jobs,
            offsets,
            first: 0,
            inputs,
            records,
            outbox,
            lookahead,
            cause,
            status,
            want,
        };
        for &Dispatch { function, jobs: Range { start, end }, calls } in dispatches {
            let (info, usage) = (registry.function_info(function), &mut usage[function.index()]);
            batch.jobs = &jobs[start as usize..end as usize];
            debug_assert!(
                batch.jobs.iter().all(|job| frame.sites[job.site.index()].phases.contains(frame.phase)),
                "a call runs only in the phases whose copies were planned for it"
            );
            if frame.sites.len() > FEW_SITES && batch.jobs.len() > 1 {
                // A kernel would wait for each in turn.
                batch.jobs.iter().for_each(|job| frame.arguments[job.site.index()].prefetch());
            }
            if frame.budget.is_spent() {
                results.answers.resize(calls as usize, CallResult::No);
                results.scores.resize(calls as usize, f32::NAN);
                continue;
            }
            let _span = span!(DEBUG, "batch", function = info.meta.name.as_str(), calls);
            FunctionPanic::blame(info.meta.name, || match profile || filter.is_some() {
                false if !env.setup.program.computes(function) => info.kernel.run(&batch, results),
                false => evaluator.call(env, info, &batch, results),
                true => usage.time += call_watched(env, evaluator, info, &batch, results, trace),
            });
            usage.calls += u64::from(calls);
            usage.batches += 1;
        }
        self.inputs.clear();
    }

    /// Traces something that happened to a node, if anyone is listening.
    #[inline]
    pub fn note(&mut self, env: &Env<'_>, row: Row, node: NodeId, event: impl FnOnce() -> TraceEvent) {
        if let Some(entity) = traced(env, row, node) {
            self.trace.push(record(env, entity, node, event()));
        } else if env
            .setup
            .trace
            .is_some_and(|filter| filter.others && filter.covers(env.setup.program, node))
            && let event @ TraceEvent::Entered(_) = event()
        {
            self.trace.push(record(env, env.frame.view.live(row.archetype).entity(row.index), node, event));
        }
    }

    /// Traces an event that has reached an entity, if anyone is listening.
    pub fn note_arrival(&mut self, env: &Env<'_>, row: Row, event: &Envelope, is_too_late: bool) {
        let Some(filter) = env.setup.trace.filter(|filter| filter.events) else { return };
        let (entity, &Envelope { name, sender, .. }) =
            (env.frame.view.live(row.archetype).entity(row.index), event);
        if filter.others || filter.entity.is_none_or(|only| only == entity) {
            let payload = env
                .setup
                .registry
                .types
                .event_sent_as(name)
                .and_then(|known| known.write(&event.payload)?.ok());
            let event = TraceEvent::Arrived { name, sender, payload, is_too_late };
            let (tick, phase) = (env.frame.delta.tick(), env.frame.phase);
            self.trace.push(TraceRecord { tick, phase, entity, node: Symbol::default(), event });
        }
    }

    /// Traces the answer of an `in_state`, as if it were a call.
    pub fn note_in_state(
        &mut self,
        env: &Env<'_>,
        row: Row,
        test: StateTestId,
        target: Option<Entity>,
        answer: bool,
    ) {
        let (asker, written) = &env.setup.program.state_tests[test.index()];
        self.note(env, row, *asker, || TraceEvent::Call {
            call: written.clone(),
            target,
            outcome: Outcome::Answer(answer),
            saw: Default::default(),
            parts: Default::default(),
        });
    }

    /// What has been traced since the last flush.
    pub fn trace_mut(&mut self) -> &mut Vec<TraceRecord> {
        &mut self.trace
    }

    /// Hands over everything that the calls have left.
    pub fn flush(&mut self, outbox: &mut Outbox, log: &mut RunLog) {
        outbox.append(self.outbox.get_mut());
        log.loops.append(&mut self.loops);
        log.trace.append(&mut self.trace);
        log.fast_paths |= self.evaluator.fast_paths;
    }

    /// Adds all that it has ever run to a count by function.
    pub fn add_usage(&self, total: &mut Vec<Usage>) {
        total.resize(total.len().max(self.usage.len()), Usage::default());
        for (total, usage) in total.iter_mut().zip(&self.usage) {
            total.calls += usage.calls;
            total.batches += usage.batches;
            total.time += usage.time;
        }
    }
}
