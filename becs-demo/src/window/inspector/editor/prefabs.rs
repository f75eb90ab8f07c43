//! The form of a prefab.

use becs_core::{Data, Entry, Options, Registry, Role, Simulation, Table, Template};
use eframe::egui::{ComboBox, RichText, Ui};

use super::{declared, node};
use crate::window::inspector::fields::{self, Member};
use crate::window::inspector::{lists, style, values};

/// Each with what it is when it is added.
const SETTINGS: &str = r#"(prefab: "base", maps: "map", supplied: "Position")"#;

pub(super) fn show(ui: &mut Ui, prefabs: &mut Table<Template>, shown: &mut String, registry: &Registry) {
    if prefabs.get(shown).is_none() {
        *shown = prefabs.iter().next().map(|(name, _)| name.to_string()).unwrap_or_default();
    }
    ui.horizontal(|ui| {
        let names = ComboBox::from_id_salt("prefab").height(400.0).truncate().selected_text(&*shown).show_ui(
            ui,
            |ui| {
                prefabs
                    .iter()
                    .for_each(|(name, _)| _ = ui.selectable_value(shown, name.to_string(), name.as_str()));
            },
        );
        names.response.accessible_name("Prefab");
        if !prefabs.is_empty() && style::sign(ui, "×", "Remove the prefab").clicked() {
            prefabs.remove(shown);
        }
        if let Some(name) = fields::prompt(ui, "New prefab") {
            prefabs.insert(name.as_str(), prefabs.get(&name).cloned().unwrap_or_default());
            *shown = name;
        }
    });
    let Some(prefab) = prefabs.get_mut(shown) else { return };
    style::scroll_area().id_salt(&*shown).show(ui, |ui| {
        ui.push_id(&*shown, |ui| {
            ui.weak("A change reaches the entities that are spawned from now on, and all after a restart.");
            lists::card(ui, |ui| node::settings(ui, "prefab", prefab, SETTINGS, &mut |_, _| {}));
            show_components(ui, &mut prefab.components, registry);
            ui.label(RichText::new("set").color(style::ACCENT));
            declared::members(ui, "set", &mut prefab.set, "Set a field, such as Position.x");
        });
    });
}

fn show_components(ui: &mut Ui, components: &mut Table<Data>, registry: &Registry) {
    let entries = || registry.entries().into_iter().filter(|entry| entry.role == Role::Component);
    let button = lists::heading(ui, "components", true);
    let lacking = || entries().filter(|entry| components.get(entry.name).is_none());
    let chosen =
        lists::choose(&button, || lacking().map(|entry| (entry.name, entry.doc.to_owned())).collect());
    if let Some(entry) = chosen.and_then(|chosen| lacking().nth(chosen)) {
        components.insert(entry.name, first_value(&entry, registry));
    }
    declared::values(ui, components, |ui, name, table| {
        // They are slow to find, so they are kept for as long as the registry is the same.
        let id = ui.make_persistent_id(std::ptr::from_ref(registry).addr());
        let defaults = ui.data(|data| data.get_temp::<Table<Data>>(id));
        let defaults = defaults.unwrap_or_else(|| {
            entries()
                .find(|entry| entry.name == name)
                .map(|entry| registry.defaults(&entry))
                .unwrap_or_default()
        });
        let written = table.clone();
        let others = written.iter().filter(|(key, _)| defaults.get(key).is_none());
        let members = Vec::from_iter(
            defaults
                .iter()
                .chain(others)
                .map(|(key, value)| Member { key, first_value: Some(value.clone()) }),
        );
        let mut set = |changed| {
            *table = changed;
            Ok(())
        };
        fields::record(ui, name, &written, &members, &mut set);
        fields::more(ui, &format!("Add a member to {name}"), &written, &members, &mut set);
        ui.data_mut(|data| _ = data.insert_temp(id, defaults.clone()));
    });
}

/// One that the component accepts, found by trying them in a world of its own.
fn first_value(entry: &Entry, registry: &Registry) -> Data {
    let mut trial = Simulation::new(registry.clone(), Options::default());
    let entity = trial.world_mut().spawn(());
    values::first_values(entry.name)
        .find(|value| trial.insert_named(entity, entry.name, value).is_ok())
        .unwrap_or_default()
}
