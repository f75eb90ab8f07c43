//! The exits in `commit`: of entities, of their maps, and of the nodes that a reload takes away.

use hecs::Entity;

use super::{Runner, Worker};
use crate::base::ids::{MapId, NodeId};
use crate::base::radix;
use crate::behavior::call::Cause;
use crate::run::engine::FastPaths;
use crate::run::executor::Shared;
use crate::run::executor::map_state::Header;
use crate::run::executor::tile::Chunk;
use crate::storage::Row;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leaving {
    Map(MapId),
    Entity,
    Node(NodeId),
}

pub struct Departures {
    /// Each with its turn.
    rows: Vec<(u32, Leaving, Row)>,
    spare: Vec<(u32, Leaving, Row)>,
    /// It stands in for the rows' own chunks, which index them afresh in any case.
    chunk: Chunk,
}

impl Default for Departures {
    fn default() -> Self {
        Self { rows: Vec::new(), spare: Vec::new(), chunk: Chunk::empty(Row { archetype: 0, index: 0 }) }
    }
}

impl Departures {
    /// Runs exits in the order of their turns. An entity has one in a turn at most.
    pub fn run(
        &mut self,
        shared: &Shared<'_>,
        worker: &mut Worker,
        exits: impl Iterator<Item = (u32, Leaving, Entity)>,
    ) {
        let (Self { rows, spare, chunk }, size) = (self, shared.tile_rows as u32);
        let (plan, records) = (shared.planned.plan, shared.records.get());
        let is_watched = shared.env.setup.trace.is_some() || shared.planned.program.reads_states_across;
        rows.clear();
        rows.extend(exits.filter_map(|(turn, leaving, entity)| {
            let (row, table) = shared.env.frame.view.column_index(true).find(entity)?;
            let own = shared.state_refs(table)?[row.index as usize];
            let has_exits =
                || own.maps(records, &plan.layouts).any(|state| plan.map(state.header().map()).has_exits);
            let is_unseen = leaving == Leaving::Entity && !is_watched && !has_exits();
            worker.scratch.fast_paths.set_if(is_unseen && own.has_maps(), FastPaths::EXITS_SKIPPED);
            (own.has_maps() && !is_unseen).then_some((turn, leaving, row))
        }));
        let kind = |&(turn, leaving, row): &(u32, Leaving, Row)| (turn, leaving, row.archetype);
        match rows.iter().all(|exit| kind(exit) == kind(&rows[0])) {
            true => radix::sort(rows, spare, |exit| exit.2.index),
            false => rows.sort_unstable(),
        }
        let batch =
            |&(turn, leaving, row): &(u32, Leaving, Row)| (turn, leaving, row.archetype, row.index / size);
        for alike in rows.chunk_by(|one, other| batch(one) == batch(other)) {
            let ((_, leaving, first), (.., last)) = (alike[0], alike[alike.len() - 1]);
            chunk.first = first;
            chunk.resize(last.index - first.index + 1);
            let mut runner = Runner::new(shared, worker, chunk);
            let offsets =
                runner.pools.rows.filled(alike.iter().map(|(.., row)| (row.index - first.index) as u16));
            runner.run_exits(leaving, &offsets);
            runner.index.clear(shared.planned.plan);
        }
    }
}

impl Runner<'_> {
    fn exit_if_active(&mut self, id: NodeId, rows: &[u16]) {
        let (states, (_, plan)) = (self.states, self.node(id));
        let active = self.pools.filter(rows, |row| states.get(row).is_active(plan));
        self.exit(id, &active, id);
    }

    fn run_exits(&mut self, leaving: Leaving, rows: &[u16]) {
        rows.iter().for_each(|&row| self.scratch.steps[usize::from(row)] = 0);
        let (cause, top) = match leaving {
            Leaving::Entity => (Cause::Despawned, None),
            Leaving::Map(map) => (Cause::Removed, Some(self.planned.program.map(map).root)),
            Leaving::Node(id) => (Cause::Reloaded, Some(id)),
        };
        self.cause = cause;
        match top {
            None => self.exit_maps(0, rows),
            Some(top) => self.for_each_map(rows, |this, map, _, rows| {
                if map == this.node(top).0.map {
                    this.while_thawed(map, rows, |this| this.exit_if_active(top, rows));
                }
            }),
        }
        self.take_unsettled();
    }

    /// Exits the maps from this position on, the last first.
    fn exit_maps(&mut self, position: u32, rows: &[u16]) {
        let states = self.states.at(position);
        let with_next = self.pools.filter(rows, |row| states.get(row).header().has(Header::HAS_NEXT));
        if !with_next.is_empty() {
            self.exit_maps(position + 1, &with_next);
        }
        self.go_to(position);
        for (map, rows) in self.pools.split(rows, |row| states.get(row).header().map().0).iter() {
            self.exit_if_active(self.planned.program.map(MapId(map)).root, rows);
        }
    }
}
