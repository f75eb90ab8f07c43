//! The editor's panels: its tools, the way to a node, and the forms.

use std::sync::Arc;

use becs_core::{Registry, Scene, SceneFiles};
use eframe::egui::{Button, ComboBox, Id, Key, Label, Modifiers, Panel, RichText, Ui};

use super::address::{self, Address, Library, LivePath};
use super::calls::{Calls, Catalog};
use super::draft::Draft;
use super::graph::Graph;
use super::node::NodeForm;
use super::overrides::{self, Reach};
use super::saving::Saving;
use super::{declared, prefabs};
use crate::window::game::Game;
use crate::window::inspector::fields;
use crate::window::inspector::style::{self, TARGET, TROUBLE};
use crate::window::inspector::subject::Subject;

pub(super) struct Desk {
    pub draft: Draft,
    pub saving: Saving,
    catalog: Catalog,
    page: Page,
    /// The node that is shown, and the prefab.
    at: Address,
    prefab: String,
    graph: Graph,
    /// What was being dragged when the draft last changed.
    drag: Option<Id>,
    /// What the game had at the end of the last frame.
    running: Arc<Scene>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Maps,
    Prefabs,
    Data,
}

impl Desk {
    pub fn new(scene: Scene, files: Option<SceneFiles>, registry: &Registry) -> Self {
        let (draft, (page, at, prefab, graph, drag)) = (Draft::new(scene), Default::default());
        let (running, saving, catalog) = (draft.running.clone(), Saving::new(files), Catalog::of(registry));
        Self { draft, saving, catalog, page, at, prefab, graph, drag, running }
    }

    pub fn go_to(&mut self, live: &LivePath, registry: &Registry) {
        let library = Library { scene: &self.draft.running, registry };
        self.at = library.locate(live).unwrap_or_else(|| Address::root(live.map));
        self.graph.turn_to(live.map);
        self.page = Page::Maps;
    }

    pub fn show_form(&mut self, ui: &mut Ui, game: &mut Game) {
        ui.horizontal_wrapped(|ui| self.show_tools(ui, game));
        ui.horizontal(|ui| {
            let pages = [(Page::Maps, "Nodes"), (Page::Prefabs, "Prefabs"), (Page::Data, "Data")];
            pages.into_iter().for_each(|(page, title)| _ = ui.selectable_value(&mut self.page, page, title));
        });
        ui.separator();
        self.show_verdict(ui);
        let registry = game.simulation().registry();
        match self.page {
            Page::Maps => self.show_node(ui, registry),
            Page::Prefabs => prefabs::show(
                ui,
                &mut self.draft.scene.prefabs,
                &mut self.prefab,
                game.simulation().registry_with_declared(),
            ),
            Page::Data => declared::show(ui, &mut self.draft.scene.declare),
        }
    }

    /// Says whether the form is wanted.
    pub fn show_graph(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        subject: Option<&Subject>,
        has_form: bool,
    ) -> bool {
        if !has_form {
            ui.horizontal_wrapped(|ui| self.show_tools(ui, game));
            self.show_verdict(ui);
        }
        let before = self.at.clone();
        let wants_form = self.graph.show(ui, &mut self.draft, &mut self.at, game.simulation(), subject);
        if wants_form || self.at != before {
            self.page = Page::Maps;
        }
        wants_form
    }

    /// Says whether the game has got another scene since the last frame.
    pub fn settle(&mut self, ui: &Ui, game: &mut Game, is_shown: bool) -> bool {
        if is_shown {
            self.draft.retry_if_rewound(game.simulation_mut());
            let drag = ui.ctx().dragged_id();
            let has_changed = self.draft.settle(game.simulation_mut(), drag.is_some() && drag == self.drag);
            self.drag = drag.filter(|_| has_changed || drag == self.drag);
            self.saving.outcome.take_if(|_| has_changed);
        }
        self.saving.ask(ui, &mut self.draft, game);
        !Arc::ptr_eq(&std::mem::replace(&mut self.running, self.draft.running.clone()), &self.running)
    }

