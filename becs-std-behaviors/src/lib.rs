//! Standard components and behaviors for BECS, built on the public API of `becs-core` alone.
//!
//! y is up, and a 2-D game lies in the XY plane. Angles are radians, and rates are per second.
//! Start with [`registry`], or [`register`] them beside your own.

use becs_core::{Registry, RegistryError};

pub mod animation;
mod arguments;
pub mod board;
pub mod character;
mod check;
pub mod collision;
pub mod combat;
pub mod data;
pub mod decisions;
pub mod draw;
pub mod gltf;
pub mod hierarchy;
pub mod items;
pub mod life;
pub mod motion;
pub mod senses;
pub mod space;
pub mod tags;
pub mod testing;
pub mod tween;
pub mod widgets;

/// Adds every standard component, event, function and system.
pub fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    space::register(registry)?;
    tags::register(registry)?;
    life::register(registry)?;
    data::register(registry)?;
    board::register(registry)?;
    senses::register(registry)?;
    decisions::register(registry)?;
    combat::register(registry)?;
    items::register(registry)?;
    draw::register(registry)?;
    motion::register(registry)?;
    collision::register(registry)?;
    hierarchy::register(registry)?;
    gltf::register(registry)?;
    tween::register(registry)?;
    animation::register(registry)?;
    widgets::register(registry)?;
    character::register(registry)?;
    Ok(())
}

/// A registry of the standard behaviors.
pub fn registry() -> Registry {
    let mut registry = Registry::new();
    register(&mut registry).expect("the standard behaviors are valid");
    registry
}
