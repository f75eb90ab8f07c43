//! Scoring the children of `utility` for many rows, one consideration at a time.

use hecs::Entity;

use super::Runner;
use super::calls::Targets;
use super::choices::Current;
use super::search::{Pairs, SEARCHERS};
use crate::base::ids::NodeId;
use crate::behavior::call::{Needs, Want};
use crate::load::Factor;
use crate::run::engine::{Bar, CallReason, NEVER, TraceEvent};
use crate::run::executor::pool::Pooled;

/// What a row chooses: one of these, or `FIRST_CHILD` plus a child's position.
const NOBODY: u32 = 0;
const INCUMBENT: u32 = 1;
const FIRST_CHILD: u32 = 2;

/// A row's best option so far.
#[derive(Clone, Copy)]
pub struct BestOption {
    score: f32,
    answer: u32,
    target: Option<Entity>,
}

impl BestOption {
    const NOTHING: Self = Self { score: 0.0, answer: NOBODY, target: None };

    /// Ties go to the incumbent, then to written order, then to the lowest entity; and answers sort that way.
    fn beats(self, other: Self) -> bool {
        self.score > other.score
            || (self.score == other.score && (self.answer, self.target) < (other.answer, other.target))
    }
}

/// No factor exceeds 1, so a product that has fallen behind cannot win.
#[inline]
fn can_win(score: f32, best: &BestOption) -> bool {
    (score > 0.0) & (score >= best.score)
}

/// A function of its own, so that the compiler knows that no list is another.
#[inline(never)]
fn drop_losers(pairs: &mut Pairs<'_>, scores: &mut [f32], best: &[BestOption]) {
    let can_win = |(&score, &position): (&f32, &u32)| can_win(score, &best[position as usize]);
    let Some(first) = scores.iter().zip(pairs.positions.iter()).position(|pair| !can_win(pair)) else {
        return;
    };
    let (scores, mut kept) = (&mut scores[..pairs.len()], first);
    pairs.retain_from(first, |index, position| {
        let score = scores[index];
        scores[kept.min(index)] = score;
        let is_kept = can_win((&score, &(position as u32)));
        kept += usize::from(is_kept);
        is_kept
    });
}

/// A child that may be chosen.
#[derive(Clone, Copy)]
struct ScoredChild {
    node: NodeId,
    answer: u32,
    /// For the present child: what its present target's score is multiplied by.
    inertia: Option<f32>,
}

impl<'a> Runner<'a> {
    pub(super) fn best_option(&mut self, id: NodeId, current: Option<Current>, rows: &[u16]) {
        let (node, _) = self.node(id);
        let is_current = |child| current.is_some_and(|current| current.node == child);
        if self.is_traced() {
            for &child in &node.children {
                match current.filter(|_| is_current(child)).and_then(|current| current.bar) {
                    Some(bar) => self.note(child, rows, || TraceEvent::Barred(bar)),
                    None => {
                        _ = self
                            .switched_off(child, rows)
                            .map(|off| self.note(child, &off, || TraceEvent::Barred(Bar::SwitchedOff)))
                    }
                }
            }
        }
        let entrants = (FIRST_CHILD..).zip(&node.children).map(|(answer, &node)| ScoredChild {
            node,
            answer,
            inertia: None,
        });
        let incumbent = current.filter(|current| current.bar.is_none()).and_then(|current| {
            let inertia = Some(if current.is_spent { 1.0 } else { node.inertia });
            entrants
                .clone()
                .find(|entrant| is_current(entrant.node))
                .map(|entrant| ScoredChild { inertia, ..entrant })
        });
        let mut best = self.pools.standings.filled(rows.iter().map(|_| BestOption::NOTHING));
        // The incumbent is the likeliest winner, so scoring it first lets the others stop soonest.
        for entrant in incumbent.into_iter().chain(entrants.filter(|entrant| !is_current(entrant.node))) {
            let chunk = if self.node(entrant.node).0.holds_target() { SEARCHERS } else { rows.len() };
            for (rows, best) in rows.chunks(chunk).zip(best.chunks_mut(chunk)) {
                let pairs = self.contenders(entrant, rows, best);
                self.score(entrant, pairs, best);
            }
        }

        let mut answers = best.iter().map(|best| best.answer);
        for (answer, winners) in self.pools.split(rows, |_| answers.next().unwrap_or(NOBODY)).iter() {
            let child = answer.checked_sub(FIRST_CHILD).map(|index| node.children[index as usize]);
            let mut found = self.scratch.found.open();
            if let Some(child) = child.filter(|&child| self.node(child).0.holds_target()) {
                let targets = best.iter().filter(|best| best.answer == answer).map(|best| best.target);
                self.scratch.found.add(&mut found, child, winners, targets);
            }
            match current {
                Some(current) if answer == INCUMBENT => self.keep(current, winners),
                _ => self.replace(current, child, winners, found),
            }
        }
    }

