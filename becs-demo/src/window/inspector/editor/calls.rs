//! Forms for calls, from what the registry says of each function.

use std::cell::OnceCell;

use becs_core::{Call, Data, Entry, Error, Registry, Role, Table};
use eframe::egui::{Label, Response, RichText, Ui};

use crate::window::inspector::fields::{self, Member};
use crate::window::inspector::lists::{self, Handles};
use crate::window::inspector::style;

/// The registry's entries, each with its defaults, which are slow to find.
pub(super) struct Catalog(Vec<(Entry, OnceCell<Table<Data>>)>);

impl Catalog {
    pub fn of(registry: &Registry) -> Self {
        let functions = registry.entries().into_iter().filter(|entry| entry.role.is_function());
        Self(functions.map(|entry| (entry, OnceCell::new())).collect())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Calls<'a> {
    pub catalog: &'a Catalog,
    pub registry: &'a Registry,
}

impl Calls<'_> {
    pub fn list(self, ui: &mut Ui, title: &str, role: Role, calls: &mut Vec<Call>) {
        self.at_most(usize::MAX, ui, title, role, calls);
    }

    pub fn optional(self, ui: &mut Ui, title: &str, role: Role, call: &mut Option<Call>) {
        let mut calls = Vec::from_iter(call.take());
        self.at_most(1, ui, title, role, &mut calls);
        *call = calls.pop();
    }

    fn at_most(self, most: usize, ui: &mut Ui, title: &str, role: Role, calls: &mut Vec<Call>) {
        ui.push_id(title, |ui| {
            let button = lists::heading(ui, title, calls.len() < most);
            lists::list(ui, calls, |ui, _, call, handles| self.call(ui, call, handles));
            calls.extend(self.choose(&button, role));
        });
    }

    /// A menu of the functions that have a role.
    pub fn choose(self, button: &Response, role: Role) -> Option<Call> {
        let entries = || self.catalog.0.iter().map(|(entry, _)| entry).filter(|entry| entry.role == role);
        let chosen =
            lists::choose(button, || entries().map(|entry| (entry.name, entry.doc.to_owned())).collect());
        entries().nth(chosen?).map(|entry| Call::named(entry.name))
    }

    pub fn call(self, ui: &mut Ui, call: &mut Call, handles: Handles) {
        let name = call.function.to_string();
        let known = self.catalog.0.iter().find(|(entry, _)| entry.name == name);
        let doc = known.map_or("", |(entry, _)| entry.doc);
        let title = |ui: &mut Ui| {
            let label = Label::new(RichText::new(&name).monospace().strong()).truncate();
            ui.add(label).on_hover_text(doc);
        };
        if let Some(Ok(operands)) = call.operands() {
            style::ends(ui, |ui| handles(ui, &name), title);
            return self.operands(ui, call, operands);
        }
        let Some((entry, defaults)) = known.filter(|(entry, _)| !entry.members.is_empty()) else {
            style::ends(ui, |ui| handles(ui, &name), title);
            return unnamed_argument(ui, call);
        };

        let defaults = defaults.get_or_init(|| self.registry.defaults(entry));
        let members = entry.members.iter().map(|key| Member { key, first_value: defaults.get(key).cloned() });
        let (members, written) = (Vec::from_iter(members), arguments(call, entry));
        let mut set = |arguments: Table<Data>| {
            rewrite(call, arguments.iter().map(|(key, value)| format!("{key}: {value}")))
        };
        style::ends(
            ui,
            |ui| handles(ui, &name),
            |ui| {
                title(ui);
                fields::more(ui, &format!("Add an argument to {name}"), &written, &members, &mut set);
            },
        );
        fields::record(ui, &name, &written, &members, &mut set);
    }

    /// The conditions within `all`, `any` or `not`.
    fn operands(self, ui: &mut Ui, call: &mut Call, written: Vec<Call>) {
        let (mut operands, most) =
            (written.clone(), if call.function.as_str() == "not" { 1 } else { usize::MAX });
        lists::list(ui, &mut operands, |ui, _, operand, handles| self.call(ui, operand, handles));
        if operands.len() < most {
            let button = style::sign(ui, "+", &format!("Add to {}", call.function));
            operands.extend(self.choose(&button, Role::Condition));
        }
        if operands != written {
            // Only nesting beyond what a file may have can fail, and then the call stays as it was.
            let _ = rewrite(call, operands.iter().map(Call::to_string));
        }
    }
}

/// By name. The first one's may have been left off.
fn arguments(call: &Call, entry: &Entry) -> Table<Data> {
    let is_named = |table: &Table<Data>| table.iter().all(|(key, _)| entry.members.contains(key));
    let named = call.args.parse().ok().filter(is_named);
    named.unwrap_or_else(|| Table::from_iter([(entry.members[0].as_str(), call.args.clone())]))
}

/// For a function whose argument is not a struct.
fn unnamed_argument(ui: &mut Ui, call: &mut Call) {
    if call.args != Data::default() {
        let (name, value) = (format!("{} value", call.function), call.args.clone());
        fields::line(ui, "value", &name, Some(&value), &mut |value| {
            rewrite(call, value.iter().map(Data::to_string))
        });
    }
}

/// Through text, so that the call is saved as a person would have written it.
fn rewrite(call: &mut Call, arguments: impl Iterator<Item = String>) -> Result<(), Error> {
    *call =
        Data::from_ron(&format!("{}({})", call.function, Vec::from_iter(arguments).join(", ")))?.parse()?;
    Ok(())
}
