//! Nodes, with their skins, cameras and lights.

use std::collections::HashMap;
use std::f32::consts::PI;

use becs_core::glam::{Affine3A, Mat4, Vec3};
use becs_core::{Error, ModelNode};
use gltf_json::extensions::scene::khr_lights_punctual::{Light, Type as LightType};
use gltf_json::validation::Checked;

use super::reader::ArtReader;
use super::{ArtNode, Skin};
use crate::models::list::Lamp;
use crate::models::view::{Projection, Viewpoint};

/// glTF counts light in lux and candela, and Blender writes 683 for each of its watts. Most other tools write numbers near
/// 1 and expect no exposure. So above these intensities, for a sun and for a lamp, a light is taken to be in real units.
const LUMENS_PER_WATT: f32 = 683.0;
const REAL_FROM: (f32, f32) = (20.0, 100.0);

impl ArtReader<'_> {
    pub fn nodes(mut self) -> Vec<ArtNode> {
        let places = self.file.nodes().iter().map(|node| node.index).zip(0..).collect();
        let mut nodes = Vec::<ArtNode>::new();
        for node in self.file.nodes() {
            let pointer = format!("/nodes/{}", node.index);
            let mut read = self.node(node, &pointer, &places).unwrap_or_default();
            read.clips = self.or_warn(&pointer, node.clips.parse()).unwrap_or_default();
            read.morph_clips = self.or_warn(&pointer, node.morph_clips.parse()).unwrap_or_default();
            read.is_hidden = node.parent.is_some_and(|parent| nodes[parent].is_hidden)
                || self
                    .parse(&format!("{pointer}/extensions/KHR_node_visibility/visible"))
                    .is_ok_and(|visible: bool| !visible);
            nodes.push(read);
        }
        nodes
    }

    fn node(&mut self, node: &ModelNode, pointer: &str, places: &HashMap<usize, usize>) -> Option<ArtNode> {
        let (written, _): (gltf_json::Node, _) = self.item("nodes", node.index, pointer)?;
        let (meshes, mut morph_weights) =
            written.mesh.map(|mesh| self.mesh(mesh.value(), pointer)).unwrap_or_default();
        morph_weights
            .iter_mut()
            .zip(written.weights.unwrap_or_default())
            .for_each(|(weight, own)| *weight = own);

        let mut skin = written.skin.and_then(|skin| self.skin(skin.value(), pointer, places));
        let needed =
            meshes.iter().filter_map(|mesh| Some(mesh.joint_bounds.last()?.0 + 1)).max().unwrap_or(0);
        if let Some(skin) = skin.take_if(|skin| skin.len() < needed) {
            let cause =
                format!("the mesh names joint {}, and the skin has {} joints", needed - 1, skin.len());
            self.warn(&format!("{pointer}/skin"), Error::new(cause));
        }
        let camera = written.camera.and_then(|camera| self.camera(camera.value(), pointer));
        let light = written.extensions.and_then(|extensions| extensions.khr_lights_punctual);
        let lamp = light.and_then(|light| self.lamp(light.light.value(), pointer));
        Some(ArtNode { meshes, skin, morph_weights, camera, lamp, ..ArtNode::default() })
    }

    fn skin(&mut self, index: usize, user: &str, places: &HashMap<usize, usize>) -> Option<Skin> {
        if let Some(known) = self.skins.get(&index) {
            return known.clone();
        }
        let skin = self.item("skins", index, user).and_then(|(skin, pointer)| {
            let joints = self.joints(&skin, places);
            self.or_warn(&pointer, joints)
        });
        self.skins.entry(index).or_insert(skin).clone()
    }

    fn joints(&self, skin: &gltf_json::Skin, places: &HashMap<usize, usize>) -> Result<Skin, Error> {
        let numbers = skin
            .inverse_bind_matrices
            .map(|accessor| self.file.numbers(accessor.value(), 16, 1 << 16))
            .transpose()?;
        let joint = |(order, node): (usize, &gltf_json::Index<_>)| {
            let place = places.get(&node.value());
            let place = place.ok_or_else(|| {
                Error::new(format!("joint {order} is node {}, which is not in the scene", node.value()))
            })?;
            let matrix = numbers.as_ref().map_or(Some(Mat4::IDENTITY), |numbers| {
                numbers.as_chunks().0.get(order).map(Mat4::from_cols_array)
            });
            let matrix =
                matrix.ok_or_else(|| Error::new(format!("joint {order} has no inverse bind matrix")))?;
            Ok((*place, Affine3A::from_mat4(matrix)))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn camera(&mut self, index: usize, user: &str) -> Option<Viewpoint> {
        let (camera, pointer): (gltf_json::Camera, _) = self.item("cameras", index, user)?;
        let perspective =
            camera.perspective.filter(|lens| lens.yfov > 0.0 && lens.yfov < PI && lens.znear > 0.0);
        let perspective = perspective.map(|lens| {
            (Projection::Perspective(lens.yfov), (lens.znear, lens.zfar.unwrap_or(f32::INFINITY)))
        });
        let orthographic = camera.orthographic.filter(|lens| lens.ymag != 0.0);
        let orthographic = orthographic
            .map(|lens| (Projection::Orthographic(2.0 * lens.ymag.abs()), (lens.znear, lens.zfar)));
        let lens = perspective.or(orthographic).filter(|(_, (near, far))| near < far);
        let (projection, depth) = self.or_warn(
            &pointer,
            lens.ok_or_else(|| Error::new("this camera's angle, size or depth is out of range")),
        )?;
        Some(Viewpoint { projection, depth: Some(depth), ..Viewpoint::default() })
    }

    fn lamp(&mut self, index: usize, user: &str) -> Option<Lamp> {
        let (light, pointer): (Light, _) = self.item("extensions/KHR_lights_punctual/lights", index, user)?;
        let Checked::Valid(kind) = light.type_ else {
            self.warn(&pointer, Error::new("a light's type is directional, point or spot"));
            return None;
        };
        let is_sun = kind == LightType::Directional;
        let is_real = light.intensity > if is_sun { REAL_FROM.0 } else { REAL_FROM.1 };
        let intensity = light.intensity / if is_real { LUMENS_PER_WATT } else { 1.0 };
        let cone = light.spot.map_or((1.0, (PI / 4.0).cos()), |spot| {
            (spot.inner_cone_angle.cos(), spot.outer_cone_angle.cos())
        });
        Some(Lamp {
            position: (!is_sun).then_some(Vec3::ZERO),
            direction: Vec3::NEG_Z,
            // A matte surface spreads its light over π.
            color: (Vec3::from(light.color) * intensity / PI).clamp(Vec3::ZERO, Vec3::splat(1e12)),
            range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
            cone: if kind == LightType::Spot { cone } else { (-2.0, -3.0) },
        })
    }
}
