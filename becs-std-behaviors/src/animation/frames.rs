//! Frames by time, and by distance.

use becs_core::{Memory, Registry, RegistryError, Seconds, Status, Symbol};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};
use crate::draw::Sprite;
use crate::space::{Position, Velocity};

/// Arguments of [`animate`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Animate {
    /// The image's frames, in the order to show them.
    pub frames: Vec<u32>,
    /// How long each is shown; 0.1 by default.
    pub seconds: Seconds,
    /// How long each is shown, one by one, in place of `seconds`.
    pub durations: Vec<Seconds>,
    /// Whether it stops on the last frame and is done. Otherwise it loops.
    pub once: bool,
    /// An image to change to.
    pub image: Option<Symbol>,
}

impl Default for Animate {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            seconds: Seconds::new(0.1),
            durations: Vec::new(),
            once: false,
            image: None,
        }
    }
}

/// How far an [`animate`] has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Playhead {
    step: u32,
    ticks: u32,
}

/// Shows frames one after another, from the first whenever its node is entered.
pub fn animate(sprite: &mut Sprite, args: &Animate, mut head: Memory<Playhead>) -> Status {
    // A reload may have shortened the list.
    let step = head.step as usize % args.frames.len();
    sprite.frame = args.frames[step];
    sprite.image = args.image.unwrap_or(sprite.image);
    head.ticks += 1;
    if head.ticks < args.durations.get(step).unwrap_or(&args.seconds).ticks() {
        return Status::Running;
    }
    *head = Playhead { step: step as u32 + 1, ticks: 0 };
    Status::done_if(args.once && step + 1 == args.frames.len())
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

/// Arguments of [`stride`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Stride {
    /// The image's frames, in the order to show them.
    pub frames: Vec<u32>,
    /// How far it moves for each; 0.25 by default.
    pub distance: f32,
    /// The frame while it does not move. By default it keeps the one it has.
    pub rest: Option<u32>,
    /// An image to change to.
    pub image: Option<Symbol>,
}

impl Default for Stride {
    fn default() -> Self {
        Self { frames: Vec::new(), distance: 0.25, rest: None, image: None }
    }
}

/// How far a [`stride`] has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Odometer {
    last: Option<Vec3>,
    /// In frames, within one cycle.
    phase: f32,
}

/// Shows frames by the distance that the entity has really moved, so that feet never slide.
///
/// Put it in `update`: by `late_update`, a body may be inside a wall that has yet to push it back.
pub fn stride((sprite, at): (&mut Sprite, &Position), args: &Stride, mut odometer: Memory<Odometer>) {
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

/// Arguments of [`mirror_sprite`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MirrorSprite {
    /// Whether the image faces left as it is drawn.
    pub faces_left: bool,
}

/// Has the sprite face the way that it moves along x. At rest it stays as it is.
pub fn mirror_sprite((sprite, velocity): (&mut Sprite, &Velocity), args: &MirrorSprite) {
    /// In units a second.
    const STILL: f32 = 0.01;
    if velocity.0.x.abs() > STILL {
        sprite.mirrored = (velocity.0.x < 0.0) != args.faces_left;
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("animate", animate)?
        .doc("Shows a sprite's frames one after another, in a loop or `once`")
        .check(Animate::check);
    registry.behavior("stride", stride)?.doc("Shows a sprite's frames by the distance really moved").check(
        |args| {
            has_frames(&args.frames)?;
            check::positive("distance", args.distance)
        },
    );
    registry.behavior("mirror_sprite", mirror_sprite)?.doc("Has the sprite face the way that it moves");
    Ok(())
}
