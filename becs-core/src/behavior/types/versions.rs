//! The versions of users' types, and which of them a save has at another.

use crate::data::migration::short_type_name;
use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::marker::PhantomData;

use hecs::TypeIdMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Types;
use crate::base::error::{Error, ErrorKind};
use crate::base::wire::{Reader, Writer};
use crate::data::migration::{Migration, Outdated, Writers};
use crate::data::serde_name;

/// The version of a type that declares none.
pub(super) const FIRST_VERSION: u32 = 1;

#[derive(Clone)]
pub(crate) struct Versions {
    type_name: &'static str,
    serde_name: &'static str,
    current: u32,
    writers: Writers,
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
    ///
    /// It reaches the type in components, resources, events, memory, prefabs and arguments, and inside other types, but
    /// not inside an untagged enum or a flattened member. Give the outer type the migration there. Without one, a value
    /// in an untagged enum is refused, and a flattened member or a prefab's value is loaded unconverted.
    ///
    /// A `changed` handler that watches a migrated component may fire once after the load.
    pub fn migrate<Old: DeserializeOwned + 'static>(self, from: u32, convert: fn(Old) -> T) -> Self {
        self.versions.migrations.insert(from, Migration::new(convert, self.versions.writers));
        self
    }
}

/// A type as a save lists it. The first of its names that a later program still has will identify it.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct VersionEntry {
    /// The registered one, Rust's and serde's. Those that it lacks are empty.
    names: [String; 3],
    version: u32,
}

const REGISTERED: usize = 0;
const RUST: usize = 1;
const SERDE: usize = 2;

impl Types {
    pub(crate) fn set_version<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        version: u32,
    ) -> Versioned<'_, T> {
        let versions = self.versions.entry(TypeId::of::<T>()).or_insert_with(|| Versions {
            type_name: type_name::<T>(),
            serde_name: serde_name::<T>().unwrap_or_default(),
            current: version,
            writers: Writers::of::<T>(),
            migrations: BTreeMap::new(),
        });
        versions.current = version;
        Versioned { versions, value: PhantomData }
    }

    pub(super) fn serde_name(&self, type_name: &str) -> Option<&'static str> {
        self.versions
            .values()
            .find(|versions| versions.type_name == type_name)
            .map(|versions| versions.serde_name)
    }

    pub(super) fn version_of(&self, type_id: TypeId) -> u32 {
        self.versions.get(&type_id).map_or(FIRST_VERSION, |versions| versions.current)
    }

    /// `None` if the version is the present one.
    pub(super) fn migration(&self, type_id: TypeId, from: u32) -> Option<Result<Migration, Error>> {
        let current = self.version_of(type_id);
        let known = self.versions.get(&type_id).and_then(|versions| versions.migrations.get(&from));
        (from != current).then(|| known.cloned().ok_or_else(|| no_migration(from, current)))
    }

    /// Every type that is registered or has a version.
    fn version_entries(&self) -> Vec<(TypeId, VersionEntry)> {
        let components = self.components.iter().filter_map(|component| Some(("", component.meta.as_ref()?)));
        let resources = self.registered_resources().map(|(meta, _)| ("", meta));
        let events = self.events.iter().map(|event| ("event.", &event.meta));
        let mut entries = TypeIdMap::<VersionEntry>::default();
        for (prefix, meta) in components.chain(resources).chain(events) {
            let Some(value_type) = meta.value_type else { continue };
            let names =
                [format!("{prefix}{}", meta.full_name), (value_type.name)().to_owned(), String::new()];
            entries.entry(value_type.id).or_insert(VersionEntry { names, version: FIRST_VERSION });
        }
        for (&type_id, versions) in &self.versions {
            let entry = entries.entry(type_id).or_default();
            (entry.names[RUST], entry.names[SERDE]) = (versions.type_name.into(), versions.serde_name.into());
            entry.version = versions.current;
        }
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|(_, one), (_, other)| one.cmp(other));
        entries
    }

    pub(crate) fn write_versions(&self, out: &mut Writer) -> Result<(), Error> {
        let entries = if self.versions.is_empty() { Vec::new() } else { self.version_entries() };
        out.put_list(entries.iter().map(|(_, entry)| entry).filter(|entry| entry.version != FIRST_VERSION))
    }

    pub(crate) fn read_versions(&self, input: &mut Reader<'_>) -> Result<Outdated, Error> {
        let mut saved = input.get_list::<VersionEntry>()?;
        if saved.is_empty() && self.versions.is_empty() {
            return Ok(Outdated::default());
        }
        let (present, mut found) = (self.version_entries(), TypeIdMap::default());
        for which in [REGISTERED, RUST, SERDE] {
            for (type_id, VersionEntry { names, .. }) in &present {
                let same = saved.iter().position(|entry| entry.names[which] == names[which]);
                if let Some(same) = same.filter(|_| !names[which].is_empty() && !found.contains_key(type_id))
                {
                    found.insert(*type_id, saved.swap_remove(same).version);
                }
            }
        }
        // What is left has no version here. It may yet be inside something, or have been renamed.
        let stray = saved
            .iter()
            .find(|entry| entry.names[REGISTERED].is_empty())
            .map(|entry| short_type_name(&entry.names[RUST]));
        let newer = saved.into_iter().map(|VersionEntry { names: [_, name, _], version }| {
            (name, Err(no_migration(version, FIRST_VERSION)))
        });
        let older = present.into_iter().filter_map(|(type_id, VersionEntry { names: [registered, name, _], .. })| {
let migration = match (found.get(&type_id), &stray) {
(None, Some(stray)) if registered.is_empty() => Err(Error::new(format!(
"the save has a version for `{stray}`, which is gone; if this type was renamed from that, give it \
 `#[serde(rename = \"{stray}\")]`, and otherwise keep the version of `{stray}`"))),
(version, _) => self.migration(type_id, version.copied().unwrap_or(FIRST_VERSION))?,
};
Some((name, migration))
});
        Ok(Outdated(newer.chain(older).collect()))
    }

    /// Format 1 has versions only on columns, which are in `known`. Other registered types are taken to be at most
    /// at `guess`.
    pub(crate) fn versions_in_format_1(&self, known: &TypeIdMap<u32>, guess: u32) -> Outdated {
        let outdated = self.version_entries().into_iter().filter_map(|(type_id, entry)| {
            let [registered, name, _] = entry.names;
            let migration = match known.get(&type_id) {
                Some(&version) => self.migration(type_id, version)?,
                None if !registered.is_empty() => self.migration(type_id, guess.min(entry.version))?,
                None if self.versions[&type_id].migrations.is_empty() => return None,
                None => Err(Error::new("a save of format 1 does not say at which version it was saved")),
            };
            Some((name, migration))
        });
        Outdated(outdated.collect())
    }

    /// The versions that any migration reads, from the newest.
    pub(crate) fn migrated_versions(&self) -> impl Iterator<Item = u32> {
        let all = self.versions.values().flat_map(|versions| versions.migrations.keys().copied());
        std::collections::BTreeSet::from_iter(all).into_iter().rev()
    }
}

fn no_migration(from: u32, to: u32) -> Error {
    Error::of_kind(
        if from > to { ErrorKind::Newer } else { ErrorKind::Invalid },
        format!("it was saved at version {from}, and has no migration from that to {to}"),
    )
}
