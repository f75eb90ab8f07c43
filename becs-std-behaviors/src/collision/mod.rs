//! Overlap, solid ground and trigger volumes.
//!
//! A [`Collider`] gives an entity bounds. One that also has [`Contacts`] is a *body*: at the end of every tick
//! it learns what it touches, and if it has a [`Velocity`](crate::space::Velocity) it is first pushed out of
//! whatever is solid. Things that are not bodies cost no search.

mod bodies;
mod contacts;
mod shape;
mod tree;

use becs_core::{Phase, Registry, RegistryError};

pub use self::contacts::*;
pub use self::shape::{Bounds, Collider};

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .component::<Collider>("Collider")?
        .doc("Bounds: a box of `size`, a circle of `radius`, or both for a capsule; it may be `solid`")
        .check(Collider::check);
    registry.system("collide", Phase::Commit, bodies::collide);
    contacts::register(registry)
}
