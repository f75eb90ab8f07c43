//! Named values in written order.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Name;
use crate::error::{LoadError, shortened};

/// A map from names to values that keeps its written order. Finding a name scans the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(pub Vec<(Name, T)>);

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
    pub fn insert(&mut self, name: Name, value: T) {
        match self.0.iter_mut().find(|(key, _)| *key == name) {
            Some(entry) => *entry = (name, value),
            None => self.0.push((name, value)),
        }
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

/// Fails at the second use of a key.
pub(super) fn check_unique<T>(entries: &[(Name, T)]) -> Result<(), LoadError> {
    let mut keys = entries.iter().map(|(key, _)| key).enumerate();
    // Nearly every record is too small to repay hashing.
    let repeated = if entries.len() <= 16 {
        keys.find(|&(index, key)| entries[..index].iter().any(|(earlier, _)| earlier == key))
    } else {
        let mut seen = HashSet::with_capacity(entries.len());
        keys.find(|&(_, key)| !seen.insert(key.as_str()))
    };
    match repeated {
        Some((_, key)) => Err(LoadError::new(format!("duplicate key `{}`", shortened(key))).at(&key.span)),
        None => Ok(()),
    }
}
