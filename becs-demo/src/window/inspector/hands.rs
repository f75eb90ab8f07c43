//! Putting entities into the world, and moving them there.

use becs_core::glam::Vec3;
use becs_core::{Entity, Error};
use becs_std_behaviors::{Parent, Position};
use eframe::egui::{PointerButton, Response};

use super::marks;
use super::space::Space;
use crate::window::game::Game;
use crate::window::view::View;

#[derive(Default)]
pub(super) struct Hands {
    /// While an entity is dragged: from the place under the pointer to its position.
    grip: Option<Vec3>,
}

impl Hands {
    /// A drag that starts on the selected entity pauses the game, and moves the entity.
    pub fn drag(&mut self, stage: &Response, selected: Option<Entity>, view: &View, game: &mut Game) -> bool {
        let placed = selected
            .and_then(|entity| Some((entity, game.simulation().world().get::<&Position>(entity).ok()?.0)));
        let Some((entity, position)) = placed.filter(|_| stage.dragged_by(PointerButton::Primary)) else {
            self.grip = None;
            return false;
        };
        let space = Space { view, game };
        if stage.drag_started() {
            let start = stage.ctx.input(|input| input.pointer.press_origin());
            let start = start.filter(|&start| {
                marks::bounds(entity, view, game).is_some_and(|bounds| bounds.contains(start))
            });
            self.grip = start.and_then(|start| Some(position - space.under(start, position)?));
        }
        let Some(grip) = self.grip else { return false };
        let place = stage.interact_pointer_pos().and_then(|pointer| space.under(pointer, position));
        game.is_paused = true;
        place.into_iter().for_each(|place| put(game, entity, place + grip));
        true
    }
}

/// In the middle of the view, if it has a position.
pub(super) fn spawn(game: &mut Game, prefab: &str, view: Option<&View>) -> Result<Entity, Error> {
    let entity = game.simulation_mut().spawn(prefab)?;
    let position = game.simulation().world().get::<&Position>(entity).ok().map(|position| position.0);
    let middle = view
        .zip(position)
        .and_then(|(view, position)| Space { view, game }.under(view.frame().center(), position));
    middle.into_iter().for_each(|middle| put(game, entity, middle));
    Ok(entity)
}

fn put(game: &mut Game, entity: Entity, place: Vec3) {
    let query =
        game.simulation_mut().world_mut().query_one_mut::<(&mut Position, Option<&mut Parent>)>(entity);
    if let Some((position, parent)) = query.ok().filter(|_| place.is_finite()) {
        // Or its parent would put it back.
        parent.into_iter().for_each(|parent| parent.offset += place - position.0);
        position.0 = place;
    }
}
