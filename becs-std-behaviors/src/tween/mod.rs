//! Changing any field smoothly over a time, and the fades and flips that are made of that.
//!
//! `fade` is a tween of `Opacity`, and `flip` one of `Scale`. Each call has its own clock.

pub mod ease;
pub mod fade;
pub mod field;
pub mod flip;
pub mod timing;

use becs_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    field::register(registry)?;
    fade::register(registry)?;
    flip::register(registry)
}
