//! What a game needs to know of a model's art: which nodes show, their bounds, and what each animation moves.
//!
//! It reads no mesh. Faults are passed over, since they are for a renderer to report.

use std::collections::{BTreeSet, HashMap};

use glam::{DMat3, DMat4, DVec3, Mat4};

use super::accessors::{item, meaning};
use super::animations::{self, Keyframes};
use super::json::Json;
use super::nodes::Tree;
use super::pose::Pose;
use crate::base::error::Error;
use crate::data::Data;

/// A box that lies along the axes.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    fn around(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        boxes
            .into_iter()
            .reduce(|one, other| Self { min: one.min.min(other.min), max: one.max.max(other.max) })
    }

    pub fn transformed(self, matrix: DMat4) -> Self {
        let center = matrix.transform_point3(self.min.midpoint(self.max));
        let reach = DMat3::from_mat4(matrix).abs() * (self.max - self.min).abs() / 2.0;
        Self { min: center - reach, max: center + reach }
    }
}

pub(super) struct Outline {
    pub tree: Tree,
    /// In the order of the tree's nodes, whose places they go by.
    pub nodes: Vec<NodeOutline>,
    /// Each animation's name and seconds.
    pub animations: Vec<(String, f32)>,
    /// Each skin's joints.
    skins: Vec<Vec<usize>>,
    by_label: HashMap<String, usize>,
    /// Around all its meshes.
    bounds: Option<Bounds>,
}

pub(super) struct NodeOutline {
    pub world: Pose,
    matrix: DMat4,
    /// Whether it has a mesh, a camera or a light, or is a joint.
    pub is_seen: bool,
    /// Those that change it.
    pub animations: Vec<usize>,
    /// How many ancestors it has.
    pub depth: usize,
    children: Vec<usize>,
    skin: Option<usize>,
    /// In the world: around its own mesh, and around all the meshes of its subtree.
    mesh_bounds: Option<Bounds>,
    subtree_bounds: Option<Bounds>,
}

impl Outline {
    pub fn new(tree: Tree, keys: &mut Keyframes<'_>) -> Result<Self, Error> {
        let json = keys.json;
        let list = |key| json.items(key).unwrap_or_default();
        let places: HashMap<_, _> = tree.nodes.iter().map(|node| node.index).zip(0..).collect();
        let meshes = Vec::from_iter(list("meshes").iter().map(|mesh| mesh_bounds(json, mesh)));
        let joints = |skin: &Data| skin.required::<Vec<usize>>("joints").unwrap_or_default();
        let skins: Vec<Vec<usize>> = list("skins")
            .iter()
            .map(|skin| joints(skin).iter().filter_map(|joint| places.get(joint).copied()).collect())
            .collect();

        let poses = tree.world_poses()?;
        // A skinned mesh is where its joints put it, whatever its node says. At rest they all agree.
        let bound_at = Vec::from_iter(list("skins").iter().zip(&skins).map(|(skin, joints)| {
            let inverse = skin.member("inverseBindMatrices").map_or(Some(Mat4::IDENTITY), |matrices| {
                keys.read(matrices, 16).ok()?.first_chunk().map(Mat4::from_cols_array)
            });
            Some(poses[*joints.first()?].1 * inverse?.as_dmat4())
        }));

        let mut nodes = Vec::<NodeOutline>::new();
        for (place, (node, (world, matrix))) in tree.nodes.iter().zip(poses).enumerate() {
            let written = &list("nodes")[node.index];
            let number = |key| written.member(key)?.parse::<usize>().ok();
            let shown: [&[&str]; 3] = [&["mesh"], &["camera"], &["extensions", "KHR_lights_punctual"]];
            let mesh_bounds = number("mesh").and_then(|mesh| *meshes.get(mesh)?);
            let placed = number("skin").and_then(|skin| *bound_at.get(skin)?).unwrap_or(matrix);
            let mesh_bounds = mesh_bounds.map(|bounds| bounds.transformed(placed));
            nodes.push(NodeOutline {
                world,
                matrix,
                is_seen: shown.into_iter().any(|path| written.at(path).is_some()),
                animations: Vec::new(),
                depth: node.parent.map_or(0, |parent| nodes[parent].depth + 1),
                children: Vec::new(),
                skin: number("skin").filter(|&skin| skin < skins.len()),
                mesh_bounds,
                subtree_bounds: mesh_bounds,
            });
            node.parent.into_iter().for_each(|parent| nodes[parent].children.push(place));
        }
        for (place, node) in tree.nodes.iter().enumerate().rev() {
            let Some(parent) = node.parent else { continue };
            nodes[parent].subtree_bounds =
                Bounds::around([parent, place].into_iter().filter_map(|at| nodes[at].subtree_bounds));
        }
        skins.iter().flatten().for_each(|&joint| nodes[joint].is_seen = true);

        let mut all = Vec::new();
        for (animation, name) in list("animations").iter().zip(animations::names(json).unwrap_or_default()) {
            let channels = animation.items("channels").unwrap_or_default().iter();
            let targets =
                channels.filter_map(|channel| animations::target(channel, list("nodes").len()).ok()?);
            for place in BTreeSet::from_iter(targets.filter_map(|(node, _)| places.get(&node).copied())) {
                nodes[place].animations.push(all.len());
            }
            all.push((name, keys.seconds(animation)));
        }
        let by_label = tree.nodes.iter().map(|node| node.label.clone()).zip(0..).collect();
        let bounds = Bounds::around(nodes.iter().filter_map(|node| node.mesh_bounds));
        Ok(Self { tree, nodes, animations: all, skins, by_label, bounds })
    }

