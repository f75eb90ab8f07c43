//! Named values in written order.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Name;
use crate::base::error::Error;
use crate::base::text::shortened;

/// A map from names to values that keeps its written order.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(pub(crate) Vec<(Name, T)>);

impl<T> Table<T> {
    /// The value under `name`.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|(key, _)| key.value == name).map(|(_, value)| value)
    }

    /// The value under `name`, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.iter_mut().find(|(key, _)| key.value == name).map(|(_, value)| value)
    }

    /// Replaces the entry of that name where it stands, or adds one at the end.
    pub fn insert(&mut self, name: impl Into<Name>, value: T) {
        let name = name.into();
        match self.0.iter_mut().find(|(key, _)| *key == name) {
            Some(entry) => *entry = (name, value),
            None => self.0.push((name, value)),
        }
    }

    /// Takes out the value under `name`. The others keep their order.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        let index = self.0.iter().position(|(key, _)| key.value == name)?;
        Some(self.0.remove(index).1)
    }

    /// The entries, in written order, with their values to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Name, &mut T)> {
        self.0.iter_mut().map(|(name, value)| (&*name, value))
    }

    /// Adds `entries` at the end, except those whose names are here already, which go to `combine`.
    pub(crate) fn merge(&mut self, entries: Self, combine: impl Fn(&mut (Name, T), (Name, T))) {
        merge(&mut self.0, entries.0, combine);
    }

    /// The entries, in written order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Name, &T)> + ExactSizeIterator + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Of two entries with one name, the later takes the earlier's place.
impl<N: Into<Name>, T> FromIterator<(N, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        let (mut table, mut places) = (Vec::new(), HashMap::new());
        for (name, value) in entries {
            let name: Name = name.into();
            match *places.entry(name.value.clone()).or_insert(table.len()) {
                place if place < table.len() => table[place] = (name, value),
                _ => table.push((name, value)),
            }
        }
        Self(table)
    }
}

impl<T> IntoIterator for Table<T> {
    type Item = (Name, T);
    type IntoIter = std::vec::IntoIter<(Name, T)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table like {\"name\": ...}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Table<T>, A::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                check_unique(&entries).map_err(|error| de::Error::custom(error.message()))?;
                Ok(Table(entries))
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}

pub(super) fn merge<T>(
    known: &mut Vec<(Name, T)>,
    new: Vec<(Name, T)>,
    combine: impl Fn(&mut (Name, T), (Name, T)),
) {
    if new.is_empty() {
        return;
    }
    let places: HashMap<_, _> = known.iter().map(|(key, _)| key.as_str()).zip(0..).collect();
    let places: Vec<Option<usize>> = new.iter().map(|(key, _)| places.get(key.as_str()).copied()).collect();
    for (entry, place) in new.into_iter().zip(places) {
        match place {
            Some(place) => combine(&mut known[place], entry),
            None => known.push(entry),
        }
    }
}

/// Fails at the second use of a key.
pub(super) fn check_unique<T>(entries: &[(Name, T)]) -> Result<(), Error> {
    let mut keys = entries.iter().map(|(key, _)| key).enumerate();
    // Nearly every record is too small to repay hashing.
    let repeated = if entries.len() <= 16 {
        keys.find(|&(index, key)| entries[..index].iter().any(|(earlier, _)| earlier == key))
    } else {
        let mut seen = HashSet::with_capacity(entries.len());
        keys.find(|&(_, key)| !seen.insert(key.as_str()))
    };
    match repeated {
        Some((_, key)) => Err(Error::new(format!("duplicate key `{}`", shortened(key))).at(&key.span)),
        None => Ok(()),
    }
}
