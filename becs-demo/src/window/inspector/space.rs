//! Between places in the game and points on the screen, whether the game is flat or in 3-D.

use becs_core::glam::Vec3;
use eframe::egui::Pos2;

use crate::window::game::Game;
use crate::window::view::View;

#[derive(Clone, Copy)]
pub(super) struct Space<'a> {
    pub view: &'a View,
    pub game: &'a Game,
}

impl Space<'_> {
    pub fn is_flat(self) -> bool {
        !self.game.shows_models()
    }

    /// `None` behind the camera.
    pub fn to_screen(self, place: Vec3) -> Option<Pos2> {
        #[cfg(feature = "models")]
        if !self.is_flat() {
            return crate::window::solids::to_screen(place, self.view, self.game);
        }
        Some(self.view.to_screen(place.truncate())).filter(|point| point.is_finite())
    }

    /// The place under a point that is level with `like`: at its depth in a flat game, and at its height in 3-D.
    pub fn under(self, point: Pos2, like: Vec3) -> Option<Vec3> {
        #[cfg(feature = "models")]
        if !self.is_flat() {
            return crate::window::solids::at_height(point, like.y, self.view, self.game);
        }
        Some(self.view.to_world(point).extend(like.z))
    }
}