    fn show_tools(&mut self, ui: &mut Ui, game: &mut Game) {
        let has_keys = !ui.ctx().text_edit_focused() && !self.saving.is_asking();
        let is_pressed = |ui: &mut Ui, label: &str, is_enabled: bool, key: Key| {
            let is_clicked = ui.add_enabled(is_enabled, Button::new(label)).clicked();
            is_clicked
                || is_enabled && has_keys && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key))
        };
        if is_pressed(ui, "Undo", self.draft.can_undo(), Key::Z) {
            self.draft.undo(game.simulation_mut());
        }
        if is_pressed(ui, "Redo", self.draft.can_redo(), Key::Y) {
            self.draft.redo(game.simulation_mut());
        }
        if is_pressed(ui, "Save edits", self.draft.verdict.is_ok(), Key::S) {
            self.saving.save(&mut self.draft, game);
        }
        if ui.add_enabled(self.draft.verdict.is_ok(), Button::new("Save as…")).clicked() {
            self.saving.save_as(game);
        }
        let standing = match &self.saving.outcome {
            Some(Err(error)) => RichText::new(error).color(TROUBLE),
            _ if !self.draft.is_stored() => RichText::new("not saved").color(TARGET),
            Some(Ok(outcome)) => RichText::new(outcome).weak(),
            // It keeps its line, so that no field moves at the first edit.
            None => RichText::new("no edits").weak(),
        };
        if ui.available_size_before_wrap().x < 150.0 {
            ui.end_row();
        }
        ui.add(Label::new(standing).wrap());
    }

    /// At the bottom, so that no field moves from under the pointer.
    fn show_verdict(&self, ui: &mut Ui) {
        if self.draft.verdict.as_ref().is_ok_and(Vec::is_empty) {
            return;
        }
        Panel::bottom("verdict").resizable(false).show(ui, |ui| match &self.draft.verdict {
            Ok(warnings) => {
                for warning in warnings.iter().take(3) {
                    ui.colored_label(TARGET, warning.message());
                }
                style::more(ui, warnings.len(), 3);
            }
            Err(error) => {
                ui.colored_label(TROUBLE, fields::describe(error));
                ui.weak("The game goes on with the last edit that loaded.");
            }
        });
    }

    fn show_node(&mut self, ui: &mut Ui, registry: &Registry) {
        let library = Library { scene: &self.draft.scene, registry };
        // An undo may have taken the node away.
        if library.lineage(&self.at).is_empty() {
            let Some((first, _)) = library.maps().next() else {
                ui.weak("The scene has no maps.");
                return;
            };
            self.at = Address::root(first);
        }
        let lineage = library.lineage(&self.at);
        let at = self.at.ancestor(lineage.len() - 1);
        self.at = ui.horizontal_wrapped(|ui| show_path(ui, &at, library)).inner.unwrap_or_else(|| at.clone());
        let maps: Vec<_> =
            library.maps().map(|(name, root)| (name.to_owned(), style::summary(root))).collect();
        let reach = Reach::of(&lineage);

        // A part is edited as a copy, which the scene gets if it comes to differ.
        let part = self.draft.scene.maps.get(&at.map).is_none().then(|| lineage[0].clone());
        let mut copy = part.clone();
        let calls = Calls { catalog: &self.catalog, registry };
        style::scroll_area().id_salt(&at).show(ui, |ui| {
            ui.push_id(&at, |ui| {
                if part.is_some() {
                    ui.weak("A ready-made part. Changing it gives the scene a copy of its own.");
                }
                let root = copy.as_mut().or(self.draft.scene.maps.get_mut(&at.map));
                let form = NodeForm { calls, at: &at, maps: &maps };
                if let Some(next) = root.and_then(|root| form.show(ui, at.within(root)?)) {
                    self.at = next;
                }
                overrides::show(ui, &mut self.draft.scene, &at, &reach, calls);
            });
        });
        if let Some(copy) = copy.filter(|copy| Some(copy) != part.as_ref()) {
            self.draft.scene.maps.insert(at.map.as_str(), copy);
        }
    }
}

/// The map and the nodes on the way down. Returns the one that the user wants to go to.
fn show_path(ui: &mut Ui, at: &Address, library: Library) -> Option<Address> {
    let mut next = None;
    let maps =
        ComboBox::from_id_salt("map").height(400.0).truncate().selected_text(&at.map).show_ui(ui, |ui| {
            for (name, _) in library.maps() {
                if ui.selectable_label(name == at.map, name).clicked() {
                    next = Some(Address::root(name));
                }
            }
        });
    maps.response.accessible_name("Map");
    ui.spacing_mut().item_spacing.x = 3.0;
    for (depth, node) in library.lineage(at).into_iter().enumerate() {
        let title =
            depth.checked_sub(1).map_or("root".to_owned(), |up| address::title(node, at.positions[up]));
        if depth > 0 {
            ui.weak("/");
        }
        let step = ui.selectable_label(depth == at.positions.len(), &title);
        if step.accessible_name(format!("Up to {title}")).clicked() {
            next = Some(at.ancestor(depth));
        }
    }
    next
}
