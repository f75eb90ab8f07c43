//! The form of one node.

use becs_core::{Consideration, Data, Error, Handler, Located, Node, Role, Rule, Table};
use eframe::egui::{Button, ComboBox, Label, RichText, Ui};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::{self, Address};
use super::calls::Calls;
use crate::window::inspector::fields::{self, Member};
use crate::window::inspector::lists::{self, Handles};
use crate::window::inspector::style;

// The members that hold no calls or nodes, each with what it is when it is added.
const NODE_SETTINGS: &str = r#"(name: "new", include: "map", group: "game", each: true, repeat: true, final: true,
    interruptible: false, hold_for: 1.0, cooldown: 1.0, weight: 1.0, initial: "child", history: shallow, any: true,
    every: 1.0, inertia: 1.25, times: 2, retry: 1)"#;
const HANDLER_SETTINGS: &str = r#"(event: "*", started: "action", held: "action", ended: "action",
    changed: "Position", after: 1.0, every: 1.0, done: "self", failed: "self", to: "node", reenter: true, eager: true, last: true,
    consume: true)"#;
const CONSIDERATION_SETTINGS: &str = "(range: (0, 1), curve: polynomial(exponent: 2))";

const RULES: [(Rule, &str); 7] = [
    (Rule::States, "One child at a time, moved by transitions"),
    (Rule::Parallel, "Every child that qualifies"),
    (Rule::Sequence, "Each child in turn, as the last is done"),
    (Rule::Fallback, "Each child in turn, as the last fails"),
    (Rule::Reflexes, "The first child that can be entered"),
    (Rule::Utility, "The best-scoring pair of child and target"),
    (Rule::Random, "One child, drawn by weight"),
];

pub(super) struct NodeForm<'a> {
    pub calls: Calls<'a>,
    pub at: &'a Address,
    /// Those that a new child can include, with a few words on each.
    pub maps: &'a [(String, String)],
}

