//! Plays a second of a small colony, saves it and prints its hash. What is measured is its build.

mod functions;
mod types;

use becs_core::{Error, Options, Registry, Scene, Simulation};

const SCENE: &str = r#"(
    resources: {"Stock": (food: 50)},
    maps: {"colonist": (
        update: [tire(hunger: 1, sleep: 0.1), integrate()],
        reflexes: [(when: hungry(0.5), update: [eat()]), (enter: [wander(speed: 2)])],
    )},
    entities: [(count: 100, maps: "colonist", components: {"Position": (0, 0), "Velocity": (0, 0), "Needs": ()})],
)"#;

fn main() -> Result<(), Error> {
    let mut registry = Registry::new();
    types::register(&mut registry)?;
    functions::register(&mut registry)?;
    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&Scene::from_ron(SCENE)?)?;
    (0..60).try_for_each(|_| simulation.tick())?;
    println!("{} bytes, hash {:016x}", simulation.save()?.len(), simulation.hash());
    Ok(())
}
