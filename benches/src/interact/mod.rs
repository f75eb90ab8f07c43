//! `interact`: every entity acts on another, which a component of its own names.
//!
//! - In `interact-read-...` it steers towards its target's position.
//! - In `interact-write-...` it takes from its target's health. The order of the blows shows in the result.
//! - In `...-random` the targets are scattered, and in `...-victim` all but the first entity aim at the first.
//!
//! The peer is a hand-written loop with a hecs `View`. Only reading can be spread over threads.

mod becs;
mod hecs_view;

use hecs::{Entity, World};

use self::hecs_view::HecsView;
use crate::body::{Health, Position, Velocity, body, random};
use crate::harness::{Entrant, OnRayon, Workload};

/// What an entity does to its target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
}

/// Which of `count` entities the one spawned `index`th aims at. It is never itself, if there is another.
type Aim = fn(index: usize, count: usize) -> usize;

const RANDOM: Aim = |index, count| (index + 1 + random(index, 20) as usize % (count - 1).max(1)) % count;
const VICTIM: Aim = |index, count| usize::from(index == 0) % count;

/// Each variant, and its engines.
pub fn workloads() -> [Workload; 4] {
    [
        workload("interact-read-random", Access::Read, RANDOM),
        workload("interact-read-victim", Access::Read, VICTIM),
        workload("interact-write-random", Access::Write, RANDOM),
        workload("interact-write-victim", Access::Write, VICTIM),
    ]
}

fn workload(name: &str, access: Access, aim: Aim) -> Workload {
    let by_hand = move |entities, threads| HecsView { world: world(entities, aim), access, threads };
    let becs = |name, map| {
        Entrant::new(name, move |s| OnRayon::new(s.threads, becs::new(world(s.entities, aim), map)))
    };
    let mut entrants = vec![
        becs("becs", if access == Access::Read { "read" } else { "write" }),
        Entrant::new("hecs-view", move |s| by_hand(s.entities, 1)).serial(),
    ];
    if access == Access::Read {
        let on_rayon =
            Entrant::new("hecs-view-rayon", move |s| OnRayon::new(s.threads, by_hand(s.entities, s.threads)));
        entrants.extend([becs("becs-lookup", "look up"), on_rayon.parallel()]);
    }
    Workload::new(name, &[100_000], entrants).weight(2)
}

struct Target(Entity);

/// The health that a blow takes.
struct Weapon(f32);

fn world(count: usize, aim: Aim) -> World {
    let mut world = World::new();
    let entities: Vec<_> = world.spawn_batch((0..count).map(body)).collect();
    for (index, &entity) in entities.iter().enumerate() {
        let weapon = Weapon(1.0 + (random(index, 21) % 1000) as f32 / 300.0);
        world.insert(entity, (Target(entities[aim(index, count)]), weapon)).expect("it was just spawned");
    }
    world
}

#[inline]
fn steer(at: &Position, velocity: &mut Velocity, target: &Position, delta: f32) {
    velocity.0 += (target.0 - at.0) * delta;
}

/// Whoever falls gets up again, so that late ticks are like early ones.
#[inline]
fn strike(weapon: &Weapon, victim: &mut Health) {
    let left = victim.0 - weapon.0;
    victim.0 = if left > 0.0 { left } else { left + 100.0 };
}
