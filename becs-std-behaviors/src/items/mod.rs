//! Items, which are counts in an `Inventory`. One that lies on the ground is an entity with an inventory too.
//!
//! Only `produce` and `consume` change how many there are. The rest move them.

pub mod inventory;
pub mod stock;
pub mod transfers;

use becs_core::{Error, Registry};

use self::inventory::Inventory;
use crate::describe::Describe;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Inventory>("Inventory")?
        .describe("Counts of up to 8 kinds of `items`, and a `capacity`");
    stock::register(registry)?;
    transfers::register(registry)?;
    registry.add_parts("std/items.ron", include_str!("parts.ron"))
}
