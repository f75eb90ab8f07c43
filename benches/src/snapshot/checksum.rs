//! Units in three states at once, with timers, a target and memory, and the ways to tell two such games apart.

use std::hint::black_box;

use becs_core::{Options, Scene, Simulation, Snapshot};

use crate::harness::{Engine, Setup};

const SCENE: &str = r#"(
    maps: {"unit": (parallel: [
        (states: [
            (name: "walk", update: [integrate(), wait(seconds: 0.1, up_to: 2)], on: [(done: "self", to: "stand")]),
            (name: "stand", on: [(after: 1, to: "walk")]),
        ]),
        (target: named("flag"), on: [(every: 0.5, do: [add("Counter")])]),
        (update: [age(), regenerate()]),
    ])},
    entities: [(name: "flag"), (
        count: COUNT,
        components: {"Position": (0, 0), "Velocity": (1, 0), "Angle": 0, "Health": (), "Needs": (), "Age": 0, "Counter": 0},
        set: {"Position": random((0, 0), (100, 100))},
        maps: "unit",
    )],
)"#;

#[derive(Clone, Copy)]
pub(super) enum Method {
    Checksum,
    Hash,
    Snapshot,
}

pub(super) struct Checking {
    simulation: Simulation,
    snapshot: Snapshot,
    method: Method,
}

impl Checking {
    pub fn new(setup: Setup, method: Method) -> Self {
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
        let scene =
            Scene::from_ron(&SCENE.replace("COUNT", &setup.entities.to_string())).expect("the scene is RON");
        simulation.load(&scene).expect("the scene loads");
        (0..60).for_each(|_| simulation.tick().expect("nothing fails"));
        Self { simulation, snapshot: Snapshot::default(), method }
    }
}

impl Engine for Checking {
    fn tick(&mut self) {
        match self.method {
            Method::Checksum => _ = black_box(self.simulation.checksum()),
            Method::Hash => _ = black_box(self.simulation.hash()),
            Method::Snapshot => {
                self.simulation.snapshot(&mut self.snapshot).expect("every component is registered")
            }
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        None
    }
}
