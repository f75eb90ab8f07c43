//! Changes to the world's structure, as they wait for `commit`.

use hecs::{Entity, EntityRef, World};
use serde::{Deserialize, Serialize};

use super::InsertId;
use crate::base::ids::{NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::storage::Datum;

/// What can be done to a node or a map from outside. It takes effect at the start of the next `decide`.
// Saves hold it, so new variants go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// Freezes an active node and those below it. Pauses nest, and are forgotten when the node exits.
    Pause,
    /// Takes back one `Pause`.
    Resume,
    /// Exits an active node and enters it again, with the same target.
    Restart,
    /// Exits the node and keeps it from being entered. Each use needs its own `SwitchOn`.
    SwitchOff,
    /// Takes back one `SwitchOff`.
    SwitchOn,
}

/// A change, and the entity that asked for it. The host's come first.
#[derive(Clone, Copy)]
pub struct Command {
    pub source: Option<Entity>,
    pub kind: CommandKind,
}

#[derive(Clone, Copy)]
pub enum CommandKind {
    Spawn(Symbol),
    /// These five apply to the last `Spawn`.
    SetOnSpawn(Symbol, Datum),
    AddToSpawn(InsertId),
    OwnSpawn(NodeId),
    /// Makes it a member of this owner.
    RelateSpawn(Symbol, Entity),
    /// Writes it in the field that a call's argument names: by the call, the slot, and whose field it is.
    StoreSpawn(SiteId, usize, Entity),
    /// Gives a member an owner, or none.
    Relate(Symbol, Entity, Option<Entity>),
    /// The source's node has exited, so what it owns must go.
    Release(NodeId),
    Despawn(Entity),
    Insert(Entity, InsertId),
    Remove(Entity, fn(&mut World, Entity)),
    RemoveNamed(Entity, Symbol),
    Edit(Entity, fn(EntityRef<'_>, Datum), Datum),
    AddMap(Entity, Symbol),
    RemoveMap(Entity, Symbol),
    Control(Entity, Control, Symbol),
    PauseGroup(Symbol, bool),
}
