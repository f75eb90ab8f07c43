//! The weights of a mesh's morph targets, which Blender calls shape keys.

use becs_core::{Error, Fields, MemberDocs, Registry, Symbol, Table};
use glam::{DVec4, Vec4};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::animator::Animator;
use crate::gltf::clips::Track;

/// Bends the meshes of an entity's `Model` toward their morph targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Morph {
    /// Added to the weights of a mesh's first eight targets. The first is `Morph.weights.0`.
    pub weights: [f32; 8],
}

/// How a node's morph weights change in each animation, as [`ModelNode::morph_clips`](becs_core::ModelNode) has it.
#[derive(Clone, Debug, Default)]
pub struct MorphClips(Vec<(Symbol, Track<Vec<f32>>)>);

impl MorphClips {
    /// Takes `weights` from what they are at rest to what an animator makes of them.
    pub fn apply(&self, animator: &Animator, weights: &mut [f32]) {
        for (target, weight) in weights.iter_mut().enumerate().filter(|_| !self.0.is_empty()) {
            let rest = *weight;
            for layer in animator.layers() {
                let Some((_, track)) = self.0.iter().find(|(name, _)| *name == layer.name) else { continue };
                let lane = |value: &Vec<f32>| Vec4::splat(value.get(target).copied().unwrap_or(rest));
                *weight += (track.sample(layer.time, lane, DVec4::lerp).x as f32 - rest) * layer.weight;
            }
        }
    }
}

impl<'de> Deserialize<'de> for MorphClips {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tracks =
            Table::<Track<Vec<f32>>>::deserialize(deserializer)?.into_iter().map(|(name, track)| match track
                .check()
            {
                Ok(()) => Ok((Symbol::new(&name), track)),
                Err(cause) => Err(de::Error::custom(format!("the morph weights of `{name}`: {cause}"))),
            });
        tracks.collect::<Result<_, _>>().map(Self)
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Morph>("Morph")?
        .doc("Weights that bend its `Model` toward its morph targets")
        .member_docs();
    Ok(())
}
