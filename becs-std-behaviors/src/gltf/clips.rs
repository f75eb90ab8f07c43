//! Keyframes, and the values between them as glTF defines those.
//!
//! Linear rotations take the shorter arc.

use std::sync::Arc;

use becs_core::{Fields, Symbol, Table};
use glam::{DQuat, DVec4, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An entity's animation clips, by name. Copies share their keyframes.
///
/// Files write `{"rise": (seconds: 2, translation: (times: [0, 2], values: [(0, 0, 0), (0, 5, 0)]))}`.
#[derive(Clone, Debug, Default, PartialEq, Fields)]
pub struct Clips {
    #[fields(skip)]
    clips: Arc<[(Symbol, Clip)]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clip {
    pub seconds: f32,
    translation: Option<Track<Vec3>>,
    rotation: Option<Track<Vec4>>,
    scale: Option<Track<Vec3>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track<V> {
    #[serde(default)]
    interpolation: Interpolation,
    times: Vec<f32>,
    /// One for each time, or if cubic three: the slope before it, the value, and the slope after it.
    values: Vec<V>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Interpolation {
    Step,
    #[default]
    Linear,
    Cubic,
}

/// The parts that a clip moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub translation: Option<Vec3>,
    pub rotation: Option<DQuat>,
    pub scale: Option<Vec3>,
}

impl Clips {
    /// The clips' names, in order.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.clips.iter().map(|&(name, _)| name)
    }

    /// The clip of this name, or without one the first.
    pub(crate) fn get(&self, name: Option<Symbol>) -> Option<&Clip> {
        self.clips.iter().find(|(other, _)| name.is_none_or(|name| name == *other)).map(|(_, clip)| clip)
    }
}

impl Clip {
    pub fn sample(&self, time: f32) -> Pose {
        let vector = |track: &Option<Track<Vec3>>| {
            let value = track.as_ref()?.sample(time, |value| value.extend(0.0), DVec4::lerp);
            Some(value.truncate().as_vec3()).filter(|value| value.is_finite())
        };
        let slerp = |from, to, share| unit(from).slerp(unit(to), share).into();
        let rotation = self.rotation.as_ref().map(|track| unit(track.sample(time, |&value| value, slerp)));
        Pose { translation: vector(&self.translation), rotation, scale: vector(&self.scale) }
    }

    fn check(&self) -> Result<(), String> {
        crate::check::not_negative("seconds", self.seconds)?;
        self.rotation.iter().try_for_each(Track::check)?;
        self.translation.iter().chain(&self.scale).try_for_each(Track::check)
    }
}

pub(crate) fn unit(lanes: DVec4) -> DQuat {
    lanes.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

impl<V> Track<V> {
    fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// Before the first key and after the last, it holds their values.
    pub(crate) fn sample(
        &self,
        time: f32,
        lanes: impl Fn(&V) -> Vec4,
        blend: impl Fn(DVec4, DVec4, f64) -> DVec4,
    ) -> DVec4 {
        let (at, stride) = (|index: usize| lanes(&self.values[index]).as_dvec4(), self.values_per_key());
        let value = |key: usize| at(key * stride + stride / 2);
        let next = self.times.partition_point(|&key| key <= time);
        let Some(key) = next.checked_sub(1).filter(|_| next < self.times.len()) else {
            return value(next.saturating_sub(1));
        };
        let start = f64::from(self.times[key]);
        let span = f64::from(self.times[next]) - start;
        let t = (f64::from(time) - start) / span;
        match self.interpolation {
            Interpolation::Step => value(key),
            Interpolation::Linear => blend(value(key), value(next), t),
            Interpolation::Cubic => {
                let (leaving, arriving, rest) = (at(3 * key + 2) * span, at(3 * next) * span, 1.0 - t);
                (value(key) * (1.0 + 2.0 * t) + leaving * t) * (rest * rest)
                    + (value(next) * (1.0 + 2.0 * rest) - arriving * rest) * (t * t)
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let (keys, values) = (self.times.len(), self.values.len());
        let needed = keys * self.values_per_key();
        if keys == 0 || !self.times.is_sorted() {
            Err("`times` must have at least one, and never go back".into())
        } else if values != needed {
            Err(format!("{keys} times need {needed} values, and there are {values}"))
        } else {
            Ok(())
        }
    }
}

impl Serialize for Clips {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.clips.iter().map(|(name, clip)| (name, clip)))
    }
}

impl<'de> Deserialize<'de> for Clips {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let clips =
            Table::<Clip>::deserialize(deserializer)?.into_iter().map(|(name, clip)| match clip.check() {
                Ok(()) => Ok((Symbol::new(&name), clip)),
                Err(cause) => Err(de::Error::custom(format!("the clip `{name}`: {cause}"))),
            });
        Ok(Self { clips: clips.collect::<Result<_, _>>()? })
    }
}
