//! Showing the board, and what can be seen across it.

use std::f32::consts::TAU;

use becs_core::{Delta, Entity, Error, Registry, Res, ResMut};
use glam::{IVec2, Vec2};

use super::paths::SIDES;
use super::state::Board;
use crate::arguments::arguments;
use crate::check;
use crate::describe::Describe;
use crate::draw::color::Color;
use crate::draw::drawn::Figure;
use crate::draw::images::{ImageName, Images};
use crate::draw::list::{DrawList, Piece};
use crate::draw::look::Look;
use crate::noise::scramble;
use crate::senses::zone::Zone;

/// The greatest width of one slice of a `cone`, in radians.
const SLICE: f32 = 0.05;

arguments! {
    /// Arguments of `tiles`.
    struct Tiles as TilesCall {
        /// The layer. The default is under most things.
        layer: i16 = -100,
    }
}

/// Draws each tile's color, then its image, then its edges. An image that the scene lacks shows as magenta.
fn tiles((): (), args: &Tiles, delta: Delta, board: Res<Board>, mut list: ResMut<DrawList>) {
    let (layout, images) = (&board.layout, list.images.clone());
    let now = delta.tick() as f64 * f64::from(delta.seconds());
    // The board lies in the world, wherever the entity that draws it is.
    let mut pen = list.pen((Entity::DANGLING, None, None, None, None, None, None, None), true);
    let mut draw = |(figure, color), first: IVec2, count: i32, angle| {
        let offset = layout.center(first).midpoint(layout.center(first + IVec2::X * (count - 1)));
        let size = Vec2::new(count as f32, 1.0) * layout.cell_size();
        pen.draw(figure, Piece { offset, size, angle, color, layer: args.layer });
    };
    for (first, count, tile) in layout.runs() {
        if let Some(color) = tile.color {
            draw((Figure::PLAIN, color), first, count, 0.0);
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
fn frames(images: &Images, name: ImageName) -> impl Fn(u64) -> (Figure, Color) {
    let found = images.find(name).map(|(index, image)| (index as u32, image.frames().len() as u64));
    move |frame| match found {
        Some((image, count)) => (Figure::Image { image, frame: (frame % count) as u32 }, Color::WHITE),
        None => (Figure::PLAIN, Color::MISSING),
    }
}

/// A number for each cell, with no pattern that the eye can find.
fn scatter(cell: IVec2) -> u64 {
    (scramble(scramble(scramble(cell.x as u32) ^ cell.y as u32)) >> 16).into()
}

arguments! {
    /// Arguments of `cone`.
    struct Cone as ConeCall {
        /// How far it reaches.
        within: f32 = 5.0,
        /// Its whole width about the entity's `Angle`, in radians.
        view: f32 = TAU,
        /// Its color.
        color: Color = Color::new(1.0, 1.0, 1.0, 0.19),
        /// Added to the entity's layer.
        layer: i16 = 0,
    }
}

/// Draws what a sense with the same `within` and `view` covers, as far as no solid tile hides it.
fn cone(look: Look, args: &Cone, board: Res<Board>, mut list: ResMut<DrawList>) {
    let (entity, at, angle, _, opacity, tint, layer, _) = look;
    let (eye, facing) = (at.map_or(Vec2::ZERO, |at| at.0.truncate()), angle.map_or(0.0, |angle| angle.0));
    // Senses know nothing of `Scale` or `Pinned`.
    let mut pen = list.pen((entity, at, angle, None, opacity, tint, layer, None), false);
    let slices = (args.view / SLICE).ceil();
    let width = args.view / slices;
    for slice in 0..slices as u32 {
        let turn = (slice as f32 + 0.5) * width - args.view / 2.0;
        let reach = board.layout.clear_ahead(eye, Vec2::from_angle(facing + turn), args.within);
        let piece = Piece {
            offset: Vec2::from_angle(turn) * reach / 2.0,
            size: Vec2::new(reach, 2.0 * reach * libm::tanf(width / 2.0)),
            angle: turn + TAU / 2.0,
            color: args.color,
            layer: args.layer,
        };
        pen.draw(Figure::Triangle { outline: 0.0 }, piece);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("tiles", tiles)?
        .describe("Draws the board, by the `color`, `image` and `edge` of each kind of tile");
    registry
        .behavior("cone", cone)?
        .describe("Draws what is `within` a distance and in `view`, as far as no solid tile hides it")
        .check(|args| {
            check::positive("within", args.within)?;
            Zone { within: None, beyond: 0.0, view: Some(args.view) }.check()
        });
    Ok(())
}
