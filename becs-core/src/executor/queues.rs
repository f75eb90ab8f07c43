//! The stimuli that differ from row to row: controls, input edges, events, and raised events.

use super::Shared;
use super::runner::Runner;
use super::step::Stimulus;
use super::summary::{Passes, Summary};
use super::tile::Span;
use crate::behavior::{Envelope, Recipient};
use crate::engine::Stimuli;
use crate::input::{Controller, Edge};
use crate::raw::{Row, View};

const EDGES: [Edge; 4] = [Edge::Started, Edge::Held, Edge::Ended, Edge::Changed];
const NONE: u32 = u32::MAX;
/// Marks an index into the raised events, rather than into the tick's.
const RAISED: u32 = 1 << 31;
/// The key of a row whose queue is empty.
pub const EMPTY: u64 = u64::MAX;

/// This tick's stimuli, as indices sorted by the row that they are for.
#[derive(Default)]
pub struct Routes {
    controls: Vec<(Row, u32)>,
    events: Vec<(Row, u32)>,
    broadcasts: Vec<u32>,
}

impl Routes {
    pub fn fill(&mut self, view: View<'_>, stimuli: &Stimuli<'_>) {
        self.controls.clear();
        self.events.clear();
        self.broadcasts.clear();
        for (index, &(entity, ..)) in (0..).zip(stimuli.controls) {
            self.controls.extend(view.locate(entity).map(|row| (row, index)));
        }
        for (index, event) in (0..).zip(stimuli.events) {
            match event.to {
                Recipient::Entity(entity) => self.events.extend(view.locate(entity).map(|row| (row, index))),
                Recipient::Everyone => self.broadcasts.push(index),
                Recipient::Myself | Recipient::Host => {}
            }
        }
        self.controls.sort_unstable();
        self.events.sort_unstable();
    }

    /// The passes that have nothing to deliver to anyone.
    pub fn unused(&self) -> Passes {
        let mut unused = Passes::empty();
        unused.set(Passes::CONTROLS, self.controls.is_empty());
        unused.set(Passes::EVENTS, self.events.is_empty() && self.broadcasts.is_empty());
        unused
    }
}

/// How far each row of a span has come in each queue.
#[derive(Default)]
pub struct Cursors {
    control: Vec<u32>,
    edge: Vec<u32>,
    event: Vec<u32>,
    broadcast: Vec<u32>,
    /// The event that the row is handling.
    current: Vec<u32>,
    /// Each with the index of the same row's next.
    raised: Vec<(Envelope, u32)>,
    /// The row's first and last raised event. All are `NONE` between spans.
    raised_ends: Vec<(u32, u32)>,
    raised_waiting: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Queue {
    Controls,
    Input,
    Events,
    Raised,
}

impl Cursors {
    #[inline]
    pub fn event<'a>(&'a self, shared: &'a Shared<'_>, offset: u16) -> &'a Envelope {
        match self.current[usize::from(offset)] {
            index if index & RAISED == 0 => &shared.stimuli.events[index as usize],
            index => &self.raised[(index & !RAISED) as usize].0,
        }
    }

    #[inline]
    pub fn event_position(&self, offset: u16) -> u32 {
        let index = self.current[usize::from(offset)];
        if index & RAISED == 0 { index + 1 } else { 0 }
    }
}

/// Points each row at its first route. Returns whether any has one.
fn rewind(cursors: &mut Vec<u32>, routes: &[(Row, u32)], span: Span, always: bool) -> bool {
    let start = routes.partition_point(|&(row, _)| row < span.first);
    let end =
        routes.partition_point(|&(row, _)| row < Row { index: span.first.index + span.len, ..span.first });
    if start < end || always {
        reset(cursors, span, NONE);
        for position in (start..end).rev() {
            cursors[(routes[position].0.index - span.first.index) as usize] = position as u32;
        }
    }
    start < end
}

fn reset(cursors: &mut Vec<u32>, span: Span, value: u32) {
    cursors.clear();
    cursors.resize(span.len as usize, value);
}

/// The stimulus that a row's cursor is at.
#[inline]
fn peek(routes: &[(Row, u32)], cursor: u32, row: Row) -> u32 {
    routes.get(cursor as usize).filter(|route| route.0 == row).map_or(NONE, |route| route.1)
}

