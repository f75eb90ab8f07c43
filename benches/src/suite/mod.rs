//! `suite`: the shapes of the Rust community's `ecs_bench_suite`, written afresh, beside bare hecs.
//!
//! They test storage, which BECS takes from hecs, so they show what BECS adds to it. Every BECS entity has a map.
//!
//! | Workload | A tick |
//! |---|---|
//! | `suite-insert` | makes a world of 10,000 entities, each a 4×4 matrix and three vectors |
//! | `suite-iterate` | adds one vector to another on those 10,000 |
//! | `suite-fragmented` | changes one number on 26 archetypes of 20 entities |
//! | `suite-heavy` | inverts each of 1,000 matrices 100 times |
//! | `suite-add-remove` | adds a component to 10,000 entities, and removes it again |

mod iteration;
mod structure;

use becs_core::{Error, Registry};
use glam::{Mat4, Vec3};
use hecs::World;

use crate::actors;
use crate::body::{Position, Velocity, body, components};
use crate::harness::{Engine, Workload};

components! {
    /// From the entity's space to the world's.
    Transform(Mat4);
    /// Euler angles.
    Rotation(Vec3);
    /// Any number.
    Data(f32);
}

type Thing = (Transform, Position, Rotation, Velocity);

/// The five workloads and their engines.
pub fn workloads() -> [Workload; 5] {
    [
        structure::insert(),
        iteration::iterate(),
        iteration::fragmented(),
        iteration::heavy(),
        structure::add_remove(),
    ]
}

fn thing(index: usize) -> Thing {
    let (position, velocity, ..) = body(index);
    // A quarter turn and a shift, so that inverting it again and again neither grows nor shrinks it.
    let turn = Mat4::from_cols(
        Vec3::Y.extend(0.0),
        Vec3::NEG_X.extend(0.0),
        Vec3::Z.extend(0.0),
        velocity.0.extend(1.0),
    );
    (Transform(turn), position, Rotation(Vec3::X), velocity)
}

fn things(world: &World) -> Vec<f32> {
    actors::values::<(&Transform, &Position, &Rotation, &Velocity), 25>(
        world,
        |(matrix, at, rotation, velocity)| {
            let mut numbers = [0.0; 25];
            matrix.0.write_cols_to_slice(&mut numbers[..16]);
            numbers[16..].copy_from_slice(
                [at.0, rotation.0, velocity.0].map(|vector| vector.to_array()).as_flattened(),
            );
            numbers
        },
    )
}

fn data(world: &World) -> Vec<f32> {
    actors::values::<&Data, 1>(world, |data| [data.0])
}

/// A registry of whatever `add` registers.
fn registry(add: impl FnOnce(&mut Registry) -> Result<(), Error>) -> Registry {
    let mut registry = Registry::new();
    add(&mut registry).expect("the names are free");
    registry
}

/// A hecs world and a function to run on it.
struct Bare<F> {
    world: World,
    tick: F,
    values: fn(&World) -> Vec<f32>,
}

impl<F: FnMut(&mut World)> Engine for Bare<F> {
    fn tick(&mut self) {
        (self.tick)(&mut self.world);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some((self.values)(&self.world))
    }
}
