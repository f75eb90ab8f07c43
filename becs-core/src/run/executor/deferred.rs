//! Calls that write another entity or a resource: queued in parallel, then run in order of their source.
//!
//! Rows are usually in the order of their entities, so what was queued together can run together as it is. Only the
//! calls of groups whose sources overlap are sorted one by one.

use super::Shared;
use super::plan::PlannedProgram;
use super::tiling::Tiling;
use crate::base::ids::{FunctionId, SiteId};
use crate::base::radix;
use crate::behavior::call::{CallInputs, CallResult, Cause, Inputs, Job};
use crate::run::engine::{CallReason, Caller, FastPaths, JobList};
use crate::storage::Row;

/// So many calls in a row are a batch by themselves, whose inputs need no copying.
const LONG: u32 = 16;

#[derive(Default)]
pub struct DeferredCalls {
    groups: Vec<CallGroup>,
    offsets: Vec<u16>,
    inputs: CallInputs,
}

/// Calls that were queued together.
#[derive(Clone, Copy)]
struct CallGroup {
    /// Whose queue it is in, once that is known.
    thread: usize,
    site: SiteId,
    kind: DeferredKind,
    /// The row that its offsets count from, and where those are.
    first: Row,
    start: u32,
    len: u32,
    /// Where each of its inputs starts, if it has that one.
    inputs: [Option<u32>; 4],
    /// The lowest and the highest id of a source. Living entities are in the order of their ids.
    ids: (u32, u32),
    is_ascending: bool,
}

/// What the calls of one batch have in common.
#[derive(Clone, Copy, PartialEq)]
struct DeferredKind {
    function: FunctionId,
    reason: CallReason,
    has_inputs: [bool; 4],
}

/// How many there are of each input.
fn lens(inputs: &CallInputs) -> [u32; 4] {
    [inputs.targets.len(), inputs.memory.len(), inputs.events.len(), inputs.steps.len()].map(|len| len as u32)
}

impl DeferredCalls {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Queues a site's calls on some rows. `gather` appends their inputs.
    pub fn push(
        &mut self,
        shared: &Shared<'_>,
        site: SiteId,
        first: Row,
        rows: &[u16],
        reason: CallReason,
        gather: impl FnOnce(&mut CallInputs),
    ) {
        let before = lens(&self.inputs);
        gather(&mut self.inputs);
        let after = lens(&self.inputs);

        let all = &shared.env.frame.view.live(first.archetype).ids()[first.index as usize..];
        let sources = rows.iter().map(|&row| all[usize::from(row)]);
        let is_ascending = sources.clone().is_sorted();
        let ends = if is_ascending { sources.clone().next().zip(sources.clone().next_back()) } else { None };
        let ids = ends
            .unwrap_or_else(|| sources.fold((u32::MAX, 0), |(low, high), id| (id.min(low), id.max(high))));
        let (start, len) = (self.offsets.len() as u32, rows.len() as u32);
        let inputs = std::array::from_fn(|side| (before[side] < after[side]).then_some(before[side]));
        let function = shared.planned.program.site(site).function;
        let kind = DeferredKind { function, reason, has_inputs: inputs.map(|start| start.is_some()) };
        self.groups.push(CallGroup { thread: 0, site, kind, first, start, len, inputs, ids, is_ascending });
        self.offsets.extend_from_slice(rows);
    }

    /// The inputs of some of a group's calls.
    #[inline]
    fn inputs(&self, group: &CallGroup, from: u32, len: u32) -> Inputs<'_> {
        #[inline(always)]
        fn part<T>(all: &[T], start: Option<u32>, len: u32) -> &[T] {
            start.map_or(&[], |start| &all[start as usize..][..len as usize])
        }
        let starts = group.inputs.map(|start| Some(start? + from));
        Inputs {
            targets: part(&self.inputs.targets, starts[0], len),
            memory: part(&self.inputs.memory, starts[1], len),
            events: part(&self.inputs.events, starts[2], len),
            steps: part(&self.inputs.steps, starts[3], len),
            sought: &[],
        }
    }
}

/// Every thread's queue, and the means to run them as one.
#[derive(Default)]
pub struct DeferredRunner {
    /// By thread. They are borrowed for the run, and their groups are in `groups`.
    queues: Vec<DeferredCalls>,
    groups: Vec<CallGroup>,
    /// Each call's source, its group and its position there.
    order: Vec<(u32, u32, u32)>,
    spare: Vec<(u32, u32, u32)>,
    jobs: Vec<Job>,
    offsets: Vec<u16>,
}

impl DeferredRunner {
    /// Takes a thread's queue, or gives it back.
    pub fn exchange(&mut self, thread: usize, queue: &mut DeferredCalls) {
        self.queues.resize_with(self.queues.len().max(thread + 1), DeferredCalls::default);
        self.groups.extend(queue.groups.drain(..).map(|group| CallGroup { thread, ..group }));
        std::mem::swap(&mut self.queues[thread], queue);
    }

