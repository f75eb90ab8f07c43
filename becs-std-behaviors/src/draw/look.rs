//! The components that change how an entity is drawn.

use becs_core::{Entity, Error, Fields, MemberDocs, Registry};
use serde::{Deserialize, Serialize};

use super::color::Color;
use super::images::ImageName;
use crate::space::pose::{Angle, Position, Scale};

/// What every drawing behavior reads of its entity, to hand to [`DrawList::pen`](crate::DrawList::pen). Any
/// entity has it.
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

impl Default for Opacity {
    fn default() -> Self {
        Self(1.0)
    }
}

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Sprite {
    /// One of the scene's `Images`.
    pub image: ImageName,
    /// Which of its frames, from 0. Past the last they start again.
    pub frame: u32,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

impl Sprite {
    /// The first frame of an image.
    pub fn new(image: impl Into<ImageName>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Opacity>("Opacity")?.doc("How solid it looks, from 0 to 1");
    registry.component::<Tint>("Tint")?.doc("A color that multiplies all that it draws");
    registry
        .component::<Layer>("Layer")?
        .doc("Is added to the `layer` of all that it draws; higher layers cover lower ones");
    registry
        .component::<Pinned>("Pinned")?
        .doc("Fixes it to the view, above the world; its position is measured from the view's center");
    registry.component::<Sprite>("Sprite")?.doc("The image and frame that `sprite` draws").member_docs();
    Ok(())
}
