//! Poses in and out of an entity's components, by the names that the registry gives.

use std::collections::HashMap;

use glam::{DQuat, Quat, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::json::Json;
use super::pose::{Changes, Pose, unit};
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::base::text::Span;
use crate::behavior::registry::{GltfComponents, GltfPose};
use crate::data::{Data, Kind, Located, Name};
use crate::model::scene::{Scene, Template};

/// A component's name, or `Component.member`.
type Path = Option<&'static str>;

/// A tilt within this is rounding.
const FLAT: f64 = 1e-5;

pub(super) struct Placer<'a> {
    names: &'a GltfComponents,
    prefabs: HashMap<&'a str, &'a Template>,
    nesting: usize,
}

impl<'a> Placer<'a> {
    pub fn new(names: &'a GltfComponents, scene: &'a Scene, limits: &Limits) -> Self {
        let prefabs = scene.prefabs.iter().map(|(name, prefab)| (name.as_str(), prefab)).collect();
        Self { names, prefabs, nesting: limits.nesting }
    }

    /// A template, and then the prefabs that it starts from.
    pub fn layers<'e>(&'e self, entity: &'e Template) -> impl Iterator<Item = &'e Template> {
        let base = |layer: &&'e Template| self.prefabs.get(layer.prefab.as_ref()?.as_str()).copied();
        // The bound is for prefabs that are based on each other.
        std::iter::successors(Some(entity), base).take(self.nesting.saturating_add(1))
    }

    /// Whether the template or a prefab of it writes this member.
    pub fn is_written(&self, entity: &Template, component: &str, member: &str) -> bool {
        self.layers(entity)
            .filter_map(|layer| layer.components.get(component))
            .any(|value| unwrapped(value, component).member(member).is_some())
    }

    /// Takes out the components that placing gives.
    pub fn unplace(&self, entity: &mut Template) {
        let parts = |pose: GltfPose| [pose.translation, pose.rotation, pose.scale];
        let paths = [parts(self.names.world), parts(self.names.local)].into_iter().flatten();
        paths.chain([self.names.parent]).flatten().for_each(|path| unset(entity, path));
    }

    pub fn parent(&self, entity: &Template) -> Option<String> {
        self.get(entity, self.names.parent)
    }

    /// An entity's pose in the world, or in its parent's space. Random values do not count.
    pub fn pose(&self, entity: &Template, is_child: bool) -> Pose {
        let names = if is_child { &self.names.local } else { &self.names.world };
        let rotation = self.get(entity, names.rotation).unwrap_or(Quat::IDENTITY).as_dquat();
        let angle = self.get::<f32>(entity, names.angle).unwrap_or(0.0);
        Pose {
            translation: self.get(entity, names.translation).unwrap_or(Vec3::ZERO).as_dvec3(),
            rotation: unit(rotation * DQuat::from_rotation_z(angle.into())),
            scale: self.get(entity, names.scale).unwrap_or(Vec3::ONE).as_dvec3(),
        }
    }

    /// Gives an entity the parts of its node's pose that have changed. `link` is its parent and local pose.
    pub fn place(
        &self,
        entity: &mut Located<Template>,
        world: Pose,
        link: Option<(&Name, Pose)>,
        changes: Changes,
    ) -> Result<(), Error> {
        let Some((parent, local)) = link else {
            if changes == Changes::ALL && self.parent(entity).is_some() {
                set(entity, self.names.parent, &None::<Name>)?;
            }
            return self.set_pose(entity, &self.names.world, world, changes);
        };
        self.set_pose(entity, &self.names.world, world, changes)?;
        if changes == Changes::ALL {
            set(entity, self.names.parent, parent)?;
        }
        self.set_pose(entity, &self.names.local, local, changes)
    }

    fn set_pose(
        &self,
        entity: &mut Located<Template>,
        names: &GltfPose,
        pose: Pose,
        changes: Changes,
    ) -> Result<(), Error> {
        if changes.translation {
            set(entity, names.translation, &pose.translation.as_vec3())?;
        }
        if changes.rotation {
            self.set_rotation(entity, names, pose.rotation)?;
        }
        if changes.scale {
            set(entity, names.scale, &pose.scale.as_vec3())?;
        }
        Ok(())
    }

    /// An entity with an angle and no rotation stays that way for as long as it turns about z alone.
    fn set_rotation(&self, entity: &mut Located<Template>, names: &GltfPose, to: DQuat) -> Result<(), Error> {
        let has = |entity: &Template, path| self.find(entity, path).is_some();
        let is_flat = has(entity, self.names.world.angle)
            && !has(entity, self.names.world.rotation)
            && !has(entity, names.rotation)
            && to.x.abs().max(to.y.abs()) < FLAT;
        if is_flat {
            let to = if to.w < 0.0 { -to } else { to };
            return set(entity, names.angle, &(2.0 * libm::atan2(to.z, to.w) as f32));
        }
        if has(entity, names.angle) {
            set(entity, names.angle, &0.0)?;
        }
        set(entity, names.rotation, &to.as_quat())
    }

    /// What does not parse is left for the loader to report.
    fn get<T: DeserializeOwned>(&self, entity: &Template, path: Path) -> Option<T> {
        self.find(entity, path)?.parse().ok()
    }

    fn find<'e>(&'e self, entity: &'e Template, path: Path) -> Option<&'e Data> {
        let (component, member) = split(path?);
        self.layers(entity).find_map(|layer| {
            let value = unwrapped(layer.components.get(component)?, component);
            member.map_or(Some(value), |member| value.member(member))
        })
    }
}

fn split(path: &str) -> (&str, Option<&str>) {
    path.split_once('.').map_or((path, None), |(component, member)| (component, Some(member)))
}

/// Looks through a type's own name, as in `Position(1, 2)`.
fn unwrapped<'d>(value: &'d Data, name: &str) -> &'d Data {
    match &value.kind {
        Kind::Tagged(tag, inner) if tag.as_str() == name => inner,
        _ => value.member(name).unwrap_or(value),
    }
}

/// Takes out a component, or a member and then the component if that was its last.
pub(super) fn unset(entity: &mut Template, path: &str) {
    let (component, member) = split(path);
    let keeps_something = |(value, member): (&mut Data, &str)| {
        value.remove(member);
        !value.is_empty()
    };
    if !entity.components.get_mut(component).zip(member).is_some_and(keeps_something) {
        entity.components.remove(component);
    }
}

pub(super) fn set(entity: &mut Located<Template>, path: Path, value: &impl Serialize) -> Result<(), Error> {
    let span = entity.span.clone();
    path.map_or(Ok(()), |path| set_at(entity, span, path, value))
}

/// `span` is where an error in the value should point.
pub(super) fn set_at(
    entity: &mut Template,
    span: Span,
    path: &str,
    value: &impl Serialize,
) -> Result<(), Error> {
    let (component, member) = split(path);
    let mut value = Data::of(value)?;
    if let Some(member) = member {
        let mut whole =
            entity.components.get(component).map(|old| unwrapped(old, component).clone()).unwrap_or_default();
        *whole.slot(member) = value;
        value = whole;
    }
    if value.span.is_nowhere() {
        value.span = span.written_like(&value.span);
    }
    entity.components.insert(Located::placed(component.to_owned(), span), value);
    // A crowd keeps its scatter, and one entity goes where it was put.
    if entity.how_many() == 1 {
        let is_within = |field: &str| {
            field.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        entity.set.0.retain(|(field, _)| !is_within(field));
    }
    Ok(())
}
