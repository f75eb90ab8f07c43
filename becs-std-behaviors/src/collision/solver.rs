//! One body among the solids: how far it gets, and what becomes of its velocity.

use becs_core::hecs::Entity;
use glam::Vec3;

use super::body::Body;
use super::contacts::{Contacts, Touched};
use super::index::Colliders;
use super::item::{BOARD, Item, LEVEL};
use super::shape::{Gap, SKIN};
use crate::board::layout::Layout;

/// Enough for a corner of three walls, and one to spare.
const PUSHES: usize = 4;

/// What is left of a tick's motion after so many hits is dropped.
const HITS: usize = 6;

/// A `Body` that loses speed by bouncing comes to rest below this.
const REST_SPEED: f32 = 0.6;

/// A greater change of speed within a tick is taken for a kick, and not for gravity.
const MOST_FALL: f32 = 2.0;

/// The solids that a body which is buried can be moved past.
const DIGS: usize = 256;

/// The longest row of bodies that passes a push on to a wall.
const ROW: usize = 8;

/// The first solid in a body's way.
#[derive(Clone, Copy)]
struct Obstacle {
    other: Item,
    /// The share of the motion before it.
    time: f32,
    normal: Vec3,
    /// What rounding has left of the gap then.
    width: f32,
}

pub(super) struct Solver<'a> {
    pub colliders: &'a Colliders,
    /// For a `Body`.
    pub tiles: Option<&'a Layout>,
    pub item: Item,
    pub body: Option<Body>,
    pub near: &'a mut Vec<(Item, Gap)>,
    /// The solids that it has run into, which it may have left again.
    pub hits: &'a mut Vec<(Entity, Touched)>,
    /// The bodies that it has given way to in part. Each does the rest itself.
    pub shared: &'a mut Vec<Entity>,
}

