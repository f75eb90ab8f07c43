//! A map for each region: four states, each with a condition-only transition to the next.

use std::iter;

use becs_core::{Call, Delta, Handler, Node, Options, Registry, Rule, Scene, Simulation};
use hecs::DynamicBundle;
use serde::{Deserialize, Serialize};

use super::guard::{STATES, initial_state, salt, should_leave};
use super::steps;
use crate::becs_world::{self, Becs, call};
use crate::body::{Step, body};
use crate::harness::Setup;
use crate::states::{Key, key};

#[derive(Serialize, Deserialize)]
struct Start {
    region: usize,
    state: u32,
}

fn starts_in(key: &Key, args: &Start) -> bool {
    initial_state(key, args.region) == args.state
}

#[derive(Serialize, Deserialize)]
struct Leave {
    salt: u32,
    state: u32,
}

fn leaves(key: &Key, args: &Leave, delta: Delta) -> bool {
    should_leave(key, delta.tick() as _, args.salt, args.state)
}

/// Everything that a [`machine`] calls.
pub fn registry() -> Registry {
    let mut registry = becs_world::steps();
    registry.condition("starts_in", starts_in).expect("the condition is valid");
    registry.condition("leaves", leaves).expect("the condition is valid");
    registry
}

/// The components of the entity spawned `index`th.
pub fn bundle(index: usize) -> impl DynamicBundle {
    let (position, velocity, angle, age, opacity, health) = body(index);
    (position, velocity, angle, age, opacity, health, key(index))
}

/// The name of a region's state, counting round from the last to the first.
pub fn state_name(region: usize, state: usize) -> String {
    format!("region {region} state {}", state % STATES)
}

/// The condition for leaving a state.
pub fn guard(registry: &Registry, region: usize, state: usize) -> Call {
    registry.call(leaves, Leave { salt: salt(region), state: state as u32 }).expect("it is registered")
}

/// One region. A fifth state, left in the first tick, sends each entity to the one that it starts in.
pub fn machine(registry: &Registry, region: usize, steps: [Step; STATES]) -> Node {
    let start = (0..STATES).fold(Node::named("start"), |node, state| {
        let test = registry.call(starts_in, Start { region, state: state as u32 }).expect("it is registered");
        node.on(Handler::condition(test).to(&state_name(region, state)))
    });
    let states = steps.into_iter().enumerate().map(|(state, step)| {
        let leave = Handler::condition(guard(registry, region, state)).to(&state_name(region, state + 1));
        Node::named(&state_name(region, state)).update(call(registry, step)).on(leave)
    });
    Node::new().rule(Rule::States, iter::once(start).chain(states))
}

pub(super) fn new(setup: Setup, regions: usize) -> Becs {
    let (registry, mut scene) = (registry(), Scene::default());
    let names = Vec::from_iter((0..regions).map(|region| format!("region {region}")));
    for (region, name) in names.iter().enumerate() {
        scene.maps.insert(name.as_str(), machine(&registry, region, steps(region)));
    }
    let entities = (0..setup.entities).map(|index| (bundle(index), &names));
    Becs::with_maps(Simulation::new(registry, Options::default()), &scene, entities)
}
