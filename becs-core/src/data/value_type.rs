//! Reading and writing a type that is known only at run time.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::RefCell;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::erased::{DynDeserializer, DynVisitor, KeyList, Offer, Request, Seed, Supplier};
use super::{Data, Kind, Located, scope};
use crate::base::error::Error;
use crate::base::text::Notation;

/// A value of any type that threads can share.
pub(crate) type Erased = Box<dyn Any + Send + Sync>;

pub(super) type ReadFn<T> = fn(DynDeserializer<'_>) -> Result<T, Error>;

/// A type's serde, as two functions. All that is built on them is compiled once, and not for each type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueType {
    pub id: TypeId,
    #[cfg(feature = "formats")]
    pub name: fn() -> &'static str,
    read: ReadFn<Erased>,
    write: fn(&dyn Any) -> Result<Data, Error>,
}

impl ValueType {
    pub const fn of<T: Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
        // Functions, since a closure that becomes a pointer is optimised twice.
        fn read<T: DeserializeOwned + Send + Sync + 'static>(
            input: DynDeserializer<'_>,
        ) -> Result<Erased, Error> {
            match T::deserialize(input) {
                Ok(value) => Ok(Box::new(value)),
                Err(error) => Err(error),
            }
        }

        fn write<T: Serialize + 'static>(value: &dyn Any) -> Result<Data, Error> {
            Data::of(typed::<T>(value))
        }

        Self {
            id: TypeId::of::<T>(),
            #[cfg(feature = "formats")]
            name: std::any::type_name::<T>,
            read: read::<T>,
            write: write::<T>,
        }
    }

    #[cfg(feature = "formats")]
    pub(super) fn read(self, deserializer: DynDeserializer<'_>) -> Result<Erased, Error> {
        (self.read)(deserializer)
    }

    pub fn write(self, value: &dyn Any) -> Result<Data, Error> {
        (self.write)(value)
    }

    pub fn parse(self, data: &Data) -> Result<Erased, Error> {
        self.up_to_date(data)?.parse_with(self.read)
    }

    /// Like [`parse`](Self::parse), but a value without a key is that of a struct's first member.
    pub fn parse_args(self, data: &Data) -> Result<Erased, Error> {
        with_first_key(self.read, &*self.up_to_date(data)?).parse_with(self.read)
    }

    /// The keys of a struct, aliases included; empty for any other type.
    pub fn keys(self) -> KeyList {
        as_struct(self.read).map_or(&[], |(_, keys)| keys)
    }

    /// Whether a save is being loaded that has it at another version.
    pub fn is_outdated(self) -> bool {
        cfg_select! { feature = "formats" => super::migration::is_outdated((self.name)()), _ => false, }
    }

    fn up_to_date(self, data: &Data) -> Result<Cow<'_, Data>, Error> {
        #[cfg(feature = "formats")]
        if let Some(present) = super::migration::migrate_text((self.name)(), data)? {
            return Ok(Cow::Owned(present));
        }
        Ok(Cow::Borrowed(data))
    }
}

/// What serde calls a type, if it is a struct or an enum.
#[cfg(feature = "formats")]
pub(crate) fn serde_name<T: DeserializeOwned>() -> Option<&'static str> {
    requests(|input| T::deserialize(input)).first()?.type_name()
}

/// `None` unless it is a struct with named members, none of them flattened, or a newtype of one.
fn as_struct<T>(read: ReadFn<T>) -> Option<(&'static str, KeyList)> {
    match requests(read).pop()? {
        Request::Struct(name, keys) => Some((name, keys)),
        _ => None,
    }
}

/// The newtypes that a type asks for, and then what it wants in them.
fn requests<T>(read: ReadFn<T>) -> Vec<Request> {
    let listener = Listener::default();
    // It always fails: no value is on offer.
    _ = read(DynDeserializer(&listener));
    listener.0.into_inner()
}

/// Spells out the key that an argument leaves off: `0.2` becomes `(seconds: 0.2)`.
pub(super) fn with_first_key<T>(read: ReadFn<T>, data: &Data) -> Cow<'_, Data> {
    let Some((name, keys @ [first, ..])) = as_struct(read) else { return Cow::Borrowed(data) };
    let keyed = || {
        let key = Located::placed((*first).to_owned(), data.span.clone());
        Data { kind: Kind::Record(vec![(key, data.clone())]), span: data.span.written_as(Notation::Plain) }
    };
    match (&data.kind, data.tag()) {
        (_, Some((tag, _))) if tag.value == name => Cow::Borrowed(data),
        // JSON spells `f(random(0, 1))` as if `random` were a key of `f`, and so does RON made from it.
        (Kind::Record(_), Some((tag, _))) if !keys.contains(&tag.as_str()) => Some(keyed())
            .filter(|keyed| scope::on_trial(|| keyed.parse_with(read).is_ok()))
            .map_or(Cow::Borrowed(data), Cow::Owned),
        (Kind::Record(_), _) => Cow::Borrowed(data),
        _ => Cow::Owned(keyed()),
    }
}

/// A value whose type is known to be `T`.
pub(crate) fn typed<T: Any>(value: &dyn Any) -> &T {
    match value.downcast_ref() {
        Some(value) => value,
        None => wrong_type(),
    }
}

/// As [`typed`], by value.
pub(crate) fn unboxed<T: Any>(value: Box<dyn Any>) -> T {
    match value.downcast() {
        Ok(value) => *value,
        Err(_) => wrong_type(),
    }
}

#[cold]
#[inline(never)]
fn wrong_type() -> ! {
    panic!("a value is used with its own type's functions")
}

/// Notes what a type asks for.
#[derive(Default)]
struct Listener(RefCell<Vec<Request>>);

impl Supplier for Listener {
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result<(), Error> {
        self.0.borrow_mut().push(request);
        match request {
            Request::Newtype(_) => visitor.visit(Offer::Newtype(self)),
            _ => Err(Error::new("")),
        }
    }

    fn feed(&self, seed: Seed<'_>) -> Result<(), Error> {
        seed(DynDeserializer(self))
    }
}
