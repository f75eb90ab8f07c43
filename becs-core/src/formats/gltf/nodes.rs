//! The nodes of a model's default scene: their tree, their names and our data on them.

use std::collections::{HashMap, HashSet};

use glam::DMat4;

use super::extras::{self, Export};
use super::json::{Json, index};
use super::pose::{Changes, Pose};
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::behavior::link::RESERVED_ENTITY_NAMES;
use crate::data::{Data, Located, Name};
use crate::model::scene::Template;

/// Each child holds a copy of its parent's name.
const MAX_NAME_BYTES: usize = 1024;

/// A node, and the entity that it stands for.
pub(super) struct TreeNode {
    /// Its place in the model's list.
    pub index: usize,
    /// A place in [`Tree::nodes`].
    pub parent: Option<usize>,
    /// What the key `model` calls it: its name, numbered if another has that.
    pub label: String,
    pub pose: Pose,
    /// Whether it has a `becs` property that says something.
    pub has_data: bool,
    /// With a name that no other has.
    pub entity: Located<Template>,
    pub export: Option<Export>,
}

pub(super) struct Tree {
    /// Which of the model's scenes this is, unless it has none.
    pub scene: Option<usize>,
    /// Parents come before their children.
    pub nodes: Vec<TreeNode>,
}

impl Tree {
    pub fn read(json: &Data) -> Result<Self, Error> {
        let (written, scenes) = (json.objects("nodes")?, json.objects("scenes")?);
        let (parents, children) = links(written)?;
        let scene = match json.member("scene") {
            Some(chosen) => Some(index(chosen, "scene", scenes.len())?),
            None => (!scenes.is_empty()).then_some(0),
        };
        let all_roots: Vec<_> = (0..written.len()).filter(|&node| parents[node].is_none()).collect();
        let everyone = descend(&all_roots, &children);
        check_for_cycles(written, &parents, &everyone)?;
        let roots = scene.map_or(Ok(all_roots), |scene| roots_of(&scenes[scene], &everyone))?;

        let file = json.span.location().map(|location| location.file).unwrap_or_default();
        let nodes = descend(&roots, &children).into_iter();
        let nodes = nodes.map(|(index, parent)| TreeNode::read(&written[index], index, parent, &file));
        let mut tree = Self { scene, nodes: nodes.collect::<Result<_, _>>()? };
        tree.name_entities();
        let mut labels = Vec::from_iter(tree.nodes.iter_mut().map(|node| (node.index, &mut node.label)));
        labels.sort_by_key(|&(index, _)| index);
        make_unique(labels.into_iter().map(|(_, label)| label), &RESERVED_ENTITY_NAMES);
        Ok(tree)
    }

    /// Each node's pose in the world, and the product of its ancestors' matrices and its own.
    pub fn world_poses(&self) -> Result<Vec<(Pose, DMat4)>, Error> {
        let mut poses: Vec<(Pose, DMat4)> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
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
        }
        Ok(poses)
    }

    /// For each node, whether it is only a pattern to draw others by, and no entity: one whose label a prefab has as its
    /// `model`, a library, or one below those.
    pub fn patterns(&self, of_prefabs: &HashSet<&str>) -> Vec<bool> {
        let mut patterns = Vec::<bool>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let is_library = node.export.as_ref().is_some_and(|export| export.library);
            let is_below_one = node.parent.is_some_and(|parent| patterns[parent]);
            patterns.push(is_library || is_below_one || of_prefabs.contains(node.label.as_str()));
        }
        patterns
    }

    /// The name of a node's parent. A node that stands for many entities has none.
    pub fn parent_name(&self, node: &TreeNode) -> Option<&Name> {
        self.nodes[node.parent?].entity.name.as_ref()
    }

    /// What an artist has decided about a node's place. That is all of it, unless we made the node.
    pub fn changes(&self, node: &TreeNode) -> Changes {
        match &node.export {
            Some(Export { pose: Some(pose), parent, .. })
                if parent.as_ref() == self.parent_name(node).map(|name| &name.value)
                    && parent.is_some() == node.parent.is_some() =>
            {
                node.pose.changes_since((*pose).into())
            }
            _ => Changes::ALL,
        }
    }

    /// Names every entity that could need a name, and no two alike. Earlier nodes keep theirs.
    fn name_entities(&mut self) {
        let parents: HashSet<_> = self.nodes.iter().filter_map(|node| node.parent).collect();
        let mut named = Vec::new();
        for (place, node) in self.nodes.iter_mut().enumerate().filter(|(_, node)| node.entity.how_many() == 1)
        {
            if node.entity.name.is_none() && (!node.is_ours() || parents.contains(&place)) {
                node.entity.name =
                    Some(Located::placed(format!("node.{}", node.index), node.entity.span.clone()));
            }
            named.extend(node.entity.name.as_mut().map(|name| (node.index, &mut name.value)));
        }
        named.sort_by_key(|&(index, _)| index);
        make_unique(named.into_iter().map(|(_, name)| name), &RESERVED_ENTITY_NAMES);
    }
}

