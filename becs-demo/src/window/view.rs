//! Between the world and the screen.

use becs_core::glam::Vec2;
use becs_std_behaviors::{Camera, Drawn};
use eframe::egui::{self, Pos2, Rect};

const LEAST_ZOOM: f32 = 1.0 / 64.0;
const MOST_ZOOM: f32 = 256.0;

/// How the user has moved the picture. It is no part of the game, and moves what is pinned too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    /// The place in the camera's view that is in the middle of the screen.
    center: Vec2,
    zoom: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self { center: Vec2::ZERO, zoom: 1.0 }
    }
}

impl Lens {
    /// Drags the picture by so many points.
    pub fn pan(&mut self, view: &View, by: egui::Vec2) {
        self.center -= Vec2::new(by.x, -by.y) / view.scale;
    }

    /// Magnifies the picture about a point of the screen.
    pub fn zoom(&mut self, view: &View, about: Pos2, factor: f32) {
        let (zoom, fixed) = ((self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM), view.to_pinned(about));
        self.center = fixed + (self.center - fixed) * (self.zoom / zoom);
        self.zoom = zoom;
    }
}

/// Where one frame lies on the screen, whose unit is the point and whose y is downward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    camera: Camera,
    /// Where the middle of the camera's view is.
    origin: Pos2,
    /// Points for each unit of the camera's view.
    scale: f32,
}

impl View {
    /// Fits the camera's view into `area`, and then applies the lens.
    pub fn new(area: Rect, camera: Camera, lens: Lens) -> Self {
        let fit = (Vec2::new(area.width(), area.height()) / camera.size.abs()).min_element();
        // A game can set its camera to anything.
        let scale = if fit.is_normal() { fit * lens.zoom } else { lens.zoom };
        Self { camera, origin: area.center() - egui::vec2(lens.center.x, -lens.center.y) * scale, scale }
    }

    /// What the game's camera sees.
    pub fn frame(&self) -> Rect {
        let size = self.camera.size.abs() * self.scale;
        Rect::from_center_size(self.origin, egui::vec2(size.x, size.y))
    }

    /// The lower left and upper right corners of a part of the screen, from the center of the camera's view.
    pub fn corners(&self, area: Rect) -> (Vec2, Vec2) {
        (self.to_pinned(area.left_bottom()), self.to_pinned(area.right_top()))
    }

    pub fn to_screen(self, world: Vec2) -> Pos2 {
        self.pinned_to_screen(self.camera.to_view(world))
    }

    pub fn to_world(self, screen: Pos2) -> Vec2 {
        self.camera.to_world(self.to_pinned(screen))
    }

    /// Points for each unit of the world.
    pub fn points_per_unit(&self) -> f32 {
        self.scale * self.camera.zoom
    }

    /// The middle of an item's box on the screen, and the points for each unit of its size.
    #[inline]
    pub fn place(&self, item: &Drawn) -> (Pos2, f32) {
        match item.is_pinned {
            true => (self.pinned_to_screen(item.center), self.scale),
            false => (self.to_screen(item.center), self.points_per_unit()),
        }
    }

    fn pinned_to_screen(self, place: Vec2) -> Pos2 {
        self.origin + egui::vec2(place.x, -place.y) * self.scale
    }

    fn to_pinned(self, screen: Pos2) -> Vec2 {
        Vec2::new(screen.x - self.origin.x, self.origin.y - screen.y) / self.scale
    }
}