/// What a body meets.
impl Solver<'_> {
    fn is_stopped_by(&self, other: &Item, normal: Vec3) -> bool {
        !other.is_one_way
            || normal.y >= LEVEL
                && self.item.started_above(other)
                && !self.body.is_some_and(|body| body.dropping)
    }

    /// Whether it can stand on a solid that it touches in this way. A round foot can on the edge of a step.
    pub fn is_footing(&self, other: &Item, normal: Vec3) -> bool {
        normal.y >= LEVEL
            || normal.y > 0.1
                && self.body.is_some_and(|body| body.bounce == 0.0 && self.item.rise_to(other) <= body.step)
    }

    /// How fast the two come together. A `Body`'s velocity is measured from its ground.
    pub fn closing_speed(&self, other: &Item, normal: Vec3) -> f32 {
        let is_ridden = self.body.is_some() && self.is_footing(other, normal);
        (if is_ridden { Vec3::ZERO } else { other.velocity } - self.item.velocity).dot(normal)
    }

    /// Fills `near` with the solids or the triggers that it touches, by entity.
    pub fn gather(&mut self, solid: bool) {
        let mut near = std::mem::take(self.near);
        near.clear();
        self.colliders.search(&self.item, self.item.bounds.center, solid, self.tiles, |other| {
            let gap = self.item.gap(other);
            let touches = gap.width <= SKIN && (!solid || self.is_stopped_by(other, gap.normal));
            near.extend(touches.then_some((*other, gap)));
            touches
        });
        // Tiles are all of one entity, and those that it stands on come first.
        near.sort_unstable_by(|(one, _), (other, _)| {
            let ([one_place, other_place], by_entity) =
                ([one, other].map(|it| [it.start.y, it.start.x]), one.entity.cmp(&other.entity));
            by_entity.then(one_place.partial_cmp(&other_place).unwrap_or(by_entity))
        });
        let entities = near.partition_point(|(other, _)| other.entity != BOARD);
        near.drain(Contacts::MAX_TOUCHING.min(entities)..entities);
        *self.near = near;
    }

    /// `left` is the share of the tick that the others have yet to move through.
    fn first_obstacle(&self, motion: Vec3, left: f32, except: Option<Entity>) -> Option<Obstacle> {
        let (mut first, length) = (None::<((f32, Entity), Obstacle)>, motion.abs().max_element().max(SKIN));
        self.colliders.search(&self.item, self.item.bounds.center + motion, true, self.tiles, |other| {
            if except == Some(other.entity) || self.shared.contains(&other.entity) {
                return false;
            }
            let theirs = other.shift() * left;
            let met = self.item.bounds.cast(motion - theirs, &other.bounds.at(other.bounds.center - theirs));
            let Some((time, gap)) = met.filter(|(_, gap)| self.is_stopped_by(other, gap.normal)) else {
                return false;
            };
            // A face counts before the corner that it ends in.
            let rank = (if gap.is_graze { time + 2.0 * SKIN / length } else { time }, other.entity);
            if first.is_none_or(|(best, _)| rank < best) {
                first = Some((
                    rank,
                    Obstacle { other: *other, time, normal: gap.normal, width: gap.width.clamp(0.0, SKIN) },
                ));
            }
            true
        });
        first.map(|(_, obstacle)| obstacle)
    }

    /// The share of a push that is this body's.
    fn share(&mut self, other: &Item, normal: Vec3) -> f32 {
        let stands_on_it = self.body.is_some() && normal.y >= LEVEL;
        let is_mutual =
            self.item.is_solid && other.yields && other.mask & self.item.layers != 0 && !stands_on_it;
        let share =
            match is_mutual.then(|| [self.is_backed(self.item, normal), self.is_backed(*other, -normal)]) {
                None | Some([false, true]) => return 1.0,
                Some([true, false]) => 0.0,
                Some(_) => 0.5,
            };
        self.shared.push(other.entity);
        share
    }

    /// Whether a body cannot be pushed this way, because it is against a wall, or against a row of bodies that is.
    fn is_backed(&self, mut body: Item, way: Vec3) -> bool {
        for _ in 0..ROW {
            let mut behind = None::<Item>;
            self.colliders.search(&body, body.bounds.center, true, self.tiles, |other| {
                let gap = body.gap(other);
                let is_behind = gap.width <= SKIN
                    && gap.normal.dot(way) <= -LEVEL
                    && !gap.is_graze
                    && (!other.is_one_way || gap.normal.y >= LEVEL);
                if is_behind
                    && behind.is_none_or(|first| (other.yields, other.entity) < (first.yields, first.entity))
                {
                    behind = Some(*other);
                }
                is_behind
            });
            match behind {
                Some(next) if next.yields => body = next,
                _ => return behind.is_some(),
            }
        }
        false
    }

    /// Takes away its speed into a solid, at this share of the tick, and returns the share that comes back.
    fn absorb(&mut self, other: &Item, normal: Vec3, share: f32, time: f32) -> f32 {
        let (closing, before) = (self.closing_speed(other, normal).max(0.0), self.item.velocity);
        let Some(Body { mut bounce, friction, rising, .. }) = self.body else {
            self.item.velocity += normal * (closing * share);
            return 0.0;
        };
        let is_footing = self.is_footing(other, normal);
        if bounce > 0.0 && bounce < 1.0 {
            // A tick's velocity is that of its middle. Taken for that of the hit, it would keep a ball hopping for ever.
            let fallen = if is_footing { (rising - before.y).clamp(0.0, MOST_FALL) } else { 0.0 };
            let rebound = bounce * closing + (1.0 + bounce) * fallen * (time - 0.5);
            bounce =
                if closing > REST_SPEED && rebound > fallen { (rebound / closing).min(1.0) } else { 0.0 };
        }
        let impulse = if bounce == 0.0 && is_footing {
            // Only upwards, or it would creep down a slope.
            Vec3::Y * (-before.y).max(0.0)
        } else {
            normal * (closing * (1.0 + bounce) * share)
        };
        self.item.velocity += impulse;
        if friction > 0.0 {
            let slip = (self.item.velocity - if is_footing { Vec3::ZERO } else { other.velocity })
                .reject_from_normalized(normal);
            self.item.velocity -= slip.clamp_length_max(friction * impulse.length());
        }
        bounce
    }
}

