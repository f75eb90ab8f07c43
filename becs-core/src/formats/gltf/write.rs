//! From a scene to a model's nodes and `extras`.
//!
//! A node's `becs` holds only what was written for its entity. Writing a GLB's contents as `.gltf` puts its binary
//! chunk in a data URI.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::animations::{self, Property};
use super::extras::{self, Export};
use super::json::{Json, integer, text};
use super::nodes::{Tree, TreeNode};
use super::placement::{Placer, unset};
use super::pose::{Changes, Pose, WrittenPose};
use super::{colliders, reference};
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::behavior::registry::GltfComponents;
use crate::data::{Data, Kind, Located, Name};
use crate::model::scene::{Scene, Template};

/// Blender cuts longer names.
const LONGEST_NAME: usize = 63;

/// What the nodes of a model are to the entities that have their names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attaching {
    /// The scene was made apart from them. They stay where they are, and those that it does not name are entities too.
    ToForeignNodes,
    /// The entities were read from them, and the result must be exactly this scene.
    ToOwnNodes,
}

/// Adds `scene` to a model's default scene, in place of what an earlier export added.
pub(super) fn embed(
    scene: &Scene,
    json: &mut Data,
    attaching: Attaching,
    names: &GltfComponents,
    limits: &Limits,
) -> Result<(), Error> {
    let tree = Tree::read(json)?;
    let home = tree.scene.unwrap_or_else(|| add_scene(json, &tree));
    let rest = Scene { entities: Vec::new(), ..scene.clone() };
    extras::write(&mut json.items_mut("scenes")[home], extras::DATA, Data::of(&rest)?.to_ron())?;

    let animated = moved_nodes(json)?;
    let mut free = leftovers(json, &tree, &animated)?;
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
    let patterns = tree.patterns(&reference::of_prefabs(scene).remove("").unwrap_or_default());
    let kept = tree.nodes.iter().zip(tree.world_poses()?).zip(patterns);
    let kept = kept.filter(|((node, _), is_pattern)| !is_pattern && !free.contains(&node.index));
    let mut untaken: BTreeMap<_, _> =
        kept.map(|((node, (world, _)), _)| (node.index, (node, world))).collect();
    let mut named: HashMap<_, _> = untaken
        .values()
        .filter_map(|(node, _)| Some((node.entity.name.as_ref()?.as_str(), node.index)))
        .collect();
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
        let (mut export, mut written) = (Export { order, ..Export::default() }, entity.clone());
        if is_new {
            let parent = placer.parent(entity).and_then(|name| Some((*named.get(name.as_str())?, name)));
            let parent = parent.filter(|&(parent, _)| forest.adopt(parent, index));
            let pose = placer.pose(entity, parent.is_some()).into();
            start_node(&mut nodes[index], entity, pose)?;
            match &parent {
                Some((parent, _)) => nodes[*parent].items_mut("children").push(integer(index)),
                None => home.items_mut("nodes").push(integer(index)),
            }
            (export.pose, export.parent) = (Some(pose), parent.map(|(_, name)| name));
        } else if let Some((node, world)) =
            untaken.remove(&index).filter(|_| attaching == Attaching::ToOwnNodes)
        {
            let parent = tree.parent_name(node);
            if !leave_to_node(&mut written, &placer, world, parent.map(|name| (name, node.pose)))? {
                (export.pose, export.parent) =
                    (Some(node.pose.into()), parent.map(|name| name.value.clone()));
            }
            leave_to_model(&mut written, node, animated.contains(&index), &placer, names);
        }
        written.name.take_if(|name| (1..=LONGEST_NAME).contains(&name.len()));
        match !is_new && attaching == Attaching::ToOwnNodes && written.value == Template::default() {
            true => extras::remove(&mut nodes[index], extras::DATA),
            false => extras::write(&mut nodes[index], extras::DATA, Data::of(&written)?.to_string())?,
        }
        extras::write(&mut nodes[index], extras::EXPORT, Data::of(&export)?.to_string())?;
    }
    for index in untaken.into_keys().filter(|_| attaching == Attaching::ToOwnNodes) {
        extras::write(&mut nodes[index], extras::DATA, Data::of(&Template::new().count(0))?.to_string())?;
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

/// Takes an entity's place out of it, if its node would give it exactly that again. Says whether it has.
fn leave_to_node(
    entity: &mut Located<Template>,
    placer: &Placer<'_>,
    world: Pose,
    link: Option<(&Name, Pose)>,
) -> Result<bool, Error> {
    let mut bare = entity.clone();
    placer.unplace(&mut bare);
    let mut again = bare.clone();
    placer.place(&mut again, world, link, Changes::ALL)?;
    let is_same = again.set == entity.set
        && again.components.len() == entity.components.len()
        && again.components.iter().all(|(name, value)| entity.components.get(name) == Some(value));
    if is_same {
        *entity = bare;
    }
    Ok(is_same)
}

/// Takes out what opening works out from the model, so that an artist sees only what was written.
fn leave_to_model(
    entity: &mut Template,
    node: &TreeNode,
    is_animated: bool,
    placer: &Placer<'_>,
    names: &GltfComponents,
) {
    let has_bounds = !node.is_ours() && placer.layers(entity).any(|layer| layer.collider.is_some());
    names
        .collider
        .into_iter()
        .filter(|_| has_bounds)
        .for_each(|component| colliders::take_back(entity, component));
    let is_own_model = reference::of_component(entity, names).is_some_and(|(file, ..)| file.is_empty());
    let components = [names.model.filter(|_| is_own_model), names.clips.filter(|_| is_animated)];
    components.into_iter().flatten().for_each(|component| unset(entity, component));
}

/// The nodes that get clips.
fn moved_nodes(json: &Data) -> Result<HashSet<usize>, Error> {
    let (nodes, mut moved) = (json.items("nodes")?.len(), HashSet::new());
    for animation in json.objects("animations")? {
        let targets = animation
            .objects("channels")?
            .iter()
            .filter_map(|channel| animations::target(channel, nodes).ok()?);
        moved.extend(targets.filter(|&(_, property)| property != Property::Weights).map(|(node, _)| node));
    }
    Ok(moved)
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
fn leftovers(json: &Data, tree: &Tree, animated: &HashSet<usize>) -> Result<BTreeSet<usize>, Error> {
    let mut needed = animated.clone();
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
pub(super) fn unlink(owner: &mut Data, key: &str, nodes: &BTreeSet<usize>) {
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
