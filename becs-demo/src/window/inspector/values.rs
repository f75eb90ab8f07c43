//! The components of an entity and the game's resources, as fields that can be typed over.

use becs_core::{Data, Datum, Entity, Entry, Error, Registry, Role, Simulation, Table};
use eframe::egui::{Label, RichText, Ui};

use super::style::{self, TROUBLE};
use super::wish::Wish;
use super::{fields, lists};
use crate::labels::Labels;

/// The registry's components and resources, which are slow to list.
#[derive(Default)]
pub(super) struct ValueTypes(Vec<(Entry, Vec<FieldRow>)>);

struct FieldRow {
    path: String,
    /// How many numbers it has, if it is a vector.
    lanes: usize,
}

impl ValueTypes {
    pub fn of(registry: &Registry) -> Self {
        let entries = registry
            .entries()
            .into_iter()
            .filter(|entry| matches!(entry.role, Role::Component | Role::Resource));
        let with_rows = entries.map(|entry| {
            let whole = |path: &String| {
                entry
                    .members
                    .iter()
                    .find(|other| path.rsplit_once('.').is_some_and(|(start, _)| start == *other))
            };
            let lanes =
                |path: &String| entry.members.iter().filter(|other| whole(other) == Some(path)).count();
            let rows = entry
                .members
                .iter()
                .filter(|path| whole(path).is_none())
                .map(|path| FieldRow { path: path.clone(), lanes: lanes(path) });
            let rows = rows.collect();
            (entry, rows)
        });
        Self(with_rows.collect())
    }

    fn with(&self, role: Role) -> impl Iterator<Item = &(Entry, Vec<FieldRow>)> {
        self.0.iter().filter(move |(entry, _)| entry.role == role)
    }

    pub fn show_resources(&self, ui: &mut Ui, simulation: &mut Simulation, wishes: &mut Vec<Wish>) {
        let declared = simulation.declared_resources();
        let mut resources = Vec::from_iter(self.with(Role::Resource).filter(|(_, rows)| !rows.is_empty()));
        resources.sort_by_key(|(entry, _)| declared.get(entry.name).is_none());
        for (entry, rows) in resources {
            style::section(entry.name).default_open(declared.get(entry.name).is_some()).show_unindented(
                ui,
                |ui| {
                    rows.iter().for_each(|row| show_field(ui, simulation, None, row, wishes));
                },
            );
        }
    }

    pub fn show_components(
        &self,
        ui: &mut Ui,
        simulation: &mut Simulation,
        entity: Entity,
        wishes: &mut Vec<Wish>,
    ) {
        let components = match simulation.components(entity) {
            Ok(components) => components,
            Err(error) => {
                ui.colored_label(TROUBLE, error.to_string());
                return;
            }
        };
        for (name, value) in components.iter() {
            let rows = self
                .with(Role::Component)
                .find(|(entry, _)| entry.name == name.as_str())
                .map_or(&[][..], |(_, rows)| rows);
            ui.push_id(name.as_str(), |ui| {
                lists::card(ui, |ui| show_component(ui, simulation, entity, (name, value), rows, wishes))
            });
        }
        let lacking = || {
            self.with(Role::Component)
                .map(|(entry, _)| entry)
                .filter(|entry| components.get(entry.name).is_none())
        };
        let button = ui.button("Add a component");
        let chosen =
            lists::choose(&button, || lacking().map(|entry| (entry.name, entry.doc.to_owned())).collect());
        if let Some(entry) = chosen.and_then(|chosen| lacking().nth(chosen)) {
            let mut errors = first_values(entry.name)
                .map(|value| simulation.insert_named(entity, entry.name, &value).err());
            let error =
                errors.try_fold(None, |first: Option<Error>, error| Some(first.or(Some(error?)))).flatten();
            ui.data_mut(|data| {
                _ = data.insert_temp(button.id.with("error"), error.as_ref().map(fields::describe))
            });
            wishes.push(Wish::Edited);
        }
        if let Some(error) =
            ui.data(|data| data.get_temp::<Option<String>>(button.id.with("error"))).flatten()
        {
            ui.colored_label(TROUBLE, error);
        }
    }
}

