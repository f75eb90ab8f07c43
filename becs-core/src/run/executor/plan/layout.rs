//! Where each node keeps what in its map's part of a record.
//!
//! | Bytes | Hold |
//! |---|---|
//! | header | the map, and the root's slot |
//! | slots | one for each region: which node is active there, and how it stands |
//! | statuses | one for each call that is waited on |
//! | histories | for each node that remembers, a bit for each node below it |
//! | cells | targets, clocks, words, and memory |
//!
//! Nodes that are never active together share their slot, statuses and cells. All is zero before the first entry.

use super::{Plan, overlay_children};
use crate::base::ids::NodeId;
use crate::behavior::registry::Registry;
use crate::load::{NodeDef, Program};
use crate::storage::Words;

const HEADER_BYTES: u32 = 4;

#[derive(Clone, Copy)]
pub struct MapLayout {
    /// Where the cells start. The bytes before them are the same for all entities in one configuration.
    pub cells: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub at: u32,
    pub width: Width,
}

#[derive(Clone, Copy, Default)]
pub enum Width {
    /// The root's, in the header.
    #[default]
    Header,
    One,
    Two,
    Four,
}

/// Positions count bytes from the start of the map's part. Each is meaningful only if the node needs it.
#[derive(Clone, Copy, Default)]
pub struct NodeLayout {
    pub slot: Slot,
    /// Tells it from the other nodes that use its slot. Siblings that share one have consecutive codes, and 0 is none.
    pub code: u32,
    pub history: u32,
    pub target: u32,
    /// A clock: when it was entered.
    pub entered: u32,
    /// A clock: when it last exited. It outlives the activation, so it is never shared.
    pub rest: u32,
    /// The first of its [words](crate::load::NodeDef::words).
    pub words: u32,
    /// Where those end. They follow `target` and `entered`.
    pub words_end: u32,
}

impl NodeLayout {
    /// Where the node keeps its word of this index.
    pub fn word(&self, node: &NodeDef, index: usize) -> u32 {
        self.words
            + Words::bytes_in(node.words().take_while(|&(other, _)| other < index).count() as u32) as u32
    }
}

impl Plan {
    pub(super) fn lay_out(&mut self, program: &Program, registry: &Registry, root: NodeId) {
        let (mut regions, mut next) = (Vec::new(), HEADER_BYTES);
        self.nodes[root.index()].layout.code = 1;
        find_regions(program, root, 0, &mut regions);
        for nodes in regions {
            let (width, bytes) = match nodes.len() {
                ..16 => (Width::One, 1),
                16..4096 => (Width::Two, 2),
                _ => (Width::Four, 4),
            };
            let slot = Slot { at: take(&mut next, bytes), width };
            for (code, node) in (1..).zip(nodes) {
                self.nodes[node.index()].layout = NodeLayout { slot, code, ..NodeLayout::default() };
            }
        }
        next = self.place_statuses(program, root, next);
        for id in program.subtree(root).filter(|&id| program.node(id).remembers.is_some()) {
            let below = program.node(id).end.0 - id.0 - 1;
            self.nodes[id.index()].layout.history = take(&mut next, below.div_ceil(8));
        }
        let cells = next;
        for id in program.subtree(root).filter(|&id| program.node(id).rests()) {
            self.nodes[id.index()].layout.rest = take(&mut next, 8);
        }
        let size = self.place_cells(program, registry, root, next);
        self.layouts.push(MapLayout { cells, size });
    }

    fn place_statuses(&mut self, program: &Program, id: NodeId, mut next: u32) -> u32 {
        for site in &program.node(id).waits {
            self.sites[site.index()].status = Some(take(&mut next, 1));
        }
        overlay_children(program.node(id), next, |child, start| self.place_statuses(program, child, start))
    }

    fn place_cells(&mut self, program: &Program, registry: &Registry, id: NodeId, mut next: u32) -> u32 {
        let (node, layout) = (program.node(id), &mut self.nodes[id.index()].layout);
        let mut take_words = |words: u32| take(&mut next, Words::bytes_in(words) as u32);

        layout.target = take_words(node.holds_target().into());
        layout.entered = take_words(node.is_timed().into());
        layout.words = take_words(node.words().count() as u32);
        layout.words_end = take_words(0);
        for &site in &node.memories {
            let memory = &registry.function_info(program.site(site).function).signature.memory;
            self.sites[site.index()].memory = memory.as_ref().map(|memory| {
                (
                    take_words(memory.fresh.value_size().div_ceil(Words::bytes_in(1)) as u32),
                    memory.fresh.clone(),
                )
            });
        }
        overlay_children(node, next, |child, start| self.place_cells(program, registry, child, start))
    }
}

fn take(next: &mut u32, bytes: u32) -> u32 {
    std::mem::replace(next, next.checked_add(bytes).expect("a map's state fits in 4 GiB"))
}

/// Lists the nodes below `id` by the slot that they share, using slots from `first` on. Returns the slot after its
/// last.
fn find_regions(program: &Program, id: NodeId, first: u32, regions: &mut Vec<Vec<NodeId>>) -> u32 {
    overlay_children(program.node(id), first, |child, slot| {
        regions.resize_with(regions.len().max(slot as usize + 1), Vec::new);
        regions[slot as usize].push(child);
        find_regions(program, child, slot + 1, regions)
    })
}
