//! The system that pushes bodies out of solids and tells them what they touch.
//!
//! Every body is tested against the others as they stood before any was pushed, so their order does not matter.

use std::ops::ControlFlow;

use becs_core::hecs::World;
use becs_core::{Entity, Simulation};
use glam::Vec3;

use super::contacts::{Contacts, Landed, LeftGround, Parted, Touched};
use super::shape::{Collider, Gap, SKIN};
use super::tree::{Item, Region, Tree};
use crate::hierarchy::place_children;
use crate::space::pose::{Position, Scale, Velocity};

/// The least upward part of the normal of ground: a slope of 45 degrees.
const LEVEL: f32 = 0.7;
/// Enough for a corner of three walls, and one to spare.
const PUSHES: usize = 4;

enum News {
    Touched(Touched),
    Parted,
    Landed(Landed),
    LeftGround,
}

struct Letter {
    from: Entity,
    to: Entity,
    news: News,
}

/// Indexes and buffers. Nothing in it outlasts a tick but its memory and its unchanged trees.
#[derive(Default)]
struct Scratch {
    solids: Tree,
    triggers: Tree,
    gathered: [Vec<Item>; 2],
    near: Vec<Item>,
    /// What the present body touches, by entity.
    found: Vec<(Item, Touched)>,
    letters: Vec<Letter>,
}

pub(super) fn collide(game: &mut Simulation) {
    let (world, resources) = game.world_and_resources();
    if !world.archetypes().any(|archetype| archetype.has::<Contacts>() && !archetype.is_empty()) {
        return;
    }
    place_children(world);
    let scratch = resources.get_or_default::<Scratch>();
    scratch.index(world);
    scratch.move_bodies(world);

    let mut letters = std::mem::take(&mut scratch.letters);
    // Rows come in no particular order. A pair of entities never has two letters of one kind.
    letters.sort_unstable_by_key(|letter| (letter.from, letter.to, letter.news.rank()));
    for Letter { from, to, news } in letters.drain(..) {
        let sent = match news {
            News::Touched(event) => game.send_from(from, to, event),
            News::Parted => game.send_from(from, to, Parted),
            News::Landed(event) => game.send_from(from, to, event),
            News::LeftGround => game.send_from(from, to, LeftGround),
        };
        sent.expect("the events are registered with this system");
    }
    game.resources_mut().get_or_default::<Scratch>().letters = letters;
}

impl News {
    fn rank(&self) -> u8 {
        match self {
            Self::LeftGround => 0,
            Self::Parted => 1,
            Self::Touched(_) => 2,
            Self::Landed(_) => 3,
        }
    }
}

impl Item {
    /// `None` if the collider is off, or is nowhere.
    fn new(entity: Entity, collider: &Collider, at: &Position, scale: Option<&Scale>) -> Option<Self> {
        let bounds = collider.placed(at, scale);
        let is_there = collider.enabled && bounds.center.is_finite() && bounds.half_size().is_finite();
        let layers = collider.layers;
        is_there.then_some(Self {
            entity,
            bounds,
            velocity: Vec3::ZERO,
            layers,
            mask: collider.mask,
            yields: false,
        })
    }

    fn surroundings(&self, margin: f32) -> Region {
        let (min, max) = self.bounds.corners();
        Region { min: min - margin, max: max + margin, layers: self.mask }
    }

    /// Two shapes on the very same spot would otherwise both leave the same way.
    fn gap(&self, other: &Self) -> Gap {
        let gap = self.bounds.gap(&other.bounds);
        let gives_way =
            other.yields && self.bounds.center == other.bounds.center && self.entity < other.entity;
        if gives_way { Gap { normal: -gap.normal, ..gap } } else { gap }
    }

    fn closing_speed(&self, other: &Self, normal: Vec3) -> f32 {
        (other.velocity - self.velocity).dot(normal)
    }
}

