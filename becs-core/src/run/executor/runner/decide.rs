//! The order of `decide`.

use super::rows::Rows;
use super::{Runner, Worker};
use crate::base::ids::NodeId;
use crate::behavior::call::Cause;
use crate::load::Word;
use crate::run::engine::FastPaths;
use crate::run::executor::Shared;
use crate::run::executor::plan::Pass;
use crate::run::executor::tile::{Chunk, Tile};

/// Returns whether any row had anything to decide.
pub fn decide_tile(shared: &Shared<'_>, worker: &mut Worker, tile: &mut Tile) -> bool {
    let mut anything = tile.refresh(shared, worker);
    let mut always = Pass::ENTER
        | Pass::RELEASE
        | Pass::FINISH
        | Pass::GUARDS
        | Pass::CHANGES
        | Pass::POLLS
        | Pass::CHOICES;
    always.set(Pass::HOLD, !shared.stimuli.paused_groups.is_empty());
    let (frame, has_stimuli) =
        (&shared.env.frame, !(shared.stimuli.events.is_empty() && shared.stimuli.controls.is_empty()));
    for chunk in &mut tile.chunks {
        let &mut Chunk { first, len, ref index, .. } = chunk;
        if index.passes.intersects(always)
            || (index.passes.contains(Pass::TIMERS) && index.wake <= frame.delta.tick())
            || (has_stimuli && shared.routes.reach(first, len, index.topics))
            || (index.actions != [0; 4] && frame.view.live(first.archetype).has(shared.controller))
        {
            Runner::new(shared, worker, chunk).decide();
            anything = true;
        } else {
            worker.scratch.fast_paths |= FastPaths::IDLE_CHUNK;
        }
    }
    anything
}

impl<'a> Runner<'a> {
    #[inline(never)]
    fn decide(&mut self) {
        if self.planned.plan.counts_steps {
            self.scratch.steps[..self.len as usize].fill(0);
        }
        self.scratch.deaf.clear();
        self.cause = Cause::Added;
        self.sweep(Pass::ENTER, |this, set, definition| {
            let rows = this.members(definition.node, set);
            this.try_enter(definition.node, &rows);
        });
        self.follow_groups();
        self.deliver_controls();
        if self.index.is_stale() {
            self.refresh_index();
        }
        self.collect_finishes();
        self.look_ahead_of_guards();
        let rows = self.take_unsettled();
        self.settle(rows, true);
        self.scratch.caller.lookahead.stop();

        self.fire_timers();
        self.sweep(Pass::CHANGES, |this, set, definition| {
            for (index, word, at) in this.words(definition.node) {
                let Word::LastSeen(watched) = word else { continue };
                let rows = this.members(definition.node, set);
                let changed = this.look_for_change(watched, at, &rows);
                this.react(Cause::Changed, definition.node, index, &changed);
            }
        });
        self.deliver_input();
        self.deliver_events();
        self.sweep(Pass::POLLS, |this, set, definition| {
            let handlers = this.node(definition.node).0.handlers.iter().enumerate();
            for (index, _) in handlers.filter(|(_, handler)| handler.is_poll()) {
                let rows = this.members(definition.node, set);
                this.react(Cause::Condition, definition.node, index, &rows);
            }
        });
        self.make_choices();

        self.postpone_finishes();
        self.scratch.inboxes.forget_raised();
        self.scratch.fast_paths |= self.index.take_fast_paths();
    }

    /// Fires one handler where it is enabled, and then whatever that sets off.
    fn react(&mut self, cause: Cause, id: NodeId, handler: usize, rows: &[u16]) {
        let position = self.states.position;
        self.cause = cause;
        self.fire(id, handler, rows);
        self.settle_changes();
        self.go_to(position);
    }

    /// Settles the rows that anything has happened to.
    #[inline]
    pub(super) fn settle_changes(&mut self) {
        if !self.scratch.unsettled.is_empty() {
            let rows = self.take_unsettled();
            self.settle(rows, false);
        }
    }

    /// Takes self-caused steps until there is none left, or until it must be a loop. At first, the guards may be
    /// asked of `everyone`; only `rows` can have anything else to do.
    fn settle(&mut self, mut rows: Rows<'a>, mut everyone: bool) {
        for _ in 0..=self.shared.env.setup.limits.steps_per_stimulus {
            self.offer_guards((!std::mem::take(&mut everyone)).then_some(&rows));
            if self.scratch.inboxes.has_raised() {
                let (progress, inboxes) = (&self.scratch.progress, &mut self.scratch.inboxes);
                let raised = self
                    .pools
                    .filter(&rows, |row| !progress[usize::from(row)].is_unsettled && inboxes.pop_raised(row));
                self.count_step(&raised);
                self.unsettle(&raised, |_| None);
                self.offer_current_events(&raised);
            }
            if !self.scratch.finishes.is_empty() {
                let (progress, finishes) = (&self.scratch.progress, &self.scratch.finishes);
                self.complete(
                    &self
                        .pools
                        .filter(&rows, |row| !progress[usize::from(row)].is_unsettled & finishes.has(row)),
                );
            }
            if self.scratch.unsettled.is_empty() {
                return;
            }
            rows = self.take_unsettled();
        }
        for (culprit, rows) in
            self.pools.split(&rows, |row| self.scratch.progress[usize::from(row)].culprit.0).iter()
        {
            self.scratch.caller.loops.push((NodeId(culprit), rows.len() as u64));
            rows.iter().for_each(|&row| while self.scratch.inboxes.pop_raised(row) {});
        }
    }
}
