//! A loop over the entities that reaches each one's target through a hecs `View`.

use hecs::{Batch, View, World};

use super::{Access, Target, Weapon, steer, strike};
use crate::body::behaviors::DELTA;
use crate::body::{Health, Position, Velocity};
use crate::harness::Engine;
use crate::hecs_world;

type Reader<'a> = (&'a Target, &'a Position, &'a mut Velocity);

pub(super) struct HecsView {
    pub world: World,
    pub access: Access,
    pub threads: usize,
}

impl HecsView {
    fn read(&self) {
        let (mut positions, mut readers) = (self.world.query::<&Position>(), self.world.query::<Reader>());
        let positions = &positions.view();
        let batches = readers.iter_batched(self.world.len().div_ceil(self.threads as u32).max(1));
        if self.threads == 1 {
            batches.for_each(|batch| read_batch(batch, positions));
        } else {
            rayon::scope(|scope| {
                batches.for_each(|batch| scope.spawn(move |_| read_batch(batch, positions)))
            });
        }
    }

    fn write(&self) {
        let mut healths = self.world.query::<&mut Health>();
        let mut healths = healths.view();
        self.world.query::<(&Target, &Weapon)>().iter().for_each(|(target, weapon)| {
            if let Some(victim) = healths.get_mut(target.0) {
                strike(weapon, victim);
            }
        });
    }
}

fn read_batch(batch: Batch<'_, Reader<'_>>, positions: &View<'_, &Position>) {
    batch.for_each(|(target, at, velocity)| {
        if let Some(target) = positions.get(target.0) {
            steer(at, velocity, target, DELTA);
        }
    });
}

impl Engine for HecsView {
    fn tick(&mut self) {
        match self.access {
            Access::Read => self.read(),
            Access::Write => self.write(),
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
