//! Overlap, solid ground and trigger volumes.
//!
//! A `Collider` gives an entity bounds. One that also has `Contacts` is a *body*: at the end of every tick
//! it learns what it touches, and if it has a `Velocity` it is first stopped by
//! whatever is solid. Things that are not bodies cost no search.

pub mod bodies;
pub mod body;
pub mod contacts;
pub mod feeling;
pub mod index;
pub mod item;
pub mod scenery;
pub mod shape;
pub mod solver;
pub mod tree;

use becs_core::{Error, Phase, Registry};

use self::shape::Collider;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Collider>("Collider")?
        .doc("Bounds: a box of `size`, a circle of `radius`, or both for a capsule; it may be `solid`")
        .member_docs()
        .check(Collider::check);
    registry
        .system("collide", Phase::Commit, bodies::collide)?
        .doc("Stops bodies that have a `Velocity` at solids, keeps `Contacts` and sends their events");
    registry.yielding("std", |registry| {
        registry
            .system("record_starts", Phase::Update, bodies::record_starts)?
            .doc("Notes where the colliders are before they move");
        body::register(registry)
    })?;
    contacts::register(registry)
}
