//! From a model to a scene.
//!
//! In a model without scenes, every node becomes an entity. A buffer is read only if an animation or a skin needs it.

use std::path::Path;

use super::accessors::LazyBuffers;
use super::animations::{self, Keyframes};
use super::container::Model;
use super::json::Json;
use super::nodes::Tree;
use super::outline::Outline;
use super::placement::{Placer, set};
use super::{clips, extras};
use crate::base::error::{Error, Warning};
use crate::base::text::shortened;
use crate::behavior::registry::GltfComponents;
use crate::data::Data;
use crate::formats::Format;
use crate::formats::folder::Folder;
use crate::model::scene::Scene;

/// A model whose nodes are among a scene's entities.
pub(in crate::formats) struct NodeEntities {
    pub(super) outline: Outline,
    /// For each node, its place among the entities.
    pub(super) slots: Vec<usize>,
}

/// Reads the model at `path`, whose `bytes` these are. Only its animations need other files.
pub(in crate::formats) fn read(
    path: &Path,
    bytes: &[u8],
    format: Format,
    names: &GltfComponents,
    folder: &mut Folder<'_>,
) -> Result<(Scene, NodeEntities), Error> {
    let (file, limits) = (path.display().to_string(), folder.limits);
    let model = Model::parse(&file, bytes, format, limits)?;
    let mut tree = Tree::read(&model.json)?;
    let data = tree.scene.map_or(Ok(None), |scene| {
        extras::read(&model.json.objects("scenes")?[scene], extras::DATA, "include", || {
            format!("{file}#scene")
        })
    })?;
    let mut scene = data.map(Scene::from_data).transpose()?.unwrap_or_default();
    scene.warnings.0.extend(extras::misplaced(&model.json).into_iter().chain(unplayed_pointer(&model.json)));

    place(&mut tree, &Placer::new(names, &scene, limits))?;
    let mut buffers = LazyBuffers::new(&model, path, bytes.len(), folder);
    let mut keys = Keyframes::new(&model.json, &mut buffers, limits);
    if names.clips.is_some() {
        let mut clips = clips::read(&mut keys)?;
        for node in &mut tree.nodes {
            if let Some(clips) = clips.remove(&node.index) {
                set(&mut node.entity, names.clips, &clips)?;
            }
        }
    }

    let mut outline = Outline::new(tree, &mut keys)?;
    let nodes = &mut outline.tree.nodes;
    let (mut order, mut slots) = (Vec::from_iter(0..nodes.len()), vec![0; nodes.len()]);
    order.sort_by_key(|&at| {
        (nodes[at].export.as_ref().map_or(usize::MAX, |export| export.order), nodes[at].index)
    });
    for place in order {
        slots[place] = scene.entities.len();
        scene.entities.push(std::mem::take(&mut nodes[place].entity));
    }
    Ok((scene, NodeEntities { outline, slots }))
}

fn place(tree: &mut Tree, placer: &Placer<'_>) -> Result<(), Error> {
    for (place, (world, _)) in tree.world_poses()?.into_iter().enumerate() {
        let node = &tree.nodes[place];
        let (parent, local, changes) = (tree.parent_name(node).cloned(), node.pose, tree.changes(node));
        placer.place(
            &mut tree.nodes[place].entity,
            world,
            parent.as_ref().map(|name| (name, local)),
            changes,
        )?;
    }
    Ok(())
}

/// The first channel that points at something other than a node's transform or morph weights.
fn unplayed_pointer(json: &Data) -> Option<Warning> {
    let nodes = json.items("nodes").ok()?.len();
    let channels = json
        .items("animations")
        .ok()?
        .iter()
        .flat_map(|animation| animation.items("channels").unwrap_or_default());
    let pointer = channels
        .filter(|channel| matches!(animations::target(channel, nodes), Ok(None)))
        .find_map(animations::pointer)?;
    let message = format!(
        "{} is played only for a node's translation, rotation, scale and weights, so {} stays as it is",
        animations::POINTER_EXTENSION,
        shortened(&pointer.to_string())
    );
    Some(Warning::new(message, &pointer.span))
}