fn show_component(
    ui: &mut Ui,
    simulation: &mut Simulation,
    entity: Entity,
    (name, value): (&str, &Data),
    rows: &[FieldRow],
    wishes: &mut Vec<Wish>,
) {
    let mut is_removed = false;
    let remove = |ui: &mut Ui| is_removed = style::sign(ui, "×", &format!("Remove {name}")).clicked();
    style::ends(ui, remove, |ui| ui.add(Label::new(RichText::new(name).strong()).truncate()));
    rows.iter().for_each(|row| show_field(ui, simulation, Some(entity), row, wishes));

    // What is no field, such as a list, is written as in a file, and replaces the whole component.
    let (mut value, labels) = (value.clone(), Labels::of(simulation));
    value.name_entities(&|entity| labels.id(entity));
    let mut set =
        |value: Data| simulation.insert_named(entity, name, &value).map(|()| wishes.push(Wish::Edited));
    match value.parse::<Table<Data>>() {
        Ok(members) if !rows.is_empty() => {
            let is_field = |key: &str| {
                rows.iter().any(|row| row.path == name || row.path.split('.').nth(1) == Some(key))
            };
            let others = members
                .iter()
                .filter(|(key, _)| !is_field(key))
                .map(|(key, _)| fields::Member { key, first_value: None });
            fields::record(ui, name, &members, &Vec::from_iter(others), &mut |members| {
                set(Data::of(&members)?)
            });
        }
        _ if rows.is_empty() && value != Data::default() => {
            fields::line(ui, "value", name, Some(&value), &mut |value| set(value.unwrap_or_default()))
        }
        _ => {}
    }
    if is_removed && simulation.remove_named(entity, name).is_ok() {
        wishes.push(Wish::Edited);
    }
}

fn show_field(
    ui: &mut Ui,
    simulation: &mut Simulation,
    owner: Option<Entity>,
    FieldRow { path, lanes }: &FieldRow,
    wishes: &mut Vec<Wish>,
) {
    let Some(value) = read(simulation, owner, path) else { return };
    // Looking up names is slow where thousands of entities have one.
    let shown = match value {
        Datum::Entity(Some(_)) => spelt(value, Some(*lanes), &Labels::of(simulation)),
        _ => spelt_plainly(value, Some(*lanes)),
    };
    let (mut is_asked, key) = (false, path.split_once('.').map_or("value", |(_, member)| member));
    let ask =
        |ui: &mut Ui| is_asked = style::sign(ui, "←", &format!("Go to the last change of {path}")).clicked();
    let mut set = |text: String| write(simulation, owner, path, &text).map(|()| wishes.push(Wish::Edited));
    ui.push_id(path, |ui| {
        style::ends(ui, ask, |ui| ui.vertical(|ui| fields::text_line(ui, key, path, shown, &mut set)))
    });
    wishes.extend(is_asked.then(|| Wish::LastChange(owner, path.clone())));
}

/// What to try as the value of a component that is added, until one suits it.
pub(super) fn first_values(component: &str) -> impl Iterator<Item = Data> {
    // With zeroes, these would make the entity vanish.
    let [number, vector] =
        if matches!(component, "Scale" | "Opacity") { ["1", "(1, 1, 1)"] } else { ["0", "(0, 0)"] };
    ["()", number, vector, "[]", "(0, 0, 0, 1)", "\"white\"", "false"]
        .into_iter()
        .filter_map(|text| Data::from_ron(text).ok())
}

pub(super) fn read(simulation: &Simulation, owner: Option<Entity>, path: &str) -> Option<Datum> {
    owner.map_or_else(|| simulation.resource_field(path), |entity| simulation.field(entity, path)).ok()
}

/// `text` is an expression, or an entity as it is shown.
fn write(simulation: &mut Simulation, owner: Option<Entity>, path: &str, text: &str) -> Result<(), Error> {
    let id = text.rsplit_once('#').and_then(|(_, id)| id.trim().parse::<u32>().ok());
    let with_id =
        || simulation.world().iter().map(|entity| entity.entity()).find(|entity| Some(entity.id()) == id);
    let value = match simulation.entity(text.trim()).or_else(|| id.and_then(|_| with_id())) {
        Some(entity) => entity.into(),
        None => simulation.evaluator(text)?(owner.unwrap_or(Entity::DANGLING))
            .ok_or_else(|| Error::new("it names a field that is not here, or the result is not finite"))?,
    };
    match owner {
        Some(entity) => simulation.set_field(entity, path, value),
        None => simulation.set_resource_field(path, value),
    }
}

/// As an expression spells it. Without `lanes`, a vector's last zeroes are left off.
pub(super) fn spelt(value: Datum, lanes: Option<usize>, labels: &Labels) -> String {
    if let Datum::Entity(Some(entity)) = value { labels.label(entity) } else { spelt_plainly(value, lanes) }
}

fn spelt_plainly(value: Datum, lanes: Option<usize>) -> String {
    match value {
        Datum::Number(number) if f64::from(number as f32) == number => format!("{:?}", number as f32),
        Datum::Number(number) => format!("{number:?}"),
        Datum::Integer(number) => number.to_string(),
        Datum::Bool(flag) => flag.to_string(),
        Datum::Vector(all) => {
            let lanes = lanes
                .filter(|lanes| (2..=4).contains(lanes))
                .unwrap_or(all.iter().rposition(|&lane| lane != 0.0).map_or(0, |last| last + 1).max(2));
            format!("({})", Vec::from_iter(all[..lanes].iter().map(f32::to_string)).join(", "))
        }
        Datum::Name(name) => format!("'{name}'"),
        _ => "none".to_owned(),
    }
}
