//! Names for kinds of things, which can change while the game runs.

use std::ops::Deref;

use becs_core::{Entity, Fields, Lookup, Out, Registry, RegistryError, Symbol, TagUse, Values, Who};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A tag, as an argument. Loading takes it that something can come to carry it, unless it is read with [`tested`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Fields)]
#[serde(transparent)]
pub struct Tag(Symbol);

impl Tag {
    /// The tag of this name.
    pub fn new(name: &str) -> Self {
        Self(Symbol::new(name))
    }

    /// Its name.
    #[inline]
    pub fn symbol(self) -> Symbol {
        self.0
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D, how: TagUse) -> Result<Self, D::Error> {
        let name = Symbol::deserialize(deserializer)?;
        if name.as_str().is_empty() {
            return Err(de::Error::custom("a tag cannot be empty"));
        }
        how.note(name);
        Ok(Self(name))
    }
}

impl From<Symbol> for Tag {
    fn from(name: Symbol) -> Self {
        Self(name)
    }
}

impl<'de> Deserialize<'de> for Tag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, TagUse::Granted)
    }
}

/// For `#[serde(deserialize_with)]` on a tag that is only looked for: loading warns if nothing can carry it.
pub fn tested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tag, D::Error> {
    Tag::read(deserializer, TagUse::Tested)
}

/// [`tested`], for an optional tag.
pub fn tested_if_given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Tag>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Tested(#[serde(deserialize_with = "tested")] Tag);

    Ok(Option::deserialize(deserializer)?.map(|Tested(tag)| tag))
}

/// A tag to search for, as an argument. Naming one has the [`SpatialIndex`](crate::senses::SpatialIndex) cover it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct SensedTag(Tag);

impl SensedTag {
    /// The handle for a name, for a default or for the builder.
    pub fn new(name: &str) -> Self {
        let tag = Tag::new(name);
        TagUse::Sensed.note(tag.0);
        Self(tag)
    }
}

impl Deref for SensedTag {
    type Target = Tag;

    #[inline]
    fn deref(&self) -> &Tag {
        &self.0
    }
}

impl<'de> Deserialize<'de> for SensedTag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Tag::read(deserializer, TagUse::Sensed).map(Self)
    }
}

/// A set of up to [`Tags::CAPACITY`] tags, kept inline. Files write a list: `["dog", "hungry"]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub struct Tags {
    /// In alphabetical order, so that equal sets hash alike, and then blanks.
    #[fields(skip)]
    slots: [Option<Tag>; Tags::CAPACITY],
}

impl Tags {
    /// How many tags an entity can have.
    pub const CAPACITY: usize = 8;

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

    /// Adds a tag. Returns false, and changes nothing, if there is no room for it.
    pub fn add(&mut self, tag: Tag) -> bool {
        if self.has(tag) {
            return true;
        }
        let has_room = self.slots[Self::CAPACITY - 1].is_none();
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

impl TryFrom<&[Tag]> for Tags {
    type Error = String;

    fn try_from(list: &[Tag]) -> Result<Self, String> {
        let mut tags = Self::default();
        match list.iter().all(|&tag| tags.add(tag)) {
            true => Ok(tags),
            false => Err(format!("there is room for at most {} tags", Self::CAPACITY)),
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
        list.iter().for_each(|tag| TagUse::Carried.note(tag.0));
        Self::try_from(&*list).map_err(de::Error::custom)
    }
}

/// Arguments of [`has_tag`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HasTag {
    /// The tag.
    #[serde(deserialize_with = "tested")]
    pub tag: Tag,
    /// Whom to ask about.
    #[serde(default)]
    pub of: Who,
}

/// Whether an entity has a tag. One without [`Tags`] has none.
pub fn has_tag(
    (myself, own): (Entity, Option<&Tags>),
    args: &HasTag,
    values: Values,
    others: Lookup<&Tags>,
) -> bool {
    let tags =
        values.entity(&args.of).and_then(|whose| if whose == myself { own } else { others.get(whose) });
    tags.is_some_and(|tags| tags.has(args.tag))
}

/// Arguments of the behaviors that add and remove a tag.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tagging {
    /// The tag.
    pub tag: Tag,
}

/// Gives the entity a tag, if it has room.
pub fn add_tag(tags: &mut Tags, args: &Tagging) {
    tags.add(args.tag);
}

/// Takes a tag from the entity.
pub fn remove_tag(tags: &mut Tags, args: &Tagging) {
    tags.remove(args.tag);
}

/// Gives the target a tag, if it has room.
pub fn tag_target((): (), args: &Tagging, mut tags: Out<&mut Tags>) {
    tags.add(args.tag);
}

/// Takes a tag from the target.
pub fn untag_target((): (), args: &Tagging, mut tags: Out<&mut Tags>) {
    tags.remove(args.tag);
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.component::<Tags>("Tags")?.doc("Up to 8 names for what an entity is");
    registry.condition("has_tag", has_tag)?.doc("Whether self, the target or another entity has a tag");
    registry.behavior("add_tag", add_tag)?.doc("Gives the entity a tag, unless it has 8 already");
    registry.behavior("remove_tag", remove_tag)?.doc("Takes a tag from the entity");
    registry.behavior("tag_target", tag_target)?.doc("Gives the target a tag, unless it has 8 already");
    registry.behavior("untag_target", untag_target)?.doc("Takes a tag from the target");
    Ok(())
}
