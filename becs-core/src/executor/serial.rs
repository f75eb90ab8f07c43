//! Calls that write another entity or a resource: queued in parallel, then run in order of their source.

use hecs::Entity;

use super::runner::{Runner, Targets};
use super::step::Invocation;
use super::tiling::Tiling;
use super::{Mind, Shared};
use crate::behavior::{Cause, Envelope, Job, Mark, Needs, Step};
use crate::engine::{Caller, Why};
use crate::ids::SiteId;
use crate::raw::Row;

#[derive(Default)]
pub struct Queue {
    calls: Vec<Queued>,
    occasions: Vec<Occasion>,
    events: Vec<Envelope>,
    jobs: Vec<Job>,
}

#[derive(Clone, Copy)]
struct Queued {
    source: Entity,
    /// Its position when it was queued, which keeps one source's calls in order.
    sequence: u32,
    occasion: u32,
    target: Option<Entity>,
    row: u32,
    /// Its position among the calls of its occasion.
    position: u32,
    step: Step,
}

/// What calls that were queued together have in common.
#[derive(Clone, Copy)]
struct Occasion {
    site: SiteId,
    archetype: u32,
    memory: Option<u32>,
    why: Why,
    first_event: Option<u32>,
}

impl Runner<'_> {
    pub fn defer(&mut self, invocation: &Invocation, offsets: &[u16], targets: Targets<'_>) {
        let Invocation { site, memory, why, .. } = *invocation;
        let mut queue = std::mem::take(&mut self.lane.serial);
        let needs_event = self.shared.blueprint.program.site(site).needs.contains(Needs::EVENT);
        let first_event =
            (needs_event && matches!(why.cause, Cause::Event(_))).then_some(queue.events.len() as u32);
        if first_event.is_some() {
            queue.events.extend(offsets.iter().map(|&offset| *self.lane.cursors.event(self.shared, offset)));
        }
        let occasion = queue.occasions.len() as u32;
        queue.occasions.push(Occasion { site, archetype: self.first.archetype, memory, why, first_event });
        queue.calls.extend(offsets.iter().enumerate().map(|(position, &offset)| Queued {
            source: self.entity(offset),
            sequence: 0,
            occasion,
            target: self.target(targets, position, offset),
            row: self.row(offset).index,
            position: position as u32,
            step: self.step(offset, why.cause),
        }));
        self.lane.serial = queue;
    }
}

impl Queue {
    pub fn append(&mut self, other: &mut Self) {
        let (occasions, events) = (self.occasions.len() as u32, self.events.len() as u32);
        let numbered = other.calls.drain(..).zip(self.calls.len() as u32..);
        self.calls.extend(numbered.map(|(call, sequence)| Queued {
            sequence,
            occasion: call.occasion + occasions,
            ..call
        }));
        let moved = |occasion: Occasion| Occasion {
            first_event: occasion.first_event.map(|first| first + events),
            ..occasion
        };
        self.occasions.extend(other.occasions.drain(..).map(moved));
        self.events.append(&mut other.events);
    }

    /// Runs and clears the queue. Neighbours that have the same function make one batch.
    pub fn run(&mut self, shared: &Shared<'_>, caller: &mut Caller, tiling: &mut Tiling) {
        let Self { calls, occasions, events, jobs } = self;
        let program = shared.blueprint.program;
        calls.sort_unstable_by_key(|call| (call.source, call.sequence));
        let are_alike = |one: &Queued, other: &Queued| {
            let kind = |call: &Queued| {
                let Occasion { site, memory, why, first_event, .. } = occasions[call.occasion as usize];
                (program.site(site).function, why, memory.is_some(), first_event.is_some())
            };
            one.occasion == other.occasion || kind(one) == kind(other)
        };
        let mind = |archetype: u32, row: u32| {
            shared
                .env
                .frame
                .view
                .live(archetype)
                .column::<Mind>(shared.mind)
                .expect("the source has maps")
                .get_mut(row)
        };

        for calls in calls.chunk_by(are_alike).flat_map(|alike| alike.chunks(shared.rows_per_tile)) {
            jobs.clear();
            for call in calls {
                let Occasion { site, archetype, memory, first_event, .. } = occasions[call.occasion as usize];
                match jobs.last_mut() {
                    Some(job)
                        if (job.site, job.archetype, job.base + job.len) == (site, archetype, call.row) =>
                    {
                        job.len += 1
                    }
                    _ => jobs.push(Job::single(site, Row { archetype, index: call.row })),
                }
                caller.sides.memory.extend(memory.map(|slot| mind(archetype, call.row).record + slot));
                caller.sides.events.extend(first_event.map(|first| events[(first + call.position) as usize]));
            }
            caller.sides.targets.extend(calls.iter().map(|call| call.target));
            caller.sides.steps.extend(calls.iter().map(|call| call.step));
            let why = occasions[calls[0].occasion as usize].why;
            caller.call(shared.env, jobs, &[], shared.words, why);

            for (call, &mark) in calls.iter().zip(&caller.results.marks) {
                if mark != Mark::No && why.cause == Cause::Tick {
                    let Occasion { site, archetype, .. } = occasions[call.occasion as usize];
                    shared.finish(mind(archetype, call.row), site, mark);
                    tiling.touch(Row { archetype, index: call.row });
                }
            }
        }
        calls.clear();
        occasions.clear();
        events.clear();
    }
}
