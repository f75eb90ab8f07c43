//! Doing a plan's ops, and answering its questions, for many rows of one span at once.

use hecs::Entity;

use super::lane::Lane;
use super::step::{Aim, End, Invocation, Op, Question, Stimulus};
use super::{Mind, Shared};
use crate::behavior::{Cause, Command, Job, Mark, Needs, Order, Phase, Step, Want};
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

    /// Calls a function now, gathering what it asks for. The results are left in the lane's caller.
    pub fn invoke(
        &mut self,
        site: SiteId,
        offsets: &[u16],
        targets: Targets<'_>,
        memory: Option<u32>,
        why: Why,
    ) {
        let needs = self.shared.env.setup.program.site(site).needs;
        if needs.intersects(Needs::TARGET | Needs::RANDOM | Needs::EVENT) || memory.is_some() {
            let mut sides = std::mem::take(&mut self.lane.caller.sides);
            if needs.intersects(Needs::TARGET | Needs::RANDOM) {
                sides
                    .targets
                    .extend(offsets.iter().enumerate().map(|(at, &offset)| self.target(targets, at, offset)));
            }
            if needs.contains(Needs::RANDOM) {
                sides.steps.extend(offsets.iter().map(|&offset| self.step(offset, why.cause)));
            }
            if let (true, Cause::Event(_)) = (needs.contains(Needs::EVENT), why.cause) {
                sides
                    .events
                    .extend(offsets.iter().map(|&offset| *self.lane.cursors.event(self.shared, offset)));
            }
            if let Some(slot) = memory {
                sides.memory.extend(offsets.iter().map(|&offset| self.mind(offset).record + slot));
            }
            self.lane.caller.sides = sides;
        }
        let job = Job {
            site,
            archetype: self.first.archetype,
            base: self.first.index,
            len: offsets.len() as u32,
            listed: Some(0),
        };
        self.lane.caller.call(self.shared.env, &[job], offsets, self.shared.words, why);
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
                marks.resize(offsets.len(), Mark::No);
                let mut sought = std::mem::take(&mut self.lane.caller.sides.sought);
                sought.extend(rows.map(|offset| self.word::<Option<Entity>>(offset, slot)));
                self.lane.caller.sides.sought = sought;
                let pairs = self.passing(search, offsets, Want::Sought, cause);
                pairs.positions.iter().for_each(|&position| marks[position as usize] = Mark::Yes);
                pairs.recycle(&mut self.lane.pools);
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
pub fn any_marked(marks: &[Mark]) -> bool {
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
