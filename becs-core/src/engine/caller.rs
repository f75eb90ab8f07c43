//! Calling a kernel: counting, timing, tracing, and naming the function if it panics.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use hecs::Entity;

use super::{Env, Outcome, Output, TraceEvent, TraceRecord};
use crate::behavior::{Batch, Binding, Cause, Job, Mark, Needs, Outbox, Results, Sides, Site, Status, Want};
use crate::data::Data;
use crate::digest::Digest;
use crate::ids::{ComponentId, NodeId};
use crate::program::Watched;
use crate::raw::{Lookahead, Row, Table, Words};
use crate::registry::{FunctionInfo, Role};
use crate::symbol::Symbol;

/// How much one function has run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub calls: u64,
    pub batches: u64,
    pub time: Duration,
}

/// A panic in a user's function, on its way up to the simulation.
pub(crate) struct Fault {
    pub function: Symbol,
    pub message: String,
}

impl Fault {
    #[inline]
    pub fn blame(function: Symbol, call: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(call)) {
            resume_unwind(Box::new(Self { function, message: Self::message(&*panic) }));
        }
    }

    pub fn message(panic: &(dyn Any + Send)) -> String {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        text.unwrap_or("no message").to_owned()
    }
}

/// What a batch's calls are told about their occasion.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Why {
    pub cause: Cause,
    pub status: Status,
    pub want: Want,
}

impl Why {
    pub fn new(cause: Cause) -> Self {
        Self { cause, status: Status::Running, want: Want::All }
    }
}

/// One thread's means of calling functions.
#[derive(Default)]
pub(crate) struct Caller {
    /// Fill these before a call, which clears them.
    pub sides: Sides,
    /// What the last call returned.
    pub results: Results,
    pub loops: Vec<(NodeId, u64)>,
    pub lookahead: Lookahead,
    outbox: RefCell<Outbox>,
    usage: Vec<Usage>,
    trace: Vec<TraceRecord>,
}

impl Caller {
    #[inline]
    pub fn outbox(&mut self) -> &mut Outbox {
        self.outbox.get_mut()
    }

    /// Runs jobs that all have the same function.
    pub fn call(&mut self, env: &Env<'_>, jobs: &[Job], offsets: &[u16], words: &Words, why: Why) {
        let Some(first) = jobs.first() else { return };
        let function = env.setup.program.site(first.site).function;
        let info = env.setup.registry.function_info(function);
        let Self { sides, results, outbox, trace, lookahead, .. } = self;
        results.marks.clear();
        results.scores.clear();
        outbox.get_mut().found.clear();

        let Why { cause, status, want } = why;
        let batch = Batch {
            frame: &env.frame,
            jobs,
            offsets,
            first: 0,
            sides,
            words,
            outbox,
            lookahead,
            cause,
            status,
            want,
        };
        let started = env.setup.profile.then(Instant::now);
        Fault::blame(info.about.name, || match env.setup.trace {
            None => (info.kernel)(&batch, results),
            Some(_) => call_traced(env, info, &batch, results, trace),
        });
        self.sides.clear();

        if self.usage.len() <= function.index() {
            self.usage.resize(env.setup.registry.function_count(), Usage::default());
        }
        let usage = &mut self.usage[function.index()];
        usage.calls += jobs.iter().map(|job| u64::from(job.len)).sum::<u64>();
        usage.batches += 1;
        if let Some(started) = started {
            usage.time += started.elapsed();
        }
    }

    /// Traces something that happened to a node, if anyone is listening.
    #[inline]
    pub fn note(&mut self, env: &Env<'_>, row: Row, node: NodeId, event: impl FnOnce() -> TraceEvent) {
        if let Some(entity) = traced(env, row, node) {
            self.trace.push(record(env, entity, node, event()));
        }
    }

    /// Traces the answer of an `in_state`, as if it were a call.
    pub fn note_in_state(
        &mut self,
        env: &Env<'_>,
        row: Row,
        asker: NodeId,
        node: Symbol,
        target: Option<Entity>,
        answer: bool,
    ) {
        self.note(env, row, asker, || TraceEvent::Call {
            call: format!("in_state({node:?})"),
            target,
            outcome: Outcome::Answer(answer),
            saw: Vec::new(),
        });
    }

    /// Hands over everything that the calls have left.
    pub fn flush(&mut self, output: &mut Output) {
        output.outbox.append(self.outbox.get_mut());
        output.loops.append(&mut self.loops);
        output.trace.append(&mut self.trace);
    }

    /// Hands over the counts. They can wait for the end of the tick.
    pub fn flush_usage(&mut self, total: &mut Vec<Usage>) {
        total.resize(total.len().max(self.usage.len()), Usage::default());
        for (total, usage) in total.iter_mut().zip(&mut self.usage) {
            let Usage { calls, batches, time } = std::mem::take(usage);
            *total = Usage {
                calls: total.calls + calls,
                batches: total.batches + batches,
                time: total.time + time,
            };
        }
    }
}

impl Env<'_> {
    /// The hash of what a `changed` handler watches, for some rows. It is 0 where the component is missing.
    pub fn fingerprints(&self, watched: &Watched, first: Row, offsets: &[u16], out: &mut Vec<u64>) {
        let table = self.frame.view.live(first.archetype);
        out.clear();
        match (&watched.field, &self.setup.registry.component_type(watched.component).codec) {
            (Some(place), _) => out.extend(offsets.iter().map(|&offset| {
                table
                    .read(watched.component, place, first.index + u32::from(offset))
                    .map_or(0, |value| Digest::of(&value))
            })),
            (None, Some(codec)) => (codec.digest_rows)(table, watched.component, first.index, offsets, out),
            (None, None) => {}
        }
        out.resize(offsets.len(), 0);
    }
}

