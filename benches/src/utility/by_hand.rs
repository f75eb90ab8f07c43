//! The villager in Rust: one pass over a hecs world that scores, acts and moves.
//!
//! It starts with the incumbent and drops an option as soon as it cannot win, before any search.

use becs_core::{Delta, Status};
use becs_std_behaviors::{
    Actor, Angle, Board, Gait, Neighbor, Position, Probe, Route, SpatialIndex, Tag, Velocity,
};
use glam::Vec3;
use hecs::{Entity, With, World};

use super::{
    DISTANCE, NEED, OPTIONS, PLACES, RESTED, RIVAL_NEED, Response, SIGHT, Urges, WEIGHTS, grow, satisfy,
};
use crate::actors::{TICK_RATE, batches, integrate};
use crate::harness::Engine;
use crate::hecs_world::for_each;

const INERTIA: f32 = 1.25;

struct Mind {
    doing: Option<(usize, Option<Entity>)>,
    has_arrived: bool,
    /// The tick in which each option last ended.
    ended: [i32; OPTIONS],
}

#[derive(Clone, Copy)]
struct Choice {
    score: f32,
    option: usize,
    place: Option<Neighbor>,
    is_incumbent: bool,
}

impl Choice {
    fn beats(&self, other: &Self) -> bool {
        let rank = |choice: &Self| (!choice.is_incumbent, choice.option);
        self.score > other.score || (self.score == other.score && rank(self) < rank(other))
    }
}

#[inline(always)]
fn factor(input: f32, ((low, high), curve): Response) -> f32 {
    let score = curve.sample((input - low) / (high - low));
    (score + score * (1.0 - score) * (1.0 - 1.0 / 3.0)).min(1.0)
}

/// What all the villagers share.
struct Commons {
    index: SpatialIndex,
    places: [Tag; PLACES.len()],
    board: Board,
    delta: Delta,
}

impl Commons {
    /// An option's score, unless it is 0 or less than `floor`.
    #[inline(always)]
    fn score(&self, option: usize, probe: &Probe, needs: &Urges, mind: &Mind, floor: f32) -> Option<Choice> {
        let (need, rival) =
            (factor(needs.get(option), NEED), factor(needs.get((option + 1) % OPTIONS), RIVAL_NEED));
        let so_far = |is_incumbent| WEIGHTS[option] * if is_incumbent { INERTIA } else { 1.0 } * need * rival;
        if so_far(mind.doing.is_some_and(|(doing, _)| doing == option)) < floor {
            return None;
        }
        let (place, last) = match self.places.get(option) {
            Some(&tag) => {
                let place = self.index.nearest(tag, probe)?;
                (Some(place), factor(place.distance_squared.sqrt(), DISTANCE))
            }
            None => {
                let ticks = self.delta.tick() as i32 - mind.ended[option];
                (None, factor(ticks as f32 * self.delta.seconds(), RESTED))
            }
        };
        let is_incumbent = mind.doing == Some((option, place.map(|place| place.entity)));
        Some(Choice { score: so_far(is_incumbent) * last, option, place, is_incumbent })
            .filter(|c| c.score > 0.0)
    }

    #[inline]
    fn choose(&self, probe: &Probe, needs: &Urges, mind: &Mind) -> Option<Choice> {
        let doing = mind.doing.map(|(option, _)| option);
        let mut best = doing.and_then(|option| self.score(option, probe, needs, mind, 0.0));
        for option in (0..OPTIONS).filter(|&option| Some(option) != doing) {
            let choice = self.score(option, probe, needs, mind, best.map_or(0.0, |best| best.score));
            best = choice.filter(|choice| best.is_none_or(|best| choice.beats(&best))).or(best);
        }
        best
    }

    #[inline]
    fn live(&self, (myself, position, velocity, angle, needs, mind): Villager) {
        let best = self.choose(&Probe::new(myself, position.0, SIGHT), needs, mind);
        if !best.is_some_and(|best| best.is_incumbent) {
            if let Some((option, _)) = mind.doing {
                mind.ended[option] = self.delta.tick() as i32;
            }
            mind.doing = best.map(|best| (best.option, best.place.map(|place| place.entity)));
            (mind.has_arrived, velocity.0) = (false, Vec3::ZERO);
        }
        grow(needs, self.delta);
        best.iter().for_each(|best| satisfy(needs, &best.option, self.delta));
        if let Some(place) = best.and_then(|best| best.place) {
            // The defaults of `follow`.
            let (speed, arrive, slack) = (3.0, 1.5, 0.5);
            let how = Gait::new(speed, if mind.has_arrived { arrive + slack } else { arrive });
            let mut actor = Actor::from((&*position, &mut *velocity, Some(angle), None));
            mind.has_arrived =
                actor.travel(place.at, how, &mut Route::default(), &self.board, self.delta) == Status::Done;
        }
        integrate((position, velocity), self.delta);
    }
}

type Villager<'a> = (Entity, &'a mut Position, &'a mut Velocity, &'a mut Angle, &'a mut Urges, &'a mut Mind);

pub struct Village {
    world: World,
    threads: usize,
    commons: Commons,
}

impl Village {
    pub fn new(mut world: World, threads: usize) -> Self {
        for villager in Vec::from_iter(world.query_mut::<With<Entity, &Urges>>()) {
            let mind = Mind { doing: None, has_arrived: false, ended: [i32::MIN / 2; OPTIONS] };
            world.insert_one(villager, mind).expect("it is alive");
        }
        let (places, delta) = (PLACES.map(Tag::new), Delta::new(TICK_RATE, 0));
        Self {
            world,
            threads,
            commons: Commons { index: SpatialIndex::new(places), places, board: Board::default(), delta },
        }
    }
}

impl Engine for Village {
    fn tick(&mut self) {
        let Self { world, threads, commons } = self;
        commons.index.rebuild(world, *threads > 1);
        for_each::<Villager>(world, batches(*threads), |villager| commons.live(villager));
        commons.delta = Delta::new(TICK_RATE, commons.delta.tick() + 1);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(super::values(&self.world))
    }
}
