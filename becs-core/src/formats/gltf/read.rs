//! From a model to a scene.

use std::path::Path;

use glam::DMat4;

use super::container::Model;
use super::json::Json;
use super::nodes::Tree;
use super::placement::{Placer, set};
use super::pose::Pose;
use super::{clips, extras, uris};
use crate::base::error::Error;
use crate::behavior::registry::GltfComponents;
use crate::data::Data;
use crate::formats::Format;
use crate::formats::folder::Folder;
use crate::model::scene::Scene;

/// Reads the model at `path`, whose `bytes` these are. Only its animations need other files.
pub(in crate::formats) fn read(
    path: &Path,
    bytes: &[u8],
    format: Format,
    names: &GltfComponents,
    folder: &mut Folder<'_>,
) -> Result<Scene, Error> {
    let file = path.display().to_string();
    let model = Model::parse(&file, bytes, format, folder.limits)?;
    let mut tree = Tree::read(&model.json)?;
    let data = tree.scene.map_or(Ok(None), |scene| {
        extras::read(&model.json.objects("scenes")?[scene], extras::DATA, "include", || {
            format!("{file}#scene")
        })
    })?;
    let mut scene = data.map(Scene::from_data).transpose()?.unwrap_or_default();

    place(&mut tree, &Placer::new(names, &scene, folder.limits))?;
    if names.clips.is_some() {
        let mut clips = clips::read(&model, bytes.len(), &mut |uri: &Data| uris::fetch(uri, path, folder))?;
        for node in &mut tree.nodes {
            if let Some(clips) = clips.remove(&node.index) {
                set(&mut node.entity, names.clips, &clips)?;
            }
        }
    }
    tree.nodes
        .sort_by_key(|node| (node.export.as_ref().map_or(usize::MAX, |export| export.order), node.index));
    scene.entities.extend(tree.nodes.into_iter().map(|node| node.entity));
    Ok(scene)
}

fn place(tree: &mut Tree, placer: &Placer<'_>) -> Result<(), Error> {
    let mut poses: Vec<(Pose, DMat4)> = Vec::with_capacity(tree.nodes.len());
    for place in 0..tree.nodes.len() {
        let node = &tree.nodes[place];
        let (world, matrix) = match node.parent.map(|parent| poses[parent]) {
            Some((above, matrix)) => (above.of_child(matrix, node.pose), matrix * node.pose.matrix()),
            None => (node.pose, node.pose.matrix()),
        };
        if !world.fits_f32() {
            return Err(node
                .entity
                .blame(Error::new("this node is too far away or too large for 32-bit numbers")));
        }
        poses.push((world, matrix));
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
