//! The editor's panel: its tools, the way to a node, and that node's form.

use std::path::{Path, PathBuf};

use becs_core::{Registry, Scene};
use eframe::egui::{Button, ComboBox, Id, Key, Label, Modifiers, Panel, RichText, Ui};

use super::address::{self, Address, Library};
use super::calls::{Calls, Catalog};
use super::draft::Draft;
use super::fields;
use super::node::NodeForm;
use super::overrides::{self, Reach};
use crate::files;
use crate::window::game::Game;
use crate::window::inspector::style::{self, TARGET, TROUBLE};
use crate::window::save_dialog::{self, Ending, SaveDialog, Wording};

const SAVING: Wording = Wording {
    heading: "Save the scene",
    about: "It becomes one .ron, .json, .gltf or .glb file, with its includes merged in and no comments.",
    loss: "Replacing it loses whatever else it holds: comments, layout, includes, or meshes that the scene does not show.",
};

pub(super) struct Desk {
    pub draft: Draft,
    catalog: Catalog,
    /// The node that is shown.
    pub at: Address,
    /// What was being dragged when the draft last changed.
    drag: Option<Id>,
    dialog: Option<SaveDialog>,
    saved_as: Option<PathBuf>,
}

impl Desk {
    pub fn new(scene: Scene, registry: &Registry) -> Self {
        let (catalog, at) = (Catalog::of(registry), Address::default());
        Self { draft: Draft::new(scene), catalog, at, drag: None, dialog: None, saved_as: None }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        ui.horizontal(|ui| self.show_tools(ui, game));
        ui.separator();
        self.show_verdict(ui);
        self.show_node(ui, game.simulation().registry());

        self.draft.retry_if_rewound(game.simulation_mut());
        let drag = ui.ctx().dragged_id();
        let has_changed = self.draft.settle(game.simulation_mut(), drag.is_some() && drag == self.drag);
        self.drag = drag.filter(|_| has_changed || drag == self.drag);

        let (plan, scene, registry) = (&game.run.plan, &self.draft.running, game.simulation().registry());
        let storage = &*plan.source.storage;
        let write = |path: &Path| {
            storage.write_scene(path, scene, &plan.model_finder().open_all(scene, registry), registry)
        };
        let Some(ending) = self.dialog.as_mut().and_then(|dialog| dialog.show(ui, storage, write)) else {
            return;
        };
        self.dialog = None;
        if let Ending::Saved(path) = ending {
            self.draft.note_stored();
            self.saved_as = Some(path);
        }
    }

    fn show_tools(&mut self, ui: &mut Ui, game: &mut Game) {
        let has_keys = !ui.ctx().text_edit_focused() && self.dialog.is_none();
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
        if is_pressed(ui, "Save…", self.draft.verdict.is_ok(), Key::S) {
            // A game that was one file stays one.
            let ending = if files::holds_models(game.source()) { "-edited.glb" } else { "-edited.ron" };
            let path =
                self.saved_as.clone().unwrap_or_else(|| save_dialog::suggested_path(game.source(), ending));
            self.dialog = Some(SaveDialog::new(&SAVING, &path));
        }
        let standing = match &self.saved_as {
            _ if !self.draft.is_stored() => RichText::new("not saved").color(TARGET),
            Some(path) => RichText::new(format!("saved as {}", path.display())).weak(),
            None => return,
        };
        ui.add(Label::new(standing).truncate());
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
                if let Some(more @ 1..) = warnings.len().checked_sub(3) {
                    ui.weak(format!("and {more} more"));
                }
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
