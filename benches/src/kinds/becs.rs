//! A map of four calls for each kind.

use becs_core::{Node, Options, Simulation};

use super::{Kinds, Step};
use crate::becs_world::{self as calls, Becs, behaviors};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup, kinds: Kinds) -> Becs {
    let (mut registry, _) = behaviors();
    registry.behavior("glide", calls::glide).expect("the behavior is valid");
    let call = |step| {
        let call = match step {
            Step::Gravity(args) => registry.call(calls::gravity, args),
            Step::Drag(args) => registry.call(calls::drag, args),
            Step::Glide(args) => registry.call(calls::glide, args),
            Step::Bounce(args) => registry.call(calls::bounce, args),
            Step::Spin(args) => registry.call(calls::spin, args),
            Step::Age(args) => registry.call(calls::age, args),
            Step::Fade(args) => registry.call(calls::fade, args),
            Step::Regenerate(args) => registry.call(calls::regenerate, args),
        };
        call.expect("it is registered")
    };
    let map = |kind| kinds.steps(kind).map(call).fold(Node::new(), Node::update);
    let maps: Vec<_> = (0..kinds.count).map(map).collect();
    Becs::interleaved(Simulation::new(registry, Options::default()), maps, (0..setup.entities).map(body))
}
