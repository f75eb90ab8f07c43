//! `guards`: dogs bite humans within 1, chase them within 30 and bark at them within 60.
//!
//! The size is the number of dogs. There is a human for every ten of them, walking in a straight line, and so
//! much room that about half the dogs start within chasing distance. Every engine rebuilds the same
//! [`SpatialIndex`](becs_std_behaviors::SpatialIndex) on each tick, and keeps a target while it is in range.
//!
//! `guards-tenfold` has ten times as many at the same density. In `guards-spot` all stand on one point.

#[cfg(feature = "peers")]
mod bonsai;
mod by_hand;

use becs_core::Fields;
use becs_std_behaviors::{Angle, Health, Position, Velocity};
use glam::Vec3;
use hecs::World;
use serde::{Deserialize, Serialize};

use self::by_hand::{Branches, Kennel};
use crate::actors::{self, Scripted, scattered, tagged, unit};
use crate::harness::{Entrant, OnRayon, Workload};

const SCENE: &str = r#"(maps: {
    "human": (late_update: [integrate()]),
    "dog": (late_update: [integrate()], reflexes: [
        (name: "bite", target: nearest(tag: "human", within: 1), interruptible: false, repeat: true, sequence: [
            (update: [wait(0.2)]),
            (enter: [add(field: "target.Health.current", amount: -5)], update: [wait(0.5)])]),
        (name: "chase", target: nearest(tag: "human", within: 30), update: [approach(speed: 4)], exit: [stop()]),
        (name: "bark", target: nearest(tag: "human", within: 60), enter: [add(field: "Barks")]),
    ]),
})"#;

const AREA_PER_DOG: f32 = 360.0;

/// How often a dog has begun to bark.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Barks(u32);

/// How the actors stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    /// 100,000 dogs, spread out.
    Spread,
    /// 1,000,000, as densely.
    Tenfold,
    /// 100,000, and the humans too, all on one point.
    Spot,
}

fn world(dogs: usize, variant: Variant) -> World {
    let (area, speed) = if variant == Variant::Spot { (0.0, 0.0) } else { (AREA_PER_DOG * dogs as f32, 1.5) };
    let mut world = World::new();
    for index in 0..dogs {
        world.spawn((scattered(index, area), Velocity(Vec3::ZERO), Angle(0.0), tagged("dog"), Barks(0)));
    }
    for index in dogs..dogs + dogs.div_ceil(10) {
        let velocity = Velocity(Angle(7.0 * unit(index, 2)).direction() * speed);
        world.spawn((scattered(index, area), velocity, tagged("human"), Health::new(100.0)));
    }
    world
}

fn values(world: &World) -> Vec<f32> {
    type Row<'a> = (&'a Position, Option<&'a Angle>, Option<&'a Barks>, Option<&'a Health>);
    actors::values::<Row, _>(world, |(at, angle, barks, health)| {
        let count = barks.map(|barks| barks.0 as f32).or(health.map(|health| health.current));
        [at.0.x, at.0.y, angle.map_or(0.0, |angle| angle.0), count.unwrap_or(0.0)]
    })
}

fn becs(world: World) -> Scripted {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Barks>("Barks").expect("the name is free");
    Scripted::new(registry, SCENE, world, values).bind("dog").bind("human")
}

/// Each variant, and its engines.
pub fn workloads() -> [Workload; 3] {
    [Variant::Spread, Variant::Tenfold, Variant::Spot].map(workload)
}

fn workload(variant: Variant) -> Workload {
    let (name, size) = match variant {
        Variant::Spread => ("guards", 100_000),
        Variant::Tenfold => ("guards-tenfold", 1_000_000),
        Variant::Spot => ("guards-spot", 100_000),
    };
    let mut entrants = vec![
        Entrant::new("becs", move |s| OnRayon::new(s.threads, becs(world(s.entities, variant)))),
        Entrant::new("hecs-rayon", move |s| {
            OnRayon::new(s.threads, Kennel::new(world(s.entities, variant), s.threads, || Branches))
        }),
        #[cfg(feature = "peers")]
        Entrant::new("bonsai", move |s| {
            OnRayon::new(s.threads, Kennel::new(world(s.entities, variant), s.threads, bonsai::Tree::new))
        }),
    ];
    // A million trees would take gigabytes.
    entrants.retain(|entrant| variant != Variant::Tenfold || entrant.name != "bonsai");
    Workload::new(name, &[size], entrants)
}
