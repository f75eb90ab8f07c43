//! How values of users' types go into saves, and come out of older ones.

use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Args;
use crate::base::error::{Error, ErrorKind};
use crate::base::wire::{Reader, Writer};
use crate::behavior::registry::Registry;
use crate::data::Data;

/// The version of a type that declares none.
const FIRST_VERSION: u32 = 1;

type Migration<T> = Box<dyn Fn(Encoding, &mut Reader<'_>) -> Result<T, Error> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Versions {
    current: u32,
    /// By the version that it reads: a `Migration` to the type.
    migrations: BTreeMap<u32, Arc<dyn Any + Send + Sync>>,
}

/// A type that has just been given a version, to add migrations to.
pub struct Versioned<'r, T> {
    versions: &'r mut Versions,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Versioned<'_, T> {
    /// Has values that were saved at version `from` read as an `Old`, and converted.
    pub fn migrate<Old: DeserializeOwned + 'static>(self, from: u32, convert: fn(Old) -> T) -> Self {
        let migration: Migration<T> = Box::new(move |encoding, input| encoding.read(input).map(convert));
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

impl Encoding {
    #[inline]
    fn read<T: DeserializeOwned>(self, input: &mut Reader<'_>) -> Result<T, Error> {
        match self {
            Self::Binary => input.get(),
            Self::Ron => from_ron(input.text()?),
        }
    }
}

#[cold]
fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    // A position within one value's text would only mislead.
    Data::from_ron(text).and_then(|data| data.parse()).map_err(|error| Error::new(error.message()))
}

impl Registry {
    /// Declares the version that a component, resource, event or [`Memory`](crate::Memory) type is saved
    /// under. It is 1 otherwise. Raise it whenever the type's members change, and add a migration from each
    /// earlier version whose saves should still open.
    ///
    /// A save also holds its maps and prefabs as they were written. Where a change makes those wrong, give
    /// [`Scene`](crate::Scene) itself a version, and a migration that rewrites them. It gets each scene that
    /// was loaded, and one more that holds the parts that they include.
    pub fn version<T: Serialize + DeserializeOwned + 'static>(&mut self, version: u32) -> Versioned<'_, T> {
        let versions = self.versions.entry(TypeId::of::<T>()).or_default();
        versions.current = version;
        Versioned { versions, value: PhantomData }
    }

    fn version_of(&self, type_id: TypeId) -> u32 {
        self.versions.get(&type_id).map_or(FIRST_VERSION, |versions| versions.current)
    }

    /// Writes values, but not their number. Each is read back at once, so that no save fails only when it is
    /// needed.
    pub(crate) fn pack<T: Args>(
        &self,
        values: impl Iterator<Item: Borrow<T>> + Clone,
        out: &mut Writer,
    ) -> Result<(), Error> {
        let start = out.bytes.len();
        out.put(&(self.version_of(TypeId::of::<T>()), Encoding::Binary))?;
        if values.clone().all(|value| out.put_checked::<T>(value.borrow())) {
            return Ok(());
        }
        out.bytes.truncate(start);
        self.pack_as_text::<T>(values, out)
    }

    pub(crate) fn pack_as_text<T: Args>(
        &self,
        values: impl Iterator<Item: Borrow<T>>,
        out: &mut Writer,
    ) -> Result<(), Error> {
        out.put(&(self.version_of(TypeId::of::<T>()), Encoding::Ron))?;
        for value in values {
            let text = Data::of::<T>(value.borrow())?.to_string();
            from_ron::<T>(&text).map_err(|error| error.context("a value would not read back"))?;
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
        let (version, encoding) = input.get::<(u32, Encoding)>()?;
        let current = self.version_of(TypeId::of::<T>());
        if version == current {
            return (0..count).try_for_each(|_| encoding.read(input).map(&mut each));
        }
        let migration =
            self.versions.get(&TypeId::of::<T>()).and_then(|known| known.migrations.get(&version));
        let migration =
            migration.and_then(|found| found.downcast_ref::<Migration<T>>()).ok_or_else(|| {
                let kind = if version > current { ErrorKind::Newer } else { ErrorKind::Invalid };
                let cause =
                    format!("it was saved at version {version}, and has no migration from that to {current}");
                Error::of_kind(kind, cause)
            })?;
        (0..count).try_for_each(|_| migration(encoding, input).map(&mut each))
    }

    pub(crate) fn unpack_one<T: Args>(&self, input: &mut Reader<'_>) -> Result<T, Error> {
        let mut only = None;
        self.unpack(input, 1, |value| only = Some(value))?;
        Ok(only.expect("one value was asked for"))
    }
}
