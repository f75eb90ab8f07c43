//! Where things stood one tick ago, so that a frame can lie between two ticks.
//!
//! This is no part of the game. It is kept beside the world, and only once something has been drawn.

use std::f32::consts::TAU;

use becs_core::Entity;
use becs_core::hecs::World;
use glam::Vec2;

use crate::space::pose::{Angle, Position, Scale};

#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub at: Vec2,
    pub angle: f32,
    pub scale: Vec2,
}

impl Pose {
    #[inline]
    pub fn of(at: Option<&Position>, angle: Option<&Angle>, scale: Option<&Scale>) -> Self {
        Self {
            at: at.map_or(Vec2::ZERO, |at| at.0.truncate()),
            angle: angle.map_or(0.0, |angle| angle.0),
            scale: scale.map_or(Vec2::ONE, |scale| scale.0.truncate()),
        }
    }

    /// This pose, taken `share` of the way back to an earlier one.
    #[inline]
    pub fn back_to(self, earlier: Self, share: f32) -> Self {
        let turn = earlier.angle - self.angle;
        let shortest = if turn.abs() > TAU / 2.0 { libm::remainderf(turn, TAU) } else { turn };
        Self {
            at: self.at + (earlier.at - self.at) * share,
            angle: self.angle + shortest * share,
            scale: self.scale + (earlier.scale - self.scale) * share,
        }
    }
}

/// By entity id.
#[derive(Debug, Default)]
pub(super) struct Poses(Vec<Option<(Entity, Pose)>>);

impl Poses {
    pub fn record(&mut self, world: &World) {
        self.0.fill(None);
        for (entity, at, angle, scale) in
            &mut world.query::<(Entity, &Position, Option<&Angle>, Option<&Scale>)>()
        {
            let id = entity.id() as usize;
            if self.0.len() <= id {
                self.0.resize(id + 1, None);
            }
            self.0[id] = Some((entity, Pose::of(Some(at), angle, scale)));
        }
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Pose> {
        let (owner, pose) = (*self.0.get(entity.id() as usize)?)?;
        (owner == entity).then_some(pose)
    }
}
