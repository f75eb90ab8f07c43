//! Turning over like a card.

use becs_core::{
    Delta, Emit, Error, FieldMut, Fields, Memory, Recipient, Registry, Seconds, Status, Value, Values,
};
use serde::{Deserialize, Serialize};

use super::ease::Ease;
use super::timing::{Sweep, Timing};
use crate::arguments::arguments;
use crate::check::Checked;
use crate::describe::Describe;
use crate::hierarchy::Parent;
use crate::space::pose::Scale;

arguments! {
    /// Arguments of `flip`.
    struct Flip as FlipCall {
        /// What changes while it is edge on, such as `"Sprite.image"`.
        field: Option<FieldMut> = None,
        /// What that changes to.
        to: Option<Value> = None,
        /// The time to shrink, and as long again to grow.
        seconds: Seconds = Seconds::new(0.15),
        /// The curve on which it shrinks. `sin_in` looks like turning.
        ease: Ease = Ease::SinIn,
        /// Whether it shrinks in height, and not in width.
        vertical: bool = false,
        /// The scale to grow to; by default what it started with. Give it where a flip can be interrupted.
        scale: Option<f32> = None,
    }
}

/// The event `flipped`: a flip is edge on, and has changed its field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Flipped;

/// Turns over like a card: shrinks, changes a field, and grows again.
fn flip(
    (scale, parent): (&mut Scale, Option<&mut Parent>),
    args: &Flip,
    delta: Delta,
    mut state: Memory<Sweep>,
    mut values: Values,
    mut flipped: Emit<Flipped>,
) -> Status {
    // A child's `Scale` is worked out afresh from its `Parent` on every tick.
    let own =
        parent.filter(|parent| parent.entity.is_some()).map_or(&mut scale.0, |parent| &mut parent.scale);
    let side = &mut own[args.vertical.into()];
    let moment = state
        .clock
        .tick(Timing { seconds: args.seconds, ease: args.ease, ping_pong: true, times: Some(1) }, delta);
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

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Flipped>("flipped")?.doc("From `flip`: it is edge on, and has changed its field");
    registry
        .behavior("flip", flip)?
        .describe("Turns over like a card: shrinks, changes a field such as the image, and grows")
        .check(Flip::check);
    Ok(())
}
