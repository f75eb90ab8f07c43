//! Values that were saved at an earlier version of their type.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::binary::ValueWriter;
use super::value_type::{ReadFn, with_first_key};
use super::{Data, Kind, typed, unboxed};
use crate::base::error::Error;
use crate::base::wire::Reader;

type AnyBox = Box<dyn Any>;

/// How to read an old type, convert it, and write the present one.
#[derive(Clone)]
pub(crate) struct Migration {
    pub(super) read: ReadFn<AnyBox>,
    decode: fn(&mut Reader<'_>) -> Result<AnyBox, Error>,
    pub(super) convert: Arc<dyn Fn(AnyBox) -> AnyBox + Send + Sync>,
    pub(super) write: fn(&dyn Any, &mut ValueWriter) -> Result<(), Error>,
    to_data: fn(&dyn Any) -> Result<Data, Error>,
}

impl Migration {
    pub fn new<Old: DeserializeOwned + 'static, New: 'static>(
        convert: fn(Old) -> New,
        writers: Writers,
    ) -> Self {
        Self {
            read: |input| Ok(Box::new(Old::deserialize(input)?)),
            decode: |input| Ok(Box::new(input.get::<Old>()?)),
            convert: Arc::new(move |old| Box::new(convert(unboxed(old)))),
            write: writers.0,
            to_data: writers.1,
        }
    }

    /// From bincode that has no shape.
    pub fn apply_to_bytes(&self, input: &mut Reader<'_>) -> Result<AnyBox, Error> {
        (self.decode)(input).map(&*self.convert)
    }

    pub fn apply_to_text(&self, data: &Data) -> Result<AnyBox, Error> {
        let old = with_first_key(self.read, data).parse_with(self.read).or_else(|error| {
            // As in bytes, a number or a tuple can stand for a struct.
            let Kind::Record(members) = &data.kind else { return Err(error) };
            let values = match &members[..] {
                [(_, only)] => only.clone(),
                _ => Kind::List(members.iter().map(|(_, value)| value.clone()).collect()).into(),
            };
            values.parse_with(self.read).map_err(|_| error)
        });
        old.map(&*self.convert)
    }
}

/// How to write the present version of a type.
#[derive(Clone, Copy)]
pub(crate) struct Writers(
    fn(&dyn Any, &mut ValueWriter) -> Result<(), Error>,
    fn(&dyn Any) -> Result<Data, Error>,
);

impl Writers {
    pub fn of<T: Serialize + 'static>() -> Self {
        Self(|value, out| out.value(typed::<T>(value)), |value| Data::of(typed::<T>(value)))
    }
}

/// The types that a save has at another version than the present, by Rust's name for each.
#[derive(Clone, Default)]
pub(crate) struct Outdated(pub HashMap<String, Result<Migration, Error>>);

impl Outdated {
    pub fn migration(&self, type_name: &str) -> Option<Result<&Migration, Error>> {
        Some(self.0.get(type_name)?.as_ref().map_err(Error::clone))
    }
}

/// A call and its arguments start at one place, and differ in kind.
type DataKey = ((usize, usize), Discriminant<Kind>);

fn key_of(data: &Data) -> Option<DataKey> {
    Some((data.span.identity()?, discriminant(&data.kind)))
}

/// What each outdated value in some text has become.
#[derive(Default)]
pub(crate) struct Rewrites(HashMap<DataKey, Data>);

impl Rewrites {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, data: &mut Data) {
        match (key_of(data).and_then(|key| self.0.get(&key)), &mut data.kind) {
            (Some(present), _) => data.clone_from(present),
            (_, Kind::List(items)) => items.iter_mut().for_each(|item| self.apply(item)),
            (_, Kind::Record(members)) => members.iter_mut().for_each(|(_, value)| self.apply(value)),
            (_, Kind::Tagged(_, inner)) => self.apply(inner),
            _ => {}
        }
    }
}

struct TextMigration {
    outdated: Outdated,
    /// The versions are only likely, so text that the old type refuses may be of the present one.
    is_unsure: bool,
    /// The values that are being converted, outermost first.
    open: Vec<(DataKey, &'static str)>,
    rewrites: Rewrites,
}

thread_local! {
    static TEXT_MIGRATION: RefCell<Option<TextMigration>> = const { RefCell::new(None) };
}

/// Runs `load`, in which every outdated value that has a place in a file is migrated as it is parsed.
pub(crate) fn migrating<T>(
    outdated: Outdated,
    is_unsure: bool,
    load: impl FnOnce() -> Result<T, Error>,
) -> Result<(T, Rewrites), Error> {
    struct End;
    impl Drop for End {
        fn drop(&mut self) {
            TEXT_MIGRATION.take();
        }
    }
    let _end = End;
    TEXT_MIGRATION.set(Some(TextMigration {
        outdated,
        is_unsure,
        open: Vec::new(),
        rewrites: Rewrites::default(),
    }));
    Ok((load()?, TEXT_MIGRATION.take().map(|done| done.rewrites).unwrap_or_default()))
}

pub(super) fn is_outdated(type_name: &str) -> bool {
    TEXT_MIGRATION
        .with_borrow(|state| state.as_ref().is_some_and(|state| state.outdated.0.contains_key(type_name)))
}

/// The present form of `data`, if a type of this name is reading it and that is outdated.
pub(super) fn migrate_text(type_name: &'static str, data: &Data) -> Result<Option<Data>, Error> {
    let begun = TEXT_MIGRATION.with_borrow_mut(|state| {
        let state = state.as_mut()?;
        let (migration, key) = (state.outdated.0.get(type_name)?, key_of(data)?);
        // The old type may be the present one.
        (!state.open.contains(&(key, type_name))).then(|| {
            state.open.push((key, type_name));
            (migration.clone(), key, state.is_unsure)
        })
    });
    let Some((migration, key, is_unsure)) = begun else { return Ok(None) };
    let present = migration.and_then(|migration| match migration.apply_to_text(data) {
        Ok(value) => (migration.to_data)(&*value).map(Some),
        Err(_) if is_unsure || data.is_empty() => Ok(None),
        Err(error) => Err(error.context("its migration's old type cannot read it")),
    });
    TEXT_MIGRATION.with_borrow_mut(|state| {
        let Some(TextMigration { open, rewrites, .. }) = state else { return };
        open.pop();
        if let (Ok(Some(present)), []) = (&present, &open[..]) {
            rewrites.0.entry(key).or_insert_with(|| present.clone());
        }
    });
    present.map_err(|error| error.context(format!("`{}`", short_type_name(type_name))))
}

/// A type's name without the modules that it is in.
pub(crate) fn short_type_name(type_name: &str) -> String {
    type_name
        .split_inclusive(['<', ',', '(', '['])
        .map(|path| path.rsplit("::").next().unwrap_or(path))
        .collect()
}
