//! The system that keeps bodies out of solids and tells them what they touch.
//!
//! Every body is moved against the others as they stood before any was, so their order does not matter, and any thread
//! can take any of them. Then children are placed, and all feel what they touch.

use becs_core::Simulation;
use becs_core::hecs::{Entity, World};
use glam::Vec3;

use super::body::Body;
use super::contacts::{Contacts, Touched};
use super::feeling::{Letter, report};
use super::index::{Colliders, Parts};
use super::item::Item;
use super::shape::{Collider, Gap};
use super::solver::Solver;
use crate::board::layout::Layout;
use crate::board::state::Board;
use crate::hierarchy::{Parent, place_children};
use crate::parallel::for_each;
use crate::space::pose::{Position, Velocity};

/// Threads take this many bodies at a time.
const BATCH: usize = 128;

/// The tallest stack of bodies that rides up and down as one.
const STACK: usize = 32;

/// A body, taken out of the world.
struct Record {
    entity: Entity,
    /// With the velocity that it came with. `None` while its collider is off.
    item: Option<Item>,
    body: Option<Body>,
    contacts: Contacts,
    /// Its position before and after it was moved, and where its center is from there.
    wished: Vec3,
    position: Vec3,
    offset: Vec3,
    velocity: Vec3,
    carry: Option<(Entity, Vec3)>,
    /// Where its hits end among those of its batch.
    hits_end: usize,
}

#[derive(Default)]
struct Batch {
    records: Vec<Record>,
    hits: Vec<(Entity, Touched)>,
    letters: Vec<Letter>,
    near: Vec<(Item, Gap)>,
    touches: Vec<(Entity, Touched)>,
    shared: Vec<Entity>,
}

/// Nothing in it outlasts a tick but its memory.
#[derive(Default)]
struct Scratch {
    batches: Vec<Batch>,
    /// Every body and where it wished to be, by entity.
    wishes: Vec<(Entity, Vec3)>,
    letters: Vec<Letter>,
    /// Every body that has a carry, by entity: its ground, and how far that has risen, unless it is a body too.
    riders: Vec<(Entity, Entity, Option<f32>)>,
}

fn has_bodies(world: &World) -> bool {
    world.archetypes().any(|archetype| archetype.has::<Contacts>() && !archetype.is_empty())
}

pub(super) fn record_starts(game: &mut Simulation) {
    let seconds = 1.0 / game.tick_rate() as f32;
    let (world, resources) = game.world_and_resources();
    if has_bodies(world) {
        resources.get_or_default::<Colliders>().starts.record(world, seconds);
    }
}

pub(super) fn collide(game: &mut Simulation) {
    let parallel = game.is_parallel();
    let (world, resources) = game.world_and_resources();
    if !has_bodies(world) {
        return;
    }
    let mut colliders = std::mem::take(resources.get_or_default::<Colliders>());
    let mut scratch = std::mem::take(resources.get_or_default::<Scratch>());
    let tiles = resources.get::<Board>().map(Board::layout);

    place_children(world);
    colliders.index_roots(world);
    colliders.index_children(world);
    let count = scratch.take_out(world, &colliders);
    let Scratch { batches, wishes, letters, .. } = &mut scratch;
    let (batches, parallel) = (&mut batches[..count], parallel && count > 1);
    colliders.index_bodies(records(batches).filter_map(Record::as_obstacle), false);
    for_each(batches, parallel, |(_, batch)| batch.move_bodies(&colliders, tiles));

    put_in_place(batches, world, &mut colliders);
    colliders.index_bodies(records(batches).filter_map(|record| record.item), true);
    for_each(batches, parallel, |(_, batch)| batch.feel(&colliders, tiles, wishes));
    put_back(batches, world, wishes);

    batches.iter_mut().for_each(|batch| letters.append(&mut batch.letters));
    letters.sort_unstable_by_key(Letter::order);
    letters.drain(..).for_each(|letter| letter.send(game));
    *game.resources_mut().get_or_default() = colliders;
    *game.resources_mut().get_or_default() = scratch;
}

fn records(batches: &[Batch]) -> impl Iterator<Item = &Record> {
    batches.iter().flat_map(|batch| &batch.records)
}

fn wish_of(wishes: &[(Entity, Vec3)], entity: Entity) -> Option<Vec3> {
    wishes.binary_search_by_key(&entity, |&(body, _)| body).ok().map(|at| wishes[at].1)
}

impl Record {
    /// A `Body` on the ground will not get to where gravity has put it, and others can stand on it.
    fn as_obstacle(&self) -> Option<Item> {
        let mut item = self.item?;
        if self.body.is_some() && self.contacts.grounded && item.velocity.y < 0.0 {
            (item.bounds.center.y, item.velocity.y) =
                (item.start.y + self.carry.map_or(0.0, |(_, by)| by.y), 0.0);
        }
        Some(item)
    }
}

