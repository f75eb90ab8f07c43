//! A finder offers targets, best first, and a condition judges each. The first that passes is the target.
//!
//! A medic goes through her squad, and heals the first who is wounded until he no longer is.
//! `cargo run -p becs-examples --example condition_and_finder` prints:
//!
//! ```text
//! ["heal"]: [90, 40, 30]
//! ["heal"]: [90, 50, 30]
//! ["heal"]: [90, 50, 40]
//! ["heal"]: [90, 50, 50]
//! ["wait"]: [90, 50, 50]
//! ```

use std::error::Error;

use becs_core::{Candidates, Entity, Fields, Options, Out, Registry, Scene, Simulation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Health(u32);

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Squad(Vec<Entity>);

#[derive(Serialize, Deserialize)]
struct Wounded {
    below: u32,
}

/// A finder cannot walk the world. It reads a list in a component, or an index that a system keeps in a resource.
fn squadmate(squad: &Squad, mut candidates: Candidates) {
    for &mate in &squad.0 {
        let wants_more = candidates.push(mate);
        if !wants_more {
            break;
        }
    }
}

/// In the `when` of a node with a `target`, a condition gets each candidate as its target.
fn wounded((): (), args: &Wounded, patient: Out<&Health>) -> bool {
    patient.0 < args.below
}

fn heal((): (), mut patient: Out<&mut Health>) {
    patient.0 += 10;
}

const CAMP: &str = r#"(
    maps: {"medic": (reflexes: [
        (name: "heal", target: squadmate(), when: wounded(below: 50), update: [heal()]),
        (name: "wait"),
    ])},
    entities: [
        (name: "medic", components: {"Squad": ["ann", "bob", "cy"]}, maps: "medic"),
        (name: "ann", components: {"Health": 90}),
        (name: "bob", components: {"Health": 30}),
        (name: "cy", components: {"Health": 30}),
    ],
)"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut registry = Registry::new();
    registry.component::<Health>("Health")?;
    registry.component::<Squad>("Squad")?;
    registry.finder("squadmate", squadmate)?;
    registry.condition("wounded", wounded)?;
    registry.behavior("heal", heal)?;

    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&Scene::from_ron(CAMP)?)?;
    let [medic, squad @ ..] = ["medic", "ann", "bob", "cy"].map(|name| simulation.entity(name).unwrap());

    for expected in [[90, 40, 30], [90, 50, 30], [90, 50, 40], [90, 50, 50], [90, 50, 50]] {
        simulation.tick()?;
        let health = squad.map(|mate| simulation.world().get::<&Health>(mate).unwrap().0);
        println!("{:?}: {health:?}", simulation.active_leaves(medic));
        assert_eq!(health, expected);
    }
    assert_eq!(simulation.active_leaves(medic), ["wait"]);
    Ok(())
}
