//! Scoring the children of `utility` for many rows, one consideration at a time.

use hecs::Entity;

use super::runner::{Runner, Targets};
use super::search::{Pairs, SEARCHERS};
use super::step::{Aim, Entrant, FIRST_ENTRANT, Field, INCUMBENT, NOBODY};
use crate::behavior::{Cause, Mark, Needs, Want};
use crate::engine::{Bar, NEVER, TraceEvent, Why};
use crate::program::Factor;

/// A row's best option so far.
#[derive(Clone, Copy)]
pub struct Standing {
    score: f32,
    answer: u32,
    target: Option<Entity>,
}

impl Standing {
    const NOTHING: Self = Self { score: 0.0, answer: NOBODY, target: None };

    /// Ties go to the incumbent, then to written order, then to the lowest entity; and answers sort that way.
    fn beats(self, other: Self) -> bool {
        self.score > other.score
            || (self.score == other.score && (self.answer, self.target) < (other.answer, other.target))
    }
}

/// No factor exceeds 1, so a product that has fallen behind cannot win.
#[inline]
fn can_win(score: f32, best: &Standing) -> bool {
    (score > 0.0) & (score >= best.score)
}

impl Runner<'_> {
    /// Puts each row's answer in the lane's `keys`, and stages its target.
    pub fn contest(&mut self, entrants: &[Entrant], register: usize, offsets: &[u16]) {
        let mut best = self.lane.pools.standings.filled(offsets.iter().map(|_| Standing::NOTHING));
        // The incumbent is the likeliest winner, so scoring it first lets the others stop soonest.
        let is_incumbent = |(_, entrant): &(u32, &Entrant)| entrant.incumbent.is_some();
        let numbered = (FIRST_ENTRANT..).zip(entrants);
        for (answer, entrant) in
            numbered.clone().filter(is_incumbent).chain(numbered.filter(|entry| !is_incumbent(entry)))
        {
            let chunk = if let Field::Candidates(_) = entrant.field { SEARCHERS } else { offsets.len() };
            for (offsets, best) in offsets.chunks(chunk).zip(best.chunks_mut(chunk)) {
                let pairs = self.contenders(entrant, offsets, best);
                self.score(entrant, answer, pairs, best);
            }
        }
        self.stage(register, offsets, best.iter().map(|best| best.target));
        offsets
            .iter()
            .zip(&best)
            .for_each(|(&offset, best)| self.lane.keys[usize::from(offset)] = best.answer.into());
        self.lane.pools.standings.give(best);
    }

    /// The rows that may choose the entrant, each with the targets to score it for.
    fn contenders(&mut self, entrant: &Entrant, offsets: &[u16], best: &[Standing]) -> Pairs {
        let node = self.shared.blueprint.program.node(entrant.node);
        let ceiling = node.weight * entrant.incumbent.map_or(1.0, |incumbent| incumbent.inertia.max(1.0));
        let aim = if let Field::Alone(_, aim) = entrant.field { aim } else { Aim::Nothing };
        let mut rows = self.pairs(offsets, Targets::Aimed(aim));
        if entrant.incumbent.is_none() && node.cooldown > 0 {
            rows.retain(|_, position| {
                let is_cooling = self.rest(entrant, offsets[position]) < node.cooldown.into();
                if is_cooling {
                    let row = self.row(offsets[position]);
                    self.lane
                        .caller
                        .note(self.shared.env, row, entrant.node, || TraceEvent::Barred(Bar::CoolingDown));
                }
                !is_cooling
            });
        }
        // A trace wants every search and every score.
        let is_traced = self.shared.env.setup.trace.is_some();
        if !is_traced && !best.iter().fold(true, |all, best| all & can_win(ceiling, best)) {
            rows.retain(|_, position| can_win(ceiling, &best[position]));
        }
        // The incumbent has no score to beat yet.
        let may_fall_behind = entrant.incumbent.is_none() && !is_traced;
        if may_fall_behind && !matches!(entrant.field, Field::Alone(..)) {
            self.spare_searches(entrant, ceiling, &mut rows, best);
        }
        match &entrant.field {
            _ if rows.len() == 0 => {}
            Field::Alone(check, _) => {
                check.iter().for_each(|check| self.keep_where(&mut rows, check, true, Cause::Choice))
            }
            Field::IfAny(search) => {
                let found = self.first_passing(search, &rows.offsets, Cause::Choice);
                rows.retain(|index, _| found[index].is_some());
                self.lane.pools.targets.give(found);
            }
            Field::Candidates(search) => {
                let mut pairs = self.passing(search, &rows.offsets, Want::All, Cause::Choice);
                pairs
                    .positions
                    .iter_mut()
                    .for_each(|position| *position = rows.positions[*position as usize]);
                if entrant.incumbent.is_some_and(|incumbent| incumbent.exclusive) {
                    let mut marks = self.lane.pools.marks.take();
                    marks.extend(
                        (0..pairs.len()).map(|index| Mark::from(self.is_incumbent(entrant, &pairs, index))),
                    );
                    pairs.retain(|index, _| marks[index] == Mark::Yes);
                    self.lane.pools.marks.give(marks);
                }
                std::mem::replace(&mut rows, pairs).recycle(&mut self.lane.pools);
            }
        }
        rows
    }

    fn rest(&self, entrant: &Entrant, offset: u16) -> u64 {
        (self.shared.now() - self.word::<u64>(offset, entrant.rest)).min(NEVER)
    }

    #[inline]
    fn is_incumbent(&self, entrant: &Entrant, pairs: &Pairs, index: usize) -> bool {
        let has_target =
            |slot| self.word::<Option<Entity>>(pairs.offsets[index], slot) == pairs.targets[index];
        entrant.incumbent.is_some_and(|incumbent| incumbent.slot.is_none_or(has_target))
    }

    /// Multiplies each pair's score by these factors, dropping the pairs that fall behind.
    fn multiply(
        &mut self,
        entrant: &Entrant,
        factors: &[Factor],
        pairs: &mut Pairs,
        scores: &mut [f32],
        best: &[Standing],
    ) {
        for factor in factors {
            if pairs.len() == 0 {
                break;
            }
            let mut inputs = self.lane.pools.scores.take();
            if let Some(scorer) = factor.scorer {
                self.invoke(
                    scorer,
                    &pairs.offsets,
                    Targets::Listed(&pairs.targets),
                    None,
                    Why::new(Cause::Choice),
                );
                std::mem::swap(&mut inputs, &mut self.lane.caller.results.scores);
            } else {
                let seconds = self.shared.env.frame.delta.seconds();
                inputs
                    .extend(pairs.offsets.iter().map(|&offset| self.rest(entrant, offset) as f32 * seconds));
            }
            factor.response.multiply(scores, &inputs);
            if self.shared.env.setup.trace.is_none() {
                let mut kept = 0;
                pairs.retain(|index, position| {
                    scores[kept] = scores[index];
                    let stays = can_win(scores[kept], &best[position]);
                    kept += usize::from(stays);
                    stays
                });
            }
            self.lane.pools.scores.give(inputs);
        }
    }

    /// Drops the rows that cannot win whatever they find: a search costs more than the leading factors that
    /// do not depend on the target.
    fn spare_searches(&mut self, entrant: &Entrant, ceiling: f32, rows: &mut Pairs, best: &[Standing]) {
        let program = self.shared.blueprint.program;
        let factors = &program.node(entrant.node).factors;
        let sees_target = |site| program.site(site).needs.intersects(Needs::TARGET | Needs::RANDOM);
        let blind = factors.iter().take_while(|factor| !factor.scorer.is_some_and(sees_target)).count();
        let mut scores = self.lane.pools.scores.filled(rows.offsets.iter().map(|_| ceiling));
        self.multiply(entrant, &factors[..blind], rows, &mut scores, best);
        self.lane.pools.scores.give(scores);
    }

    fn score(&mut self, entrant: &Entrant, answer: u32, mut pairs: Pairs, best: &mut [Standing]) {
        let node = self.shared.blueprint.program.node(entrant.node);
        let inertia = entrant.incumbent.map_or(1.0, |incumbent| incumbent.inertia);
        let mut scores = self.lane.pools.scores.take();
        scores.extend((0..pairs.len()).map(|index| {
            node.weight * if self.is_incumbent(entrant, &pairs, index) { inertia } else { 1.0 }
        }));

        self.multiply(entrant, &node.factors, &mut pairs, &mut scores, best);

        for (index, &score) in scores[..pairs.len()].iter().enumerate() {
            let (row, target) = (self.row(pairs.offsets[index]), pairs.targets[index]);
            self.lane
                .caller
                .note(self.shared.env, row, entrant.node, || TraceEvent::Scored { target, score });
            let standing = Standing {
                score,
                answer: if self.is_incumbent(entrant, &pairs, index) { INCUMBENT } else { answer },
                target,
            };
            let best = &mut best[pairs.positions[index] as usize];
            if standing.beats(*best) {
                *best = standing;
            }
        }
        self.lane.pools.scores.give(scores);
        pairs.recycle(&mut self.lane.pools);
    }
}
