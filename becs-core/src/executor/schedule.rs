//! The `update`, `late_update` and `draw` phases: every function over one tile, before the next tile.
//!
//! Maps `[f, g]` and `[g, f]` rule out one order of functions, so calls go in rounds: round n holds the nth
//! call of every configuration in the tile, and makes one batch for each function.

use super::Shared;
use super::graph::ConfigId;
use super::lane::Lane;
use super::runner::Runner;
use super::tile::Tile;
use crate::behavior::{Cause, Job, Needs, Phase, Site};
use crate::engine::Why;
use crate::ids::FunctionId;
use crate::raw::Row;

/// What one phase does in one tile. It is kept until the tile's groups change.
#[derive(Default)]
pub struct Schedule {
    ready: bool,
    jobs: Vec<Job>,
    batches: Vec<Batch>,
}

/// Jobs of one function.
struct Batch {
    first: u32,
    end: u32,
    /// For a lone job that needs more than its columns: its configuration, and its place in that one's list.
    special: Option<(ConfigId, u32)>,
}

/// A job, and where it belongs in the order.
pub struct Entry {
    /// Round, function, and whether it is plain.
    order: (u32, FunctionId, bool),
    config: ConfigId,
    job: Job,
}

impl Schedule {
    pub fn clear(&mut self) {
        self.ready = false;
    }
}

/// Whether the columns and the arguments are all that a call needs, and nothing comes back from it.
fn is_plain(site: &Site) -> bool {
    let extras = Needs::TARGET | Needs::MEMORY | Needs::RANDOM | Needs::STATUS;
    !site.serial && !site.needs.intersects(extras)
}

pub fn run_tile(shared: &Shared<'_>, lane: &mut Lane, tile: &mut Tile) {
    let phase = shared.env.frame.phase;
    let slot = match phase {
        Phase::Update => 0,
        Phase::LateUpdate => 1,
        _ => 2,
    };
    tile.refresh(shared.env.frame.view, shared.mind, &mut lane.sorter);
    if !tile.schedules[slot].ready {
        list_jobs(shared, tile, &mut lane.entries);
        tile.schedules[slot].fill(&lane.entries);
    }

    let Schedule { jobs, batches, .. } = &tile.schedules[slot];
    tile.look_ahead(shared, lane, jobs.iter().map(|job| (job.site, job.len)));
    for batch in batches {
        let jobs = &jobs[batch.first as usize..batch.end as usize];
        let Some((config, position)) = batch.special else {
            lane.caller.call(shared.env, jobs, &tile.offsets, shared.words, Why::new(Cause::Tick));
            continue;
        };
        let Job { archetype, base, len, listed, .. } = jobs[0];
        let offsets = &tile.offsets[listed.unwrap_or(0) as usize..][..len as usize];
        let invocation = &shared.graph.config(config).summary.calls(phase)[position as usize];
        tile.stale |= Runner::new(shared, lane, Row { archetype, index: base }).update(invocation, offsets);
    }
    lane.caller.lookahead.stop();
}

fn list_jobs(shared: &Shared<'_>, tile: &Tile, entries: &mut Vec<Entry>) {
    entries.clear();
    for groups in tile.groups.chunk_by(|one, other| (one.span, one.config) == (other.span, other.config)) {
        let (config, span) = (groups[0].config, tile.spans[groups[0].span as usize]);
        let calls = shared.graph.config(config).summary.calls(shared.env.frame.phase);
        if calls.is_empty() {
            continue;
        }
        let (start, end) = (groups[0].start, groups[groups.len() - 1].end);
        let (offsets, len) = (&tile.offsets[start as usize..end as usize], end - start);
        let consecutive_from = match offsets {
            _ if len == span.len => Some(0),
            [first, ..] if offsets.windows(2).all(|pair| pair[0].wrapping_add(1) == pair[1]) => {
                Some(u32::from(*first))
            }
            _ => None,
        };
        for (round, call) in (0..).zip(calls) {
            let (site, Row { archetype, index }) = (shared.env.setup.program.site(call.site), span.first);
            let (base, listed) = match consecutive_from.filter(|_| is_plain(site)) {
                Some(first) => (index + first, None),
                None => (index, Some(start)),
            };
            let job = Job { site: site.id, archetype, base, len, listed };
            entries.push(Entry { order: (round, site.function, is_plain(site)), config, job });
        }
    }
    entries.sort_unstable_by_key(|entry| (entry.order, entry.job.archetype, entry.job.site));
}

impl Schedule {
    fn fill(&mut self, entries: &[Entry]) {
        self.jobs.clear();
        self.batches.clear();
        for batch in entries.chunk_by(|one, other| one.order == other.order && one.order.2) {
            let (first, Entry { order: (round, _, plain), config, .. }) = (self.jobs.len() as u32, &batch[0]);
            self.jobs.extend(batch.iter().map(|entry| entry.job));
            self.batches.push(Batch {
                first,
                end: self.jobs.len() as u32,
                special: (!plain).then_some((*config, *round)),
            });
        }
        self.ready = true;
    }
}
