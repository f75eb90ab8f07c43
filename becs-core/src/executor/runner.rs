//! Doing a plan's ops, and answering its questions, for many rows of one span at once.

use hecs::Entity;

use super::lane::Lane;
use super::step::{Aim, End, Invocation, Op, Question, Stimulus};
use super::{Mind, Shared};
use crate::behavior::{Cause, Command, Job, Mark, Needs, Order, Phase, Sides, Step};
use crate::engine::Why;
use crate::ids::SiteId;
use crate::input::Controller;
use crate::raw::{Column, Row, Table};

/// The targets of some calls.
#[derive(Clone, Copy)]
pub enum Targets<'t> {
    Aimed(Aim),
    /// One for each call.
    Listed(&'t [Option<Entity>]),
}

pub struct Runner<'a> {
    pub shared: &'a Shared<'a>,
    pub lane: &'a mut Lane,
    /// The row that offsets count from.
    pub first: Row,
    pub table: Table<'a>,
    minds: Column<'a, Mind>,
}

impl<'a> Runner<'a> {
    pub fn new(shared: &'a Shared<'a>, lane: &'a mut Lane, first: Row) -> Self {
        let table = shared.env.frame.view.live(first.archetype);
        Self {
            shared,
            lane,
            first,
            table,
            minds: table.column(shared.mind).expect("tiles cover rows with minds"),
        }
    }

    #[inline]
    pub fn row(&self, offset: u16) -> Row {
        Row { index: self.first.index + u32::from(offset), ..self.first }
    }

    #[inline]
    pub fn entity(&self, offset: u16) -> Entity {
        self.table.entity(self.row(offset).index)
    }

