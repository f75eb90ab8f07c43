//! Names for kinds of things, which can change while the game runs.

pub mod set;
pub mod tag;
pub mod tagging;

use becs_core::{Error, Registry};

use self::set::Tags;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Tags>("Tags")?.doc("A list of up to 8 names for what an entity is");
    tagging::register(registry)
}
