//! Moving the entities that are a model's nodes, as its animator says. A model that is one entity is posed as it is drawn.

use std::cell::RefCell;

use becs_core::{Entity, Error, Phase, Registry, Simulation};

use super::animator::Animator;
use crate::gltf::clips::Clips;
use crate::gltf::model::Model;
use crate::gltf::playing::take_pose;
use crate::hierarchy::Parent;
use crate::space::pose::Placement;

thread_local! {
static PLAYERS: RefCell<Vec<(usize, Entity)>> = RefCell::default();
}

fn pose_nodes(game: &mut Simulation) {
    let (world, tick) = (game.world(), game.delta().tick());
    let mut players = world.query::<(Entity, &Animator, &Model)>();
    PLAYERS.with_borrow_mut(|order| {
        let playing = players
            .iter()
            .filter(|(_, animator, model)| animator.was_moved_in(tick) && !model.rest_poses().is_empty());
        order.extend(playing.map(|(entity, _, model)| (usize::MAX - model.rest_poses().len(), entity)));
        if order.is_empty() {
            return;
        }
        // Where an arm and the whole body both play something, the arm's own comes last.
        order.sort_unstable();
        let mut nodes = world.query::<(&Clips, Option<&mut Parent>, Placement<'_>)>();
        let (players, mut nodes) = (players.view(), nodes.view());
        for (_, animator, model) in order.drain(..).filter_map(|(_, entity)| players.get(entity)) {
            for rest in model.rest_poses() {
                let Some((clips, parent, placement)) = nodes.get_mut(rest.entity) else { continue };
                take_pose(
                    animator.blend(clips, (rest.translation, rest.rotation, rest.scale)),
                    parent,
                    placement,
                );
            }
        }
    });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .system("pose_nodes", Phase::LateUpdate, pose_nodes)?
        .doc("Moves the entities that are a model's nodes, as the `Animator` above them says");
    Ok(())
}
