//! Your own behavior, with the whole command line, the window and the inspector.
//!
//! ```sh
//! cargo run --release --example own_behavior
//! ```

use std::process::ExitCode;

use becs_core::{Delta, Error};
use becs_std_behaviors::{Position, Velocity};
use serde::{Deserialize, Serialize};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/own_behavior/planets.ron");

#[derive(Serialize, Deserialize)]
struct Fall {
    /// The acceleration at a distance of 1.
    pull: f32,
}

fn fall_inward((position, velocity): (&Position, &mut Velocity), args: &Fall, delta: Delta) {
    let inward = -position.0.normalize_or_zero();
    velocity.0 += inward * args.pull / position.0.length_squared().max(1.0) * delta.seconds();
}

fn main() -> Result<ExitCode, Error> {
    let mut registry = becs_std_behaviors::registry();
    registry
        .behavior("fall_inward", fall_inward)?
        .doc("Accelerates toward the origin, by the inverse square law");
    Ok(becs_demo::main_with_scene(registry, SCENE))
}
