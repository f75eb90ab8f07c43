//! The inspector: panels that show and change the running game.

mod batches;
mod breakpoints;
mod editor;
mod entity;
mod fields;
mod hands;
mod history;
mod journal;
mod last_change;
mod lists;
mod marks;
mod overlays;
mod panels;
mod probe;
mod roster;
mod space;
mod style;
mod subject;
#[cfg(test)]
mod tests;
mod timeline;
mod tree;
mod values;
mod wish;

use std::collections::HashMap;
use std::path::PathBuf;

use becs_core::glam::Vec2;
use eframe::egui::{Context, Painter, Response, Ui, ViewportCommand};

use self::editor::Editor;
use self::panels::Panels;
use self::probe::Probe;
use self::space::Space;
use self::wish::Wish;
use super::game::Game;
use super::view::View;

/// Closed, it does nothing, and keeps only the edits.
#[derive(Default)]
pub(crate) struct Inspector {
    probe: Option<Probe>,
    editor: Editor,
    /// The editors of the scenes that were played earlier.
    shelf: HashMap<PathBuf, Editor>,
    panels: Panels,
    hands: hands::Hands,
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
        self.editor.read_again(game);
        self.panels.change_game();
        let probe = self.probe.take();
        self.set_open(probe.is_some(), game);
        // So that a restart can stop in the first tick.
        if let Some((old, new)) = probe
            .zip(self.probe.as_mut())
            .filter(|_| earlier.is_some_and(|earlier| earlier.source() == game.source()))
        {
            new.breakpoints = old.breakpoints;
        }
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

    /// Adds its panels at the sides of `ui`. The game is drawn afterwards, in the room that is left, as `view` was.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, view: Option<View>) {
        let Some(probe) = &mut self.probe else { return };
        probe.catch_up(game, &self.editor);
        for wish in self.panels.show(ui, probe, game, &mut self.editor) {
            self.grant(wish, game, view.as_ref());
            ui.ctx().request_repaint();
        }
    }

    fn grant(&mut self, wish: Wish, game: &mut Game, view: Option<&View>) {
        let Self { probe: Some(probe), editor, panels, .. } = self else { return };
        match wish {
            Wish::Select(entity, node) => {
                probe.select(entity, game);
                probe.instruments.subject.iter_mut().for_each(|subject| subject.node = node.or(subject.node));
                panels.turn_to_selection(probe);
            }
            Wish::SeeTick(tick) => {
                game.is_paused = true;
                probe.seek(game, editor, tick + 1);
            }
            Wish::LastChange(owner, path) => last_change::go_to(probe, game, editor, owner, path),
            Wish::StopAtEntry(entity, node) => {
                probe.breakpoints.add(breakpoints::Kind::Entry, node.as_str(), Some(entity));
                panels.turn_to_breakpoints();
            }
            Wish::Edited => probe.branch(game, editor, true),
            Wish::Spawn(prefab) => match hands::spawn(game, &prefab, view) {
                Ok(entity) => [Wish::Edited, Wish::Select(Some(entity), None)]
                    .into_iter()
                    .for_each(|wish| self.grant(wish, game, view)),
                Err(error) => game.error = Some(error.to_string()),
            },
            Wish::Despawn(entity) => {
                game.simulation_mut().despawn(entity);
                probe.branch(game, editor, true);
                // Its exits run in a tick.
                if game.is_paused {
                    probe.step(game, editor);
                }
            }
        }
    }

    /// A click on a point of the world.
    pub fn click(&mut self, at: Vec2, view: &View, game: &mut Game) {
        let picked = marks::pick(at, self.probe.as_ref().and_then(Probe::selected), view, game);
        self.grant(Wish::Select(picked, None), game, Some(view));
    }

    /// Moves the selected entity, if that is what is being dragged on the stage. Says whether it is.
    pub fn drag(&mut self, stage: &Response, view: &View, game: &mut Game) -> bool {
        let is_dragged = self.hands.drag(stage, self.probe.as_ref().and_then(Probe::selected), view, game);
        if is_dragged {
            self.grant(Wish::Edited, game, Some(view));
        }
        is_dragged
    }

    /// Draws over the game.
    pub fn overlay(&self, painter: &Painter, view: &View, game: &Game) {
        let selected = self.probe.as_ref().and_then(Probe::selected);
        self.panels.overlays.draw(painter, Space { view, game }, selected);
        selected.into_iter().for_each(|entity| marks::draw(painter, entity, view, game));
    }
}
