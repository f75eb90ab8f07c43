//! A bevy_ecs system that despawns and spawns in one command, and two observers.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;

use super::{Census, Life, Serial, count_down, founder, heir, values};
use crate::bevy_world::untracked;
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Setup};

pub struct Bevy {
    world: World,
    schedule: Schedule,
}

impl Bevy {
    pub fn new(setup: Setup) -> Self {
        let mut world = World::new();
        world.init_resource::<Census>();
        world.add_observer(|added: On<Add<Serial>>, serials: Query<&Serial>, mut census: ResMut<Census>| {
            census.join(serials.get(added.entity).expect("it has just got one"));
        });
        world.add_observer(
            |removed: On<Remove<Serial>>, serials: Query<&Serial>, mut census: ResMut<Census>| {
                census.leave(serials.get(removed.entity).expect("it still has one"));
            },
        );
        world.spawn_batch((0..setup.entities).map(founder));

        let population = setup.entities as u32;
        let expire = move |mut query: Query<(Entity, &mut Life, &Serial, &Position)>,
                           mut commands: Commands| {
            let (mut ended, mut heirs) = (Vec::new(), Vec::new());
            for (entities, lives, serials, positions) in
                query.contiguous_iter_mut().expect("components are in tables")
            {
                count_down(untracked(lives), |row| {
                    ended.push(entities[row]);
                    heirs.push(heir(serials[row], positions[row], population));
                });
            }
            // One command for them all is cheaper than two for each.
            commands.queue(move |world: &mut World| {
                ended.into_iter().for_each(|entity| _ = world.despawn(entity));
                world.spawn_batch(heirs);
            });
        };
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(expire);
        Self { world, schedule }
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
        // As an app does on each frame; otherwise the record of removals grows for ever.
        self.world.clear_trackers();
    }

    fn values(&self) -> Option<Vec<f32>> {
        let query = self.world.try_query::<(&Serial, &Life, &Position, &Velocity)>();
        let mut query = query.expect("the components are registered");
        let mortals = query.iter(&self.world).map(|m| (*m.0, *m.1, *m.2, *m.3)).collect();
        Some(values(mortals, *self.world.resource()))
    }
}
