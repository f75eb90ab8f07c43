//! What can be done in the graph. Each edit keeps the map's transitions leading where they did.

use becs_core::{Handler, Node, Registry, Rule, Scene};

use super::chart::{Arrow, Chart};
use super::paths;
use crate::window::inspector::editor::address::{self, Address, Library};

/// Nodes and arrows are given by their places in the chart.
pub(super) enum Edit {
    Add { parent: usize },
    Rename(usize, String),
    Delete(usize),
    Move(usize, Place),
    Connect { from: usize, to: usize },
    Disconnect(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Before(usize),
    After(usize),
    Inside(usize),
}

pub(super) struct Editing<'a> {
    pub scene: &'a mut Scene,
    pub registry: &'a Registry,
    /// Of the scene as it was before the edit.
    pub chart: &'a Chart,
}

impl Editing<'_> {
    /// Returns the node to show afterwards. A root has its map's name and place, so it can only be added to.
    pub fn make(&mut self, edit: Edit) -> Option<Address> {
        let (chart, before) = (self.chart, self.scene.clone());
        let at = |node: usize| chart.nodes[node].at();
        match edit {
            Edit::Add { parent } => self.insert(at(parent), usize::MAX, Node::named(&self.free_name())),
            Edit::Rename(node, name) => {
                self.node(at(node)).filter(|_| node > 0)?.name = Some(name.into());
                self.keep_paths(&before, |address| Some(address.clone()));
                Some(at(node).clone())
            }
            Edit::Delete(node) => {
                let parent = chart.nodes[node].parent?;
                self.remove(at(node));
                self.keep_paths(&before, |address| {
                    address.below(at(node)).is_none().then(|| address.shifted(at(node), -1))
                });
                Some(at(parent).clone())
            }
            Edit::Move(node, place) => {
                // It is put in first, while the chart's addresses hold, and then taken out from where that has pushed it.
                let (parent, position) = destination(chart, node, place).ok()?;
                let moved = self.node(at(node))?.clone();
                let inserted = self.insert(&parent, position, moved)?;
                let removed = at(node).shifted(&inserted, 1);
                self.remove(&removed);
                let new = inserted.shifted(&removed, -1);
                self.keep_paths(&before, |address| match address.below(at(node)) {
                    Some(rest) => {
                        Some(rest.iter().fold(new.clone(), |above, &position| above.child(position)))
                    }
                    None => Some(address.shifted(&inserted, 1).shifted(&removed, -1)),
                });
                Some(new)
            }
            Edit::Connect { from, to } => {
                let path =
                    if chart.nodes[to].name.is_some() { chart.path_to(from, to) } else { self.free_name() };
                if chart.nodes[to].name.is_none() {
                    self.node(at(to))?.name = Some(path.as_str().into());
                }
                self.node(at(from))?.on.push(Handler::after(1.0).to(path.as_str()).into());
                Some(at(from).clone())
            }
            Edit::Disconnect(arrow) => {
                let Arrow { written: (at, place), destination, .. } = &chart.arrows[arrow];
                let handlers = &mut self.node(at)?.on;
                handlers[*place].to.remove(*destination);
                if handlers[*place].to.is_empty() {
                    handlers.remove(*place);
                }
                Some(at.clone())
            }
        }
    }

    fn insert(&mut self, parent: &Address, position: usize, child: Node) -> Option<Address> {
        let rule = self.library().parts(parent).iter().find_map(|(_, node)| Some(node.children()?.0));
        let slot = address::slots(self.node(parent)?)
            .into_iter()
            .find(|slot| slot.0 == rule.unwrap_or(Rule::States))?;
        let children = slot.1.get_or_insert_default();
        let position = position.min(children.len());
        children.insert(position, child.into());
        Some(parent.child(position))
    }

    /// A rule goes with its last child.
    fn remove(&mut self, at: &Address) -> Option<()> {
        let (&position, above) = at.positions.split_last()?;
        let (_, slot) = address::slots(self.node(&at.ancestor(above.len()))?)
            .into_iter()
            .find(|slot| slot.1.is_some())?;
        slot.as_mut()?.remove(position);
        slot.take_if(|children| children.is_empty());
        Some(())
    }

    /// In every map, since others may include this one. `follow` gives a node's address now for the one that it had.
    fn keep_paths(&mut self, before: &Scene, follow: impl Fn(&Address) -> Option<Address>) {
        let libraries = [Library { scene: before, registry: self.registry }, self.library()];
        let maps = self.scene.maps.iter().map(|(name, _)| name.as_str());
        for (at, paths) in paths::after_edit(maps, libraries, follow) {
            self.node(&at).into_iter().for_each(|node| paths.give_to(node));
        }
    }

    fn free_name(&self) -> String {
        let is_free = |name: &String| self.chart.nodes.iter().all(|node| node.name.as_ref() != Some(name));
        (1..).map(|number| format!("node {number}")).find(is_free).unwrap_or_default()
    }

    fn library(&self) -> Library<'_> {
        Library { scene: self.scene, registry: self.registry }
    }

    fn node(&mut self, at: &Address) -> Option<&mut Node> {
        if self.scene.maps.get(&at.map).is_none() {
            let part = self.library().node(&Address::root(&at.map))?.clone();
            self.scene.maps.insert(at.map.as_str(), part);
        }
        at.within(self.scene.maps.get_mut(&at.map)?)
    }
}

/// The parent and the position that a node would be moved to, or why it cannot be.
pub(super) fn destination(chart: &Chart, node: usize, place: Place) -> Result<(Address, usize), String> {
    let at = chart.nodes[node].at();
    let found = match place {
        Place::Inside(other) => chart.nodes[other]
            .parts
            .iter()
            .rfind(|part| part.map == at.map)
            .map(|part| (part.clone(), usize::MAX)),
        Place::Before(other) | Place::After(other) => {
            let beside = chart.nodes[other].at();
            let (&position, above) = beside.positions.split_last().ok_or("A map has only one root.")?;
            let position = position + usize::from(place == Place::After(other));
            (beside.map == at.map).then(|| (beside.ancestor(above.len()), position))
        }
    };
    match found {
        Some((parent, _)) if parent.below(at).is_some() => Err("A node cannot go into itself.".to_owned()),
        // It would be added to all that include one map, or taken from them.
        None => Err(format!("This node is written in the map `{}`, and can only move within that.", at.map)),
        Some(found) => Ok(found),
    }
}
