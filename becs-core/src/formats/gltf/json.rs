//! Reaching into a model's JSON, where unknown keys are no fault.

use serde::de::DeserializeOwned;

use crate::base::error::Error;
use crate::data::{Data, Kind};

pub(super) trait Json {
    fn member(&self, key: &str) -> Option<&Data>;

    /// The member at the end of a path of keys.
    fn at(&self, path: &[&str]) -> Option<&Data>;

    fn member_mut(&mut self, key: &str) -> Option<&mut Data>;

    /// The member, made as `null` if it is absent. Anything that is no record becomes one.
    fn slot(&mut self, key: &str) -> &mut Data;

    fn remove(&mut self, key: &str);

    /// The items of the list under `key`, which is made if it is absent.
    fn items_mut(&mut self, key: &str) -> &mut Vec<Data>;

    fn fault(&self, message: impl Into<String>) -> Error;

    fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.member(key)
            .map(|value| value.parse().map_err(|error| error.context(format!("`{key}`"))))
            .transpose()
    }

    fn object(&self, key: &str) -> Result<&Data, Error> {
        self.member(key).ok_or_else(|| self.fault(format!("missing key `{key}`")))
    }

    fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T, Error> {
        self.object(key)?.parse().map_err(|error| error.context(format!("`{key}`")))
    }

    /// The items of the list under `key`; none if it is absent.
    fn items(&self, key: &str) -> Result<&[Data], Error> {
        match self.member(key) {
            None => Ok(&[]),
            Some(Data { kind: Kind::List(items), .. }) => Ok(items),
            Some(other) => Err(other.fault(format!("`{key}` must be a list"))),
        }
    }

    /// The items of a list of records.
    fn objects(&self, key: &str) -> Result<&[Data], Error> {
        let items = self.items(key)?;
        match items.iter().find(|item| !matches!(item.kind, Kind::Record(_))) {
            Some(other) => Err(other.fault(format!("`{key}` must be a list of objects"))),
            None => Ok(items),
        }
    }
}

impl Json for Data {
    fn member(&self, key: &str) -> Option<&Data> {
        let Kind::Record(members) = &self.kind else { return None };
        members.iter().find(|(name, _)| name.as_str() == key).map(|(_, value)| value)
    }

    fn at(&self, path: &[&str]) -> Option<&Data> {
        path.iter().try_fold(self, |owner, key| owner.member(key))
    }

    fn member_mut(&mut self, key: &str) -> Option<&mut Data> {
        let Kind::Record(members) = &mut self.kind else { return None };
        members.iter_mut().find(|(name, _)| name.as_str() == key).map(|(_, value)| value)
    }

    fn slot(&mut self, key: &str) -> &mut Data {
        if !matches!(self.kind, Kind::Record(_)) {
            self.kind = Kind::Record(Vec::new());
        }
        let Kind::Record(members) = &mut self.kind else { unreachable!("it was just made a record") };
        match members.iter().position(|(name, _)| name.as_str() == key) {
            Some(index) => &mut members[index].1,
            None => &mut members.push_mut((key.into(), Kind::Null.into())).1,
        }
    }

    fn remove(&mut self, key: &str) {
        if let Kind::Record(members) = &mut self.kind {
            members.retain(|(name, _)| name.as_str() != key);
        }
    }

    fn items_mut(&mut self, key: &str) -> &mut Vec<Data> {
        let list = &mut self.slot(key).kind;
        if !matches!(list, Kind::List(_)) {
            *list = Kind::List(Vec::new());
        }
        let Kind::List(items) = list else { unreachable!("it was just made a list") };
        items
    }

    fn fault(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.span)
    }
}

/// Reads an index into `count` things called `what`.
pub(super) fn index(data: &Data, what: &str, count: usize) -> Result<usize, Error> {
    match data.parse()? {
        index if index < count => Ok(index),
        index => Err(data.fault(format!("there is no {what} {index}: the model has {count}"))),
    }
}

pub(super) fn text(text: impl Into<String>) -> Data {
    Kind::Text(text.into()).into()
}

pub(super) fn integer(number: usize) -> Data {
    Kind::Int(number as i128).into()
}
