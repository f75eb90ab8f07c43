//! Enabling handlers, settling their conflicts, and firing them.

use std::cmp::Reverse;

use super::Runner;
use super::entries::EntryTargets;
use super::guards::MANY;
use super::rows::Rows;
use super::selection::{Firing, Selection};
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::load::HandlerDef;
use crate::model::input::Controller;
use crate::run::engine::{FastPaths, TraceEvent};
use crate::run::executor::plan::{PlannedProgram, Transition};

impl Firing {
    #[inline]
    fn handler<'a>(&self, planned: PlannedProgram<'a>) -> (&'a HandlerDef, &'a Transition) {
        let (node, plan) = planned.node(self.source);
        (&node.handlers[self.handler], &plan.transitions[self.handler])
    }

    fn root(&self, planned: PlannedProgram<'_>) -> NodeId {
        planned.program.map(planned.program.node(self.source).map).root
    }

    /// Whether the two would exit the same nodes.
    fn clashes(&self, other: &Self, planned: PlannedProgram<'_>) -> bool {
        let top = |firing: &Self| {
            let (_, transition) = firing.handler(planned);
            (!transition.goals.is_empty()).then(|| transition.domain.unwrap_or_else(|| firing.root(planned)))
        };
        let contains = |outer, inner| planned.program.contains(outer, inner);
        top(self).zip(top(other)).is_some_and(|(one, other)| contains(one, other) || contains(other, one))
    }
}

impl<'a> Runner<'a> {
    /// The rows on which a handler's condition holds and its destinations can be entered, and their targets.
    #[inline]
    pub(super) fn enable(&mut self, source: NodeId, index: usize, rows: &[u16]) -> (Rows<'a>, EntryTargets) {
        let ((node, plan), states, planned) = (self.node(source), self.states, self.planned);
        let (handler, transition) = (&node.handlers[index], &plan.transitions[index]);
        let is_elsewhere =
            |row| !handler.to.iter().all(|&goal| states.get(row).is_active(planned.plan.node(goal)));
        let elsewhere = transition.may_be_there.then(|| match self.node(handler.to[0]).1.sets.active {
            // For a crowd, the index spares reading the records.
            Some(set) if rows.len() * MANY > self.len as usize => {
                self.filter_by_set(handler.to[0], set, rows, |row, is_active| !is_active || is_elsewhere(row))
            }
            _ => self.pools.filter(rows, is_elsewhere),
        });
        let rows = elsewhere.as_deref().map_or(rows, Vec::as_slice);
        let mut enabled = match &handler.when {
            Some(test) => self.passing(test, rows, self.target_of(Some(source))),
            None => self.pools.rows.copied(rows),
        };
        let found = self.clear_way(transition, &mut enabled);
        (enabled, found)
    }

    /// Keeps the rows on which a transition's destinations can be entered, and returns their targets.
    #[inline]
    pub(super) fn clear_way(&mut self, transition: &Transition, rows: &mut Rows<'a>) -> EntryTargets {
        let mut found = self.scratch.found.open();
        if !rows.is_empty() {
            self.states.prefetch_references(rows);
            transition.way.iter().for_each(|&id| self.admit(id, rows, &mut found));
        }
        found
    }

    /// Fires one handler, by itself, on the rows where it is enabled.
    pub(super) fn fire(&mut self, source: NodeId, index: usize, rows: &[u16]) {
        let (enabled, found) = self.enable(source, index, rows);
        if !enabled.is_empty() {
            let order = (self.states.position, source);
            self.take(&[Firing { order, source, handler: index, rows: 0..enabled.len(), found }], &enabled);
        }
        self.scratch.found.close(found);
    }

    /// Takes each row out of the selected firings that lose to others of its own.
    pub(super) fn resolve_conflicts(&mut self) {
        let (selection, planned) = (&mut self.scratch.selection, self.planned);
        let (mut losers, mut places, mut winners) =
            (self.pools.indices.take(), self.pools.indices.take(), self.pools.indices.take());
        for firing in 0..selection.firings.len() {
            if !selection.firings[firing].handler(planned).1.may_conflict {
                self.scratch.fast_paths |= FastPaths::CONFLICTS_SKIPPED;
                continue;
            }
            for place in selection.firings[firing].rows.clone() {
                let row = selection.rows[place];
                places.clear();
                places.extend(selection.of(row).map(|(place, _)| place as u32));
                if places.len() > 1 {
                    self.scratch.fast_paths |= FastPaths::CONFLICTS_CHECKED;
                    selection.pick_winners(planned, &mut places, &mut winners);
                    losers.extend(places.iter().filter(|place| !winners.contains(place)));
                    // Once is enough for a row.
                    selection.last[usize::from(row)] = u32::MAX;
                }
            }
        }
        selection.unlink();
        if !losers.is_empty() {
            losers.sort_unstable();
            selection.drop_places(&losers);
        }
    }

