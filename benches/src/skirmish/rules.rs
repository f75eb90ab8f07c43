//! The battle's data and arithmetic, which every engine shares.

use becs_core::Fields;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub const STEP: f32 = 1.0 / crate::actors::TICK_RATE as f32;
const CELL_SIDE: f32 = 16.0;

/// What never changes about a unit.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
pub struct Unit {
    /// Of two enemies that are equally near, the lower is chosen.
    pub serial: u32,
    pub team: u8,
    pub is_venomous: bool,
    pub home: Vec3,
    /// The far end of its patrol.
    pub post: Vec3,
}

/// The order of one tick's hits does not show here, since engines number their arrows differently.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
pub struct Vitals {
    pub health: i32,
    pub morale: f32,
    pub falls: u32,
}

impl Vitals {
    pub const FRESH: Self = Self { health: 1000, morale: 1.0, falls: 0 };

    #[inline]
    pub fn suffer(&mut self) {
        self.health -= 120;
        self.morale = (self.morale - 0.125).max(0.0);
    }

    #[inline]
    pub fn cheer(&mut self, rate: f32) {
        self.morale = (self.morale + rate * STEP).clamp(0.0, 1.0);
    }

    /// One that has fallen starts again at home.
    #[inline]
    pub fn revive(&mut self, at: &mut Vec3, unit: &Unit) {
        if self.health <= 0 {
            (*self, *at) = (Self { falls: self.falls + 1, ..Self::FRESH }, unit.home);
        }
    }
}

/// How many of each team stood in each cell at the end of the last tick.
#[derive(Clone, Default, Serialize, Deserialize, Fields)]
pub struct Influence {
    columns: u32,
    pub counts: Vec<u32>,
}

impl Influence {
    pub fn new(side: f32) -> Self {
        let columns = (side / CELL_SIDE) as u32 + 1;
        Self { columns, counts: vec![0; 2 * (columns * columns) as usize] }
    }

    /// Where a team's count for a place is.
    #[inline]
    pub fn cell(&self, at: Vec3, team: u8) -> usize {
        let line = |along: f32| ((along / CELL_SIDE) as u32).min(self.columns - 1);
        (2 * (line(at.y) * self.columns + line(at.x)) + u32::from(team)) as usize
    }

    /// Friends less enemies.
    #[inline]
    pub fn odds(&self, at: Vec3, team: u8) -> f32 {
        let cell = self.cell(at, team);
        self.counts[cell] as f32 - self.counts[cell ^ 1] as f32
    }
}

/// The velocity toward a goal, unless that is `near`.
#[inline]
pub fn toward(at: Vec3, goal: Vec3, speed: f32, near: f32) -> Option<Vec3> {
    let distance = at.distance_squared(goal).sqrt();
    (distance > near).then(|| (goal - at) * (speed / distance))
}

/// Walks to and fro between home and post.
#[inline]
pub fn walk_beat(at: Vec3, unit: &Unit, speed: f32, is_returning: &mut bool) -> Vec3 {
    let velocity = toward(at, if *is_returning { unit.home } else { unit.post }, speed, 1.0);
    *is_returning ^= velocity.is_none();
    velocity.unwrap_or_default()
}
