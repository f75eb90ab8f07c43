//! Calls that write another entity or a resource: queued in parallel, then run in order of their source.
//!
//! Rows are usually in the order of their entities, so what was queued together can run together as it is. Only the
//! calls of groups whose sources overlap are sorted one by one.

use super::Shared;
use super::tiling::Tiling;
use crate::base::ids::{FunctionId, SiteId};
use crate::base::radix;
use crate::behavior::call::{CallInputs, CallResult, Cause, Job};
use crate::run::engine::{CallReason, Caller};
use crate::storage::Row;

#[derive(Default)]
pub struct DeferredCalls {
    groups: Vec<CallGroup>,
    offsets: Vec<u16>,
    inputs: CallInputs,
}

/// Calls that were queued together.
#[derive(Clone, Copy)]
struct CallGroup {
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

        let table = shared.env.frame.view.live(first.archetype);
        let (mut ids, mut previous, mut is_ascending) = ((u32::MAX, 0), 0, true);
        for id in rows.iter().map(|&row| table.entity(first.index + u32::from(row)).id()) {
            is_ascending &= std::mem::replace(&mut previous, id) <= id;
            ids = (ids.0.min(id), ids.1.max(id));
        }
        let (start, len) = (self.offsets.len() as u32, rows.len() as u32);
        let inputs = std::array::from_fn(|side| (before[side] < after[side]).then_some(before[side]));
        let function = shared.planned.program.site(site).function;
        let kind = DeferredKind { function, reason, has_inputs: inputs.map(|start| start.is_some()) };
        self.groups.push(CallGroup { site, kind, first, start, len, inputs, ids, is_ascending });
        self.offsets.extend_from_slice(rows);
    }

    fn append(&mut self, other: &mut Self) {
        let (start, lens) = (self.offsets.len() as u32, lens(&self.inputs));
        self.groups.extend(other.groups.drain(..).map(|group| CallGroup {
            start: start + group.start,
            inputs: std::array::from_fn(|side| group.inputs[side].map(|first| lens[side] + first)),
            ..group
        }));
        self.offsets.append(&mut other.offsets);
        self.inputs.targets.append(&mut other.inputs.targets);
        self.inputs.memory.append(&mut other.inputs.memory);
        self.inputs.events.append(&mut other.inputs.events);
        self.inputs.steps.append(&mut other.inputs.steps);
    }
}

/// Every thread's queue, and the means to run them as one.
#[derive(Default)]
pub struct DeferredRunner {
    queue: DeferredCalls,
    /// Each call's source, its group and its position there.
    order: Vec<(u32, u32, u32)>,
    spare: Vec<(u32, u32, u32)>,
    jobs: Vec<Job>,
}

impl DeferredRunner {
    pub fn collect(&mut self, queue: &mut DeferredCalls) {
        if !queue.groups.is_empty() {
            self.queue.append(queue);
        }
    }

    /// Runs and clears the queue.
    pub fn run(&mut self, shared: &Shared<'_>, caller: &mut Caller, tiling: &mut Tiling) {
        let Self { queue: DeferredCalls { groups, offsets, inputs }, order, spare, jobs } = self;
        if groups.is_empty() {
            return;
        }
        groups.sort_unstable_by_key(|group| group.ids);
        let mut batch =
            BatchBuilder { shared, caller, tiling, offsets, inputs, jobs, calls: 0, kind: groups[0].kind };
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
            for (index, &CallGroup { first, start, len, .. }) in (0..).zip(&*cluster) {
                let table = shared.env.frame.view.live(first.archetype);
                let id = |at: u32| table.entity(first.index + u32::from(offsets[(start + at) as usize])).id();
                order.extend((0..len).map(|at| (id(at), index, at)));
            }
            radix::sort(order, spare, |call| call.0);
            for calls in order.chunk_by(|one, other| (one.1, one.2 + 1) == (other.1, other.2)) {
                batch.add(&cluster[calls[0].1 as usize], calls[0].2, calls.len() as u32);
            }
        }
        batch.run();
        groups.clear();
        offsets.clear();
        inputs.clear();
    }
}

/// A batch that is being put together from neighbours that have the same function.
struct BatchBuilder<'a> {
    shared: &'a Shared<'a>,
    caller: &'a mut Caller,
    tiling: &'a mut Tiling,
    offsets: &'a [u16],
    inputs: &'a CallInputs,
    jobs: &'a mut Vec<Job>,
    calls: usize,
    kind: DeferredKind,
}

impl BatchBuilder<'_> {
    #[inline]
    fn add(&mut self, group: &CallGroup, from: u32, len: u32) {
        if self.calls >= self.shared.tile_rows || group.kind != self.kind {
            self.run();
            self.kind = group.kind;
        }
        #[inline(always)]
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T], start: Option<u32>, len: u32) {
            match start.map(|start| &from[start as usize..][..len as usize]) {
                Some(&[only]) => to.push(only),
                Some(part) => to.extend_from_slice(part),
                None => {}
            }
        }
        let (to, starts) = (&mut self.caller.inputs, group.inputs.map(|start| Some(start? + from)));
        copy(&mut to.targets, &self.inputs.targets, starts[0], len);
        copy(&mut to.memory, &self.inputs.memory, starts[1], len);
        copy(&mut to.events, &self.inputs.events, starts[2], len);
        copy(&mut to.steps, &self.inputs.steps, starts[3], len);
        self.jobs.push(Job::listed(group.site, group.first, group.start + from, len));
        self.calls += len as usize;
    }

    fn run(&mut self) {
        let (shared, reason) = (self.shared, self.kind.reason);
        if !self.jobs.is_empty() {
            self.caller.call(shared.env, self.jobs, self.offsets, shared.records.get(), reason);
        }
        if reason.cause == Cause::Tick {
            let calls = self.jobs.iter().flat_map(|job| (0..job.len).map(move |at| (job, at)));
            for ((job, at), &answer) in
                calls.zip(&self.caller.results.answers).filter(|(_, answer)| **answer != CallResult::No)
            {
                let row = job.row(self.offsets, at);
                let Some(at) = shared.planned.plan.site(job.site).status else { continue };
                let map = shared.planned.program.node(shared.planned.program.site(job.site).node).map;
                let references = shared.state_refs(shared.env.frame.view.live(row.archetype));
                let own = references.expect("the source has maps")[row.index as usize];
                let mut states = own.maps(shared.records.get(), &shared.planned.plan.layouts);
                states
                    .find(|state| state.header().map() == map)
                    .inspect(|state| state.set_call_status(at, answer.status()));
                self.tiling.touch(row);
            }
        }
        self.jobs.clear();
        self.calls = 0;
    }
}