impl Runner<'_> {
    /// Readies the queues that are `wanted` and have anything in them, and takes the other ones out.
    pub fn open_queues(&mut self, span: Span, wanted: &mut Passes) {
        let (routes, cursors) = (self.shared.routes, &mut self.lane.cursors);
        cursors.raised.clear();
        cursors.current.resize(self.shared.rows_per_tile, NONE);
        cursors.raised_ends.resize(self.shared.rows_per_tile, (NONE, NONE));
        wanted.set(Passes::CONTROLS, rewind(&mut cursors.control, &routes.controls, span, false));
        wanted.set(Passes::INPUT, self.table.has(self.shared.controller));
        if wanted.contains(Passes::INPUT) {
            reset(&mut cursors.edge, span, 0);
        }
        let has_broadcasts = !routes.broadcasts.is_empty();
        wanted.set(
            Passes::EVENTS,
            rewind(&mut cursors.event, &routes.events, span, has_broadcasts) || has_broadcasts,
        );
        if wanted.contains(Passes::EVENTS) {
            reset(&mut cursors.broadcast, span, 0);
        }
    }

    /// Queues the events that the last ops raised.
    pub fn collect_raised(&mut self) {
        let Cursors { raised, raised_ends, raised_waiting, .. } = &mut self.lane.cursors;
        for (row, event) in self.lane.caller.outbox().raised.drain(..) {
            let (index, (first, last)) =
                (raised.len() as u32, &mut raised_ends[(row - self.first.index) as usize]);
            *(if *first == NONE { first } else { &mut raised[*last as usize].1 }) = index;
            *last = index;
            raised.push((event, NONE));
            *raised_waiting += 1;
        }
    }

    pub fn has_raised(&self) -> bool {
        self.lane.cursors.raised_waiting > 0
    }

    pub fn drop_raised(&mut self, offsets: &[u16]) {
        offsets.iter().for_each(|&offset| while self.pop_raised(offset) != EMPTY {});
    }

    /// Takes the next stimulus of each row, and puts a key in the lane's `keys` that is equal for equal ones.
    pub fn pop(&mut self, queue: Queue, summary: &Summary, offsets: &[u16]) {
        macro_rules! each_row {
            (|$offset:ident| $key:expr) => {
                for &$offset in offsets {
                    self.lane.keys[usize::from($offset)] = $key;
                }
            };
        }
        match queue {
            Queue::Controls => each_row!(|offset| self.pop_control(offset)),
            Queue::Input => each_row!(|offset| self.pop_edge(summary, offset)),
            Queue::Events => each_row!(|offset| self.pop_event(summary, offset)),
            Queue::Raised => each_row!(|offset| self.pop_raised(offset)),
        }
    }

    /// The stimulus that a row has just taken.
    pub fn popped(&self, queue: Queue, offset: u16) -> Stimulus {
        let (cursors, at) = (&self.lane.cursors, usize::from(offset));
        match queue {
            Queue::Controls => {
                let (_, index) = self.shared.routes.controls[cursors.control[at] as usize - 1];
                let (_, control, node) = self.shared.stimuli.controls[index as usize];
                Stimulus::Control(control, node)
            }
            Queue::Input => {
                let taken = cursors.edge[at] as usize - 1;
                let action = self.shared.blueprint.program.vocabulary.actions.iter().nth(taken / EDGES.len());
                Stimulus::Input(
                    action.expect("only declared actions are listened for"),
                    EDGES[taken % EDGES.len()],
                )
            }
            Queue::Events | Queue::Raised => Stimulus::Event(cursors.event(self.shared, offset).name),
        }
    }

    fn pop_control(&mut self, offset: u16) -> u64 {
        let row = self.row(offset);
        let cursor = &mut self.lane.cursors.control[usize::from(offset)];
        let Some(&(_, control, node)) =
            self.shared.stimuli.controls.get(peek(&self.shared.routes.controls, *cursor, row) as usize)
        else {
            return EMPTY;
        };
        *cursor += 1;
        (node.index() as u64) << 8 | control as u64
    }

    /// Edges go by action, and then in the order of `EDGES`.
    fn pop_edge(&mut self, summary: &Summary, offset: u16) -> u64 {
        let Some(controllers) = self.table.column::<Controller>(self.shared.controller) else { return EMPTY };
        let controller = controllers.get(self.row(offset).index);
        let cursor = &mut self.lane.cursors.edge[usize::from(offset)];
        let next_of = |(kind, edge): (u32, Edge)| {
            let earliest = cursor.saturating_sub(kind).div_ceil(4);
            let actions = (controller.edges(edge) & summary.actions[edge as usize]).checked_shr(earliest)?;
            (actions != 0).then(|| (earliest + actions.trailing_zeros()) * 4 + kind)
        };
        let Some(next) = (0..).zip(EDGES).filter_map(next_of).min() else { return EMPTY };
        *cursor = next + 1;
        next.into()
    }

    #[inline]
    fn pop_event(&mut self, summary: &Summary, offset: u16) -> u64 {
        let (row, at) = (self.row(offset), usize::from(offset));
        let (routes, cursors) = (self.shared.routes, &mut self.lane.cursors);
        loop {
            let direct = peek(&routes.events, cursors.event[at], row);
            let broadcast = routes.broadcasts.get(cursors.broadcast[at] as usize).copied().unwrap_or(NONE);
            let Some(event) = self.shared.stimuli.events.get(direct.min(broadcast) as usize) else {
                return EMPTY;
            };
            *(if direct < broadcast { &mut cursors.event[at] } else { &mut cursors.broadcast[at] }) += 1;
            if summary.may_hear(event.name) {
                cursors.current[at] = direct.min(broadcast);
                return event.name.index() as u64;
            }
        }
    }

    fn pop_raised(&mut self, offset: u16) -> u64 {
        let Cursors { current, raised, raised_ends, raised_waiting, .. } = &mut self.lane.cursors;
        let (first, _) = &mut raised_ends[usize::from(offset)];
        let Some((event, next)) = raised.get(*first as usize) else { return EMPTY };
        current[usize::from(offset)] = RAISED | std::mem::replace(first, *next);
        *raised_waiting -= 1;
        event.name.index() as u64
    }
}
