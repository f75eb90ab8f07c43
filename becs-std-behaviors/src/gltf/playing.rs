//! Playing a node's animation clips.

use becs_core::{Delta, Error, Memory, Registry, Status, Symbol};
use glam::{DQuat, Quat};

use super::clips::{Clips, Pose};
use crate::arguments::arguments;
use crate::describe::Describe;
use crate::hierarchy::Parent;
use crate::space::pose::Placement;

arguments! {
    /// Arguments of `play_clip`.
    struct PlayClip as PlayClipCall {
        /// The clip; the entity's first by default.
        name: Option<Symbol> = None,
        /// How fast. Below 0 it plays backwards from the end.
        speed: f64 = 1.0,
        /// Whether it starts over at the end, and so is never done.
        repeat: bool = false,
    }
}

/// Plays one of the entity's [`Clips`], within its parent's space if it has one. It is done at the clip's
/// end, and fails if there is no such clip.
fn play_clip(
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
    take_pose(clip.sample(if args.speed < 0.0 { length - time } else { time } as f32), parent, placement);
    if is_over && !args.repeat { Status::Done } else { Status::Running }
}

/// Moves an entity, within its parent's space if it has one.
pub(crate) fn take_pose(pose: Pose, parent: Option<&mut Parent>, placement: Placement<'_>) {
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

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("play_clip", play_clip)?.describe("Plays one of the entity's `Clips`; done at its end");
    Ok(())
}
