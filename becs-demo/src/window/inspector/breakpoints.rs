//! Pausing the game when a node is entered, an event arrives or an expression becomes true.

use std::collections::HashSet;

use becs_core::{Datum, Entity, Error, HostEvent, Node, Simulation, TraceEvent, TraceRecord};
use eframe::egui::{Checkbox, Label, RichText, Ui};

use super::probe::Finding;
use super::style::{self, TROUBLE};
use super::{fields, lists};
use crate::explanation;
use crate::labels::Labels;

#[derive(Default)]
pub(super) struct Breakpoints {
    list: Vec<Breakpoint>,
    /// Why the last one was not added.
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Entry,
    Event,
    Expression,
}

struct Breakpoint {
    kind: Kind,
    /// The end of a node's path, an event's name, or an expression.
    text: String,
    is_on: bool,
    /// Without one, any entity sets it off.
    only: Option<Entity>,
    /// Those for which the expression held before this tick.
    held: HashSet<Entity>,
}

impl Breakpoints {
    pub fn add(&mut self, kind: Kind, text: &str, only: Option<Entity>) {
        self.list.retain(|other| (other.kind, &*other.text, other.only) != (kind, text, only));
        self.list.push(Breakpoint { kind, text: text.to_owned(), is_on: true, only, held: HashSet::new() });
    }

    pub fn need_a_trace(&self) -> bool {
        self.list.iter().any(|breakpoint| breakpoint.is_on && breakpoint.kind != Kind::Expression)
    }

    /// The game may have been rewound or edited since the last tick, so nothing is kept from that.
    pub fn before_tick(&mut self, simulation: &Simulation) {
        self.list
            .iter_mut()
            .for_each(|breakpoint| breakpoint.held = breakpoint.holders(simulation).into_iter().collect());
    }

    /// The first that the tick has set off, and the entity that did.
    pub fn after_tick(
        &self,
        simulation: &Simulation,
        records: &[TraceRecord],
        for_host: &[HostEvent],
    ) -> Option<(Finding, Option<Entity>)> {
        self.list.iter().filter(|breakpoint| breakpoint.is_on).find_map(|breakpoint| {
            let Breakpoint { kind, text, only, held, .. } = breakpoint;
            let is_watched = |entity: Option<Entity>| only.is_none() || *only == entity;
            let mut records = records.iter().filter(|record| is_watched(Some(record.entity)));
            let (entity, node, deed) = match kind {
                Kind::Entry => {
                    let record = records.find(|record| matches!(record.event, TraceEvent::Entered(_)) && ends_with(record.node.as_str(), text))?;
                    (Some(record.entity), Some(record.node), format!("entered {}", record.node))
                }
                Kind::Event => {
                    let got = records.find(|record| matches!(record.event, TraceEvent::Arrived { name, .. } if explanation::hears(text, name.as_str())));
                    let sent = || for_host.iter().find(|event| is_watched(event.sender()) && explanation::hears(text, event.name().as_str()));
                    let sent = || sent().map(|event| (event.sender(), None, format!("sent `{text}` to the host")));
                    got.map(|record| (Some(record.entity), None, format!("got `{text}`"))).or_else(sent)?
                }
                Kind::Expression => {
                    let entity = breakpoint.holders(simulation).into_iter().find(|entity| !held.contains(entity))?;
                    (Some(entity).filter(|&entity| entity != Entity::DANGLING), None, format!("came to have `{text}`"))
                }
            };
            let who = entity.map_or("the game".to_owned(), |entity| Labels::of(simulation).label(entity));
            let words = format!("Breakpoint in tick {}: {who} {deed}.", simulation.ticks().saturating_sub(1));
            Some((Finding { ticks: simulation.ticks(), words, culprit: entity.zip(node), field: None }, entity))
        })
    }

