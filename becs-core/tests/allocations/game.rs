//! One small function for each way that the executor can be asked to work.

use becs_core::{
    Commands, Emit, Entity, Error, Event, Fields, Memory, Out, PrefabName, Random, Registry, ResMut, Status,
};
use serde::{Deserialize, Serialize};

/// All of those below but `lucky`, and core's `named`, `sender` and `emit`.
pub const FUNCTIONS_IN_BUSY_SCENE: usize = 14;

#[derive(Clone, Serialize, Deserialize, Fields)]
pub struct Position(pub f32);

#[derive(Clone, Serialize, Deserialize, Fields)]
pub struct Charge(pub f32);

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Score(f32);

#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Zap {
    amount: f32,
}

#[derive(Serialize, Deserialize)]
struct Wait {
    ticks: u32,
}

#[derive(Serialize, Deserialize)]
struct Hatch {
    prefab: PrefabName,
    #[serde(default)]
    owned: bool,
}

fn wait((): (), args: &Wait, mut waited: Memory<u32>) -> Status {
    *waited += 1;
    Status::done_if(*waited >= args.ticks)
}

fn hatch(at: &Position, args: &Hatch, mut commands: Commands) {
    let mut spawn = commands.spawn(args.prefab);
    spawn.insert(at.clone());
    if args.owned {
        spawn.owned();
    }
}

pub fn registry() -> Result<Registry, Error> {
    let mut registry = Registry::new();
    registry.component::<Position>("Position")?;
    registry.component::<Charge>("Charge")?;
    registry.resource::<Score>("Score")?;
    registry.event::<Zap>("zap")?;
    registry.behavior("drift", |at: &mut Position| at.0 += 1.0)?;
    registry.behavior("charge", |charge: &mut Charge| charge.0 = (charge.0 + 1.0) % 12.0)?;
    registry.behavior("follow", |at: &mut Position, other: Out<&Position>| at.0 = other.0 - 1.0)?;
    registry.behavior("push", |(): (), mut other: Out<&mut Position>| other.0 += 0.5)?;
    registry.behavior("zap", |(): (), other: Out<()>, mut zaps: Emit<Zap>| {
        zaps.send(other.entity(), Zap { amount: 1.0 });
    })?;
    registry.behavior("score", |(): (), zap: Event<Zap>, mut score: ResMut<Score>| score.0 += zap.amount)?;
    registry.behavior("wait", wait)?;
    registry.behavior("hatch", hatch)?;
    registry.behavior("vanish", |me: Entity, mut commands: Commands| commands.despawn(me))?;
    registry.condition("charged", |charge: &Charge| charge.0 >= 6.0)?;
    registry.condition("lucky", |(): (), mut random: Random| random.chance(0.1))?;
    registry.scorer("level", |charge: &Charge| charge.0)?;
    Ok(registry)
}
