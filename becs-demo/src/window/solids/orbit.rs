//! How the user has moved the 3-D view. It is no part of the game.

use becs_core::glam::{Quat, Vec3};
use eframe::egui;

use crate::models::{ModelList, Projection, Viewpoint};

/// Radians for a drag over the view's whole height.
const TURN_RATE: f32 = 4.0;
/// In radians: a little short of looking straight down or up.
const STEEPEST: f32 = 1.55;
const MOST_ZOOM: f32 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orbit {
    /// 0 is the game's view. Then come the models' own cameras, and last a view that fits everything.
    camera: usize,
    yaw: f32,
    pitch: f32,
    zoom: f32,
    shift: Vec3,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { camera: 0, yaw: 0.0, pitch: 0.0, zoom: 1.0, shift: Vec3::ZERO }
    }
}

impl Orbit {
    /// `by` is in heights of the view, with y downward.
    pub fn turn(&mut self, by: egui::Vec2) {
        self.yaw -= by.x * TURN_RATE;
        self.pitch += by.y * TURN_RATE;
    }

    pub fn pan(&mut self, by: egui::Vec2, view: &Viewpoint) {
        let [right, up, _] = view.axes();
        self.shift += (up * by.y - right * by.x) * view.height();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(1.0 / MOST_ZOOM, MOST_ZOOM);
    }

    pub fn next_camera(&mut self, cameras: usize) {
        *self = Self { camera: (self.camera + 1) % (cameras + 2), ..Self::default() };
    }

    pub fn label(&self, cameras: usize) -> String {
        match self.camera {
            0 => "The scene's view".to_owned(),
            number if number <= cameras => format!("Camera {number} of {cameras}"),
            _ => "Everything".to_owned(),
        }
    }

    pub fn view(&mut self, list: &ModelList, aspect: f32) -> Viewpoint {
        let mut view = match self.camera.checked_sub(1) {
            None => list.view,
            Some(place) => list
                .cameras
                .get(place)
                .map_or_else(|| Viewpoint::fitting(list.bounds, aspect), |&(_, view)| view),
        };
        if *self == (Self { camera: self.camera, ..Self::default() }) {
            return view;
        }
        let [right, _, ahead] = view.axes();
        let slope = (-ahead.y).clamp(-1.0, 1.0).asin();
        self.pitch = self.pitch.clamp(-STEEPEST - slope, STEEPEST - slope);
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_axis_angle(right, -self.pitch);
        view.eye = view.center + self.shift + turn * (view.eye - view.center) / self.zoom;
        view.center += self.shift;
        (view.up, view.depth) = (Vec3::Y, None);
        if let Projection::Orthographic(height) = &mut view.projection {
            *height /= self.zoom;
        }
        view
    }
}
