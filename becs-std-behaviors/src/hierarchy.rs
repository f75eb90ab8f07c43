//! Parents and children.
//!
//! [`Position`](crate::Position) and its kin are always in the world, so no other behavior needs to know of this. A child keeps
//! its place relative to its parent in [`Parent`], and a system works out the rest at the end of every tick.

use becs_core::hecs::{View, World};
use becs_core::{Entity, Error, Fields, MemberDocs, Phase, Registry};
use glam::{DQuat, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::space::pose::{Placement, Rotation};

/// Makes an entity ride on another. To move a child, change `offset`.
///
/// A child whose parent is gone stays where it was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Parent {
    /// The parent, if there is one just now.
    pub entity: Option<Entity>,
    /// The child's position in its parent's space.
    pub offset: Vec3,
    /// What the child adds to its parent's `Angle`.
    pub angle: f32,
    /// What the child adds to its parent's `Rotation`.
    pub rotation: Quat,
    /// What the child multiplies its parent's `Scale` by.
    pub scale: Vec3,
}

impl Parent {
    /// How many ancestors a child can have. One that has more, as in a cycle, stays where it was.
    pub const MAX_DEPTH: usize = 64;

    /// Rides on an entity, at a position in its space.
    pub fn new(entity: Entity, offset: Vec3) -> Self {
        Self { entity: Some(entity), offset, ..Self::default() }
    }
}

impl Default for Parent {
    fn default() -> Self {
        Self { entity: None, offset: Vec3::ZERO, angle: 0.0, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

/// It scales, then turns by `angle` about z, then by `rotation`.
#[derive(Clone, Copy)]
struct Pose {
    position: Vec3,
    angle: f32,
    rotation: DQuat,
    scale: Vec3,
}

impl Pose {
    fn of_child(self, child: &Parent) -> Self {
        let turn = self.rotation * DQuat::from_rotation_z(self.angle.into());
        Self {
            position: self.position + (turn * (self.scale * child.offset).as_dvec3()).as_vec3(),
            angle: self.angle + child.angle,
            rotation: self.rotation * Rotation(child.rotation).precise(),
            scale: self.scale * child.scale,
        }
    }
}

struct Family<'w> {
    links: View<'w, &'static Parent>,
    placements: View<'w, Placement<'static>>,
}

impl Family<'_> {
    /// The entity's link, if its parent has a place.
    fn link(&self, entity: Entity) -> Option<Parent> {
        self.links
            .get(entity)
            .copied()
            .filter(|link| link.entity.is_some_and(|up| self.placements.contains(up)))
    }

    /// It depends only on links and on the root, so children can be placed in any order.
    fn pose(&mut self, entity: Entity, depth: usize) -> Option<Pose> {
        if let Some(link) = self.link(entity) {
            return Some(self.pose(link.entity?, depth.checked_sub(1)?)?.of_child(&link));
        }
        let (position, angle, rotation, scale) = self.placements.get_mut(entity)?;
        Some(Pose {
            position: position.0,
            angle: angle.map_or(0.0, |angle| angle.0),
            rotation: rotation.map_or(DQuat::IDENTITY, |rotation| rotation.precise()),
            scale: scale.map_or(Vec3::ONE, |scale| scale.0),
        })
    }

    fn place(&mut self, child: Entity) -> Option<()> {
        self.link(child)?;
        let pose = self.pose(child, Parent::MAX_DEPTH)?;
        let (position, angle, rotation, scale) = self.placements.get_mut(child)?;
        position.0 = pose.position;
        angle.into_iter().for_each(|angle| angle.0 = pose.angle);
        rotation.into_iter().for_each(|rotation| rotation.0 = pose.rotation.as_quat());
        scale.into_iter().for_each(|scale| scale.0 = pose.scale);
        Some(())
    }
}

/// Gives every child its place in the world. The tick does it; call it after moving a parent from outside.
pub fn place_children(world: &World) {
    if !world.archetypes().any(|archetype| archetype.has::<Parent>()) {
        return;
    }
    let (mut links, mut placements) = (world.query::<&Parent>(), world.query::<Placement<'_>>());
    let mut family = Family { links: links.view(), placements: placements.view() };
    for (child, _) in &mut world.query::<(Entity, &Parent)>() {
        family.place(child);
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Parent>("Parent")?
        .doc("The entity that this one rides on, and its place relative to it")
        .member_docs();
    registry
        .system("place_children", Phase::Commit, |game| place_children(game.world()))?
        .doc("Places each entity that has a `Parent` relative to it");
    Ok(())
}
