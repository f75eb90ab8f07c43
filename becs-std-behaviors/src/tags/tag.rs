//! A tag, and the ways in which an argument can name one.

use std::fmt;
use std::ops::Deref;

use becs_core::{Fields, Symbol, TagUse};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A name for a kind of actor, tile or item.
///
/// Where a file names one, loading takes it that something can come to carry it. An argument that only looks for
/// a tag is a [`TestedTag`] or a [`SensedTag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Fields)]
#[serde(transparent)]
pub struct Tag(Symbol);

impl Tag {
    /// The tag of this name.
    pub fn new(name: &str) -> Self {
        Self(Symbol::new(name))
    }

    /// Its name.
    #[inline]
    pub fn symbol(self) -> Symbol {
        self.0
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D, how: TagUse) -> Result<Self, D::Error> {
        let name = Symbol::deserialize(deserializer)?;
        if name.as_str().is_empty() {
            return Err(de::Error::custom("a tag cannot be empty"));
        }
        how.note(name);
        Ok(Self(name))
    }
}

impl From<&str> for Tag {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<Symbol> for Tag {
    fn from(name: Symbol) -> Self {
        Self(name)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Tag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, TagUse::Granted)
    }
}

macro_rules! uses {
    ($($(#[$doc:meta])* $name:ident => $how:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[serde(transparent)]
        pub struct $name(Tag);

        impl $name {
            /// The handle for a name, for a default or for the builder.
            pub fn new(name: &str) -> Self {
                let tag = Tag::new(name);
                TagUse::$how.note(tag.0);
                Self(tag)
            }
        }

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self::new(name)
            }
        }

        impl Deref for $name {
            type Target = Tag;

            #[inline]
            fn deref(&self) -> &Tag {
                &self.0
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Tag::read(deserializer, TagUse::$how).map(Self)
            }
        }
    )*};
}

uses! {
    /// A tag to ask about or to take away, as an argument. Loading warns if nothing can carry it.
    TestedTag => Tested;
    /// A tag to search for, as an argument. Loading warns if nothing can carry it, and has the
    /// [`SpatialIndex`](crate::SpatialIndex) cover it.
    SensedTag => Sensed;
}
