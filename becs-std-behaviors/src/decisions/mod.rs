//! What an actor wants to do.
//!
//! A decision only states a wish, as a `Velocity` and a facing. Once all have decided,
//! `walk` in `late_update` settles how far each gets. A decision that is interrupted
//! leaves its velocity behind, so give its node `exit: [stop()]`.

pub mod activity;
pub mod actor;
pub mod going;
pub mod roaming;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    going::register(registry)?;
    roaming::register(registry)?;
    activity::register(registry)
}
