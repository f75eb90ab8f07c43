//! `churn`: on each tick, 1% of the entities despawn and as many spawn, and a hook sees each come and go.
//!
//! An entity counts down its 100 ticks of life. At zero it despawns, and spawns an heir where it stood. The hooks
//! add its serial number to a [`Census`]: in BECS they are a map's `enter` and `exit`, and in bevy_ecs and flecs
//! they are observers. hecs has no hooks, so `limit-hecs`, which calls them by hand, is a limit: the cost of the
//! storage beneath BECS. The peers stay on one thread, as their spawns and observers must.

mod becs;
#[cfg(feature = "peers")]
mod bevy;
#[cfg(feature = "peers")]
mod flecs;
mod hecs_by_hand;

use glam::Vec3;

use crate::body::{Position, Velocity, body, components};
use crate::harness::{Entrant, OnRayon, Workload};

/// In ticks.
const LIFETIME: u32 = 100;

components! {
    /// Ticks left.
    Life(u32);
    /// No two living entities have the same.
    Serial(u32);
}

type Mortal = (Serial, Life, Position, Velocity);

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs::Churn::new(s))),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", bevy::Bevy::new).serial(),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", flecs::Flecs::new).serial(),
        Entrant::new("limit-hecs", hecs_by_hand::HecsByHand::new).serial(),
    ];
    Workload::new("churn", &[100_000], entrants)
}

/// The sums of the serial numbers that the hooks have seen.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Resource))]
pub struct Census {
    joined: u32,
    left: u32,
}

impl Census {
    fn join(&mut self, serial: &Serial) {
        self.joined = self.joined.wrapping_add(serial.0);
    }

    fn leave(&mut self, serial: &Serial) {
        self.left = self.left.wrapping_add(serial.0);
    }
}

fn founder(index: usize) -> Mortal {
    let (position, velocity, ..) = body(index);
    (Serial(index as u32), Life(1 + index as u32 % LIFETIME), position, velocity)
}

fn heir(serial: Serial, at: Position, population: u32) -> Mortal {
    (Serial(serial.0.wrapping_add(population)), Life(LIFETIME), at, Velocity(Vec3::ZERO))
}

/// The peers' loop. It takes a tick from every life, and looks for the rows that ran out only where some did.
#[cfg(feature = "peers")]
fn count_down(lives: &mut [Life], mut ended: impl FnMut(usize)) {
    const LANES: usize = 16;
    for (chunk, lives) in lives.chunks_mut(LANES).enumerate() {
        let mut any = false;
        for life in lives.iter_mut() {
            life.0 -= 1;
            any |= life.0 == 0;
        }
        if any {
            (chunk * LANES..).zip(lives).filter(|(_, life)| life.0 == 0).for_each(|(row, _)| ended(row));
        }
    }
}

/// Entities by serial number, then the census. Integers go in halves, which an `f32` holds exactly.
fn values(mut mortals: Vec<Mortal>, census: Census) -> Vec<f32> {
    let halves = |number: u32| [(number >> 16) as f32, (number & 0xFFFF) as f32];
    mortals.sort_unstable_by_key(|(serial, ..)| serial.0);
    let numbers = mortals.into_iter().flat_map(|(serial, life, Position(p), Velocity(v))| {
        let [high, low] = halves(serial.0);
        [high, low, life.0 as f32, p.x, p.y, p.z, v.x, v.y, v.z]
    });
    numbers.chain(halves(census.joined)).chain(halves(census.left)).collect()
}

fn mortals_in(world: &hecs::World) -> Vec<Mortal> {
    world.query::<(&Serial, &Life, &Position, &Velocity)>().iter().map(|m| (*m.0, *m.1, *m.2, *m.3)).collect()
}
