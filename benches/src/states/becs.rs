//! One map of eight states, each with a condition-only transition to the next.

use becs_core::{Delta, Fields, Handler, Node, Rule};
use serde::{Deserialize, Serialize};

use super::{Key, initial_state, key, should_leave};
use crate::becs_world::{Becs, behaviors};
use crate::body::body;
use crate::harness::Setup;

/// The positions in the pipeline of each state's two behaviors.
const PAIRS: [[usize; 2]; 8] = [[0, 2], [1, 2], [3, 7], [4, 5], [5, 6], [7, 4], [0, 1], [3, 6]];

/// The state that an entity starts in.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Start(u8);

fn starts_in(start: &Start, state: &u8) -> bool {
    start.0 == *state
}

#[derive(Serialize, Deserialize)]
struct Leave {
    state: u8,
    threshold: u32,
}

fn leaves(key: &Key, args: &Leave, delta: Delta) -> bool {
    should_leave(key, delta.tick() as _, args.state as _, args.threshold)
}

pub(super) fn new(setup: Setup, threshold: u32) -> Becs {
    let (mut registry, calls) = behaviors();
    registry.condition("starts_in", starts_in).expect("the condition is valid");
    registry.condition("leaves", leaves).expect("the condition is valid");

    let name = |state: u8| format!("state {}", state % 8);
    let start = (0..8).fold(Node::named("start"), |node, state| {
        node.on(
            Handler::condition(registry.call(starts_in, state).expect("it is registered")).to(&name(state))
        )
    });
    let states = (0..).zip(PAIRS).map(|(state, [first, second])| {
        let guard = registry.call(leaves, Leave { state, threshold }).expect("it is registered");
        let node = Node::named(&name(state)).update(calls[first].clone()).update(calls[second].clone());
        node.on(Handler::condition(guard).to(&name(state + 1)))
    });
    let map = Node::new().rule(Rule::States, std::iter::once(start).chain(states));

    let bundles = (0..setup.entities).map(|index| {
        let (position, velocity, angle, age, opacity, health) = body(index);
        (position, velocity, angle, age, opacity, health, key(index), Start(initial_state(index) as u8))
    });
    Becs::new(registry, map, bundles)
}
