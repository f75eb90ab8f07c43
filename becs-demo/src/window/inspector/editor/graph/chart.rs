//! A map with its includes merged in, as the boxes and arrows of a diagram. It need not load.

use std::ops::Range;

use becs_core::{Handler, Node, Rule};

use crate::window::inspector::editor::address::{self, Address, Library};
use crate::window::inspector::style;

const MOST_NODES: usize = 2000;
const DEEPEST: usize = 40;

/// Parents come before their children, and the root is first.
#[derive(Default)]
pub(super) struct Chart {
    pub nodes: Vec<ChartNode>,
    pub arrows: Vec<Arrow>,
}

pub(super) struct ChartNode {
    /// The roots that it includes, and last itself.
    pub parts: Vec<Address>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The first node after its subtree.
    end: usize,
    /// As a trace gives it.
    pub path: String,
    pub name: Option<String>,
    /// The functions that it calls.
    pub about: String,
    pub rule: Option<Rule>,
    /// With `states`: the child in which it starts.
    pub initial: Option<usize>,
}

/// A transition, to one of its destinations.
pub(super) struct Arrow {
    pub from: usize,
    /// `None` if there is no such node.
    pub to: Option<usize>,
    pub label: String,
    /// Its place among the handlers of the merged node.
    pub handler: usize,
    /// Its place in the handler's `to`.
    pub destination: usize,
    /// Where it is written, and its place there.
    pub written: (Address, usize),
}

impl ChartNode {
    pub fn at(&self) -> &Address {
        &self.parts[self.parts.len() - 1]
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or_else(|| self.path.rsplit('/').next().unwrap_or_default())
    }

    /// Whether its children are drawn inside it. Otherwise they hang beside it, as a tree.
    pub fn is_box(&self) -> bool {
        matches!(self.rule, Some(Rule::States | Rule::Parallel)) && !self.children.is_empty()
    }
}

impl Chart {
    pub fn of(map: &str, library: Library) -> Self {
        let mut chart = Self::default();
        chart.add(&Address::root(map), None, Some(map), library);
        for from in 0..chart.nodes.len() {
            let parts = library.parts(chart.nodes[from].at());
            let initial = parts.iter().rev().find_map(|(_, node)| chart.resolve(from, node.initial.first()?));
            let node = &chart.nodes[from];
            let child =
                node.children.iter().rfind(|&&child| Some(child) <= initial).or(node.children.first());
            chart.nodes[from].initial = child.copied().filter(|_| node.rule == Some(Rule::States));

            let handlers = parts.iter().flat_map(|(at, node)| {
                node.on.iter().enumerate().map(move |(place, handler)| ((at.clone(), place), handler))
            });
            for (handler, (written, on)) in handlers.enumerate() {
                let arrows = on.to.iter().enumerate().map(|(destination, to)| Arrow {
                    destination,
                    from,
                    to: chart.resolve(from, to),
                    label: label(on),
                    handler,
                    written: written.clone(),
                });
                let arrows = Vec::from_iter(arrows);
                chart.arrows.extend(arrows);
            }
        }
        chart
    }

    fn add(&mut self, at: &Address, parent: Option<usize>, name: Option<&str>, library: Library) {
        let (parts, index) = (library.parts(at), self.nodes.len());
        if parts.is_empty()
            || index == MOST_NODES
            || parent.is_some_and(|parent| self.lineage(parent).count() == DEEPEST)
        {
            return;
        }
        let path = parent.map_or(name.unwrap_or_default().to_owned(), |parent| {
            let ChartNode { path, children, .. } = &self.nodes[parent];
            format!("{path}/{}", name.map_or_else(|| format!("#{}", children.len()), str::to_owned))
        });
        let mut functions = Vec::from_iter(
            parts.iter().flat_map(|(_, node)| style::own_calls(node)).map(|call| call.function.as_str()),
        );
        functions.dedup();
        self.nodes.push(ChartNode {
            about: functions.join(", "),
            rule: parts.iter().find_map(|(_, node)| Some(node.children()?.0)),
            parts: parts.into_iter().map(|(at, _)| at).collect(),
            parent,
            children: Vec::new(),
            end: index + 1,
            path,
            name: name.map(str::to_owned),
            initial: None,
        });
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(index));
        for child in library.merged_children(at) {
            self.add(
                &child,
                Some(index),
                library.node(&child).and_then(|node: &Node| address::known_as(node)),
                library,
            );
        }
        self.nodes[index].end = self.nodes.len();
    }

    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.nodes[node].end
    }

    /// From a node up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The node that `path` means when it is written in `from`. As in the loader, the search starts below that and widens,
    /// and of several nodes only the searched one's own child counts.
    pub fn resolve(&self, from: usize, path: &str) -> Option<usize> {
        let is_meant = |&node: &usize| {
            let mut names = self.names(node);
            self.nodes[node].name.is_some() && path.rsplit('/').all(|step| names.next() == Some(step))
        };
        let matches = |scope| {
            (scope, Vec::from_iter(self.subtree(scope).skip(usize::from(scope > 0)).filter(is_meant)))
        };
        let (scope, nodes) = self.lineage(from).map(matches).find(|(_, nodes)| !nodes.is_empty())?;
        nodes.iter().copied().find(|&node| nodes.len() == 1 || self.nodes[node].parent == Some(scope))
    }

    /// The shortest path that means `to` when it is written in `from`, or else the longest.
    pub fn path_to(&self, from: usize, to: usize) -> String {
        let mut path = String::new();
        for name in self.names(to) {
            path = if path.is_empty() { name.to_owned() } else { format!("{name}/{path}") };
            if self.resolve(from, &path) == Some(to) {
                break;
            }
        }
        path
    }

    fn names(&self, node: usize) -> impl Iterator<Item = &str> {
        self.lineage(node).filter_map(|node| self.nodes[node].name.as_deref())
    }

    pub fn find(&self, at: &Address) -> Option<usize> {
        self.nodes
            .iter()
            .position(|node| node.at() == at)
            .or_else(|| self.nodes.iter().position(|node| node.parts.contains(at)))
    }
}

/// Its trigger and its condition.
fn label(handler: &Handler) -> String {
    let mut handler = handler.clone();
    handler.calls.clear();
    handler.to_string()
}
