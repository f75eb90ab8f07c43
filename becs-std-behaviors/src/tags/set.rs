//! The tags of one entity or tile.

use becs_core::{Fields, TagUse};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::tag::Tag;

/// A set of up to [`Tags::MAX_LEN`] tags, kept inline. Files write a list: `["dog", "hungry"]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub struct Tags {
    /// In alphabetical order, so that equal sets hash alike, and then blanks.
    #[fields(skip)]
    slots: [Option<Tag>; Tags::MAX_LEN],
}

impl Tags {
    /// How many tags an entity can have.
    pub const MAX_LEN: usize = 8;

    /// A set of these tags, unless there are too many.
    pub fn new(tags: impl IntoIterator<Item: Into<Tag>>) -> Option<Self> {
        let mut set = Self::default();
        tags.into_iter().all(|tag| set.add(tag.into())).then_some(set)
    }

    /// Whether it has this tag.
    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.iter().any(|other| other == tag)
    }

    /// Its tags, in alphabetical order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.slots.iter().map_while(|slot| *slot)
    }

    /// Equality, which is quick for the one or two tags that most have.
    #[inline]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let ([first, second, third, ..], theirs) = (&self.slots, &other.slots);
        *first == theirs[0]
            && *second == theirs[1]
            && *third == theirs[2]
            && (third.is_none() || self == other)
    }

    /// Adds a tag. Returns false, and changes nothing, if there is no room for it.
    pub fn add(&mut self, tag: Tag) -> bool {
        if self.has(tag) {
            return true;
        }
        let has_room = self.slots[Self::MAX_LEN - 1].is_none();
        if has_room {
            let place = self.iter().take_while(|other| *other < tag).count();
            self.slots[place..].rotate_right(1);
            self.slots[place] = Some(tag);
        }
        has_room
    }

    /// Removes a tag, if it is there.
    pub fn remove(&mut self, tag: Tag) {
        if let Some(place) = self.slots.iter().position(|slot| *slot == Some(tag)) {
            self.slots[place] = None;
            self.slots[place..].rotate_left(1);
        }
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats need the length up front.
        serializer.collect_seq((0..self.iter().count()).map(|slot| self.slots[slot].expect("it was counted")))
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<Tag>::deserialize(deserializer)?;
        list.iter().for_each(|tag| TagUse::Carried.note(tag.symbol()));
        Self::new(list)
            .ok_or_else(|| de::Error::custom(format!("there is room for at most {} tags", Self::MAX_LEN)))
    }
}