impl NodeForm<'_> {
    /// Returns another node that the user wants to go to.
    pub fn show(&self, ui: &mut Ui, node: &mut Node) -> Option<Address> {
        let (calls, mut next) = (self.calls, None);
        lists::card(ui, |ui| settings(ui, "node", node, NODE_SETTINGS, &mut |_, _| {}));
        for map in &node.include {
            if ui.link(format!("Go to the included map {map}")).clicked() {
                next = Some(Address::root(map));
            }
        }
        calls.optional(ui, "target", Role::Finder, &mut node.target);
        calls.optional(ui, "when", Role::Condition, &mut node.when);
        ui.push_id("consider", |ui| self.considerations(ui, &mut node.consider));
        calls.list(ui, "enter", Role::Behavior, &mut node.enter);
        if node.states.is_some() || !node.on_initial.is_empty() {
            calls.list(ui, "on_initial", Role::Behavior, &mut node.on_initial);
        }
        calls.list(ui, "update", Role::Behavior, &mut node.update);
        calls.list(ui, "late_update", Role::Behavior, &mut node.late_update);
        calls.list(ui, "exit", Role::Behavior, &mut node.exit);
        ui.push_id("on", |ui| self.handlers(ui, &mut node.on));
        next = ui.push_id("children", |ui| self.children(ui, node)).inner.or(next);
        calls.list(ui, "draw", Role::Behavior, &mut node.draw);
        next
    }

    fn considerations(&self, ui: &mut Ui, considerations: &mut Vec<Located<Consideration>>) {
        let button = lists::heading(ui, "consider", true);
        lists::list(ui, considerations, |ui, _, consideration, handles| {
            self.calls.call(ui, &mut consideration.input, handles);
            settings(ui, "response", &mut **consideration, CONSIDERATION_SETTINGS, &mut |_, _| {});
        });
        if let Some(input) = self.calls.choose(&button, Role::Scorer) {
            considerations.extend(Node::new().consider(input, (0.0, 1.0), Default::default()).consider);
        }
    }

    fn handlers(&self, ui: &mut Ui, handlers: &mut Vec<Located<Handler>>) {
        if lists::heading(ui, "on", true).clicked() {
            handlers.push(Handler::after(1.0).into());
        }
        lists::list(ui, handlers, |ui, _, handler, handles| {
            settings(ui, "handler", &mut **handler, HANDLER_SETTINGS, handles);
            self.calls.optional(ui, "when", Role::Condition, &mut handler.when);
            self.calls.list(ui, "do", Role::Behavior, &mut handler.calls);
        });
    }

    fn children(&self, ui: &mut Ui, node: &mut Node) -> Option<Address> {
        let mut rule = node.children().map(|(rule, _)| rule);
        let mut children = address::slots(node).into_iter().find_map(|(_, slot)| slot.take());
        let button = ui.horizontal(|ui| {
            let button = lists::heading(ui, "children", rule.is_some());
            let rules = ComboBox::from_id_salt("rule").selected_text(rule.map_or("none", Rule::name));
            let rules = rules.show_ui(ui, |ui| {
                ui.selectable_value(&mut rule, None, "none");
                for (other, about) in RULES {
                    ui.selectable_value(&mut rule, Some(other), other.name()).on_hover_text(about);
                }
            });
            rules.response.accessible_name("Rule");
            button
        });
        let (_, slot) = address::slots(node).into_iter().find(|&(other, _)| Some(other) == rule)?;
        let children = slot.insert(children.take().unwrap_or_else(|| vec![Node::new().into()].into()));

        let mut next = None;
        lists::list(ui, children, |ui, position, child, handles| {
            let title = address::title(child, position);
            style::ends(
                ui,
                |ui| handles(ui, &title),
                |ui| {
                    let link = Button::new(RichText::new(&title).strong()).small().truncate();
                    if ui.add(link).accessible_name(format!("Go to {title}")).clicked() {
                        next = Some(self.at.child(position));
                    }
                    ui.add(Label::new(RichText::new(style::summary(child)).weak()).truncate());
                },
            );
        });
        let offers = || {
            let blank = ("node", "A node with nothing in it yet".to_owned());
            let rules = RULES.map(|(rule, about)| (rule.name(), about.to_owned()));
            let maps =
                self.maps.iter().map(|(name, about)| (name.as_str(), format!("Includes this map: {about}")));
            [blank].into_iter().chain(rules).chain(maps).collect()
        };
        children.extend(lists::choose(&button.inner, offers).map(|chosen| self.new_child(chosen).into()));
        next
    }

    /// By its position among the offers.
    fn new_child(&self, chosen: usize) -> Node {
        match chosen.checked_sub(1) {
            None => Node::new(),
            Some(rule) if rule < RULES.len() => Node::new().rule(RULES[rule].0, [Node::new()]),
            Some(map) => Node::new().include(&self.maps[map - RULES.len()].0),
        }
    }
}

/// The members of `value` that `first_values` lists, as they would be written.
pub(super) fn settings<T>(ui: &mut Ui, owner: &str, value: &mut T, first_values: &str, handles: Handles)
where
    T: Serialize + DeserializeOwned,
{
    let table = |data: Result<Data, Error>| data.and_then(|data| data.parse::<Table<Data>>());
    let (Ok(written), Ok(first_values)) = (table(Data::of(value)), table(Data::from_ron(first_values)))
    else {
        return;
    };
    let members = first_values.iter().map(|(key, value)| Member { key, first_value: Some(value.clone()) });
    let members = Vec::from_iter(members);
    let mut set = |table: Table<Data>| Data::of(&table)?.parse().map(|changed| *value = changed);
    ui.push_id(owner, |ui| {
        style::ends(
            ui,
            |ui| handles(ui, owner),
            |ui| {
                ui.weak(owner);
                fields::more(ui, &format!("Add a setting to {owner}"), &written, &members, &mut set);
            },
        );
        fields::record(ui, owner, &written, &members, &mut set);
    });
}
