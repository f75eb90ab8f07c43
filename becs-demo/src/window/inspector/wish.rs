//! What a panel asks of the inspector. It is granted once the panel has been drawn.

use becs_core::{Entity, Symbol};

pub(super) enum Wish {
    /// An entity or none, and one of its nodes.
    Select(Option<Entity>, Option<Symbol>),
    /// To see the game just after this tick.
    SeeTick(u64),
    /// Of an entity's field, or a resource's.
    LastChange(Option<Entity>, String),
    StopAtEntry(Entity, Symbol),
    /// The panel has changed the world.
    Edited,
    Spawn(String),
    Despawn(Entity),
}
