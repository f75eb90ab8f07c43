//! `decide`, for rows in lockstep.
//!
//! A group of rows walks its configuration's plans together. A question splits it in place, and each part
//! goes on by itself through the rest of the passes. A row meets the same stimuli in the same order as it
//! would alone; and rows do not see each other within a phase, so the order of the parts does not matter.

use super::Shared;
use super::graph::{ConfigId, StepId};
use super::lane::Lane;
use super::partition::{move_fewest_to_end, move_to_end};
use super::queues::{EMPTY, Queue};
use super::runner::Runner;
use super::step::{Arrival, End, Question, Scan, Stimulus};
use super::summary::{Passes, Summary};
use super::tile::{Group, HORIZON, Span, Tile};
use crate::behavior::Mark;
use crate::ids::NodeId;

/// Rows that have come the same way.
#[derive(Clone, Copy)]
pub struct Work {
    group: Group,
    task: Task,
    /// The pass that they are in; empty before the first.
    pass: Passes,
    /// What is left of the pass's stimulus once they have settled.
    rest: Option<Stimulus>,
    /// How far settling has come, while they are at it.
    settling: Option<Settling>,
    /// The steps since the stimulus, and the last node that took one.
    spent: u32,
    culprit: Option<NodeId>,
    /// Something has happened that the `SETTLE` pass must follow up.
    unsettled: bool,
}

#[derive(Clone, Copy)]
enum Task {
    NextPass,
    /// Take the pass's first or next stimulus.
    Begin,
    Plan(Stimulus),
    Step(StepId),
    Settle(Settling),
    /// The stimulus has been dealt with.
    Resume,
}

/// After anything fires, these are tried in turn, and from the top again whenever one of them does.
#[derive(Clone, Copy, PartialEq)]
enum Settling {
    Conditions,
    Raised,
    Completions,
}

/// Walks one span.
struct Walk<'a> {
    runner: Runner<'a>,
    offsets: &'a mut [u16],
    /// The passes that have anything to deliver here.
    available: Passes,
    /// Whether the groups have to be made again.
    regroup: bool,
    /// How many rows have been parted from the most of their group.
    parted: usize,
}

/// Returns whether any row had anything to decide.
pub fn decide_tile(shared: &Shared<'_>, lane: &mut Lane, tile: &mut Tile) -> bool {
    tile.refresh(shared.env.frame.view, shared.mind, &mut lane.sorter);
    if is_idle(shared, tile) {
        return false;
    }
    lane.sorter.pieces.clear();
    let guards = |group: &Group| {
        let rows = group.end - group.start;
        shared.graph.config(group.config).summary.guards.iter().map(move |&site| (site, rows))
    };
    tile.look_ahead(shared, lane, tile.groups.iter().flat_map(guards));
    let (mut regroup, mut parted) = (false, 0);
    for groups in tile.groups.chunk_by(|one, other| one.span == other.span) {
        let mut walk = Walk::new(shared, lane, tile.spans[groups[0].span as usize], &mut tile.offsets);
        groups.iter().for_each(|&group| walk.finish(Work::new(group, Task::NextPass)));
        (regroup, parted) = (regroup || walk.regroup, parted + walk.parted);
    }
    lane.caller.lookahead.stop();
    if regroup {
        tile.regroup(&mut lane.sorter);
    }
    if regroup || parted > 0 {
        tile.shuffled(parted);
    }
    true
}

/// Whether none of the passes that a tile's rows want has anything for them in this tick.
fn is_idle(shared: &Shared<'_>, tile: &mut Tile) -> bool {
    let (mut wanted, wake) = *tile.interest.get_or_insert_with(|| {
        tile.groups.iter().fold((Passes::empty(), u64::MAX), |(all, wake), group| {
            let passes = shared.graph.config(group.config).summary.passes;
            (all | passes, if passes.contains(Passes::TIMERS) { wake.min(group.wake) } else { wake })
        })
    });
    if wake > shared.env.frame.delta.tick() {
        wanted -= Passes::TIMERS;
    }
    (wanted - shared.routes.unused()).is_empty()
}

