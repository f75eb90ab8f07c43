//! Parents and children.
//!
//! [`Position`](crate::Position) and its kin are always in the world, so no other behavior needs to know of this. A child keeps
//! its place relative to its parent in [`Parent`], and a system works out the rest at the end of every tick.

use std::cell::RefCell;

use becs_core::hecs::{View, World};
use becs_core::{Entity, Error, Fields, MemberDocs, Phase, Registry, Simulation};
use glam::{DMat3, DQuat, DVec2, DVec3, Quat, Vec3};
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
    /// How many ancestors a child can have. One that has more, as in a cycle, stays where it was, and is in the
    /// simulation's report.
    pub const MAX_DEPTH: usize = 1024;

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
    /// The product of the matrices, once a turn below an uneven scale has made the rest only the nearest thing to it.
    sheared: Option<DMat3>,
    depth: usize,
}

impl Pose {
    fn turn(&self) -> DQuat {
        self.rotation * DQuat::from_rotation_z(self.angle.into())
    }

    fn matrix(&self) -> DMat3 {
        self.sheared
            .unwrap_or_else(|| DMat3::from_quat(self.turn()) * DMat3::from_diagonal(self.scale.as_dvec3()))
    }

    fn of_child(&self, child: &Parent) -> Self {
        let offset = match self.sheared {
            Some(matrix) => matrix * child.offset.as_dvec3(),
            None => self.turn() * (self.scale * child.offset).as_dvec3(),
        };
        let own = Rotation(child.rotation).precise();
        // A mirror has a child turn the other way.
        let signs = self.scale.map(|side| if side < 0.0 { -1.0 } else { 1.0 });
        let mut turned =
            DQuat::from_vec4((own.xyz() * (signs * signs.element_product()).as_dvec3()).extend(own.w));
        if self.angle != 0.0 && own.xyz().truncate() != DVec2::ZERO {
            let about_z = DQuat::from_rotation_z(self.angle.into());
            turned = about_z * turned * about_z.conjugate();
        }
        let mut pose = Self {
            position: self.position + offset.as_vec3(),
            angle: self.angle + child.angle * signs.x * signs.y,
            rotation: self.rotation * turned,
            scale: self.scale * child.scale,
            sheared: None,
            depth: self.depth + 1,
        };
        let sides = self.scale.abs();
        let is_even = sides.x == sides.y && (sides.x == sides.z || own.xyz().truncate() == DVec2::ZERO);
        if self.sheared.is_some() || !is_even && (child.angle != 0.0 || own.xyz() != DVec3::ZERO) {
            let local = Self { angle: child.angle, rotation: own, scale: child.scale, sheared: None, ..pose };
            let matrix = self.matrix() * local.matrix();
            pose.scale =
                DVec3::from([0, 1, 2].map(|axis| matrix.col(axis).length())).as_vec3().copysign(pose.scale);
            pose.sheared = Some(matrix);
        }
        pose
    }
}

/// What placing has worked out so far, so that a deep chain costs no more than a wide one.
#[derive(Default)]
struct Lineages {
    /// By entity id: one more than a place in `poses`.
    slots: Vec<u32>,
    /// The ancestors' poses. `None` for one that has no place, or whose own is being worked out.
    poses: Vec<(Entity, Option<Pose>)>,
    /// The links from an ancestor up to one whose pose is known, each with its place in `poses`.
    climb: Vec<(usize, Parent)>,
}

thread_local! {
static LINEAGES: RefCell<Lineages> = RefCell::default();
}

struct Family<'w> {
    links: View<'w, &'static Parent>,
    placements: View<'w, Placement<'static>>,
}

impl Family<'_> {
    /// The entity's link and its parent, if that has a place.
    fn link(&self, entity: Entity) -> Option<(Parent, Entity)> {
        let link = *self.links.get(entity)?;
        Some((link, link.entity.filter(|&up| self.placements.contains(up))?))
    }

    fn root_pose(&mut self, root: Entity) -> Option<Pose> {
        let (position, angle, rotation, scale) = self.placements.get_mut(root)?;
        Some(Pose {
            position: position.0,
            angle: angle.map_or(0.0, |angle| angle.0),
            rotation: rotation.map_or(DQuat::IDENTITY, |rotation| rotation.precise()),
            scale: scale.map_or(Vec3::ONE, |scale| scale.0),
            sheared: None,
            depth: 0,
        })
    }

    /// It depends only on links and on the root, so children can be placed in any order. `None` in or below a cycle.
    fn ancestor_pose(&mut self, mut entity: Entity, known: &mut Lineages) -> Option<Pose> {
        let mut pose = loop {
            let id = entity.id() as usize;
            known.slots.resize(known.slots.len().max(id + 1), 0);
            if let Some(slot) = known.slots[id].checked_sub(1) {
                break known.poses[slot as usize].1;
            }
            let link = self.link(entity);
            known.poses.push((entity, if link.is_none() { self.root_pose(entity) } else { None }));
            known.slots[id] = known.poses.len() as u32;
            if let Some((link, parent)) = link {
                known.climb.push((known.poses.len() - 1, link));
                entity = parent;
            }
        };
        for (slot, link) in known.climb.drain(..).rev() {
            pose = pose.map(|pose| pose.of_child(&link));
            known.poses[slot].1 = pose;
        }
        pose
    }

    /// Returns whether it has too many ancestors.
    fn place(&mut self, child: Entity, known: &mut Lineages) -> bool {
        let Some((link, parent)) = self.link(child) else { return false };
        let Some(above) = self.ancestor_pose(parent, known).filter(|above| above.depth < Parent::MAX_DEPTH)
        else {
            return true;
        };
        if let Some((position, angle, rotation, scale)) = self.placements.get_mut(child) {
            let pose = above.of_child(&link);
            position.0 = pose.position;
            angle.into_iter().for_each(|angle| angle.0 = pose.angle);
            rotation.into_iter().for_each(|rotation| rotation.0 = pose.rotation.as_quat());
            scale.into_iter().for_each(|scale| scale.0 = pose.scale);
        }
        false
    }
}

/// Gives every child its place in the world. The tick does it; call it after moving a parent from outside.
pub fn place_children(world: &World) {
    place_all(world);
}

/// Returns the first of those that have too many ancestors.
fn place_all(world: &World) -> Option<Entity> {
    if !world.archetypes().any(|archetype| archetype.has::<Parent>()) {
        return None;
    }
    let (mut links, mut placements) = (world.query::<&Parent>(), world.query::<Placement<'_>>());
    let mut family = Family { links: links.view(), placements: placements.view() };
    LINEAGES.with_borrow_mut(|known| {
        known.poses.drain(..).for_each(|(entity, _)| known.slots[entity.id() as usize] = 0);
        world.query::<Entity>().with::<&Parent>().iter().filter(|&child| family.place(child, known)).min()
    })
}

fn place_and_report(game: &mut Simulation) {
    if let Some(child) = place_all(game.world()) {
        game.report_dropped(
            "a child was not placed: it is in a cycle, or has more than 1,024 ancestors",
            child,
        );
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Parent>("Parent")?
        .doc("The entity that this one rides on, and its place relative to it")
        .member_docs();
    registry
        .system("place_children", Phase::Commit, place_and_report)?
        .doc("Places each entity that has a `Parent` relative to it");
    Ok(())
}
