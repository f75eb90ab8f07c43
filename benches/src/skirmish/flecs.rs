//! A flecs system in which units think, on several threads if there are any, and then two queries: arrows fly and units
//! move. Deleting directly and spawning in bulk spare it the command queue.

use std::sync::{Arc, Mutex, RwLock};

use flecs_ecs::prelude::*;
use glam::Vec3;

use super::by_hand::{Arrow, Field, Flight, Mind};
use super::rules::{STEP, Unit, Vitals};
use super::{muster, side, values};
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Setup};

type Thinker<'a> = (&'a mut Mind<Entity>, &'a Position, &'a mut Velocity, &'a mut Vitals, &'a Unit);

struct Battle {
    field: RwLock<Field<Entity>>,
    shots: Mutex<Vec<Arrow<Entity>>>,
}

pub struct Flecs {
    // Declared first, so that they are dropped before their world.
    arrows: Query<&'static mut Arrow<Entity>>,
    movers: Query<(&'static mut Position, &'static Velocity, &'static mut Vitals, &'static Unit)>,
    world: World,
    battle: Arc<Battle>,
    ended: Vec<Entity>,
}

fn position(world: WorldRef, entity: Entity) -> Vec3 {
    EntityView::new_from(world, entity).cloned::<&Position>().0
}

fn think(tables: &TableIter<true>, battle: &Battle) {
    let (world, field) = (tables.real_world(), battle.field.read().expect("no unit panics"));
    let (mut minds, places) = (tables.field_mut::<Mind<Entity>>(0), tables.field::<Position>(1));
    let (mut velocities, mut vitals) = (tables.field_mut::<Velocity>(2), tables.field_mut::<Vitals>(3));
    let units = tables.field::<Unit>(4);
    for row in tables.iter() {
        velocities[row].0 = minds[row].think(
            (places[row].0, &mut vitals[row], &units[row]),
            &field,
            |entity| position(world, entity),
            |arrow| battle.shots.lock().expect("no unit panics").push(arrow),
        );
    }
}

impl Flecs {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let world = World::new();
        let roll = muster(entities, |unit, leader| {
            let entity = world.entity().set(Position(unit.home)).set(Velocity(Vec3::ZERO)).set(Vitals::FRESH);
            entity.set(unit).set(Mind::<Entity>::new(leader)).id()
        });
        let field = RwLock::new(Field::new(side(entities), roll.into_iter()));
        let battle = Arc::new(Battle { field, shots: Mutex::default() });
        let shared = battle.clone();
        world.system::<Thinker>().par_run(move |mut tables| {
            while tables.next() {
                think(&tables, &shared);
            }
        });
        if threads > 1 {
            world.set_threads(threads as i32);
        }
        let (arrows, movers) = (world.query().set_cached().build(), world.query().set_cached().build());
        Self { arrows, movers, world, battle, ended: Vec::new() }
    }
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.world.progress_time(STEP);
        let (world, mut field) = (&self.world, self.battle.field.write().expect("no unit panics"));
        self.arrows.each_entity(|entity, arrow| {
            let flight = arrow.fly(position(world.world(), arrow.victim), field.tick);
            if flight == Flight::Hit {
                world
                    .entity_from_id(arrow.victim)
                    .get::<&mut Mind<Entity>>(|mind| mind.take_hit(arrow.is_venomous));
            }
            self.ended.extend((flight != Flight::Flying).then(|| entity.id()));
        });
        field.influence.counts.fill(0);
        self.movers.each_entity(|entity, (at, velocity, vitals, unit)| {
            field.advance(entity.id(), &mut at.0, velocity.0, vitals, unit);
        });
        field.end_tick();
        self.ended.drain(..).for_each(|entity| world.entity_from_id(entity).destruct());
        let mut shots = self.battle.shots.lock().expect("no unit panics");
        if !shots.is_empty() {
            world.entity_bulk(shots.len() as u32).set(&shots).build();
        }
        shots.clear();
    }

    fn values(&self) -> Option<Vec<f32>> {
        let (mut units, mut arrows) = (Vec::new(), Vec::new());
        self.movers.each(|(at, _, vitals, unit)| units.push((*unit, at.0, *vitals)));
        self.arrows.each(|arrow| arrows.push(arrow.at));
        Some(values(units.into_iter(), arrows.into_iter(), &self.battle.field.read().ok()?.influence))
    }
}
