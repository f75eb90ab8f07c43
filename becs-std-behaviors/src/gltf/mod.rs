//! What a glTF node becomes, and playing its animation clips.

mod clips;

use becs_core::{Delta, Memory, NodeComponents, PoseComponents, Registry, RegistryError, Status, Symbol};
use glam::{DQuat, Quat};
use serde::{Deserialize, Serialize};

pub use self::clips::Clips;
use crate::hierarchy::Parent;
use crate::space::{Angle, Position, Rotation, Scale};

const NODE_COMPONENTS: NodeComponents = NodeComponents {
    world: PoseComponents {
        translation: Some("Position"),
        angle: Some("Angle"),
        rotation: Some("Rotation"),
        scale: Some("Scale"),
    },
    local: PoseComponents {
        translation: Some("Parent.offset"),
        angle: Some("Parent.angle"),
        rotation: Some("Parent.rotation"),
        scale: Some("Parent.scale"),
    },
    parent: Some("Parent.entity"),
    clips: Some("Clips"),
};

/// Arguments of [`play_clip`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayClip {
    /// The clip; the entity's first by default.
    pub name: Option<Symbol>,
    /// How fast; 1 by default. Below 0 it plays backwards from the end.
    pub speed: f64,
    /// Whether it starts over at the end, and so is never done.
    pub repeat: bool,
}

impl Default for PlayClip {
    fn default() -> Self {
        Self { name: None, speed: 1.0, repeat: false }
    }
}

type Placement<'a> =
    (&'a mut Position, Option<&'a mut Angle>, Option<&'a mut Rotation>, Option<&'a mut Scale>);

/// Plays one of the entity's [`Clips`], within its parent's space if it has one. It is done at the clip's
/// end, and fails if there is no such clip.
pub fn play_clip(
    (clips, parent, placement): (&Clips, Option<&mut Parent>, Placement<'_>),
    args: &PlayClip,
    delta: Delta,
    mut ticks: Memory<u32>,
) -> Status {
    let Some(clip) = clips.get(args.name) else { return Status::Failed };
    *ticks = ticks.saturating_add(1);
    // Whole ticks over a whole rate, rounded as the keys were, so that a key on a tick is never a tick late.
    let played = f64::from(*ticks) * args.speed.abs() / f64::from(delta.seconds()).recip().round();
    let (length, is_over) = (f64::from(clip.seconds), played as f32 >= clip.seconds);
    let time = if args.repeat && length > 0.0 { played % length } else { played.min(length) };
    let pose = clip.sample(if args.speed < 0.0 { length - time } else { time } as f32);

    let (position, angle, rotation, scale) = placement;
    let is_flat = rotation.is_none();
    let (position, angle, rotation, scale) = match parent.filter(|parent| parent.entity.is_some()) {
        Some(Parent { offset, angle, rotation, scale, .. }) => {
            (offset, Some(angle), Some(rotation), Some(scale))
        }
        None => {
            (&mut position.0, angle.map(|a| &mut a.0), rotation.map(|r| &mut r.0), scale.map(|s| &mut s.0))
        }
    };
    set(Some(position), pose.translation);
    set(scale, pose.scale);
    set(angle, pose.rotation.map(|turn| if is_flat { about_z(turn) } else { 0.0 }));
    set(rotation, pose.rotation.map(|turn| if is_flat { Quat::IDENTITY } else { turn.as_quat() }));
    if is_over && !args.repeat { Status::Done } else { Status::Running }
}

fn set<T>(place: Option<&mut T>, value: Option<T>) {
    if let Some((place, value)) = place.zip(value) {
        *place = value;
    }
}

fn about_z(turn: DQuat) -> f32 {
    // Adding 0 turns −0 into 0, which `atan2` tells apart.
    libm::atan2(2.0 * turn.w * turn.z + 0.0, turn.w * turn.w - turn.z * turn.z) as f32
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.node_components(NODE_COMPONENTS);
    registry.component::<Clips>("Clips")?.doc("Keyframes by name, as a glTF node's animations give them");
    registry.behavior("play_clip", play_clip)?.doc("Plays one of the entity's Clips; done at its end");
    Ok(())
}