/// Runs the exits of a node, a map or all maps, for rows that share a configuration.
pub fn leave(
    shared: &Shared<'_>,
    lane: &mut Lane,
    span: Span,
    offsets: &mut [u16],
    config: ConfigId,
    exits: Stimulus,
) {
    lane.sorter.pieces.clear();
    lane.steps.resize(shared.rows_per_tile, 0);
    offsets.iter().for_each(|&offset| lane.steps[usize::from(offset)] = 0);
    let group = Group::new(0, config, 0, offsets.len() as u32);
    let mut walk = Walk {
        runner: Runner::new(shared, lane, span.first),
        offsets,
        available: Passes::empty(),
        regroup: false,
        parted: 0,
    };
    walk.finish(Work::new(group, Task::Plan(exits)));
}

impl Work {
    fn new(group: Group, task: Task) -> Self {
        Self {
            group,
            task,
            pass: Passes::empty(),
            rest: None,
            settling: None,
            spent: 0,
            culprit: None,
            unsettled: false,
        }
    }

    /// Some of these rows, with something else to do.
    fn part(&self, start: usize, end: usize, task: Task) -> Self {
        let first = self.group.start;
        Self {
            group: Group { start: first + start as u32, end: first + end as u32, ..self.group },
            task,
            ..*self
        }
    }
}

impl<'a> Walk<'a> {
    fn new(shared: &'a Shared<'a>, lane: &'a mut Lane, span: Span, offsets: &'a mut [u16]) -> Self {
        lane.keys.resize(shared.rows_per_tile, 0);
        if shared.counts_steps {
            lane.steps.clear();
            lane.steps.resize(span.len as usize, 0);
        }
        let (mut runner, mut available) = (Runner::new(shared, lane, span.first), Passes::all());
        runner.open_queues(span, &mut available);
        Self { runner, offsets, available, regroup: false, parted: 0 }
    }

