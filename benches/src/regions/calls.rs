//! The functions that move regions on, besides the guards of `overlap`.
//!
//! The standard crate's are not used, since its systems would add a fixed cost that flatters the ratio.

use becs_core::{Commands, Delta, Entity, Error, MapName, Memory, Registry, Status};
use serde::{Deserialize, Serialize};

use crate::overlap;
use crate::states::Key;

pub fn wait((): (), &ticks: &u32, mut waited: Memory<u32>) -> Status {
    *waited += 1;
    Status::done_if(*waited >= ticks)
}

/// A number that goes round from a start of each entity's own. Each state has a quarter of its range.
#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub salt: u32,
    /// What it gains in a tick.
    pub pace: u32,
    pub state: u32,
}

impl Turn {
    /// How far it is past the start of the state's quarter.
    fn elapsed(&self, key: &Key, delta: Delta) -> u32 {
        let start = (key.0 ^ self.salt).wrapping_mul(0x85EB_CA6B);
        start.wrapping_add((delta.tick() as u32).wrapping_mul(self.pace)).wrapping_sub(self.state << 30)
    }
}

pub fn has_turn(key: &Key, turn: &Turn, delta: Delta) -> bool {
    turn.elapsed(key, delta) < 1 << 30
}

/// 1 as the state's turn begins, and 0.75 as it ends, which inertia does not make up for.
pub fn urge(key: &Key, turn: &Turn, delta: Delta) -> f32 {
    1.0 - turn.elapsed(key, delta) as f32 / u32::MAX as f32
}

#[derive(Serialize, Deserialize)]
struct OnMap {
    map: MapName,
}

fn add(entity: Entity, args: &OnMap, mut commands: Commands) {
    commands.add_map(entity, args.map);
}

fn remove(entity: Entity, args: &OnMap, mut commands: Commands) {
    commands.remove_map(entity, args.map);
}

/// These, and those of `overlap`.
pub fn registry() -> Registry {
    let mut registry = overlap::becs::registry();
    let mut register = || -> Result<(), Error> {
        registry.behavior("wait", wait)?;
        registry.condition("has_turn", has_turn)?;
        registry.scorer("urge", urge)?;
        registry.behavior("add", add)?;
        registry.behavior("remove", remove)?;
        Ok(())
    };
    register().expect("the functions are valid");
    registry
}
