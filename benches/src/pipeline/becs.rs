//! One map of eight calls.

use becs_core::Node;

use crate::becs_world::{Becs, behaviors};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup) -> Becs {
    let (registry, calls) = behaviors();
    Becs::new(registry, calls.into_iter().fold(Node::new(), Node::update), (0..setup.entities).map(body))
}
