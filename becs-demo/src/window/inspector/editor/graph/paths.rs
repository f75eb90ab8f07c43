//! Keeping the paths in `to`, `done`, `failed` and `initial` leading to the nodes that they did, whatever was done to those.

use std::collections::HashMap;

use becs_core::{Handler, Name, Node};

use super::chart::Chart;
use crate::window::inspector::editor::address::{Address, Library};

/// What one node's paths must become. `None` for one that has to go.
#[derive(Default)]
pub(super) struct NewPaths {
    initial: HashMap<String, Option<String>>,
    in_handlers: HashMap<String, Option<String>>,
}

/// For each node that needs any, by its address after an edit. `follow` gives that for an address from before.
pub(super) fn after_edit<'a>(
    maps: impl Iterator<Item = &'a str>,
    [before, after]: [Library; 2],
    follow: impl Fn(&Address) -> Option<Address>,
) -> HashMap<Address, NewPaths> {
    let mut changes = HashMap::<_, NewPaths>::new();
    for map in maps {
        let [old, new] = [before, after].map(|library| Chart::of(map, library));
        let places =
            HashMap::<_, _>::from_iter((0..new.nodes.len()).map(|node| (identity(&new, node), node)));
        let moved = |node| {
            places.get(&identity(&old, node).iter().map(&follow).collect::<Option<Vec<_>>>()?).copied()
        };
        for (from, now) in (0..old.nodes.len()).filter_map(|from| Some((from, moved(from)?))) {
            let change = |path: &Name, is_initial: bool| {
                let target =
                    moved(old.resolve(from, path)?).filter(|to| !is_initial || new.subtree(now).contains(to));
                let is_right = target.is_some() && new.resolve(now, path) == target;
                (!is_right).then(|| (path.to_string(), target.map(|to| new.path_to(now, to))))
            };
            for (at, node) in old.nodes[from].parts.iter().filter_map(|at| follow(at).zip(before.node(at))) {
                let paths = changes.entry(at).or_default();
                paths.initial.extend(node.initial.iter().filter_map(|path| change(path, true)));
                let in_handlers =
                    node.on.iter().flat_map(|on| on.to.iter().chain(&on.done).chain(&on.failed));
                paths.in_handlers.extend(in_handlers.filter_map(|path| change(path, false)));
            }
        }
    }
    changes.retain(|_, paths| !paths.initial.is_empty() || !paths.in_handlers.is_empty());
    changes
}

/// Where a node is written, and each include on the way to it, since a map can be included twice.
fn identity(chart: &Chart, node: usize) -> Vec<Address> {
    let mut addresses = Vec::from_iter(chart.lineage(node).map(|node| chart.nodes[node].at().clone()));
    addresses.dedup_by(|above, below| above.map == below.map);
    addresses
}

impl NewPaths {
    /// A transition that is left with no destination goes, or its calls might run in every tick.
    pub fn give_to(&self, node: &mut Node) {
        let keep = |paths: &HashMap<String, Option<String>>, path: &mut Name| {
            paths.get(path.as_str()).is_none_or(|new| new.clone().map(|new| *path = new.into()).is_some())
        };
        node.initial.retain_mut(|path| keep(&self.initial, path));
        node.on.retain_mut(|handler| {
            let Handler { done, failed, to, .. } = &mut **handler;
            let was_transition = !to.is_empty();
            to.retain_mut(|path| keep(&self.in_handlers, path));
            done.iter_mut().chain(failed).all(|path| keep(&self.in_handlers, path))
                && !(was_transition && to.is_empty())
        });
    }
}
