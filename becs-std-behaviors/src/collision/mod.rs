//! Overlap, solid ground and trigger volumes.
//!
//! A `Collider` gives an entity bounds. One that also has `Contacts` is a *body*: at the end of every tick
//! it learns what it touches, and if it has a `Velocity` it is first stopped by
//! whatever is solid. Things that are not bodies cost no search.
//!
//! Two solid bodies share a push, unless one has a wall behind it, or a row of up to 7 bodies and then a wall. A body
//! that is buried or crushed is moved to the nearest free space, if possible without passing through another solid. A
//! child is never pushed: it reports what it touches at the place where its parent ends up.
//!
//! Bodies are moved on all threads, with the same result as on one. Other colliders are in a bounding-volume tree,
//! which is not rebuilt while they stay still; each tick only reads them to check that. Every shape is a rounded box
//! that does not rotate, which keeps a sweep simple.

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
