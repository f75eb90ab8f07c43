//! Asking about tags, and changing them.

use becs_core::{Entity, Error, Lookup, Out, Registry, Values, Who};

use super::set::Tags;
use super::tag::{Tag, TestedTag};
use crate::arguments::arguments;
use crate::describe::Describe;

arguments! {
    /// Arguments of `has_tag` and `tagged`.
    struct HasTag as HasTagCall {
        /// The tag.
        tag: TestedTag,
        /// Whom to ask about.
        of: Who = Who::default(),
    }
}

/// Whether an entity has a tag. One without [`Tags`] has none.
fn has_tag(
    (myself, own): (Entity, Option<&Tags>),
    args: &HasTag,
    values: Values,
    others: Lookup<&Tags>,
) -> bool {
    let tags =
        values.entity(&args.of).and_then(|whose| if whose == myself { own } else { others.get(whose) });
    tags.is_some_and(|tags| tags.has(*args.tag))
}

/// 1 if an entity has a tag, and otherwise 0.
fn tagged(own: (Entity, Option<&Tags>), args: &HasTag, values: Values, others: Lookup<&Tags>) -> f32 {
    has_tag(own, args, values, others).into()
}

arguments! {
    /// Arguments of `add_tag` and `tag_target`.
    struct Tagging as TaggingCall {
        /// The tag.
        tag: Tag,
    }
}

arguments! {
    /// Arguments of `remove_tag` and `untag_target`.
    struct Untagging as UntaggingCall {
        /// The tag.
        tag: TestedTag,
    }
}

/// Gives the entity a tag, if it has room.
fn add_tag(tags: &mut Tags, args: &Tagging) {
    tags.add(args.tag);
}

/// Takes a tag from the entity.
fn remove_tag(tags: &mut Tags, args: &Untagging) {
    tags.remove(*args.tag);
}

/// Gives the target a tag, if it has room.
fn tag_target((): (), args: &Tagging, mut tags: Out<&mut Tags>) {
    tags.add(args.tag);
}

/// Takes a tag from the target.
fn untag_target((): (), args: &Untagging, mut tags: Out<&mut Tags>) {
    tags.remove(*args.tag);
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.condition("has_tag", has_tag)?.describe("Whether self, the target or another entity has a tag");
    registry
        .scorer("tagged", tagged)?
        .describe("1 if self, the target or another entity has a tag, and else 0");
    registry.behavior("add_tag", add_tag)?.describe("Gives the entity a tag, unless it has 8 already");
    registry.behavior("remove_tag", remove_tag)?.describe("Takes a tag from the entity");
    registry.behavior("tag_target", tag_target)?.describe("Gives the target a tag, unless it has 8 already");
    registry.behavior("untag_target", untag_target)?.describe("Takes a tag from the target");
    Ok(())
}
