//! A collider as the `collide` system sees it.

use becs_core::hecs::Entity;
use glam::Vec3;

use super::shape::{Bounds, Gap, SKIN};

/// The least upward part of the normal of ground: a slope of 45 degrees.
pub(super) const LEVEL: f32 = 0.7;

/// What stands for the board's tiles, in `Contacts` and as a sender.
pub(super) const BOARD: Entity = Entity::DANGLING;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Item {
    pub entity: Entity,
    /// Where this tick's motion has brought it.
    pub bounds: Bounds,
    /// Its center before that motion.
    pub start: Vec3,
    pub velocity: Vec3,
    pub layers: u32,
    /// The layers that it notices, if it is a body.
    pub mask: u32,
    pub is_solid: bool,
    pub is_one_way: bool,
    /// Whether solids push it.
    pub yields: bool,
}

impl Item {
    #[inline]
    pub fn shift(&self) -> Vec3 {
        self.bounds.center - self.start
    }

    /// How far below its center it reaches.
    #[inline]
    pub fn half_height(&self) -> f32 {
        self.bounds.half_size().y
    }

    /// Two shapes on the very same spot would otherwise both leave the same way.
    #[inline]
    pub fn gap(&self, other: &Self) -> Gap {
        let gap = self.bounds.gap(&other.bounds);
        let gives_way =
            other.yields && self.bounds.center == other.bounds.center && self.entity < other.entity;
        if gives_way { Gap { normal: -gap.normal, ..gap } } else { gap }
    }

    /// Whether its feet were above the other's top when the tick began.
    #[inline]
    pub fn started_above(&self, other: &Self) -> bool {
        self.start.y - self.half_height() >= other.start.y + other.half_height() - 2.0 * SKIN
    }

    /// How far the other's top is above its feet.
    #[inline]
    pub fn rise_to(&self, other: &Self) -> f32 {
        other.bounds.center.y + other.half_height() - (self.bounds.center.y - self.half_height())
    }
}
