//! Relations as they are declared.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use crate::data::is_default;

/// A kind of link from an entity, the member, to another, its owner. A member has one owner in each relation, and an
/// owner any number of members.
///
/// Links are hashed and saved. They are not components, so changing one moves no row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Relation {
    /// What becomes of the members when their owner is despawned.
    #[serde(skip_serializing_if = "is_default")]
    pub on_despawn: OnDespawn,
}

/// What becomes of a [`Relation`]'s members when their owner is despawned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnDespawn {
    /// They live on, with no owner.
    #[default]
    Unlink,
    /// They are despawned too.
    Despawn,
}
