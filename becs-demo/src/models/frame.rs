//! From entities and their models' nodes to a list.

use std::sync::Arc;

use becs_core::glam::{Affine3A, Vec3, Vec4};
use becs_core::{Entity, Resources};
use becs_std_behaviors::{Animator, Camera, Camera3d, Color, Lighting, Model, Morph};

use super::aabb::Aabb;
use super::art::{Art, ArtNode};
use super::by_entity::ByEntity;
use super::list::{Batch, Instance, Lamp, ModelList, Shadow};
use super::mesh::{Alpha, Mesh};
use super::texture::to_linear;
use super::view::{Projection, Viewpoint};

/// In one frame. Morph weights count as joints.
const MOST_INSTANCES: usize = 1 << 20;
const MOST_JOINTS: usize = 1 << 21;

/// What an entity adds to the nodes that it shows.
#[derive(Clone, Copy)]
pub(super) struct Wearer {
    entity: Entity,
    matrix: Affine3A,
    tint: Vec4,
    morph: Morph,
}

impl Wearer {
    pub fn new(entity: Entity, matrix: Affine3A, turn: f32, tint: Vec4, morph: Option<&Morph>) -> Self {
        let matrix = if turn == 0.0 { matrix } else { matrix * Affine3A::from_rotation_y(turn) };
        Self { entity, matrix, tint, morph: morph.copied().unwrap_or_default() }
    }
}

#[derive(Default)]
pub(super) struct FrameBuilder {
    /// By id, once it has been seen.
    meshes: Vec<Option<Arc<Mesh>>>,
    /// Two for each mesh: as it is, and mirrored.
    opaque: Vec<Vec<Instance>>,
    /// Each with its mesh's id, and whether it is mirrored.
    translucent: Vec<(usize, bool, Instance)>,
    /// The entities that are one node each, with its file and place. A skin among them needs its joints' matrices first.
    waiting: Vec<(usize, usize, Wearer)>,
    /// The animators of such entities, and for each that one moves, which it is.
    animators: Vec<Animator>,
    moved_by: ByEntity<usize>,
    lamps: Vec<(Entity, Lamp)>,
    /// Around all that has ever been drawn, so that a view which fits it comes to rest.
    ever_seen: Aabb,
    has_shadows: bool,
    instances: usize,
    /// Whether any frame has had more than it could hold.
    pub has_overflowed: bool,
}

impl FrameBuilder {
    pub fn begin<'a>(
        &mut self,
        list: &mut ModelList,
        animators: impl Iterator<Item = (&'a Model, Animator)>,
    ) {
        list.batches.clear();
        list.instances.clear();
        list.joints.clear();
        list.morph_weights.clear();
        list.lamps.clear();
        list.cameras.clear();
        list.bounds = Aabb::default();
        self.instances = 0;
        self.animators.clear();
        self.moved_by.clear();
        for (model, animator) in animators.filter(|(model, _)| model.alone) {
            model.moved().for_each(|entity| self.moved_by.insert(entity, self.animators.len()));
            self.animators.push(animator);
        }
    }

    pub fn add_node(&mut self, file: usize, node: usize, wearer: Wearer) {
        self.waiting.push((file, node, wearer));
    }

    pub fn add_waiting_nodes(&mut self, list: &mut ModelList, files: &mut [Art]) {
        let (mut waiting, animators) =
            (std::mem::take(&mut self.waiting), std::mem::take(&mut self.animators));
        waiting.iter().for_each(|&(file, node, wearer)| files[file].matrices[node] = wearer.matrix);
        for &(file, node, ref wearer) in &waiting {
            let (art, animator) =
                (&files[file], self.moved_by.get(wearer.entity).map(|&place| &animators[place]));
            self.add_parts(
                list,
                art,
                &art.nodes[node],
                (Affine3A::IDENTITY, wearer.matrix),
                wearer,
                animator,
            );
        }
        waiting.drain(..).for_each(|(file, node, _)| files[file].rest(&[node]));
        (self.waiting, self.animators) = (waiting, animators);
    }

