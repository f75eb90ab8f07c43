//! The inspector: panels that show and change the running game.

use becs_core::glam::Vec2;
use eframe::egui::{Painter, Panel, Ui};

use super::game::Game;
use super::view::View;

/// The window makes a new one for each game, and calls the methods below only while it is open.
#[derive(Default)]
pub(crate) struct Inspector {
    is_open: bool,
    clicked: Option<Vec2>,
}

impl Inspector {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Opens or closes it. The game starts with tracing and profiling off, and closing leaves them off.
    pub fn set_open(&mut self, is_open: bool, _game: &mut Game) {
        self.is_open = is_open;
    }

    /// Follows each tick that the clock runs, but not one that is run with [`Game::tick`].
    pub fn after_tick(&mut self, _game: &mut Game) {}

    /// The scene's files have changed and were reloaded. This is called even while it is closed.
    pub fn reloaded(&mut self, _game: &mut Game) {}

    /// Adds its panels at the sides of `ui`. The game is drawn afterwards, in the room that is left.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        Panel::right("inspector").show(ui, |ui| ui.label(format!("tick {}", game.simulation().ticks())));
    }

    /// A click on a point of the world. [`Game::frame`] has what was drawn there.
    pub fn click(&mut self, at: Vec2, _view: &View, _game: &mut Game) {
        self.clicked = Some(at);
    }

    /// Draws over the game.
    pub fn overlay(&self, painter: &Painter, view: &View, _game: &Game) {
        if let Some(at) = self.clicked {
            painter.circle_stroke(view.to_screen(at), 8.0, (1.0, eframe::egui::Color32::WHITE));
        }
    }
}
