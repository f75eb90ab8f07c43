//! The form of a scene's own constants, components, resources and events.

use becs_core::{Data, Declarations, Table};
use eframe::egui::{Label, RichText, Ui};

use crate::window::inspector::{fields, lists, style};

pub(super) fn show(ui: &mut Ui, declare: &mut Declarations) {
    let Declarations { constants, components, resources, events, .. } = declare;
    style::scroll_area().id_salt("declared").show(ui, |ui| {
        ui.weak("A default gives its type: 0.5, int(1), false, (0, 0), \"name\", or None for an entity. Empty a field to remove it.");
        ui.push_id("constants", |ui| {
            ui.label(RichText::new("constants").color(style::ACCENT));
            members(ui, "constant", constants, "New constant");
        });
        for (kind, types) in [("component", components), ("resource", resources), ("event", events)] {
            ui.push_id(kind, |ui| {
                ui.label(RichText::new(format!("{kind}s")).color(style::ACCENT));
                values(ui, types, |ui, name, table| members(ui, name, table, &format!("New member of {name}")));
                if let Some(name) = fields::prompt(ui, &format!("New {kind}")).filter(|name| types.get(name).is_none()) {
                    types.insert(name, Data::default());
                }
            });
        }
    });
}

/// A card for each of a table's values, which is one line unless it is a record.
pub(super) fn values(
    ui: &mut Ui,
    values: &mut Table<Data>,
    mut show_record: impl FnMut(&mut Ui, &str, &mut Table<Data>),
) {
    let mut removed = None;
    for (name, value) in values.iter_mut() {
        ui.push_id(name.as_str(), |ui| {
            lists::card(ui, |ui| {
                let remove = |ui: &mut Ui| {
                    removed = removed
                        .take()
                        .or(style::sign(ui, "×", &format!("Remove {name}")).clicked().then(|| name.clone()))
                };
                style::ends(ui, remove, |ui| {
                    ui.add(Label::new(RichText::new(name.as_str()).strong()).truncate())
                });
                // `int(1)` reads as a record too.
                let Some(written) =
                    value.parse::<Table<Data>>().ok().filter(|_| value.to_string().starts_with(['(', '{']))
                else {
                    return fields::line(
                        ui,
                        "value",
                        &format!("{name} value"),
                        Some(&value.clone()),
                        &mut |new| {
                            *value = new.unwrap_or_default();
                            Ok(())
                        },
                    );
                };
                let mut changed = written.clone();
                show_record(ui, name, &mut changed);
                if let Some(changed) = (changed != written).then(|| record(&changed)).flatten() {
                    *value = changed;
                }
            })
        });
    }
    removed.into_iter().for_each(|name| _ = values.remove(&name));
}

/// In parentheses if it can be, as a person would write it.
fn record(members: &Table<Data>) -> Option<Data> {
    let written = Vec::from_iter(members.iter().map(|(key, value)| format!("{key}: {value}"))).join(", ");
    Data::from_ron(&format!("({written})")).or_else(|_| Data::of(members)).ok()
}

/// A line for each, and a field for the name of another.
pub(super) fn members(ui: &mut Ui, owner: &str, table: &mut Table<Data>, hint: &str) {
    let written = table.clone();
    let members = Vec::from_iter(written.iter().map(|(key, _)| fields::Member { key, first_value: None }));
    fields::record(ui, owner, &written, &members, &mut |changed| {
        *table = changed;
        Ok(())
    });
    if let Some((name, zero)) =
        fields::prompt(ui, hint).filter(|name| table.get(name).is_none()).zip(Data::of(&0).ok())
    {
        table.insert(name, zero);
    }
}
