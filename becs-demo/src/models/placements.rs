//! Where entities are at a frame's moment, between two ticks.

use becs_core::glam::{Affine3A, Quat, Vec3};
use becs_core::hecs::ViewBorrow;
use becs_core::{Entity, Simulation};
use becs_std_behaviors::{Angle, Animator, Camera3d, Model, Parent, Position, Rotation, Scale};

use super::by_entity::ByEntity;

/// In the world's units. A longer move in one tick is a jump, which must not be seen on the way, unless it is small beside
/// the camera's distance.
const LONGEST_STEP: f32 = 2.0;

type Parts<'a> =
    (Option<&'a Parent>, Option<&'a Position>, Option<&'a Angle>, Option<&'a Rotation>, Option<&'a Scale>);

/// An entity's transform, in its parent's space if it has one.
#[derive(Clone, Copy)]
struct Local {
    parent: Option<Entity>,
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Local {
    fn in_world((_, position, angle, rotation, scale): Parts<'_>) -> Self {
        Self {
            parent: None,
            translation: position.map_or(Vec3::ZERO, |position| position.0),
            rotation: turn(
                rotation.map_or(Quat::IDENTITY, |rotation| rotation.0),
                angle.map_or(0.0, |angle| angle.0),
            ),
            scale: scale.map_or(Vec3::ONE, |scale| scale.0),
        }
    }

    /// A child goes by its link, since its own components cannot say that it is sheared.
    fn of(entity: Entity, all: &ViewBorrow<'_, Parts<'static>>) -> Option<Self> {
        let parts = all.get(entity)?;
        let is_placed = |link: &&Parent| {
            link.entity.and_then(|parent| all.get(parent)).is_some_and(|parent| parent.1.is_some())
        };
        Some(parts.0.filter(is_placed).map_or_else(
            || Self::in_world(parts),
            |link| Self {
                parent: link.entity,
                translation: link.offset,
                rotation: turn(link.rotation, link.angle),
                scale: link.scale,
            },
        ))
    }

    fn matrix(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

fn turn(rotation: Quat, angle: f32) -> Quat {
    let rotation = Some(rotation.normalize()).filter(|unit| unit.is_finite()).unwrap_or_default();
    if angle == 0.0 { rotation } else { rotation * Quat::from_rotation_z(angle) }
}

#[derive(Default)]
pub(super) struct Placements {
    /// The number of the tick before which `earlier` was taken, and the camera then.
    before: Option<(u64, Camera3d)>,
    earlier: ByEntity<Local>,
    /// This frame's. `None` while it is being worked out.
    matrices: ByEntity<Option<Affine3A>>,
    /// From an entity up to one whose matrix is known.
    climb: Vec<(Entity, Local)>,
}

impl Placements {
    pub fn remember(&mut self, simulation: &Simulation) {
        let (world, earlier) = (simulation.world(), &mut self.earlier);
        let all = world.view::<Parts<'_>>();
        earlier.clear();
        for entity in &mut world.query::<Entity>().with::<&Model>() {
            let mut next = Some(entity);
            while let Some(entity) = next.filter(|&entity| earlier.get(entity).is_none()) {
                let Some(local) = Local::of(entity, &all) else { break };
                earlier.insert(entity, local);
                next = local.parent;
            }
        }
        self.before = Some((simulation.ticks(), simulation.resources().get().copied().unwrap_or_default()));
    }

    pub fn begin<'a>(&'a mut self, simulation: &'a Simulation, fraction: f32) -> Placing<'a> {
        self.matrices.clear();
        let camera: Camera3d = simulation.resources().get().copied().unwrap_or_default();
        // After a restore, what was remembered belongs to another moment.
        let follows_on = self.before.is_some_and(|(tick, _)| tick + 1 == simulation.ticks());
        Placing {
            lateness: if follows_on { 1.0 - fraction.clamp(0.0, 1.0) } else { 0.0 },
            longest_step: LONGEST_STEP.max(camera.eye.distance(camera.center) / 4.0),
            all: simulation.world().view(),
            kept: self,
            camera,
            simulation,
        }
    }
}

/// One frame's view of them.
pub(super) struct Placing<'a> {
    kept: &'a mut Placements,
    simulation: &'a Simulation,
    all: ViewBorrow<'a, Parts<'static>>,
    camera: Camera3d,
    /// How far the frame lies before the last tick, from 0 to 1.
    lateness: f32,
    longest_step: f32,
}

impl Placing<'_> {
    /// From the entity's space to the world.
    pub fn matrix(&mut self, entity: Entity) -> Affine3A {
        let (mut next, mut above) = (Some(entity), Some(Affine3A::IDENTITY));
        while let Some(entity) = next {
            if let Some(&known) = self.kept.matrices.get(entity) {
                above = known;
                break;
            }
            let Some(local) = self.local(entity) else { break };
            self.kept.matrices.insert(entity, None);
            self.kept.climb.push((entity, local));
            next = local.parent;
        }
        for (entity, local) in self.kept.climb.drain(..).rev() {
            // In a cycle, it stays where the game has it.
            let in_world = || self.all.get(entity).map(|parts| Local::in_world(parts).matrix());
            above = above.map(|above| above * local.matrix()).or_else(in_world);
            self.kept.matrices.insert(entity, above);
        }
        above.unwrap_or_default()
    }

    fn local(&self, entity: Entity) -> Option<Local> {
        let (now, share) = (Local::of(entity, &self.all)?, self.lateness);
        let leads_here = |earlier: &&Local| {
            earlier.parent == now.parent && self.is_step(earlier.translation, now.translation)
        };
        Some(self.kept.earlier.get(entity).filter(|_| share > 0.0).filter(leads_here).map_or(
            now,
            |earlier| Local {
                parent: now.parent,
                translation: now.translation.lerp(earlier.translation, share),
                rotation: now.rotation.lerp(earlier.rotation, share),
                scale: now.scale.lerp(earlier.scale, share),
            },
        ))
    }

    fn is_step(&self, from: Vec3, to: Vec3) -> bool {
        from.distance_squared(to) <= self.longest_step * self.longest_step
    }

    pub fn rewound(&self, animator: &Animator) -> Animator {
        let last_tick = self.simulation.ticks().saturating_sub(1);
        animator.rewound(last_tick, self.lateness * self.simulation.delta().seconds())
    }

    pub fn camera(&self) -> Camera3d {
        let mut camera = self.camera;
        if let Some((_, earlier)) = self.kept.before.filter(|(_, earlier)| {
            self.is_step(earlier.center, camera.center) && earlier.eye != earlier.center
        }) {
            camera.eye = camera.eye.lerp(earlier.eye, self.lateness);
            camera.center = camera.center.lerp(earlier.center, self.lateness);
            camera.fov += (earlier.fov - camera.fov) * self.lateness;
        }
        camera
    }
}
