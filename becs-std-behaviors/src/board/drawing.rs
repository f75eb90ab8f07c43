//! Showing the board.

use becs_core::{Entity, Res, ResMut};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Board;
use crate::draw::{Color, DrawList, Figure, Part};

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

/// Draws each tile's color, and its image over that. An image that the scene lacks shows as magenta.
pub fn tiles((): (), args: &Tiles, board: Res<Board>, mut list: ResMut<DrawList>) {
    const PLAIN: Figure = Figure::Rectangle { corner: 0.0, outline: 0.0 };
    let (layout, images) = (&board.layout, list.images.clone());
    // The board lies in the world, wherever the entity that draws it is.
    let mut pen = list.pen((Entity::DANGLING, None, None, None, None, None, None, None), true);
    let mut draw = |figure, color, first: IVec2, count: i32| {
        let offset = layout.centre(first).midpoint(layout.centre(first + IVec2::X * (count - 1)));
        let size = Vec2::new(count as f32, 1.0) * layout.side();
        pen.draw(figure, Part { offset, size, angle: 0.0, color, layer: args.layer });
    };
    for (first, count, tile) in layout.runs() {
        if let Some(color) = tile.color {
            draw(PLAIN, color, first, count);
        }
        match tile.image.map(|name| images.find(name)) {
            Some(Some((image, _))) => {
                let figure = Figure::Image { image: image as u32, frame: 0 };
                (0..count).for_each(|along| draw(figure, Color::WHITE, first + IVec2::X * along, 1));
            }
            Some(None) => draw(PLAIN, Color::from_bytes([255, 0, 255, 255]), first, count),
            None => {}
        }
    }
}
