//! One map that calls the eight behaviors in turn.

use becs_core::{Node, Options, Simulation};

use crate::becs_world::{Becs, behaviors};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup, passes: usize) -> Becs {
    with(setup, passes, Options::default(), 1)
}

/// Neighbouring entities take turns among `copies` of the map.
pub(super) fn with(setup: Setup, passes: usize, options: Options, copies: usize) -> Becs {
    let (registry, calls) = behaviors();
    let map = (0..passes).flat_map(|_| calls.clone()).fold(Node::new(), Node::update);
    Becs::interleaved(Simulation::new(registry, options), vec![map; copies], (0..setup.entities).map(body))
}
