//! Actions, blows and projectiles. The parts in `parts.ron` add being hurt and dying.

pub mod act;
pub mod blows;
pub mod instigator;
pub mod projectiles;

use becs_core::{Error, Fields, Registry};
use serde::{Deserialize, Serialize};

/// The event `died`, which the part `std.mortal` sends to the entity itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Died;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Died>("died")?.doc("From `std.mortal`: the entity has run out of health");
    instigator::register(registry)?;
    projectiles::register(registry)?;
    blows::register(registry)?;
    act::register(registry)?;
    registry.add_parts("std/combat.ron", include_str!("parts.ron"))
}