    fn summary(&self, work: &Work) -> &'a Summary {
        &self.runner.shared.graph.config(work.group.config).summary
    }

    /// Takes some rows, and all the parts that they split into, to the end of the phase.
    fn finish(&mut self, work: Work) {
        let mut next = Some(work);
        while let Some(mut work) = next {
            while let Some(task) = self.advance(&mut work) {
                work.task = task;
            }
            next = self.runner.lane.work.pop();
        }
    }

    /// Does one task and returns the next, unless the rows are through or have been split.
    #[inline]
    fn advance(&mut self, work: &mut Work) -> Option<Task> {
        let shared = self.runner.shared;
        match work.task {
            Task::NextPass => self.next_pass(work),
            Task::Begin => self.begin(work),
            Task::Plan(stimulus) => {
                Some(Task::Step(shared.graph.plan(shared.blueprint, work.group.config, stimulus)))
            }
            Task::Step(step) => self.step(work, step),
            Task::Settle(stage) => self.settle(work, stage),
            Task::Resume => {
                (work.settling, work.spent) = (None, 0);
                let has_more =
                    work.pass.intersects(Passes::HOLD | Passes::CONTROLS | Passes::INPUT | Passes::EVENTS);
                Some(work.rest.take().map_or(if has_more { Task::Begin } else { Task::NextPass }, Task::Plan))
            }
        }
    }

    fn next_pass(&mut self, work: &mut Work) -> Option<Task> {
        let mut wanted = self.summary(work).passes;
        if work.unsettled {
            wanted |= Passes::SETTLE;
        }
        if work.group.wake > self.runner.shared.env.frame.delta.tick() {
            wanted -= Passes::TIMERS;
        }
        let passed = (work.pass.bits() << 1).saturating_sub(1);
        let ahead = (wanted & self.available).bits() & !passed;
        if ahead == 0 {
            self.runner.lane.sorter.pieces.push(work.group);
            return None;
        }
        work.pass = Passes::from_bits_retain(1 << ahead.trailing_zeros());
        Some(Task::Begin)
    }

    fn begin(&mut self, work: &Work) -> Option<Task> {
        let shared = self.runner.shared;
        match work.pass {
            Passes::ENTER => Some(Task::Plan(Stimulus::Enter)),
            Passes::HOLD => {
                let maps = &shared.graph.config(work.group.config).state.maps;
                let behind = maps
                    .iter()
                    .find(|added| added.held != shared.stimuli.pauses(shared.blueprint.program, added.map));
                Some(
                    behind.map_or(Task::NextPass, |added| Task::Plan(Stimulus::Hold(added.map, !added.held))),
                )
            }
            Passes::CONTROLS => self.deliver(work, Queue::Controls, Task::NextPass),
            Passes::SETTLE => Some(Task::Settle(Settling::Conditions)),
            Passes::TIMERS => self.sort_by_timers(work),
            Passes::CHANGES => Some(Task::Plan(Stimulus::Scan(Scan::Changes, None))),
            Passes::INPUT => self.deliver(work, Queue::Input, Task::NextPass),
            Passes::EVENTS => self.deliver(work, Queue::Events, Task::NextPass),
            Passes::POLLS => Some(Task::Plan(Stimulus::Scan(Scan::Polls, None))),
            _ => Some(Task::Plan(Stimulus::Choose(None))),
        }
    }

    fn settle(&mut self, work: &mut Work, stage: Settling) -> Option<Task> {
        let summary = self.summary(work);
        work.settling = Some(stage);
        match stage {
            Settling::Conditions if summary.has_conditions => Some(Task::Plan(Stimulus::Conditions)),
            Settling::Conditions => Some(Task::Settle(Settling::Raised)),
            Settling::Raised if self.runner.has_raised() => {
                self.deliver(work, Queue::Raised, Task::Settle(Settling::Completions))
            }
            Settling::Raised => Some(Task::Settle(Settling::Completions)),
            Settling::Completions if summary.has_completion => Some(Task::Plan(Stimulus::Complete)),
            Settling::Completions => Some(Task::Resume),
        }
    }

    fn step(&mut self, work: &mut Work, step: StepId) -> Option<Task> {
        let shared = self.runner.shared;
        let (step, offsets) = (shared.graph.step(step), &mut self.offsets[work.group.range()]);
        if !step.ops.is_empty() {
            step.ops.iter().for_each(|op| self.runner.perform(op, offsets));
            self.runner.collect_raised();
        }
        let (question, cause, origin, branches) = match &step.end {
            End::Arrive(arrival) => return Some(self.arrive(work, *arrival)),
            End::Ask { question, cause, origin, branches } => (question, *cause, origin, branches),
        };
        let branch =
            |answer: u32| Task::Step(shared.graph.branch(shared.blueprint, origin, branches, answer));
        if let Question::Best { entrants, register } = question {
            self.runner.contest(entrants, *register, offsets);
            self.split_by_keys(work, |_, answer, _| branch(answer as u32));
            return None;
        }

        let marks = self.runner.answers(question, offsets, cause);
        let (most, count) = move_fewest_to_end(offsets, &marks);
        self.runner.lane.pools.marks.give(marks);
        if count < work.group.range().len() {
            self.parted += work.group.range().len() - count;
            self.runner.lane.work.push(work.part(count, work.group.range().len(), branch((!most).into())));
            work.group.end = work.group.start + count as u32;
        }
        Some(branch(most.into()))
    }

    fn arrive(&mut self, work: &mut Work, Arrival { config, fired, rest }: Arrival) -> Task {
        let offsets = &self.offsets[work.group.range()];
        let has_moved = config != work.group.config;
        if has_moved {
            offsets.iter().for_each(|&offset| self.runner.mind(offset).config = config);
        }
        // Whatever fired may have reset a clock.
        if has_moved || (fired.is_some() && work.group.wake > 0) {
            work.group = Group::new(work.group.span, config, work.group.start, work.group.end);
            self.regroup = true;
        }
        work.culprit = fired.or(work.culprit);

        match work.settling {
            None if work.pass.bits() < Passes::SETTLE.bits() => {
                work.unsettled |= !work.pass.is_empty();
                Task::Resume
            }
            None => {
                work.rest = rest;
                if fired.is_some() { Task::Settle(Settling::Conditions) } else { Task::Resume }
            }
            Some(Settling::Conditions) if fired.is_none() => Task::Settle(Settling::Raised),
            Some(_) => {
                work.spent += 1;
                if work.spent <= self.runner.shared.env.setup.limits.steps_per_stimulus {
                    return Task::Settle(Settling::Conditions);
                }
                self.runner.drop_raised(offsets);
                self.runner.lane.caller.loops.extend(work.culprit.map(|node| (node, offsets.len() as u64)));
                Task::Resume
            }
        }
    }

    /// Gives each row the next stimulus in its queue. Those that have none go on to `otherwise`.
    fn deliver(&mut self, work: &Work, queue: Queue, otherwise: Task) -> Option<Task> {
        let summary = self.summary(work);
        self.runner.pop(queue, summary, &self.offsets[work.group.range()]);
        self.split_by_keys(work, |runner, key, offsets| {
            if key == EMPTY {
                return otherwise;
            }
            if queue == Queue::Raised {
                runner.count(offsets);
            }
            Task::Plan(runner.popped(queue, offsets[0]))
        });
        None
    }

    /// Splits rows into parts of equal key.
    fn split_by_keys(&mut self, work: &Work, mut task: impl FnMut(&mut Runner<'_>, u64, &[u16]) -> Task) {
        let (keys, offsets) =
            (std::mem::take(&mut self.runner.lane.keys), &mut self.offsets[work.group.range()]);
        let key = |offset: &u16| keys[usize::from(*offset)];
        // Most rows usually have the same key, and keep their order.
        let usual = key(&offsets[offsets.len() / 2]);
        let marks = self
            .runner
            .lane
            .pools
            .marks
            .filled(offsets.iter().map(|offset| Mark::from(key(offset) != usual)));
        let unusual = move_to_end(offsets, &marks, true);
        self.runner.lane.pools.marks.give(marks);
        offsets[unusual..].sort_unstable_by_key(key);
        self.parted += offsets.len() - unusual;

        let mut start = 0;
        for part in std::iter::once(&offsets[..unusual])
            .chain(offsets[unusual..].chunk_by(|one, other| key(one) == key(other)))
        {
            let task = task(&mut self.runner, key(&part[0]), part);
            self.runner.lane.work.push(work.part(start, start + part.len(), task));
            start += part.len();
        }
        self.runner.lane.keys = keys;
    }

    /// Splits rows into those with a timer due now, soon and later.
    fn sort_by_timers(&mut self, work: &Work) -> Option<Task> {
        let (shared, timers) = (self.runner.shared, &self.summary(work).timers);
        let mut soonest = [u64::MAX; 3];
        for &offset in &self.offsets[work.group.range()] {
            let waits = timers
                .iter()
                .map(|&(slot, reading)| reading.wait(self.runner.word(offset, slot), shared.now()));
            let wait = waits.min().unwrap_or(u64::MAX);
            let class = usize::from(wait > 0) + usize::from(wait > HORIZON);
            soonest[class] = soonest[class].min(wait);
            self.runner.lane.keys[usize::from(offset)] = class as u64;
        }
        let first_part = self.runner.lane.work.len();
        self.split_by_keys(work, |_, class, _| {
            if class == 0 { Task::Plan(Stimulus::Scan(Scan::Timers, None)) } else { Task::NextPass }
        });
        let Lane { work: parts, keys, .. } = &mut *self.runner.lane;
        for part in &mut parts[first_part..] {
            let class = keys[usize::from(self.offsets[part.group.start as usize])];
            part.group.wake = shared.env.frame.delta.tick().saturating_add(soonest[class as usize]);
            part.group.is_distant = class == 2;
        }
        self.regroup = true;
        None
    }
}
