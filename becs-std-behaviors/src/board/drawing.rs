//! Showing the board, and what can be seen across it.

use std::f32::consts::TAU;

use becs_core::{Delta, Entity, Registry, RegistryError, Res, ResMut, Symbol};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Board;
use super::paths::SIDES;
use crate::check;
use crate::draw::{Color, DrawList, Figure, Images, Look, Part};
use crate::senses::Zone;

const PLAIN: Figure = Figure::Rectangle { corner: 0.0, outline: 0.0 };
/// The greatest width of one slice of a [`cone`], in radians.
const SLICE: f32 = 0.05;

/// Arguments of [`tiles`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Tiles {
    /// The layer; -100 by default, which is under most things.
    pub layer: i16,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { layer: -100 }
    }
}

/// Draws each tile's color, then its image, then its edges. An image that the scene lacks shows as magenta.
pub fn tiles((): (), args: &Tiles, delta: Delta, board: Res<Board>, mut list: ResMut<DrawList>) {
    let (layout, images) = (&board.layout, list.images.clone());
    let now = delta.tick() as f64 * f64::from(delta.seconds());
    // The board lies in the world, wherever the entity that draws it is.
    let mut pen = list.pen((Entity::DANGLING, None, None, None, None, None, None, None), true);
    let mut draw = |(figure, color), first: IVec2, count: i32, angle| {
        let offset = layout.centre(first).midpoint(layout.centre(first + IVec2::X * (count - 1)));
        let size = Vec2::new(count as f32, 1.0) * layout.side();
        pen.draw(figure, Part { offset, size, angle, color, layer: args.layer });
    };
    for (first, count, tile) in layout.runs() {
        if let Some(color) = tile.color {
            draw((PLAIN, color), first, count, 0.0);
        }
        let [image, edge] = [tile.image, tile.edge].map(|name| name.map(|name| frames(&images, name)));
        let played = (now * f64::from(tile.frame_rate)) as u64;
        for cell in (0..count).map(|along| first + IVec2::X * along) {
            let frame = played.wrapping_add(scatter(cell));
            if let Some(image) = &image {
                draw(image(frame), cell, 1, 0.0);
            }
            let Some(edge) = &edge else { continue };
            // The image shows the top edge, and `SIDES` goes anticlockwise from the right.
            for (quarters, side) in (-1..).zip(SIDES) {
                if layout.tile(cell + side).is_some_and(|other| other.edge != tile.edge) {
                    draw(edge(frame), cell, 1, quarters as f32 * TAU / 4.0);
                }
            }
        }
    }
}

/// How to draw any frame of an image.
fn frames(images: &Images, name: Symbol) -> impl Fn(u64) -> (Figure, Color) {
    let found = images.find(name).map(|(index, image)| (index as u32, image.frames().len() as u64));
    move |frame| match found {
        Some((image, count)) => (Figure::Image { image, frame: (frame % count) as u32 }, Color::WHITE),
        None => (PLAIN, Color::from_bytes([255, 0, 255, 255])),
    }
}

/// A number for each cell, with no pattern that the eye can find.
fn scatter(cell: IVec2) -> u64 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
    (mix(mix(mix(cell.x as u32) ^ cell.y as u32)) >> 16).into()
}

/// Arguments of [`cone`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Cone {
    /// How far it reaches; 5 by default.
    pub within: f32,
    /// Its whole width about the entity's `Angle`, in radians; all round by default.
    pub view: f32,
    /// Its color; a faint white by default.
    pub color: Color,
    /// Added to the entity's layer.
    pub layer: i16,
}

impl Default for Cone {
    fn default() -> Self {
        Self { within: 5.0, view: TAU, color: Color::from_bytes([255, 255, 255, 48]), layer: 0 }
    }
}

/// Draws what a sense with the same `within` and `view` covers, as far as no solid tile hides it.
pub fn cone(look: Look, args: &Cone, board: Res<Board>, mut list: ResMut<DrawList>) {
    let (entity, at, angle, _, opacity, tint, layer, _) = look;
    let (eye, facing) = (at.map_or(Vec2::ZERO, |at| at.0.truncate()), angle.map_or(0.0, |angle| angle.0));
    // Senses know nothing of `Scale` or `Pinned`.
    let mut pen = list.pen((entity, at, angle, None, opacity, tint, layer, None), false);
    let slices = (args.view / SLICE).ceil();
    let width = args.view / slices;
    for slice in 0..slices as u32 {
        let turn = (slice as f32 + 0.5) * width - args.view / 2.0;
        let reach = board.layout.clear_ahead(eye, Vec2::from_angle(facing + turn), args.within);
        let part = Part {
            offset: Vec2::from_angle(turn) * reach / 2.0,
            size: Vec2::new(reach, 2.0 * reach * libm::tanf(width / 2.0)),
            angle: turn + TAU / 2.0,
            color: args.color,
            layer: args.layer,
        };
        pen.draw(Figure::Triangle { outline: 0.0 }, part);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("tiles", tiles)?
        .doc("Draws the board, by the `color`, `image` and `edge` of each kind of tile");
    registry
        .behavior("cone", cone)?
        .doc("Draws what is `within` a distance and in `view`, as far as no solid tile hides it")
        .check(|args| {
            check::positive("within", args.within)?;
            Zone { view: Some(args.view), ..Zone::default() }.check()
        });
    Ok(())
}
