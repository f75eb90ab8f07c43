//! Calls that write another entity or a resource: queued in parallel, then run in order of their source.
//!
//! Rows are usually in the order of their entities, so what was queued together can run together as it is. Only the
//! calls of occasions whose sources overlap are sorted one by one.

use super::runner::{Runner, Targets};
use super::step::Invocation;
use super::tiling::Tiling;
use super::{Mind, Shared};
use crate::behavior::{Cause, Job, Mark, Sides};
use crate::engine::{Caller, Why};
use crate::ids::{FunctionId, SiteId};
use crate::radix;
use crate::raw::Row;

#[derive(Default)]
pub struct Queue {
    occasions: Vec<Occasion>,
    offsets: Vec<u16>,
    sides: Sides,
}

/// Calls that were queued together.
#[derive(Clone, Copy)]
struct Occasion {
    site: SiteId,
    kind: Kind,
    /// The row that its offsets count from, and where those are.
    first: Row,
    start: u32,
    len: u32,
    /// Where each of its sides starts, if it has that one.
    sides: [Option<u32>; 4],
    /// The lowest and the highest id of a source. Living entities are in the order of their ids.
    ids: (u32, u32),
    is_ascending: bool,
}

/// What the calls of one batch have in common.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    function: FunctionId,
    why: Why,
    has_sides: [bool; 4],
}

/// How many there are of each side.
fn lens(sides: &Sides) -> [u32; 4] {
    [sides.targets.len(), sides.memory.len(), sides.events.len(), sides.steps.len()].map(|len| len as u32)
}

impl Runner<'_> {
    pub fn defer(&mut self, invocation: &Invocation, offsets: &[u16], targets: Targets<'_>) {
        let (&Invocation { site, memory, why, .. }, first) = (invocation, self.first);
        let mut sides = std::mem::take(&mut self.lane.serial.sides);
        let before = lens(&sides);
        self.gather(site, offsets, targets, memory, why.cause, &mut sides);
        let after = lens(&sides);
        self.lane.serial.sides = sides;

        let (mut ids, mut previous, mut is_ascending) = ((u32::MAX, 0), 0, true);
        for id in offsets.iter().map(|&offset| self.entity(offset).id()) {
            is_ascending &= std::mem::replace(&mut previous, id) <= id;
            ids = (ids.0.min(id), ids.1.max(id));
        }
        let queue = &mut self.lane.serial;
        let (start, len) = (queue.offsets.len() as u32, offsets.len() as u32);
        let sides = std::array::from_fn(|side| (before[side] < after[side]).then_some(before[side]));
        let function = self.shared.blueprint.program.site(site).function;
        let kind = Kind { function, why, has_sides: sides.map(|start| start.is_some()) };
        queue.occasions.push(Occasion { site, kind, first, start, len, sides, ids, is_ascending });
        queue.offsets.extend_from_slice(offsets);
    }
}

impl Queue {
    fn append(&mut self, other: &mut Self) {
        let (start, lens) = (self.offsets.len() as u32, lens(&self.sides));
        self.occasions.extend(other.occasions.drain(..).map(|occasion| Occasion {
            start: start + occasion.start,
            sides: std::array::from_fn(|side| occasion.sides[side].map(|first| lens[side] + first)),
            ..occasion
        }));
        self.offsets.append(&mut other.offsets);
        self.sides.targets.append(&mut other.sides.targets);
        self.sides.memory.append(&mut other.sides.memory);
        self.sides.events.append(&mut other.sides.events);
        self.sides.steps.append(&mut other.sides.steps);
    }
}

/// Every thread's queue, and the means to run them as one.
#[derive(Default)]
pub struct Serial {
    queue: Queue,
    /// Each call's source, its occasion and its position there.
    order: Vec<(u32, u32, u32)>,
    spare: Vec<(u32, u32, u32)>,
    jobs: Vec<Job>,
}

impl Serial {
    pub fn collect(&mut self, queue: &mut Queue) {
        if !queue.occasions.is_empty() {
            self.queue.append(queue);
        }
    }

    /// Runs and clears the queue.
    pub fn run(&mut self, shared: &Shared<'_>, caller: &mut Caller, tiling: &mut Tiling) {
        let Self { queue: Queue { occasions, offsets, sides }, order, spare, jobs } = self;
        if occasions.is_empty() {
            return;
        }
        occasions.sort_unstable_by_key(|occasion| occasion.ids);
        let mut batch =
            Forming { shared, caller, tiling, offsets, sides, jobs, calls: 0, kind: occasions[0].kind };
        let mut rest = &mut occasions[..];
        while let Some(&Occasion { ids: (_, mut highest), .. }) = rest.first() {
            let overlapping = rest.iter().take_while(|other| {
                let overlaps = other.ids.0 <= highest;
                highest = highest.max(other.ids.1);
                overlaps
            });
            let count = overlapping.count().max(1);
            let (cluster, later) = rest.split_at_mut(count);
            rest = later;
            if let [only @ Occasion { is_ascending: true, .. }] = &*cluster {
                batch.add(only, 0, only.len);
                continue;
            }
            // One source's calls were all queued by one thread, so this is their order.
            cluster.sort_unstable_by_key(|occasion| occasion.start);
            order.clear();
            for (index, &Occasion { first, start, len, .. }) in (0..).zip(&*cluster) {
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
        occasions.clear();
        offsets.clear();
        sides.clear();
    }
}

/// A batch that is being put together from neighbours that have the same function.
struct Forming<'a> {
    shared: &'a Shared<'a>,
    caller: &'a mut Caller,
    tiling: &'a mut Tiling,
    offsets: &'a [u16],
    sides: &'a Sides,
    jobs: &'a mut Vec<Job>,
    calls: usize,
    kind: Kind,
}

impl Forming<'_> {
    #[inline]
    fn add(&mut self, occasion: &Occasion, from: u32, len: u32) {
        if self.calls >= self.shared.rows_per_tile || occasion.kind != self.kind {
            self.run();
            self.kind = occasion.kind;
        }
        #[inline(always)]
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T], start: Option<u32>, len: u32) {
            match start.map(|start| &from[start as usize..][..len as usize]) {
                Some(&[only]) => to.push(only),
                Some(part) => to.extend_from_slice(part),
                None => {}
            }
        }
        let (to, starts) = (&mut self.caller.sides, occasion.sides.map(|start| Some(start? + from)));
        copy(&mut to.targets, &self.sides.targets, starts[0], len);
        copy(&mut to.memory, &self.sides.memory, starts[1], len);
        copy(&mut to.events, &self.sides.events, starts[2], len);
        copy(&mut to.steps, &self.sides.steps, starts[3], len);
        self.jobs.push(Job::listed(occasion.site, occasion.first, occasion.start + from, len));
        self.calls += len as usize;
    }

    fn run(&mut self) {
        let (shared, why) = (self.shared, self.kind.why);
        if !self.jobs.is_empty() {
            self.caller.call(shared.env, self.jobs, self.offsets, shared.words, why);
        }
        if why.cause == Cause::Tick {
            let calls = self.jobs.iter().flat_map(|job| (0..job.len).map(move |at| (job, at)));
            for ((job, at), &mark) in
                calls.zip(&self.caller.results.marks).filter(|(_, mark)| **mark != Mark::No)
            {
                let row = job.row(self.offsets, at);
                let minds = shared.env.frame.view.live(row.archetype).column::<Mind>(shared.mind);
                shared.finish(minds.expect("the source has maps").get_mut(row.index), job.site, mark);
                self.tiling.touch(row);
            }
        }
        self.jobs.clear();
        self.calls = 0;
    }
}
