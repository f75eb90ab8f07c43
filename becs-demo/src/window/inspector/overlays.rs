//! What the game knows and does not draw: colliders, and the selected entity's paths and senses.

use std::f32::consts::TAU;

use becs_core::glam::{Vec2, Vec3};
use becs_core::{Call, Data, Entity, Simulation, Table};
use becs_std_behaviors::{Angle, Board, Collider, PathCosts, Position, Scale};
use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, StrokeKind, Ui};
use serde::Deserialize;

use super::space::Space;
use super::style::{self, ACCENT, RUNNING, TARGET};
use super::tree;
use crate::explanation::{self, Branch};

const MOST_COLLIDERS: usize = 5000;
const SENSE: Color32 = Color32::from_rgb(214, 150, 255);
const ARC_STEPS: usize = 48;

#[derive(Default)]
pub(super) struct Overlays {
    colliders: bool,
    paths: bool,
    senses: bool,
}

impl Overlays {
    pub fn show_switches(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.colliders, "Colliders")
            .on_hover_text("Solid ones are green, and triggers blue");
        ui.checkbox(&mut self.paths, "Paths").on_hover_text("Where the selected entity is going");
        ui.checkbox(&mut self.senses, "Senses")
            .on_hover_text("How far the selected entity's finders and conditions reach");
    }

    pub fn draw(&self, painter: &Painter, space: Space<'_>, selected: Option<Entity>) {
        let simulation = space.game.simulation();
        if self.colliders {
            draw_colliders(painter, space);
        }
        let Some((entity, at)) = selected.and_then(|entity| Some((entity, position(simulation, entity)?)))
        else {
            return;
        };
        let maps = if self.paths || self.senses { simulation.maps_of(entity) } else { return };
        let (roots, actor) =
            (explanation::grow(&maps, simulation.nodes(entity), &[]), Actor { painter, space, entity, at });
        let mut target = Vec::new();
        tree::visit(&roots, |lineage| {
            let Some((node, above)) = lineage.split_last() else { return };
            target.truncate(above.len());
            target.push(node.state.target.or(target.last().copied().flatten()));
            if self.paths && node.is_active() {
                let calls = node.written.update.iter().chain(&node.written.late_update);
                calls.for_each(|call| actor.draw_path(call, target[above.len()]));
            }
            // A node that could be entered is looking too.
            if self.senses && above.last().is_none_or(|parent| parent.is_active()) {
                actor.draw_senses(node);
            }
        });
    }
}

fn position(simulation: &Simulation, entity: Entity) -> Option<Vec3> {
    Some(simulation.world().get::<&Position>(entity).ok()?.0)
}

fn draw_colliders(painter: &Painter, space: Space<'_>) {
    let mut query = space.game.simulation().world().query::<(&Collider, &Position, Option<&Scale>)>();
    let shapes =
        query.iter().filter(|(collider, ..)| collider.enabled).filter_map(|(collider, position, scale)| {
            let bounds = collider.placed(position, scale);
            let corner = |bits: usize| {
                Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })) * bounds.half_size()
                    + bounds.center()
            };
            let corners: [_; 8] = std::array::from_fn(|bits| space.to_screen(corner(bits)));
            let rect = corners
                .into_iter()
                .flatten()
                .map(Rect::from_pos)
                .reduce(Rect::union)
                .filter(|rect| rect.intersects(painter.clip_rect()))?;
            let stroke = Stroke::new(1.5, if collider.solid { RUNNING } else { ACCENT });
            if space.is_flat() {
                let roundness =
                    collider.radius / (collider.radius + collider.size.truncate().abs().min_element() / 2.0);
                return Some(match collider.size.truncate() == Vec2::ZERO {
                    true => Shape::circle_stroke(rect.center(), rect.width() / 2.0, stroke),
                    false => Shape::rect_stroke(
                        rect,
                        roundness * rect.size().min_elem() / 2.0,
                        stroke,
                        StrokeKind::Middle,
                    ),
                });
            }
            let edges = (0..8)
                .flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)))
                .filter(|(from, to)| from != to);
            Some(Shape::Vec(
                edges
                    .filter_map(|(from, to)| {
                        Some(Shape::line_segment([corners[from]?, corners[to]?], stroke))
                    })
                    .collect(),
            ))
        });
    painter.extend(shapes.take(MOST_COLLIDERS).collect::<Vec<_>>());
}

