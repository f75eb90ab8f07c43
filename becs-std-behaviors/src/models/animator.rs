//! The animations that a model is in the middle of, and the pose that they make together.

use arrayvec::ArrayVec;
use becs_core::{Delta, Error, Fields, Registry, Symbol};
use glam::{DVec3, DVec4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::gltf::clips::{Clips, Pose, unit};

/// What `play_animation` and `blend_animations` are playing. They add it to an entity that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Animator {
    #[fields(skip)]
    layers: ArrayVec<AnimationLayer, { Animator::MAX_LAYERS }>,
    /// The last tick in which a call moved it on.
    #[fields(skip)]
    tick: u64,
}

/// One animation's part in a pose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationLayer {
    /// The animation.
    pub name: Symbol,
    /// How far it has come, in seconds.
    pub time: f32,
    /// Its share of the pose. The shares add up to 1.
    pub weight: f32,
    pub(super) length: f32,
    pub(super) speed: f32,
    pub(super) repeats: bool,
    /// Whether its call is over, and it is fading out.
    pub(super) is_leaving: bool,
}

impl AnimationLayer {
    fn advance(&mut self, seconds: f32) {
        let time = self.time + self.speed * seconds;
        self.time = if self.repeats && self.length > 0.0 {
            time.rem_euclid(self.length)
        } else {
            time.min(self.length).max(0.0)
        };
    }
}

impl Animator {
    /// The most animations that show at once. Beyond that, the faintest are left out.
    pub const MAX_LAYERS: usize = 8;

    /// The animations that show.
    pub fn layers(&self) -> &[AnimationLayer] {
        &self.layers
    }

    /// As it was so many seconds before the end of the tick of this number, for a frame that lies between ticks.
    #[must_use]
    pub fn rewound(&self, tick: u64, seconds: f32) -> Self {
        let mut earlier = self.clone();
        earlier.layers.iter_mut().filter(|_| self.tick == tick).for_each(|layer| layer.advance(-seconds));
        earlier
    }

    /// The translation, rotation and scale of a node that has these clips, and these three at rest.
    pub fn pose(&self, clips: &Clips, rest: (Vec3, Quat, Vec3)) -> (Vec3, Quat, Vec3) {
        let Pose { translation, rotation, scale } = self.blend(clips, rest);
        (
            translation.unwrap_or(rest.0),
            rotation.map_or(rest.1, |turn| turn.as_quat()),
            scale.unwrap_or(rest.2),
        )
    }

    /// It has only the parts that some layer moves. A layer that lacks one of those pulls it toward its rest.
    pub(super) fn blend(&self, clips: &Clips, rest: (Vec3, Quat, Vec3)) -> Pose {
        let (mut translation, mut rotation, mut scale) = (DVec3::ZERO, DVec4::ZERO, DVec3::ZERO);
        let mut is_moved = [false; 3];
        for layer in &self.layers {
            let pose = clips.get(Some(layer.name)).map(|clip| clip.sample(layer.time)).unwrap_or_default();
            let parts = [pose.translation.is_some(), pose.rotation.is_some(), pose.scale.is_some()];
            is_moved = std::array::from_fn(|part| is_moved[part] || parts[part]);
            let (weight, turn) =
                (f64::from(layer.weight), DVec4::from(pose.rotation.unwrap_or(rest.1.as_dquat())));
            translation += pose.translation.unwrap_or(rest.0).as_dvec3() * weight;
            // A quaternion and its negation are one rotation, and would cancel.
            rotation += if turn.dot(rotation) < 0.0 { -turn } else { turn } * weight;
            scale += pose.scale.unwrap_or(rest.2).as_dvec3() * weight;
        }
        Pose {
            translation: is_moved[0].then(|| translation.as_vec3()),
            rotation: is_moved[1].then(|| unit(rotation)),
            scale: is_moved[2].then(|| scale.as_vec3()),
        }
    }

    pub(super) fn was_moved_in(&self, tick: u64) -> bool {
        self.tick == tick
    }

    /// Has all that shows now fade out, and says whether there is anything.
    pub(super) fn begin(&mut self) -> bool {
        self.layers.iter_mut().for_each(|layer| layer.is_leaving = true);
        !self.layers.is_empty()
    }

    /// Moves on by a tick. What is leaving is gone after `fade_ticks`, and `wanted` share the rest by their weights.
    ///
    /// A layer stays for the tick in which its weight reaches 0, so that what it alone moved goes back to its rest.
    pub(super) fn step(
        &mut self,
        wanted: impl Iterator<Item = AnimationLayer>,
        fade_ticks: u32,
        delta: Delta,
    ) {
        self.tick = delta.tick();
        self.layers.retain(|layer| layer.weight > 0.0);
        let (kept, mut room) = (1.0 - 1.0 / fade_ticks.max(1) as f32, 1.0);
        for layer in &mut self.layers {
            layer.advance(delta.seconds());
            layer.weight = if layer.is_leaving { layer.weight * kept } else { 0.0 };
            room -= layer.weight;
        }
        wanted
            .filter(|layer| layer.weight > 0.0)
            .for_each(|layer| self.add(AnimationLayer { weight: layer.weight * room, ..layer }));
        let total: f32 = self.layers.iter().map(|layer| layer.weight).sum();
        if total > 0.0 {
            self.layers.iter_mut().for_each(|layer| layer.weight /= total);
        } else {
            self.layers.clear();
        }
    }

    fn add(&mut self, new: AnimationLayer) {
        if let Some(same) = self.layers.iter_mut().find(|layer| !layer.is_leaving && layer.name == new.name) {
            *same = AnimationLayer { weight: same.weight + new.weight, ..new };
        } else if self.layers.try_push(new).is_err() {
            // What is leaving makes way first, or a full animator would never let in one that is fading in.
            let rank =
                |layer: &AnimationLayer| (!layer.is_leaving && layer.weight > 0.0, layer.weight.to_bits());
            let faintest = self.layers.iter_mut().min_by_key(|layer| rank(layer));
            faintest.into_iter().filter(|layer| rank(layer) < rank(&new)).for_each(|layer| *layer = new);
        }
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Animator>("Animator")?
        .doc("The animations of its `Model` that are playing, with their times and weights");
    Ok(())
}
