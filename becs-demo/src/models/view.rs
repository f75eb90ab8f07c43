//! From where a frame is seen.

use becs_core::glam::camera::rh::proj::opengl;
use becs_core::glam::camera::rh::view::look_to_mat4;
use becs_core::glam::{Mat4, Vec2, Vec3};

use super::aabb::Aabb;

/// From the front, which in glTF is +z, a little to the right and above.
const SHOWCASE: Vec3 = Vec3::new(0.8, 0.5, 1.0);
const SHOWCASE_FOV: f32 = 0.6;
/// The share of the view that a fitted model fills.
const FILL: f32 = 0.92;

/// A camera in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Where it is.
    pub eye: Vec3,
    /// The point in the middle of the view, around which shadows are sharp.
    pub center: Vec3,
    /// The direction that is up on the screen, more or less.
    pub up: Vec3,
    /// How it flattens the world.
    pub projection: Projection,
    /// The least and the greatest distance that it sees. Without them, it sees all of a list.
    pub depth: Option<(f32, f32)>,
}

/// How a camera flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// With this angle from the bottom of the view to its top, in radians.
    Perspective(f32),
    /// With this height of the view, in the world's units.
    Orthographic(f32),
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self::new(SHOWCASE, Vec3::ZERO, SHOWCASE_FOV)
    }
}

impl Viewpoint {
    /// An upright one with perspective.
    pub fn new(eye: Vec3, center: Vec3, fov: f32) -> Self {
        Self { eye, center, up: Vec3::Y, projection: Projection::Perspective(fov), depth: None }
    }

    /// One that just holds a box, in a view that is `aspect` times as wide as it is high.
    pub fn fitting(bounds: Aabb, aspect: f32) -> Self {
        if !bounds.is_finite() {
            return Self::default();
        }
        let (center, back) = (bounds.center(), SHOWCASE.normalize());
        let (to_view, slopes) = (
            look_to_mat4(center, -back, Vec3::Y),
            Vec2::new(aspect, 1.0) * (SHOWCASE_FOV / 2.0).tan() * FILL,
        );
        let corners = bounds.corners().map(|corner| to_view.transform_point3(corner));
        let needed = corners.map(|corner| corner.z + (corner.truncate().abs() / slopes).max_element());
        Self::new(center + back * needed.into_iter().fold(1e-6, f32::max), center, SHOWCASE_FOV)
    }

    /// The directions to the right of the screen, up it, and into it.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let ahead = (self.center - self.eye).normalize_or(Vec3::NEG_Z);
        let right = ahead.cross(self.up).normalize_or(Vec3::X);
        [right, right.cross(ahead).normalize_or(Vec3::Y), ahead]
    }

    /// How much of the world is in view at the center, from the bottom to the top.
    pub(crate) fn height(&self) -> f32 {
        match self.projection {
            Projection::Perspective(fov) => 2.0 * self.eye.distance(self.center) * (fov / 2.0).tan(),
            Projection::Orthographic(height) => height,
        }
    }

    /// Gives it a `depth` that holds a box, as far as it has none.
    pub(super) fn reaching(self, bounds: Aabb) -> Self {
        let distance = self.eye.distance(self.center);
        let far = (self.eye.distance(bounds.center()) + bounds.radius()).max(distance) * 1.01;
        // The further the near plane, the finer the depth. Nothing is in the open space before the box.
        let open = self.eye.distance(self.eye.max(bounds.min).min(bounds.max)) / 4.0;
        let near = match self.projection {
            Projection::Perspective(_) => (distance / 50.0).min(far / 2000.0).max(far / 1e5).max(open),
            Projection::Orthographic(_) => -far,
        };
        let (near, far) = self
            .depth
            .map_or((near, far), |(own_near, own_far)| (own_near, own_far.min(far.max(2.0 * own_near))));
        Self { depth: (near < far).then_some((near, far)), ..self }
    }

    /// From the world to clip space, where x, y and z each go from −w to w.
    pub fn matrix(&self, aspect: f32) -> Mat4 {
        let ((near, far), [_, up, ahead]) = (self.depth.unwrap_or((0.1, 1000.0)), self.axes());
        let projection = match self.projection {
            Projection::Perspective(fov) => opengl::perspective(fov, aspect, near, far.min(near * 1e7)),
            Projection::Orthographic(height) => {
                let half = Vec2::new(aspect, 1.0) * height / 2.0;
                opengl::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
        };
        projection * look_to_mat4(self.eye, ahead, up)
    }

    /// The start and the direction of the ray through a point of the view, whose x and y go from −1 to 1.
    pub fn ray(&self, point: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let [right, up, ahead] = self.axes();
        let aside = right * point.x * aspect + up * point.y;
        match self.projection {
            Projection::Perspective(fov) => (self.eye, (ahead + aside * (fov / 2.0).tan()).normalize()),
            Projection::Orthographic(height) => {
                (self.eye + aside * height / 2.0 + ahead * self.depth.map_or(0.0, |(near, _)| near), ahead)
            }
        }
    }
}
