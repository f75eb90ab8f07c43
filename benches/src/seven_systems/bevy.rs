//! Seven bevy_ecs systems over contiguous columns, with change detection bypassed.

use bevy_ecs::prelude::{Entity, IntoScheduleConfigs, Query, ResMut, Schedule, World};
use bevy_ecs::schedule::SingleThreadedExecutor;

use super::rules::*;
use super::{numbers, parts, values};
use crate::bevy_world::{run_burst, start_pool, system, untracked};
use crate::harness::{Burst, Engine, Setup};

pub struct Bevy {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
    is_parallel: bool,
}

fn render(query: Query<(&Place, &Glyph)>, frame: ResMut<Frame>) {
    let frame = frame.into_inner();
    frame.clear();
    query.iter().for_each(|(at, glyph)| frame.draw(at, glyph));
}

impl Bevy {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Frame>();
        let spawn = |(basics, data, character): super::Parts| {
            let mut entity = world.spawn(basics);
            data.into_iter().for_each(|data| _ = entity.insert(data));
            character.into_iter().for_each(|character| _ = entity.insert(character));
            entity.id()
        };
        let entities = (0..entities).map(parts).map(spawn).collect();
        if threads > 1 {
            start_pool(threads);
        }
        let systems = (
            system::<(&mut Place, &Speed)>(threads, |(at, speed)| {
                untracked(at).iter_mut().zip(speed).for_each(advance)
            }),
            system::<&mut Data>(threads, |data| untracked(data).iter_mut().for_each(update_data)),
            system::<(&mut Speed, &mut Data, &Place)>(threads, |(speed, data, at)| {
                let rows = untracked(speed).iter_mut().zip(untracked(data)).zip(at);
                rows.for_each(|((speed, data), at)| steer((speed, data, at)));
            }),
            system::<(&mut Vigor, &Character)>(threads, |(vigor, character)| {
                untracked(vigor).iter_mut().zip(character).for_each(die_and_respawn);
            }),
            system::<(&mut Vigor, &Character)>(threads, |(vigor, character)| {
                untracked(vigor).iter_mut().zip(character).for_each(take_damage);
            }),
            system::<(&mut Glyph, &Vigor, &Character)>(threads, |(glyph, vigor, character)| {
                let rows = untracked(glyph).iter_mut().zip(vigor).zip(character);
                rows.for_each(|((glyph, vigor), character)| choose_glyph((glyph, vigor, character)));
            }),
            render,
        );
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(systems.chain());
        Self { world, schedule, entities, is_parallel: threads > 1 }
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn run(&mut self, burst: &mut Burst) {
        run_burst(self.is_parallel, || burst.time(|| self.tick()));
    }

    fn values(&self) -> Option<Vec<f32>> {
        let read = |&entity: &Entity| {
            let row =
                self.world.entity(entity).components::<(&Place, &Glyph, Option<&Data>, Option<&Vigor>)>();
            numbers(row.0, row.1, row.2, row.3)
        };
        Some(values(self.entities.iter().flat_map(read).collect(), self.world.resource()))
    }

    fn bookkeeping(&self) -> usize {
        self.entities.capacity() * size_of::<Entity>()
    }
}