    pub fn add_subtree(
        &mut self,
        list: &mut ModelList,
        art: &mut Art,
        root: Option<usize>,
        wearer: &Wearer,
        animator: Option<&Animator>,
    ) {
        let subtree = art.subtree(root);
        let animator = animator.filter(|animator| !animator.layers().is_empty());
        animator.into_iter().for_each(|animator| art.pose(&subtree.moved, animator));
        let to_world = wearer.matrix * Affine3A::from_translation(-subtree.origin);
        for &node in &subtree.shown {
            self.add_parts(
                list,
                art,
                &art.nodes[node],
                (to_world, to_world * art.matrices[node]),
                wearer,
                animator,
            );
        }
        animator.into_iter().for_each(|_| art.rest(&subtree.moved));
    }

    /// `to_world` goes after the file's `matrices`, and `transform` places this node.
    fn add_parts(
        &mut self,
        list: &mut ModelList,
        art: &Art,
        node: &ArtNode,
        (to_world, transform): (Affine3A, Affine3A),
        wearer: &Wearer,
        animator: Option<&Animator>,
    ) {
        let &Wearer { entity, tint, morph, .. } = wearer;
        if node.is_hidden || !transform.is_finite() {
            return;
        }
        if node.camera.is_some() || node.lamp.is_some() {
            let eye = Vec3::from(transform.translation);
            let [ahead, up] =
                [Vec3::NEG_Z, Vec3::Y].map(|axis| transform.transform_vector3(axis).normalize_or(axis));
            list.cameras.extend(
                node.camera.map(|camera| (entity, Viewpoint { eye, center: eye + ahead, up, ..camera })),
            );
            self.lamps.extend(node.lamp.map(|lamp| {
                let color = lamp.color * tint.truncate() * tint.w;
                (entity, Lamp { position: lamp.position.and(Some(eye)), direction: ahead, color, ..lamp })
            }));
        }
        if node.meshes.is_empty() || tint.w <= 0.0 || !tint.is_finite() {
            return;
        }

        let numbers =
            list.joints.len() + list.morph_weights.len() + node.skin.as_ref().map_or(0, |skin| skin.len());
        if self.instances + node.meshes.len() > MOST_INSTANCES || numbers > MOST_JOINTS {
            self.has_overflowed = true;
            return;
        }
        self.instances += node.meshes.len();

        let (first_joint, first_weight) = (list.joints.len(), list.morph_weights.len());
        let skin = node.skin.iter().flat_map(|skin| skin.iter());
        list.joints.extend(skin.map(|(joint, inverse_bind)| to_world * art.matrices[*joint] * *inverse_bind));
        list.morph_weights.extend(&node.morph_weights);
        let (joints, weights) = (&list.joints[first_joint..], &mut list.morph_weights[first_weight..]);
        animator.into_iter().for_each(|animator| node.morph_clips.apply(animator, weights));
        weights.iter_mut().zip(morph.weights).for_each(|(weight, added)| *weight += added);

        for mesh in node.meshes.iter() {
            let is_skinned = !joints.is_empty() && !mesh.joint_bounds.is_empty();
            let bounds = match is_skinned {
                true => mesh
                    .joint_bounds
                    .iter()
                    .fold(Aabb::default(), |all, (joint, own)| all.union(own.transformed(&joints[*joint]))),
                false => mesh.bounds.transformed(&transform),
            };
            if !bounds.is_finite() {
                continue;
            }
            list.bounds = list.bounds.union(bounds);
            let is_mirrored = if is_skinned { joints[0] } else { transform }.matrix3.determinant() < 0.0;
            let (joints, morph_weights) = (is_skinned.then_some(first_joint as u32), first_weight as u32);
            self.add_instance(
                mesh,
                is_mirrored,
                Instance { entity, transform, joints, morph_weights, tint, bounds },
            );
        }
    }

    #[inline]
    fn add_instance(&mut self, mesh: &Arc<Mesh>, is_mirrored: bool, instance: Instance) {
        if self.meshes.len() <= mesh.id {
            self.meshes.resize(mesh.id + 1, None);
            self.opaque.resize(2 * (mesh.id + 1), Vec::new());
        }
        self.meshes[mesh.id].get_or_insert_with(|| mesh.clone());
        match mesh.material.alpha == Alpha::Blend || instance.tint.w < 1.0 {
            true => self.translucent.push((mesh.id, is_mirrored, instance)),
            false => self.opaque[2 * mesh.id + usize::from(is_mirrored)].push(instance),
        }
    }