    #[inline]
    pub fn mind(&self, offset: u16) -> &'a mut Mind {
        self.minds.get_mut(self.row(offset).index)
    }

    #[inline]
    pub fn word<T: Copy + Send>(&self, offset: u16, slot: u32) -> T {
        self.shared.words.read(self.mind(offset).record + slot)
    }

    #[inline]
    fn set_word<T: Copy + Send>(&self, offset: u16, slot: u32, value: T) {
        self.shared.words.write(self.mind(offset).record + slot, value);
    }

    #[inline]
    pub fn target(&self, targets: Targets<'_>, position: usize, offset: u16) -> Option<Entity> {
        match targets {
            Targets::Aimed(Aim::Nothing) => None,
            Targets::Aimed(Aim::Held(slot)) => self.word(offset, slot),
            Targets::Aimed(Aim::Staged(register)) => self.lane.staged[register][usize::from(offset)],
            Targets::Listed(targets) => targets[position],
        }
    }

    /// Appends each row's target.
    pub fn targets(&self, targets: Targets<'_>, offsets: &[u16], out: &mut Vec<Option<Entity>>) {
        match targets {
            Targets::Aimed(Aim::Nothing) => out.resize(out.len() + offsets.len(), None),
            Targets::Aimed(Aim::Held(slot)) => {
                let (words, minds, first) = (self.shared.words, self.minds, self.first.index);
                let record = move |offset: u16| minds.get(first + u32::from(offset)).record;
                out.extend(
                    offsets.iter().map(move |&offset| words.read::<Option<Entity>>(record(offset) + slot)),
                );
            }
            Targets::Aimed(Aim::Staged(register)) => {
                let staged = &self.lane.staged[register][..];
                out.extend(offsets.iter().map(move |&offset| staged[usize::from(offset)]));
            }
            Targets::Listed(targets) => out.extend_from_slice(targets),
        }
    }

    pub fn stage(
        &mut self,
        register: usize,
        offsets: &[u16],
        targets: impl IntoIterator<Item = Option<Entity>>,
    ) {
        let (staged, rows) = (&mut self.lane.staged, self.shared.rows_per_tile);
        staged.resize_with(staged.len().max(register + 1), || vec![None; rows]);
        for (&offset, target) in offsets.iter().zip(targets) {
            staged[register][usize::from(offset)] = target;
        }
    }

    /// What tells this row's random streams from its others of this phase.
    #[inline]
    pub fn step(&self, offset: u16, cause: Cause) -> Step {
        let is_deciding = matches!(self.shared.env.frame.phase, Phase::Decide | Phase::Commit);
        Step {
            count: if is_deciding && self.shared.counts_steps {
                self.lane.steps[usize::from(offset)]
            } else {
                0
            },
            event: if let Cause::Event(_) = cause { self.lane.cursors.event_position(offset) } else { 0 },
        }
    }

    /// Appends what a site's calls ask for besides their columns.
    pub fn gather(
        &self,
        site: SiteId,
        offsets: &[u16],
        targets: Targets<'_>,
        memory: Option<u32>,
        cause: Cause,
        sides: &mut Sides,
    ) {
        let (needs, rows) = (self.shared.env.setup.program.site(site).needs, offsets.iter().copied());
        if needs.intersects(Needs::TARGET | Needs::RANDOM) {
            self.targets(targets, offsets, &mut sides.targets);
        }
        if needs.contains(Needs::RANDOM) {
            sides.steps.extend(rows.clone().map(|offset| self.step(offset, cause)));
        }
        if let (true, Cause::Event(_)) = (needs.contains(Needs::EVENT), cause) {
            sides.events.extend(rows.clone().map(|offset| *self.lane.cursors.event(self.shared, offset)));
        }
        if let Some(slot) = memory {
            sides.memory.extend(rows.map(|offset| self.mind(offset).record + slot));
        }
    }

    /// Calls a function now. The results are left in the lane's caller.
    pub fn invoke(
        &mut self,
        site: SiteId,
        offsets: &[u16],
        targets: Targets<'_>,
        memory: Option<u32>,
        why: Why,
    ) {
        let mut sides = std::mem::take(&mut self.lane.caller.sides);
        self.gather(site, offsets, targets, memory, why.cause, &mut sides);
        let Lane { caller, jobs, .. } = &mut *self.lane;
        caller.sides = sides;
        jobs.clear();
        match Job::listed(site, self.first, 0, offsets.len() as u32) {
            // Even a call on no rows must clear the results.
            job @ Job { len: 0, .. } => jobs.push(job),
            job => job.split(offsets, jobs),
        }
        caller.call(self.shared.env, jobs, offsets, self.shared.words, why);
    }

    /// Calls a behavior now or queues it. Returns whether the caller's results are its.
    fn call(&mut self, invocation: &Invocation, offsets: &[u16]) -> bool {
        let Invocation { site, aim, memory, why, .. } = *invocation;
        let is_serial = self.shared.env.setup.program.site(site).serial;
        let call = |runner: &mut Self, offsets: &[u16], targets: Targets<'_>| match is_serial {
            true => runner.defer(invocation, offsets, targets),
            false => runner.invoke(site, offsets, targets, memory, why),
        };
        match &invocation.each {
            Some(search) => self.for_passing(search, offsets, why.cause, |runner, pairs| {
                call(runner, &pairs.offsets, Targets::Listed(&pairs.targets));
            }),
            None => call(self, offsets, Targets::Aimed(aim)),
        }
        !is_serial && invocation.each.is_none()
    }

    /// Runs a per-tick call. Returns whether it finished on any row, and so changed its configuration.
    pub fn update(&mut self, invocation: &Invocation, offsets: &[u16]) -> bool {
        if !self.call(invocation, offsets) || !any_marked(&self.lane.caller.results.marks) {
            return false;
        }
        for (&offset, &mark) in offsets.iter().zip(&self.lane.caller.results.marks) {
            self.shared.finish(self.mind(offset), invocation.site, mark);
        }
        true
    }

    pub fn perform(&mut self, op: &Op, offsets: &[u16]) {
        let (now, rows) = (self.shared.now(), offsets.iter().copied());
        match *op {
            Op::Call(ref invocation) => _ = self.call(invocation, offsets),
            Op::Count => self.count(offsets),
            Op::Find { ref search, register, cause } => {
                let found = self.first_passing(search, offsets, cause);
                self.stage(register, offsets, found.iter().copied());
                self.lane.pools.targets.give(found);
            }
            Op::SetTarget { slot, from } => {
                rows.for_each(|offset| {
                    self.set_word(offset, slot, self.target(Targets::Aimed(from), 0, offset))
                });
            }
            Op::ResetClock(slot) => rows.for_each(|offset| self.set_word(offset, slot, now)),
            Op::FlipClock(slot) => {
                rows.for_each(|offset| self.set_word(offset, slot, now - self.word::<u64>(offset, slot)))
            }
            Op::ResetMemory { slot, site } => {
                let Some((_, fresh)) = self.shared.blueprint.layout.memory(site) else { return };
                rows.for_each(|offset| {
                    self.shared.words.copy_from(self.mind(offset).record + slot, fresh, 0, fresh.len())
                });
            }
            Op::Shadow { slot, ref watched } => {
                let mut hashes = self.lane.pools.words.take();
                self.shared.env.fingerprints(watched, self.first, offsets, &mut hashes);
                rows.zip(&hashes).for_each(|(offset, &hash)| self.set_word(offset, slot, hash));
                self.lane.pools.words.give(hashes);
            }
            Op::Release(node) => {
                for offset in rows {
                    let command = Command { source: Some(self.entity(offset)), order: Order::Release(node) };
                    self.lane.caller.outbox().commands.push(command);
                }
            }
            Op::Consume(action) => {
                if let Some(controllers) = self.table.column::<Controller>(self.shared.controller) {
                    rows.for_each(|offset| controllers.get_mut(self.row(offset).index).consume(action));
                }
            }
            Op::Note(node, ref event) if self.shared.env.setup.trace.is_some() => {
                for offset in rows {
                    let row = self.row(offset);
                    self.lane.caller.note(self.shared.env, row, node, || event.clone());
                }
            }
            Op::Note(..) => {}
        }
    }

    pub fn count(&mut self, offsets: &[u16]) {
        if self.shared.counts_steps {
            offsets.iter().for_each(|&offset| self.lane.steps[usize::from(offset)] += 1);
        }
    }

    /// Each row's answer to a yes-or-no question.
    pub fn answers(&mut self, question: &Question, offsets: &[u16], cause: Cause) -> Vec<Mark> {
        if let Question::Holds(check, aim) = question {
            return self.holds(check, offsets, Targets::Aimed(*aim), cause);
        }
        let (mut marks, rows) = (self.lane.pools.marks.take(), offsets.iter().copied());
        match *question {
            Question::Finds { ref search, register } => {
                let found = self.first_passing(search, offsets, cause);
                self.stage(register, offsets, found.iter().copied());
                marks.extend(found.iter().map(|target| Mark::from(target.is_some())));
                self.lane.pools.targets.give(found);
            }
            Question::Keeps { ref search, slot } => {
                let mut sought = std::mem::take(&mut self.lane.caller.sides.sought);
                self.targets(Targets::Aimed(Aim::Held(slot)), offsets, &mut sought);
                self.lane.caller.sides.sought = sought;
                marks.resize(offsets.len(), Mark::No);
                self.mark_sought(search, offsets, cause, &mut marks);
            }
            Question::Clock(slot, reading) => {
                marks.extend(
                    rows.map(|offset| {
                        Mark::from(reading.wait(self.word(offset, slot), self.shared.now()) == 0)
                    }),
                );
            }
            Question::Turn(every) => {
                let turn = |offset| self.shared.env.frame.delta.tick() + u64::from(self.entity(offset).id());
                marks.extend(rows.map(|offset| Mark::from(turn(offset).is_multiple_of(every.into()))));
            }
            Question::Changed { slot, ref watched } => {
                let mut hashes = self.lane.pools.words.take();
                self.shared.env.fingerprints(watched, self.first, offsets, &mut hashes);
                for (offset, &hash) in rows.zip(&hashes) {
                    marks.push(Mark::from(self.word::<u64>(offset, slot) != hash));
                    self.set_word(offset, slot, hash);
                }
                self.lane.pools.words.give(hashes);
            }
            Question::Holds(..) | Question::Best { .. } => unreachable!("answered elsewhere"),
        }
        marks
    }
}

/// Without an early exit, so that it vectorises.
#[inline]
fn any_marked(marks: &[Mark]) -> bool {
    marks.iter().fold(0, |any, &mark| any | mark as u8) != 0
}

impl Shared<'_> {
    /// Moves an entity to the configuration in which a call has finished, if the mark says that it has.
    pub fn finish(&self, mind: &mut Mind, site: SiteId, mark: Mark) {
        if mark != Mark::No && self.env.frame.phase != Phase::Draw {
            let step = self.graph.plan(self.blueprint, mind.config, Stimulus::Finish(site, mark.status()));
            if let End::Arrive(arrival) = self.graph.step(step).end {
                mind.config = arrival.config;
            }
        }
    }
}
