//! Actions, blows and projectiles. The parts in `parts.ron` add being hurt and dying.

mod act;
mod blows;
mod projectiles;

use becs_core::{Fields, Registry, RegistryError};
use serde::{Deserialize, Serialize};

pub use self::act::{Act, Impact, Swing, act};
pub use self::blows::{Announce, Blows, Strike, Struck, announce, strike};
pub use self::projectiles::{Owner, Shoot, shoot};

/// The event `died`, which the part `std.mortal` sends to the entity itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Died;

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<Died>("died")?.doc("The entity has run out of health");
    projectiles::register(registry)?;
    blows::register(registry)?;
    act::register(registry)?;
    registry.add_parts("std/combat.ron", include_str!("parts.ron"))
}