    /// Gives the list its light and the game's own view.
    pub fn set_scene(&mut self, list: &mut ModelList, resources: &Resources, camera: Camera3d) {
        let lighting: Lighting = resources.get().copied().unwrap_or_default();
        let linear = |color: Color| to_linear(color.0).truncate();
        (list.sun, list.sun_color) = (lighting.sun.normalize_or(Vec3::Y), linear(lighting.sun_color));
        (list.sky_color, list.ground_color) = (linear(lighting.sky_color), linear(lighting.ground_color));
        self.has_shadows = lighting.shadows;
        self.lamps.sort_by_key(|(entity, _)| entity.id());
        list.lamps.extend(
            self.lamps.drain(..).map(|(_, lamp)| Lamp { color: lamp.color * lighting.lights, ..lamp }),
        );
        if let Some(place) =
            list.lamps.iter().position(|lamp| lamp.position.is_none() && lamp.color != Vec3::ZERO)
        {
            let sun = list.lamps.remove(place);
            (list.sun, list.sun_color) = (-sun.direction, sun.color);
        }

        list.cameras.sort_by_key(|(entity, _)| entity.id());
        for (_, camera) in list.cameras.iter_mut().filter(|_| list.bounds.is_finite()) {
            let ahead = camera.center - camera.eye;
            camera.center = camera.eye
                + ahead
                    * (list.bounds.center() - camera.eye)
                        .dot(ahead)
                        .max(list.bounds.radius() / 4.0)
                        .max(1e-3);
        }
        self.ever_seen = self.ever_seen.union(list.bounds);
        let size = resources.get::<Camera>().copied().unwrap_or_default().size;
        let chosen =
            list.cameras.iter().find(|(entity, _)| Some(*entity) == camera.through).map(|&(_, view)| view);
        let placed = (camera.eye != camera.center)
            .then(|| Viewpoint::new(camera.eye, camera.center, camera.fov.clamp(0.001, 3.1)));
        let first = list.cameras.first().map(|&(_, view)| view);
        list.view = chosen
            .or(placed)
            .or(first)
            .unwrap_or_else(|| Viewpoint::fitting(self.ever_seen, (size.x / size.y).abs()));
    }

    /// Puts in order what depends on the view.
    pub fn finish(&mut self, list: &mut ModelList) {
        let Self { meshes, opaque, translucent, .. } = self;
        let ModelList { view, batches, instances, .. } = list;
        let mut add_batch = |id: usize, instances, is_mirrored, is_translucent| {
            let mesh = meshes[id].clone().expect("it has an instance");
            batches.push(Batch { mesh, instances, is_mirrored, is_translucent });
        };
        for (place, copies) in opaque.iter_mut().enumerate().filter(|(_, copies)| !copies.is_empty()) {
            add_batch(place / 2, instances.len()..instances.len() + copies.len(), place % 2 == 1, false);
            instances.append(copies);
        }
        let depth = |instance: &Instance| match view.projection {
            Projection::Perspective(_) => instance.bounds.center().distance_squared(view.eye),
            Projection::Orthographic(_) => instance.bounds.center().dot(view.center - view.eye),
        };
        translucent.sort_by(|(.., one), (.., other)| {
            depth(other).total_cmp(&depth(one)).then(one.entity.cmp(&other.entity))
        });
        for run in translucent.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
            add_batch(run[0].0, instances.len()..instances.len() + run.len(), run[0].1, true);
            instances.extend(run.iter().map(|&(.., instance)| instance));
        }
        translucent.clear();

        // A lamp that shines past the center, or not as far, may still light what is in view.
        let strength = |lamp: &Lamp| {
            lamp.color.max_element()
                / lamp.position.map_or(1.0, |at| at.distance_squared(list.view.center).max(1.0))
        };
        list.lamps.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        list.lamps.truncate(ModelList::MAX_LAMPS);
        list.view = list.view.reaching(list.bounds);
        list.shadow = Shadow::fit(list.sun, list.bounds, &list.view).filter(|_| self.has_shadows);
    }
}
