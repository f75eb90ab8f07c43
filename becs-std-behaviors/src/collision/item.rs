//! A collider as the `collide` system sees it.

use becs_core::hecs::Entity;
use glam::Vec3;

use super::shape::{Bounds, Collider, Gap, SKIN};
use crate::space::pose::{Position, Scale};

/// The least upward part of the normal of ground: a slope of 45 degrees.
pub(super) const LEVEL: f32 = 0.7;

/// What stands for the board's tiles, in `Contacts` and as a sender.
pub(super) const BOARD: Entity = Entity::DANGLING;

/// All that an [`Item`] is made from, which is cheaper to compare than the item is to make.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub entity: Entity,
    pub collider: Collider,
    /// Its position after this tick's motion, and before.
    pub at: Vec3,
    pub from: Vec3,
    pub scale: Vec3,
    pub velocity: Vec3,
    pub is_one_way: bool,
}

impl Source {
    /// Compares bits, with one branch in all.
    #[inline(always)]
    pub fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.words(), other.words());
        let differences = ours.iter().zip(theirs).fold(0, |all, (one, other)| all | (one ^ other));
        differences == 0 && self.entity == other.entity
    }

    #[inline(always)]
    fn words(&self) -> [u32; 22] {
        let Self { entity: _, collider, at, from, scale, velocity, is_one_way } = *self;
        let Collider { size, radius, offset, sphere, solid, enabled, layers, mask } = collider;
        let flags = u32::from_ne_bytes([sphere, solid, enabled, is_one_way].map(u8::from));
        let mut words = [0; 22];
        for (words, vector) in words.chunks_exact_mut(3).zip([size, offset, at, from, scale, velocity]) {
            words.copy_from_slice(&vector.to_array().map(f32::to_bits));
        }
        words[18..].copy_from_slice(&[radius.to_bits(), layers, mask, flags]);
        words
    }

    /// `None` if the collider is off, or is nowhere.
    #[inline]
    pub fn item(&self) -> Option<Item> {
        let Self { entity, collider, at, from, scale, velocity, is_one_way } = *self;
        let place = |position| collider.placed(&Position(position), Some(&Scale(scale)));
        let (bounds, Collider { layers, mask, solid: is_solid, enabled, .. }) = (place(at), collider);
        (enabled && bounds.center.is_finite() && bounds.half_size().is_finite()).then_some(Item {
            entity,
            bounds,
            start: place(from).center,
            velocity,
            layers,
            mask,
            is_solid,
            is_one_way,
            yields: false,
        })
    }
}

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

    /// How far it has moved along any axis, if it is solid.
    #[inline]
    pub fn solid_shift(&self) -> f32 {
        if self.is_solid { self.shift().abs().max_element() } else { 0.0 }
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
