//! A node's computed numbers, and the words that it keeps.

use super::Runner;
use super::rows::Rows;
use crate::base::ids::{NodeId, SiteId};
use crate::behavior::call::{Cause, Status};
use crate::load::{Amount, Word};
use crate::run::engine::{CallReason, RunsLeft, count_of};
use crate::run::executor::pool::Pooled;

impl<'a> Runner<'a> {
    /// What a scorer gives on each row, with the target in the scope of `seen_from`.
    pub(super) fn scores(
        &mut self,
        site: SiteId,
        seen_from: Option<NodeId>,
        rows: &[u16],
    ) -> Pooled<'a, f32> {
        self.invoke(site, rows, self.target_of(seen_from), CallReason::new(self.cause));
        self.pools.scores.drained(&mut self.scratch.caller.results.scores)
    }

    /// The rows that pass a test, which is given the ticks of a duration.
    #[inline]
    pub(super) fn filter_by_duration(
        &mut self,
        duration: Amount<u32>,
        seen_from: Option<NodeId>,
        rows: &[u16],
        mut wanted: impl FnMut(&Self, u16, u64) -> bool,
    ) -> Rows<'a> {
        match duration {
            Amount::Fixed(ticks) => self.pools.filter(rows, |row| wanted(self, row, ticks.into())),
            Amount::Computed(site) => {
                let scores = self.scores(site, seen_from, rows);
                let mut ticks = scores.iter().map(|&seconds| self.shared.env.ticks_of(seconds));
                self.pools.filter(rows, |row| wanted(self, row, ticks.next().unwrap_or_default().into()))
            }
        }
    }

    fn counts(&mut self, count: Amount<u32>, id: NodeId, rows: &[u16]) -> Pooled<'a, u32> {
        match count {
            Amount::Fixed(count) => self.pools.indices.filled(rows.iter().map(|_| count)),
            Amount::Computed(site) => {
                self.pools.indices.filled(self.scores(site, Some(id), rows).iter().copied().map(count_of))
            }
        }
    }

    /// A node's words, each with its index and its offset.
    pub(super) fn words(&self, id: NodeId) -> impl Iterator<Item = (usize, Word<'a>, u32)> + use<'a> {
        let (node, plan) = self.node(id);
        node.words()
            .zip((plan.layout.words..).step_by(size_of::<u64>()))
            .map(|((index, word), at)| (index, word, at))
    }

    /// It reads nothing there, since the bytes may be a sibling's memory, whose padding is undefined.
    pub(super) fn start_words(&mut self, id: NodeId, rows: &[u16]) {
        let ((node, _), env, mut values) = (self.node(id), self.shared.env, self.pools.hashes.take());
        for (_, word, at) in self.words(id) {
            values.clear();
            match word {
                Word::LastSeen(watched) => env.fingerprints(watched, self.first, rows, &mut values),
                Word::Due(site) => values
                    .extend(self.scores(site, Some(id), rows).iter().map(|&seconds| env.due_at(0, seconds))),
                Word::RunsLeft => {
                    let (times, retries) =
                        (self.counts(node.times, id, rows), self.counts(node.retry, id, rows));
                    values.extend(
                        times
                            .iter()
                            .zip(retries.iter())
                            .map(|(&times, &retries)| RunsLeft::new(times, retries).0),
                    );
                }
            }
            rows.iter().zip(values.iter()).for_each(|(&row, &value)| self.states.get(row).write(at, value));
        }
    }

    /// Starts a node again where it has runs left, and returns the other rows.
    pub(super) fn run_again(&mut self, id: NodeId, status: Status, rows: &[u16]) -> Rows<'a> {
        let ((node, plan), states) = (self.node(id), self.states);
        let (at, mut left) = (plan.layout.word(node, node.handlers.len()), self.pools.hashes.take());
        let (again, last) = self.pools.partition(rows, |row| {
            RunsLeft(states.get(row).read(at)).after(status).map(|after| left.push(after.0)).is_some()
        });
        self.cause = Cause::Repeat;
        self.restart(id, &again);
        again.iter().zip(left.iter()).for_each(|(&row, &left)| states.get(row).write(at, left));
        last
    }
}
