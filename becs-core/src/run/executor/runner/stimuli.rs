//! The stimuli that differ from row to row: controls, input edges, events, and raised events.
//!
//! They come in waves: every row takes its first, those with the same one as a batch, and then its second.

use super::Runner;
use super::rows::Rows;
use super::selection::Stimulus;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Envelope, Recipient};
use crate::model::input::{Controller, Edge};
use crate::run::engine::Stimuli;
use crate::run::executor::plan::Topics;
use crate::run::executor::pool::Pooled;
use crate::storage::{Row, View};

const EDGES: [Edge; 4] = [Edge::Started, Edge::Held, Edge::Ended, Edge::Changed];
const NONE: u32 = u32::MAX;
/// Marks an index into the raised events, rather than into the tick's.
const RAISED: u32 = 1 << 31;

/// A row, and the index of one of its stimuli.
type Route = (Row, u32);

/// This tick's stimuli, sorted by the row that they are for.
#[derive(Default)]
pub struct Routes {
    controls: Vec<Route>,
    events: Vec<Route>,
    broadcasts: Vec<(u32, Topics)>,
    broadcast_topics: Topics,
    /// A trace tells of a broadcast even where nothing listens for it.
    is_traced: bool,
}

impl Routes {
    pub fn fill(&mut self, view: View<'_>, stimuli: &Stimuli<'_>, is_traced: bool) {
        self.is_traced = is_traced;
        self.controls.clear();
        self.events.clear();
        self.broadcasts.clear();
        for (index, &(entity, ..)) in (0..).zip(stimuli.controls) {
            self.controls.extend(view.locate(entity).map(|row| (row, index)));
        }
        for (index, event) in (0..).zip(stimuli.events) {
            match event.to {
                Recipient::Entity(entity) => self.events.extend(view.locate(entity).map(|row| (row, index))),
                Recipient::Everyone => self.broadcasts.push((index, Topics::event(event.name))),
                Recipient::Myself | Recipient::Host => {}
            }
        }
        self.broadcast_topics = self.broadcasts.iter().fold(Topics::default(), |all, &(_, one)| all | one);
        self.controls.sort_unstable();
        self.events.sort_unstable();
    }

    /// Whether there is anything for a chunk whose maps listen for these topics.
    #[inline]
    pub(super) fn reach(&self, first: Row, len: u32, topics: Topics) -> bool {
        topics.meet(self.broadcast_topics)
            || self.is_traced
            || [&self.controls, &self.events].into_iter().any(|routes| !within(routes, first, len).is_empty())
    }
}

#[inline]
fn within(routes: &[Route], first: Row, len: u32) -> &[Route] {
    let [start, end] = [0, len]
        .map(|offset| routes.partition_point(|&(row, _)| row < Row { index: first.index + offset, ..first }));
    &routes[start..end]
}

/// What a chunk's rows are handling, and what they have raised.
#[derive(Default)]
pub struct Inboxes {
    /// By row: the index of its stimulus in this wave.
    current: Vec<u32>,
    /// Each with the index of the same row's next.
    raised: Vec<(Envelope, u32)>,
    /// By row: its first and last raised event.
    raised_ends: Vec<(u32, u32)>,
    raised_waiting: usize,
    /// By row: the number of the next input edge that it could take.
    next_edge: Vec<u32>,
}

impl Inboxes {
    pub fn fit(&mut self, rows: usize) {
        self.current.resize(rows, NONE);
        self.raised_ends.resize(rows, (NONE, NONE));
        self.next_edge.resize(rows, 0);
    }

    #[inline]
    pub fn event<'a>(&'a self, stimuli: &Stimuli<'a>, row: u16) -> &'a Envelope {
        match self.current[usize::from(row)] {
            index if index & RAISED == 0 => &stimuli.events[index as usize],
            index => &self.raised[(index & !RAISED) as usize].0,
        }
    }

    #[inline]
    pub fn event_position(&self, row: u16) -> u32 {
        let index = self.current[usize::from(row)];
        if index & RAISED == 0 { index + 1 } else { 0 }
    }

