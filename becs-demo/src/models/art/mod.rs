//! A model's file, read into what can be drawn.

mod materials;
mod meshes;
mod nodes;
mod reader;

use std::sync::Arc;

use becs_core::glam::{Affine3A, Quat, Vec3};
use becs_core::{Error, ModelFile, Warning};
use becs_std_behaviors::{Animator, Clips, MorphClips};

use self::reader::ArtReader;
use super::list::Lamp;
use super::mesh::Mesh;
use super::view::Viewpoint;

pub(super) struct Art {
    file: ModelFile,
    /// In the order of the file's, whose places they go by.
    pub nodes: Vec<ArtNode>,
    /// From each node's space to the file's. They are at rest but while one pose is being listed.
    pub matrices: Vec<Affine3A>,
    at_rest: Vec<Affine3A>,
    /// For each node and then for the whole, once it has been drawn.
    subtrees: Vec<Option<Arc<Subtree>>>,
}

/// Each joint's node, and the matrix from the mesh's space to that node's when the skin was bound.
type Skin = Arc<[(usize, Affine3A)]>;

#[derive(Default)]
pub(super) struct ArtNode {
    pub meshes: Arc<[Arc<Mesh>]>,
    /// It has all the joints that the meshes name.
    pub skin: Option<Skin>,
    /// At rest, one for each target of the mesh that has the most.
    pub morph_weights: Vec<f32>,
    pub morph_clips: MorphClips,
    pub camera: Option<Viewpoint>,
    pub lamp: Option<Lamp>,
    pub is_hidden: bool,
    clips: Clips,
}

/// What one entity shows when it has a node with all below it.
pub(super) struct Subtree {
    /// The nodes that an animation can move, parents first.
    pub moved: Vec<usize>,
    /// Those with something to show.
    pub shown: Vec<usize>,
    /// The point of the file that is at the entity's position.
    pub origin: Vec3,
}

impl Art {
    /// Its meshes get the ids from `next_mesh` on.
    pub fn read(file: ModelFile, next_mesh: &mut usize, warnings: &mut Vec<Warning>) -> Self {
        let nodes = ArtReader::new(&file, next_mesh, warnings).nodes();
        let mut matrices = Vec::<Affine3A>::new();
        for node in file.nodes() {
            matrices.push(placed(&matrices, node.parent, (node.translation, node.rotation, node.scale)));
        }
        Self { subtrees: vec![None; nodes.len() + 1], at_rest: matrices.clone(), matrices, nodes, file }
    }

    pub fn find(&self, name: &str) -> Result<usize, Warning> {
        let names = self.file.nodes().iter().map(|node| &node.name);
        self.file.find(name).ok_or_else(|| self.file.warning("/nodes", Error::unknown("node", name, names)))
    }

    pub fn subtree(&mut self, root: Option<usize>) -> Arc<Subtree> {
        let make = || {
            let (moved, mut below) = (self.file.moved_with(root), Vec::new());
            for &node in &moved {
                let has_parent_there =
                    self.file.nodes()[node].parent.is_some_and(|parent| below.binary_search(&parent).is_ok());
                below.extend((root.is_none_or(|root| root == node) || has_parent_there).then_some(node));
            }
            let shows =
                |node: &ArtNode| !node.meshes.is_empty() || node.camera.is_some() || node.lamp.is_some();
            below.retain(|&node| shows(&self.nodes[node]));
            Arc::new(Subtree {
                moved,
                shown: below,
                origin: root.map_or(Vec3::ZERO, |root| self.at_rest[root].translation.into()),
            })
        };
        self.subtrees[root.unwrap_or(self.nodes.len())].get_or_insert_with(make).clone()
    }

    pub fn pose(&mut self, nodes: &[usize], animator: &Animator) {
        for &place in nodes {
            let node = &self.file.nodes()[place];
            let pose = animator.pose(&self.nodes[place].clips, (node.translation, node.rotation, node.scale));
            self.matrices[place] = placed(&self.matrices, node.parent, pose);
        }
    }

    pub fn rest(&mut self, nodes: &[usize]) {
        nodes.iter().for_each(|&node| self.matrices[node] = self.at_rest[node]);
    }
}

#[inline]
fn placed(
    matrices: &[Affine3A],
    parent: Option<usize>,
    (translation, rotation, scale): (Vec3, Quat, Vec3),
) -> Affine3A {
    let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
    parent.map_or(local, |parent| matrices[parent] * local)
}
