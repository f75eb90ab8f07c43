//! Tiles: the unit of parallel work.
//!
//! A *chunk* is a cache-sized stretch of one archetype, with its index. A tile is a full chunk, or the leftovers of
//! several archetypes.

use super::Shared;
use super::index::Index;
use super::runner::{PartOffsets, Runner, SHARED_POSITIONS, Scratch, Worker};
use super::schedule::Schedule;
use crate::base::ids::{ComponentId, SiteId};
use crate::run::engine::{FastPaths, Setup};
use crate::storage::Row;

pub struct Chunk {
    pub first: Row,
    pub len: u32,
    pub index: Index,
    /// See [`PartOffsets`].
    pub offsets: [u32; SHARED_POSITIONS],
}

impl Chunk {
    pub fn empty(first: Row) -> Self {
        Self { first, len: 0, index: Index::default(), offsets: PartOffsets::mixed() }
    }

    pub fn resize(&mut self, len: u32) {
        if std::mem::replace(&mut self.len, len) != len {
            self.index.resize(len);
        }
    }
}

#[derive(Default)]
pub struct Tile {
    pub chunks: Vec<Chunk>,
    /// By phase that runs lists.
    pub schedules: [Schedule; 3],
}

impl Tile {
    /// Indexes the rows that need it. Returns whether any did.
    #[inline]
    pub fn refresh(&mut self, shared: &Shared<'_>, worker: &mut Worker) -> bool {
        let stale = self.chunks.iter_mut().filter(|chunk| chunk.index.is_stale());
        stale.map(|chunk| Runner::new(shared, worker, chunk).refresh_index()).count() > 0
    }
}

impl Scratch {
    /// Has these calls, each on so many of a chunk's rows, load their columns for the chunk that is likely to come
    /// next.
    pub fn look_ahead(
        &mut self,
        shared: &Shared<'_>,
        first: Row,
        len: u32,
        is_listed: bool,
        calls: impl Iterator<Item = (SiteId, u32)>,
    ) {
        let (table, Setup { registry, program, .. }) =
            (shared.env.frame.view.live(first.archetype), shared.env.setup);
        if table.len() / if is_listed { 1 } else { 8 } < shared.lookahead_from {
            return;
        }
        let (columns, mut total) = (&mut self.columns, 0);
        columns.clear();
        for (site, rows) in calls {
            total += rows as usize;
            for access in &registry.function_info(program.site(site).function).signature.own {
                if !columns.contains(&access.id) {
                    columns.push(access.id);
                }
            }
        }
        let start = if self.is_backward { first.index.saturating_sub(len) } else { first.index + len };
        let addresses = |&id: &ComponentId| {
            table.addresses(id, registry.types.component(id).stored.size(), start..start + len)
        };
        self.caller.lookahead.start(columns.iter().filter_map(addresses), total);
        self.fast_paths.set_if(!columns.is_empty(), FastPaths::LOOKAHEAD);
    }
}
