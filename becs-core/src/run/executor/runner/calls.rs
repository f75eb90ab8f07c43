//! Calling a function on many rows, with what it needs besides their columns.

use hecs::Entity;

use super::{Runner, Scratch};
use crate::base::ids::{NodeId, SiteId};
use crate::behavior::call::{
    CallInputs, CallResult, CallTarget, Cause, DecideStep, Inputs, Job, Needs, Phase, Status,
};
use crate::load::{ListStep, Test};
use crate::run::engine::{CallReason, FastPaths, JobList};
use crate::run::executor::index::Index;
use crate::run::executor::plan::SetId;

/// The targets of some calls.
#[derive(Clone, Copy)]
pub enum Targets<'t> {
    None,
    /// In the row's state, at this offset.
    Held(u32),
    /// In the thread's `staged`, by row.
    Staged,
    /// One for each call.
    Listed(&'t [Option<Entity>]),
}

impl Runner<'_> {
    /// The one target in the scope of an active node, or of one that has just exited. Under `each` there is none.
    #[inline]
    pub(super) fn target_of(&self, id: Option<NodeId>) -> Targets<'static> {
        let scope = id.and_then(|id| self.node(id).0.scope).map(|scope| self.node(scope));
        scope
            .filter(|(node, _)| !node.each)
            .map_or(Targets::None, |(_, plan)| Targets::Held(plan.layout.target))
    }

    /// Appends each row's target.
    pub(super) fn list_targets(&self, targets: Targets<'_>, rows: &[u16], out: &mut Vec<Option<Entity>>) {
        let (states, staged) = (self.states, &self.scratch.staged[..]);
        match targets {
            Targets::None => out.resize(out.len() + rows.len(), None),
            Targets::Held(at) => states.read_all(rows, out, move |state| state.read(at)),
            Targets::Staged => out.extend(rows.iter().map(|&row| staged[usize::from(row)])),
            Targets::Listed(targets) => out.extend_from_slice(targets),
        }
    }

    /// The rows' targets, if the rows are all of the chunk's, in order, and it has kept all their targets.
    #[inline]
    pub(super) fn all_targets(&mut self, targets: Targets<'_>, rows: &[u16]) -> Option<&[CallTarget]> {
        let is_whole = rows.len() == self.len as usize && matches!(targets, Targets::Held(_));
        let is_in_order =
            || rows.iter().enumerate().fold(0, |differs, (at, row)| differs | (at as u16 ^ row)) == 0;
        let all = (is_whole && is_in_order())
            .then(|| kept_targets(self.index, self.states.position, targets, rows.len()))??;
        self.scratch.fast_paths |= FastPaths::TARGETS_LENT;
        Some(all)
    }

    /// Appends what `read` makes of each row's target and where that is.
    #[inline]
    pub(super) fn find_targets<T>(
        &mut self,
        targets: Targets<'_>,
        rows: &[u16],
        out: &mut Vec<T>,
        read: impl Fn(CallTarget) -> T,
    ) {
        let (states, view) = (self.states, self.shared.env.frame.view);
        if let Some(all) = self.all_targets(targets, rows) {
            return out.extend(all.iter().copied().map(read));
        }
        if let Targets::Held(at) = targets
            && let Some(kept) =
                self.index.targets.column((states.position, at), rows.len(), self.len as usize)
        {
            self.scratch.fast_paths |= FastPaths::TARGETS_KEPT;
            return kept.list(rows, out, |row| CallTarget::find(states.get(row).read(at), view), read);
        }
        let mut entities = self.pools.targets.take();
        self.list_targets(targets, rows, &mut entities);
        out.extend(entities.iter().map(move |&entity| read(CallTarget::find(entity, view))));
    }

    /// Appends what a site's calls ask for besides their columns. An input that is left out reads as its default.
    #[inline]
    fn gather(&mut self, site: SiteId, rows: &[u16], targets: Targets<'_>, inputs: &mut CallInputs) {
        let (needs, each_row) = (self.planned.program.site(site).needs, rows.iter().copied());
        if needs.intersects(Needs::TARGET | Needs::RANDOM) && !matches!(targets, Targets::None) {
            self.find_targets(targets, rows, &mut inputs.targets, |target| target);
        }
        let (inboxes, is_event) = (&self.scratch.inboxes, matches!(self.cause, Cause::Event(_)));
        if needs.contains(Needs::RANDOM)
            && matches!(self.shared.env.frame.phase, Phase::Decide | Phase::Commit)
        {
            let steps = &self.scratch.steps[..];
            inputs.steps.extend(each_row.clone().map(|row| DecideStep {
                count: steps[usize::from(row)],
                event: if is_event { inboxes.event_position(row) } else { 0 },
            }));
        }
        if needs.contains(Needs::EVENT) && is_event {
            inputs.events.extend(each_row.map(|row| *inboxes.event(self.shared.stimuli, row)));
        }
        if needs.contains(Needs::MEMORY)
            && let Some((offset, _)) = self.planned.plan.site(site).memory
        {
            self.states.read_all(rows, &mut inputs.memory, move |state| state.at + offset as usize);
        }
    }

    #[inline]
    pub(super) fn gather_for_caller(&mut self, site: SiteId, rows: &[u16], targets: Targets<'_>) {
        let asked = Needs::TARGET | Needs::RANDOM | Needs::EVENT | Needs::MEMORY;
        if self.planned.program.site(site).needs.intersects(asked) {
            let mut inputs = std::mem::take(&mut self.scratch.caller.inputs);
            self.gather(site, rows, targets, &mut inputs);
            self.scratch.caller.inputs = inputs;
        }
    }

    /// Calls a function now. The results are left in the thread's caller.
    pub(super) fn invoke(&mut self, site: SiteId, rows: &[u16], targets: Targets<'_>, reason: CallReason) {
        let is_lent = self.all_targets(targets, rows).is_some();
        self.gather_for_caller(site, rows, if is_lent { Targets::None } else { targets });
        let Scratch { caller, jobs, .. } = &mut *self.scratch;
        jobs.clear();
        match Job::listed(site, self.first, 0, rows.len() as u32) {
            // Even a call on no rows must clear the results.
            job @ Job { len: 0, .. } => jobs.push(job),
            job if self.planned.plan.site(site).gains_by_runs => job.split(rows, jobs),
            job => jobs.push(job.unlisted_if_consecutive(rows)),
        }
        let kept =
            is_lent.then(|| kept_targets(self.index, self.states.position, targets, rows.len())).flatten();
        let (records, lent) =
            (self.shared.records.get(), &Inputs { targets: kept.unwrap_or_default(), ..Inputs::default() });
        caller.call_with(self.shared.env, JobList { jobs, offsets: rows, records, lent }, reason);
    }

    fn defer(&mut self, site: SiteId, rows: &[u16], targets: Targets<'_>, reason: CallReason) {
        let mut deferred = std::mem::take(&mut self.scratch.deferred);
        let (shared, first) = (self.shared, self.first);
        let gather = |inputs: &mut CallInputs| self.gather(site, rows, targets, inputs);
        deferred.push(shared, site, first, rows, reason, gather);
        self.scratch.deferred = deferred;
    }

    /// Calls a behavior now or queues it. Returns whether the caller's results are its.
    fn call(&mut self, id: SiteId, rows: &[u16], status: Status) -> bool {
        let (site, reason) =
            (self.planned.program.site(id), CallReason { status, ..CallReason::new(self.cause) });
        let call = |runner: &mut Self, rows: &[u16], targets: Targets<'_>| match site.serial {
            true => runner.defer(id, rows, targets, reason),
            false => runner.invoke(id, rows, targets, reason),
        };
        let scope = self.node(site.node).0.scope;
        let each = scope.filter(|&scope| self.node(scope).0.each && site.needs.contains(Needs::TARGET));
        match each.and_then(|scope| self.search(scope)) {
            Some(search) => self.for_passing(search, rows, |runner, pairs| {
                call(runner, &pairs.rows, Targets::Listed(&pairs.targets));
            }),
            None => call(self, rows, self.target_of(scope)),
        }
        !site.serial && each.is_none()
    }

    /// Runs one of a node's lists that run once.
    #[inline]
    pub(super) fn call_all(&mut self, id: NodeId, steps: &[ListStep], rows: &[u16], status: Status) {
        for step in steps {
            match step {
                ListStep::Call(site) => {
                    self.call(*site, rows, status);
                    self.collect_raised();
                }
                ListStep::If(branches) => self.branch(id, branches, rows, status),
            }
        }
    }

    fn branch(
        &mut self,
        id: NodeId,
        (test, then, otherwise): &(Test, Vec<ListStep>, Vec<ListStep>),
        rows: &[u16],
        status: Status,
    ) {
        let passing = self.passing(test, rows, self.target_of(Some(id)));
        for (steps, rows) in [(otherwise, self.pools.without(rows, &passing)), (then, passing)] {
            if !rows.is_empty() {
                self.call_all(id, steps, &rows, status);
            }
        }
    }

    /// Runs a per-tick call on one of its node's sets.
    pub fn update(&mut self, position: u32, set: SetId, site: SiteId) {
        self.go_to(position);
        let (id, plan) = (self.planned.program.site(site).node, self.planned.plan.site(site));
        let rows = self.members(id, set);
        if self.call(site, &rows, Status::Running)
            && let Some(at) = plan.status
            && any_finished(&self.scratch.caller.results.answers)
        {
            let (answers, mut finished) = (&self.scratch.caller.results.answers, self.pools.rows.take());
            for (&row, answer) in rows.iter().zip(answers).filter(|(_, answer)| **answer != CallResult::No) {
                self.states.get(row).set_call_status(at, answer.status());
                finished.push(row);
            }
            self.leave(id, plan.waiting, &finished);
            self.join(id, self.node(id).1.sets.finishing, &finished);
        }
    }
}

#[inline]
fn kept_targets<'i>(
    index: &'i Index,
    position: u32,
    targets: Targets<'_>,
    rows: usize,
) -> Option<&'i [CallTarget]> {
    let Targets::Held(at) = targets else { return None };
    index.targets.all((position, at), rows)
}

/// Without an early exit, so that it vectorises.
#[inline]
fn any_finished(answers: &[CallResult]) -> bool {
    answers.iter().fold(0, |any, &answer| any | answer as u8) != 0
}
