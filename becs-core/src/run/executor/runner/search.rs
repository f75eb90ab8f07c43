//! Conditions and finders over many rows. Each stage runs only on the rows that the last left undecided.

use std::ops::Range;

use hecs::Entity;

use super::Runner;
use super::calls::Targets;
use super::rows::{Pools, Rows};
use crate::base::ids::{MapId, NodeId, SiteId, StateTestId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{CallResult, CallTarget, Want};
use crate::load::Test;
use crate::run::engine::{CallReason, FastPaths};
use crate::run::executor::index::keep;
use crate::run::executor::map_state::MapState;
use crate::run::executor::plan::{Alias, NodeLayout, PlannedProgram};
use crate::run::executor::pool::Pooled;
use crate::storage::{ReadOnly, is_same_entity};

/// How many rows list all their candidates at once. It bounds the memory that a crowd can take.
pub const SEARCHERS: usize = 128;

/// A node's `target` and `when`.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub finder: SiteId,
    pub test: Option<&'a Test>,
    /// The finder's own target.
    pub outer: Targets<'static>,
}

/// Rows paired with targets. A row can appear several times.
pub struct Pairs<'a> {
    /// Each pair's position in the list that it was picked from.
    pub positions: Pooled<'a, u32>,
    pub rows: Rows<'a>,
    pub targets: Pooled<'a, Option<Entity>>,
}

impl<'a> Pairs<'a> {
    fn new(pools: &'a Pools) -> Self {
        Self { positions: pools.indices.take(), rows: pools.rows.take(), targets: pools.targets.take() }
    }

