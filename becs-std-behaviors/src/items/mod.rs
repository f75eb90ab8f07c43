//! Items, which are counts in an [`Inventory`]. One that lies on the ground is an entity with an inventory too.
//!
//! Only [`produce`] and [`consume`] change how many there are. The rest move them.

mod inventory;
mod transfers;

use becs_core::{Entity, Lookup, Registry, RegistryError, Status, Values, Who};
use serde::{Deserialize, Serialize};

pub use self::inventory::Inventory;
pub use self::transfers::{
    Dropping, Holder, Received, Robbed, Trade, Transfer, drop, give, pick, steal, trade,
};
use crate::check::{self, Checked};
use crate::tags::{self, Tag};

/// So many of one kind.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Goods {
    /// The kind.
    pub item: Tag,
    /// How many; 1 by default.
    #[serde(default = "one")]
    pub count: u32,
}

fn one() -> u32 {
    1
}

impl Goods {
    fn check(&self) -> Checked {
        check::positive("count", self.count as f32)
    }
}

fn done_or_failed(has_worked: bool) -> Status {
    if has_worked { Status::Done } else { Status::Failed }
}

/// Makes items, as many as fit. It fails if none do.
pub fn produce(inventory: &mut Inventory, args: &Goods) -> Status {
    done_or_failed(inventory.add(args.item, args.count) > 0)
}

/// Uses items up. It fails, and uses none, if there are too few.
pub fn consume(inventory: &mut Inventory, args: &Goods) -> Status {
    done_or_failed(
        inventory.count(Some(args.item)) >= args.count && inventory.remove(args.item, args.count) > 0,
    )
}

/// Arguments of [`has_item`] and [`item_count`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holding {
    /// The kind; any by default.
    #[serde(deserialize_with = "tags::tested_if_given")]
    pub item: Option<Tag>,
    /// Whom to ask about.
    pub of: Who,
    /// Fewer than this count as none.
    pub at_least: u32,
}

type Asker<'a> = (Entity, Option<&'a Inventory>);

/// How many items an entity holds. One without an [`Inventory`] holds none.
pub fn item_count((myself, own): Asker, args: &Holding, values: Values, others: Lookup<&Inventory>) -> f32 {
    let held =
        values.entity(&args.of).and_then(|whose| if whose == myself { own } else { others.get(whose) });
    held.map(|held| held.count(args.item)).filter(|&count| count >= args.at_least).unwrap_or(0) as f32
}

/// Whether an entity holds an item.
pub fn has_item(asker: Asker, args: &Holding, values: Values, others: Lookup<&Inventory>) -> bool {
    item_count(asker, args, values, others) > 0.0
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.component::<Inventory>("Inventory")?.doc("Counts of up to 8 kinds of `items`, and a `capacity`");
    registry.behavior("produce", produce)?.doc("Makes items; fails if none fit").check(Goods::check);
    registry
        .behavior("consume", consume)?
        .doc("Uses items up; fails if there are too few")
        .check(Goods::check);
    registry
        .condition("has_item", has_item)?
        .doc("Whether self or another entity holds `at_least` so many of an `item`");
    registry.scorer("item_count", item_count)?.doc("How many of an `item` self or another entity holds");
    transfers::register(registry)?;
    registry.add_parts("std/items.ron", include_str!("parts.ron"))
}
