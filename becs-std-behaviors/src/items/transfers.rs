//! Items changing hands. A call that writes its target runs on live values, so two never get the same item.

use becs_core::{Commands, Emit, Error, Fields, MemberDocs, Out, PrefabName, Recipient, Registry, Status};
use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use super::stock::done_or_failed;
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::space::pose::Position;
use crate::tags::tag::{Tag, TestedTag};

const ARMS_LENGTH: f32 = 1.5;

/// The event `received`: the entity has picked up, stolen, bought or been given something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct Received {
    /// The kind.
    pub item: Tag,
    /// How many.
    pub count: u32,
}

impl Received {
    /// This many of this kind.
    pub fn new(item: impl Into<Tag>, count: u32) -> Self {
        Self { item: item.into(), count }
    }
}

/// The event `robbed`: the sender has stolen from the entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[non_exhaustive]
pub struct Robbed {
    /// The kind.
    pub item: Tag,
    /// How many.
    pub count: u32,
}

impl Robbed {
    /// This many of this kind.
    pub fn new(item: impl Into<Tag>, count: u32) -> Self {
        Self { item: item.into(), count }
    }
}

/// Either party to a transfer.
type Holder<'a> = (&'a Position, &'a mut Inventory);

arguments! {
    /// Arguments of `pick`, `give` and `steal`.
    struct Transfer as TransferCall {
        /// The kind; every kind by default.
        item: Option<TestedTag> = None,
        /// The most to move; all by default.
        count: Option<u32> = None,
        /// How near the target must be.
        within: f32 = ARMS_LENGTH,
    }
}

impl Transfer {
    /// Returns what moved.
    fn apply(&self, (here, from): Holder, (there, to): Holder) -> Inventory {
        match here.0.distance(there.0) <= self.within {
            true => from.move_to(to, self.item.as_deref().copied(), self.count),
            false => Inventory::default(),
        }
    }

    fn check(&self) -> Checked {
        check::count("count", self.count).and(check::not_negative("within", self.within))
    }
}

fn acknowledge(moved: &Inventory, to: impl Into<Recipient> + Copy, events: &mut Emit<Received>) -> Status {
    moved.iter().for_each(|(item, count)| events.send(to, Received { item, count }));
    done_or_failed(!moved.is_empty())
}

/// Takes items from the target, and despawns it if that leaves it empty. It fails if nothing moves.
fn pick(
    own: Holder,
    args: &Transfer,
    pile: Out<Holder>,
    mut commands: Commands,
    mut received: Emit<Received>,
) -> Status {
    let (entity, (place, pile)) = (pile.entity(), pile.into_inner());
    let moved = args.apply((place, pile), own);
    if pile.is_empty() && !moved.is_empty() {
        // It is there until the tick ends, and whatever it was given meanwhile would go with it.
        pile.capacity = 0;
        commands.despawn(entity);
    }
    acknowledge(&moved, Recipient::Myself, &mut received)
}

/// Hands items to the target. It fails if nothing moves.
fn give(own: Holder, args: &Transfer, other: Out<Holder>, mut received: Emit<Received>) -> Status {
    let to = other.entity();
    acknowledge(&args.apply(own, other.into_inner()), to, &mut received)
}

/// Takes items from the target, and sends it [`Robbed`]. It fails if nothing moves.
fn steal(
    own: Holder,
    args: &Transfer,
    other: Out<Holder>,
    mut received: Emit<Received>,
    mut robbed: Emit<Robbed>,
) -> Status {
    let victim = other.entity();
    let moved = args.apply(other.into_inner(), own);
    moved.iter().for_each(|(item, count)| robbed.send(victim, Robbed { item, count }));
    acknowledge(&moved, Recipient::Myself, &mut received)
}

/// So many items of one kind. Files write `(item: "coin", count: 2)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Fields)]
pub struct Goods {
    item: TestedTag,
    #[serde(default = "one")]
    count: u32,
}

fn one() -> u32 {
    1
}

impl Goods {
    /// This many of this kind.
    pub fn new(item: impl Into<TestedTag>, count: u32) -> Self {
        Self { item: item.into(), count }
    }

    fn check(&self) -> Checked {
        check::count("count", self.count)
    }
}

arguments! {
    /// Arguments of `trade`.
    struct Trade as TradeCall {
        /// What the target gets, as `(item: "coin", count: 2)`. The count is 1 by default.
        give: Goods,
        /// What it gives for that.
        take: Goods,
        /// How near it must be.
        within: f32 = ARMS_LENGTH,
    }
}

/// Exchanges items with the target: both lots in full, or it fails and neither moves.
fn trade((here, own): Holder, args: &Trade, other: Out<Holder>, mut received: Emit<Received>) -> Status {
    let (partner, (there, other)) = (other.entity(), other.into_inner());
    let Trade { give, take, within } = *args;
    let (mut mine, mut theirs) = (*own, *other);
    let is_deal = here.0.distance(there.0) <= within
        && mine.remove(*give.item, give.count) == give.count
        && theirs.remove(*take.item, take.count) == take.count
        && mine.add(*take.item, take.count) == take.count
        && theirs.add(*give.item, give.count) == give.count;
    if is_deal {
        (*own, *other) = (mine, theirs);
        received.send(Recipient::Myself, Received { item: *take.item, count: take.count });
        received.send(partner, Received { item: *give.item, count: give.count });
    }
    done_or_failed(is_deal)
}

arguments! {
    /// Arguments of `drop`.
    struct Dropping as DropCall {
        /// What lies on the ground afterwards. Its `Position` and `Inventory` are replaced.
        prefab: PrefabName,
        /// The kind; every kind by default.
        item: Option<TestedTag> = None,
        /// The most to drop; all by default.
        count: Option<u32> = None,
    }
}

/// Spawns a prefab here, with items of the entity's. It fails if there are none.
fn drop((position, own): Holder, args: &Dropping, mut commands: Commands) -> Status {
    let pile = own.move_to(&mut Inventory::default(), args.item.as_deref().copied(), args.count);
    if !pile.is_empty() {
        commands.spawn(args.prefab).insert(*position).insert(pile);
    }
    done_or_failed(!pile.is_empty())
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.event::<Received>("received")?.doc("Items have come into the entity's hands").member_docs();
    registry.event::<Robbed>("robbed")?.doc("The sender has stolen from the entity").member_docs();
    registry
        .behavior("pick", pick)?
        .describe("Takes items from the target, and despawns it once it is empty; fails if none move")
        .check(Transfer::check);
    registry
        .behavior("give", give)?
        .describe("Hands items to the target; fails if none move")
        .check(Transfer::check);
    registry
        .behavior("steal", steal)?
        .describe("Takes items from the target, and sends it `robbed`; fails if none move")
        .check(Transfer::check);
    registry
        .behavior("trade", trade)?
        .describe("Exchanges what it will `give` for what it will `take`, in full, or else fails")
        .check(|args| {
            args.give.check().and(args.take.check()).and(check::not_negative("within", args.within))
        });
    registry
        .behavior("drop", drop)?
        .describe("Puts items on the ground, as a `prefab`; fails if there are none")
        .check(|args| check::count("count", args.count));
    Ok(())
}
