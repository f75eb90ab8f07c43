//! Patches as they are written.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use crate::data::{Data, Names, Table, is_default};
use crate::model::map::{Children, Node, Overrides};

/// Changes to what other files define. Each name in it must match something.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Patch {
    /// Changes to maps, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Table<MapPatch>,
    /// Changes to prefabs, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub prefabs: Table<PrefabPatch>,
    /// Members of resources, which replace the scene's.
    #[serde(skip_serializing_if = "is_default")]
    pub resources: Table<Data>,
}

/// Changes to one map, made in this order. Nodes go by their name or the end of their path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MapPatch {
    /// Nodes to take out.
    #[serde(skip_serializing_if = "is_default")]
    pub remove: Names,
    /// What to put in a node's place. It keeps the name unless it has its own.
    #[serde(skip_serializing_if = "is_default")]
    pub replace: Table<Node>,
    /// What to merge into a node: calls, handlers and children come after the node's own, and settings win.
    #[serde(skip_serializing_if = "is_default")]
    pub merge: Table<Node>,
    /// Siblings to put before a node.
    #[serde(skip_serializing_if = "is_default")]
    pub before: Table<Children>,
    /// Argument changes.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Overrides,
}

/// Changes to one prefab, made in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PrefabPatch {
    /// Components to take out, with the `set` of their fields.
    #[serde(skip_serializing_if = "is_default")]
    pub remove_components: Names,
    /// Maps to take out.
    #[serde(skip_serializing_if = "is_default")]
    pub remove_maps: Names,
    /// Components to add. Of one that is there, only the written members change.
    #[serde(skip_serializing_if = "is_default")]
    pub components: Table<Data>,
    /// Values for fields, worked out for each spawn.
    #[serde(skip_serializing_if = "is_default")]
    pub set: Table<Data>,
    /// Maps to add.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Names,
    /// Argument changes for its maps.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Overrides,
}
