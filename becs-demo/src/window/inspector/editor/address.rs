//! Where a node is written. A running map has its includes merged in, so one of its nodes may come from another.

use becs_core::{Children, Node, Registry, Rule, Scene};

/// A node of a running map: the position of each child on the way down.
pub(in crate::window::inspector) struct LivePath {
    pub map: &'static str,
    pub positions: Vec<usize>,
}

/// A node of a scene's map, or of a registry's part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub map: String,
    pub positions: Vec<usize>,
}

/// The maps that a scene can use: its own, and then the parts.
#[derive(Clone, Copy)]
pub(super) struct Library<'a> {
    pub scene: &'a Scene,
    pub registry: &'a Registry,
}

impl Address {
    pub fn root(map: &str) -> Self {
        Self { map: map.to_owned(), positions: Vec::new() }
    }

    pub fn child(&self, position: usize) -> Self {
        Self { map: self.map.clone(), positions: [&self.positions[..], &[position]].concat() }
    }

    pub fn ancestor(&self, depth: usize) -> Self {
        Self { map: self.map.clone(), positions: self.positions[..depth].to_vec() }
    }

    /// The way down to it from a node that holds it, or is it.
    pub fn below(&self, above: &Self) -> Option<&[usize]> {
        self.positions.strip_prefix(&above.positions[..]).filter(|_| self.map == above.map)
    }

    /// The same node's address after another was put in at `changed`, or taken out.
    pub fn shifted(&self, changed: &Self, by: isize) -> Self {
        let mut address = self.clone();
        if let Some((&position, above)) = changed.positions.split_last()
            && self.map == changed.map
            && self.positions.starts_with(above)
            && let Some(own) = address.positions.get_mut(above.len()).filter(|own| **own >= position)
        {
            *own = own.saturating_add_signed(by);
        }
        address
    }

    pub fn within<'n>(&self, root: &'n mut Node) -> Option<&'n mut Node> {
        self.positions
            .iter()
            .try_fold(root, |node, &position| Some(&mut **children_mut(node)?.get_mut(position)?))
    }
}

impl<'a> Library<'a> {
    pub fn maps(self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let parts = self.registry.parts().filter(move |(name, _)| self.scene.maps.get(name).is_none());
        self.scene.maps.iter().chain(parts).map(|(name, root)| (name.as_str(), root))
    }

    /// The nodes from the root to the address, or as far as there are any.
    pub fn lineage(self, at: &Address) -> Vec<&'a Node> {
        let root = self.maps().find(|(name, _)| *name == at.map).map(|(_, root)| root);
        let mut positions = at.positions.iter();
        std::iter::successors(root, |node| Some(&**node.children()?.1.get(*positions.next()?)?)).collect()
    }

    pub fn locate(self, live: &LivePath) -> Option<Address> {
        live.positions.iter().try_fold(Address::root(live.map), |at, &position| {
            self.merged_children(&at).into_iter().nth(position)
        })
    }

    /// Those of the maps that a node includes come before its own.
    pub fn merged_children(self, at: &Address) -> Vec<Address> {
        let children = |(at, node): (Address, &Node)| {
            (0..node.children().map_or(0, |(_, children)| children.len()))
                .map(move |position| at.child(position))
        };
        self.parts(at).into_iter().flat_map(children).collect()
    }

    /// The roots that are merged into a node, and last the node itself. An edit can have maps include each other, so it stops at a bound.
    pub fn parts(self, at: &Address) -> Vec<(Address, &'a Node)> {
        const MOST_PARTS: usize = 64;
        let (mut parts, mut waiting) = (Vec::new(), vec![at.clone()]);
        while let Some(at) = waiting.pop().filter(|_| parts.len() < MOST_PARTS) {
            let Some(node) = self.node(&at) else { continue };
            waiting.extend(node.include.iter().map(|map| Address::root(map)));
            parts.push((at, node));
        }
        parts.reverse();
        parts
    }

    pub fn node(self, at: &Address) -> Option<&'a Node> {
        self.lineage(at).get(at.positions.len()).copied()
    }
}

/// A node that is just an include is known by the included map's name.
pub(super) fn known_as(node: &Node) -> Option<&str> {
    let only_include = if let [only] = node.include.as_slice() { Some(only) } else { None };
    node.name.as_ref().or(only_include).map(|name| name.as_str())
}

pub(super) fn title(node: &Node, position: usize) -> String {
    known_as(node).map_or_else(|| format!("#{position}"), str::to_owned)
}

pub(super) fn slots(node: &mut Node) -> [(Rule, &mut Option<Children>); 7] {
    [
        (Rule::States, &mut node.states),
        (Rule::Parallel, &mut node.parallel),
        (Rule::Sequence, &mut node.sequence),
        (Rule::Fallback, &mut node.fallback),
        (Rule::Reflexes, &mut node.reflexes),
        (Rule::Utility, &mut node.utility),
        (Rule::Random, &mut node.random),
    ]
}

pub(super) fn children_mut(node: &mut Node) -> Option<&mut Children> {
    slots(node).into_iter().find_map(|(_, slot)| slot.as_mut())
}
