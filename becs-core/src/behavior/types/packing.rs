//! How columns of users' values go into saves, and come out of them after their types have changed.

use crate::data::binary::{Encounters, TypeCounts};
use std::any::Any;

use serde::{Deserialize, Serialize};

use super::versions::FIRST_VERSION;
use super::{Args, Types};
use crate::base::error::{Error, ErrorKind};
use crate::base::wire::{Reader, Writer};
use crate::data::binary::{ColumnShape, Readership, ValueReader, ValueWriter};
use crate::data::migration::{Migration, Outdated, short_type_name};
use crate::data::{Data, Erased, ValueType, typed, unboxed};

/// Saves hold it, so new variants go last.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Encoding {
    /// bincode alone: for our own types, and in format 1 for all that it could read back.
    Binary,
    /// For scenes, and in format 1 for the rest.
    Ron,
    Shaped,
    Tagged,
    /// Within an untagged enum or a flattened struct, serde reads every type as if from text.
    TaggedAsText,
}

impl Encoding {
    fn tagged(self) -> Option<Readership> {
        match self {
            Self::Tagged => Some(Readership::Machines),
            Self::TaggedAsText => Some(Readership::People),
            Self::Binary | Self::Ron | Self::Shaped => None,
        }
    }
}

/// What the functions that are compiled only once need of a type.
struct SavedType {
    value_type: ValueType,
    write: fn(&dyn Any, &mut ValueWriter) -> Result<(), Error>,
    decode: fn(&mut Reader<'_>) -> Result<Erased, Error>,
}

impl SavedType {
    const fn of<T: Args>() -> Self {
        fn write<T: Args>(value: &dyn Any, out: &mut ValueWriter) -> Result<(), Error> {
            write_all(std::slice::from_ref(typed::<T>(value)), out)
        }
        fn decode<T: Args>(input: &mut Reader<'_>) -> Result<Erased, Error> {
            Ok(Box::new(input.get::<T>()?))
        }
        Self { value_type: ValueType::of::<T>(), write: write::<T>, decode: decode::<T> }
    }
}

#[inline(never)]
fn write_all<T: Args>(values: &[T], out: &mut ValueWriter) -> Result<(), Error> {
    for value in values {
        out.value(value)?;
        if out.is_irregular {
            break;
        }
    }
    Ok(())
}

fn decode_all<T: Args>(input: &mut Reader<'_>, count: usize) -> Result<(), Error> {
    (0..count).try_for_each(|_| input.get::<T>().map(drop))
}

/// The values of a column, unless bincode can read them from the input as they are.
type Converted = Option<Vec<Box<dyn Any>>>;

/// Writes and reads the columns of one save.
pub struct Packer<'a> {
    pub(crate) types: &'a Types,
    pub(crate) outdated: Outdated,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(types: &'a Types) -> Self {
        Self { types, outdated: Outdated::default() }
    }

    /// Writes values, but not their number. They are read back at once, so that no save fails only when it is needed.
    pub(crate) fn pack<T: Args>(&self, values: &[T], out: &mut Writer) -> Result<(), Error> {
        self.pack_any(
            const { &SavedType::of::<T>() },
            values.len(),
            &|out| write_all(values, out),
            decode_all::<T>,
            out,
        )
    }

    /// Reads `count` values, which an earlier version of the game may have written.
    pub(crate) fn unpack<T: Args>(
        &self,
        input: &mut Reader<'_>,
        count: usize,
        mut each: impl FnMut(T),
    ) -> Result<(), Error> {
        let (converted, mut bytes) = self.open(const { &SavedType::of::<T>() }, input, count)?;
        let mut converted = converted.unwrap_or_default().into_iter();
        for _ in 0..count {
            each(match converted.next() {
                None => bytes.get()?,
                Some(value) => unboxed(value),
            });
        }
        bytes.whole(|_| Ok(()))
    }

    pub(crate) fn unpack_one<T: Args>(&self, input: &mut Reader<'_>) -> Result<T, Error> {
        let mut only = None;
        self.unpack(input, 1, |value| only = Some(value))?;
        Ok(only.expect("one value was asked for"))
    }

