//! Calls that somebody is watching: timed, traced, or both.

use std::time::Duration;

use hecs::Entity;

use super::evaluator::Evaluator;
use super::writes;
use super::{Env, Outcome, TraceEvent, TraceRecord};
use crate::base::ids::{ComponentId, NodeId};
use crate::base::text::Notation;
use crate::behavior::call::{Batch, CallResult, FieldBinding, Job, Needs, Results, Site};
use crate::behavior::registry::{FunctionInfo, Role};
use crate::behavior::types::Owner;
use crate::data::Data;
use crate::model::map::Call;
use crate::storage::{Datum, Row};

/// Runs a batch. Returns the time that it took, if that is wanted.
#[cold]
pub(super) fn call_watched(
    env: &Env<'_>,
    evaluator: &mut Evaluator,
    info: &FunctionInfo,
    batch: &Batch<'_>,
    results: &mut Results,
    trace: &mut Vec<TraceRecord>,
) -> Duration {
    let started = env.setup.profile.then(|| env.setup.clock.now());
    match env.setup.trace {
        None => evaluator.call(env, info, batch, results),
        Some(_) => call_traced(env, evaluator, info, batch, results, trace),
    }
    started.map_or(Duration::ZERO, |started| env.setup.clock.since(started))
}

#[inline]
pub(super) fn traced(env: &Env<'_>, row: Row, node: NodeId) -> Option<Entity> {
    let filter = env.setup.trace?;
    let entity = env.frame.view.live(row.archetype).entity(row.index);
    (filter.entity.is_none_or(|only| only == entity) && filter.covers(env.setup.program, node))
        .then_some(entity)
}

pub(super) fn record(env: &Env<'_>, entity: Entity, node: NodeId, event: TraceEvent) -> TraceRecord {
    let node = env.setup.program.node(node).path;
    TraceRecord { tick: env.frame.delta.tick(), phase: env.frame.phase, entity, node, event }
}

/// Runs the jobs that have a traced row one call at a time, through the same kernel.
fn call_traced(
    env: &Env<'_>,
    evaluator: &mut Evaluator,
    info: &FunctionInfo,
    batch: &Batch<'_>,
    results: &mut Results,
    trace: &mut Vec<TraceRecord>,
) {
    let only = env.setup.trace.and_then(|filter| filter.entity).map(|entity| env.frame.view.locate(entity));
    let has_changes = env.setup.trace.is_some_and(|filter| filter.changes);
    let mut first = batch.first;
    for job in batch.jobs {
        let site = env.setup.program.site(job.site);
        let rows = (0..job.len).map(|index| job.row(batch.offsets, index));
        let reaches_others = has_changes && (site.serial || site.needs.contains(Needs::COMMANDS));
        if !reaches_others && only.is_some_and(|only| rows.clone().all(|row| Some(row) != only)) {
            evaluator.call(env, info, &Batch { jobs: &[*job], first, ..*batch }, results);
            first += job.len as usize;
            continue;
        }
        for row in rows {
            let single = Batch { jobs: &[Job::single(job.site, row)], first, ..*batch };
            let caller = reaches_others.then(|| env.frame.view.live(row.archetype).entity(row.index));
            match caller.or_else(|| traced(env, row, site.node)) {
                Some(entity) => {
                    let before = has_changes.then(|| writes::Before::of(env, info, site, &single, row));
                    let call = observe(env, evaluator, info, &single, row, results);
                    let changes =
                        before.into_iter().flat_map(|before| before.changes(env, info, site, &single, row));
                    let events = std::iter::once(call).chain(changes);
                    trace.extend(events.map(|event| record(env, entity, site.node, event)));
                }
                None => evaluator.call(env, info, &single, results),
            }
            first += 1;
        }
    }
}

