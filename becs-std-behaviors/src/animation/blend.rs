//! A 2-D blend space, by Johansen's gradient bands.

use becs_core::{Error, Fields, MemberDocs, Registry};
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check::Checked;
use crate::describe::Describe;
use crate::space::plane::Plane;
use crate::space::pose::{Angle, Rotation, Velocity};

/// How much of each animation to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Blend {
    /// One for each sample, in their order, and then zeroes. They add up to 1. The first is `Blend.weights.0`.
    pub weights: [f32; Blend::MAX_SAMPLES],
}

impl Blend {
    /// The most samples in a blend space.
    pub const MAX_SAMPLES: usize = 16;
}

arguments! {
    /// Arguments of `blend_space`.
    struct BlendSpace as BlendSpaceCall {
        /// For each animation, the velocity at which it alone shows. There are 1 to 16.
        samples: Vec<Vec2>,
        /// The plane of those velocities.
        plane: Plane = Plane::Xy,
        /// Whether they are to the right of and ahead of the entity's facing.
        relative: bool = false,
    }
}

impl BlendSpace {
    /// The weights at a point.
    fn weights(&self, point: Vec2) -> [f32; Blend::MAX_SAMPLES] {
        // In f64, no square of a difference between two f32 overflows or vanishes.
        let point = if point.is_finite() { point.as_dvec2() } else { DVec2::ZERO };
        let samples = || self.samples.iter().copied().map(Vec2::as_dvec2);
        let mut influences = [0.0; Blend::MAX_SAMPLES];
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
        if !(1..=Blend::MAX_SAMPLES).contains(&count) {
            return Err(format!("a blend space has 1 to {} `samples`, not {count}", Blend::MAX_SAMPLES));
        }
        match (1..count).find(|&index| self.samples[..index].contains(&self.samples[index])) {
            Some(index) => Err(format!("the sample {} is there twice", self.samples[index])),
            None => Ok(()),
        }
    }
}

/// Turns the velocity into the weights of [`Blend`].
fn blend_space(
    (blend, velocity, angle, rotation): (&mut Blend, &Velocity, Option<&Angle>, Option<&Rotation>),
    args: &BlendSpace,
) {
    let ahead = if args.relative { args.plane.facing(angle, rotation) } else { Vec2::Y };
    let velocity = args.plane.flatten(velocity.0);
    blend.weights = args.weights(Vec2::new(velocity.perp_dot(ahead), velocity.dot(ahead)));
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Blend>("Blend")?.doc("The weights of animations, from `blend_space`").member_docs();
    registry
        .behavior("blend_space", blend_space)?
        .describe("Turns the velocity into animation weights that add up to 1")
        .check(BlendSpace::check);
    Ok(())
}

#[cfg(test)]
mod tests {
    use becs_core::Random;
    use glam::vec2;

    use super::*;

    fn space(samples: &[Vec2]) -> BlendSpace {
        BlendSpace { samples: samples.to_vec(), plane: Plane::Xy, relative: false }
    }

    #[test]
    fn blend_weights_follow_the_gradient_bands() {
        // The influences are min(1/2, 3/4), min(1/2, 5/8) and min(1/4, 3/8).
        let corner = space(&[Vec2::ZERO, Vec2::X, Vec2::Y]);
        assert_eq!(corner.weights(vec2(0.5, 0.25))[..4], [0.4, 0.4, 0.2, 0.0]);
        assert_eq!(corner.weights(Vec2::NAN)[..3], [1.0, 0.0, 0.0]);
        assert_eq!(space(&[Vec2::ONE]).weights(Vec2::MAX)[0], 1.0);
    }

    #[test]
    fn blend_weights_sum_to_one_and_are_exactly_one_at_a_sample() {
        let mut random = Random::new(4);
        for count in 1..=Blend::MAX_SAMPLES {
            for reach in [1e-30, 7.3, 1e30] {
                let mut point = || vec2(random.between(-reach, reach), random.between(-reach, reach));
                let space = space(&(0..count).map(|_| point()).collect::<Vec<_>>());
                for (index, &sample) in space.samples.iter().enumerate() {
                    assert_eq!(space.weights(sample), std::array::from_fn(|other| f32::from(other == index)));
                }
                for weights in (0..20).map(|_| space.weights(point() * 2.0)) {
                    assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6, "{weights:?}");
                    assert!(weights.iter().all(|weight| (0.0..=1.0).contains(weight)), "{weights:?}");
                }
            }
        }
    }
}
