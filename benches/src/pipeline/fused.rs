//! All eight behaviors fused by hand into one loop: what giving up separate systems buys.

use hecs::World;

use crate::body::behaviors::*;
use crate::body::{BodyMut, body};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

pub struct Fused {
    world: World,
    threads: usize,
}

impl Fused {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        Self { world: (0..entities).map(body).collect(), threads }
    }
}

impl Engine for Fused {
    fn tick(&mut self) {
        hecs_world::for_each::<BodyMut>(&mut self.world, self.threads, |row| {
            // Copies stay in registers; through the references, each store might alias the next load.
            let (mut position, mut velocity, mut angle, mut lived, mut opacity, mut health) =
                (*row.0, *row.1, *row.2, *row.3, *row.4, *row.5);
            gravity(&mut velocity, &GRAVITY, DELTA);
            drag(&mut velocity, &DRAG, DELTA);
            integrate(&mut position, &velocity, DELTA);
            bounce(&mut position, &mut velocity, &BOUNCE);
            spin(&mut angle, &SPIN, DELTA);
            age(&mut lived, &AGING, DELTA);
            fade(&mut opacity, &lived, &FADE);
            regenerate(&mut health, &REGENERATE, DELTA);
            (*row.0, *row.1, *row.2, *row.3, *row.4, *row.5) =
                (position, velocity, angle, lived, opacity, health);
        });
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
