//! Conditions and finders over many rows. Each stage runs only on the rows that the last left undecided.

use std::ops::Range;

use hecs::Entity;

use super::Mind;
use super::lane::Pools;
use super::runner::{Runner, Targets};
use super::step::{Check, Search};
use crate::behavior::{Cause, Mark, Want};
use crate::engine::Why;
use crate::symbol::Symbol;

/// How many rows list all their candidates at once. It bounds the memory that a crowd can take.
pub const SEARCHERS: usize = 128;

/// Rows paired with targets. A row can appear several times.
pub struct Pairs {
    /// Each pair's position in the list that it was picked from.
    pub positions: Vec<u32>,
    pub offsets: Vec<u16>,
    pub targets: Vec<Option<Entity>>,
}

impl Pairs {
    pub fn new(pools: &mut Pools) -> Self {
        Self { positions: pools.indices.take(), offsets: pools.offsets.take(), targets: pools.targets.take() }
    }

    pub fn recycle(self, pools: &mut Pools) {
        pools.indices.give(self.positions);
        pools.offsets.give(self.offsets);
        pools.targets.give(self.targets);
    }

    #[inline]
    pub fn push(&mut self, position: usize, offset: u16, target: Option<Entity>) {
        self.positions.push(position as u32);
        self.offsets.push(offset);
        self.targets.push(target);
    }

    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    /// Keeps the pairs for which `keep`, given the pair's index and position, is true.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, usize) -> bool) {
        let (len, mut kept) = (self.len(), 0);
        let (positions, offsets, targets) =
            (&mut self.positions[..len], &mut self.offsets[..len], &mut self.targets[..len]);
        for index in 0..len {
            let pair = (positions[index], offsets[index], targets[index]);
            (positions[kept], offsets[kept], targets[kept]) = pair;
            kept += usize::from(keep(index, pair.0 as usize));
        }
        self.positions.truncate(kept);
        self.offsets.truncate(kept);
        self.targets.truncate(kept);
    }
}

