//! The components that change how an entity is drawn.

use becs_core::{Entity, Fields, Registry, RegistryError, Symbol};
use serde::{Deserialize, Serialize};

use super::Color;
use crate::space::{Angle, Position, Scale};

/// What every drawing behavior reads of its entity. All of it is optional.
pub type Look<'a> = (
    Entity,
    Option<&'a Position>,
    Option<&'a Angle>,
    Option<&'a Scale>,
    Option<&'a Opacity>,
    Option<&'a Tint>,
    Option<&'a Layer>,
    Option<&'a Pinned>,
);

/// How solid an entity looks, from 0 for invisible to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Opacity(pub f32);

/// Multiplies every color that an entity draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
pub struct Tint(pub Color);

/// Higher layers cover lower ones, for the eye and for the pointer. Without one, an entity is on layer 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
pub struct Layer(pub i16);

/// The entity is fixed to the view, above the world: its position is measured from the view's center.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
pub struct Pinned;

/// The picture that `sprite` draws, and that animations change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Sprite {
    /// One of the scene's [`Images`](super::Images).
    pub image: Symbol,
    /// Which of its frames, from 0. Past the last they start again.
    pub frame: u32,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.component::<Opacity>("Opacity")?.doc("How solid it looks, from 0 to 1");
    registry.component::<Tint>("Tint")?.doc("A color that multiplies all that it draws");
    registry.component::<Layer>("Layer")?.doc("Higher layers cover lower ones");
    registry.component::<Pinned>("Pinned")?.doc("Fixes it to the view, above the world");
    registry.component::<Sprite>("Sprite")?.doc("The image and frame that `sprite` draws");
    Ok(())
}
