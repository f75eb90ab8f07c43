//! Pictures written in the scene itself, so that they travel with it in every format.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use becs_core::{Error, Fields, Namespace, Registry, Symbol};
use glam::UVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::color::Color;

const NAMES: Namespace = Namespace::new("image");

/// The name of one of the [`Images`]. The default is empty, and names none.
///
/// If a scene has images, loading warns of a name that is not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Fields)]
#[serde(transparent)]
pub struct ImageName(Symbol);

impl ImageName {
    /// The handle for a name.
    pub fn new(name: &str) -> Self {
        Self(Symbol::new(name))
    }
}

impl From<&str> for ImageName {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl Deref for ImageName {
    type Target = Symbol;

    #[inline]
    fn deref(&self) -> &Symbol {
        &self.0
    }
}

impl fmt::Display for ImageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for ImageName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Symbol::deserialize(deserializer)?;
        if name != Symbol::default() {
            NAMES.mention(name);
        }
        Ok(Self(name))
    }
}

/// The resource that holds a scene's images by name. Clones share them.
#[derive(Clone, Debug, Default, Fields)]
pub struct Images(#[fields(skip)] Arc<[(Symbol, Image)]>);

impl Images {
    /// The images by name, in the order that [`Figure::Image`](crate::Figure::Image) counts them.
    pub fn all(&self) -> &[(Symbol, Image)] {
        &self.0
    }

    /// Whether one is a clone of the other, so that textures made from it are still good.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Symbols compare as pointers, so for a game's worth of images a scan beats a search.
    #[inline]
    pub(crate) fn find(&self, name: ImageName) -> Option<(usize, &Image)> {
        self.0.iter().enumerate().find_map(|(index, (key, image))| (*key == name.0).then_some((index, image)))
    }
}

impl Serialize for Images {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, image)| (name, &image.written)))
    }
}

impl<'de> Deserialize<'de> for Images {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let images = BTreeMap::deserialize(deserializer)?;
        images.keys().for_each(|&name| NAMES.define(name));
        Ok(Self(images.into_iter().collect()))
    }
}

/// One or more frames of equal size.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Image {
    written: Written,
    size: UVec2,
    frames: Vec<Vec<[u8; 4]>>,
}

/// A letter stands for a pixel. A dot or a space is clear, unless the palette says otherwise.
#[derive(Debug, Serialize, Deserialize)]
struct Written {
    palette: BTreeMap<char, Color>,
    frames: Vec<Vec<String>>,
}

impl Image {
    /// The most pixels along a side, which every graphics card can take.
    pub const MAX_SIDE: usize = 2048;

    /// The width and height of a frame, in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Each frame's pixels in rows from the top, as in [`Color::to_bytes`]. There is at least one frame.
    pub fn frames(&self) -> &[Vec<[u8; 4]>] {
        &self.frames
    }
}

impl TryFrom<Written> for Image {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let first = written.frames.first().ok_or("an image needs at least one frame")?;
        let (width, height) = (first.first().map_or(0, |row| row.chars().count()), first.len());
        if width == 0 || width.max(height) > Self::MAX_SIDE {
            return Err(format!(
                "a frame has 1 to {} pixels a side, not {width} by {height}",
                Self::MAX_SIDE
            ));
        }
        let frames = written.frames.iter().enumerate().map(|(index, rows)| {
            decode(rows, &written.palette, width, height).map_err(|cause| format!("frame {index}: {cause}"))
        });
        let frames = frames.collect::<Result<_, _>>()?;
        Ok(Self { written, size: UVec2::new(width as u32, height as u32), frames })
    }
}

fn decode(
    rows: &[String],
    palette: &BTreeMap<char, Color>,
    width: usize,
    height: usize,
) -> Result<Vec<[u8; 4]>, String> {
    if rows.len() != height {
        return Err(format!("it has {} rows, and the first frame has {height}", rows.len()));
    }
    let mut pixels = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let length = row.chars().count();
        if length != width {
            return Err(format!("row {index} has {length} pixels, and the first row has {width}"));
        }
        for letter in row.chars() {
            pixels.push(match palette.get(&letter) {
                Some(color) => color.to_bytes(),
                None if matches!(letter, '.' | ' ') => [0; 4],
                None => return Err(format!("{letter:?} in row {index} is not in the palette")),
            });
        }
    }
    Ok(pixels)
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.resource::<Images>("Images")?.doc("Pictures by name, each a palette and frames of text rows");
    Ok(())
}
