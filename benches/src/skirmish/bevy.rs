//! Three bevy_ecs systems: units think, on several threads if there are any; arrows fly; units move.

use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::schedule::SingleThreadedExecutor;
use glam::Vec3;

use super::by_hand::{Arrow, Field, Flight, Mind};
use super::rules::{Unit, Vitals};
use super::{muster, side, values};
use crate::bevy_world::{run_burst, start_pool};
use crate::body::{Position, Velocity};
use crate::harness::{Burst, Engine, Setup};

type Thinker<'a> = (&'a mut Mind<Entity>, &'a Position, &'a mut Velocity, &'a mut Vitals, &'a Unit);

#[derive(Resource)]
struct Battle {
    field: Field<Entity>,
    is_parallel: bool,
    shots: Mutex<Vec<Arrow<Entity>>>,
}

fn think(mut thinkers: Query<Thinker<'static>>, positions: Query<&Position>, battle: Res<Battle>) {
    let think = |(mut mind, at, mut velocity, mut vitals, unit): QueryItem<Thinker<'static>>| {
        velocity.bypass_change_detection().0 = mind.bypass_change_detection().think(
            (at.0, vitals.bypass_change_detection(), unit),
            &battle.field,
            |entity| positions.get(entity).expect("units stay").0,
            |arrow| battle.shots.lock().expect("no unit panics").push(arrow),
        );
    };
    if battle.is_parallel {
        thinkers.par_iter_mut().for_each(think)
    } else {
        thinkers.iter_mut().for_each(think)
    }
}

fn fly(
    mut arrows: Query<(Entity, &mut Arrow<Entity>)>,
    (positions, mut minds): (Query<&Position>, Query<&mut Mind<Entity>>),
    mut battle: ResMut<Battle>,
    mut commands: Commands,
) {
    arrows.iter_mut().for_each(|(entity, mut arrow)| {
        let arrow = arrow.bypass_change_detection();
        let flight = arrow.fly(positions.get(arrow.victim).expect("units stay").0, battle.field.tick);
        if flight == Flight::Hit {
            minds.get_mut(arrow.victim).expect("units stay").take_hit(arrow.is_venomous);
        }
        if flight != Flight::Flying {
            commands.entity(entity).despawn();
        }
    });
    commands.spawn_batch(std::mem::take(battle.shots.get_mut().expect("no unit panics")));
}

fn advance(mut units: Query<(Entity, &mut Position, &Velocity, &mut Vitals, &Unit)>, battle: ResMut<Battle>) {
    let field = &mut battle.into_inner().field;
    field.influence.counts.fill(0);
    units.iter_mut().for_each(|(entity, mut at, velocity, mut vitals, unit)| {
        let (at, vitals) = (at.bypass_change_detection(), vitals.bypass_change_detection());
        field.advance(entity, &mut at.0, velocity.0, vitals, unit);
    });
    field.end_tick();
}

pub struct Bevy {
    world: World,
    schedule: Schedule,
}

impl Bevy {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let (mut world, mut schedule, is_parallel) = (World::new(), Schedule::default(), threads > 1);
        if is_parallel {
            start_pool(threads);
        }
        let roll = muster(entities, |unit, leader| {
            let body = (Position(unit.home), Velocity(Vec3::ZERO), Vitals::FRESH, unit);
            world.spawn((body, Mind::new(leader))).id()
        });
        let field = Field::new(side(entities), roll.into_iter());
        world.insert_resource(Battle { field, is_parallel, shots: Mutex::default() });
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems((think, fly, advance).chain());
        Self { world, schedule }
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
        self.world.clear_trackers();
    }

    fn run(&mut self, burst: &mut Burst) {
        run_burst(self.world.resource::<Battle>().is_parallel, || burst.time(|| self.tick()));
    }

    fn values(&self) -> Option<Vec<f32>> {
        let all = || self.world.iter_entities();
        Some(values(
            all().filter_map(|one| Some((*one.get()?, one.get::<Position>()?.0, *one.get()?))),
            all().filter_map(|one| Some(one.get::<Arrow<Entity>>()?.at)),
            &self.world.resource::<Battle>().field.influence,
        ))
    }
}