impl Runner<'_> {
    /// Every row, with its target.
    pub fn pairs(&mut self, offsets: &[u16], targets: Targets<'_>) -> Pairs {
        let mut pairs = Pairs::new(&mut self.lane.pools);
        pairs.positions.extend(0..offsets.len() as u32);
        pairs.offsets.extend_from_slice(offsets);
        self.targets(targets, offsets, &mut pairs.targets);
        pairs
    }

    pub fn holds(&mut self, check: &Check, offsets: &[u16], targets: Targets<'_>, cause: Cause) -> Vec<Mark> {
        let mut marks = self.lane.pools.marks.take();
        match *check {
            _ if offsets.is_empty() => {}
            Check::Call(site) => {
                self.invoke(site, offsets, targets, None, Why::new(cause));
                std::mem::swap(&mut marks, &mut self.lane.caller.results.marks);
            }
            Check::Not(ref check) => {
                let inner = self.holds(check, offsets, targets, cause);
                marks.extend(inner.iter().map(|&mark| Mark::from(mark == Mark::No)));
                self.lane.pools.marks.give(inner);
            }
            Check::Until(decisive, ref checks) => {
                marks.resize(offsets.len(), decisive.into());
                let mut open = self.pairs(offsets, targets);
                checks.iter().for_each(|check| self.keep_where(&mut open, check, !decisive, cause));
                open.positions.iter().for_each(|&position| marks[position as usize] = (!decisive).into());
                open.recycle(&mut self.lane.pools);
            }
            Check::InState { node, id, known } => {
                for (position, &offset) in offsets.iter().enumerate() {
                    let target = known.is_none().then(|| self.target(targets, position, offset)).flatten();
                    let (row, answer) =
                        (self.row(offset), known.unwrap_or_else(|| self.was_in(target, node)));
                    self.lane.caller.note_in_state(self.shared.env, row, id, target, answer);
                    marks.push(answer.into());
                }
            }
        }
        marks
    }

    /// Whether an entity had a node of this name active when the phase began.
    fn was_in(&self, entity: Option<Entity>, node: Symbol) -> bool {
        let view = self.shared.env.frame.view;
        let row = entity.and_then(|entity| view.locate(entity));
        let mind = row.and_then(|row| {
            Some(view.before(row.archetype).column::<Mind>(self.shared.mind)?.get(row.index))
        });
        mind.is_some_and(|mind| self.shared.graph.config(mind.config).summary.names.contains(&node))
    }

    pub fn keep_where(&mut self, pairs: &mut Pairs, check: &Check, answer: bool, cause: Cause) {
        let marks = self.holds(check, &pairs.offsets, Targets::Listed(&pairs.targets), cause);
        pairs.retain(|index, _| marks[index] == answer.into());
        self.lane.pools.marks.give(marks);
    }

    /// Each row's candidates, in order, with the row's position.
    fn candidates(
        &mut self,
        search: &Search,
        offsets: &[u16],
        want: Want,
        cause: Cause,
    ) -> Vec<(u32, Entity)> {
        self.invoke(
            search.finder,
            offsets,
            Targets::Aimed(search.outer),
            None,
            Why { want, ..Why::new(cause) },
        );
        std::mem::replace(&mut self.lane.caller.outbox().found, self.lane.pools.found.take())
    }

    /// The wanted candidates that pass the check.
    pub fn passing(&mut self, search: &Search, offsets: &[u16], want: Want, cause: Cause) -> Pairs {
        let (found, mut pairs) =
            (self.candidates(search, offsets, want, cause), Pairs::new(&mut self.lane.pools));
        pairs.positions.extend(found.iter().map(|&(position, _)| position));
        pairs.offsets.extend(found.iter().map(|&(position, _)| offsets[position as usize]));
        pairs.targets.extend(found.iter().map(|&(_, entity)| Some(entity)));
        self.lane.pools.found.give(found);
        if let Some(check) = &search.check {
            self.keep_where(&mut pairs, check, true, cause);
        }
        pairs
    }

    /// Marks the rows whose sought candidate is still one that passes.
    pub fn mark_sought(&mut self, search: &Search, offsets: &[u16], cause: Cause, marks: &mut [Mark]) {
        if search.check.is_some() {
            let pairs = self.passing(search, offsets, Want::Sought, cause);
            pairs.positions.iter().for_each(|&position| marks[position as usize] = Mark::Yes);
            return pairs.recycle(&mut self.lane.pools);
        }
        let found = self.candidates(search, offsets, Want::Sought, cause);
        found.iter().for_each(|&(position, _)| marks[position as usize] = Mark::Yes);
        self.lane.pools.found.give(found);
    }

    pub fn for_passing(
        &mut self,
        search: &Search,
        offsets: &[u16],
        cause: Cause,
        mut work: impl FnMut(&mut Self, &Pairs),
    ) {
        for offsets in offsets.chunks(SEARCHERS) {
            let pairs = self.passing(search, offsets, Want::All, cause);
            if pairs.len() > 0 {
                work(self, &pairs);
            }
            pairs.recycle(&mut self.lane.pools);
        }
    }

    /// Each row's first candidate that passes.
    pub fn first_passing(&mut self, search: &Search, offsets: &[u16], cause: Cause) -> Vec<Option<Entity>> {
        let mut first = self.lane.pools.targets.filled(offsets.iter().map(|_| None));
        let Some(check) = &search.check else {
            let found = self.candidates(search, offsets, Want::First, cause);
            found.iter().for_each(|&(position, entity)| first[position as usize] = Some(entity));
            self.lane.pools.found.give(found);
            return first;
        };
        // The first candidate usually passes, so a crowd is listed only as far as it must be. A trace shows all.
        let start = if self.shared.env.setup.trace.is_some() { u32::MAX } else { 1 };
        for (offsets, first) in offsets.chunks(SEARCHERS).zip(first.chunks_mut(SEARCHERS)) {
            let (mut open, mut places) = (self.pairs(offsets, Targets::Aimed(search.outer)), 0..start);
            while open.len() > 0 && !places.is_empty() {
                self.try_places(search, check, &mut open, places.clone(), cause, first);
                places = places.end..places.end.saturating_mul(8);
            }
            open.recycle(&mut self.lane.pools);
        }
        first
    }

    /// Tries the candidates at these places of each open row's list. Rows that may have more to try stay open.
    fn try_places(
        &mut self,
        search: &Search,
        check: &Check,
        open: &mut Pairs,
        places: Range<u32>,
        cause: Cause,
        first: &mut [Option<Entity>],
    ) {
        let want = match places.end {
            1 => Want::First,
            u32::MAX => Want::All,
            count => Want::Few(count),
        };
        let found = self.candidates(search, &open.offsets, want, cause);
        let mut may_have_more = [false; SEARCHERS];
        // Each row tries one candidate a round. Positions are those in `found`.
        let (mut trying, mut start) = (Pairs::new(&mut self.lane.pools), 0);
        for list in found.chunk_by(|one, other| one.0 == other.0) {
            if let Some(&(row, entity)) = list.get(places.start as usize) {
                trying.push(start + places.start as usize, open.offsets[row as usize], Some(entity));
                may_have_more[row as usize] = list.len() == places.end as usize;
            }
            start += list.len();
        }
        while trying.len() > 0 {
            let marks = self.holds(check, &trying.offsets, Targets::Listed(&trying.targets), cause);
            for (&mark, tried) in marks.iter().zip(&trying.positions) {
                let (row, entity) = found[*tried as usize];
                if mark == Mark::Yes {
                    first[open.positions[row as usize] as usize] = Some(entity);
                }
            }
            let is_last = |tried: usize| found.get(tried + 1).is_none_or(|next| next.0 != found[tried].0);
            trying.retain(|index, tried| marks[index] == Mark::No && !is_last(tried));
            for (tried, target) in trying.positions.iter_mut().zip(&mut trying.targets) {
                *tried += 1;
                *target = Some(found[*tried as usize].1);
            }
            self.lane.pools.marks.give(marks);
        }
        open.retain(|row, position| may_have_more[row] && first[position].is_none());
        trying.recycle(&mut self.lane.pools);
        self.lane.pools.found.give(found);
    }
}
