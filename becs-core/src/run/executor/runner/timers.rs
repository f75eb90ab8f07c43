//! `after` and `every`. A timer costs a look at the rows where it is due soon, and now and then at the others.

use super::Runner;
use crate::behavior::call::Cause;
use crate::load::Amount;
use crate::run::engine::FastPaths;
use crate::run::executor::plan::{Pass, SetId, SetKind, Timer};

/// A timer is due soon within this many ticks, or up to twice as many.
const HORIZON: u64 = 20;

impl Runner<'_> {
    /// It differs between chunks, so that they do not all look at their distant timers in one tick.
    #[inline]
    fn horizon(&self) -> u64 {
        HORIZON + u64::from(self.first.index / self.len) % HORIZON
    }

    /// The timer's node has just been entered.
    pub(super) fn start_timer(&mut self, timer: u32, rows: &[u16]) {
        let (plan, timer) = (self.planned.plan, &self.planned.plan.timers[timer as usize]);
        // A computed one is sorted out in the next tick.
        let ticks = if let Amount::Fixed(ticks) = timer.ticks { ticks.into() } else { 1 };
        let set = timer.sets[usize::from(ticks > self.horizon())];
        self.index.insert_timed(plan, self.attachment(timer.node), set, rows, self.tick() + ticks);
    }

    pub(super) fn fire_timers(&mut self) {
        if self.index.wake > self.tick() {
            return;
        }
        self.index.wake = u64::MAX;
        self.sweep(Pass::TIMERS, |this, set, definition| {
            if let SetKind::Timer(timer) = definition.kind {
                this.collect_due(timer, set);
            }
        });
        let mut rows = self.take_unsettled();
        while !rows.is_empty() {
            let agenda = &mut self.scratch.timers;
            rows = self.pools.filter(&rows, |row| {
                agenda.pop(row).map(|item| agenda.current[usize::from(row)] = item).is_some()
            });
            self.for_each_item(&rows, |this| &this.scratch.timers, Self::fire_timer);
            self.settle_changes();
        }
    }

    /// Puts a timer on the agenda of the rows of one of its sets where it is due, and sorts them out for next time.
    fn collect_due(&mut self, id: u32, set: SetId) {
        let (plan, tick, horizon) = (self.planned.plan, self.tick(), self.horizon());
        let (timer, states, now) = (&plan.timers[id as usize], self.states, self.shared.now());
        let (attachment, is_distant) = (self.attachment(timer.node), set == timer.sets[1]);
        let Some(indexed) = self.index.set(attachment, set) else { return };
        if indexed.wake > tick {
            self.index.wake = indexed.wake.min(self.index.wake);
            self.scratch.fast_paths.set_if(is_distant, FastPaths::DISTANT_TIMERS_SKIPPED);
            return;
        }
        let (rows, entered) = (self.members(timer.node, set), plan.node(timer.node).layout.entered);
        let (mut due, mut moved, mut spent) =
            (self.pools.rows.take(), self.pools.rows.take(), self.pools.rows.take());
        // The least wait of those that stay, and of those that move to the other set.
        let (mut staying, mut moving) = (u64::MAX, u64::MAX);
        for &row in rows.iter() {
            let state = states.get(row);
            let mut wait = timer.wait(state.clock(entered, now, false), |at| state.read(at));
            if wait == Some(0) {
                due.push(row);
                wait = match timer.ticks {
                    Amount::Fixed(ticks) => timer.repeat.then_some(ticks.into()),
                    Amount::Computed(_) => Some(1),
                };
            }
            match wait {
                Some(wait) if (wait > horizon) == is_distant => staying = staying.min(wait),
                Some(wait) => {
                    moving = moving.min(wait);
                    moved.push(row);
                }
                None => spent.push(row),
            }
        }
        self.leave(timer.node, Some(set), &moved);
        self.leave(timer.node, Some(set), &spent);
        if let Some(indexed) = self.index.set(attachment, set) {
            indexed.wake = tick + staying;
            self.index.wake = self.index.wake.min(tick + staying);
        }
        let other = timer.sets[usize::from(!is_distant)];
        self.index.insert_timed(plan, attachment, other, &moved, tick.saturating_add(moving));
        self.scratch.fast_paths.set_if(is_distant && !moved.is_empty(), FastPaths::DISTANT_TIMERS_MOVED);
        self.scratch.timers.add((states.position, id), &due);
        // Only to list the rows that have an agenda.
        self.unsettle(&due, |_| None);
    }

    /// An earlier timer may have exited the node, or entered it anew.
    fn fire_timer(&mut self, id: u32, rows: &[u16]) {
        let timer @ &Timer { node, handler, .. } = &self.planned.plan.timers[id as usize];
        let ((_, plan), states, now) = (self.node(node), self.states, self.shared.now());
        let age = |row| states.get(row).clock(plan.layout.entered, now, false);
        let mut due = self.pools.filter(rows, |row| {
            let state = states.get(row);
            state.is_running(plan) && timer.wait(age(row), |at| state.read(at)) == Some(0)
        });
        self.cause = Cause::Timer;
        if let Amount::Computed(site) = timer.ticks {
            let (unread, firing) =
                self.pools.partition(&due, |row| states.get(row).read::<u64>(timer.word) == 0);
            let starting = if timer.repeat { &due } else { &unread };
            for (&row, &seconds) in starting.iter().zip(self.scores(site, Some(node), starting).iter()) {
                states.get(row).write(timer.word, self.shared.env.due_at(age(row), seconds));
            }
            due = firing;
        }
        self.fire(node, handler as usize, &due);
    }
}