struct Actor<'a> {
    painter: &'a Painter,
    space: Space<'a>,
    entity: Entity,
    at: Vec3,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Computed {
    Expr(String),
    Field(String),
}

impl Actor<'_> {
    fn draw_path(&self, call: &Call, target: Option<Entity>) {
        let simulation = self.space.game.simulation();
        let goal = match call.function.as_str() {
            "patrol" => {
                let mut points: Vec<Vec3> =
                    argument(call, "points", true).and_then(|points| points.parse().ok()).unwrap_or_default();
                points.extend(points.first().copied().filter(|_| argument(call, "laps", false).is_none()));
                return self.line(points, TARGET, true);
            }
            "move_to" => argument(call, "to", true).and_then(|to| self.value(&to)),
            "approach" | "activity" => target.and_then(|target| position(simulation, target)),
            _ => None,
        };
        let costs = simulation.world().get::<&PathCosts>(self.entity).ok();
        if let Some((goal, board)) = goal.zip(simulation.resources().get::<Board>()) {
            self.line([vec![self.at], board.way(self.at, goal, costs.as_deref())].concat(), TARGET, true);
        }
    }

    fn draw_senses(&self, node: &Branch) {
        let handlers = node.written.on.iter().filter(|_| node.is_active()).flat_map(|handler| &handler.when);
        let mut calls =
            Vec::from_iter(node.written.target.iter().chain(&node.written.when).chain(handlers).cloned());
        while let Some(call) = calls.pop() {
            calls.extend(call.operands().into_iter().flatten().flatten());
            let number =
                |key| argument(&call, key, false).and_then(|value| self.value(&value)).map(|value| value.x);
            let Some(within) = number("within") else { continue };
            let facing =
                self.space.game.simulation().world().get::<&Angle>(self.entity).map_or(0.0, |angle| angle.0);
            let view = number("view").filter(|_| self.space.is_flat()).map_or(TAU, |view| view.min(TAU));
            let arc = |radius: f32| {
                (0..=ARC_STEPS).map(move |step| {
                    let way =
                        Vec2::from_angle(facing + view * (step as f32 / ARC_STEPS as f32 - 0.5)) * radius;
                    self.at
                        + if self.space.is_flat() { way.extend(0.0) } else { Vec3::new(way.x, 0.0, way.y) }
                })
            };
            let color = if node.is_active() { SENSE } else { SENSE.gamma_multiply(0.7) };
            let (outer, inner) =
                (Vec::from_iter(arc(within)), Vec::from_iter(arc(number("beyond").unwrap_or(0.0)).rev()));
            if let Some(at) = self.space.to_screen(outer[ARC_STEPS * 3 / 4]) {
                let name = if node.state.name.is_some() {
                    node.name().to_owned()
                } else {
                    style::summary(node.written)
                };
                self.painter.text(at, Align2::CENTER_BOTTOM, name, FontId::proportional(12.0), color);
            }
            match view < TAU {
                true => self.line([&outer[..], &inner, &outer[..1]].concat(), color, false),
                false => [outer, inner].into_iter().for_each(|ring| self.line(ring, color, false)),
            }
        }
    }

    /// A number is in every lane.
    fn value(&self, written: &Data) -> Option<Vec3> {
        match written.parse() {
            Ok(Computed::Expr(text) | Computed::Field(text)) => {
                Some(self.space.game.simulation().evaluator(&text).ok()?(self.entity)?.vector()?.truncate())
            }
            Err(_) => written.parse().map(Vec3::splat).or_else(|_| written.parse()).ok(),
        }
    }

    fn line(&self, places: Vec<Vec3>, color: Color32, has_dots: bool) {
        let mut points = Vec::from_iter(places.into_iter().filter_map(|place| self.space.to_screen(place)));
        points.dedup();
        self.painter
            .extend(points.iter().filter(|_| has_dots).map(|&point| Shape::circle_filled(point, 3.0, color)));
        self.painter.line(points, Stroke::new(1.5, color));
    }
}

/// The first argument may be written without its name.
fn argument(call: &Call, key: &str, is_first: bool) -> Option<Data> {
    let named = call.args.parse::<Table<Data>>().ok().and_then(|arguments| arguments.get(key).cloned());
    named.or_else(|| is_first.then(|| call.args.clone()))
}
