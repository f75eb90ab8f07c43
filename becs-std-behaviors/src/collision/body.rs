//! The components that change how a body meets solids.

use becs_core::{Error, Fields, MemberDocs, Registry};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};

/// Has a body ride on what it stands on, keep to the ground, climb steps and be stopped by solid tiles.
///
/// It needs a `Collider`, `Contacts` and a `Velocity`, which is then measured from its ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Body {
    /// The share of its speed into a solid that comes back.
    pub bounce: f32,
    /// The speed along a solid that it loses, for each unit of speed that the solid takes or gives back.
    pub friction: f32,
    /// The highest step that it walks up, and the deepest that it walks down without falling.
    pub step: f32,
    /// Whether it is on its way through the `OneWay` that it stood on.
    pub dropping: bool,
    // Where its ground was when the last tick ended.
    #[fields(skip)]
    pub(super) ground_at: Option<Vec3>,
    // Its upward speed then.
    #[fields(skip)]
    pub(super) rising: f32,
}

impl Default for Body {
    fn default() -> Self {
        Self { bounce: 0.0, friction: 0.0, step: 0.3, dropping: false, ground_at: None, rising: 0.0 }
    }
}

impl Body {
    fn check(&self) -> Checked {
        check::fraction("bounce", self.bounce)?;
        check::not_negative("friction", self.friction)?;
        check::not_negative("step", self.step)
    }
}

/// On a solid collider: it stops only what comes down onto it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Fields)]
pub struct OneWay;

fn drop_through(body: &mut Body) {
    body.dropping = true;
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Body>("Body")?
        .doc("Has a body ride on its ground, keep to it, climb steps, bounce, and be stopped by solid tiles")
        .member_docs()
        .check(Body::check);
    registry.component::<OneWay>("OneWay")?.doc("On a solid collider: it stops only what comes down onto it");
    registry
        .behavior("drop_through", drop_through)?
        .doc("Lets a `Body` fall through the `OneWay` that it stands on");
    Ok(())
}