impl TreeNode {
    fn read(node: &Data, index: usize, parent: Option<usize>, file: &str) -> Result<Self, Error> {
        let name = node.optional::<Name>("name")?.filter(|name| !name.is_empty());
        let label = name.as_ref().map_or_else(|| format!("node.{index}"), |name| name.value.clone());
        let place = || format!("{file}#{}", shortened(&label));
        let data = extras::read(node, extras::DATA, "maps", place)?;
        let export =
            extras::read(node, extras::EXPORT, "order", place)?.map(|data| data.parse()).transpose()?;
        let mut entity: Template = data.map(|data| data.parse()).transpose()?.unwrap_or_default();
        let has_data = entity != Template::default();
        if entity.how_many() == 1 {
            entity.name = entity.name.or(name);
        }
        if let Some(name) = entity.name.as_ref().filter(|name| name.len() > MAX_NAME_BYTES) {
            return Err(Error::new(format!("a node's name can have {MAX_NAME_BYTES} bytes")).at(&name.span));
        }
        let entity = Located::placed(entity, node.span.clone());
        Ok(Self { index, parent, label, pose: Pose::of_node(node)?, has_data, entity, export })
    }

    /// Whether an export made it.
    pub fn is_ours(&self) -> bool {
        self.export.as_ref().is_some_and(|export| export.pose.is_some())
    }
}

/// Hands out names that nothing has yet, numbered as Blender does: `Cube`, `Cube.001`.
#[derive(Default)]
pub(super) struct FreeNames {
    taken: HashSet<String>,
    counts: HashMap<String, usize>,
}

impl FreeNames {
    pub fn without<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.map(str::to_owned).collect(), counts: HashMap::new() }
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let count = self.counts.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted}.{count:03}");
        }
        name
    }
}

/// Numbers the names that are reserved or were used before. The first use of any other stays as it is.
pub(super) fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>, reserved: &[&str]) {
    let mut free = FreeNames::without(reserved.iter().copied());
    let repeats: Vec<_> = names.filter(|name| !free.taken.insert(name.to_string())).collect();
    for name in repeats {
        *name = free.take(name);
    }
}

/// Each node's parent, and each node's children.
type ParentsAndChildren = (Vec<Option<usize>>, Vec<Vec<usize>>);

fn links(nodes: &[Data]) -> Result<ParentsAndChildren, Error> {
    let (mut parents, mut children) = (vec![None; nodes.len()], vec![Vec::new(); nodes.len()]);
    for (parent, node) in nodes.iter().enumerate() {
        for written in node.items("children")? {
            let child = index(written, "node", nodes.len())?;
            if let Some(other) = parents[child].replace(parent) {
                return Err(written.fault(format!("node {child} is already a child of node {other}")));
            }
            children[parent].push(child);
        }
    }
    Ok((parents, children))
}

/// Some exporters list nodes that are children. One whose parent is not in the scene is a root there all the same.
fn roots_of(scene: &Data, everyone: &[(usize, Option<usize>)]) -> Result<Vec<usize>, Error> {
    let (mut roots, mut is_listed) = (Vec::new(), vec![false; everyone.len()]);
    for written in scene.items("nodes")? {
        let root = *roots.push_mut(index(written, "node", everyone.len())?);
        if std::mem::replace(&mut is_listed[root], true) {
            return Err(written.fault(format!("node {root} is listed twice")));
        }
    }
    let mut is_below_listed = vec![false; everyone.len()];
    for &(node, parent) in everyone {
        let parent = parent.map(|place| everyone[place].0);
        is_below_listed[node] = parent.is_some_and(|parent| is_listed[parent] || is_below_listed[parent]);
    }
    roots.retain(|&root| !is_below_listed[root]);
    Ok(roots)
}

/// Every node from `roots` down, parents first, each with its parent's place in the result.
fn descend(roots: &[usize], children: &[Vec<usize>]) -> Vec<(usize, Option<usize>)> {
    let mut found: Vec<_> = roots.iter().map(|&root| (root, None)).collect();
    let mut place = 0;
    while let Some(&(node, _)) = found.get(place) {
        found.extend(children[node].iter().map(|&child| (child, Some(place))));
        place += 1;
    }
    found
}

/// A node has one parent at most, so one that no root leads to is in a cycle or below one.
fn check_for_cycles(
    nodes: &[Data],
    parents: &[Option<usize>],
    reached: &[(usize, Option<usize>)],
) -> Result<(), Error> {
    let reached: HashSet<_> = reached.iter().map(|&(node, _)| node).collect();
    let lost = (0..nodes.len()).find(|node| !reached.contains(node));
    match std::iter::successors(lost, |&node| parents[node]).nth(nodes.len()) {
        Some(node) => Err(nodes[node].fault(format!("node {node} is its own ancestor"))),
        None => Ok(()),
    }
}