    pub fn show(&mut self, ui: &mut Ui, simulation: &Simulation, selected: Option<Entity>) {
        ui.weak("The game pauses after a tick in which one of these happens. Type one, and press Enter.");
        let prompts = [
            (Kind::Entry, "A node is entered"),
            (Kind::Event, "An event arrives"),
            (Kind::Expression, "An expression becomes true"),
        ];
        for (kind, hint) in prompts {
            if let Some(text) = fields::prompt(ui, hint) {
                self.error = check(kind, &text, simulation)
                    .map(|()| self.add(kind, &text, None))
                    .err()
                    .map(|error| fields::describe(&error));
            }
        }
        self.error.iter().for_each(|error| _ = ui.colored_label(TROUBLE, error));
        ui.separator();
        let labels = Labels::of(simulation);
        style::scroll_area().show(ui, |ui| {
            lists::list(ui, &mut self.list, |ui, _, Breakpoint { kind, text, is_on, only, .. }, handles| {
                let what = match kind {
                    Kind::Entry => "entering",
                    Kind::Event => "event",
                    Kind::Expression => "expression",
                };
                style::ends(
                    ui,
                    |ui| handles(ui, text),
                    |ui| ui.add(Checkbox::new(is_on, what)).accessible_name(format!("Stop at {text}")),
                );
                ui.add(Label::new(RichText::new(&*text).monospace()).wrap());
                if let Some(entity) = only.or(selected) {
                    let mut is_only = only.is_some();
                    ui.checkbox(&mut is_only, format!("only for {}", labels.label(entity)));
                    *only = is_only.then_some(entity);
                }
                // A reload can take away what it names.
                if let Some(error) = simulation.evaluator(text).err().filter(|_| *kind == Kind::Expression) {
                    ui.colored_label(TROUBLE, fields::describe(&error));
                }
            });
        });
    }
}

impl Breakpoint {
    /// The entities for which its expression holds. [`Entity::DANGLING`] stands for the game, if it needs no entity.
    fn holders(&self, simulation: &Simulation) -> Vec<Entity> {
        let is_asked = self.is_on && self.kind == Kind::Expression;
        let Some(Ok(value)) = is_asked.then(|| simulation.evaluator(&self.text)) else { return Vec::new() };
        let mut entities = match self.only.or(value(Entity::DANGLING).map(|_| Entity::DANGLING)) {
            Some(only) => vec![only],
            None => simulation.world().iter().map(|entity| entity.entity()).collect(),
        };
        entities.retain(|&entity| value(entity) == Some(Datum::Bool(true)));
        entities.sort_unstable();
        entities
    }
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// A misspelt breakpoint would never stop the game, and so mislead.
fn check(kind: Kind, text: &str, simulation: &Simulation) -> Result<(), Error> {
    match kind {
        Kind::Entry => {
            let mut paths = Vec::new();
            for (name, _) in simulation.definitions().maps.iter() {
                simulation.map(name).iter().for_each(|root| add_paths(root, name.to_string(), &mut paths));
            }
            let names = paths.iter().filter_map(|path| path.rsplit('/').next());
            paths
                .iter()
                .any(|path| ends_with(path, text))
                .then_some(())
                .ok_or_else(|| Error::unknown("node", text, names))
        }
        Kind::Event => {
            let is_known = simulation
                .event_names()
                .any(|name| explanation::hears(text, name) || explanation::hears(name, text));
            is_known.then_some(()).ok_or_else(|| Error::unknown("event", text, simulation.event_names()))
        }
        Kind::Expression => {
            drop(simulation.evaluator(text)?);
            simulation
                .evaluator(&format!("!({text})"))
                .map(drop)
                .map_err(|_| Error::new("the expression must be true or false, as `Health.current < 10` is"))
        }
    }
}

fn add_paths(node: &Node, path: String, paths: &mut Vec<String>) {
    for (place, child) in node.children().into_iter().flat_map(|(_, children)| children.iter()).enumerate() {
        let name = child.name.as_ref().map_or_else(|| format!("#{place}"), |name| name.to_string());
        add_paths(child, format!("{path}/{name}"), paths);
    }
    paths.push(path);
}
