//! Models in the window.

mod gpu;
mod orbit;

use std::sync::{Arc, Mutex};

use becs_core::Entity;
use becs_core::glam::{Mat4, Vec2, Vec3};
use becs_std_behaviors::{Color, Position};
use eframe::egui::{Button, Id, PaintCallback, Pos2, Rect, Ui, vec2};
use eframe::egui_glow::CallbackFn;

use self::gpu::Gpu;
pub(super) use self::orbit::Orbit;
use super::game::Game;
use super::view::View;
use crate::console;
use crate::models::Aabb;

/// What is on the graphics card, or why nothing can be. It outlives the games.
type SharedGpu = Arc<Mutex<Option<Result<Gpu, String>>>>;

/// Fills `area`, with the game's view in the frame of its 2-D camera.
pub(super) fn paint(ui: &mut Ui, area: Rect, view: &View, orbit: &mut Orbit, game: &mut Game) {
    let (fraction, frame) = (game.fraction(), view.frame());
    let list = game
        .models
        .list_from(&game.run.simulation, fraction, |list| orbit.view(list, frame.aspect_ratio()))
        .clone();
    let mut warnings = game.models.take_warnings();
    // The models are read again when their files have come.
    warnings.retain(|_| !game.run.plan.source.is_waiting());
    warnings.iter().for_each(console::warn);
    if let Some(first) = warnings.first().filter(|_| game.error.is_none()) {
        let more = if warnings.len() > 1 {
            format!("\nThe console has {} more.", warnings.len() - 1)
        } else {
            String::new()
        };
        game.error = Some(format!("Part of a model is not drawn: {first}{more}"));
    }
    if list.batches.is_empty() {
        return;
    }

    let gpu = ui.data_mut(|data| data.get_temp_mut_or_default::<SharedGpu>(Id::unique("gpu")).clone());
    if let Ok(Some(Err(cause))) = gpu.lock().as_deref() {
        game.error.get_or_insert_with(|| format!("Models cannot be drawn: {cause}"));
    }
    let fit = frame.size() / area.size();
    let to_clip = Mat4::from_scale(Vec3::new(fit.x, fit.y, 1.0)) * list.view.matrix(frame.aspect_ratio());
    let (cameras, background) =
        (list.cameras.len(), game.frame().map_or(Color::WHITE, |list| list.camera.background));
    let callback = CallbackFn::new(move |info, painter| {
        let Ok(mut gpu) = gpu.lock() else { return };
        let gpu = gpu.get_or_insert_with(|| Gpu::new(painter.gl()));
        if let Ok(ready) = gpu
            && let Err(cause) = ready.draw(painter, &info, &list, to_clip, background.0)
        {
            *gpu = Err(cause);
        }
    });
    ui.painter_at(area).add(PaintCallback { rect: area, callback: Arc::new(callback) });

    if cameras > 0 {
        let place = Rect::from_min_size(area.left_bottom() + vec2(8.0, -32.0), vec2(130.0, 24.0));
        if ui
            .place(place, Button::new(orbit.label(cameras)))
            .on_hover_text("Look through the next camera")
            .clicked()
        {
            orbit.next_camera(cameras);
        }
    }
}

/// The entities whose meshes are at a point of the screen, the nearest first.
pub(super) fn models_under(pointer: Pos2, view: &View, game: &Game) -> Vec<Entity> {
    game.models.last_list().hits(ray(pointer, view, game)).into_iter().map(|(entity, _)| entity).collect()
}

/// Where the line of sight through a point of the screen meets a level plane.
pub(super) fn at_height(pointer: Pos2, height: f32, view: &View, game: &Game) -> Option<Vec3> {
    let (from, direction) = ray(pointer, view, game);
    let distance = (height - from.y) / direction.y;
    (distance.is_finite() && distance > 0.0).then(|| from + direction * distance)
}

fn ray(pointer: Pos2, view: &View, game: &Game) -> (Vec3, Vec3) {
    let offset = (pointer - view.frame().center()) / view.frame().size() * 2.0;
    game.models.last_list().view.ray(Vec2::new(offset.x, -offset.y), view.frame().aspect_ratio())
}

/// `None` behind the camera.
pub(super) fn to_screen(place: Vec3, view: &View, game: &Game) -> Option<Pos2> {
    let frame = view.frame();
    let clip = game.models.last_list().view.matrix(frame.aspect_ratio()) * place.extend(1.0);
    (clip.w > 0.0).then(|| frame.center() + vec2(clip.x, -clip.y) / clip.w * frame.size() / 2.0)
}

/// If the entity is in a 3-D world: the part of the screen that its meshes or its position take, unless that is behind the camera.
pub(super) fn model_bounds(entity: Entity, view: &View, game: &Game) -> Option<Option<Rect>> {
    let list = game.models.last_list();
    let own =
        list.instances.iter().filter(|instance| instance.entity == entity).map(|instance| instance.bounds);
    let draws_flat =
        || game.frame().is_some_and(|frame| frame.items.iter().any(|item| item.entity == entity));
    let at_position = || {
        let position = game.simulation().world().get::<&Position>(entity).ok()?.0;
        (game.shows_models() && !draws_flat()).then_some(Aabb { min: position, max: position })
    };
    let corners = own.reduce(Aabb::union).or_else(at_position)?.corners();
    let points = corners.into_iter().filter_map(|corner| to_screen(corner, view, game));
    Some(points.map(Rect::from_pos).reduce(Rect::union).map(|rect| rect.expand(2.0)))
}
