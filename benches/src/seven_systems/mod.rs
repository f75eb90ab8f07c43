//! `seven-systems`: the workload of the public abeimler/ecs_benchmark, written afresh from its description.
//!
//! Over mixed entities, seven systems move, update a data component, steer at random, die and respawn, take damage,
//! choose a glyph, and write a text frame buffer. A third of the entities only move and are drawn, a third have the data
//! too, and a third are characters with everything. Where several share a cell, the greatest glyph shows, so that the
//! order of rows does not.

mod becs;
#[cfg(feature = "peers")]
mod bevy;
#[cfg(feature = "peers")]
mod flecs;
mod hecs_systems;
mod rules;

use self::hecs_systems::HecsSystems;
use self::rules::{Character, Data, Frame, Glyph, Place, Speed, Vigor};
use crate::harness::{Entrant, OnRayon, Workload};

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs::new(s.entities, false))),
        Entrant::new("becs-system", |s| OnRayon::new(s.threads, becs::new(s.entities, true))),
        Entrant::new("hecs", HecsSystems::new).serial(),
        Entrant::new("hecs-rayon", |s| OnRayon::new(s.threads, HecsSystems::new(s))).parallel(),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", bevy::Bevy::new),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", flecs::Flecs::new),
    ];
    Workload::new("seven-systems", &[1_000, 100_000], entrants).weight(2)
}

type Parts = ((Place, Speed, Glyph), Option<Data>, Option<(Character, Vigor)>);

/// The components of the entity spawned `index`th.
fn parts(index: usize) -> Parts {
    let (data, character) = (Data::new(index), Character::new(index));
    let basics = (Place::new(index), Speed(glam::Vec2::ONE), Glyph(b'.'));
    (basics, (index % 3 >= 1).then_some(data), (index % 3 == 2).then_some((character, Vigor::default())))
}

fn hecs_world(entities: usize) -> hecs::World {
    let (mut world, mut builder) = (hecs::World::new(), hecs::EntityBuilder::new());
    for (basics, data, character) in (0..entities).map(parts) {
        builder.add_bundle(basics);
        data.into_iter().for_each(|data| _ = builder.add(data));
        character.into_iter().for_each(|character| _ = builder.add_bundle(character));
        world.spawn(builder.build());
    }
    world
}

fn numbers(at: &Place, glyph: &Glyph, data: Option<&Data>, vigor: Option<&Vigor>) -> [f32; 6] {
    let [drift, drawn] = data.map_or([0.0; 2], |data| [data.drift as f32, (data.drawn >> 8) as f32]);
    [at.0.x, at.0.y, glyph.0.into(), drift, drawn, vigor.map_or(0.0, |vigor| vigor.points as f32)]
}

/// Each entity's numbers, in the order spawned, and then the frame.
fn values(mut numbers: Vec<f32>, frame: &Frame) -> Vec<f32> {
    numbers.extend(frame.cells.iter().map(|&glyph| f32::from(glyph)));
    numbers
}

fn values_in(world: &hecs::World, frame: &Frame) -> Vec<f32> {
    type Row<'a> = (&'a Place, &'a Glyph, Option<&'a Data>, Option<&'a Vigor>);
    values(crate::actors::values::<Row, 6>(world, |row| numbers(row.0, row.1, row.2, row.3)), frame)
}
