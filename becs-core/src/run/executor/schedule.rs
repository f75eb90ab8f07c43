//! The `update`, `late_update` and `draw` phases: every function over one tile, before the next tile.
//!
//! Calls go in rounds: by the position of their map among an entity's, and then by how many calls can come before
//! them in the map. That is every entity's own order. The calls of a round share no row, so they make one batch for
//! each function.

use std::ops::Range;

use super::Shared;
use super::index::{Attachment, Cursor};
use super::plan::{LIST_PHASES, Pass, SetId, SetKind};
use super::runner::{MOST_SETS_TO_LOOK_AHEAD, Runner, Worker};
use super::tile::{Chunk, Tile};
use crate::base::ids::{FunctionId, SiteId};
use crate::behavior::call::{Cause, Inputs, Job, Needs, Site};
use crate::behavior::function::HANDFUL;
use crate::run::engine::{CallReason, Caller, Dispatch, FastPaths, JobList};

/// What one phase does in one tile.
#[derive(Default)]
pub struct Schedule {
    /// These change only when other nodes come into use.
    is_ordered: bool,
    sources: Vec<CallSet>,
    calls: Vec<ScheduledCall>,
    /// These change whenever a set does, and are kept only while they take little memory.
    has_jobs: bool,
    jobs: Jobs,
}

/// A set of rows that has calls.
#[derive(Clone, Copy)]
struct CallSet {
    chunk: usize,
    attachment: Attachment,
    set: SetId,
    has_plain_calls: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ScheduledCall {
    batch: BatchKey,
    source: u32,
    site: SiteId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    position: u32,
    round: u32,
    function: FunctionId,
    is_plain: bool,
}

/// The plain calls, ready for the kernels.
#[derive(Default)]
pub struct Jobs {
    jobs: Vec<Job>,
    offsets: Vec<u16>,
    batches: Vec<Dispatch>,
    /// The other calls, each with the number of batches that come before it.
    others: Vec<(usize, ScheduledCall)>,
}

/// A thread's means of making jobs.
#[derive(Default)]
pub struct JobBuilder {
    made: Jobs,
    /// Each source's rows, as jobs of no site in particular; and by source, which those are.
    parts: Vec<Job>,
    places: Vec<Range<usize>>,
}

/// Whether the columns and the arguments are all that a call needs, and nothing comes back from it.
fn is_plain(site: &Site) -> bool {
    let extras = Needs::TARGET | Needs::MEMORY | Needs::RANDOM | Needs::STATUS;
    !site.serial && !site.needs.intersects(extras)
}

/// Returns whether the tile had any calls.
pub fn run_tile(shared: &Shared<'_>, worker: &mut Worker, tile: &mut Tile) -> bool {
    tile.refresh(shared, worker);
    let (phase, Tile { chunks, schedules }) = (shared.env.frame.phase, tile);
    let schedule =
        &mut schedules[LIST_PHASES.iter().position(|&own| own == phase).expect("the phase has lists")];
    let (pass, fast_paths) = (Pass::of(phase), &mut worker.scratch.fast_paths);
    for index in chunks.iter_mut().map(|chunk| &mut chunk.index).filter(|index| index.changed.contains(pass))
    {
        (schedule.has_jobs, schedule.is_ordered) =
            (false, schedule.is_ordered && !index.reshaped.contains(pass));
        (index.changed, index.reshaped) = (index.changed - pass, index.reshaped - pass);
    }
    if schedule.has_jobs {
        *fast_paths |= FastPaths::JOBS_KEPT;
        return schedule.jobs.run(shared, worker, chunks, &schedule.sources);
    }
    if std::mem::replace(&mut schedule.is_ordered, true) {
        *fast_paths |= FastPaths::ORDER_KEPT;
    } else {
        schedule.order(shared, chunks);
    }
    let mut builder = std::mem::take(&mut worker.scratch.job_builder);
    *fast_paths |= builder.build(schedule, chunks);
    if builder.made.offsets.len() <= chunks.iter().map(|chunk| chunk.len as usize).sum() {
        schedule.jobs.copy_from(&builder.made);
        schedule.has_jobs = true;
    }
    let anything = builder.made.run(shared, worker, chunks, &schedule.sources);
    worker.scratch.job_builder = builder;
    anything
}

impl Schedule {
    /// Its tile has other chunks now.
    pub fn forget(&mut self) {
        (self.is_ordered, self.has_jobs) = (false, false);
    }

