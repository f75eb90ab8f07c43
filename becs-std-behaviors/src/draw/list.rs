//! What a frame shows, in terms that any renderer can follow.

use becs_core::{Entity, Error, Phase, Registry, Simulation, TickError};
use glam::{Vec2, Vec3, Vec4};

use super::camera::Camera;
use super::color::Color;
use super::drawn::{Drawn, Figure, TextSpan};
use super::images::Images;
use super::look::Look;
use super::poses::{Pose, Poses};

/// Everything in one frame. Get it with [`DrawList::of`].
#[derive(Debug, Default)]
pub struct DrawList {
    /// What to draw, from back to front.
    pub items: Vec<Drawn>,
    /// The camera at this frame's moment.
    pub camera: Camera,
    /// The pictures that items refer to.
    pub images: Images,
    text: String,
    earlier: Poses,
    /// The camera before the tick of this number.
    earlier_camera: Option<(u64, Camera)>,
    /// How far the frame lies before the last tick, from 0 to 1.
    lateness: f32,
    /// The corners of what the host can show, from the view's center.
    visible: Option<(Vec2, Vec2)>,
}

impl DrawList {
    /// Runs the `draw` calls for a frame `fraction` of the way from the last tick but one to the last.
    pub fn of(simulation: &mut Simulation, fraction: f32) -> Result<&Self, TickError> {
        Self::fill(simulation, fraction, None)
    }

    /// Like [`of`](Self::of), without the shapes and images that are well clear of `corners`: the lower left and
    /// upper right of what the host shows, measured from the view's center as in [`Camera::to_view`].
    pub fn within(
        simulation: &mut Simulation,
        fraction: f32,
        corners: (Vec2, Vec2),
    ) -> Result<&Self, TickError> {
        Self::fill(simulation, fraction, Some(corners))
    }

    fn fill(
        simulation: &mut Simulation,
        fraction: f32,
        visible: Option<(Vec2, Vec2)>,
    ) -> Result<&Self, TickError> {
        simulation.resources_mut().get_or_default::<Self>().visible = visible;
        let drawn = simulation.draw(fraction);
        let list = simulation.resources_mut().get_or_default::<Self>();
        list.visible = None;
        drawn?;
        // Calls ran by entity and then in written order, which a stable sort keeps.
        list.items.sort_by(|one, other| {
            let layer = |item: &Drawn| (item.is_pinned, item.layer);
            layer(one).cmp(&layer(other)).then(one.depth.total_cmp(&other.depth))
        });
        Ok(list)
    }

    /// The text of a [`Figure::Text`].
    pub fn text(&self, span: TextSpan) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// Keeps whatever `write` appends, for a [`Figure::Text`].
    pub fn add_text(&mut self, write: impl FnOnce(&mut String)) -> TextSpan {
        let start = self.text.len() as u32;
        write(&mut self.text);
        TextSpan { start, end: self.text.len() as u32 }
    }

    /// A pen that draws in an entity's own space. If it is `upright`, the entity's angle is ignored.
    #[inline]
    pub fn pen(&mut self, look: Look<'_>, upright: bool) -> Pen<'_> {
        let (entity, at, angle, scale, opacity, tint, layer, pinned) = look;
        let mut pose = self.between_ticks(entity, Pose::of(at, angle, scale));
        if upright {
            pose.angle = 0.0;
        }
        let mut tint = tint.map_or(Vec4::ONE, |tint| tint.0.0);
        tint.w *= opacity.map_or(1.0, |opacity| opacity.0);
        let is_pinned = pinned.is_some();
        let depth = self.camera.depth.of(at.map_or(Vec3::ZERO, |at| at.0), is_pinned);
        let layer = layer.map_or(0, |layer| layer.0);
        Pen { list: self, entity, pose, tint, is_pinned, layer, depth }
    }

    #[inline]
    fn is_out_of_sight(&self, figure: Figure, center: Vec2, size: Vec2, is_pinned: bool) -> bool {
        let Some((low, high)) = self.visible else { return false };
        let outline = match figure {
            Figure::Rectangle { outline, .. }
            | Figure::Ellipse { outline }
            | Figure::Triangle { outline } => outline,
            Figure::Image { .. } => 0.0,
            // Only a renderer knows how wide it is.
            Figure::Text { .. } => return false,
        };
        let (at, zoom) =
            if is_pinned { (center, 1.0) } else { (self.camera.to_view(center), self.camera.zoom) };
        let reach = (size.abs().element_sum() / 2.0 + outline) * zoom.abs();
        ((at + reach).cmplt(low) | (at - reach).cmpgt(high)).any()
    }

    #[inline]
    pub(super) fn between_ticks(&self, entity: Entity, now: Pose) -> Pose {
        match self.earlier.get(entity) {
            Some(earlier) if self.lateness > 0.0 && !is_teleport(&self.camera, earlier.at, now.at) => {
                now.back_to(earlier, self.lateness)
            }
            _ => now,
        }
    }
}

/// What wraps around or respawns must not be seen on the way.
#[inline]
fn is_teleport(camera: &Camera, from: Vec2, to: Vec2) -> bool {
    ((to - from).abs() * camera.zoom).cmpgt(camera.size / 4.0).any()
}

/// Where a figure lies in its entity's space, and how it is painted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// The middle of its box.
    pub offset: Vec2,
    /// The width and height of its box.
    pub size: Vec2,
    /// Added to the entity's angle.
    pub angle: f32,
    /// Its color before the entity's tint and opacity.
    pub color: Color,
    /// Added to the entity's layer.
    pub layer: i16,
}

