//! Fading in and out.

use becs_core::{Delta, Emit, Error, Fields, Memory, Recipient, Registry, Seconds, Status};
use serde::{Deserialize, Serialize};

use super::ease::Ease;
use super::timing::{Sweep, timed};
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::draw::look::Opacity;
use crate::life::Age;

timed! {
    /// Arguments of `fade`.
    struct Fade as FadeCall {
        /// The opacity at the end.
        to: f32 = 0.0,
        /// The opacity at the start; by default, what it is.
        from: Option<f32> = None,
    }
}

/// The event `faded_in`: a fade has reached its more solid end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct FadedIn;

/// The event `faded_out`: a fade has reached its fainter end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct FadedOut;

/// Tweens [`Opacity`], and tells the entity whenever it reaches an end.
fn fade(
    opacity: &mut Opacity,
    args: &Fade,
    delta: Delta,
    mut state: Memory<Sweep>,
    mut faded_in: Emit<FadedIn>,
    mut faded_out: Emit<FadedOut>,
) -> Status {
    let from = *state.start.get_or_insert(args.from.unwrap_or(opacity.0));
    let moment = state.clock.tick(args.timing(), delta);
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

arguments! {
    /// Arguments of `fade_with_age`.
    struct FadeWithAge as FadeWithAgeCall {
        /// The opacity that a second of age takes away.
        rate: f32 = 1.0,
    }
}

/// Fades out as [`Age`] grows. It keeps nothing and sends nothing, so it is the cheap way, for particles.
#[inline]
fn fade_with_age((opacity, age): (&mut Opacity, &Age), args: &FadeWithAge) {
    let left = 1.0 - age.0 * args.rate;
    opacity.0 = if left > 0.0 { left } else { 0.0 };
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<FadedIn>("faded_in")?.doc("From `fade`: it has reached its more solid end");
    registry.event::<FadedOut>("faded_out")?.doc("From `fade`: it has reached its fainter end");
    registry
        .behavior("fade", fade)?
        .describe("Tweens `Opacity`, with an event at each end")
        .check(Fade::check);
    registry
        .behavior("fade_with_age", fade_with_age)?
        .describe("Fades out as `Age` grows: a cheap fade, for particles")
        .check(|args| check::not_negative("rate", args.rate));
    Ok(())
}
