//! From a scene to a model's nodes and `extras`.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::extras::{self, Export};
use super::json::{Json, integer, text};
use super::nodes::Tree;
use super::placement::Placer;
use super::pose::{Changes, WrittenPose};
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::behavior::registry::GltfComponents;
use crate::data::{Data, Kind};
use crate::model::scene::{Scene, Template};

/// Blender cuts longer names.
const LONGEST_NAME: usize = 63;

/// Adds `scene` to a model's default scene, in place of what an earlier export added.
pub(super) fn embed(
    scene: &Scene,
    json: &mut Data,
    names: &GltfComponents,
    limits: &Limits,
) -> Result<(), Error> {
    let tree = Tree::read(json)?;
    let home = tree.scene.unwrap_or_else(|| add_scene(json, &tree));
    let rest = Scene { entities: Vec::new(), ..scene.clone() };
    extras::write(&mut json.items_mut("scenes")[home], extras::DATA, Data::of(&rest)?.to_ron())?;

    let mut free = leftovers(json, &tree)?;
    let mut nodes = std::mem::take(json.items_mut("nodes"));
    for &index in &free {
        nodes[index] = Data::default();
    }
    for owner in nodes.iter_mut().filter(|_| !free.is_empty()) {
        unlink(owner, "children", &free);
    }
    let home = &mut json.items_mut("scenes")[home];
    unlink(home, "nodes", &free);

    // Each entity takes the node that has its name, or else a new one.
    let kept = tree.nodes.iter().filter(|node| !free.contains(&node.index));
    let mut named: HashMap<_, _> =
        kept.filter_map(|node| Some((node.entity.name.as_ref()?.as_str(), node.index))).collect();
    let mut entity_nodes = Vec::new();
    for entity in &scene.entities {
        let name = entity.name.as_ref().map(|name| name.as_str());
        let taken = name.and_then(|name| named.get(name)).copied();
        let index = taken.or_else(|| free.pop_first()).unwrap_or(nodes.len());
        nodes.resize_with(nodes.len().max(index + 1), Data::default);
        entity_nodes.push((index, taken.is_none()));
    }
    let with_nodes = || scene.entities.iter().zip(entity_nodes.iter().copied());
    named.extend(
        with_nodes().filter_map(|(entity, (index, _))| Some((entity.name.as_ref()?.as_str(), index))),
    );

    let (placer, mut forest) = (Placer::new(names, scene, limits), Forest((0..nodes.len()).collect()));
    for (order, (entity, (index, is_new))) in with_nodes().enumerate() {
        let mut export = Export { order, pose: None, parent: None };
        if is_new {
            let parent = placer.parent(entity).and_then(|name| Some((*named.get(name.as_str())?, name)));
            let parent = parent.filter(|&(parent, _)| forest.adopt(parent, index));
            let pose = placer.pose(entity, parent.is_some()).into();
            start_node(&mut nodes[index], entity, pose)?;
            match &parent {
                Some((parent, _)) => nodes[*parent].items_mut("children").push(integer(index)),
                None => home.items_mut("nodes").push(integer(index)),
            }
            export = Export { order, pose: Some(pose), parent: parent.map(|(_, name)| name) };
        }
        let name = entity.name.clone().filter(|name| !(1..=LONGEST_NAME).contains(&name.len()));
        let data = Data::of(&Template { name, ..Template::clone(entity) })?;
        extras::write(&mut nodes[index], extras::DATA, data.to_string())?;
        extras::write(&mut nodes[index], extras::EXPORT, Data::of(&export)?.to_string())?;
    }

    while free.last().is_some_and(|&last| last + 1 == nodes.len()) {
        free.pop_last();
        nodes.pop();
    }
    // glTF allows no empty list.
    if nodes.is_empty() {
        json.remove("nodes");
    } else {
        *json.items_mut("nodes") = nodes;
    }
    Ok(())
}

/// Gives a model that has no scene one with all its nodes.
fn add_scene(json: &mut Data, tree: &Tree) -> usize {
    let mut scene = Data::default();
    for root in tree.nodes.iter().filter(|node| node.parent.is_none()) {
        scene.items_mut("nodes").push(integer(root.index));
    }
    *json.slot("scene") = integer(0);
    json.items_mut("scenes").push(scene);
    0
}

fn start_node(node: &mut Data, entity: &Template, pose: WrittenPose) -> Result<(), Error> {
    if let Some(name) = &entity.name {
        *node.slot("name") = text(name.as_str());
    }
    node.merge(&Data::of(&pose)?);
    Ok(())
}

/// The nodes of an earlier export that nobody has moved, added to or animated. Their places in the list
/// are used again and never closed up, since an extension may refer to any later node by its index.
fn leftovers(json: &Data, tree: &Tree) -> Result<BTreeSet<usize>, Error> {
    let mut needed = HashSet::<usize>::new();
    for animation in json.objects("animations")? {
        let targets = animation.objects("channels")?.iter().filter_map(|channel| channel.member("target"));
        needed.extend(targets.filter_map(|target| target.member("node")?.parse::<usize>().ok()));
    }
    for skin in json.objects("skins")? {
        needed.extend(skin.optional::<Vec<usize>>("joints")?.unwrap_or_default());
    }
    let has_only = |record: Option<&Data>, keys: &[&str]| match record.map(|record| &record.kind) {
        Some(Kind::Record(members)) => members.iter().all(|(key, _)| keys.contains(&key.as_str())),
        _ => false,
    };
    let (written, mut leftovers) = (json.objects("nodes")?, BTreeSet::new());
    for node in tree.nodes.iter().rev() {
        let written = &written[node.index];
        let is_untouched = tree.changes(node) == Changes::NONE
            && has_only(Some(written), &["name", "translation", "rotation", "scale", "children", "extras"])
            && has_only(written.member("extras"), &[extras::DATA, extras::EXPORT]);
        if is_untouched && !needed.contains(&node.index) {
            leftovers.insert(node.index);
        } else {
            needed.extend(node.parent.map(|parent| tree.nodes[parent].index));
        }
    }
    Ok(leftovers)
}

/// Takes `nodes` out of the list of indices under `key`.
fn unlink(owner: &mut Data, key: &str, nodes: &BTreeSet<usize>) {
    let list = owner.items_mut(key);
    list.retain(|index| !index.parse().is_ok_and(|index| nodes.contains(&index)));
    if list.is_empty() {
        owner.remove(key);
    }
}

/// For each node, itself or an ancestor. Entities may be each other's parents, and nodes may not.
struct Forest(Vec<usize>);

impl Forest {
    /// Makes a root the child of `parent`, unless that would close a cycle.
    fn adopt(&mut self, parent: usize, root: usize) -> bool {
        let mut top = parent;
        while self.0[top] != top {
            self.0[top] = self.0[self.0[top]];
            top = self.0[top];
        }
        self.0[root] = top;
        top != root
    }
}
