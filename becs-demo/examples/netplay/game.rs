//! A small game, and what its players do. Nothing here knows of the network.

use anyhow::Result;
use becs_core::input::{Action, Controller, InputFrame};
use becs_core::{Commands, Delta, Entity, Fields, Options, PrefabName, Random, Registry, Scene, Simulation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Place(f32);

#[derive(Serialize, Deserialize)]
struct Walk {
    action: Action,
    speed: f32,
}

#[derive(Serialize, Deserialize)]
struct Leave {
    prefab: PrefabName,
}

fn walk((place, controller): (&mut Place, &Controller), args: &Walk, delta: Delta) {
    place.0 += controller.value(args.action) * args.speed * delta.seconds();
}

fn leave(place: &Place, args: &Leave, mut commands: Commands) {
    commands.spawn(args.prefab).insert(place.clone());
}

fn crumble(me: Entity, mut commands: Commands) {
    commands.despawn(me);
}

pub fn start() -> Result<Simulation> {
    let mut registry = Registry::new();
    registry.component::<Place>("Place")?;
    registry.behavior("walk", walk)?;
    registry.behavior("leave", leave)?;
    registry.behavior("crumble", crumble)?;
    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&Scene::from_ron(include_str!("duel.ron"))?)?;
    Ok(simulation)
}

/// A player who changes their mind every few ticks. A real one comes from `simulation.input_mut().poll(0)`.
pub fn bot(simulation: &Simulation, player: usize, poll: u64) -> InputFrame {
    let (mut frame, mut random) = (InputFrame::default(), Random::new(poll / 3 * 2 + player as u64));
    for action in simulation.input().actions().iter() {
        frame.set_value(action, random.below(3) as f32 - 1.0);
    }
    frame
}