impl Scratch {
    /// Returns how many batches there are.
    fn take_out(&mut self, world: &World, colliders: &Colliders) -> usize {
        let mut bodies = world.query::<(Parts<'_>, &mut Contacts, Option<&Body>, Option<&Parent>)>();
        let mut grounds = world.query::<&Position>();
        let mut movers = world.query::<()>().with::<(&Contacts, &Velocity)>();
        let (grounds, movers) = (grounds.view(), movers.view());
        self.wishes.clear();
        self.riders.clear();
        for (parts @ (entity, collider, at, scale, velocity, _), contacts, body, parent) in &mut bodies {
            let yields = velocity.is_some()
                && parent.and_then(|parent| parent.entity).is_none_or(|parent| !grounds.contains(parent));
            let item = colliders.starts.item(parts).map(|item| match yields {
                true => Item { yields, bounds: item.bounds.thickened(), ..item },
                false => item,
            });
            let carry = contacts.ground.filter(|_| body.is_some()).map(|ground| {
                let by = grounds
                    .get(ground)
                    .zip(body.and_then(|body| body.ground_at))
                    .map(|(now, then)| now.0 - then);
                let (by, is_body) = (by.unwrap_or_default(), movers.contains(ground));
                self.riders.push((entity, ground, (!is_body).then_some(by.y)));
                (ground, by)
            });
            if self.batches.len() * BATCH == self.wishes.len() {
                self.batches.push(Batch::default());
            }
            self.batches[self.wishes.len() / BATCH].records.push(Record {
                entity,
                item,
                body: body.copied(),
                contacts: std::mem::take(contacts),
                wished: at.0,
                position: at.0,
                offset: collider.offset * scale.map_or(Vec3::ONE, |scale| scale.0),
                velocity: velocity.map_or(Vec3::ZERO, |velocity| velocity.0),
                carry,
                hits_end: 0,
            });
            self.wishes.push((entity, at.0));
        }
        self.wishes.sort_unstable_by_key(|&(entity, _)| entity);
        self.lift_stacks();
        self.wishes.len().div_ceil(BATCH)
    }

    /// Another body's height is not settled yet, so what stands on it rises with the ground under the whole stack.
    fn lift_stacks(&mut self) {
        if self.riders.iter().all(|(.., rise)| rise.is_some()) {
            return;
        }
        self.riders.sort_unstable_by_key(|&(entity, ..)| entity);
        let rider =
            |entity| Some(self.riders[self.riders.binary_search_by_key(&entity, |&(rider, ..)| rider).ok()?]);
        for record in self.batches.iter_mut().flat_map(|batch| &mut batch.records) {
            if let Some((_, by)) = &mut record.carry {
                let stack = std::iter::successors(rider(record.entity), |&(_, ground, _)| rider(ground));
                by.y = stack.take(STACK).find_map(|(.., rise)| rise).unwrap_or(0.0);
            }
        }
    }
}

impl Batch {
    fn move_bodies(&mut self, colliders: &Colliders, tiles: Option<&Layout>) {
        let Self { records, hits, near, shared, .. } = self;
        hits.clear();
        for record in records {
            if let Some(item) = record.item.as_mut().filter(|item| item.yields) {
                shared.clear();
                let (tiles, body) = (tiles.filter(|_| record.body.is_some()), record.body);
                let mut solver = Solver { colliders, tiles, item: *item, body, near, hits, shared };
                solver.sweep(record.carry);
                if solver.item.bounds.center != item.bounds.center {
                    record.position = solver.item.bounds.center - record.offset;
                }
                record.position += solver.settle();
                record.velocity = solver.item.velocity;
                *item = Item { velocity: item.velocity, ..solver.item };
            }
            record.hits_end = hits.len();
        }
    }

    fn feel(&mut self, colliders: &Colliders, tiles: Option<&Layout>, wishes: &[(Entity, Vec3)]) {
        let Self { records, hits, letters, near, touches, shared } = self;
        let mut first_hit = 0;
        for record in records {
            touches.clear();
            touches.extend_from_slice(
                &hits[std::mem::replace(&mut first_hit, record.hits_end)..record.hits_end],
            );
            let support = record.item.map(|item| {
                let (tiles, body) = (tiles.filter(|_| record.body.is_some()), record.body);
                let mut solver = Solver { colliders, tiles, item, body, near, hits: touches, shared };
                record
                    .body
                    .iter_mut()
                    .for_each(|body| body.dropping = body.dropping && solver.is_on_one_way());
                solver.feel(record.velocity.y)
            });
            let is_body = |other| wish_of(wishes, other).is_some();
            report(
                record.entity,
                &mut record.contacts,
                (touches, support.unwrap_or_default()),
                is_body,
                letters,
            );
        }
    }
}

/// Writes where the bodies have got to, and has their children follow.
fn put_in_place(batches: &mut [Batch], world: &World, colliders: &mut Colliders) {
    let mut has_moved = false;
    let mut view = world.view::<(&mut Position, &mut Velocity)>();
    for record in records(batches) {
        if let Some((position, velocity)) = view.get_mut(record.entity) {
            (position.0, velocity.0) = (record.position, record.velocity);
            has_moved |= record.position != record.wished;
        }
    }
    drop(view);
    if has_moved
        && world.archetypes().any(|archetype| archetype.has::<Parent>() && archetype.has::<Collider>())
    {
        place_children(world);
        colliders.index_children(world);
        let mut children = world.query::<Parts<'_>>().with::<&Parent>();
        let children = children.view();
        for record in batches
            .iter_mut()
            .flat_map(|batch| &mut batch.records)
            .filter(|record| record.item.is_some_and(|item| !item.yields))
        {
            record.item =
                children.get(record.entity).map_or(record.item, |parts| colliders.starts.item(parts));
        }
    }
}

fn put_back(batches: &mut [Batch], world: &World, wishes: &[(Entity, Vec3)]) {
    let (mut bodies, mut positions) =
        (world.query::<(&mut Contacts, Option<&mut Body>)>(), world.query::<&Position>());
    let (mut bodies, positions) = (bodies.view(), positions.view());
    for record in batches.iter_mut().flat_map(|batch| batch.records.drain(..)) {
        let (contacts, body) = bodies.get_mut(record.entity).expect("it was taken from there");
        *contacts = record.contacts;
        if let Some((body, now)) = body.zip(record.body) {
            let place = |ground| wish_of(wishes, ground).or_else(|| positions.get(ground).map(|at| at.0));
            *body = Body { ground_at: contacts.ground.and_then(place), rising: record.velocity.y, ..now };
        }
    }
}
