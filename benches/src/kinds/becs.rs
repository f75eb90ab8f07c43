//! A map of four calls for each kind.

use becs_core::{Node, Options, Simulation};

use super::Kinds;
use crate::becs_world::{Becs, call, steps};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup, kinds: Kinds) -> Becs {
    let registry = steps();
    let map = |kind| kinds.steps(kind).map(|step| call(&registry, step)).fold(Node::new(), Node::update);
    let maps: Vec<_> = (0..kinds.count).map(map).collect();
    Becs::interleaved(Simulation::new(registry, Options::default()), maps, (0..setup.entities).map(body))
}
