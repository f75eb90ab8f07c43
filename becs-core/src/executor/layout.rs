//! Where each node keeps its words in an entity's record.
//!
//! Nodes that are never active together share words, so a record is as long as its map's heaviest set of
//! active nodes, and a map without state has none.

use crate::ids::{MapId, NodeId, SiteId};
use crate::map::Rule;
use crate::program::{On, Program};
use crate::raw::Words;
use crate::registry::Registry;

/// Positions count from the start of the map's part of the record. Each is meaningful only if the node
/// needs it.
#[derive(Clone, Copy, Default)]
pub struct NodeSlots {
    pub target: u32,
    /// A clock: when it was entered.
    pub entered: u32,
    /// A clock: when it last exited. It outlives the activation, so it is never shared.
    pub rest: u32,
    /// One word for each `changed` handler.
    pub shadows: u32,
}

#[derive(Default)]
pub struct Layout {
    nodes: Vec<NodeSlots>,
    /// By site: where its memory is, and what that starts as.
    memories: Vec<Option<(u32, Words)>>,
    map_words: Vec<u32>,
}

impl Layout {
    pub fn new(program: &Program, registry: &Registry) -> Self {
        let mut layout = Self {
            nodes: vec![NodeSlots::default(); program.nodes.len()],
            memories: vec![None; program.sites.len()],
            map_words: Vec::new(),
        };
        for map in &program.maps {
            let mut rests = 0;
            for node in program.subtree(map.root).filter(|&node| program.node(node).rests()) {
                layout.nodes[node.index()].rest = rests;
                rests += 1;
            }
            let words = layout.place(program, registry, map.root, rests);
            layout.map_words.push(words);
        }
        layout
    }

    /// Lays out a subtree from `next` on, and returns where it ends.
    fn place(&mut self, program: &Program, registry: &Registry, id: NodeId, mut next: u32) -> u32 {
        let node = program.node(id);
        let mut take = |words: u32| {
            next += words;
            next - words
        };
        let slots = &mut self.nodes[id.index()];
        slots.target = take(node.holds_target().into());
        slots.entered = take(node.is_timed().into());
        slots.shadows =
            take(node.handlers.iter().filter(|handler| matches!(handler.on, On::Changed(_))).count() as u32);
        for &site in &node.memories {
            let memory = &registry.function_info(program.site(site).function).signature.memory;
            self.memories[site.index()] =
                memory.as_ref().map(|memory| (take(memory.fresh.len()), memory.fresh.clone()));
        }
        node.children.iter().fold(next, |end, &child| {
            let start = if node.rule == Some(Rule::Parallel) { end } else { next };
            end.max(self.place(program, registry, child, start))
        })
    }

    pub fn node(&self, node: NodeId) -> NodeSlots {
        self.nodes[node.index()]
    }

    pub fn memory(&self, site: SiteId) -> Option<(u32, &Words)> {
        self.memories[site.index()].as_ref().map(|(at, fresh)| (*at, fresh))
    }

    pub fn words(&self, map: MapId) -> u32 {
        self.map_words[map.index()]
    }
}