/// Makes a batch's only call, and describes it.
fn observe(
    env: &Env<'_>,
    evaluator: &mut Evaluator,
    info: &FunctionInfo,
    batch: &Batch<'_>,
    row: Row,
    results: &mut Results,
) -> TraceEvent {
    let (site, position) = (env.setup.program.site(batch.jobs[0].site), batch.first);
    let target = batch
        .inputs
        .targets
        .get(position)
        .and_then(|target| target.entity())
        .filter(|_| site.needs.contains(Needs::TARGET));
    let saw = visible_values(env, info, site, batch, row, target);

    let earlier_skips = std::mem::take(&mut batch.outbox.borrow_mut().skips);
    let earlier_found = batch.outbox.borrow().found.len();
    evaluator.parts = Some(Vec::new());
    evaluator.call(env, info, batch, results);
    let parts = evaluator.parts.take().into_iter().flatten().collect();
    let mut outbox = batch.outbox.borrow_mut();
    let skips = std::mem::replace(&mut outbox.skips, earlier_skips);
    let skip = skips.iter().copied().find(|&(skipped, ..)| skipped == site.id);
    outbox.skips.extend(skips);
    let outcome = match (skip, info.role) {
        (Some((_, skip, _)), _) => Outcome::Skipped(skip),
        (_, Role::Condition) => Outcome::Answer(results.answers[position] == CallResult::Yes),
        (_, Role::Scorer) => Outcome::Score(results.scores[position]),
        (_, Role::Finder) => {
            Outcome::Found(outbox.found[earlier_found..].iter().map(|&(_, entity)| entity).collect())
        }
        _ if site.needs.contains(Needs::STATUS) => Outcome::Status(results.answers[position].status()),
        _ => Outcome::Ran,
    };
    TraceEvent::Call {
        call: Call::clone(&site.written),
        target,
        outcome,
        saw: saw.into_iter().collect(),
        parts,
    }
}

#[allow(unsafe_code)]
fn visible_values(
    env: &Env<'_>,
    info: &FunctionInfo,
    site: &Site,
    batch: &Batch<'_>,
    row: Row,
    target: Option<Entity>,
) -> Vec<(String, Data)> {
    let (view, registry) = (env.frame.view, env.setup.registry);
    let own = Some((row, true));
    let target = target.and_then(|target| view.locate(target)).map(|row| (row, site.writes_target));
    let component = |prefix: &str, of: Option<(Row, bool)>, id: ComponentId| {
        let (component, (row, is_live)) = (registry.types.component(id), of?);
        // SAFETY: the call is about to borrow this very value.
        let value = unsafe { view.slice(row, 1, id, is_live) }?;
        Some((format!("{prefix}{}", component.name()), component.codec.as_ref()?.write(value, 0).ok()?))
    };
    let mut saw = Vec::new();
    saw.extend(info.signature.own.iter().filter_map(|access| component("", own, access.id)));
    saw.extend(info.signature.target.iter().filter_map(|access| component("target.", target, access.id)));
    saw.extend(site.bindings.iter().filter_map(|binding| match binding {
        FieldBinding::Own { component: id, .. } => component("", own, *id),
        FieldBinding::Target { component: id, .. } => component("target.", target, *id),
        FieldBinding::Resource { resource, layout, .. } => {
            let mut fields =
                registry.types.fields.iter().filter(|field| field.owner == Owner::Resource(*resource));
            let field = fields.find(|field| {
                (field.layout.bytes(), field.layout.kind()) == (layout.bytes(), layout.kind())
            })?;
            // SAFETY: as above.
            Some((field.path.to_string(), as_written(unsafe { view.read_resource(*resource, layout) }?)?))
        }
        FieldBinding::Other { .. } | FieldBinding::Event(_) | FieldBinding::Component(_) => None,
    }));
    if let Some(event) = batch.inputs.events.get(batch.first).filter(|_| site.needs.contains(Needs::EVENT)) {
        let payload =
            registry.types.event_sent_as(event.name).and_then(|known| known.write(&event.payload)?.ok());
        saw.extend(payload.map(|payload| ("event".to_owned(), payload)));
    }
    saw
}

/// As a component's members are shown, with no more digits than an `f32` has.
fn as_written(value: Datum) -> Option<Data> {
    match value {
        Datum::Number(number) if f64::from(number as f32) == number => Data::of(&(number as f32)).ok(),
        Datum::Vector(lanes) => Data::of(&lanes).ok(),
        Datum::Entity(Some(entity)) => {
            let mut data = Data::of(&entity.to_bits().get()).ok()?;
            data.span.notation = Notation::Entity;
            Some(data)
        }
        other => Some(other.to_data()),
    }
}
