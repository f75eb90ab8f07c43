//! Entities on the screen: finding the one under the pointer, and marking the selection and its targets.

use becs_core::Entity;
use becs_core::glam::Vec2;
use becs_std_behaviors::{Drawn, Figure, Position};
use eframe::egui::emath::Rot2;
use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use super::style::{ACCENT, TARGET};
use crate::window::game::Game;
#[cfg(feature = "models")]
use crate::window::solids::{model_bounds, models_under};
use crate::window::view::View;

/// In points: the least width and height that a figure has for the pointer and for a mark.
const LEAST_SIZE: f32 = 10.0;
/// A figure that is fainter than this is a shadow, a glow or a veil, and not the thing itself.
const FAINT: u8 = 128;

/// The entity in front at a point of the world, or the one behind `selected` if that is there too.
pub(super) fn pick(at: Vec2, selected: Option<Entity>, view: &View, game: &Game) -> Option<Entity> {
    let pointer = view.to_screen(at);
    let is_hit = |item: &&Drawn| {
        let upright = upright_box(item, view);
        upright.contains(upright.center() + Rot2::from_angle(item.angle) * (pointer - upright.center()))
    };
    let mut hits: Vec<_> = game.frame()?.items.iter().rev().filter(is_hit).collect();
    hits.sort_by_key(|item| !is_solid(item));
    let solid = hits.iter().take_while(|item| is_solid(item)).count();
    let mut hits = Vec::from_iter(hits.iter().map(|item| item.entity));
    hits.splice(solid..solid, models_under(pointer, view, game));
    let passed = hits.iter().position(|&entity| Some(entity) == selected).map_or(0, |place| place + 1);
    hits.iter().find(|entity| !hits[..passed].contains(entity)).or(hits.first()).copied()
}

pub(super) fn draw(painter: &Painter, selected: Entity, view: &View, game: &Game) {
    let Some(own) = bounds(selected, view, game) else { return };
    let mut targets: Vec<_> =
        game.simulation().nodes(selected).iter().filter_map(|node| node.target).collect();
    targets.sort_unstable();
    targets.dedup();
    for target in targets.into_iter().filter_map(|target| bounds(target, view, game)) {
        // Clipped first, since a target that is far off the screen would take millions of dashes.
        let toward = target.center() - own.center();
        let reach = toward.normalized() * toward.length().min(2.0 * painter.clip_rect().size().length());
        let ends = [own.center(), own.center() + reach];
        painter.extend(Shape::dashed_line(&ends, Stroke::new(1.5, TARGET), 5.0, 4.0));
        corners(painter, target, TARGET);
    }
    corners(painter, own, ACCENT);
}

/// Around all that an entity drew, or else around its position.
pub(super) fn bounds(entity: Entity, view: &View, game: &Game) -> Option<Rect> {
    let items = game.frame().into_iter().flat_map(|frame| &frame.items);
    let boxes =
        items.filter(|item| item.entity == entity && is_solid(item)).map(|item| upright_box(item, view));
    let at_position = || {
        let position = game.simulation().world().get::<&Position>(entity).ok()?;
        Some(Rect::from_center_size(view.to_screen(position.0.truncate()), vec2(LEAST_SIZE, LEAST_SIZE)))
    };
    let flat = || boxes.reduce(Rect::union).or_else(at_position);
    model_bounds(entity, view, game)
        .unwrap_or_else(flat)
        .filter(Rect::is_finite)
        .map(|bounds| bounds.expand(4.0))
}

#[cfg(not(feature = "models"))]
fn models_under(_: Pos2, _: &View, _: &Game) -> Vec<Entity> {
    Vec::new()
}

#[cfg(not(feature = "models"))]
fn model_bounds(_: Entity, _: &View, _: &Game) -> Option<Option<Rect>> {
    None
}

fn is_solid(item: &Drawn) -> bool {
    item.color[3] >= FAINT && !matches!(item.figure, Figure::Text { .. })
}

/// An item's box on the screen, before it is turned.
fn upright_box(item: &Drawn, view: &View) -> Rect {
    let (center, scale) = view.place(item);
    let size = (item.size.abs() * scale).max(Vec2::splat(LEAST_SIZE));
    Rect::from_center_size(center, vec2(size.x, size.y))
}

/// With a dark edge, so that they show on any ground.
fn corners(painter: &Painter, rect: Rect, color: Color32) {
    let arm = (rect.size().min_elem() / 3.0).min(12.0);
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(140)), Stroke::new(2.0, color)] {
        for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
            let inward = rect.center() - corner;
            let across = Pos2::new(corner.x + arm.copysign(inward.x), corner.y);
            let along = Pos2::new(corner.x, corner.y + arm.copysign(inward.y));
            painter.line(vec![across, corner, along], stroke);
        }
    }
}