    fn order(&mut self, shared: &Shared<'_>, chunks: &mut [Chunk]) {
        let (planned, phase) = (shared.planned, shared.env.frame.phase);
        self.sources.clear();
        self.calls.clear();
        for (chunk, Chunk { index, .. }) in chunks.iter_mut().enumerate() {
            let mut cursor = Cursor::lasting();
            while let Some((attachment, set, definition)) =
                index.next(planned.plan, Pass::of(phase), &mut cursor)
            {
                let sites = match &definition.kind {
                    SetKind::Waiting(site) => std::slice::from_ref(site),
                    _ => planned.program.node(definition.node).list(phase),
                };
                let (first, source) = (self.calls.len(), self.sources.len() as u32);
                for &id in sites {
                    let (site, plan) = (planned.program.site(id), planned.plan.site(id));
                    if plan.waiting.is_none_or(|waiting| waiting == set) {
                        let (position, is_plain) = (attachment.position(), is_plain(site));
                        let batch =
                            BatchKey { position, round: plan.round, function: site.function, is_plain };
                        self.calls.push(ScheduledCall { batch, source, site: id });
                    }
                }
                let has_plain_calls = self.calls[first..].iter().any(|call| call.batch.is_plain);
                self.sources.push(CallSet { chunk, attachment, set, has_plain_calls });
            }
        }
        self.calls.sort_unstable();
    }
}

impl JobBuilder {
    fn build(&mut self, schedule: &Schedule, chunks: &mut [Chunk]) -> FastPaths {
        let (Self { made, parts, places }, mut fast_paths) = (self, FastPaths::empty());
        let Jobs { jobs, offsets, batches, others } = made;
        offsets.clear();
        parts.clear();
        places.clear();
        for source in &schedule.sources {
            let (Chunk { first, len, index, .. }, start, first_part) =
                (&mut chunks[source.chunk], offsets.len(), parts.len());
            if let Some(set) = index.set(source.attachment, source.set) {
                let whole = Job::listed(SiteId(0), *first, start as u32, set.rows.len() as u32);
                if whole.len == *len || !source.has_plain_calls {
                    parts.push(Job { listed: None, ..whole });
                } else {
                    index.list(source.attachment, source.set, offsets);
                    whole.split(offsets, parts);
                }
                if parts[first_part..].iter().all(|part| part.listed.is_none()) {
                    offsets.truncate(start);
                }
            }
            places.push(first_part..parts.len());
        }
        for part in parts.iter().filter(|part| part.len >= HANDFUL) {
            fast_paths |=
                if part.listed.is_some() { FastPaths::LISTED_JOB } else { FastPaths::CONSECUTIVE_JOB };
        }

        jobs.clear();
        batches.clear();
        others.clear();
        for calls in schedule.calls.chunk_by(|one, other| one.batch == other.batch) {
            if !calls[0].batch.is_plain {
                others.extend(
                    calls
                        .iter()
                        .filter(|call| !places[call.source as usize].is_empty())
                        .map(|&call| (batches.len(), call)),
                );
                continue;
            }
            let first = jobs.len();
            for &ScheduledCall { source, site, .. } in calls {
                jobs.extend(parts[places[source as usize].clone()].iter().map(|&part| Job { site, ..part }));
            }
            let (function, count) = (calls[0].batch.function, jobs[first..].iter().map(|job| job.len).sum());
            batches.extend((count > 0).then_some(Dispatch {
                function,
                jobs: first as u32..jobs.len() as u32,
                calls: count,
            }));
            fast_paths
                .set_if(count > 0 && jobs[first].site != jobs[jobs.len() - 1].site, FastPaths::SHARED_BATCH);
        }
        fast_paths
    }
}

impl Jobs {
    fn copy_from(&mut self, source: &Self) {
        self.jobs.clone_from(&source.jobs);
        self.offsets.clear();
        self.offsets.reserve_exact(source.offsets.len().next_multiple_of(256));
        self.offsets.extend_from_slice(&source.offsets);
        self.batches.clone_from(&source.batches);
        self.others.clone_from(&source.others);
    }

    fn run(
        &self,
        shared: &Shared<'_>,
        worker: &mut Worker,
        chunks: &mut [Chunk],
        sources: &[CallSet],
    ) -> bool {
        let Self { jobs, offsets, batches, others } = self;
        if let &mut [Chunk { first, len, ref index, .. }] = chunks
            && index.occupied_sets() <= MOST_SETS_TO_LOOK_AHEAD
        {
            let calls = jobs.iter().map(|job| (job.site, job.len));
            worker.scratch.look_ahead(shared, first, len, !offsets.is_empty(), calls);
        }
        let run_plain = |caller: &mut Caller, batches: &[Dispatch]| {
            if !batches.is_empty() {
                let (records, lent) = (shared.records.get(), &Inputs::default());
                caller.call_each(
                    shared.env,
                    batches,
                    JobList { jobs, offsets, records, lent },
                    CallReason::new(Cause::Tick),
                );
            }
        };
        let (mut done, source) = (0, |call: &ScheduledCall| sources[call.source as usize]);
        // One visit for as many as it can be, since it remembers where the rows' maps are.
        for calls in others.chunk_by(|one, other| source(&one.1).chunk == source(&other.1).chunk) {
            let mut runner = Runner::new(shared, worker, &mut chunks[source(&calls[0].1).chunk]);
            for (before, call) in calls {
                run_plain(runner.caller(), &batches[std::mem::replace(&mut done, *before)..*before]);
                runner.update(call.batch.position, source(call).set, call.site);
            }
        }
        run_plain(&mut worker.scratch.caller, &batches[done..]);
        worker.scratch.caller.lookahead.stop();
        !(batches.is_empty() && others.is_empty())
    }
}