#[inline]
fn traced(env: &Env<'_>, row: Row, node: NodeId) -> Option<Entity> {
    let filter = env.setup.trace?;
    let entity = env.frame.view.live(row.archetype).entity(row.index);
    (filter.entity.is_none_or(|only| only == entity) && filter.covers(env.setup.program, node))
        .then_some(entity)
}

fn record(env: &Env<'_>, entity: Entity, node: NodeId, event: TraceEvent) -> TraceRecord {
    let node = env.setup.program.node(node).path;
    TraceRecord { tick: env.frame.delta.tick(), phase: env.frame.phase, entity, node, event }
}

/// Runs the jobs that have a traced row one call at a time, through the same kernel.
#[cold]
fn call_traced(
    env: &Env<'_>,
    info: &FunctionInfo,
    batch: &Batch<'_>,
    results: &mut Results,
    trace: &mut Vec<TraceRecord>,
) {
    let only = env.setup.trace.and_then(|filter| filter.entity).map(|entity| env.frame.view.locate(entity));
    let mut first = 0;
    for job in batch.jobs {
        let site = env.setup.program.site(job.site);
        let rows = (0..job.len).map(|index| job.row(batch.offsets, index));
        if only.is_some_and(|only| rows.clone().all(|row| Some(row) != only)) {
            (info.kernel)(&Batch { jobs: &[*job], first, ..*batch }, results);
            first += job.len as usize;
            continue;
        }
        for row in rows {
            let single = Batch { jobs: &[Job::single(job.site, row)], first, ..*batch };
            match traced(env, row, site.node) {
                Some(entity) => {
                    trace.push(record(env, entity, site.node, observe(env, info, &single, row, results)))
                }
                None => (info.kernel)(&single, results),
            }
            first += 1;
        }
    }
}

/// Makes a batch's only call, and describes it.
fn observe(
    env: &Env<'_>,
    info: &FunctionInfo,
    batch: &Batch<'_>,
    row: Row,
    results: &mut Results,
) -> TraceEvent {
    let (site, position) = (env.setup.program.site(batch.jobs[0].site), batch.first);
    let target =
        batch.sides.targets.get(position).copied().flatten().filter(|_| site.needs.contains(Needs::TARGET));
    let saw = visible_values(env, info, site, batch, row, target);

    let earlier_skips = std::mem::take(&mut batch.outbox.borrow_mut().skips);
    let earlier_found = batch.outbox.borrow().found.len();
    (info.kernel)(batch, results);
    let mut outbox = batch.outbox.borrow_mut();
    let skip = std::mem::replace(&mut outbox.skips, earlier_skips).pop();
    outbox.skips.extend(skip);

    let outcome = match (skip, info.role) {
        (Some((_, skip, _)), _) => Outcome::Skipped(skip),
        (_, Role::Condition) => Outcome::Answer(results.marks[position] == Mark::Yes),
        (_, Role::Scorer) => Outcome::Score(results.scores[position]),
        (_, Role::Finder) => {
            Outcome::Found(outbox.found[earlier_found..].iter().map(|&(_, entity)| entity).collect())
        }
        _ if site.needs.contains(Needs::STATUS) => Outcome::Status(results.marks[position].status()),
        _ => Outcome::Ran,
    };
    TraceEvent::Call { call: site.written.to_string(), target, outcome, saw }
}

fn visible_values(
    env: &Env<'_>,
    info: &FunctionInfo,
    site: &Site,
    batch: &Batch<'_>,
    row: Row,
    target: Option<Entity>,
) -> Vec<(String, Data)> {
    let (view, registry) = (env.frame.view, env.setup.registry);
    let own = Some((view.live(row.archetype), row.index));
    let target = target.and_then(|target| view.locate(target)).map(|row| {
        (if site.writes_target { view.live(row.archetype) } else { view.before(row.archetype) }, row.index)
    });
    let component = |prefix: &str, of: Option<(Table<'_>, u32)>, id: ComponentId| {
        let (component, (table, row)) = (registry.component_type(id), of?);
        Some((
            format!("{prefix}{}", component.name()),
            (component.codec.as_ref()?.write_row)(table, id, row)?.ok()?,
        ))
    };

    let mut saw = Vec::new();
    saw.extend(info.signature.own.iter().filter_map(|access| component("", own, access.id)));
    saw.extend(info.signature.target.iter().filter_map(|access| component("target.", target, access.id)));
    saw.extend(site.bindings.iter().filter_map(|binding| match binding {
        Binding::Own { component: id, .. } => component("", own, *id),
        Binding::Target { component: id, .. } => component("target.", target, *id),
        Binding::Resource { resource, place, .. } => Some((
            registry.resource_type(*resource).name().to_owned(),
            view.read_resource(*resource, place)?.to_data(),
        )),
        Binding::Event(_) | Binding::Component(_) => None,
    }));
    if let Some(event) = batch.sides.events.get(batch.first).filter(|_| site.needs.contains(Needs::EVENT)) {
        let payload =
            registry.event_named(event.name.as_str()).and_then(|known| (known.write)(&event.payload)?.ok());
        saw.extend(payload.map(|payload| ("event".to_owned(), payload)));
    }
    saw.dedup();
    saw
}