    pub fn find(&self, label: &str) -> Option<usize> {
        self.by_label.get(label).copied()
    }

    /// The nodes that move when an animation is played on `root`, or on the whole model, parents first. They are its
    /// subtree, and the skeletons of the skins there.
    pub fn moved_with(&self, root: Option<usize>) -> Vec<usize> {
        let Some(root) = root else { return Vec::from_iter(0..self.nodes.len()) };
        let (mut moved, mut skins, mut waiting) = (BTreeSet::new(), BTreeSet::<usize>::new(), vec![root]);
        while let Some(place) = waiting.pop() {
            moved.insert(place);
            skins.extend(self.nodes[place].skin);
            waiting.extend(&self.nodes[place].children);
        }
        let ancestry =
            |place: usize| std::iter::successors(Some(place), |&place| self.tree.nodes[place].parent);
        let above: BTreeSet<_> = if skins.is_empty() { BTreeSet::new() } else { ancestry(root).collect() };
        for &joint in skins.into_iter().flat_map(|skin| &self.skins[skin]) {
            let mut line = ancestry(joint).take_while(|&place| place == joint || !above.contains(&place));
            _ = line.all(|place| moved.insert(place));
        }
        Vec::from_iter(moved)
    }

    /// A node's box in the world: around its mesh, or else around those below it.
    pub fn node_bounds(&self, place: usize) -> Option<Bounds> {
        self.nodes[place].mesh_bounds.or(self.nodes[place].subtree_bounds)
    }

    /// The box around the cube as which Blender can show an empty.
    pub fn cube(&self, place: usize) -> Bounds {
        Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.transformed(self.nodes[place].matrix)
    }

    /// The box around a subtree, measured from its root, or that around the whole model.
    pub fn model_bounds(&self, root: Option<usize>) -> Option<Bounds> {
        let Some(node) = root.map(|root| &self.nodes[root]) else {
            return self.bounds;
        };
        node.subtree_bounds.map(|bounds| bounds.transformed(DMat4::from_translation(-node.world.translation)))
    }
}

/// glTF has every accessor of positions state its `min` and `max`.
fn mesh_bounds(json: &Data, mesh: &Data) -> Option<Bounds> {
    Bounds::around(mesh.items("primitives").ok()?.iter().filter_map(|primitive| {
        let positions =
            item(json, "accessors", "accessor", primitive.at(&["attributes", "POSITION"])?).ok()?;
        let meaning = meaning(positions).ok()?;
        let corner = |key| {
            Some(DVec3::from(positions.required::<[f32; 3]>(key).ok()?.map(|lane| meaning(lane.into()))))
        };
        Some(Bounds { min: corner("min")?, max: corner("max")? })
    }))
}
