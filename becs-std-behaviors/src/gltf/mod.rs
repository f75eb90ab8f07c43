//! What a glTF node becomes, and playing its animation clips.

pub mod clips;
pub mod model;
pub mod playing;

use becs_core::{Error, GltfComponents, GltfPose, Registry};

use self::clips::Clips;

fn pose([translation, angle, rotation, scale]: [&'static str; 4]) -> GltfPose {
    let mut pose = GltfPose::default();
    (pose.translation, pose.angle) = (Some(translation), Some(angle));
    (pose.rotation, pose.scale) = (Some(rotation), Some(scale));
    pose
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    let mut node = GltfComponents::default();
    node.world = pose(["Position", "Angle", "Rotation", "Scale"]);
    node.local = pose(["Parent.offset", "Parent.angle", "Parent.rotation", "Parent.scale"]);
    node.parent = Some("Parent.entity");
    node.clips = Some("Clips");
    node.model = Some("std::Model");
    node.collider = Some("Collider");
    registry.gltf_components(node);
    registry.component::<Clips>("Clips")?.doc("Keyframes by name, as a glTF node's animations give them");
    registry.yielding("std", model::register)?;
    playing::register(registry)
}