    /// Runs and clears the queues.
    pub fn run(&mut self, shared: &Shared<'_>, caller: &mut Caller, tiling: &mut Tiling) -> FastPaths {
        let Self { queues, groups, order, spare, jobs, offsets } = self;
        groups.sort_unstable_by_key(|group| group.ids);
        let (kind, fast_paths) = (groups[0].kind, FastPaths::empty());
        let mut batch =
            BatchBuilder { shared, caller, tiling, queues, jobs, offsets, calls: 0, kind, fast_paths };
        let mut rest = &mut groups[..];
        while let Some(&CallGroup { ids: (_, mut highest), .. }) = rest.first() {
            let overlapping = rest.iter().take_while(|other| {
                let overlaps = other.ids.0 <= highest;
                highest = highest.max(other.ids.1);
                overlaps
            });
            let count = overlapping.count().max(1);
            let (cluster, later) = rest.split_at_mut(count);
            rest = later;
            if let [only @ CallGroup { is_ascending: true, .. }] = &*cluster {
                batch.add(only, 0, only.len);
                continue;
            }
            // One source's calls were all queued by one thread, so this is their order.
            cluster.sort_unstable_by_key(|group| group.start);
            order.clear();
            for (index, &CallGroup { first, thread, start, len, .. }) in (0..).zip(&*cluster) {
                let ids = &shared.env.frame.view.live(first.archetype).ids()[first.index as usize..];
                let rows = (0..).zip(&queues[thread].offsets[start as usize..][..len as usize]);
                order.extend(rows.map(|(at, &row)| (ids[usize::from(row)], index, at)));
            }
            radix::sort(order, spare, |call| call.0);
            for calls in order.chunk_by(|one, other| (one.1, one.2 + 1) == (other.1, other.2)) {
                batch.add(&cluster[calls[0].1 as usize], calls[0].2, calls.len() as u32);
            }
        }
        batch.flush();
        let fast_paths = batch.fast_paths;
        groups.clear();
        for queue in queues {
            queue.offsets.clear();
            queue.inputs.clear();
        }
        fast_paths
    }
}

/// A batch that is being put together from neighbours that have the same function.
struct BatchBuilder<'a> {
    shared: &'a Shared<'a>,
    caller: &'a mut Caller,
    tiling: &'a mut Tiling,
    queues: &'a [DeferredCalls],
    jobs: &'a mut Vec<Job>,
    offsets: &'a mut Vec<u16>,
    calls: usize,
    kind: DeferredKind,
    fast_paths: FastPaths,
}

impl BatchBuilder<'_> {
    #[inline]
    fn add(&mut self, group: &CallGroup, from: u32, len: u32) {
        if len >= LONG || self.calls >= self.shared.tile_rows || group.kind != self.kind {
            self.flush();
            self.kind = group.kind;
        }
        let queue = &self.queues[group.thread];
        let rows = &queue.offsets[(group.start + from) as usize..][..len as usize];
        if len >= LONG {
            self.fast_paths |= FastPaths::QUEUE_LENT;
            self.jobs.push(Job::listed(group.site, group.first, 0, len).unlisted_if_consecutive(rows));
            let lent = &queue.inputs(group, from, len);
            run(self.shared, self.caller, self.tiling, self.kind.reason, self.jobs, rows, lent);
            return self.jobs.clear();
        }
        #[inline(always)]
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
            match from {
                [] => {}
                &[only] => to.push(only),
                _ => to.extend_from_slice(from),
            }
        }
        if group.kind.has_inputs != [false; 4] {
            let (to, inputs) = (&mut self.caller.inputs, queue.inputs(group, from, len));
            copy(&mut to.targets, inputs.targets);
            copy(&mut to.memory, inputs.memory);
            copy(&mut to.events, inputs.events);
            copy(&mut to.steps, inputs.steps);
        }
        // Entities that take turns among rows of one chunk, as after spawns and despawns, still make one job.
        match self.jobs.last_mut() {
            Some(last)
                if (last.site, last.archetype, last.base)
                    == (group.site, group.first.archetype, group.first.index) =>
            {
                last.len += len
            }
            _ => self.jobs.push(Job::listed(group.site, group.first, self.offsets.len() as u32, len)),
        }
        copy(self.offsets, rows);
        self.calls += len as usize;
    }

    fn flush(&mut self) {
        if !self.jobs.is_empty() {
            run(
                self.shared,
                self.caller,
                self.tiling,
                self.kind.reason,
                self.jobs,
                self.offsets,
                &Inputs::default(),
            );
        }
        self.jobs.clear();
        self.offsets.clear();
        self.calls = 0;
    }
}

/// Makes some calls, and notes those that have finished.
fn run(
    shared: &Shared<'_>,
    caller: &mut Caller,
    tiling: &mut Tiling,
    reason: CallReason,
    jobs: &[Job],
    offsets: &[u16],
    lent: &Inputs<'_>,
) {
    let (records, PlannedProgram { program, plan }) = (shared.records.get(), shared.planned);
    caller.call_with(shared.env, JobList { jobs, offsets, records, lent }, reason);
    if reason.cause != Cause::Tick {
        return;
    }
    let calls = jobs.iter().flat_map(|job| (0..job.len).map(move |at| (job, at)));
    for ((job, at), &answer) in
        calls.zip(&caller.results.answers).filter(|(_, answer)| **answer != CallResult::No)
    {
        let row = job.row(offsets, at);
        let Some(at) = plan.site(job.site).status else { continue };
        let map = program.node(program.site(job.site).node).map;
        let references = shared.state_refs(shared.env.frame.view.live(row.archetype));
        let own = references.expect("the source has maps")[row.index as usize];
        let mut states = own.maps(records, &plan.layouts);
        states
            .find(|state| state.header().map() == map)
            .inspect(|state| state.set_call_status(at, answer.status()));
        tiling.touch(row);
    }
}
