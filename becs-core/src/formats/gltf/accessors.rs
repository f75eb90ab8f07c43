//! Numbers out of a model's buffers.
//!
//! Accessors may be normalized, strided or sparse.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use super::container::Model;
use super::json::{Json, index};
use super::uris;
use crate::base::error::Error;
use crate::data::Data;
use crate::formats::folder::Folder;

/// The bytes of a model's buffers.
pub(super) trait Buffers {
    /// `index` is in range.
    fn bytes(&mut self, index: usize) -> Result<&[u8], Error>;

    /// How many bytes have been read, with those of the model's own file.
    fn bytes_read(&self) -> usize;
}

/// Reads each buffer when it is first needed.
pub(super) struct LazyBuffers<'a, 'f> {
    model: &'a Model<'a>,
    path: &'a Path,
    folder: &'a mut Folder<'f>,
    fetched: HashMap<usize, Cow<'a, [u8]>>,
    bytes_read: usize,
}

impl<'a, 'f> LazyBuffers<'a, 'f> {
    pub fn new(model: &'a Model<'a>, path: &'a Path, file_bytes: usize, folder: &'a mut Folder<'f>) -> Self {
        Self { model, path, folder, fetched: HashMap::new(), bytes_read: file_bytes }
    }
}

impl Buffers for LazyBuffers<'_, '_> {
    fn bytes(&mut self, index: usize) -> Result<&[u8], Error> {
        let vacancy = match self.fetched.entry(index) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let bytes = fetch_buffer(self.model, index, self.path, self.folder)?;
        self.bytes_read += if matches!(bytes, Cow::Owned(_)) { bytes.len() } else { 0 };
        Ok(vacancy.insert(bytes))
    }

    fn bytes_read(&self) -> usize {
        self.bytes_read
    }
}

pub(super) fn fetch_buffer<'a>(
    model: &Model<'a>,
    index: usize,
    path: &Path,
    folder: &mut Folder<'_>,
) -> Result<Cow<'a, [u8]>, Error> {
    let buffer = &model.json.items("buffers")?[index];
    match (buffer.member("uri"), model.binary()) {
        (Some(uri), _) => uris::fetch(uri, path, folder).map(Cow::Owned),
        (None, Some(bytes)) if index == 0 => Ok(bytes.into()),
        (None, _) => Err(buffer.fault("this buffer is missing or compressed")),
    }
}

/// One of glTF's component types.
#[derive(Clone, Copy)]
struct Scalar {
    size: usize,
    decode: fn([u8; 4]) -> f64,
    /// What stands for 1 when it is normalized.
    one: f64,
}

impl Scalar {
    fn of(owner: &Data) -> Result<Self, Error> {
        let unsigned: fn([u8; 4]) -> f64 = |bytes| u32::from_le_bytes(bytes).into();
        Ok(match owner.required::<u32>("componentType")? {
            5120 => Self { size: 1, decode: |bytes| bytes[0].cast_signed().into(), one: 127.0 },
            5121 => Self { size: 1, decode: unsigned, one: 255.0 },
            5122 => Self {
                size: 2,
                decode: |[low, high, ..]| i16::from_le_bytes([low, high]).into(),
                one: 32767.0,
            },
            5123 => Self { size: 2, decode: unsigned, one: 65535.0 },
            5125 => Self { size: 4, decode: unsigned, one: 1.0 },
            5126 => Self { size: 4, decode: |bytes| f32::from_le_bytes(bytes).into(), one: 1.0 },
            other => return Err(owner.fault(format!("{other} is not a `componentType`"))),
        })
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let mut word = [0; 4];
        word[..self.size].copy_from_slice(bytes);
        (self.decode)(word)
    }
}

/// The item of the model's `list` that `reference` gives the index of.
pub(super) fn item<'j>(json: &'j Data, list: &str, what: &str, reference: &Data) -> Result<&'j Data, Error> {
    let items = json.items(list)?;
    Ok(&items[index(reference, what, items.len())?])
}

