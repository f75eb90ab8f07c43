//! How values of users' types go into saves, and come out of older ones.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Args, Types};
use crate::base::error::{Error, ErrorKind};
use crate::base::wire::{Reader, Writer};
use crate::data::{Data, ValueType, unboxed};

/// The version of a type that declares none.
const FIRST_VERSION: u32 = 1;

type Migration = Arc<dyn Fn(Encoding, &mut Reader<'_>) -> Result<Box<dyn Any>, Error> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Versions {
    current: u32,
    /// By the version that it reads.
    migrations: BTreeMap<u32, Migration>,
}

/// A type that has just been given a version, to add migrations to.
pub struct Versioned<'r, T> {
    versions: &'r mut Versions,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Versioned<'_, T> {
    /// Has values that were saved at version `from` read as an `Old`, and converted.
    pub fn migrate<Old: DeserializeOwned + 'static>(self, from: u32, convert: fn(Old) -> T) -> Self {
        let migration = move |encoding: Encoding, input: &mut Reader<'_>| {
            let old = match encoding {
                Encoding::Binary => input.get()?,
                Encoding::Ron => from_ron(input.text()?, Data::parse)?,
            };
            Ok(Box::new(convert(old)) as Box<dyn Any>)
        };
        self.versions.migrations.insert(from, Arc::new(migration));
        self
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Encoding {
    Binary,
    /// For values whose serde attributes need a format that describes itself.
    Ron,
}

fn from_ron<T>(text: &str, parse: impl FnOnce(&Data) -> Result<T, Error>) -> Result<T, Error> {
    // A position within one value's text would only mislead.
    Data::from_ron(text).and_then(|data| parse(&data)).map_err(|error| Error::new(error.message()))
}

/// How to read values that are text, or of an earlier version.
struct SlowReader {
    value_type: ValueType,
    encoding: Encoding,
    migration: Option<Migration>,
}

impl SlowReader {
    fn read(&self, input: &mut Reader<'_>) -> Result<Box<dyn Any>, Error> {
        match &self.migration {
            Some(migration) => migration(self.encoding, input),
            None => Ok(from_ron(input.text()?, |data| self.value_type.parse(data))?),
        }
    }
}

impl Types {
    pub(crate) fn set_version<T: 'static>(&mut self, version: u32) -> Versioned<'_, T> {
        let versions = self.versions.entry(TypeId::of::<T>()).or_default();
        versions.current = version;
        Versioned { versions, value: PhantomData }
    }

    fn version_of(&self, type_id: TypeId) -> u32 {
        self.versions.get(&type_id).map_or(FIRST_VERSION, |versions| versions.current)
    }

    fn begin(&self, type_id: TypeId, encoding: Encoding, out: &mut Writer) -> Result<(), Error> {
        out.put(&(self.version_of(type_id), encoding))
    }

    /// Writes values, but not their number. Each is read back at once, so that no save fails only when it is
    /// needed.
    pub(crate) fn pack<T: Args>(&self, values: &[T], out: &mut Writer) -> Result<(), Error> {
        let start = out.bytes.len();
        self.begin(TypeId::of::<T>(), Encoding::Binary, out)?;
        for value in values {
            if !out.put_checked(value) {
                out.bytes.truncate(start);
                return self.pack_as_text(
                    const { &ValueType::of::<T>() },
                    values.len(),
                    &|row| &values[row],
                    out,
                );
            }
        }
        Ok(())
    }

    pub(crate) fn pack_as_text<'a>(
        &self,
        value_type: &ValueType,
        count: usize,
        value: &dyn Fn(usize) -> &'a dyn Any,
        out: &mut Writer,
    ) -> Result<(), Error> {
        self.begin(value_type.id, Encoding::Ron, out)?;
        for value in (0..count).map(value) {
            let text = value_type.write(value)?.to_string();
            from_ron(&text, |data| value_type.parse(data))
                .map_err(|error| error.context("a value would not read back"))?;
            out.put(&text)?;
        }
        Ok(())
    }

    /// Reads `count` values that [`pack`](Self::pack) wrote, perhaps in an earlier version of the game.
    pub(crate) fn unpack<T: Args>(
        &self,
        input: &mut Reader<'_>,
        count: usize,
        mut each: impl FnMut(T),
    ) -> Result<(), Error> {
        let slow_reader = self.slow_reader(const { &ValueType::of::<T>() }, input)?;
        for _ in 0..count {
            each(match &slow_reader {
                None => input.get()?,
                Some(reader) => unboxed(reader.read(input)?),
            });
        }
        Ok(())
    }

    /// `None` if the values that follow are binary, and of the present version.
    fn slow_reader(
        &self,
        value_type: &ValueType,
        input: &mut Reader<'_>,
    ) -> Result<Option<SlowReader>, Error> {
        let (version, encoding) = input.get::<(u32, Encoding)>()?;
        let (current, reader) = (
            self.version_of(value_type.id),
            SlowReader { value_type: *value_type, encoding, migration: None },
        );
        if version == current {
            return Ok(matches!(encoding, Encoding::Ron).then_some(reader));
        }
        match self.versions.get(&value_type.id).and_then(|known| known.migrations.get(&version)) {
            Some(migration) => Ok(Some(SlowReader { migration: Some(migration.clone()), ..reader })),
            None => Err(Error::of_kind(
                if version > current { ErrorKind::Newer } else { ErrorKind::Invalid },
                format!("it was saved at version {version}, and has no migration from that to {current}"),
            )),
        }
    }

    pub(crate) fn unpack_one<T: Args>(&self, input: &mut Reader<'_>) -> Result<T, Error> {
        let mut only = None;
        self.unpack(input, 1, |value| only = Some(value))?;
        Ok(only.expect("one value was asked for"))
    }
}