impl Piece {
    /// In the middle of the entity, unturned and on its layer.
    pub fn new(size: Vec2, color: Color) -> Self {
        Self { offset: Vec2::ZERO, size, angle: 0.0, color, layer: 0 }
    }
}

/// Adds figures to a [`DrawList`] for one entity.
pub struct Pen<'a> {
    list: &'a mut DrawList,
    entity: Entity,
    pub(super) pose: Pose,
    tint: Vec4,
    is_pinned: bool,
    layer: i16,
    depth: f32,
}

impl Pen<'_> {
    /// Adds a figure, unless it is invisible or its place is not finite.
    #[inline]
    pub fn draw(&mut self, figure: Figure, piece: Piece) {
        let Pose { at, angle, scale } = self.pose;
        let offset = piece.offset * scale;
        let is_turned = angle != 0.0 && offset != Vec2::ZERO;
        let center = at + if is_turned { Vec2::from_angle(angle).rotate(offset) } else { offset };
        let angle = angle + if scale.x * scale.y < 0.0 { -piece.angle } else { piece.angle };
        let size = piece.size * scale;
        if self.list.is_out_of_sight(figure, center, size, self.is_pinned) {
            return;
        }
        let color = Color(piece.color.0 * self.tint).to_bytes();
        let is_visible = color[3] > 0 && size.x != 0.0 && size.y != 0.0;
        if is_visible && center.is_finite() && size.is_finite() && angle.is_finite() {
            let Self { entity, is_pinned, depth, .. } = *self;
            let layer = self.layer.saturating_add(piece.layer);
            self.list.items.push(Drawn {
                figure,
                center,
                size,
                angle,
                color,
                is_pinned,
                layer,
                depth,
                entity,
            });
        }
    }
}

fn remember_poses(simulation: &mut Simulation) {
    if simulation.resources().get::<DrawList>().is_some() {
        let tick = simulation.ticks();
        let (world, resources) = simulation.world_and_resources();
        let camera = *resources.get_or_default::<Camera>();
        let list = resources.get_or_default::<DrawList>();
        list.earlier.record(world);
        list.earlier_camera = Some((tick, camera));
    }
}

fn begin_frame(simulation: &mut Simulation) {
    let delta = simulation.delta();
    let resources = simulation.resources_mut();
    let mut camera = *resources.get_or_default::<Camera>();
    let images = resources.get_or_default::<Images>().clone();
    let list = resources.get_or_default::<DrawList>();
    // After a restore, what was remembered belongs to another moment.
    let earlier = list.earlier_camera.filter(|(tick, _)| tick + 1 == delta.tick()).map(|(_, camera)| camera);
    list.lateness = earlier.map_or(0.0, |_| 1.0 - delta.fraction());
    if let Some(earlier) = earlier.filter(|earlier| !is_teleport(&camera, earlier.center, camera.center)) {
        camera.center += (earlier.center - camera.center) * list.lateness;
        camera.zoom += (earlier.zoom - camera.zoom) * list.lateness;
    }
    (list.camera, list.images) = (camera, images);
    list.items.clear();
    list.text.clear();
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .system("remember_poses", Phase::Input, remember_poses)?
        .doc("Notes where things are, so that frames can be drawn between ticks");
    registry
        .system("begin_frame", Phase::Draw, begin_frame)?
        .doc("Empties the draw list for a new frame, and gives it the `Camera` and the `Images`");
    Ok(())
}
