//! A scene's own types and constants, as they are written.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use crate::data::{Data, Table, is_default};

/// What a scene adds to the registry's types. Each is given by its members' defaults: a number, `int(..)`,
/// `double(..)`, a bool, a vector, `color(..)`, a name, or `None` for an entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declarations {
    /// Values that expressions can name. Each can use those before it.
    #[serde(skip_serializing_if = "is_default")]
    pub constants: Table<Data>,
    /// Components, each by its members' defaults.
    #[serde(skip_serializing_if = "is_default")]
    pub components: Table<Data>,
    /// Resources, each by its members' defaults.
    #[serde(skip_serializing_if = "is_default")]
    pub resources: Table<Data>,
    /// Events, each by the defaults of its payload's members.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Table<Data>,
}
