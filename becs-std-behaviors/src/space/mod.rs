//! Where things are. y is up, and a 2-D game lies in the XY plane.

pub mod lengths;
pub mod plane;
pub mod pose;

use becs_core::{Error, Registry};

use self::pose::{Angle, Position, Rotation, Scale, Velocity};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Position>("Position")?.doc("The center of an entity, in the world; y is up");
    registry.component::<Velocity>("Velocity")?.doc("Units a second");
    registry.component::<Angle>("Angle")?.doc("Radians about z, where 0 is +x: a 2-D actor's facing");
    registry.component::<Rotation>("Rotation")?.doc("An orientation, as a quaternion (x, y, z, w)").check(
        |rotation| match rotation.0.as_dquat().length() as f32 {
            0.99..=1.01 => Ok(()),
            length => Err(format!("a quaternion must have length 1, and this one has {length}")),
        },
    );
    registry.component::<Scale>("Scale")?.doc("How much an entity is stretched along each of its axes");
    Ok(())
}
