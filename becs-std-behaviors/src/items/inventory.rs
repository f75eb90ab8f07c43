//! What an entity holds.

use std::collections::BTreeMap;

use becs_core::{Fields, MemberDocs};
use serde::{Deserialize, Serialize};

use crate::tags::tag::Tag;

/// Counts of up to [`Inventory::MAX_KINDS`] kinds of item, kept inline.
///
/// Files write `(items: {"apple": 2}, capacity: 10)`, or `()` for one that is empty and has no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Fields)]
#[serde(try_from = "Written", into = "Written")]
pub struct Inventory {
    /// It takes no more once it holds this many in all.
    pub capacity: u32,
    /// In alphabetical order, and then blanks. No count is 0.
    #[fields(skip)]
    stacks: [Option<(Tag, u32)>; Inventory::MAX_KINDS],
}

impl Default for Inventory {
    fn default() -> Self {
        Self { capacity: u32::MAX, stacks: [None; Self::MAX_KINDS] }
    }
}

impl Inventory {
    /// How many kinds of item it can hold.
    pub const MAX_KINDS: usize = 8;

    /// Each kind and its count, in alphabetical order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u32)> + '_ {
        self.stacks.iter().map_while(|stack| *stack)
    }

    /// How many it holds of a kind, or in all.
    #[inline]
    pub fn count(&self, item: Option<Tag>) -> u32 {
        self.iter().filter(|&(kind, _)| item.is_none_or(|item| item == kind)).map(|(_, count)| count).sum()
    }

    /// Adds as many as fit, and returns how many that was.
    pub fn add(&mut self, item: Tag, count: u32) -> u32 {
        let count = count.min(self.capacity.saturating_sub(self.count(None)));
        let place = self.iter().take_while(|&(kind, _)| kind < item).count();
        let has_blank = self.stacks[Self::MAX_KINDS - 1].is_none();
        match self.stacks.get_mut(place) {
            Some(Some((kind, held))) if *kind == item => *held += count,
            _ if count > 0 && has_blank => {
                self.stacks[place..].rotate_right(1);
                self.stacks[place] = Some((item, count));
            }
            _ => return 0,
        }
        count
    }

    /// Removes as many as it has, up to `count`, and returns how many that was.
    pub fn remove(&mut self, item: Tag, count: u32) -> u32 {
        let Some((place, (_, held))) = self.iter().enumerate().find(|(_, (kind, _))| *kind == item) else {
            return 0;
        };
        self.stacks[place] = (held > count).then(|| (item, held - count));
        if held <= count {
            self.stacks[place..].rotate_left(1);
        }
        count.min(held)
    }

    /// Moves items to another inventory, as far as they fit, and returns what moved.
    ///
    /// Without an `item` it takes every kind in turn, and without a `count` all that there are.
    pub fn move_to(&mut self, other: &mut Self, item: Option<Tag>, count: Option<u32>) -> Self {
        let (before, mut moved, mut left) = (*self, Self::default(), count.unwrap_or(u32::MAX));
        for (kind, held) in before.iter().filter(|&(kind, _)| item.is_none_or(|item| item == kind)) {
            let taken = other.add(kind, held.min(left));
            left -= moved.add(kind, self.remove(kind, taken));
        }
        moved
    }

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stacks[0].is_none()
    }
}

#[derive(Default, Serialize, Deserialize, MemberDocs)]
#[serde(default, rename = "Inventory")]
struct Written {
    /// The count of each kind, as `{"apple": 2}`.
    pub items: BTreeMap<Tag, u32>,
    /// It takes no more once it holds this many in all; by default there is no limit.
    pub capacity: Option<u32>,
}

impl MemberDocs for Inventory {
    const MEMBER_DOCS: &[(&str, &str)] = Written::MEMBER_DOCS;
}

impl From<Inventory> for Written {
    fn from(inventory: Inventory) -> Self {
        let capacity = Some(inventory.capacity).filter(|&capacity| capacity < u32::MAX);
        Self { items: inventory.iter().collect(), capacity }
    }
}

impl TryFrom<Written> for Inventory {
    type Error = String;

    // A map may lower the capacity below what is held, and a save of that must load.
    fn try_from(written: Written) -> Result<Self, String> {
        let mut inventory = Self::default();
        if !written.items.into_iter().all(|(item, count)| inventory.add(item, count) == count) {
            return Err(format!(
                "there is room for at most {} kinds and {} items",
                Self::MAX_KINDS,
                u32::MAX
            ));
        }
        Ok(Self { capacity: written.capacity.unwrap_or(u32::MAX), ..inventory })
    }
}