    pub(crate) fn pack_as_text(
        &self,
        value_type: ValueType,
        value: &dyn Any,
        out: &mut Writer,
    ) -> Result<(), Error> {
        let text = value_type.write(value)?.to_string();
        from_ron(&text, |data| value_type.parse(data)).map_err(would_not_read_back)?;
        out.put(&(self.types.version_of(value_type.id), Encoding::Ron, text))
    }

    pub(crate) fn unpack_text(
        &self,
        value_type: ValueType,
        input: &mut Reader<'_>,
    ) -> Result<Box<dyn Any>, Error> {
        let (version, encoding) = input.get::<(u32, Encoding)>()?;
        if encoding != Encoding::Ron {
            return Err(Error::new("a text is missing"));
        }
        read_text(value_type, self.types.migration(value_type.id, version).transpose()?.as_ref(), input)
    }

    fn pack_any(
        &self,
        saved: &SavedType,
        count: usize,
        write: &dyn Fn(&mut ValueWriter) -> Result<(), Error>,
        decode: fn(&mut Reader<'_>, usize) -> Result<(), Error>,
        out: &mut Writer,
    ) -> Result<(), Error> {
        let (start, mut fault) = (out.bytes.len(), None);
        for encoding in [Encoding::Shaped, Encoding::Tagged, Encoding::TaggedAsText] {
            out.bytes.truncate(start);
            out.put(&(self.types.version_of(saved.value_type.id), encoding))?;
            let mut writer = ValueWriter::new(Vec::new(), encoding.tagged());
            out.section(|out| {
                writer.bytes = std::mem::take(&mut out.bytes);
                let written = write(&mut writer);
                out.bytes = std::mem::take(&mut writer.bytes);
                written
            })?;
            if writer.is_irregular {
                continue;
            }
            if encoding == Encoding::Shaped {
                out.put(&writer.samples)?;
                writer.shape.write(out)?;
            }
            let mut input = Reader(&out.bytes[start..]);
            match self.open(saved, &mut input, count).and_then(|(converted, values)| match converted {
                None => values.whole(|values| decode(values, count)),
                Some(_) => Ok(()),
            }) {
                Ok(()) => return Ok(()),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
        Err(would_not_read_back(fault.expect("tagged values are never irregular")))
    }

    /// Reads past a column. Returns its values, or else the bytes that bincode can read them from.
    fn open<'i>(
        &self,
        saved: &SavedType,
        input: &mut Reader<'i>,
        count: usize,
    ) -> Result<(Converted, Reader<'i>), Error> {
        let (version, encoding) = input.get::<(u32, Encoding)>()?;
        let migration = self.types.migration(saved.value_type.id, version).transpose()?;
        let (mut met, mut shape) = (Encounters::default(), None);
        let values: Vec<Box<dyn Any>> = match (encoding, &migration) {
            (Encoding::Binary, Some(migration)) => repeat(count, || migration.apply_to_bytes(input))?,
            (Encoding::Binary, None) => repeat(count, || Ok((saved.decode)(input)? as _))?,
            (Encoding::Ron, migration) => {
                repeat(count, || read_text(saved.value_type, migration.as_ref(), input))?
            }
            (Encoding::Shaped | Encoding::Tagged | Encoding::TaggedAsText, migration) => {
                let bytes = input.section()?;
                if encoding == Encoding::Shaped {
                    let samples = input.get::<usize>()?.min(count);
                    let shape = shape.insert(ColumnShape::read(input)?);
                    if migration.is_none() && self.is_unchanged(saved, shape, bytes, samples)? {
                        return Ok((None, bytes));
                    }
                }
                let readership = encoding.tagged().unwrap_or(Readership::Machines);
                let reader = ValueReader::new(bytes, count, shape.as_ref(), readership, &self.outdated);
                let values = repeat(count, || match migration {
                    Some(migration) => reader.migrate(saved.value_type, migration),
                    None => Ok(reader.read(saved.value_type)? as _),
                });
                let (left, encounters) = reader.finish();
                met = encounters;
                values
                    .and_then(|values| {
                        if left == 0 { Ok(values) } else { Err(Error::new("some bytes are left over")) }
                    })
                    .map_err(|error| advise(error, migration.is_none() && met.migrations == 0))?
            }
        };
        if migration.is_none() {
            self.check_reached(saved, values.iter().map(|value| &**value), &met)?;
        }
        Ok((Some(values), Reader(&[])))
    }

    /// Whether the first values, which show all of a shape, still have it and hold nothing that can be migrated.
    fn is_unchanged(
        &self,
        saved: &SavedType,
        shape: &ColumnShape<'_>,
        bytes: Reader<'_>,
        count: usize,
    ) -> Result<bool, Error> {
        let (mut input, mut writer) = (bytes, ValueWriter::new(Vec::new(), None));
        let Ok(samples) = repeat(count, || (saved.decode)(&mut input)) else { return Ok(false) };
        let is_written = samples.iter().all(|sample| (saved.write)(&**sample, &mut writer).is_ok());
        let is_as_long = writer.bytes.len() + input.0.len() == bytes.0.len();
        if !is_written || !is_as_long || writer.is_irregular || writer.shape != *shape {
            return Ok(false);
        }
        if !self.outdated.0.is_empty() {
            let reader = ValueReader::new(bytes, count, Some(shape), Readership::Machines, &self.outdated);
            _ = repeat(count, || reader.read(saved.value_type));
            let (_, met) = reader.finish();
            return Ok(met.migrations == 0);
        }
        Ok(true)
    }

    /// Fails if the values hold an outdated type that reading did not meet. serde hides some from a reader, but not
    /// from a writer.
    fn check_reached<'v>(
        &self,
        saved: &SavedType,
        values: impl Iterator<Item = &'v dyn Any>,
        met: &Encounters,
    ) -> Result<(), Error> {
        if self.outdated.0.is_empty() || !met.has_buffered {
            return Ok(());
        }
        let mut writer = ValueWriter::new(Vec::new(), Some(Readership::Machines));
        writer.nested = Some(TypeCounts::default());
        for value in values {
            writer.bytes.clear();
            (saved.write)(value, &mut writer)?;
        }
        let written = writer.nested.unwrap_or_default();
        let is_hidden = |name: &str| written.get(name) > met.types.get(name);
        let hidden = self
            .outdated
            .0
            .keys()
            .filter(|name| is_hidden(name) || self.types.serde_name(name).is_some_and(is_hidden));
        match hidden.min() {
            None => Ok(()),
            Some(name) => Err(Error::new(format!(
                "it holds a `{}`, which has another version now, where no migration can reach it; give `{}` a version \
                 and a migration of its own",
                short_type_name(name),
                short_type_name((saved.value_type.name)()),
            ))),
        }
    }
}

/// Writes values of a type of ours, which never changes.
pub(super) fn pack_fixed<T: Args>(values: impl Iterator<Item = T>, out: &mut Writer) -> Result<(), Error> {
    out.put(&(FIRST_VERSION, Encoding::Binary))?;
    values.into_iter().try_for_each(|value| out.put(&value))
}

pub(super) fn unpack_fixed<T: Args>(
    input: &mut Reader<'_>,
    count: u32,
    mut each: impl FnMut(T),
) -> Result<(), Error> {
    if input.get::<(u32, Encoding)>()? != (FIRST_VERSION, Encoding::Binary) {
        return Err(Error::new("a column is of no known kind"));
    }
    (0..count).try_for_each(|_| input.get().map(&mut each))
}

fn repeat<T>(count: usize, mut read: impl FnMut() -> Result<T, Error>) -> Result<Vec<T>, Error> {
    (0..count).map(|_| read()).collect()
}

fn read_text(
    value_type: ValueType,
    migration: Option<&Migration>,
    input: &mut Reader<'_>,
) -> Result<Box<dyn Any>, Error> {
    from_ron(input.text()?, |data| match migration {
        Some(migration) => migration.apply_to_text(data),
        None => Ok(value_type.parse(data)? as _),
    })
}

fn from_ron<T>(text: &str, parse: impl FnOnce(&Data) -> Result<T, Error>) -> Result<T, Error> {
    // A position within one value's text would only mislead.
    Data::from_ron(text).and_then(|data| parse(&data)).map_err(|error| Error::new(error.message()))
}

fn would_not_read_back(error: Error) -> Error {
    error.context("a value would not read back")
}

fn advise(error: Error, has_no_migration: bool) -> Error {
    match error.kind() {
        ErrorKind::Invalid if has_no_migration => Error::new(format!(
            "{}; if the type has changed, give it a version and a migration",
            error.message()
        )),
        _ => error,
    }
}
