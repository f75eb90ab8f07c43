//! Tiles: the unit of parallel work, with their rows grouped by configuration.
//!
//! A tile is a cache-sized stretch of one archetype, or the leftovers of several. The grouping is kept
//! between ticks, and `decide` maintains it as it goes, so a steady world is never sorted again.

use std::ops::Range;

use super::graph::ConfigId;
use super::lane::Lane;
use super::schedule::Schedule;
use super::summary::Passes;
use super::{Mind, Shared};
use crate::engine::Setup;
use crate::ids::{ComponentId, SiteId};
use crate::raw::{Row, View};

/// Consecutive rows of one archetype.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    pub first: Row,
    pub len: u32,
}

/// Rows of one span that share a configuration.
#[derive(Clone, Copy)]
pub struct Group {
    pub span: u32,
    pub config: ConfigId,
    /// Where its rows are in the tile's `offsets`.
    pub start: u32,
    pub end: u32,
    /// None of its timers is due before this tick.
    pub wake: u64,
    /// Its timers were beyond the horizon when they were last looked at.
    pub is_distant: bool,
}

impl Group {
    /// Rows whose timers have not been looked at.
    pub fn new(span: u32, config: ConfigId, start: u32, end: u32) -> Self {
        Self { span, config, start, end, wake: 0, is_distant: false }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub struct Tile {
    pub spans: Vec<Span>,
    /// Each span's rows, counted from its first, in the order of the groups.
    pub offsets: Vec<u16>,
    /// By span, and then by configuration.
    pub groups: Vec<Group>,
    /// Whether the groups are out of date.
    pub stale: bool,
    pub schedules: [Schedule; 3],
    /// The passes that any group wants, and the tick before which no timer is due. It goes with the schedules.
    pub interest: Option<(Passes, u64)>,
    /// How many rows have been moved about in `offsets` since those were in order.
    disorder: usize,
}

/// A thread's means of grouping rows.
#[derive(Default)]
pub struct Sorter {
    /// By configuration: zero between uses.
    counts: Vec<u32>,
    offsets: Vec<u16>,
    columns: Vec<ComponentId>,
    /// What `decide` has split a tile's groups into.
    pub pieces: Vec<Group>,
}

/// Rows whose timers are due within this many ticks are kept apart, so that the others need no look.
pub const HORIZON: u64 = 32;

/// How often a row is moved within its tile, on average, before the tile is put in order again.
const SHUFFLES: usize = 4;

/// From this length an archetype is unlikely to stay in the second-level cache between ticks, and listed rows,
/// whose order the processor cannot foresee, gain from being loaded ahead.
const LISTED_LOOKAHEAD_ROWS: u32 = 1 << 15;
/// Consecutive rows gain only once they no longer fit the last-level cache either.
const DENSE_LOOKAHEAD_ROWS: u32 = 1 << 18;

impl Tile {
    /// Groups the rows afresh, if they need it.
    #[inline]
    pub fn refresh(&mut self, view: View<'_>, mind: ComponentId, sorter: &mut Sorter) {
        if std::mem::take(&mut self.stale) {
            self.group(view, mind, sorter);
        }
    }

    fn group(&mut self, view: View<'_>, mind: ComponentId, sorter: &mut Sorter) {
        self.forget_plans();
        self.groups.clear();
        self.offsets.clear();
        self.disorder = 0;
        for (span, &Span { first, len }) in (0..).zip(&self.spans) {
            let minds = view.live(first.archetype).column::<Mind>(mind).expect("tiles cover rows with minds");
            let configs =
                (first.index as usize..(first.index + len) as usize).map(|row| minds.get(row).config);
            let (start, first_group) = (self.offsets.len() as u32, self.groups.len());
            self.offsets.extend((0..len).map(|offset| offset as u16));

            let only = minds.get(first.index).config;
            if configs.clone().fold(0, |differs, config| differs | (config.0 ^ only.0)) == 0 {
                self.groups.push(Group::new(span, only, start, start + len));
                continue;
            }
            // A counting sort, in which the counts become each group's next free place.
            let counts = &mut sorter.counts;
            for config in configs.clone() {
                if counts.len() <= config.0 as usize {
                    counts.resize((config.0 as usize + 1).next_power_of_two().max(256), 0);
                }
                if counts[config.0 as usize] == 0 {
                    self.groups.push(Group::new(span, config, 0, 0));
                }
                counts[config.0 as usize] += 1;
            }
            let (groups, mut next) = (&mut self.groups[first_group..], start);
            groups.sort_unstable_by_key(|group| group.config);
            for group in groups.iter_mut() {
                group.start = next;
                next += std::mem::replace(&mut counts[group.config.0 as usize], next);
                group.end = next;
            }
            for (offset, config) in configs.enumerate() {
                self.offsets[counts[config.0 as usize] as usize] = offset as u16;
                counts[config.0 as usize] += 1;
            }
            groups.iter().for_each(|group| counts[group.config.0 as usize] = 0);
        }
    }

    /// Has these calls, each on so many rows, load their columns for the tile that is likely to come next.
    pub fn look_ahead(
        &self,
        shared: &Shared<'_>,
        lane: &mut Lane,
        calls: impl Iterator<Item = (SiteId, u32)>,
    ) {
        let [Span { first, len }] = self.spans[..] else { return };
        let (table, Setup { registry, program, .. }) =
            (shared.env.frame.view.live(first.archetype), shared.env.setup);
        if table.len() < if self.groups.len() > 1 { LISTED_LOOKAHEAD_ROWS } else { DENSE_LOOKAHEAD_ROWS } {
            return;
        }
        let (columns, mut total) = (&mut lane.sorter.columns, 0);
        columns.clear();
        for (site, rows) in calls {
            total += rows as usize;
            for access in &registry.function_info(program.site(site).function).signature.own {
                if !columns.contains(&access.id) {
                    columns.push(access.id);
                }
            }
        }
        let start = if lane.is_backward { first.index.saturating_sub(len) } else { first.index + len };
        let next = start..start + len;
        let addresses =
            |&id: &ComponentId| table.addresses(id, registry.component_type(id).size, next.clone());
        lane.caller.lookahead.start(columns.iter().filter_map(addresses), total);
    }

    /// Makes groups of the pieces that `decide` left.
    pub fn regroup(&mut self, sorter: &mut Sorter) {
        let key = |group: &Group| (group.span, group.config, group.is_distant);
        sorter.pieces.sort_unstable_by_key(|piece| (key(piece), piece.start));
        sorter.offsets.clone_from(&self.offsets);
        self.groups.clear();
        let mut next = 0;
        for pieces in sorter.pieces.chunk_by(|one, other| key(one) == key(other)) {
            let mut group = Group { start: next, ..pieces[0] };
            for piece in pieces {
                let offsets = &sorter.offsets[piece.range()];
                self.offsets[next as usize..][..offsets.len()].copy_from_slice(offsets);
                next += offsets.len() as u32;
                group.wake = group.wake.min(piece.wake);
            }
            self.groups.push(Group { end: next, ..group });
        }
    }

    /// Notes that so many rows have been moved about in `offsets`. In time that leaves no runs, and the rows are
    /// then grouped afresh.
    pub fn shuffled(&mut self, rows: usize) {
        self.forget_plans();
        self.disorder += rows;
        self.stale |= self.disorder > SHUFFLES * self.offsets.len();
    }

    /// Drops whatever was worked out from the groups and their offsets.
    fn forget_plans(&mut self) {
        self.schedules.iter_mut().for_each(Schedule::clear);
        self.interest = None;
    }
}
