//! Bare hecs, with the hooks called where the entities are spawned and despawned.

use hecs::{Entity, World};

use super::{Census, Life, Mortal, Serial, founder, heir, mortals_in, values};
use crate::body::Position;
use crate::harness::{Engine, Setup};

pub struct HecsByHand {
    world: World,
    census: Census,
    ended: Vec<(Entity, Serial)>,
    heirs: Vec<Mortal>,
}

impl HecsByHand {
    pub fn new(setup: Setup) -> Self {
        let heirs = (0..setup.entities).map(founder).collect();
        let mut engine = Self { world: World::new(), census: Census::default(), ended: Vec::new(), heirs };
        engine.spawn();
        engine.heirs.shrink_to_fit();
        engine
    }

    fn spawn(&mut self) {
        self.heirs.iter().for_each(|(serial, ..)| self.census.join(serial));
        self.world.spawn_batch(self.heirs.drain(..)).for_each(drop);
    }
}

impl Engine for HecsByHand {
    fn tick(&mut self) {
        let population = self.world.len();
        let mortals = self.world.query_mut::<(Entity, &mut Life, &Serial, &Position)>();
        mortals.into_iter().for_each(|(entity, life, &serial, &at)| {
            life.0 -= 1;
            if life.0 == 0 {
                self.ended.push((entity, serial));
                self.heirs.push(heir(serial, at, population));
            }
        });
        for (entity, serial) in self.ended.drain(..) {
            self.census.leave(&serial);
            self.world.despawn(entity).expect("each ends once");
        }
        self.spawn();
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(values(mortals_in(&self.world), self.census))
    }
}
