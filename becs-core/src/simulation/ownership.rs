//! Entities that leave when the node that spawned them exits.
//!
//! What one node of one entity owns is a linked list threaded through a hash map. Unlike a tree or a vector
//! for each owner, that allocates nothing while spawns and despawns are in balance.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasherDefault, DefaultHasher};

use hecs::{Entity, World};

use crate::base::ids::NodeId;

/// Without a random seed, so that it grows alike in every run.
type Map<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

#[derive(Default)]
pub(super) struct Ownership {
    links: Map<Entity, Link>,
    firsts: Map<(Entity, NodeId), Entity>,
    /// The nodes that have ever owned anything.
    nodes: BTreeSet<NodeId>,
    released: Vec<(NodeId, Entity)>,
}

#[derive(Clone, Copy)]
struct Link {
    owner: Entity,
    node: NodeId,
    previous: Option<Entity>,
    next: Option<Entity>,
}

impl Ownership {
    pub fn add(&mut self, owner: Entity, node: NodeId, owned: Entity) {
        self.forget(owned);
        let next = self.firsts.insert((owner, node), owned);
        if let Some(next) = self.link(next) {
            next.previous = Some(owned);
        }
        self.links.insert(owned, Link { owner, node, previous: None, next });
        self.nodes.insert(node);
    }

    pub fn forget(&mut self, owned: Entity) {
        let Some(&Link { owner, node, previous, next }) = self.links.get(&owned) else { return };
        self.links.remove(&owned);
        if let Some(next) = self.link(next) {
            next.previous = previous;
        }
        match (self.link(previous), next) {
            (Some(previous), _) => previous.next = next,
            (None, Some(next)) => _ = self.firsts.insert((owner, node), next),
            (None, None) => _ = self.firsts.remove(&(owner, node)),
        }
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.links.clone_from(&source.links);
        self.firsts.clone_from(&source.firsts);
        if self.nodes != source.nodes {
            self.nodes.clone_from(&source.nodes);
        }
    }

    fn link(&mut self, owned: Option<Entity>) -> Option<&mut Link> {
        self.links.get_mut(&owned?)
    }

    /// Gives up what one node of `owner` owns, or all its nodes, in an order that does not depend on the
    /// order of adding.
    #[inline]
    pub fn release(&mut self, owner: Entity, node: Option<NodeId>, each: impl FnMut(Entity)) {
        if self.firsts.is_empty() {
            return;
        }
        for &node in self.nodes.range(node.unwrap_or(NodeId(0))..=node.unwrap_or(NodeId(u32::MAX))) {
            let mut next = self.firsts.remove(&(owner, node));
            while let Some(owned) = next {
                self.released.push((node, owned));
                next = self.links.remove(&owned).and_then(|link| link.next);
            }
        }
        self.released.sort_unstable();
        self.released.drain(..).map(|(_, owned)| owned).for_each(each);
    }

    /// Gives up every entity that is gone, or whose owner is.
    pub fn release_orphans(&mut self, world: &World, mut each: impl FnMut(Entity)) {
        let links = self.links.iter();
        let orphans = links.filter(|&(&owned, link)| !world.contains(owned) || !world.contains(link.owner));
        let mut orphans: Vec<_> = orphans.map(|(&owned, _)| owned).collect();
        orphans.sort_unstable();
        for owned in orphans {
            self.forget(owned);
            each(owned);
        }
    }

    /// Each owned entity in order, with its owner and node.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity, NodeId)> {
        let mut all: Vec<_> =
            self.links.iter().map(|(&owned, link)| (owned, link.owner, link.node)).collect();
        all.sort_unstable();
        all.into_iter()
    }
}
