//! What a body touches, as a component, as events and as questions.

use becs_core::{Candidates, Entity, Error, Fields, Lookup, MemberDocs, Registry};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::describe::Describe;
use crate::tags::set::Tags;
use crate::tags::tag::TestedTag;

/// Makes an entity with a [`Collider`](crate::Collider) a body, and holds what it touched at the end of the
/// last tick. Files write `()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Contacts {
    /// Whether it stands on something solid.
    pub grounded: bool,
    /// What it stands on. The board's tiles are `Entity::DANGLING`.
    pub ground: Option<Entity>,
    /// The direction away from a solid at its side, or zero.
    pub wall: Vec3,
    /// Whether something solid is right above it.
    pub ceiling: bool,
    /// Everything that it touches, solid or not, in order.
    pub touching: Vec<Entity>,
}

impl Contacts {
    /// How many solids a body can touch at once, and how many triggers. It keeps a heap of bodies on one spot
    /// from taking quadratic time.
    pub const MAX_TOUCHING: usize = 32;
}

/// The event `touched`: the recipient has begun to touch the sender.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Touched {
    /// The direction away from the sender.
    pub normal: Vec3,
    /// How fast the two came together along it.
    pub speed: f32,
}

/// The event `parted`: the recipient no longer touches the sender, which may be gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct Parted;

/// The event `landed`: a body now stands on the sender, and stood on nothing before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Landed {
    /// How fast it came down.
    pub speed: f32,
}

/// The event `left_ground`: a body that stood on the sender now stands on nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[non_exhaustive]
pub struct LeftGround;

/// Whether the body stands on something solid.
fn grounded(contacts: &Contacts) -> bool {
    contacts.grounded
}

arguments! {
    /// Arguments of `touching` and `contact`.
    struct Touching as TouchingCall {
        /// What the other must be. By default anything will do.
        tag: Option<TestedTag> = None,
    }
}

impl Touching {
    fn among(&self, contacts: &Contacts, tags: &Lookup<&Tags>) -> impl Iterator<Item = Entity> {
        let fits =
            |other: &Entity| self.tag.is_none_or(|tag| tags.get(*other).is_some_and(|tags| tags.has(*tag)));
        contacts.touching.iter().copied().filter(fits)
    }
}

/// Whether the body touches something.
fn touching(contacts: &Contacts, args: &Touching, tags: Lookup<&Tags>) -> bool {
    args.among(contacts, &tags).next().is_some()
}

/// Offers what the body touches.
fn contact(contacts: &Contacts, args: &Touching, tags: Lookup<&Tags>, mut candidates: Candidates) {
    args.among(contacts, &tags).all(|other| candidates.push(other));
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Contacts>("Contacts")?
        .doc("Makes a collider a body, which learns what it touches and is stopped by solids")
        .member_docs();
    registry.event::<Touched>("touched")?.doc("The recipient has begun to touch the sender").member_docs();
    registry.event::<Parted>("parted")?.doc("The recipient no longer touches the sender");
    registry.event::<Landed>("landed")?.doc("A body has come to stand on the sender").member_docs();
    registry.event::<LeftGround>("left_ground")?.doc("A body that stood on the sender stands on nothing");
    registry.condition("grounded", grounded)?.doc("Whether the body stands on something solid");
    registry
        .condition("touching", touching)?
        .describe("Whether the body touches something, with a tag if given");
    registry.finder("contact", contact)?.describe("What the body touches, with a tag if given");
    Ok(())
}
