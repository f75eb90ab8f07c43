//! A quick checksum of entities' records.
//!
//! The bytes before a part's cells are the same for equal states, and are summed as they are. A cell counts only while
//! its node is active, since it otherwise holds whatever was left there. Each region's slot says which cells those are.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::digest::{Digest, GOLDEN};
use crate::base::ids::{FunctionId, MapId, SiteId};
use crate::behavior::call::MemorySummer;
use crate::behavior::registry::Registry;
use crate::load::MapDef;
use crate::run::engine::NEVER;
use crate::run::executor::map_state::{Extra, ExtraKind, Header, MapState, SlotValue};
use crate::run::executor::node_states::{NodeStateRef, NodeStates};
use crate::run::executor::plan::{MapLayout, NodeLayout, NodePlan, PlannedProgram, Slot};
use crate::storage::{Bytes, PackedColumn, ReadOnly};

pub struct RecordSummer {
    /// By map.
    maps: Vec<MapCells>,
    /// By function that has memory.
    memories: Vec<Option<GatheredMemory>>,
    /// The functions that have gathered any.
    gathered: Vec<FunctionId>,
    parts: Vec<PartSum>,
}

/// One map's part of one row's record.
struct PartSum {
    row: usize,
    at: usize,
    sum: u64,
}

#[derive(Default)]
struct MapCells {
    key: u64,
    root: u32,
    /// The slots of the nodes that have cells, each with those cells by the slot's code.
    regions: Vec<(Slot, Vec<NodeCells>)>,
    /// Each clock of a node's rest, with the layout of that node's parent.
    rests: Vec<(u32, Option<NodeLayout>)>,
}

#[derive(Clone, Default)]
struct NodeCells {
    /// Targets, clocks and what `changed` last saw, which are whole words.
    words: Range<u32>,
    memories: Vec<(u32, FunctionId)>,
}

/// Memory may have padding, so only its own type can sum it.
struct GatheredMemory {
    values: PackedColumn,
    /// For each value: whose it is, and its weight.
    places: Vec<(usize, u64)>,
    checksum: MemorySummer,
}

impl RecordSummer {
    pub fn new(planned: PlannedProgram<'_>, registry: &Registry) -> Self {
        let memory = |id| registry.function_info(FunctionId::new(id)).signature.memory.as_ref();
        let memories = (0..registry.function_count()).map(|id| {
            memory(id).map(|memory| GatheredMemory {
                values: memory.fresh.select([]),
                places: Vec::new(),
                checksum: memory.checksum,
            })
        });
        let maps = planned.program.maps.iter().map(|map| MapCells::new(planned, map));
        Self { maps: maps.collect(), memories: memories.collect(), gathered: Vec::new(), parts: Vec::new() }
    }

    pub fn add(
        &mut self,
        states: &NodeStates,
        layouts: &[MapLayout],
        references: &[NodeStateRef],
        now: u64,
        sums: &mut [u64],
    ) {
        let (bytes, mut parts, mut weight) =
            (states.records.bytes(), std::mem::take(&mut self.parts), GOLDEN);
        let first = |(row, &own)| {
            let own = states.unless_foreign(own);
            own.has_maps().then(|| PartSum { row, at: own.start(), sum: 0 })
        };
        parts.extend((0..sums.len()).zip(references).filter_map(first));
        // Every entity's first map, then every second, and so on.
        while !parts.is_empty() {
            let state = |part: &PartSum| MapState { bytes, at: part.at };
            for run in
                parts.chunk_by_mut(|one, other| state(one).header().map() == state(other).header().map())
            {
                let map = state(&run[0]).header().map();
                self.maps[map.index()].add_configurations(run, bytes, layouts, now);
                self.add_cells(map, run, bytes, weight);
            }
            parts.retain_mut(|part| {
                sums[part.row] = sums[part.row].wrapping_add(part.sum.wrapping_mul(weight));
                state(part).onwards(layouts).nth(1).map(|next| part.at = next.at).is_some()
            });
            weight = weight.wrapping_mul(GOLDEN);
        }
        self.parts = parts;
        for function in self.gathered.drain(..) {
            let GatheredMemory { values, places, checksum } =
                self.memories[function.index()].as_mut().expect("it has gathered some");
            checksum(values, places, sums);
            values.clear();
            places.clear();
        }
    }

