//! How a prefab or an entity refers to a model: by the key `model`, and by the component that opening makes of it.

use std::collections::{HashMap, HashSet};

use super::json::{Json, text};
use crate::behavior::registry::GltfComponents;
use crate::data::{Data, Kind};
use crate::formats::Format;
use crate::model::scene::{Scene, Template};

/// The file and the node in `"level.glb#guard"`. Either may be empty, and have a `#` of its own.
pub(super) fn split(model: &str) -> (&str, &str) {
    let is_file = |file: &str| file.is_empty() || Format::from_path(file).is_some_and(Format::is_model);
    let mark = model.match_indices('#').map(|(at, _)| at).find(|&at| is_file(&model[..at]));
    mark.map_or((model, ""), |at| (&model[..at], &model[at + 1..]))
}

pub(super) fn join(file: &str, node: &str) -> String {
    if node.is_empty() { file.to_owned() } else { format!("{file}#{node}") }
}

/// The file, the node, and whether it is that node alone.
pub(super) fn of_component<'t>(
    template: &'t Template,
    names: &GltfComponents,
) -> Option<(&'t str, &'t str, bool)> {
    let component = template.components.get(names.model?)?;
    let member = |key| match component.member(key) {
        Some(Data { kind: Kind::Text(text), .. }) => text.as_str(),
        _ => "",
    };
    Some((member("file"), member("node"), component.required("alone").unwrap_or(false)))
}

/// Has the component, if it is there, name another place.
pub(super) fn redirect(template: &mut Template, names: &GltfComponents, file: String, node: String) {
    if let Some(component) = names.model.and_then(|name| template.components.get_mut(name)) {
        *component.slot("file") = text(file);
        *component.slot("node") = text(node);
    }
}

pub(super) fn templates(scene: &Scene) -> impl Iterator<Item = &Template> {
    scene.prefabs.iter().map(|(_, prefab)| prefab).chain(scene.entities.iter().map(|entity| &entity.value))
}

pub(super) fn templates_mut(scene: &mut Scene) -> impl Iterator<Item = &mut Template> {
    let entities = scene.entities.iter_mut().map(|entity| &mut entity.value);
    scene.prefabs.iter_mut().map(|(_, prefab)| prefab).chain(entities)
}

/// By file: the nodes that prefabs have as their `model`.
pub(super) fn of_prefabs(scene: &Scene) -> HashMap<&str, HashSet<&str>> {
    let mut nodes = HashMap::<_, HashSet<_>>::new();
    for (file, node) in scene.prefabs.iter().filter_map(|(_, prefab)| Some(split(prefab.model.as_ref()?))) {
        nodes.entry(file).or_default().insert(node);
    }
    nodes
}