    #[inline]
    fn push(&mut self, position: usize, row: u16, target: Option<Entity>) {
        self.positions.push(position as u32);
        self.rows.push(row);
        self.targets.push(target);
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Keeps the pairs for which `keep`, given the pair's index and position, is true.
    #[inline]
    pub fn retain(&mut self, keep: impl FnMut(usize, usize) -> bool) {
        self.retain_from(0, keep);
    }

    /// The same, where those before `first` stay.
    #[inline(always)]
    pub fn retain_from(&mut self, first: usize, mut keep: impl FnMut(usize, usize) -> bool) {
        let (len, mut kept) = (self.len(), first);
        let (positions, rows, targets) =
            (&mut self.positions[..len], &mut self.rows[..len], &mut self.targets[..len]);
        for index in first..len {
            // It is never more. Saying so spares the checks of bounds.
            kept = kept.min(index);
            let pair = (positions[index], rows[index], targets[index]);
            (positions[kept], rows[kept], targets[kept]) = pair;
            kept += usize::from(keep(index, pair.0 as usize));
        }
        self.positions.truncate(kept);
        self.rows.truncate(kept);
        self.targets.truncate(kept);
    }
}

/// Whether any of these maps has a node of this name active. `recent` remembers each position's last map, with
/// its nodes of that name, so that a batch of like rows looks them up once.
fn is_in<'a>(
    planned: PlannedProgram<'a>,
    maps: impl Iterator<Item = MapState<'a, ReadOnly>>,
    name: Symbol,
    recent: &mut [Option<(MapId, &'a [Alias])>; 16],
) -> bool {
    maps.zip((0..recent.len()).cycle()).any(|(state, position)| {
        let (map, recent) = (state.header().map(), &mut recent[position]);
        let named = match *recent {
            Some((known, named)) if known == map => named,
            _ => recent.insert((map, planned.named(map, name))).1,
        };
        named.iter().any(|&(_, node)| state.is_active(planned.plan.node(node)))
    })
}

impl<'a> Runner<'a> {
    /// The search of a node whose parent is active, if it has a finder.
    #[inline]
    pub(super) fn search(&self, id: NodeId) -> Option<Search<'a>> {
        let (node, _) = self.node(id);
        Some(Search { finder: node.finder?, test: node.when.as_ref(), outer: self.target_of(node.parent) })
    }

    /// Every row, with its target.
    pub(super) fn pairs(&mut self, rows: &[u16], targets: Targets<'_>) -> Pairs<'a> {
        let mut pairs = Pairs::new(self.pools);
        pairs.positions.extend(0..rows.len() as u32);
        pairs.rows.extend_from_slice(rows);
        self.list_targets(targets, rows, &mut pairs.targets);
        pairs
    }

    /// The rows of which a condition holds.
    #[inline]
    pub(super) fn passing(&mut self, test: &Test, rows: &[u16], targets: Targets<'_>) -> Rows<'a> {
        let answers = self.holds(test, rows, targets);
        self.pools.marked(rows, &answers)
    }

    fn holds(&mut self, test: &Test, rows: &[u16], targets: Targets<'_>) -> Pooled<'a, CallResult> {
        match *test {
            _ if rows.is_empty() => self.pools.answers.take(),
            Test::Call(site) => {
                self.invoke(site, rows, targets, CallReason::new(self.cause));
                self.pools.answers.drained(&mut self.scratch.caller.results.answers)
            }
            Test::Not(ref test) => {
                let mut answers = self.holds(test, rows, targets);
                answers.iter_mut().for_each(|answer| *answer = CallResult::from(*answer == CallResult::No));
                answers
            }
            Test::All(ref tests) => self.ask_until(false, tests, rows, targets),
            Test::Any(ref tests) => self.ask_until(true, tests, rows, targets),
            Test::InState { node, of_target, id } => {
                self.in_state(node, id, rows, of_target.then_some(targets))
            }
        }
    }

    /// Asks in turn until one gives the decisive answer.
    fn ask_until(
        &mut self,
        decisive: bool,
        tests: &[Test],
        rows: &[u16],
        targets: Targets<'_>,
    ) -> Pooled<'a, CallResult> {
        let mut answers = self.pools.answers.filled(rows.iter().map(|_| decisive.into()));
        let mut open = self.pairs(rows, targets);
        tests.iter().for_each(|test| self.keep_where(&mut open, test, !decisive));
        open.positions.iter().for_each(|&position| answers[position as usize] = (!decisive).into());
        answers
    }

    /// Whether each row has a node of this name active, or its target had when the phase began.
    fn in_state(
        &mut self,
        name: Symbol,
        id: StateTestId,
        rows: &[u16],
        of: Option<Targets<'_>>,
    ) -> Pooled<'a, CallResult> {
        let (shared, layouts, mut recent) = (self.shared, self.states.layouts, [None; 16]);
        let (mut answers, mut targets) = (self.pools.answers.take(), self.pools.targets.take());
        if of.is_none() && self.states.have_one_map() && !self.is_traced() {
            let (planned, asker) = (self.planned, self.planned.program.state_tests[id.index()].0);
            if let [(_, only)] = *planned.named(planned.program.node(asker).map, name) {
                let NodeLayout { slot, code, .. } = planned.plan.node(only).layout;
                self.scratch.fast_paths |= FastPaths::STATE_BY_SLOT;
                self.states.read_slots(rows, slot, &mut answers, |value| (value.code() == code).into());
                return answers;
            }
        }
        self.list_targets(of.unwrap_or(Targets::None), rows, &mut targets);
        for (&row, &target) in rows.iter().zip(targets.iter()) {
            let first = match of {
                None => Some(self.states.at(0).get(row).read_only()),
                Some(_) => target.and_then(|target| {
                    let (row, table) = shared.env.frame.view.column_index(false).find(target)?;
                    let theirs = shared.state_refs(table)?[row.index as usize];
                    theirs.maps(shared.records_at_start(), layouts).next()
                }),
            };
            let answer =
                first.is_some_and(|first| is_in(self.planned, first.onwards(layouts), name, &mut recent));
            let row = self.row(row);
            self.scratch.caller.note_in_state(shared.env, row, id, target, answer);
            answers.push(answer.into());
        }
        answers
    }

    pub(super) fn keep_where(&mut self, pairs: &mut Pairs<'_>, test: &Test, answer: bool) {
        let answers = self.holds(test, &pairs.rows, Targets::Listed(&pairs.targets));
        pairs.retain(|index, _| answers[index] == answer.into());
    }

    /// Each row's candidates, in order, with the row's position.
    fn candidates(&mut self, search: Search<'_>, rows: &[u16], want: Want) -> Pooled<'a, (u32, Entity)> {
        self.invoke(search.finder, rows, search.outer, CallReason { want, ..CallReason::new(self.cause) });
        self.pools.found.drained(&mut self.scratch.caller.outbox().found)
    }

    /// The wanted candidates that pass the test.
    pub(super) fn passing_candidates(&mut self, search: Search<'_>, rows: &[u16], want: Want) -> Pairs<'a> {
        let (found, mut pairs) = (self.candidates(search, rows, want), Pairs::new(self.pools));
        pairs.positions.extend(found.iter().map(|&(position, _)| position));
        pairs.rows.extend(found.iter().map(|&(position, _)| rows[position as usize]));
        pairs.targets.extend(found.iter().map(|&(_, entity)| Some(entity)));
        if let Some(test) = search.test {
            self.keep_where(&mut pairs, test, true);
        }
        pairs
    }

    /// The rows whose target is still a candidate that passes.
    pub(super) fn keeping_target(&mut self, search: Search<'_>, rows: &[u16], held: Targets<'_>) -> Rows<'a> {
        let function = self.planned.program.site(search.finder).function;
        if search.test.is_none()
            && !self.is_traced()
            && self.shared.env.setup.registry.function_info(function).kernel.picks()
        {
            return self.picking_again(search, rows, held);
        }
        let mut sought = std::mem::take(&mut self.scratch.caller.inputs.sought);
        self.find_targets(held, rows, &mut sought, CallTarget::living);
        self.scratch.caller.inputs.sought = sought;
        if search.test.is_some() {
            return self.passing_candidates(search, rows, Want::Sought).rows;
        }
        let found = self.candidates(search, rows, Want::Sought);
        match found.len() == rows.len() {
            true => self.pools.rows.copied(rows),
            false => self.pools.rows.filled(found.iter().map(|&(position, _)| rows[position as usize])),
        }
    }

    /// The same, for a finder that returns one entity: a comparison of its answers with the targets held.
    fn picking_again(&mut self, search: Search<'_>, rows: &[u16], held: Targets<'_>) -> Rows<'a> {
        self.invoke(
            search.finder,
            rows,
            search.outer,
            CallReason { want: Want::Returned, ..CallReason::new(self.cause) },
        );
        let (pools, mut picks) =
            (self.pools, self.pools.picks.drained(&mut self.scratch.caller.results.picks));
        picks.resize(rows.len(), Entity::DANGLING);
        let is_kept = |(pick, held): (&Entity, &CallTarget)| {
            is_same_entity(*pick, held.entity_or_dangling) & held.is_alive()
        };
        if self.all_targets(held, rows).is_some_and(|all| picks.iter().zip(all).all(is_kept)) {
            return pools.rows.copied(rows);
        }
        let mut targets = pools.call_targets.take();
        self.find_targets(held, rows, &mut targets, |target| target);
        let mut kept = pools.rows.take();
        keep(rows, &mut kept, |at, _| is_kept((&picks[at], &targets[at])));
        kept
    }

    pub(super) fn for_passing(
        &mut self,
        search: Search<'_>,
        rows: &[u16],
        mut work: impl FnMut(&mut Self, &Pairs<'_>),
    ) {
        for rows in rows.chunks(SEARCHERS) {
            let pairs = self.passing_candidates(search, rows, Want::All);
            if pairs.len() > 0 {
                work(self, &pairs);
            }
        }
    }

    /// Each row's first candidate that passes.
    pub(super) fn first_passing(&mut self, search: Search<'_>, rows: &[u16]) -> Pooled<'a, Option<Entity>> {
        let mut first = self.pools.targets.filled(rows.iter().map(|_| None));
        let Some(test) = search.test else {
            let found = self.candidates(search, rows, Want::First);
            found.iter().for_each(|&(position, entity)| first[position as usize] = Some(entity));
            return first;
        };
        // The first candidate usually passes, so a crowd is listed only as far as it must be. A trace shows all.
        let start = if self.is_traced() { u32::MAX } else { 1 };
        for (rows, first) in rows.chunks(SEARCHERS).zip(first.chunks_mut(SEARCHERS)) {
            let (mut open, mut places) = (self.pairs(rows, Targets::None), 0..start);
            while open.len() > 0 && !places.is_empty() {
                self.try_places(search, test, &mut open, places.clone(), first);
                places = places.end..places.end.saturating_mul(8);
            }
        }
        first
    }

    /// Tries the candidates at these places of each open row's list. Rows that may have more to try stay open.
    fn try_places(
        &mut self,
        search: Search<'_>,
        test: &Test,
        open: &mut Pairs<'_>,
        places: Range<u32>,
        first: &mut [Option<Entity>],
    ) {
        let want = match places.end {
            1 => Want::First,
            u32::MAX => Want::All,
            count => Want::Few(count),
        };
        let found = self.candidates(search, &open.rows, want);
        let mut may_have_more = [false; SEARCHERS];
        // Each row tries one candidate a round. Positions are those in `found`.
        let (mut trying, mut start) = (Pairs::new(self.pools), 0);
        for list in found.chunk_by(|one, other| one.0 == other.0) {
            if let Some(&(row, entity)) = list.get(places.start as usize) {
                trying.push(start + places.start as usize, open.rows[row as usize], Some(entity));
                may_have_more[row as usize] = list.len() == places.end as usize;
            }
            start += list.len();
        }
        while trying.len() > 0 {
            let answers = self.holds(test, &trying.rows, Targets::Listed(&trying.targets));
            for (&answer, tried) in answers.iter().zip(trying.positions.iter()) {
                let (row, entity) = found[*tried as usize];
                if answer == CallResult::Yes {
                    first[open.positions[row as usize] as usize] = Some(entity);
                }
            }
            let is_last = |tried: usize| found.get(tried + 1).is_none_or(|next| next.0 != found[tried].0);
            trying.retain(|index, tried| answers[index] == CallResult::No && !is_last(tried));
            for (tried, target) in trying.positions.iter_mut().zip(trying.targets.iter_mut()) {
                *tried += 1;
                *target = Some(found[*tried as usize].1);
            }
        }
        open.retain(|row, position| may_have_more[row] && first[position].is_none());
    }
}
