//! What the key `collider` gives a prefab or an entity.
//!
//! The values go into its `set`. So they can be told from members that its author wrote, which win, and be worked out afresh
//! when a converted scene is opened.

use glam::DVec3;

use super::outline::Bounds;
use super::pose::Pose;
use crate::base::error::Error;
use crate::base::text::Span;
use crate::data::{Data, Located, Table};
use crate::model::scene::{ColliderKind, Template};

const MEMBERS: [&str; 3] = ["size", "offset", "solid"];
/// A collider without depth would reach through every z.
const LEAST_DEPTH: f64 = 0.002;

/// Those that are not written, of a collider with these bounds in the world. It grows with the scale, and does not turn.
pub(super) fn members(
    bounds: Bounds,
    pose: Pose,
    kind: ColliderKind,
    is_written: impl Fn(&str) -> bool,
) -> Result<Table<Data>, Error> {
    let size = (bounds.max - bounds.min).max(DVec3::Z * LEAST_DEPTH) / pose.scale.abs();
    let offset = (bounds.min.midpoint(bounds.max) - pose.translation) / pose.scale;
    let finite =
        |vector: DVec3| Data::of(&vector.as_vec3().map(|lane| if lane.is_finite() { lane } else { 0.0 }));
    let values = [finite(size)?, finite(offset)?, Data::of(&(kind == ColliderKind::Solid))?];
    Ok(MEMBERS.into_iter().zip(values).filter(|(member, _)| !is_written(member)).collect())
}

pub(super) fn give(template: &mut Template, span: &Span, component: &str, members: Table<Data>) {
    let placed = |name: String| Located::placed(name, span.clone());
    if template.components.get(component).is_none() {
        template.components.insert(placed(component.to_owned()), Data::default());
    }
    members
        .into_iter()
        .for_each(|(member, value)| template.set.insert(placed(format!("{component}.{member}")), value));
}

/// A scene that was written without its meshes has them already.
pub(super) fn has_bounds(template: &Template, component: &str) -> bool {
    template.set.get(&format!("{component}.size")).is_some()
}

/// Undoes [`give`].
pub(super) fn take_back(template: &mut Template, component: &str) {
    MEMBERS.into_iter().for_each(|member| _ = template.set.remove(&format!("{component}.{member}")));
    if template.components.get(component).is_some_and(Data::is_empty) {
        template.components.remove(component);
    }
}
