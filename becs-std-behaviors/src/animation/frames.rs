//! Frames by time, and by distance.

use becs_core::{Delta, Error, Memory, Registry, Seconds, Status};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::draw::images::ImageName;
use crate::draw::look::Sprite;
use crate::space::pose::{Position, Velocity};

arguments! {
    /// Arguments of `animate`.
    struct Animate as AnimateCall {
        /// The image's frames, in the order to show them.
        frames: Vec<u32>,
        /// How long each is shown.
        seconds: Seconds = Seconds::new(0.1),
        /// How long each is shown, one by one, in place of `seconds`.
        durations: Vec<Seconds> = Vec::new(),
        /// Whether it starts over at the end. Otherwise it stops on the last frame and is done.
        repeat: bool = true,
        /// An image to change to.
        image: Option<ImageName> = None,
    }
}

/// How far an `animate` has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Playhead {
    step: u32,
    ticks: u32,
}

/// Shows frames one after another, from the first whenever its node is entered.
fn animate(sprite: &mut Sprite, args: &Animate, delta: Delta, mut head: Memory<Playhead>) -> Status {
    // A reload may have shortened the list.
    let step = head.step as usize % args.frames.len();
    sprite.frame = args.frames[step];
    sprite.image = args.image.unwrap_or(sprite.image);
    head.ticks = head.ticks.saturating_add(1);
    if head.ticks < args.durations.get(step).unwrap_or(&args.seconds).ticks(delta) {
        return Status::Running;
    }
    *head = Playhead { step: step as u32 + 1, ticks: 0 };
    Status::done_if(!args.repeat && step + 1 == args.frames.len())
}

impl Animate {
    fn check(&self) -> Checked {
        has_frames(&self.frames)?;
        let (frames, durations) = (self.frames.len(), self.durations.len());
        if durations != 0 && durations != frames {
            return Err(format!("there are {frames} `frames` and {durations} `durations`"));
        }
        self.durations.iter().try_for_each(|&duration| check::lasts("durations", duration))?;
        check::lasts("seconds", self.seconds)
    }
}

fn has_frames(frames: &[u32]) -> Checked {
    if frames.is_empty() { Err("`frames` needs at least one frame".into()) } else { Ok(()) }
}

arguments! {
    /// Arguments of `stride`.
    struct Stride as StrideCall {
        /// The image's frames, in the order to show them.
        frames: Vec<u32>,
        /// How far it moves for each.
        distance: f32 = 0.25,
        /// The frame while it does not move. By default it keeps the one it has.
        rest: Option<u32> = None,
        /// An image to change to.
        image: Option<ImageName> = None,
    }
}

/// How far a `stride` has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Odometer {
    last: Option<Vec3>,
    /// In frames, within one cycle.
    phase: f32,
}

/// Shows frames by the distance that the entity has really moved, so that feet never slide.
///
/// Put it in `update`: by `late_update`, a body may be inside a wall that has yet to push it back.
fn stride((sprite, at): (&mut Sprite, &Position), args: &Stride, mut odometer: Memory<Odometer>) {
    /// In frames. Less than this is the rounding of a body that leans on a wall.
    const STILL: f32 = 1e-3;
    let moved = odometer.last.replace(at.0).map_or(0.0, |last| last.distance(at.0)) / args.distance;
    let is_moving = moved > STILL && moved.is_finite();
    if is_moving {
        odometer.phase = (odometer.phase + moved) % args.frames.len() as f32;
    }
    let walking = args.frames[odometer.phase as usize % args.frames.len()];
    sprite.frame = args.rest.filter(|_| !is_moving).unwrap_or(walking);
    sprite.image = args.image.unwrap_or(sprite.image);
}

arguments! {
    /// Arguments of `mirror_sprite`.
    struct MirrorSprite as MirrorSpriteCall {
        /// Whether the image faces left as it is drawn.
        faces_left: bool = false,
    }
}

/// Has the sprite face the way that it moves along x. At rest it stays as it is.
fn mirror_sprite((sprite, velocity): (&mut Sprite, &Velocity), args: &MirrorSprite) {
    /// In units a second.
    const STILL: f32 = 0.01;
    if velocity.0.x.abs() > STILL {
        sprite.mirrored = (velocity.0.x < 0.0) != args.faces_left;
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("animate", animate)?
        .describe("Shows a sprite's frames one after another, from the first whenever its node is entered")
        .check(Animate::check);
    registry
        .behavior("stride", stride)?
        .describe("Shows a sprite's frames by the distance really moved; put it in `update`")
        .check(|args| {
            has_frames(&args.frames)?;
            check::positive("distance", args.distance)
        });
    registry.behavior("mirror_sprite", mirror_sprite)?.describe("Has the sprite face the way that it moves");
    Ok(())
}
