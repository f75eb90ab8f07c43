//! A first behavior: a component, a function with arguments, and a scene that names both.
//!
//! `cargo run -p becs-examples --example first_behavior` prints:
//!
//! ```text
//! oak is 3 tall
//! bamboo is 10 tall
//! ```

use std::error::Error;

use becs_core::{Delta, Fields, Options, Registry, Scene, Simulation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Height(f32);

#[derive(Serialize, Deserialize)]
struct Grow {
    rate: f32,
    up_to: f32,
}

/// The entity's components come first, then the arguments, and then whatever else it needs.
fn grow(height: &mut Height, args: &Grow, delta: Delta) {
    height.0 = (height.0 + args.rate * delta.seconds()).min(args.up_to);
}

const GARDEN: &str = r#"(
    tick_rate: 4,
    maps: {"plant": (update: [grow(rate: 1, up_to: 10)])},
    prefabs: {"seedling": (components: {"Height": 1}, maps: "plant")},
    entities: [
        (name: "oak", prefab: "seedling"),
        (name: "bamboo", prefab: "seedling", with: {"plant": [grow(rate: 8)]}),
    ],
)"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut registry = Registry::new();
    registry.component::<Height>("Height")?;
    registry.behavior("grow", grow)?;

    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&Scene::from_ron(GARDEN)?)?;
    for _ in 0..8 {
        simulation.tick()?;
    }

    for (name, expected) in [("oak", 3.0), ("bamboo", 10.0)] {
        let plant = simulation.entity(name).ok_or("it is gone")?;
        let height = simulation.world().get::<&Height>(plant)?.0;
        println!("{name} is {height} tall");
        assert_eq!(height, expected);
    }
    Ok(())
}
