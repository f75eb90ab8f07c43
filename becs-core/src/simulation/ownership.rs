//! Entities that leave when the node that spawned them exits.

use std::collections::{BTreeMap, BTreeSet};

use hecs::{Entity, World};

use crate::ids::NodeId;

#[derive(Default)]
pub(super) struct Ownership {
    /// Owner, node, and the bits of the owned entity, which unlike an `Entity` have a least value.
    by_owner: BTreeSet<(Entity, NodeId, u64)>,
    by_owned: BTreeMap<Entity, (Entity, NodeId)>,
}

impl Ownership {
    pub fn add(&mut self, owner: Entity, node: NodeId, owned: Entity) {
        self.by_owner.insert((owner, node, owned.to_bits().get()));
        self.by_owned.insert(owned, (owner, node));
    }

    pub fn forget(&mut self, owned: Entity) {
        if let Some((owner, node)) = self.by_owned.remove(&owned) {
            self.by_owner.remove(&(owner, node, owned.to_bits().get()));
        }
    }

    /// Gives up what one node of `owner` owns, or all its nodes.
    pub fn release(&mut self, owner: Entity, node: Option<NodeId>, mut each: impl FnMut(Entity)) {
        let range =
            (owner, node.unwrap_or(NodeId(0)), 0)..=(owner, node.unwrap_or(NodeId(u32::MAX)), u64::MAX);
        while let Some(owned) =
            self.by_owner.range(range.clone()).next().and_then(|&(.., bits)| Entity::from_bits(bits))
        {
            self.forget(owned);
            each(owned);
        }
    }

    /// Gives up every entity that is gone, or whose owner is.
    pub fn release_orphans(&mut self, world: &World, mut each: impl FnMut(Entity)) {
        let is_orphan =
            |&(owned, owner, _): &(Entity, Entity, NodeId)| !world.contains(owned) || !world.contains(owner);
        for (owned, ..) in self.iter().filter(is_orphan).collect::<Vec<_>>() {
            self.forget(owned);
            each(owned);
        }
    }

    /// Each owned entity, with its owner and node.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity, NodeId)> {
        self.by_owned.iter().map(|(&owned, &(owner, node))| (owned, owner, node))
    }
}