    pub(super) fn take_selection(&mut self) {
        let Selection { firings, rows, .. } = &mut self.scratch.selection;
        if !firings.is_empty() {
            let (mut firings, mut rows) = (std::mem::take(firings), std::mem::take(rows));
            firings.retain(|firing| !firing.rows.is_empty());
            firings.sort_unstable_by_key(|firing| firing.order);
            self.take(&firings, &rows);
            firings.clear();
            rows.clear();
            (self.scratch.selection.firings, self.scratch.selection.rows) = (firings, rows);
        }
        self.scratch.found.close(EntryTargets::default());
    }

    /// One microstep: all the exits, then all the handlers' calls, then all the entries.
    fn take(&mut self, firings: &[Firing], rows: &[u16]) {
        let planned = self.planned;
        let each = firings.iter().map(|firing| (firing, firing.handler(planned), &rows[firing.rows.clone()]));
        self.states.prefetch_records(rows);
        self.is_firing = true;
        for (firing, (_, transition), rows) in each.clone().rev() {
            self.go_to(firing.order.0);
            self.unsettle(rows, |_| Some(firing.source));
            match transition.domain {
                _ if transition.goals.is_empty() => {}
                Some(domain) => self.exit_children(domain, rows, firing.source),
                None => self.exit(firing.root(planned), rows, firing.source),
            }
        }
        for (firing, (handler, _), rows) in each.clone() {
            self.go_to(firing.order.0);
            self.begin(firing.source, rows, TraceEvent::Fired);
            if self.shared.env.setup.traces_events() {
                self.note(firing.source, rows, || TraceEvent::Handled(firing.handler));
            }
            self.call_all(firing.source, &handler.calls.steps, rows, Status::Running);
            if handler.last {
                self.scratch.deaf.resize(self.len as usize, false);
                rows.iter().for_each(|&row| self.scratch.deaf[usize::from(row)] = true);
            }
            if let (true, Cause::Input(action, _)) = (handler.consume, self.cause)
                && let Some(controllers) = self.table.column::<Controller>(self.shared.controller)
            {
                for &row in rows {
                    // SAFETY: the row is this thread's, and no call is running on it (promise 1).
                    #[allow(unsafe_code)]
                    unsafe { controllers.get_mut(self.row(row).index as usize) }.consume(action);
                }
            }
        }
        for (firing, (_, transition), rows) in each {
            self.go_to(firing.order.0);
            match transition.domain {
                _ if transition.goals.is_empty() => {}
                Some(domain) => self.enter_children(domain, rows, &transition.goals, firing.found),
                None => self.enter(firing.root(planned), rows, &transition.goals, firing.found),
            }
        }
        self.is_firing = false;
    }
}

impl Selection {
    /// Of one row's `places`. The deepest handler that consumes takes its input alone. Otherwise, of two that clash
    /// the earlier wins, unless the later lies below it.
    fn pick_winners(&self, planned: PlannedProgram<'_>, places: &mut [u32], winners: &mut Vec<u32>) {
        let firing = |place: &u32| &self.firings[self.links[*place as usize].0 as usize];
        places.sort_unstable_by_key(|place| firing(place).order);
        winners.clear();
        let consumers = places.iter().filter(|place| firing(place).handler(planned).0.consume);
        if let Some(deepest) =
            consumers.min_by_key(|place| Reverse(planned.program.lineage(firing(place).source).count()))
        {
            return winners.push(*deepest);
        }
        for later in places.iter() {
            let clashes = |earlier: &u32| firing(earlier).clashes(firing(later), planned);
            let is_above =
                |earlier: &u32| planned.program.contains(firing(earlier).source, firing(later).source);
            if winners.iter().filter(|earlier| clashes(earlier)).all(is_above) {
                winners.retain(|earlier| !clashes(earlier));
                winners.push(*later);
            }
        }
    }

    /// `places` are in order.
    fn drop_places(&mut self, places: &[u32]) {
        let mut places = places.iter().peekable();
        for firing in &mut self.firings {
            let mut end = firing.rows.start;
            for place in firing.rows.clone().filter(|&place| places.next_if_eq(&&(place as u32)).is_none()) {
                self.rows[end] = self.rows[place];
                end += 1;
            }
            firing.rows.end = end;
        }
    }
}