/// Moving it.
impl Solver<'_> {
    /// Takes it from the start of its motion as far as it gets, if there is a reason to. `carry` is how far its ground
    /// has moved, if it stood on any.
    pub fn sweep(&mut self, carry: Option<(Entity, Vec3)>) {
        let (end, motion) = (self.item.bounds.center, self.item.shift());
        if self.body.is_none() && self.is_slow() {
            return;
        }
        self.item.bounds.center = self.item.start;
        let carry = carry.or_else(|| self.ground_at_start());
        let carried = carry.filter(|&(_, by)| by != Vec3::ZERO && by.is_finite());
        if let Some((ground, by)) = carried {
            self.slide(by, 1.0, Some(ground), false);
        }
        // Once it has ridden along, the others have had their move.
        let is_free = self.slide(motion, if carried.is_some() { 0.0 } else { 1.0 }, None, carry.is_some());
        if is_free && carried.is_none() {
            self.item.bounds.center = end;
        }
        if let Some(body) =
            self.body.filter(|body| carry.is_some() && body.bounce == 0.0 && self.item.velocity.y <= 0.0)
        {
            self.keep_to_ground(body.step);
        }
    }

    /// Whether this tick's motion is too short to take its center into any solid, so that a push mends it.
    fn is_slow(&self) -> bool {
        let (motion, most) = (self.item.shift(), self.item.bounds.thickness());
        let mut is_slow = motion.abs().max_element() <= most;
        if is_slow && motion.abs().max_element() + self.colliders.longest_shift > most {
            self.colliders.search(&self.item, self.item.start, true, None, |other| {
                is_slow &= (motion - other.shift()).abs().max_element() <= most;
                true
            });
        }
        is_slow
    }

    /// What a `Body` that has been put down on the ground stands on, and how far that is moving.
    fn ground_at_start(&self) -> Option<(Entity, Vec3)> {
        self.body.filter(|body| body.bounce == 0.0 && self.item.velocity.y <= 0.0)?;
        let mut ground = None::<(Entity, Vec3)>;
        self.colliders.search(&self.item, self.item.start, true, None, |other| {
            let gap = self.item.bounds.gap(&other.bounds.at(other.start));
            let is_under = gap.width.abs() <= SKIN && gap.normal.y >= LEVEL && !gap.is_graze && !other.yields;
            if is_under
                && self.is_stopped_by(other, gap.normal)
                && ground.is_none_or(|(first, _)| other.entity < first)
            {
                ground = Some((other.entity, other.shift()));
            }
            is_under
        });
        ground
    }

    /// Returns whether nothing was in the way.
    fn slide(&mut self, mut motion: Vec3, mut left: f32, ground: Option<Entity>, may_step: bool) -> bool {
        let mut climb = self.body.filter(|body| may_step && body.bounce == 0.0).map_or(0.0, |body| body.step);
        for count in 0..HITS {
            let Some(Obstacle { other, time, normal, width }) = self.first_obstacle(motion, left, ground)
            else {
                self.item.bounds.center += motion;
                return count == 0;
            };
            self.item.bounds.center += motion * time - normal * width;
            (motion, left) = (motion * (1.0 - time), left * (1.0 - time));
            let (is_footing, rise) =
                (self.body.is_some() && self.is_footing(&other, normal), self.item.rise_to(&other));
            if !is_footing
                && rise > 0.0
                && rise <= climb
                && self.first_obstacle(Vec3::Y * rise, left, None).is_none()
            {
                self.item.bounds.center.y += rise;
                (climb, motion.y) = (climb - rise, motion.y.max(0.0));
                continue;
            }
            self.hits
                .push((other.entity, Touched { normal, speed: self.closing_speed(&other, normal).max(0.0) }));
            let (into, share) = ((other.shift() * left - motion).dot(normal), self.share(&other, normal));
            motion += match self.absorb(&other, normal, share, 1.0 - left) {
                0.0 if is_footing && normal.y < LEVEL => {
                    Vec3::Y * (into / normal.y).min(rise + SKIN - motion.y)
                }
                0.0 if is_footing => Vec3::Y * (into / normal.y),
                bounce => normal * (into * (1.0 + bounce) * share),
            };
        }
        false
    }

    fn keep_to_ground(&mut self, step: f32) {
        let down = Vec3::NEG_Y * (step + 2.0 * SKIN);
        if let Some(Obstacle { other, time, normal, width }) = self.first_obstacle(down, 0.0, None) {
            let above = self.item.bounds.center;
            self.item.bounds.center += down * time - normal * width;
            if !self.is_footing(&other, normal) {
                self.item.bounds.center = above;
            }
        }
    }

    /// Moves it out of the solids that it is in, stops it against those that it touches, and returns how far it went.
    pub fn settle(&mut self) -> Vec3 {
        let mut moved = Vec3::ZERO;
        for _ in 0..3 {
            moved += self.push_out();
            if !self.near.iter().any(is_buried) {
                self.stop_at_contacts();
                return moved;
            }
        }
        let way = self.dig_out() - self.item.bounds.center;
        self.item.bounds.center += way;
        moved + way
    }

    /// It leaves what the body then touches in `near`.
    fn push_out(&mut self) -> Vec3 {
        let mut moved = Vec3::ZERO;
        self.gather(true);
        for _ in 0..PUSHES {
            let overlaps = self.near.iter().filter(|(other, gap)| {
                gap.width < 0.0 && !gap.is_graze && !self.shared.contains(&other.entity)
            });
            // Deepest first, or a body would catch on the seams of a tiled floor.
            let Some(&(other, gap)) =
                overlaps.min_by(|(_, one), (_, another)| one.width.total_cmp(&another.width))
            else {
                break;
            };
            let share = self.share(&other, gap.normal);
            let mut push = gap.normal * (-gap.width * share);
            if -gap.width * share > self.item.bounds.thickness() {
                push *=
                    self.first_obstacle(push, 0.0, Some(other.entity)).map_or(1.0, |obstacle| obstacle.time);
            }
            moved += push;
            self.item.bounds.center += push;
            self.absorb(&other, gap.normal, share, 0.5);
            self.gather(true);
        }
        moved
    }

    /// A step that happens to end flush with a solid leaves the velocity as one that went further does.
    fn stop_at_contacts(&mut self) {
        self.near.sort_unstable_by(|(_, one), (_, other)| one.width.total_cmp(&other.width));
        for index in 0..self.near.len() {
            let (other, gap) = self.near[index];
            let onward =
                (self.item.velocity - other.velocity).normalize_or_zero() * self.item.bounds.thickness();
            if !gap.is_graze
                && !self.shared.contains(&other.entity)
                && self.item.bounds.cast(onward, &other.bounds).is_some()
            {
                let share = self.share(&other, gap.normal);
                self.absorb(&other, gap.normal, share, 0.5);
            }
        }
    }

    /// The nearest place with room along an axis, for a body that pushes do not free. One that is only squeezed passes
    /// through no further solid if it can, so that a crusher does not put it under the floor.
    fn dig_out(&mut self) -> Vec3 {
        let (pushed_to, center, mut best) =
            (self.item.bounds.center, self.item.start, None::<((bool, f32), Vec3)>);
        self.item.bounds.center = center;
        self.gather(true);
        let is_squeezed =
            !self.near.iter().any(|(other, _)| other.shift() == Vec3::ZERO && other.bounds.contains(center));
        for way in [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y] {
            let mut distance = 0.0;
            for _ in 0..DIGS {
                self.item.bounds.center = center + way * distance;
                self.gather(true);
                let reach = |item: &Item| {
                    item.bounds.corners().1[way.abs().max_position()] - item.bounds.center.dot(way.abs())
                };
                let past = |(other, _): &(Item, Gap)| {
                    (other.bounds.center - center).dot(way) + reach(other) + reach(&self.item)
                };
                match self.near.iter().filter(|near| is_buried(near)).map(past).reduce(f32::max) {
                    Some(further)
                        if (false, further) < best.map_or((true, 0.0), |(best, _)| best)
                            && further.is_finite() =>
                    {
                        distance = further
                    }
                    Some(_) => break,
                    None => {
                        let rank = (is_squeezed && self.crosses_another(way * distance), distance);
                        best = best.filter(|&(best, _)| best <= rank).or(Some((rank, way)));
                        break;
                    }
                }
            }
        }
        self.item.bounds.center = pushed_to;
        best.map_or(pushed_to, |((_, distance), way)| center + way * distance)
    }

    /// Whether a way from its start goes through a fixed solid that it is not in there.
    fn crosses_another(&self, way: Vec3) -> bool {
        let (from, mut crosses) = (Item { bounds: self.item.bounds.at(self.item.start), ..self.item }, false);
        self.colliders.search(&from, from.start + way, true, self.tiles, |other| {
            crosses |= !other.yields
                && !other.is_one_way
                && !is_buried(&(*other, from.gap(other)))
                && from.bounds.cast(way, &other.bounds).is_some();
            false
        });
        crosses
    }
}

/// Whether a body is well inside a solid that will not give way.
fn is_buried((other, gap): &(Item, Gap)) -> bool {
    !other.yields && gap.width < -4.0 * SKIN
}
