//! Items, which are counts in an `Inventory`. One that lies on the ground is an entity with an inventory too.
//!
//! Only `produce` and `consume` change how many there are. The rest move them.

pub mod inventory;
pub mod stock;
pub mod transfers;

use becs_core::{Error, Registry};

use self::inventory::Inventory;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Inventory>("Inventory")?
        .doc("Counts of up to 8 kinds of `items`, and a `capacity`")
        .member_docs();
    stock::register(registry)?;
    transfers::register(registry)?;
    registry.add_parts("std/items.ron", include_str!("parts.ron"))
}
