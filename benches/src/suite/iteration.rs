//! The workloads that leave the world's structure alone.

use std::hint::black_box;

use becs_core::{Error, Registry};
use hecs::{PreparedQuery, World};

use super::{Bare, Data, Transform, data, registry, thing, things};
use crate::actors::Scripted;
use crate::body::{Position, Velocity};
use crate::harness::{Entrant, OnRayon, Setup, Workload};
use crate::hecs_world;

pub(super) fn advance((at, velocity): (&mut Position, &Velocity)) {
    at.0 += velocity.0;
}

/// An addition, where the original doubles: that soon reaches infinity, which would hide a missed tick.
fn count(data: &mut Data) {
    data.0 += 1.0;
}

#[allow(clippy::disallowed_methods, reason = "the engines are compared on one processor")]
fn invert((at, transform): (&mut Position, &mut Transform)) {
    for _ in 0..100 {
        // Each inversion is kept whole, so that no engine's loop can be optimised in a way that another's is not.
        transform.0 = black_box(transform.0.inverse());
    }
    at.0 = transform.0.transform_point3(at.0) + transform.0.w_axis.truncate();
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("advance", advance)?;
    registry.behavior("count", count)?;
    registry.behavior("invert", invert).map(drop)
}

/// BECS, with every entity calling the behavior of this name.
fn becs(behavior: &'static str, world: fn(Setup) -> World, values: fn(&World) -> Vec<f32>) -> Entrant {
    Entrant::new("becs", move |setup| {
        let scene = format!(r#"(maps: {{"map": (update: [{behavior}()])}})"#);
        OnRayon::new(
            setup.threads,
            Scripted::new(registry(register), &scene, world(setup), values).attach_to_all("map"),
        )
    })
}

fn world_of_things(setup: Setup) -> World {
    (0..setup.entities).map(thing).collect()
}

fn advance_columns(world: &mut World) {
    for table in world.archetypes() {
        if let (Some(mut positions), Some(velocities)) =
            (table.get::<&mut Position>(), table.get::<&Velocity>())
        {
            advance_all(&mut positions, &velocities);
        }
    }
}

/// Slice parameters tell the compiler that the columns do not overlap.
fn advance_all(positions: &mut [Position], velocities: &[Velocity]) {
    positions.iter_mut().zip(velocities).for_each(advance);
}

pub(super) fn iterate() -> Workload {
    let hecs = |setup| {
        let mut query = PreparedQuery::<(&mut Position, &Velocity)>::new();
        let tick = move |world: &mut World| query.query_mut(world).for_each(advance);
        Bare { world: world_of_things(setup), tick, values: things }
    };
    let columns = |setup| Bare { world: world_of_things(setup), tick: advance_columns, values: things };
    let entrants = vec![
        becs("advance", world_of_things, things),
        Entrant::new("hecs", hecs).serial(),
        Entrant::new("hecs-columns", columns).serial(),
    ];
    Workload::new("suite-iterate", &[10_000], entrants)
}

/// What sets an archetype apart.
struct Letter<const N: usize>(#[expect(dead_code, reason = "it only takes up room")] f32);

fn fragments(setup: Setup) -> World {
    macro_rules! spawners {
        ($($n:literal)*) => { [$(|world, data| _ = world.spawn((Letter::<$n>(0.0), data))),*] };
    }
    let spawners: [fn(&mut World, Data); 26] =
        spawners!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25);
    let mut world = World::new();
    (0..setup.entities).for_each(|index| spawners[index % 26](&mut world, Data(index as f32)));
    world
}

pub(super) fn fragmented() -> Workload {
    let hecs = |setup| {
        let mut query = PreparedQuery::<&mut Data>::new();
        let tick = move |world: &mut World| query.query_mut(world).for_each(count);
        Bare { world: fragments(setup), tick, values: data }
    };
    let entrants = vec![becs("count", fragments, data), Entrant::new("hecs", hecs).serial()];
    Workload::new("suite-fragmented", &[26 * 20], entrants)
}

pub(super) fn heavy() -> Workload {
    let hecs = |setup: Setup| {
        let batches = if setup.threads == 1 { 1 } else { 8 * setup.threads };
        let tick = move |world: &mut World| {
            hecs_world::for_each::<(&mut Position, &mut Transform)>(world, batches, invert)
        };
        Bare { world: world_of_things(setup), tick, values: things }
    };
    let entrants = vec![
        becs("invert", world_of_things, things),
        Entrant::new("hecs", hecs).serial(),
        Entrant::new("hecs-rayon", move |s| OnRayon::new(s.threads, hecs(s))).parallel(),
    ];
    Workload::new("suite-heavy", &[1_000], entrants).weight(200)
}
