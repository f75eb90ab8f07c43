//! Colors, written as in CSS.

use std::fmt;

use becs_core::Fields;
use glam::Vec4;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Red, green and blue in sRGB, and alpha, each from 0 to 1.
///
/// Files write `"tomato"`, `"#f80"`, `"#ff880080"`, `"hsl(30 100% 50%)"`, or three or four numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Fields)]
#[serde(transparent)]
pub struct Color(pub Vec4);

impl Color {
    /// The default, which changes nothing as a tint.
    pub const WHITE: Self = Self::gray(1.0);

    /// What an image that is not there shows as: magenta.
    pub(crate) const MISSING: Self = Self::new(1.0, 0.0, 1.0, 1.0);

    /// From its channels.
    pub const fn new(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self(Vec4::new(red, green, blue, alpha))
    }

    /// An opaque gray, from 0 for black to 1 for white.
    pub const fn gray(level: f32) -> Self {
        Self::new(level, level, level, 1.0)
    }

    /// From red, green, blue and alpha.
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(Vec4::from(bytes.map(f32::from)) / 255.0)
    }

    pub(super) fn named(text: &str) -> Option<Self> {
        // Whole bytes, so that the parser's floating-point maths stays out of the world hash.
        csscolorparser::parse(text).ok().map(|color| Self::from_bytes(color.to_rgba8()))
    }

    /// Red, green, blue and alpha, not premultiplied. What is out of range saturates.
    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        (self.0 * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(Written),
            false => Vec4::deserialize(deserializer).map(Self),
        }
    }
}

struct Written;

impl<'de> Visitor<'de> for Written {
    type Value = Color;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a color, such as \"tomato\", \"#ff8800\" or (1, 0.5, 0)")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        Color::named(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Color, A::Error> {
        let mut channels = [1.0; 4];
        for (index, channel) in channels.iter_mut().enumerate() {
            match numbers.next_element()? {
                Some(number) => *channel = number,
                None if index == 3 => {}
                None => return Err(de::Error::invalid_length(index, &self)),
            }
        }
        Ok(Color(channels.into()))
    }
}
