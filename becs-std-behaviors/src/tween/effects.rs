//! Fading and flipping.

use becs_core::{
    Emit, FieldMut, Fields, Memory, Recipient, Registry, RegistryError, Seconds, Status, Value, Values,
};
use serde::{Deserialize, Serialize};

use super::Ease;
use super::timing::{Clock, Timing, timed};
use crate::check::{self, Checked};
use crate::draw::Opacity;
use crate::hierarchy::Parent;
use crate::life::Age;
use crate::space::Scale;

timed! {
    /// Arguments of [`fade`].
    pub struct Fade {
        /// The opacity at the end; 0 by default.
        #[serde(default)]
        pub to: f32,
        /// The opacity at the start; by default, what it is.
        pub from: Option<f32>,
    }
}

/// The event `faded_in`: a fade has reached its more solid end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Fields)]
pub struct FadedIn;

/// The event `faded_out`: a fade has reached its fainter end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Fields)]
pub struct FadedOut;

/// How far a [`fade`] or a [`flip`] has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    start: Option<f32>,
    clock: Clock,
}

/// Tweens [`Opacity`], and tells the entity whenever it reaches an end.
pub fn fade(
    opacity: &mut Opacity,
    args: &Fade,
    mut state: Memory<Progress>,
    mut faded_in: Emit<FadedIn>,
    mut faded_out: Emit<FadedOut>,
) -> Status {
    let from = *state.start.get_or_insert(args.from.unwrap_or(opacity.0));
    let moment = state.clock.tick(args.timing());
    let along = moment.along as f32;
    opacity.0 = (from * (1.0 - along) + args.to * along).clamp(0.0, 1.0);
    if moment.is_at_end {
        match opacity.0 > from.min(args.to) || opacity.0 == 1.0 {
            true => faded_in.send(Recipient::Myself, FadedIn),
            false => faded_out.send(Recipient::Myself, FadedOut),
        }
    }
    moment.status
}

impl Fade {
    fn check(&self) -> Checked {
        check::fraction("to", self.to)?;
        self.from.map_or(Ok(()), |from| check::fraction("from", from))?;
        self.timing().check()
    }
}

/// Arguments of [`fade_with_age`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct FadeWithAge {
    /// The opacity that a second of age takes away; 1 by default.
    pub rate: f32,
}

impl Default for FadeWithAge {
    fn default() -> Self {
        Self { rate: 1.0 }
    }
}

/// Fades out as [`Age`] grows. It keeps nothing and sends nothing, so it is the cheap way, for particles.
#[inline]
pub fn fade_with_age((opacity, age): (&mut Opacity, &Age), args: &FadeWithAge) {
    let left = 1.0 - age.0 * args.rate;
    opacity.0 = if left > 0.0 { left } else { 0.0 };
}

/// Arguments of [`flip`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Flip {
    /// What changes while it is edge on, such as `"Sprite.image"`.
    pub field: Option<FieldMut>,
    /// What that changes to.
    pub to: Option<Value>,
    /// The time to shrink, and as long again to grow; 0.15 by default.
    pub seconds: Seconds,
    /// The curve on which it shrinks; `sin_in` by default, which looks like turning.
    pub ease: Ease,
    /// Whether it shrinks in height, and not in width.
    pub vertical: bool,
    /// The scale to grow to; by default what it started with. Give it where a flip can be interrupted.
    pub scale: Option<f32>,
}

impl Default for Flip {
    fn default() -> Self {
        Self {
            field: None,
            to: None,
            seconds: Seconds::new(0.15),
            ease: Ease::SinIn,
            vertical: false,
            scale: None,
        }
    }
}

/// The event `flipped`: a flip is edge on, and has changed its field.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Fields)]
pub struct Flipped;

/// Turns over like a card: shrinks, changes a field, and grows again.
pub fn flip(
    (scale, parent): (&mut Scale, Option<&mut Parent>),
    args: &Flip,
    mut state: Memory<Progress>,
    mut values: Values,
    mut flipped: Emit<Flipped>,
) -> Status {
    // A child's `Scale` is worked out afresh from its `Parent` on every tick.
    let own =
        parent.filter(|parent| parent.entity.is_some()).map_or(&mut scale.0, |parent| &mut parent.scale);
    let side = &mut own[args.vertical.into()];
    let moment =
        state.clock.tick(Timing { seconds: args.seconds, ease: args.ease, ping_pong: true, times: Some(1) });
    *side = *state.start.get_or_insert(*side) * (1.0 - moment.along as f32);
    if moment.is_at_end && moment.status == Status::Running {
        if let (Some(field), Some(to)) = (&args.field, &args.to) {
            values.write(field, values.get(to));
        }
        state.start = args.scale.or(state.start);
        flipped.send(Recipient::Myself, Flipped);
    }
    moment.status
}

impl Flip {
    fn check(&self) -> Checked {
        match (&self.field, &self.to) {
            (Some(field), Some(to)) => field.check(to)?,
            (None, None) => {}
            _ => return Err("give both `field` and `to`, or neither".into()),
        }
        self.ease.check()
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<FadedIn>("faded_in")?.doc("From `fade`: it has reached its more solid end");
    registry.event::<FadedOut>("faded_out")?.doc("From `fade`: it has reached its fainter end");
    registry.event::<Flipped>("flipped")?.doc("From `flip`: it is edge on, and has changed its field");
    registry.behavior("fade", fade)?.doc("Tweens `Opacity`, with an event at each end").check(Fade::check);
    registry
        .behavior("fade_with_age", fade_with_age)?
        .doc("Fades out as `Age` grows: a cheap fade, for particles")
        .check(|args| check::not_negative("rate", args.rate));
    registry
        .behavior("flip", flip)?
        .doc("Turns over like a card: shrinks, changes a field such as the image, and grows")
        .check(Flip::check);
    Ok(())
}