    #[inline]
    pub fn has_raised(&self) -> bool {
        self.raised_waiting > 0
    }

    /// Makes a row's next raised event its current one, if it has any.
    #[inline]
    pub fn pop_raised(&mut self, row: u16) -> bool {
        let (first, _) = &mut self.raised_ends[usize::from(row)];
        let Some(&(_, next)) = self.raised.get(*first as usize) else { return false };
        self.current[usize::from(row)] = RAISED | std::mem::replace(first, next);
        self.raised_waiting -= 1;
        true
    }

    /// Every row has settled, so none is handling one.
    pub fn forget_raised(&mut self) {
        debug_assert!(!self.has_raised(), "settling takes every raised event");
        self.raised.clear();
    }
}

/// The routes of a chunk that have yet to be taken.
struct Queues<'a> {
    routes: &'a [Route],
    /// For each row that has any left, the place of its next.
    heads: Pooled<'a, u32>,
}

impl<'a> Runner<'a> {
    fn queues(&self, routes: &'a [Route]) -> Queues<'a> {
        let routes = within(routes, self.first, self.len);
        let is_first = |&place: &usize| place == 0 || routes[place - 1].0 != routes[place].0;
        let has_maps =
            |&place: &usize| self.states.has_maps((routes[place].0.index - self.first.index) as u16);
        let heads = (0..routes.len()).filter(is_first).filter(has_maps);
        Queues { routes, heads: self.pools.indices.filled(heads.map(|place| place as u32)) }
    }

    /// Makes each row's next stimulus its current one, if that comes before the one at `end`.
    fn next_wave(&mut self, Queues { routes, heads }: &mut Queues<'_>, end: u32) -> Option<Rows<'a>> {
        let mut rows = self.pools.rows.take();
        heads.retain_mut(|head| {
            let (row, index) = routes[*head as usize];
            if index < end {
                let offset = (row.index - self.first.index) as u16;
                self.scratch.inboxes.current[usize::from(offset)] = index;
                rows.push(offset);
                *head += 1;
            }
            routes.get(*head as usize).is_some_and(|next| next.0 == row)
        });
        Some(rows).filter(|rows| !rows.is_empty())
    }

    fn rows_with_maps(&self) -> Rows<'a> {
        let (all, states) = (self.pools.rows.filled((0..self.len).map(|row| row as u16)), self.states);
        self.pools.filter(&all, |row| states.has_maps(row))
    }

    pub(super) fn deliver_controls(&mut self) {
        let (mut queues, controls) =
            (self.queues(&self.shared.routes.controls), self.shared.stimuli.controls);
        let mut earlier = self.pools.rows.take();
        while let Some(rows) = self.next_wave(&mut queues, NONE) {
            // Each control names its own culprit.
            earlier.extend_from_slice(&self.take_unsettled());
            let current =
                |this: &Self, row: u16| controls[this.scratch.inboxes.current[usize::from(row)] as usize];
            for (_, rows) in self.pools.split(&rows, |row| current(self, row).2.index() as u32).iter() {
                for (_, rows) in self.pools.split(rows, |row| current(self, row).1 as u32).iter() {
                    let (_, control, name) = current(self, rows[0]);
                    self.control(control, name, rows);
                }
            }
        }
        self.unsettle(&earlier, |_| None);
    }

    /// Edges go by action, and then in the order of `EDGES`.
    pub(super) fn deliver_input(&mut self) {
        let listened = self.index.actions;
        let controllers = self.table.column::<Controller>(self.shared.controller);
        let Some(controllers) = controllers.filter(|_| listened != [0; 4]) else { return };
        self.scratch.inboxes.next_edge[..self.len as usize].fill(0);
        let mut rows = self.rows_with_maps();
        while !rows.is_empty() {
            let (next_edges, first) = (&mut self.scratch.inboxes.next_edge, self.first.index);
            rows = self.pools.filter(&rows, |row| {
                // SAFETY: the row is this thread's, and no call is running on it (promise 1).
                #[allow(unsafe_code)]
                let controller = unsafe { controllers.get(first as usize + usize::from(row)) };
                let cursor = &mut next_edges[usize::from(row)];
                let next_of = |(kind, edge): (u32, Edge)| {
                    let earliest = cursor.saturating_sub(kind).div_ceil(4);
                    let actions = (controller.edges(edge) & listened[edge as usize]).checked_shr(earliest)?;
                    (actions != 0).then(|| (earliest + actions.trailing_zeros()) * 4 + kind)
                };
                (0..).zip(EDGES).filter_map(next_of).min().map(|next| *cursor = next + 1).is_some()
            });
            for (edge, rows) in self.pools.split(&rows, |row| next_edges[usize::from(row)] - 1).iter() {
                let action = self.planned.program.scene_names.actions.iter().nth(edge as usize / EDGES.len());
                let action = action.expect("only declared actions are listened for");
                self.offer(Stimulus::Input(action, EDGES[edge as usize % EDGES.len()]), rows);
            }
            self.settle_changes();
        }
    }

    pub(super) fn deliver_events(&mut self) {
        let (routes, topics) = (self.shared.routes, self.index.topics);
        let (mut queues, mut everyone) = (self.queues(&routes.events), None);
        let heard = routes
            .broadcasts
            .iter()
            .filter(|(_, own)| own.meet(topics) || routes.is_traced)
            .map(|&(index, _)| Some(index));
        for broadcast in heard.chain([None]) {
            while let Some(rows) = self.next_wave(&mut queues, broadcast.unwrap_or(NONE)) {
                self.offer_current_events(&rows);
                self.settle_changes();
            }
            if let Some(index) = broadcast {
                self.scratch.inboxes.current[..self.len as usize].fill(index);
                let everyone = everyone.get_or_insert_with(|| self.rows_with_maps());
                self.offer_event(self.shared.stimuli.events[index as usize].name, everyone);
                self.settle_changes();
            }
        }
    }

    pub(super) fn offer_current_events(&mut self, rows: &[u16]) {
        let name = |this: &Self, row| this.scratch.inboxes.event(this.shared.stimuli, row).name;
        for (_, rows) in self.pools.split(rows, |row| name(self, row).index() as u32).iter() {
            self.offer_event(name(self, rows[0]), rows);
        }
    }

    #[inline]
    fn offer_event(&mut self, name: Symbol, rows: &[u16]) {
        if self.shared.routes.is_traced {
            self.note_arrivals(rows);
        }
        let deaf = &self.scratch.deaf;
        let hearing = (!deaf.is_empty()).then(|| self.pools.filter(rows, |row| !deaf[usize::from(row)]));
        match hearing.as_deref().map_or(rows, Vec::as_slice) {
            [] => {}
            rows => self.offer(Stimulus::Event(name), rows),
        }
    }

    #[cold]
    fn note_arrivals(&mut self, rows: &[u16]) {
        for &offset in rows {
            let (row, event) = (self.row(offset), *self.scratch.inboxes.event(self.shared.stimuli, offset));
            let is_too_late = self.scratch.deaf.get(usize::from(offset)) == Some(&true);
            self.scratch.caller.note_arrival(self.shared.env, row, &event, is_too_late);
        }
    }

    /// Queues the events that the last call raised.
    #[inline]
    pub(super) fn collect_raised(&mut self) {
        let Inboxes { raised, raised_ends, raised_waiting, .. } = &mut self.scratch.inboxes;
        for (row, event) in self.scratch.caller.outbox().raised.drain(..) {
            let (index, (first, last)) =
                (raised.len() as u32, &mut raised_ends[(row - self.first.index) as usize]);
            *(if *first == NONE { first } else { &mut raised[*last as usize].1 }) = index;
            *last = index;
            raised.push((event, NONE));
            *raised_waiting += 1;
        }
    }
}
