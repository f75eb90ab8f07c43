//! `waiting`: what an entity costs while it only waits, to set beside `states-0`. There are no peers.
//!
//! Each entity goes back and forth between two states that run nothing. In `waiting-event` it waits for an
//! event that is never sent. In `waiting-timer` it waits ten seconds, and the timers are spread evenly over
//! that time, so some come due on every tick.

use becs_core::{Control, Handler, Node, Options, Registry, Rule, Scene, Simulation};

use crate::body::body;
use crate::harness::{Engine, Entrant, OnRayon, Setup, Workload};

const SECONDS: usize = 10;

/// The two variants.
pub fn workloads() -> [Workload; 2] {
    [("event", Handler::event("wake")), ("timer", Handler::after(SECONDS as f64))].map(|(name, trigger)| {
        let becs =
            Entrant::new("becs", move |setup| OnRayon::new(setup.threads, Waiting::new(setup, &trigger)));
        Workload::new(format!("waiting-{name}"), &[100_000], vec![becs])
    })
}

struct Waiting(Simulation);

impl Waiting {
    fn new(setup: Setup, trigger: &Handler) -> Self {
        let states = [("here", "there"), ("there", "here")]
            .map(|(from, to)| Node::named(from).on(trigger.clone().to(to)));
        let mut scene = Scene::default();
        scene.events.push("wake".into());
        scene.maps.insert("map", Node::new().rule(Rule::States, states));
        let mut simulation = Simulation::new(Registry::new(), Options::default());
        simulation.load(&scene).expect("the map is valid");

        let entities: Vec<_> = simulation.world_mut().spawn_batch((0..setup.entities).map(body)).collect();
        for &entity in &entities {
            simulation.add_map(entity, "map").expect("the map is loaded");
        }
        // Neighbouring rows restart on different ticks, so that every tile has timers coming due.
        let ticks = SECONDS * simulation.tick_rate() as usize;
        for tick in 0..ticks {
            for &entity in entities.iter().skip(tick).step_by(ticks) {
                simulation.control(entity, Control::Restart, "map").expect("the map is loaded");
            }
            simulation.tick().expect("nothing is called");
        }
        Self(simulation)
    }
}

impl Engine for Waiting {
    fn tick(&mut self) {
        self.0.tick().expect("nothing is called");
    }

    fn values(&self) -> Option<Vec<f32>> {
        None
    }
}
