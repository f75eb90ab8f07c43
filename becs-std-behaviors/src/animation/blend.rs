//! A 2-D blend space, by Johansen's gradient bands.

use becs_core::{Fields, Registry, RegistryError};
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::character::Plane;
use crate::check::Checked;
use crate::space::{Angle, Rotation, Velocity};

/// How much of each animation to show. Data reads the first as `Blend.weights.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Blend {
    /// One for each sample, in their order, and then zeroes. They add up to 1.
    pub weights: [f32; Blend::CAPACITY],
}

impl Blend {
    /// The most samples in a blend space.
    pub const CAPACITY: usize = 16;
}

/// Arguments of [`blend_space`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct BlendSpace {
    /// For each animation, the velocity at which it alone shows.
    pub samples: Vec<Vec2>,
    /// The plane of those velocities; `xy` by default.
    pub plane: Plane,
    /// Whether they are to the right of and ahead of the entity's facing.
    pub relative: bool,
}

impl Default for BlendSpace {
    fn default() -> Self {
        Self { samples: Vec::new(), plane: Plane::Xy, relative: false }
    }
}

impl BlendSpace {
    /// The weights at a point.
    pub fn weights(&self, point: Vec2) -> [f32; Blend::CAPACITY] {
        // In f64, no square of a difference between two f32 overflows or vanishes.
        let point = if point.is_finite() { point.as_dvec2() } else { DVec2::ZERO };
        let samples = || self.samples.iter().copied().map(Vec2::as_dvec2);
        let mut influences = [0.0; Blend::CAPACITY];
        for (influence, own) in influences.iter_mut().zip(samples()) {
            let toward = samples().filter(|&other| other != own).map(|other| other - own);
            let least =
                toward.map(|way| 1.0 - (point - own).dot(way) / way.length_squared()).reduce(f64::min);
            *influence = least.map_or(1.0, |least| if least > 0.0 { least } else { 0.0 });
        }
        // The nearest sample's influence is at least a half.
        let total: f64 = influences.iter().sum();
        influences.map(|influence| if total > 0.0 { (influence / total) as f32 } else { 0.0 })
    }

    fn check(&self) -> Checked {
        let count = self.samples.len();
        if !(1..=Blend::CAPACITY).contains(&count) {
            return Err(format!("a blend space has 1 to {} `samples`, not {count}", Blend::CAPACITY));
        }
        match (1..count).find(|&index| self.samples[..index].contains(&self.samples[index])) {
            Some(index) => Err(format!("the sample {} is there twice", self.samples[index])),
            None => Ok(()),
        }
    }
}

/// Turns the velocity into the weights of [`Blend`].
pub fn blend_space(
    (blend, velocity, angle, rotation): (&mut Blend, &Velocity, Option<&Angle>, Option<&Rotation>),
    args: &BlendSpace,
) {
    let ahead = if args.relative { args.plane.facing(angle, rotation) } else { Vec2::Y };
    let velocity = args.plane.flatten(velocity.0);
    blend.weights = args.weights(Vec2::new(velocity.perp_dot(ahead), velocity.dot(ahead)));
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.component::<Blend>("Blend")?.doc("The weights of animations, from `blend_space`");
    registry
        .behavior("blend_space", blend_space)?
        .doc("Turns the velocity into animation weights that add up to 1")
        .check(BlendSpace::check);
    Ok(())
}
