//! Three passes over a hecs world: units think, on several threads if there are any; arrows fly; units move.

use std::sync::Mutex;

use glam::Vec3;
use hecs::{Batch, Entity, World};

use super::by_hand::{Arrow, Field, Flight, Mind};
use super::rules::{Unit, Vitals};
use super::{muster, side, values};
use crate::actors::batches;
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Setup};

type Thinker<'a> = (&'a mut Mind<Entity>, &'a Position, &'a mut Velocity, &'a mut Vitals, &'a Unit);
type Mover<'a> = (Entity, &'a mut Position, &'a Velocity, &'a mut Vitals, &'a Unit);

pub struct HecsSystems {
    world: World,
    threads: usize,
    field: Field<Entity>,
    shots: Mutex<Vec<(Arrow<Entity>,)>>,
    ended: Vec<(Entity, Option<Arrow<Entity>>)>,
}

impl HecsSystems {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let mut world = World::new();
        let roll = muster(entities, |unit, leader| {
            world.spawn((Position(unit.home), Velocity(Vec3::ZERO), Vitals::FRESH, unit, Mind::new(leader)))
        });
        let field = Field::new(side(entities), roll.into_iter());
        Self { world, threads, field, shots: Mutex::default(), ended: Vec::new() }
    }

    fn think_and_fly(&mut self) {
        let (world, field, shots) = (&self.world, &self.field, &self.shots);
        let mut positions = world.query::<&Position>();
        let positions = positions.view();
        let position = |entity| positions.get(entity).expect("units stay").0;
        let think = |batch: Batch<Thinker>| {
            for (mind, at, velocity, vitals, unit) in batch {
                let shoot = |arrow| shots.lock().expect("no unit panics").push((arrow,));
                velocity.0 = mind.think((at.0, vitals, unit), field, position, shoot);
            }
        };
        let mut thinkers = world.query::<Thinker>();
        let parts = thinkers.iter_batched(world.len().div_ceil(batches(self.threads) as u32).max(256));
        match self.threads {
            1 => parts.for_each(think),
            _ => rayon::scope(|scope| parts.for_each(|batch| scope.spawn(|_| think(batch)))),
        }
        for (entity, arrow) in &mut world.query::<(Entity, &mut Arrow<Entity>)>() {
            match arrow.fly(position(arrow.victim), field.tick) {
                Flight::Flying => {}
                end => self.ended.push((entity, (end == Flight::Hit).then_some(*arrow))),
            }
        }
    }
}

impl Engine for HecsSystems {
    fn tick(&mut self) {
        self.think_and_fly();
        let Self { world, field, .. } = self;
        field.influence.counts.fill(0);
        for (entity, at, velocity, vitals, unit) in world.query_mut::<Mover>() {
            field.advance(entity, &mut at.0, velocity.0, vitals, unit);
        }
        field.end_tick();
        let mut minds = world.view_mut::<&mut Mind<Entity>>();
        for arrow in self.ended.iter().filter_map(|(_, hit)| *hit) {
            minds.get_mut(arrow.victim).expect("units stay").take_hit(arrow.is_venomous);
        }
        drop(minds);
        self.ended.drain(..).for_each(|(entity, _)| world.despawn(entity).expect("each ends once"));
        world.spawn_batch(self.shots.get_mut().expect("no unit panics").drain(..)).for_each(drop);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(values(
            self.world.query::<(&Unit, &Position, &Vitals)>().iter().map(|row| (*row.0, row.1.0, *row.2)),
            self.world.query::<&Arrow<Entity>>().iter().map(|arrow| arrow.at),
            &self.field.influence,
        ))
    }
}
