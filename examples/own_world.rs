//! Adopting BECS for one system of a game that has its own hecs world and its own loop.
//!
//! Only the steering moves into a map. The components stay as they were, with no derives and no registration.
//! `cargo run -p becs-examples --example own_world` prints:
//!
//! ```text
//! the lift went through [1, 2, 3, 2, 1, 0, 1, 2]
//! ```

use std::error::Error;

use becs_core::hecs::World;
use becs_core::{Options, Phase, Registry, Scene, Simulation};
use serde::{Deserialize, Serialize};

struct Floor(i32);
struct Motor(i32);

/// One of the game's own systems, unchanged.
fn movement(world: &World) {
    for (floor, motor) in &mut world.query::<(&mut Floor, &Motor)>() {
        floor.0 += motor.0;
    }
}

#[derive(Serialize, Deserialize)]
struct Drive {
    speed: i32,
}

#[derive(Serialize, Deserialize)]
struct At {
    floor: i32,
}

const STEERING: &str = r#"(maps: {"lift": (states: [
    (name: "up", enter: [drive(1)], on: [(when: at(3), to: "down")]),
    (name: "down", enter: [drive(-1)], on: [(when: at(0), to: "up")]),
])})"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let lift = world.spawn((Floor(0), Motor(0)));

    let mut registry = Registry::new();
    registry.behavior("drive", |motor: &mut Motor, args: &Drive| motor.0 = args.speed)?;
    registry.condition("at", |floor: &Floor, args: &At| floor.0 == args.floor)?;

    // The simulation keeps the world from here on. Its entities keep their ids.
    let mut simulation = Simulation::with_world(registry, Options::default(), world);
    simulation.load(&Scene::from_ron(STEERING)?)?;
    simulation.add_map(lift, "lift")?;

    let mut floors = Vec::new();
    for _ in 0..8 {
        simulation.run_phase(Phase::Input)?;
        simulation.run_phase(Phase::Decide)?;
        simulation.run_phase(Phase::Update)?;
        movement(simulation.world());
        simulation.run_phase(Phase::LateUpdate)?;
        simulation.run_phase(Phase::Commit)?;
        floors.push(simulation.world().get::<&Floor>(lift)?.0);
    }
    println!("the lift went through {floors:?}");
    assert_eq!(floors, [1, 2, 3, 2, 1, 0, 1, 2]);
    Ok(())
}
