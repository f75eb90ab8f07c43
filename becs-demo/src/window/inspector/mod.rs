//! The inspector: panels that show and change the running game.

mod batches;
mod editor;
mod entity;
mod history;
mod marks;
mod probe;
mod roster;
mod style;
mod subject;
#[cfg(test)]
mod tests;
mod timeline;
mod tree;

use std::collections::HashMap;
use std::path::PathBuf;

use becs_core::glam::Vec2;
use eframe::egui::{Button, Context, Frame, Label, Painter, Panel, RichText, TextEdit, Ui, ViewportCommand};

use self::batches::Batches;
use self::editor::Editor;
use self::probe::Probe;
use super::game::Game;
use super::theme;
use super::view::View;

/// Closed, it does nothing, and keeps only the edits.
#[derive(Default)]
pub(crate) struct Inspector {
    probe: Option<Probe>,
    editor: Editor,
    /// The editors of the scenes that were played earlier.
    shelf: HashMap<PathBuf, Editor>,
    search: String,
}

impl Inspector {
    pub fn is_open(&self) -> bool {
        self.probe.is_some()
    }

    /// Opens or closes it. Closing sets the game going at its own speed.
    pub fn set_open(&mut self, is_open: bool, game: &mut Game) {
        if is_open {
            self.probe.get_or_insert_default();
            self.editor.read_once(game);
        } else if self.probe.take().is_some() {
            (game.is_paused, game.speed) = (game.is_paused && game.error.is_some(), 1.0);
        }
    }

    /// Turns from one game to another that has just started, which gets any edits that its scene had earlier.
    pub fn change_game(&mut self, earlier: Option<&Game>, game: &mut Game) {
        self.shelf
            .extend(earlier.map(|earlier| (earlier.source().to_owned(), std::mem::take(&mut self.editor))));
        self.editor = self.shelf.remove(game.source()).unwrap_or_default();
        self.editor.restarted(game);
        self.search.clear();
        let was_open = self.probe.take().is_some();
        self.set_open(was_open, game);
    }

    /// Runs one tick of the game, and says whether it went well.
    pub fn tick(&mut self, game: &mut Game) -> bool {
        match &mut self.probe {
            Some(probe) => probe.tick(game, &self.editor),
            None => game.tick(),
        }
    }

    /// The scene's files have changed and were reloaded.
    pub fn reloaded(&mut self, game: &mut Game) {
        self.editor.read_again(game);
    }

    #[cfg(browser)]
    pub fn has_unsaved_edits(&self) -> bool {
        self.shelf.values().chain([&self.editor]).any(Editor::has_unsaved_edits)
    }

    /// Keeps the window from closing over edits that are not saved, unless the warning of that is in view.
    pub fn guard_edits(&self, context: &Context, game: &mut Game) {
        if !context.input(|input| input.viewport().close_requested()) {
            return;
        }
        let shelved =
            self.shelf.iter().find(|(_, editor)| editor.has_unsaved_edits()).map(|(path, _)| &**path);
        let Some(scene) = self.editor.has_unsaved_edits().then(|| game.source()).or(shelved) else { return };
        let warning = Some(format!(
            "The edits to {} are not saved. Close the window again to lose them.",
            scene.display()
        ));
        if game.error != warning {
            game.error = warning;
            context.send_viewport_cmd(ViewportCommand::CancelClose);
        }
    }

    /// Adds its panels at the sides of `ui`. The game is drawn afterwards, in the room that is left.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        let Self { probe: Some(probe), editor, search, .. } = self else { return };
        let frame = Frame::side_top_panel(ui.style()).inner_margin(8);
        Panel::bottom("timeline").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                let toggle = ui.add(Button::new("Editor").selected(editor.is_open));
                editor.is_open ^= toggle.on_hover_text("Change the scene's maps, and save them").clicked();
                ui.separator();
                timeline::show(ui, probe, game, editor);
            });
        });
        // On a phone, one panel at a time has the lower half of the screen.
        let lower_half = |ui: &Ui| {
            theme::is_narrow(ui).then(|| Panel::bottom("lower half").exact_size(ui.available_height() * 0.55))
        };
        if editor.is_open {
            let panel =
                lower_half(ui).unwrap_or(Panel::left("editor").default_size(310.0).size_range(260.0..=600.0));
            panel.frame(frame).show(ui, |ui| editor.show(ui, game));
            if theme::is_narrow(ui) {
                return;
            }
        }
        let panel =
            lower_half(ui).unwrap_or(Panel::right("inspector").default_size(420.0).size_range(340.0..=800.0));
        panel.frame(frame).show(ui, |ui| {
            show_tabs(ui, probe, game, editor);
            match &probe.instruments.batches {
                Some(batches) => batches.show(ui, game.is_paused),
                None => show_entities(ui, search, probe, game, editor),
            }
        });
    }

    /// A click on a point of the world.
    pub fn click(&mut self, at: Vec2, view: &View, game: &mut Game) {
        let Some(probe) = &mut self.probe else { return };
        let selected = probe.instruments.subject.as_ref().map(|subject| subject.entity);
        let picked = marks::pick(at, selected, view, game);
        if picked.is_some() {
            probe.instruments.batches = None;
            self.search.clear();
        }
        probe.select(picked, game, &self.editor);
    }

    /// Draws over the game.
    pub fn overlay(&self, painter: &Painter, view: &View, game: &Game) {
        if let Some(subject) = self.probe.as_ref().and_then(|probe| probe.instruments.subject.as_ref()) {
            marks::draw(painter, subject.entity, view, game);
        }
    }
}

fn show_tabs(ui: &mut Ui, probe: &mut Probe, game: &mut Game, editor: &Editor) {
    let mut wants_batches = probe.instruments.batches.is_some();
    ui.horizontal(|ui| {
        ui.selectable_value(&mut wants_batches, false, "Entities");
        ui.selectable_value(&mut wants_batches, true, "Batches");
    });
    ui.separator();
    if wants_batches != probe.instruments.batches.is_some() {
        probe.instruments.batches = wants_batches.then(Batches::default);
        probe.look_again(game, editor);
    }
}

/// The selected entity, or the list if there is none or the user is searching.
fn show_entities(ui: &mut Ui, search: &mut String, probe: &mut Probe, game: &mut Game, editor: &mut Editor) {
    let field = TextEdit::singleline(search)
        .hint_text("Search by name, id, tag or active node")
        .desired_width(f32::INFINITY);
    ui.add(field).accessible_name("Search entities");
    ui.add_space(4.0);
    let Some(subject) = probe.instruments.subject.as_mut().filter(|_| search.is_empty()) else {
        if let Some(entity) = roster::show(ui, search, game.simulation()) {
            search.clear();
            probe.select(Some(entity), game, editor);
        }
        return;
    };
    let mut is_dropped = false;
    let title = Label::new(RichText::new(&subject.label).heading().color(style::ACCENT)).truncate();
    style::ends(ui, |ui| is_dropped = style::sign(ui, "×", "Deselect").clicked(), |ui| ui.add(title));
    entity::show(ui, subject, game.simulation(), editor);
    if is_dropped {
        probe.instruments.subject = None;
    }
}
