//! What a body touches where it has ended up, and the news of that.

use becs_core::Simulation;
use becs_core::hecs::Entity;
use glam::Vec3;

use super::contacts::{Contacts, Landed, LeftGround, Parted, Touched};
use super::item::{BOARD, LEVEL};
use super::shape::SKIN;
use super::solver::Solver;

#[derive(Clone, Copy)]
enum News {
    LeftGround,
    Parted,
    Touched(Touched),
    Landed(Landed),
}

#[derive(Clone, Copy)]
pub(super) struct Letter {
    from: Entity,
    to: Entity,
    news: News,
}

impl Letter {
    /// A pair of entities never has two letters of one kind.
    pub fn order(&self) -> (Entity, Entity, u8) {
        let rank = match self.news {
            News::LeftGround => 0,
            News::Parted => 1,
            News::Touched(_) => 2,
            News::Landed(_) => 3,
        };
        (self.from, self.to, rank)
    }

    pub fn send(self, game: &mut Simulation) {
        let Self { from, to, news } = self;
        let sent = match news {
            News::LeftGround => game.send_from(from, to, LeftGround),
            News::Parted => game.send_from(from, to, Parted),
            News::Touched(event) => game.send_from(from, to, event),
            News::Landed(event) => game.send_from(from, to, event),
        };
        sent.expect("the events are registered with this system");
    }
}

/// The solids around a body.
#[derive(Default)]
pub(super) struct Support {
    /// With the speed at which the body came down on it.
    ground: Option<(Entity, f32)>,
    wall: Vec3,
    ceiling: bool,
}

impl Solver<'_> {
    /// Adds all that it touches to `hits`, at the velocity that it came with. `rising` is its upward speed now.
    pub fn feel(&mut self, rising: f32) -> Support {
        let mut support = Support::default();
        for is_solid in [true, false] {
            self.gather(is_solid);
            for &(ref other, gap) in &*self.near {
                let (normal, speed) = (gap.normal, self.closing_speed(other, gap.normal));
                self.hits.push((other.entity, Touched { normal, speed: speed.max(0.0) }));
                if !is_solid || gap.is_graze {
                    continue;
                }
                if self.is_footing(other, normal) {
                    let stays = if self.body.is_some() { rising < SKIN } else { speed > -SKIN };
                    support.ground = support.ground.or(stays.then_some((other.entity, speed.max(0.0))));
                } else if normal.y <= -LEVEL {
                    support.ceiling = true;
                } else {
                    support.wall = normal;
                }
            }
        }
        if self.body.is_some() && self.item.shift().abs().max_element() > self.item.bounds.thickness() {
            self.feel_along_the_way();
        }
        support
    }

    /// A fast `Body` also touches the triggers that it has passed right through.
    fn feel_along_the_way(&mut self) {
        let (item, first) = (self.item, self.hits.len());
        self.colliders.search(&item, item.start, false, None, |other| {
            let from = item.bounds.at(item.start);
            let met = from.cast(item.shift(), &other.bounds).filter(|_| from.gap(&other.bounds).width > SKIN);
            let touch =
                |normal| Touched { normal, speed: (other.velocity - item.velocity).dot(normal).max(0.0) };
            self.hits.extend(met.map(|(_, gap)| (other.entity, touch(gap.normal))));
            met.is_some()
        });
        self.hits[first..].sort_unstable_by_key(|&(other, _)| other);
        self.hits.truncate(first + Contacts::MAX_TOUCHING);
    }

    /// Whether a `OneWay` is right under its feet.
    pub fn is_on_one_way(&self) -> bool {
        let mut is_on_it = false;
        self.colliders.search(&self.item, self.item.bounds.center, true, None, |other| {
            is_on_it |= other.is_one_way
                && self.item.gap(other).width <= SKIN
                && self.item.rise_to(other) <= 2.0 * SKIN;
            false
        });
        is_on_it
    }
}

/// Writes a body's contacts, and a letter for each change. Another body finds out for itself.
///
/// Of several `touches` of one entity, the first counts.
pub(super) fn report(
    body: Entity,
    contacts: &mut Contacts,
    (touches, support): (&mut Vec<(Entity, Touched)>, Support),
    is_body: impl Fn(Entity) -> bool,
    letters: &mut Vec<Letter>,
) {
    touches.sort_by_key(|&(other, _)| other);
    touches.dedup_by_key(|&mut (other, _)| other);
    let mut post = |from, to, news| letters.push(Letter { from, to, news });
    let needs_telling = |other| other != BOARD && !is_body(other);
    for &other in &contacts.touching {
        if touches.binary_search_by_key(&other, |&(other, _)| other).is_err() {
            post(other, body, News::Parted);
            if needs_telling(other) {
                post(body, other, News::Parted);
            }
        }
    }
    for &(other, touch) in touches.iter().filter(|(other, _)| !contacts.touching.contains(other)) {
        post(other, body, News::Touched(touch));
        if needs_telling(other) {
            post(body, other, News::Touched(Touched { normal: -touch.normal, ..touch }));
        }
    }
    match (contacts.ground, support.ground) {
        (None, Some((ground, speed))) => post(ground, body, News::Landed(Landed { speed })),
        (Some(ground), None) => post(ground, body, News::LeftGround),
        _ => {}
    }
    contacts.touching.clear();
    contacts.touching.extend(touches.iter().map(|&(other, _)| other));
    contacts.ground = support.ground.map(|(ground, _)| ground);
    (contacts.grounded, contacts.wall, contacts.ceiling) =
        (contacts.ground.is_some(), support.wall, support.ceiling);
}
