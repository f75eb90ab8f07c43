//! The editor of maps. Every change is a hot reload of the whole scene.

mod address;
mod calls;
mod draft;
mod fields;
mod lists;
mod node;
mod overrides;
mod saving;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use becs_core::{LoadError, Registry, Scene, Simulation};
use eframe::egui::{Button, ComboBox, Id, Key, Label, Modifiers, Panel, RichText, Ui};

pub(super) use self::address::LivePath;
use self::address::{Address, Library};
use self::calls::{Calls, Catalog};
use self::draft::Draft;
use self::node::NodeForm;
use self::overrides::Reach;
use self::saving::{Ending, SaveDialog};
use super::history::Revision;
use super::style::{self, TARGET, TROUBLE};
use crate::source;
use crate::window::game::Game;

#[derive(Default)]
pub(super) struct Editor {
    pub is_open: bool,
    /// Or why there is nothing to edit. It is read when the inspector is first opened.
    desk: Option<Result<Desk, String>>,
    revision: Revision,
}

struct Desk {
    draft: Draft,
    catalog: Catalog,
    at: Address,
    /// What was being dragged when the draft last changed.
    drag: Option<Id>,
    dialog: Option<SaveDialog>,
    saved_as: Option<PathBuf>,
}

impl Editor {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn read_once(&mut self, game: &Game) {
        self.desk.get_or_insert_with(|| {
            let scene = read(game).map_err(|error| format!("{error:#}"))?;
            let (catalog, at) = (Catalog::of(game.simulation().registry()), Address::default());
            Ok(Desk { draft: Draft::new(scene), catalog, at, drag: None, dialog: None, saved_as: None })
        });
    }

    /// The game has reloaded its files.
    pub fn read_again(&mut self, game: &Game) {
        self.revision += 1;
        match &mut self.desk {
            // If they have been broken again meanwhile, the game is about to say so.
            Some(Ok(desk)) => read(game).into_iter().for_each(|scene| desk.draft.replace(scene)),
            Some(Err(_)) => {
                self.desk = None;
                self.read_once(game);
            }
            None => {}
        }
    }

    /// The game has started afresh from its files. It gets the edits back, unless those have changed.
    pub fn restarted(&mut self, game: &mut Game) {
        let Some(Ok(desk)) = &mut self.desk else { return self.read_again(game) };
        match read(game) {
            Ok(scene) if scene != *desk.draft.original => desk.draft.replace(scene),
            _ if Arc::ptr_eq(&desk.draft.running, &desk.draft.original) => {}
            _ => game.error = self.reload(game.simulation_mut()).err().map(|error| error.to_string()),
        }
    }

    /// Gives a game that has gone back in time the maps of the present.
    pub fn reload(&self, simulation: &mut Simulation) -> Result<(), LoadError> {
        self.desk.iter().flatten().try_for_each(|desk| simulation.reload(&desk.draft.running).map(drop))
    }

    pub fn go_to(&mut self, live: &LivePath, registry: &Registry) {
        if let Some(Ok(desk)) = &mut self.desk {
            let library = Library { scene: &desk.draft.running, registry };
            desk.at = library.locate(live).unwrap_or_else(|| Address::root(live.map));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        match &mut self.desk {
            Some(Ok(desk)) => {
                let running = desk.draft.running.clone();
                desk.show(ui, game);
                self.revision += u64::from(!Arc::ptr_eq(&running, &desk.draft.running));
            }
            Some(Err(error)) => _ = ui.colored_label(TROUBLE, &*error),
            None => {}
        }
    }
}

fn read(game: &Game) -> Result<Scene> {
    ensure!(!source::is_save(game.source()), "This game came from a save. Open its scene to edit the maps.");
    Ok(source::open(game.source(), game.simulation().registry(), &game.run.plan.options.limits)?)
}

impl Desk {
    fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        ui.horizontal(|ui| self.show_tools(ui, game));
        ui.separator();
        self.show_verdict(ui);
        self.show_node(ui, game.simulation().registry());

        self.draft.retry_if_rewound(game.simulation_mut());
        let drag = ui.ctx().dragged_id();
        let has_changed = self.draft.settle(game.simulation_mut(), drag.is_some() && drag == self.drag);
        self.drag = drag.filter(|_| has_changed || drag == self.drag);

        let registry = game.simulation().registry();
        let Some(ending) =
            self.dialog.as_mut().and_then(|dialog| dialog.show(ui, &self.draft.running, registry))
        else {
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
            let path = self.saved_as.clone().unwrap_or_else(|| saving::suggested_path(game.source()));
            self.dialog = Some(SaveDialog::new(&path));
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
            self.draft.scene.maps.insert(at.map.as_str().into(), copy);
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
