//! Items changing hands. A call that writes its target runs on live values, so two never get the same item.

use becs_core::{Commands, Emit, Fields, Out, PrefabName, Recipient, Registry, RegistryError, Status};
use serde::{Deserialize, Serialize};

use super::{Goods, Inventory, done_or_failed};
use crate::check::{self, Checked};
use crate::space::Position;
use crate::tags::{self, Tag};

/// The event `received`: the entity has picked up, stolen, bought or been given something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Received {
    /// The kind.
    pub item: Tag,
    /// How many.
    pub count: u32,
}

/// The event `robbed`: the sender has stolen from the entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Robbed {
    /// The kind.
    pub item: Tag,
    /// How many.
    pub count: u32,
}

/// Either party to a transfer.
pub type Holder<'a> = (&'a Position, &'a mut Inventory);

/// Arguments of [`pick`], [`give`] and [`steal`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Transfer {
    /// The kind; every kind by default.
    #[serde(deserialize_with = "tags::tested_if_given")]
    pub item: Option<Tag>,
    /// The most to move; all by default.
    pub count: Option<u32>,
    /// How near the target must be; 1.5 by default.
    pub within: f32,
}

fn arms_length() -> f32 {
    1.5
}

impl Default for Transfer {
    fn default() -> Self {
        Self { item: None, count: None, within: arms_length() }
    }
}

impl Transfer {
    /// Returns what moved.
    fn apply(&self, (here, from): Holder, (there, to): Holder) -> Inventory {
        match here.0.distance(there.0) <= self.within {
            true => from.move_to(to, self.item, self.count),
            false => Inventory::default(),
        }
    }

    fn check(&self) -> Checked {
        check_count(self.count).and(check::not_negative("within", self.within))
    }
}

fn check_count(count: Option<u32>) -> Checked {
    count.map_or(Ok(()), |count| check::positive("count", count as f32))
}

fn acknowledge(moved: &Inventory, to: impl Into<Recipient> + Copy, events: &mut Emit<Received>) -> Status {
    moved.iter().for_each(|(item, count)| events.send(to, Received { item, count }));
    done_or_failed(!moved.is_empty())
}

/// Takes items from the target, and despawns it if that leaves it empty. It fails if nothing moves.
pub fn pick(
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
pub fn give(own: Holder, args: &Transfer, other: Out<Holder>, mut received: Emit<Received>) -> Status {
    let to = other.entity();
    acknowledge(&args.apply(own, other.into_inner()), to, &mut received)
}

/// Takes items from the target, and sends it [`Robbed`]. It fails if nothing moves.
pub fn steal(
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

/// Arguments of [`trade`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trade {
    /// What the target gets.
    pub give: Goods,
    /// What it gives for that.
    pub take: Goods,
    /// How near it must be; 1.5 by default.
    #[serde(default = "arms_length")]
    pub within: f32,
}

/// Exchanges items with the target: both lots in full, or it fails and neither moves.
pub fn trade((here, own): Holder, args: &Trade, other: Out<Holder>, mut received: Emit<Received>) -> Status {
    let (partner, (there, other)) = (other.entity(), other.into_inner());
    let (Trade { give, take, within }, mut mine, mut theirs) = (*args, *own, *other);
    let is_deal = here.0.distance(there.0) <= within
        && mine.remove(give.item, give.count) == give.count
        && theirs.remove(take.item, take.count) == take.count
        && mine.add(take.item, take.count) == take.count
        && theirs.add(give.item, give.count) == give.count;
    if is_deal {
        (*own, *other) = (mine, theirs);
        received.send(Recipient::Myself, Received { item: take.item, count: take.count });
        received.send(partner, Received { item: give.item, count: give.count });
    }
    done_or_failed(is_deal)
}

/// Arguments of [`drop`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dropping {
    /// What lies on the ground afterwards. Its `Position` and `Inventory` are replaced.
    pub prefab: PrefabName,
    /// The kind; every kind by default.
    #[serde(default, deserialize_with = "tags::tested_if_given")]
    pub item: Option<Tag>,
    /// The most to drop; all by default.
    pub count: Option<u32>,
}

/// Spawns a prefab here, with items of the entity's. It fails if there are none.
pub fn drop((position, own): Holder, args: &Dropping, mut commands: Commands) -> Status {
    let pile = own.move_to(&mut Inventory::default(), args.item, args.count);
    if !pile.is_empty() {
        commands.spawn(args.prefab).with(*position).with(pile);
    }
    done_or_failed(!pile.is_empty())
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.event::<Received>("received")?.doc("Items have come into the entity's hands");
    registry.event::<Robbed>("robbed")?.doc("The sender has stolen from the entity");
    registry
        .behavior("pick", pick)?
        .doc("Takes items from the target, and despawns it once it is empty")
        .check(Transfer::check);
    registry.behavior("give", give)?.doc("Hands items to the target").check(Transfer::check);
    registry
        .behavior("steal", steal)?
        .doc("Takes items from the target, and sends it `robbed`")
        .check(Transfer::check);
    registry
        .behavior("trade", trade)?
        .doc("Exchanges what it will `give` for what it will `take`, in full or not at all")
        .check(|args| {
            args.give.check().and(args.take.check()).and(check::not_negative("within", args.within))
        });
    registry
        .behavior("drop", drop)?
        .doc("Puts items on the ground, as a `prefab`")
        .check(|args| check_count(args.count));
    Ok(())
}
