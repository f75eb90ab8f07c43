//! What can be done in the graph. Each edit keeps the map's transitions leading where they did.

use becs_core::{Handler, Name, Node, Registry, Rule, Scene};

use super::chart::Chart;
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
        let chart = self.chart;
        match edit {
            Edit::Add { parent } => self.insert(Place::Inside(parent), Node::named(&self.free_name("node"))),
            Edit::Rename(node, name) => {
                let old = chart.nodes[node].name.as_deref().filter(|_| node > 0);
                self.rewrite_paths(node, |path| {
                    Some(
                        Vec::from_iter(
                            path.split('/').map(|step| if Some(step) == old { &name } else { step }),
                        )
                        .join("/"),
                    )
                });
                self.written(node).filter(|_| node > 0)?.name = Some(name.into());
                Some(chart.nodes[node].at().clone())
            }
            Edit::Delete(node) => {
                let parent = chart.nodes[node].parent?;
                self.rewrite_paths(node, |_| None);
                self.remove(chart.nodes[node].at());
                Some(chart.nodes[parent].at().clone())
            }
            Edit::Move(node, place @ (Place::Before(other) | Place::After(other) | Place::Inside(other))) => {
                let is_beside_root = other == 0 && place != Place::Inside(0);
                (!chart.subtree(node).contains(&other) && !is_beside_root).then(|| self.shift(node, place))?
            }
            Edit::Connect { from, to } => {
                let name = chart.nodes[to].name.clone().unwrap_or_else(|| self.free_name("node"));
                if chart.nodes[to].name.is_none() {
                    self.written(to)?.name = Some(name.as_str().into());
                }
                // The shortest path that means it.
                let mut paths = chart.lineage(to).filter_map(|node| chart.nodes[node].name.as_ref()).scan(
                    String::new(),
                    |path, name| {
                        *path = if path.is_empty() { name.clone() } else { format!("{name}/{path}") };
                        Some(path.clone())
                    },
                );
                let path = paths.find(|path| chart.resolve(from, path) == Some(to)).unwrap_or(name);
                self.written(from)?.on.push(Handler::after(1.0).to(path.as_str()).into());
                Some(chart.nodes[from].at().clone())
            }
            Edit::Disconnect(arrow) => {
                let (at, place) = &chart.arrows[arrow].written;
                self.node(at)?.on.remove(*place);
                Some(at.clone())
            }
        }
    }

    fn shift(&mut self, node: usize, place: Place) -> Option<Address> {
        let chart = self.chart;
        let parent = match place {
            Place::Inside(other) => Some(other),
            Place::Before(other) | Place::After(other) => chart.nodes[other].parent,
        };
        if parent != chart.nodes[node].parent {
            let is_above = |step: &&str| {
                chart.lineage(node).skip(1).any(|above| chart.nodes[above].name.as_deref() == Some(step))
            };
            self.rewrite_paths(node, |path| {
                Some(Vec::from_iter(path.split('/').skip_while(is_above)).join("/"))
            });
            for above in chart
                .lineage(node)
                .skip(1)
                .filter(|&above| parent.is_none_or(|parent| !chart.subtree(above).contains(&parent)))
            {
                let leads_in = |path: &Name| {
                    chart.resolve(above, path).is_some_and(|initial| chart.subtree(node).contains(&initial))
                };
                if self.library().node(chart.nodes[above].at())?.initial.iter().any(leads_in) {
                    self.written(above)?.initial.clear();
                }
            }
        }
        // It is put in first, while the chart's addresses hold, and then taken out from where that has pushed it.
        let (mut old, moved) = (chart.nodes[node].at().clone(), self.written(node)?.clone());
        let mut new = self.insert(place, moved)?;
        follow(&mut old, &new, 1);
        self.remove(&old);
        follow(&mut new, &old, -1);
        Some(new)
    }

    fn insert(&mut self, place: Place, child: Node) -> Option<Address> {
        let (parent, position, rule) = match place {
            Place::Inside(parent) => {
                (self.chart.nodes[parent].at().clone(), usize::MAX, self.chart.nodes[parent].rule)
            }
            Place::Before(other) | Place::After(other) => {
                let at = self.chart.nodes[other].at();
                (
                    at.ancestor(at.positions.len().checked_sub(1)?),
                    at.positions.last()? + usize::from(place == Place::After(other)),
                    None,
                )
            }
        };
        let node = self.node(&parent)?;
        let rule = node.children().map(|(rule, _)| rule).or(rule).unwrap_or(Rule::States);
        let children =
            address::slots(node).into_iter().find(|slot| slot.0 == rule)?.1.get_or_insert_default();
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

    /// Changes each path that leads to a node or into it. For `None` the path goes, and with it a handler that has no other use.
    fn rewrite_paths(&mut self, target: usize, change: impl Fn(&str) -> Option<String>) {
        let chart = self.chart;
        let mut done = Vec::new();
        for (from, at) in chart
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.parts.iter().map(move |at| (from, at)))
        {
            let keep = |path: &mut Name| {
                let leads_there =
                    chart.resolve(from, path).is_some_and(|node| chart.subtree(target).contains(&node));
                !leads_there || change(path).map(|new| *path = new.into()).is_some()
            };
            let Some(old) = self.library().node(at).filter(|_| !done.contains(&at)) else { continue };
            let (mut initial, mut on) = (old.initial.clone(), old.on.clone());
            initial.retain_mut(keep);
            on.retain_mut(|handler| {
                let was_transition = !handler.to.is_empty();
                handler.to.retain_mut(keep);
                let Handler { done, failed, to, calls, .. } = &mut **handler;
                done.iter_mut().chain(failed).all(keep)
                    && (!was_transition || !to.is_empty() || !calls.is_empty())
            });
            // Only then, since changing a ready-made part gives the scene a copy.
            if (&initial, &on) != (&old.initial, &old.on)
                && let Some(node) = self.node(at)
            {
                (node.initial, node.on) = (initial, on);
            }
            done.push(at);
        }
    }

    fn free_name(&self, stem: &str) -> String {
        let is_free = |name: &String| self.chart.nodes.iter().all(|node| node.name.as_ref() != Some(name));
        (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default()
    }

    fn library(&self) -> Library<'_> {
        Library { scene: self.scene, registry: self.registry }
    }

    fn written(&mut self, node: usize) -> Option<&mut Node> {
        self.node(self.chart.nodes[node].at())
    }

    fn node(&mut self, at: &Address) -> Option<&mut Node> {
        if self.scene.maps.get(&at.map).is_none() {
            let part = self.library().node(&Address::root(&at.map))?.clone();
            self.scene.maps.insert(at.map.as_str(), part);
        }
        at.within(self.scene.maps.get_mut(&at.map)?)
    }
}

/// Keeps an address true after a node was put in at `changed`, or taken out.
fn follow(address: &mut Address, changed: &Address, by: isize) {
    if let Some((&position, above)) = changed.positions.split_last()
        && address.map == changed.map
        && address.positions.starts_with(above)
        && let Some(own) = address.positions.get_mut(above.len()).filter(|own| **own >= position)
    {
        *own = own.saturating_add_signed(by);
    }
}
