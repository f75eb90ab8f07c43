//! The entity that `pipeline` and `states` move about: 40 bytes of components and eight behaviors.

pub mod behaviors;
pub(crate) mod columns;
mod step;

use glam::Vec3;

pub(crate) use self::step::Step;

/// Declares newtypes that are components to every engine.
macro_rules! components {
    ($($(#[$doc:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize, becs_core::Fields)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
        pub struct $name(pub $inner);
    )*};
}
pub(crate) use components;

components! {
    /// In metres, with y up.
    Position(Vec3);
    /// In metres a second.
    Velocity(Vec3);
    /// In radians.
    Angle(f32);
    /// In seconds.
    Age(f32);
    /// From 0 to 1.
    Opacity(f32);
    /// In points.
    Health(f32);
}

/// One entity's components.
pub type Body = (Position, Velocity, Angle, Age, Opacity, Health);

/// A query for all of a [`Body`].
pub type BodyMut<'a> =
    (&'a mut Position, &'a mut Velocity, &'a mut Angle, &'a mut Age, &'a mut Opacity, &'a mut Health);

const _: () = assert!(size_of::<Body>() == 40, "the published figures are for 40 bytes an entity");

/// The components that the entity spawned `index`th starts with.
pub fn body(index: usize) -> Body {
    let between =
        |stream, low: f32, high: f32| low + (high - low) * (random(index, stream) as f32 / u32::MAX as f32);
    (
        Position(Vec3::new(between(0, -50.0, 50.0), between(1, 0.0, 2.0), between(2, -50.0, 50.0))),
        Velocity(Vec3::new(between(3, -5.0, 5.0), between(4, -5.0, 5.0), between(5, -5.0, 5.0))),
        Angle(between(6, 0.0, 6.0)),
        Age(between(7, 0.0, 10.0)),
        Opacity(1.0),
        Health(between(8, 1.0, 100.0)),
    )
}

/// A body as the numbers that engines are checked by.
pub fn values((position, velocity, angle, age, opacity, health): Body) -> [f32; 10] {
    let (p, v) = (position.0, velocity.0);
    [p.x, p.y, p.z, v.x, v.y, v.z, angle.0, age.0, opacity.0, health.0]
}

/// A fixed pseudo-random number for each entity and stream, by SplitMix64's finalizer.
pub(crate) fn random(index: usize, stream: u8) -> u32 {
    let mut bits = (((index as u64) << 8 | u64::from(stream)) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits >> 32) as u32
}
