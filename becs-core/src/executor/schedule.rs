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
use crate::engine::{Dispatch, Why};
use crate::ids::FunctionId;
use crate::raw::Row;

/// What one phase does in one tile. It is kept until the tile's groups change.
#[derive(Default)]
pub struct Schedule {
    ready: bool,
    jobs: Vec<Job>,
    batches: Vec<Dispatch>,
    /// In order, the batches of a lone job that needs more than its columns.
    specials: Vec<Special>,
}

struct Special {
    batch: usize,
    config: ConfigId,
    /// Its place in the configuration's list.
    position: u32,
}

/// A job, and where it belongs in the order.
#[derive(Clone, Copy)]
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

/// Returns whether the tile had any calls.
pub fn run_tile(shared: &Shared<'_>, lane: &mut Lane, tile: &mut Tile) -> bool {
    let phase = shared.env.frame.phase;
    let slot = match phase {
        Phase::Update => 0,
        Phase::LateUpdate => 1,
        _ => 2,
    };
    tile.refresh(shared.env.frame.view, shared.mind, &mut lane.sorter);
    if !tile.schedules[slot].ready {
        list_jobs(shared, tile, lane);
        tile.schedules[slot].fill(&lane.entries);
    }

    let Schedule { jobs, batches, specials, .. } = &tile.schedules[slot];
    tile.look_ahead(shared, lane, jobs.iter().map(|job| (job.site, job.len)));
    let run_plain = |lane: &mut Lane, batches: &[Dispatch]| {
        if !batches.is_empty() {
            lane.caller.call_each(
                shared.env,
                batches,
                jobs,
                &tile.offsets,
                shared.words,
                Why::new(Cause::Tick),
            );
        }
    };
    let mut done = 0;
    for &Special { batch, config, position } in specials {
        run_plain(lane, &batches[done..batch]);
        done = batch + 1;
        let Job { archetype, base, len, listed, .. } = jobs[batches[batch].jobs.start as usize];
        let offsets = &tile.offsets[listed.unwrap_or(0) as usize..][..len as usize];
        let invocation = &shared.graph.config(config).summary.calls(phase)[position as usize];
        tile.stale |= Runner::new(shared, lane, Row { archetype, index: base }).update(invocation, offsets);
    }
    run_plain(lane, &batches[done..]);
    lane.caller.lookahead.stop();
    !batches.is_empty()
}

fn list_jobs(shared: &Shared<'_>, tile: &Tile, Lane { entries, jobs: parts, .. }: &mut Lane) {
    entries.clear();
    for groups in tile.groups.chunk_by(|one, other| (one.span, one.config) == (other.span, other.config)) {
        let (config, span) = (groups[0].config, tile.spans[groups[0].span as usize]);
        let calls = shared.graph.config(config).summary.calls(shared.env.frame.phase);
        let Some(first) = calls.first() else { continue };
        let (start, end) = (groups[0].start, groups[groups.len() - 1].end);
        let whole = Job::listed(first.site, span.first, start, end - start);
        parts.clear();
        // A whole span is consecutive in whatever order it is listed.
        if whole.len == span.len {
            parts.push(Job { listed: None, ..whole })
        } else {
            whole.split(&tile.offsets, parts)
        }
        for (round, call) in (0..).zip(calls) {
            let site = shared.env.setup.program.site(call.site);
            let order = (round, site.function, is_plain(site));
            let jobs = if is_plain(site) { &parts[..] } else { &[whole] };
            entries.extend(jobs.iter().map(|&job| Entry {
                order,
                config,
                job: Job { site: site.id, ..job },
            }));
        }
    }
    entries
        .sort_unstable_by_key(|entry| (entry.order, entry.job.archetype, entry.job.base, entry.job.listed));
}

impl Schedule {
    fn fill(&mut self, entries: &[Entry]) {
        self.jobs.clear();
        self.batches.clear();
        self.specials.clear();
        for batch in entries.chunk_by(|one, other| one.order == other.order && one.order.2) {
            let (first, Entry { order: (position, function, plain), config, .. }) =
                (self.jobs.len(), batch[0]);
            self.specials.extend((!plain).then_some(Special { batch: self.batches.len(), config, position }));
            self.jobs.extend(batch.iter().map(|entry| entry.job));
            let calls = batch.iter().map(|entry| entry.job.len).sum();
            self.batches.push(Dispatch { function, jobs: first as u32..self.jobs.len() as u32, calls });
        }
        self.ready = true;
    }
}
