//! Names inside arguments, checked when they are loaded.

use serde::{Deserialize, Deserializer, Serialize};

use super::Value;
use crate::base::symbol::Symbol;
use crate::behavior::link::{self, NameKind};
use crate::data::{Handle, scope};
use crate::storage::FieldKind;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident => $kind:ident, $handle:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[serde(transparent)]
        pub struct $name(Symbol);

        impl $name {
            /// The handle for a name, for a default or for the builder.
            ///
            /// Inside a function this is slow and unchecked, as is `into`. Take the handle from the arguments.
            pub fn new(name: &str) -> Self {
                Self(Symbol::new(name))
            }

            /// The name.
            #[inline]
            pub fn symbol(self) -> Symbol {
                self.0
            }
        }

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self::new(name)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Handle::$handle.announce();
                let name = String::deserialize(deserializer)?;
                link::mention(NameKind::$kind, &name).map(|()| Self::new(&name)).map_err(scope::raise)
            }
        }
    )*};
}

handles! {
    /// A prefab of the scene.
    PrefabName => Prefab, Prefab;
    /// A map of the scene.
    MapName => Map, Map;
    /// A node, by its name or by the end of its path, as in `alive/chase`. A map's root has the map's name.
    NodeName => Node, Node;
    /// The `group` of some of the scene's maps.
    GroupName => Group, Group;
    /// One of the scene's `relations`.
    RelationName => Relation, Relation;
    /// A field of an entity that is about to be spawned.
    SpawnField => Field, SpawnField;
}

impl SpawnField {
    /// The field's kind, while its scene is being loaded: for checking arguments against it.
    pub fn kind(self) -> Option<FieldKind> {
        link::spawn_field(self.0).map(|field| field.kind)
    }

    /// As [`Field::check`](crate::Field::check), while its scene is being loaded.
    pub fn check(self, value: &Value) -> Result<(), String> {
        link::spawn_field(self.0).map_or(Ok(()), |field| value.fit(self.0, field))
    }
}

/// A registered component, to ask [`Values::has`](crate::Values::has) about or to remove.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(transparent)]
pub struct ComponentName {
    name: Symbol,
    #[serde(skip)]
    pub(crate) slot: usize,
}

impl ComponentName {
    /// The handle for a name, for a default or for the builder.
    pub fn new(name: &str) -> Self {
        Self {
            name: Symbol::new(name),
            slot: scope::in_default(link::component(name)).unwrap_or(link::UNBOUND),
        }
    }

    /// The name.
    pub fn symbol(self) -> Symbol {
        self.name
    }
}

impl From<&str> for ComponentName {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl<'de> Deserialize<'de> for ComponentName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Component.announce();
        let name = String::deserialize(deserializer)?;
        Ok(Self { slot: link::component(&name).map_err(scope::raise)?, name: Symbol::new(&name) })
    }
}

impl PrefabName {
    pub(crate) fn of(name: Symbol) -> Self {
        Self(name)
    }
}

impl RelationName {
    pub(crate) fn of(name: Symbol) -> Self {
        Self(name)
    }
}
