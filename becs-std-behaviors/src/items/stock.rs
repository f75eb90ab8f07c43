//! Making, using up and counting items.

use becs_core::{Entity, Error, Lookup, Registry, Status, Values, Who};

use super::inventory::Inventory;
use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::tags::tag::{Tag, TestedTag};

pub(super) fn done_or_failed(has_worked: bool) -> Status {
    if has_worked { Status::Done } else { Status::Failed }
}

arguments! {
    /// Arguments of `produce`.
    struct Produce as ProduceCall {
        /// The kind.
        item: Tag,
        /// How many.
        count: u32 = 1,
    }
}

/// Makes items, as many as fit. It fails if none do.
fn produce(inventory: &mut Inventory, args: &Produce) -> Status {
    done_or_failed(inventory.add(args.item, args.count) > 0)
}

arguments! {
    /// Arguments of `consume`.
    struct Consume as ConsumeCall {
        /// The kind.
        item: TestedTag,
        /// How many.
        count: u32 = 1,
    }
}

/// Uses items up. It fails, and uses none, if there are too few.
fn consume(inventory: &mut Inventory, args: &Consume) -> Status {
    done_or_failed(
        inventory.count(Some(*args.item)) >= args.count && inventory.remove(*args.item, args.count) > 0,
    )
}

arguments! {
    /// Arguments of `has_item` and `count_items`.
    struct Holding as HoldingCall {
        /// The kind; any by default.
        item: Option<TestedTag> = None,
        /// Whom to ask about.
        of: Who = Who::default(),
        /// Fewer than this count as none.
        at_least: u32 = 0,
    }
}

type Asker<'a> = (Entity, Option<&'a Inventory>);

/// How many items an entity holds. One without an [`Inventory`] holds none.
fn count_items((myself, own): Asker, args: &Holding, values: Values, others: Lookup<&Inventory>) -> f32 {
    let held =
        values.entity(&args.of).and_then(|whose| if whose == myself { own } else { others.get(whose) });
    held.map(|held| held.count(args.item.as_deref().copied()))
        .filter(|&count| count >= args.at_least)
        .unwrap_or(0) as f32
}

/// Whether an entity holds an item.
fn has_item(asker: Asker, args: &Holding, values: Values, others: Lookup<&Inventory>) -> bool {
    count_items(asker, args, values, others) > 0.0
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("produce", produce)?
        .describe("Makes items, as many as fit; fails if none fit")
        .check(|args| check::count("count", args.count));
    registry
        .behavior("consume", consume)?
        .describe("Uses items up; fails if there are too few")
        .check(|args| check::count("count", args.count));
    registry
        .condition("has_item", has_item)?
        .describe("Whether self or another entity holds `at_least` so many of an `item`");
    registry
        .scorer("count_items", count_items)?
        .describe("How many of an `item` self or another entity holds");
    Ok(())
}