/// What an accessor's numbers stand for.
pub(super) fn meaning(accessor: &Data) -> Result<impl Fn(f64) -> f64, Error> {
    let (one, is_normalized) = (Scalar::of(accessor)?.one, accessor.optional("normalized")?.unwrap_or(false));
    Ok(move |number: f64| if is_normalized { (number / one).max(-1.0) } else { number })
}

/// The numbers of an accessor, which must have elements of so many `lanes`.
///
/// One without a buffer view can claim any count, so the caller checks that first.
pub(super) fn unpack(
    json: &Data,
    accessor: &Data,
    lanes: usize,
    buffers: &mut dyn Buffers,
) -> Result<Vec<f32>, Error> {
    let expected = match lanes {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{lanes}"),
    };
    if accessor.required::<String>("type")? != expected {
        return Err(accessor.fault(format!("its use needs this accessor's type to be {expected}")));
    }
    let (scalar, count) = (Scalar::of(accessor)?, accessor.required::<usize>("count")?);
    let mut numbers = match accessor.member("bufferView") {
        Some(_) => elements(json, accessor, scalar, lanes, count, buffers)?,
        None => vec![0.0; count * lanes],
    };
    if let Some(sparse) = accessor.member("sparse") {
        let (indices, changed) = (sparse.object("indices")?, sparse.required::<usize>("count")?.min(count));
        let places = elements(json, indices, Scalar::of(indices)?, 1, changed, buffers)?;
        let values = elements(json, sparse.object("values")?, scalar, lanes, changed, buffers)?;
        for (place, value) in places.into_iter().zip(values.chunks(lanes)) {
            let element = numbers.chunks_mut(lanes).nth(place as usize);
            element
                .ok_or_else(|| indices.fault("a sparse index is past the accessor's end"))?
                .copy_from_slice(value);
        }
    }
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(accessor.fault("this accessor holds a number that is not finite"));
    }
    let meaning = meaning(accessor)?;
    Ok(numbers.into_iter().map(|number| meaning(number) as f32).collect())
}

/// A buffer view's buffer, and its bytes there.
pub(super) fn extent(json: &Data, view: &Data) -> Result<(usize, std::ops::Range<usize>), Error> {
    let buffer = index(view.object("buffer")?, "buffer", json.items("buffers")?.len())?;
    let offset: usize = view.optional("byteOffset")?.unwrap_or(0);
    Ok((buffer, offset..offset.saturating_add(view.required("byteLength")?)))
}

pub(super) fn past_its_buffer(view: &Data) -> Error {
    view.fault("this view runs past the end of its buffer")
}

/// The lanes of `count` elements at `owner`'s `bufferView` and `byteOffset`.
fn elements(
    json: &Data,
    owner: &Data,
    scalar: Scalar,
    lanes: usize,
    count: usize,
    buffers: &mut dyn Buffers,
) -> Result<Vec<f64>, Error> {
    let view = item(json, "bufferViews", "buffer view", owner.object("bufferView")?)?;
    let (offset, size) = (owner.optional("byteOffset")?.unwrap_or(0), scalar.size * lanes);
    let ((buffer, range), stride) =
        (extent(json, view)?, view.optional("byteStride")?.unwrap_or(size).max(size));
    let bytes = buffers.bytes(buffer)?.get(range).ok_or_else(|| past_its_buffer(view))?;
    let elements = bytes.get(offset..).unwrap_or_default().chunks(stride);
    let elements = elements.map_while(|element| element.get(..size)).take(count);
    let numbers: Vec<_> =
        elements.flat_map(|element| element.chunks(scalar.size)).map(|lane| scalar.read(lane)).collect();
    if numbers.len() / lanes < count {
        return Err(owner.fault(format!("{count} elements run past the end of their buffer view")));
    }
    Ok(numbers)
}
