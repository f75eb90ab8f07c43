//! Linking entities, and asking about their links.

use becs_core::{Commands, Error, Registry, RelationName, Relations, Values, Who};

use crate::arguments::arguments;
use crate::describe::Describe;

arguments! {
    /// Arguments of `relate`.
    struct Relate as RelateCall {
        /// Which relation.
        relation: RelationName,
        /// The new owner.
        owner: Who = Who::new("target"),
        /// Who joins it.
        member: Who = Who::default(),
    }
}

fn relate(values: Values, args: &Relate, mut commands: Commands) {
    if let Some((member, owner)) = values.entity(&args.member).zip(values.entity(&args.owner)) {
        commands.relate(args.relation, member, owner);
    }
}

arguments! {
    /// Arguments of `unrelate` and `count_members`.
    struct InRelation as InRelationCall {
        /// Which relation.
        relation: RelationName,
        /// Whose.
        of: Who = Who::default(),
    }
}

fn unrelate(values: Values, args: &InRelation, mut commands: Commands) {
    if let Some(member) = values.entity(&args.of) {
        commands.unrelate(args.relation, member);
    }
}

fn count_members(values: Values, args: &InRelation, relations: Relations) -> f32 {
    values.entity(&args.of).map_or(0, |owner| relations.count(args.relation, owner)) as f32
}

arguments! {
    /// Arguments of `related`.
    struct Related as RelatedCall {
        /// Which relation.
        relation: RelationName,
        /// The owner. Without it, any will do.
        owner: Option<Who> = None,
        /// The member.
        member: Who = Who::default(),
    }
}

fn related(values: Values, args: &Related, relations: Relations) -> bool {
    let owner = values.entity(&args.member).and_then(|member| relations.owner(args.relation, member));
    owner.is_some() && args.owner.as_ref().is_none_or(|wanted| values.entity(wanted) == owner)
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("relate", relate)?
        .describe("Makes self a member of the target, or any entity of another");
    registry.behavior("unrelate", unrelate)?.describe("Takes self or another entity from its owner");
    registry.condition("related", related)?.describe("Whether an entity has an owner, or a certain one");
    registry.scorer("count_members", count_members)?.describe("How many members an entity has");
    Ok(())
}
