//! What a ray hits.

use becs_core::Entity;
use becs_core::glam::Vec3;

use super::list::ModelList;

impl ModelList {
    /// The entities whose triangles a ray meets, the nearest first, each once and with how far along the ray that is.
    pub fn hits(&self, (origin, direction): (Vec3, Vec3)) -> Vec<(Entity, f32)> {
        let (mut hits, mut corners) = (Vec::new(), Vec::new());
        for batch in &self.batches {
            let crossed = self.instances[batch.instances.clone()]
                .iter()
                .filter(|instance| instance.bounds.is_crossed_by(origin, direction));
            for instance in crossed {
                corners.clear();
                corners.extend(self.posed(&batch.mesh, instance).map(|(position, _)| position - origin));
                let triangles = batch
                    .mesh
                    .indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|triangle| triangle.map(|index| corners[index as usize]));
                let seen = triangles.filter_map(|triangle| meet(triangle, direction));
                let seen = seen.filter(|&(_, is_front)| {
                    batch.mesh.material.is_double_sided || is_front != batch.is_mirrored
                });
                hits.extend(
                    seen.map(|(distance, _)| distance)
                        .reduce(f32::min)
                        .map(|distance| (instance.entity, distance)),
                );
            }
        }
        hits.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        hits.dedup_by_key(|(entity, _)| *entity);
        hits.sort_by(|one, other| one.1.total_cmp(&other.1));
        hits
    }
}

/// Where a ray from the origin meets a triangle, and whether it sees it anticlockwise.
fn meet([a, b, c]: [Vec3; 3], direction: Vec3) -> Option<(f32, bool)> {
    // The ray is inside if it passes all three edges on the same side.
    let sides = Vec3::new(
        a.cross(b - a).dot(direction),
        b.cross(c - b).dot(direction),
        c.cross(a - c).dot(direction),
    );
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a) / normal.dot(direction);
    let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    (is_inside && distance > 0.0 && distance.is_finite()).then_some((distance, normal.dot(direction) < 0.0))
}
