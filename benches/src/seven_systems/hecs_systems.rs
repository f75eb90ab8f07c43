//! Seven hecs queries. All but the last are spread over the threads.

use hecs::World;

use super::rules::*;
use super::{hecs_world, values_in};
use crate::harness::{Engine, Setup};
use crate::hecs_world::for_each;

pub struct HecsSystems {
    world: World,
    frame: Frame,
    batches: usize,
}

impl HecsSystems {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        // Some systems find only a third of the entities.
        let batches = if threads == 1 { 1 } else { 3 * threads };
        Self { world: hecs_world(entities), frame: Frame::default(), batches }
    }
}

impl Engine for HecsSystems {
    fn tick(&mut self) {
        let &mut Self { ref mut world, ref mut frame, batches } = self;
        for_each::<(&mut Place, &Speed)>(world, batches, advance);
        for_each::<&mut Data>(world, batches, update_data);
        for_each::<(&mut Speed, &mut Data, &Place)>(world, batches, steer);
        for_each::<(&mut Vigor, &Character)>(world, batches, die_and_respawn);
        for_each::<(&mut Vigor, &Character)>(world, batches, take_damage);
        for_each::<(&mut Glyph, &Vigor, &Character)>(world, batches, choose_glyph);
        frame.clear();
        world.query_mut::<(&Place, &Glyph)>().into_iter().for_each(|(at, glyph)| frame.draw(at, glyph));
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(values_in(&self.world, &self.frame))
    }
}
