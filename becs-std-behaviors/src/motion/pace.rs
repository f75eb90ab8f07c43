//! How fast an actor is.

use becs_core::{Error, Fields, Registry};
use serde::{Deserialize, Serialize};

use crate::check;

/// A factor on the speed of every decision, for swimming, sprinting or being slowed.
///
/// It scales a character's moves too. With a [`Character`](crate::Character), speed modifiers set it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Pace(pub f32);

impl Pace {
    /// The factor, which is 1 for an entity without one.
    #[inline]
    pub(crate) fn of(pace: Option<&Self>) -> f32 {
        pace.map_or(1.0, |pace| pace.0)
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self(1.0)
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Pace>("Pace")?
        .doc("A factor on the speed of every decision, and of a character's moves")
        .check(|pace| check::not_negative("Pace", pace.0));
    Ok(())
}
