//! Arguments that set a limit, or leave it open.

use becs_core::Fields;
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// To files it is an `Option`. Inside, an open one is the furthest number, so that a loop needs no branch.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
pub(crate) struct Limit<T: Fields, const IS_UPPER: bool>(pub T);

pub(crate) type AtLeast<T> = Limit<T, false>;
pub(crate) type AtMost<T> = Limit<T, true>;

pub(crate) trait Bounded: Copy + PartialEq + Fields {
    const LEAST: Self;
    const GREATEST: Self;
}

impl Bounded for f32 {
    const LEAST: Self = Self::MIN;
    const GREATEST: Self = Self::MAX;
}

impl Bounded for Vec3 {
    const LEAST: Self = Self::MIN;
    const GREATEST: Self = Self::MAX;
}

impl<T: Bounded, const IS_UPPER: bool> Limit<T, IS_UPPER> {
    pub const OPEN: Self = Self(if IS_UPPER { T::GREATEST } else { T::LEAST });
}

impl<T: Bounded + Serialize, const IS_UPPER: bool> Serialize for Limit<T, IS_UPPER> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (*self != Self::OPEN).then_some(self.0).serialize(serializer)
    }
}

impl<'de, T: Bounded + Deserialize<'de>, const IS_UPPER: bool> Deserialize<'de> for Limit<T, IS_UPPER> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(deserializer)?.map_or(Self::OPEN, Self))
    }
}
