//! Overlap, solid ground and trigger volumes.
//!
//! A `Collider` gives an entity bounds. One that also has `Contacts` is a *body*: at the end of every tick
//! it learns what it touches, and if it has a `Velocity` it is first pushed out of
//! whatever is solid. Things that are not bodies cost no search.

pub mod bodies;
pub mod contacts;
pub mod shape;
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
        .doc("Pushes bodies that have a `Velocity` out of solids, keeps `Contacts` and sends their events");
    contacts::register(registry)
}
