//! What has happened to the selected entity in the ticks that are remembered.

use std::collections::BTreeMap;
use std::ops::Range;

use becs_core::{Cause, Node, NodeState, Symbol, TraceEvent};
use eframe::egui::{Button, Label, RichText, Ui};

use super::style::{self, RUNNING, TROUBLE};
use crate::explanation::{self, Arrival, Branch, Step};

const MOST_LISTED: usize = 30;

/// By tick. One in which nothing happened has no entry.
#[derive(Default)]
pub(super) struct Journal(pub BTreeMap<u64, TickNotes>);

#[derive(Default)]
pub(super) struct TickNotes {
    pub arrivals: Vec<Arrival>,
    /// The nodes that were entered, but for those that only started again.
    pub entered: Vec<Symbol>,
    /// The node of the last handler that went anywhere, and its place in `on`.
    transition: Option<(Symbol, usize)>,
}

impl Journal {
    /// `nodes` are as they stood before the tick of these steps.
    pub fn note(&mut self, maps: &[Node], nodes: &[NodeState], steps: &[Step]) {
        let mut notes =
            TickNotes { arrivals: explanation::arrivals(maps, nodes, steps), ..TickNotes::default() };
        for record in steps.iter().map(|step| &step.record) {
            match record.event {
                TraceEvent::Entered(cause) if cause != Cause::Repeat => notes.entered.push(record.node),
                TraceEvent::Handled(place) => {
                    let roots = explanation::grow(maps, nodes.to_vec(), &[]);
                    let node =
                        roots.iter().flat_map(Branch::all_nodes).find(|node| node.state.path == record.node);
                    if node
                        .and_then(|node| node.written.on.get(place))
                        .is_some_and(|handler| !handler.to.is_empty())
                    {
                        notes.transition = Some((record.node, place));
                    }
                }
                _ => {}
            }
        }
        if let Some(step) = steps.last().filter(|_| !notes.arrivals.is_empty() || !notes.entered.is_empty()) {
            self.0.insert(step.record.tick, notes);
        }
    }

    pub fn keep(&mut self, ticks: Range<u64>) {
        self.0.retain(|tick, _| ticks.contains(tick));
    }

    /// The last in a map before so many ticks were done.
    pub fn last_transition(&self, map: &str, ticks: u64) -> Option<(Symbol, usize)> {
        let is_in_map = |(node, _): &(Symbol, usize)| {
            node.as_str().strip_prefix(map).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.0.range(..ticks).rev().find_map(|(_, notes)| notes.transition.filter(is_in_map))
    }

    /// Lists the events up to now, the latest first. Returns the tick of one that is clicked.
    pub fn show_events(&self, ui: &mut Ui, ticks: u64) -> Option<u64> {
        let all = || {
            self.0
                .range(..ticks)
                .rev()
                .flat_map(|(&tick, notes)| notes.arrivals.iter().rev().map(move |arrival| (tick, arrival)))
        };
        let mut clicked = None;
        for (tick, Arrival { event, outcome }) in all().take(MOST_LISTED) {
            ui.horizontal_top(|ui| {
                let button = ui.add(Button::new(RichText::new(tick.to_string()).monospace()).small());
                clicked = clicked
                    .or(button.accessible_name(format!("Go to tick {tick}")).clicked().then_some(tick));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.add(Label::new(event).wrap());
                    let (Ok(words) | Err(words)) = outcome;
                    let color = if outcome.is_ok() { RUNNING } else { TROUBLE };
                    ui.add(Label::new(RichText::new(words).color(color.gamma_multiply(0.8))).wrap());
                });
            });
        }
        match all().count() {
            0 => _ = ui.weak("None has arrived in the ticks that are remembered."),
            count => style::more(ui, count, MOST_LISTED),
        }
        clicked
    }
}