    #[allow(unsafe_code)]
    fn add_cells(&mut self, map: MapId, parts: &mut [PartSum], bytes: Bytes<'_, ReadOnly>, weight: u64) {
        for (slot, by_code) in &self.maps[map.index()].regions {
            for part in &mut *parts {
                let state = MapState { bytes, at: part.at };
                let Some(cells) = by_code.get(state.slot(*slot).code() as usize) else { continue };
                cells.words.clone().step_by(size_of::<u64>()).for_each(|at| part.fold(state.read(at)));
                for &(at, function) in &cells.memories {
                    let memory = self.memories[function.index()].as_mut().expect("the function has memory");
                    self.gathered.extend(memory.places.is_empty().then_some(function));
                    // SAFETY: the node is active, so its call's memory is there (promise 3).
                    unsafe { memory.values.push_from(bytes, part.at + at as usize) };
                    memory.places.push((part.row, weight.wrapping_mul(u64::from(2 * at + 1))));
                }
            }
        }
    }
}

impl PartSum {
    #[inline(always)]
    fn fold(&mut self, word: u64) {
        self.sum = (self.sum.rotate_left(27) ^ word).wrapping_mul(GOLDEN);
    }
}

impl MapCells {
    fn new(planned: PlannedProgram<'_>, map: &MapDef) -> Self {
        let mut cells = Self { key: map.key, root: map.root.0, ..Self::default() };
        let mut regions = BTreeMap::new();
        for id in planned.program.subtree(map.root).filter(|&id| !planned.program.node(id).is_history_node) {
            let (node, NodePlan { layout, .. }) = planned.node(id);
            cells.rests.extend(
                node.rests()
                    .then(|| (layout.rest, node.parent.map(|parent| planned.plan.node(parent).layout))),
            );
            let memory = |&site: &SiteId| {
                Some((planned.plan.site(site).memory.as_ref()?.0, planned.program.site(site).function))
            };
            let own = NodeCells {
                words: layout.target..layout.words_end,
                memories: node.memories.iter().filter_map(memory).collect(),
            };
            if !own.words.is_empty() || !own.memories.is_empty() {
                let (_, by_code) = regions.entry(layout.slot.at).or_insert((layout.slot, Vec::new()));
                by_code.resize(by_code.len().max(layout.code as usize + 1), NodeCells::default());
                by_code[layout.code as usize] = own;
            }
        }
        Self { regions: regions.into_values().collect(), ..cells }
    }

    /// Starts the sums of some parts of this map, with all but the cells of their active nodes. It takes one word of
    /// every part at a time, so that the loops are short and have no branch.
    fn add_configurations(
        &self,
        parts: &mut [PartSum],
        bytes: Bytes<'_, ReadOnly>,
        layouts: &[MapLayout],
        now: u64,
    ) {
        let state = |part: &PartSum| MapState { bytes, at: part.at };
        let end = layouts[state(&parts[0]).header().map().index()].cells;
        for part in &mut *parts {
            part.sum = self.key;
            part.fold(state(part).header().only(Header::FLAGS & !Header::HAS_EXTRAS).into());
            for Extra { node, kind, value } in state(part).extras(layouts).filter(|extra| extra.value > 0) {
                let value = if kind == ExtraKind::Place { value - self.root } else { value };
                part.sum = part.sum.wrapping_add(Digest::of(&(node.0 - self.root, kind as u32, value)));
            }
        }
        for at in (size_of::<Header>() as u32..end).step_by(4) {
            // The last bytes are read in a word that ends with them.
            let excess = (at + 4).saturating_sub(end);
            parts.iter_mut().for_each(|part| {
                part.fold((state(part).read::<u32>(at - excess).to_le() >> (8 * excess)).into())
            });
        }
        for &(clock, parent) in &self.rests {
            for part in &mut *parts {
                let is_paused = parent.is_some_and(|parent| {
                    let value = state(part).slot(parent.slot);
                    value.code() == parent.code && value.has(SlotValue::FROZEN)
                });
                part.fold(state(part).clock(clock, now, is_paused).min(NEVER));
            }
        }
    }
}
