//! Numbers out of a model's buffers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::container::Model;
use super::json::{Json, index};
use crate::base::error::Error;
use crate::data::Data;

/// Turns a URI into bytes.
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&Data) -> Result<Vec<u8>, Error>;

/// Channels can share an accessor, and one without a buffer can claim any count. So a model may unpack to
/// this many numbers, and one more for each of its bytes.
const FREE_NUMBERS: usize = 1 << 16;

/// Reads accessors, and only the buffers that they need.
pub(super) struct Accessors<'a, 'f> {
    model: &'a Model<'a>,
    written: &'a [Data],
    buffers: &'a [Data],
    views: Vec<BufferView<'a>>,
    fetch: Fetch<'f>,
    fetched: HashMap<usize, Cow<'a, [u8]>>,
    /// By accessor and number of lanes.
    unpacked: HashMap<(usize, usize), Vec<f32>>,
    numbers_left: usize,
}

#[derive(Clone, Copy)]
struct BufferView<'a> {
    written: &'a Data,
    buffer: usize,
    offset: usize,
    length: usize,
    stride: Option<usize>,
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

impl<'a, 'f> Accessors<'a, 'f> {
    pub fn new(model: &'a Model<'a>, file_bytes: usize, fetch: Fetch<'f>) -> Result<Self, Error> {
        let buffers = model.json.objects("buffers")?;
        let views = model.json.objects("bufferViews")?.iter().map(|written| {
            Ok(BufferView {
                written,
                buffer: index(written.object("buffer")?, "buffer", buffers.len())?,
                offset: written.optional("byteOffset")?.unwrap_or(0),
                length: written.required("byteLength")?,
                stride: written.optional("byteStride")?,
            })
        });
        Ok(Self {
            model,
            written: model.json.objects("accessors")?,
            buffers,
            views: views.collect::<Result<_, Error>>()?,
            fetch,
            fetched: HashMap::new(),
            unpacked: HashMap::new(),
            numbers_left: FREE_NUMBERS + file_bytes,
        })
    }

    /// The numbers of the accessor that `reference` names, which must have elements of so many `lanes`.
    pub fn read(&mut self, reference: &Data, lanes: usize) -> Result<Vec<f32>, Error> {
        let key @ (accessor, _) = (index(reference, "accessor", self.written.len())?, lanes);
        match self.unpacked.get(&key).map(Vec::len) {
            Some(count) => self.spend(count, reference)?,
            None => {
                let numbers = self.unpack(&self.written[accessor], lanes)?;
                self.unpacked.insert(key, numbers);
            }
        }
        Ok(self.unpacked[&key].clone())
    }

    /// Counts `numbers` against what a file of this size may unpack to.
    pub fn spend(&mut self, numbers: usize, culprit: &Data) -> Result<(), Error> {
        let too_many =
            || culprit.fault("the animations have far more keyframes than the model has bytes for");
        self.numbers_left = self.numbers_left.checked_sub(numbers).ok_or_else(too_many)?;
        Ok(())
    }

    fn unpack(&mut self, accessor: &Data, lanes: usize) -> Result<Vec<f32>, Error> {
        let expected = if lanes == 1 { "SCALAR".to_owned() } else { format!("VEC{lanes}") };
        if accessor.required::<String>("type")? != expected {
            return Err(accessor.fault(format!("an animation needs this accessor's type to be {expected}")));
        }
        let (scalar, count) = (Scalar::of(accessor)?, accessor.required::<usize>("count")?);
        let mut numbers = match accessor.member("bufferView") {
            Some(_) => self.elements(accessor, scalar, lanes, count)?,
            None => self.spend(count.saturating_mul(lanes), accessor).map(|()| vec![0.0; count * lanes])?,
        };
        if let Some(sparse) = accessor.member("sparse") {
            let (indices, changed) = (sparse.object("indices")?, sparse.required("count")?);
            let places = self.elements(indices, Scalar::of(indices)?, 1, changed)?;
            let values = self.elements(sparse.object("values")?, scalar, lanes, changed)?;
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
        let is_normalized = accessor.optional("normalized")?.unwrap_or(false);
        let scaled = |number: f64| if is_normalized { (number / scalar.one).max(-1.0) } else { number };
        Ok(numbers.into_iter().map(|number| scaled(number) as f32).collect())
    }

    /// The lanes of `count` elements at `owner`'s `bufferView` and `byteOffset`.
    fn elements(
        &mut self,
        owner: &Data,
        scalar: Scalar,
        lanes: usize,
        count: usize,
    ) -> Result<Vec<f64>, Error> {
        let view = self.views[index(owner.object("bufferView")?, "buffer view", self.views.len())?];
        let (offset, size) = (owner.optional("byteOffset")?.unwrap_or(0), scalar.size * lanes);
        let bytes = self.buffer(view.buffer)?.get(view.offset..view.offset.saturating_add(view.length));
        let bytes = bytes.ok_or_else(|| view.written.fault("this view runs past the end of its buffer"))?;
        let elements = bytes.get(offset..).unwrap_or_default().chunks(view.stride.unwrap_or(size).max(size));
        let elements = elements.map_while(|element| element.get(..size)).take(count);
        let numbers: Vec<_> =
            elements.flat_map(|element| element.chunks(scalar.size)).map(|lane| scalar.read(lane)).collect();
        if numbers.len() / lanes < count {
            return Err(owner.fault(format!("{count} elements run past the end of their buffer view")));
        }
        self.spend(numbers.len(), owner)?;
        Ok(numbers)
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], Error> {
        let vacancy = match self.fetched.entry(index) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let buffer = &self.buffers[index];
        Ok(vacancy.insert(match (buffer.member("uri"), self.model.binary()) {
            (Some(uri), _) => {
                let bytes = (self.fetch)(uri)?;
                self.numbers_left += bytes.len();
                bytes.into()
            }
            (None, Some(bytes)) if index == 0 => bytes.into(),
            (None, _) => {
                return Err(buffer.fault("an animation needs this buffer, which is missing or compressed"));
            }
        }))
    }
}