    /// The rows that may choose the entrant, each with the targets to score it for.
    fn contenders(&mut self, entrant: ScoredChild, rows: &[u16], best: &[BestOption]) -> Pairs<'a> {
        let (id, (node, _), is_traced) = (entrant.node, self.node(entrant.node), self.is_traced());
        let ceiling = node.utility_weight() * entrant.inertia.map_or(1.0, |inertia| inertia.max(1.0));
        let mut open =
            self.pairs(rows, if node.finder.is_some() { Targets::None } else { self.target_of(Some(id)) });
        if let Some(off) = self.switched_off(id, rows) {
            let mut off = off.iter().peekable();
            open.retain(|_, position| off.next_if_eq(&&rows[position]).is_none());
        }
        if entrant.inertia.is_none()
            && let Some(cool) = self.cooled_down(id, &open.rows)
        {
            let mut cool = cool.iter().peekable();
            open.retain(|_, position| cool.next_if_eq(&&rows[position]).is_some());
        }
        // A trace wants every search and every score.
        if !is_traced && !best.iter().fold(true, |all, best| all & can_win(ceiling, best)) {
            open.retain(|_, position| can_win(ceiling, &best[position]));
        }
        // The incumbent has no score to beat yet.
        if entrant.inertia.is_none() && !is_traced && node.finder.is_some() {
            self.spare_searches(id, ceiling, &mut open, best);
        }
        match self.search(id) {
            _ if open.len() == 0 => {}
            None => node.when.iter().for_each(|test| self.keep_where(&mut open, test, true)),
            // Under `each` it is scored for itself, if any candidate passes.
            Some(search) if node.each => {
                let found = self.first_passing(search, &open.rows);
                open.retain(|index, _| found[index].is_some());
            }
            Some(search) => {
                let mut pairs = self.passing_candidates(search, &open.rows, Want::All);
                pairs
                    .positions
                    .iter_mut()
                    .for_each(|position| *position = open.positions[*position as usize]);
                // Changing target would start the cooldown, so only the present one competes.
                if entrant.inertia.is_some() && node.cooldown.may_exceed(0) {
                    let held = self.held_targets(entrant, &pairs);
                    let targets = self.pools.targets.copied(&pairs.targets);
                    pairs.retain(|index, _| held[index] == targets[index]);
                }
                return pairs;
            }
        }
        open
    }

    #[inline]
    fn rest(&self, id: NodeId, row: u16) -> u64 {
        self.states.get(row).clock(self.node(id).1.layout.rest, self.shared.now(), false).min(NEVER)
    }

    /// Each pair's present target, if the entrant is the present child and has one of its own.
    fn held_targets(&self, entrant: ScoredChild, pairs: &Pairs<'_>) -> Pooled<'a, Option<Entity>> {
        let mut held = self.pools.targets.take();
        if entrant.inertia.is_some() && self.node(entrant.node).0.holds_target() {
            self.list_targets(self.target_of(Some(entrant.node)), &pairs.rows, &mut held);
        }
        held
    }

    /// Multiplies each pair's score by these factors, dropping the pairs that fall behind.
    fn multiply(
        &mut self,
        id: NodeId,
        factors: &[Factor],
        pairs: &mut Pairs<'_>,
        scores: &mut [f32],
        best: &[BestOption],
    ) {
        for factor in factors {
            if pairs.len() == 0 {
                break;
            }
            let inputs = if let Some(scorer) = factor.scorer {
                self.invoke(
                    scorer,
                    &pairs.rows,
                    Targets::Listed(&pairs.targets),
                    CallReason::new(self.cause),
                );
                self.pools.scores.drained(&mut self.scratch.caller.results.scores)
            } else {
                let seconds = self.shared.env.frame.delta.seconds();
                self.pools.scores.filled(pairs.rows.iter().map(|&row| self.rest(id, row) as f32 * seconds))
            };
            factor.response.multiply(scores, &inputs);
            if !self.is_traced() {
                drop_losers(pairs, scores, best);
            }
        }
    }

    /// Drops the rows that cannot win whatever they find: a search costs more than the leading factors that
    /// do not depend on the target.
    fn spare_searches(&mut self, id: NodeId, ceiling: f32, open: &mut Pairs<'_>, best: &[BestOption]) {
        let (program, factors) = (self.planned.program, &self.node(id).0.factors);
        let sees_target = |site| program.site(site).needs.intersects(Needs::TARGET | Needs::RANDOM);
        let blind = factors.iter().take_while(|factor| !factor.scorer.is_some_and(sees_target)).count();
        let mut scores = self.pools.scores.filled(open.rows.iter().map(|_| ceiling));
        self.multiply(id, &factors[..blind], open, &mut scores, best);
    }

    fn score(&mut self, entrant: ScoredChild, mut pairs: Pairs<'_>, best: &mut [BestOption]) {
        let (id, (node, _)) = (entrant.node, self.node(entrant.node));
        let is_incumbent = |held: &[Option<Entity>], pairs: &Pairs<'_>, index: usize| {
            entrant.inertia.is_some() && held.get(index).is_none_or(|&held| held == pairs.targets[index])
        };
        let (held, inertia) = (self.held_targets(entrant, &pairs), entrant.inertia.unwrap_or(1.0));
        let weight =
            |index| node.utility_weight() * if is_incumbent(&held, &pairs, index) { inertia } else { 1.0 };
        let mut scores = self.pools.scores.filled((0..pairs.len()).map(weight));
        self.multiply(id, &node.factors, &mut pairs, &mut scores, best);

        let held = self.held_targets(entrant, &pairs);
        for (index, &score) in scores[..pairs.len()].iter().enumerate() {
            let target = pairs.targets[index];
            self.note(id, &pairs.rows[index..=index], || TraceEvent::Scored { target, score });
            let answer = if is_incumbent(&held, &pairs, index) { INCUMBENT } else { entrant.answer };
            let (standing, best) =
                (BestOption { score, answer, target }, &mut best[pairs.positions[index] as usize]);
            if standing.beats(*best) {
                *best = standing;
            }
        }
    }
}
