//! Meshes, out of accessors.

use std::collections::BTreeMap;
use std::sync::Arc;

use becs_core::Error;
use becs_core::glam::{Vec2, Vec3, Vec4};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;

use super::reader::{ArtReader, MOST_VERTICES};
use crate::models::aabb::Aabb;
use crate::models::mesh::{Mesh, Vertex};

const MOST_MORPH_TARGETS: usize = 256;

/// Those of a glTF mesh that can be drawn, and their morph weights.
pub(super) type Primitives = (Arc<[Arc<Mesh>]>, Vec<f32>);

impl ArtReader<'_> {
    pub fn mesh(&mut self, index: usize, user: &str) -> Primitives {
        if let Some(known) = self.meshes.get(&index) {
            return known.clone();
        }
        let (mut meshes, mut weights) = (Vec::new(), Vec::new());
        if let Some((MeshParts { primitives, weights: written }, pointer)) = self.item("meshes", index, user)
        {
            for pointer in (0..primitives.len()).map(|order| format!("{pointer}/primitives/{order}")) {
                let mesh = self.parse(&pointer).and_then(|primitive| self.primitive(&primitive, &pointer));
                meshes.extend(
                    self.or_warn(&pointer, mesh).filter(|mesh| !mesh.indices.is_empty()).map(Arc::new),
                );
            }
            weights = written;
        }
        weights.resize(meshes.iter().map(|mesh| mesh.morph_targets.len()).max().unwrap_or(0), 0.0);
        self.meshes.entry(index).or_insert((meshes.into(), weights)).clone()
    }

    fn primitive(&mut self, primitive: &Primitive, pointer: &str) -> Result<Mesh, Error> {
        let accessor =
            |semantic| primitive.attributes.get(&Checked::Valid(semantic)).map(gltf_json::Index::value);
        let positions = accessor(Semantic::Positions).ok_or_else(|| Error::new("it has no `POSITION`"))?;
        let stored = &self.json["accessors"][positions];
        if stored.is_object() && stored.get("bufferView").or(stored.get("sparse")).is_none() {
            return Err(Error::new("its vertices are compressed, or missing"));
        }
        let positions = self.file.numbers(positions, 3, self.elements_left.min(MOST_VERTICES))?;
        let count = positions.len() / 3;
        self.elements_left -= count;
        let mut indices = self.triangles(primitive, count, pointer)?;
        let used = renumber(&mut indices, count);
        let left = self.vertices_left.checked_sub(used.len());
        self.vertices_left =
            left.ok_or_else(|| Error::new(format!("there is no room for {} more vertices", used.len())))?;
        let mut vertices = Vec::from_iter(used.iter().map(|&index| Vertex {
            position: Vec3::from_slice(&positions[3 * index..]),
            normal: Vec3::ZERO,
            uv: Vec2::ZERO,
            color: Vec4::ONE,
            joints: [0; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
        }));
        let painted =
            primitive.material.map(|material| self.material(material.value(), pointer)).unwrap_or_default();

        let color_lanes = accessor(Semantic::Colors(0))
            .map_or(4, |at| if self.json["accessors"][at]["type"] == "VEC3" { 3 } else { 4 });
        let mut fill = |semantic, lanes, set: &dyn Fn(&mut Vertex, &[f32])| {
            let numbers = self.attribute(accessor(semantic), lanes, (count, &used), pointer);
            vertices.iter_mut().zip(numbers.chunks(lanes)).for_each(|(vertex, value)| set(vertex, value));
            !numbers.is_empty()
        };
        let has_normals = fill(Semantic::Normals, 3, &|vertex, normal| {
            vertex.normal = Vec3::from_slice(normal).normalize_or_zero()
        });
        fill(Semantic::TexCoords(painted.uv_set), 2, &|vertex, uv| {
            vertex.uv = painted.uv_transform.transform_point2(Vec2::from_slice(uv))
        });
        fill(Semantic::Colors(0), color_lanes, &|vertex, color| {
            vertex.color.as_mut()[..color.len()].copy_from_slice(color)
        });
        let is_skinned = fill(Semantic::Weights(0), 4, &|vertex, weights| {
            let weights = Vec4::from_slice(weights).max(Vec4::ZERO);
            vertex.weights = Some(weights / weights.element_sum())
                .filter(|shares| shares.is_finite())
                .unwrap_or(Vec4::X)
                .into();
        }) && fill(Semantic::Joints(0), 4, &|vertex, joints| {
            // Exporters leave any number where the weight is 0.
            vertex.joints =
                std::array::from_fn(|lane| if vertex.weights[lane] > 0.0 { joints[lane] as u16 } else { 0 });
        });

        let morph_targets = self.morph_targets(primitive, (count, &used), has_normals, pointer);
        let (mut bounds, mut joint_bounds) = (Aabb::default(), BTreeMap::<_, Aabb>::new());
        for (index, vertex) in vertices.iter().enumerate() {
            let morphed = morph_targets.iter().map(|target| vertex.position + target[index][0]);
            let own = morphed.fold(Aabb::default().with(vertex.position), Aabb::with);
            bounds = bounds.union(own);
            for (joint, _) in vertex
                .joints
                .map(usize::from)
                .into_iter()
                .zip(vertex.weights)
                .filter(|&(_, weight)| is_skinned && weight > 0.0)
            {
                joint_bounds.entry(joint).and_modify(|bounds| *bounds = bounds.union(own)).or_insert(own);
            }
        }
        let joint_bounds = Vec::from_iter(joint_bounds);
        let id = std::mem::replace(self.next_mesh, *self.next_mesh + 1);
        Ok(Mesh { id, vertices, indices, morph_targets, material: painted.material, bounds, joint_bounds })
    }

    /// A value for each vertex that is used, or nothing.
    fn attribute(
        &mut self,
        accessor: Option<usize>,
        lanes: usize,
        (count, used): Selection<'_>,
        pointer: &str,
    ) -> Vec<f32> {
        let read = |accessor| match self.file.numbers(accessor, lanes, count.min(self.elements_left))? {
            numbers if numbers.len() == lanes * count => {
                self.elements_left -= count;
                Ok(used.iter().flat_map(|index| &numbers[index * lanes..][..lanes]).copied().collect())
            }
            numbers => Err(Error::new(format!(
                "accessor {accessor} has {} elements for {count} vertices",
                numbers.len() / lanes
            ))),
        };
        accessor.map(read).and_then(|numbers| self.or_warn(pointer, numbers)).unwrap_or_default()
    }

    fn triangles(
        &mut self,
        primitive: &Primitive,
        vertices: usize,
        pointer: &str,
    ) -> Result<Vec<u32>, Error> {
        let (corners_per_index, corner): (usize, fn(usize, usize) -> usize) = match primitive.mode {
            Checked::Valid(Mode::Triangles) => (1, |triangle, corner| 3 * triangle + corner),
            // Every other triangle of a strip is turned over.
            Checked::Valid(Mode::TriangleStrip) => {
                (3, |triangle, corner| triangle + [[0, 1, 2], [0, 2, 1]][triangle % 2][corner])
            }
            Checked::Valid(Mode::TriangleFan) => {
                (3, |triangle, corner| [triangle + 1, triangle + 2, 0][corner])
            }
            _ => return Err(Error::new("only triangles are drawn, and not points or lines")),
        };
        let order: Vec<u32> = match primitive.indices {
            Some(accessor) => {
                let numbers =
                    self.file.numbers(accessor.value(), 1, self.corners_left / corners_per_index)?;
                numbers.into_iter().map(|index| if index < 0.0 { u32::MAX } else { index as u32 }).collect()
            }
            None => (0..vertices as u32).collect(),
        };
        let count = if corners_per_index == 1 { order.len() / 3 } else { order.len().saturating_sub(2) };
        self.corners_left = self.corners_left.saturating_sub(3 * count);
        let triangles = (0..count).map(|triangle| [0, 1, 2].map(|which| order[corner(triangle, which)]));
        let indices = Vec::from_iter(
            triangles.filter(|triangle| triangle.iter().all(|&index| (index as usize) < vertices)).flatten(),
        );
        if let Some(index) = order.iter().find(|&&index| index as usize >= vertices) {
            let lost = count - indices.len() / 3;
            let cause = format!(
                "the index {index} is out of range for {vertices} vertices; {lost} of {count} triangles are left out"
            );
            self.warn(&format!("{pointer}/indices"), Error::new(cause));
        }
        Ok(indices)
    }

    fn morph_targets(
        &mut self,
        primitive: &Primitive,
        selection: Selection<'_>,
        has_normals: bool,
        pointer: &str,
    ) -> Vec<Vec<[Vec3; 2]>> {
        let (mut targets, count) = (Vec::new(), selection.1.len());
        for (order, target) in primitive.targets.iter().flatten().enumerate() {
            let pointer = format!("{pointer}/targets/{order}");
            if order == MOST_MORPH_TARGETS || self.vertices_left < count {
                self.warn(
                    &pointer,
                    Error::new("there is no room for this morph target, nor for those after it"),
                );
                break;
            }
            self.vertices_left -= count;
            let offsets = [target.positions, target.normals.filter(|_| has_normals)];
            let offsets = offsets
                .map(|accessor| self.attribute(accessor.map(|index| index.value()), 3, selection, &pointer));
            let of_vertex = |index| {
                offsets.each_ref().map(|numbers| {
                    numbers.as_chunks().0.get(index).map_or(Vec3::ZERO, |&offset| Vec3::from_array(offset))
                })
            };
            targets.push((0..count).map(of_vertex).collect());
        }
        targets
    }
}

/// How many vertices the accessors have, and which of them the triangles use. Primitives may share their accessors.
type Selection<'a> = (usize, &'a [usize]);

/// Has `indices` count only the vertices that they use, and returns those in order.
fn renumber(indices: &mut [u32], vertices: usize) -> Vec<usize> {
    let mut numbers = vec![u32::MAX; vertices];
    indices.iter().for_each(|&index| numbers[index as usize] = 0);
    let used = Vec::from_iter((0..vertices).filter(|&index| numbers[index] == 0));
    used.iter().zip(0..).for_each(|(&index, number)| numbers[index] = number);
    indices.iter_mut().for_each(|index| *index = numbers[*index as usize]);
    used
}

/// A mesh whose primitives are yet to be read, each by itself.
#[derive(serde::Deserialize)]
struct MeshParts {
    primitives: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    weights: Vec<f32>,
}