impl Scratch {
    fn index(&mut self, world: &World) {
        type Parts<'a> =
            (&'a Collider, &'a Position, Option<&'a Scale>, Option<&'a Velocity>, Option<&'a Contacts>);
        self.gathered.iter_mut().for_each(Vec::clear);
        for (entity, (collider, at, scale, velocity, contacts)) in &mut world.query::<(Entity, Parts<'_>)>() {
            let Some(mut item) = Item::new(entity, collider, at, scale) else { continue };
            item.velocity = velocity.map_or(Vec3::ZERO, |velocity| velocity.0);
            item.yields = contacts.and(velocity).is_some();
            self.gathered[usize::from(collider.solid)].push(item);
        }
        self.triggers.update(&self.gathered[0]);
        self.solids.update(&self.gathered[1]);
    }

    fn move_bodies(&mut self, world: &World) {
        type Parts<'a> =
            (&'a Collider, &'a mut Position, Option<&'a Scale>, Option<&'a mut Velocity>, &'a mut Contacts);
        let is_body = |entity: Entity| world.satisfies::<Parts<'_>>(entity);
        for (entity, (collider, at, scale, velocity, contacts)) in &mut world.query::<(Entity, Parts<'_>)>() {
            self.found.clear();
            let mut support = Support::default();
            if let Some(mut body) = Item::new(entity, collider, at, scale) {
                body.velocity = velocity.as_ref().map_or(Vec3::ZERO, |velocity| velocity.0);
                let arrival = body;
                if let Some(velocity) = velocity {
                    at.0 += self.push_out(&mut body, collider.solid);
                    velocity.0 = body.velocity;
                }
                support = self.feel(&Item { velocity: arrival.velocity, ..body });
            }
            self.report(entity, contacts, &support, is_body);
        }
    }

    /// Returns how far the body was moved.
    fn push_out(&mut self, body: &mut Item, is_solid: bool) -> Vec3 {
        let mut moved = Vec3::ZERO;
        let mut shared = [Entity::DANGLING; PUSHES];
        for shared_slot in 0..PUSHES {
            touched_by(body, &self.solids, &mut self.near);
            let gaps = self.near.iter().map(|other| (body.gap(other), other));
            // Deepest first, or a body would catch on the seams of a tiled floor.
            let Some((gap, other)) = gaps
                .filter(|(gap, other)| gap.width < 0.0 && !gap.is_graze && !shared.contains(&other.entity))
                .min_by(|(one, _), (another, _)| one.width.total_cmp(&another.width))
            else {
                break;
            };
            // Two bodies that push each other go half the way each, and only once.
            let is_mutual = is_solid && other.yields && other.mask & body.layers != 0;
            if is_mutual {
                shared[shared_slot] = other.entity;
            }
            let share = if is_mutual { 0.5 } else { 1.0 };
            let push = gap.normal * (-gap.width * share);
            moved += push;
            body.bounds.center += push;
            body.velocity += gap.normal * (body.closing_speed(other, gap.normal).max(0.0) * share);
        }
        moved
    }

    /// Lists what the body touches where it has ended up, at the velocity that it came with.
    fn feel(&mut self, body: &Item) -> Support {
        let mut support = Support::default();
        for (tree, is_solid) in [(&self.solids, true), (&self.triggers, false)] {
            touched_by(body, tree, &mut self.near);
            for other in &self.near {
                let Gap { normal, is_graze, .. } = body.gap(other);
                let speed = body.closing_speed(other, normal);
                self.found.push((*other, Touched { normal, speed: speed.max(0.0) }));
                if is_solid && !is_graze {
                    support.add(other.entity, normal, speed);
                }
            }
        }
        self.found.sort_unstable_by_key(|(other, _)| other.entity);
        support
    }

    /// Writes the body's contacts, and a letter for each change. Another body finds out for itself.
    fn report(
        &mut self,
        body: Entity,
        contacts: &mut Contacts,
        support: &Support,
        is_body: impl Fn(Entity) -> bool,
    ) {
        let mut post = |from, to, news| self.letters.push(Letter { from, to, news });
        for &other in &contacts.touching {
            if self.found.binary_search_by_key(&other, |(item, _)| item.entity).is_err() {
                post(other, body, News::Parted);
                if !is_body(other) {
                    post(body, other, News::Parted);
                }
            }
        }
        for &(Item { entity: other, .. }, touch) in &self.found {
            if !contacts.touching.contains(&other) {
                post(other, body, News::Touched(touch));
                if !is_body(other) {
                    post(body, other, News::Touched(Touched { normal: -touch.normal, ..touch }));
                }
            }
        }
        match (contacts.ground, support.ground) {
            (None, Some((ground, speed))) => post(ground, body, News::Landed(Landed { speed })),
            (Some(ground), None) => post(ground, body, News::LeftGround),
            _ => {}
        }
        contacts.touching.clear();
        contacts.touching.extend(self.found.iter().map(|(other, _)| other.entity));
        contacts.ground = support.ground.map(|(ground, _)| ground);
        (contacts.grounded, contacts.wall, contacts.ceiling) =
            (contacts.ground.is_some(), support.wall, support.ceiling);
    }
}

/// Fills `near` with what the body touches.
fn touched_by(body: &Item, tree: &Tree, near: &mut Vec<Item>) {
    near.clear();
    tree.search(&body.surroundings(SKIN), |other| {
        if other.entity != body.entity && body.gap(other).width <= SKIN {
            near.push(*other);
        }
        if near.len() < Contacts::MAX_TOUCHING { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
}

/// The solids around a body.
#[derive(Default)]
struct Support {
    /// With the speed at which the body came down on it.
    ground: Option<(Entity, f32)>,
    wall: Vec3,
    ceiling: bool,
}

impl Support {
    fn add(&mut self, solid: Entity, normal: Vec3, closing_speed: f32) {
        if normal.y <= -LEVEL {
            self.ceiling = true;
        } else if normal.y < LEVEL {
            self.wall = normal;
        } else if closing_speed > -SKIN {
            self.ground.get_or_insert((solid, closing_speed.max(0.0)));
        }
    }
}
