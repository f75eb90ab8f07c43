//! What `battle.ron` says, as Rust: the peers' state machines. `E` is an engine's handle of an entity.

use glam::Vec3;

use super::grid::Grid;
use super::rules::{Influence, STEP, Unit, Vitals, toward, walk_beat};

const SIGHT: f32 = 12.0;
const RANGE: f32 = 8.0;
// In ticks.
const AIMING: u32 = 15;
const RELOADING: u32 = 60;
const POISONED: u32 = 120;
const FLIGHT: u32 = 60;

pub trait Handle: Copy + Send + Sync + 'static {}

impl<E: Copy + Send + Sync + 'static> Handle for E {}

#[derive(Clone, Copy)]
enum Moving<E> {
    Flee,
    Chase(E),
    Follow,
    Patrol { is_returning: bool },
}

#[derive(Clone, Copy)]
enum Weapon<E> {
    Ready,
    Aim { victim: E, until: u32 },
    Reload { until: u32 },
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
pub struct Mind<E: Handle> {
    leader: Option<E>,
    moving: Moving<E>,
    weapon: Weapon<E>,
    is_broken: bool,
    poisoned_until: Option<u32>,
    /// The hits that have yet to be felt.
    hits: u16,
    was_stung: bool,
}

/// What all the units share.
pub struct Field<E> {
    pub tick: u32,
    /// By team.
    pub grids: [Grid<E>; 2],
    pub influence: Influence,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
pub struct Arrow<E: Handle> {
    pub at: Vec3,
    pub victim: E,
    pub is_venomous: bool,
    last_tick: u32,
}

/// What has become of an arrow.
#[derive(PartialEq)]
pub enum Flight {
    Flying,
    Hit,
    Spent,
}

impl<E: Copy> Field<E> {
    pub fn new(side: f32, units: impl Iterator<Item = (E, Unit)>) -> Self {
        let mut grids = [Grid::new(side), Grid::new(side)];
        units.for_each(|(entity, unit)| grids[usize::from(unit.team)].add(entity, unit.serial, unit.home));
        grids.iter_mut().for_each(Grid::sort);
        Self { tick: 0, grids, influence: Influence::new(side) }
    }

    /// Moves a unit, and notes where it ends the tick.
    #[inline]
    pub fn advance(&mut self, entity: E, at: &mut Vec3, velocity: Vec3, vitals: &mut Vitals, unit: &Unit) {
        *at += velocity * STEP;
        vitals.revive(at, unit);
        self.grids[usize::from(unit.team)].add(entity, unit.serial, *at);
        let cell = self.influence.cell(*at, unit.team);
        self.influence.counts[cell] += 1;
    }

    pub fn end_tick(&mut self) {
        self.tick += 1;
        self.grids.iter_mut().for_each(Grid::sort);
    }
}

impl<E: Handle> Mind<E> {
    pub fn new(leader: Option<E>) -> Self {
        let (moving, weapon) = (Moving::Flee, Weapon::Ready);
        Self { leader, moving, weapon, is_broken: false, poisoned_until: None, hits: 0, was_stung: false }
    }

    #[inline]
    pub fn take_hit(&mut self, is_venomous: bool) {
        self.hits += 1;
        self.was_stung |= is_venomous;
    }

    /// Returns the unit's velocity.
    #[inline]
    pub fn think(
        &mut self,
        (at, vitals, unit): (Vec3, &mut Vitals, &Unit),
        field: &Field<E>,
        position: impl Fn(E) -> Vec3,
        shoot: impl FnOnce(Arrow<E>),
    ) -> Vec3 {
        let (tick, enemies) = (field.tick, &field.grids[usize::from(1 - unit.team)]);
        match self.weapon {
            Weapon::Aim { victim, until } if until == tick => {
                shoot(Arrow { at, victim, is_venomous: unit.is_venomous, last_tick: tick + 1 + FLIGHT });
                self.weapon = Weapon::Reload { until: tick + RELOADING };
            }
            Weapon::Reload { until } if until == tick => self.weapon = Weapon::Ready,
            _ => {}
        }
        self.take_aim(at, enemies, tick);
        self.feel(vitals, tick);
        vitals.cheer(if self.is_broken { 0.2 } else { 0.02 * field.influence.odds(at, unit.team) });
        if self.is_broken {
            self.moving = Moving::Flee;
            return toward(at, unit.home, 5.0, 1.0).unwrap_or_default();
        }
        if let Moving::Chase(enemy) = self.moving
            && let goal = position(enemy)
            && at.distance_squared(goal) <= SIGHT * SIGHT
        {
            return toward(at, goal, 3.0, 6.0).unwrap_or_default();
        }
        if let Some(enemy) = enemies.nearest(at, SIGHT) {
            self.moving = Moving::Chase(enemy);
            self.take_aim(at, enemies, tick);
            return toward(at, position(enemy), 3.0, 6.0).unwrap_or_default();
        }
        if let Some(leader) = self.leader {
            self.moving = Moving::Follow;
            return toward(at, position(leader), 3.0, 3.0).unwrap_or_default();
        }
        let mut is_returning = matches!(self.moving, Moving::Patrol { is_returning: true });
        let velocity = walk_beat(at, unit, 2.0, &mut is_returning);
        self.moving = Moving::Patrol { is_returning };
        velocity
    }

    #[inline]
    fn take_aim(&mut self, at: Vec3, enemies: &Grid<E>, tick: u32) {
        if let (Weapon::Ready, Moving::Chase(_)) = (self.weapon, self.moving)
            && let Some(victim) = enemies.nearest(at, RANGE)
        {
            self.weapon = Weapon::Aim { victim, until: tick + AIMING };
        }
    }

    /// Morale and status.
    #[inline]
    fn feel(&mut self, vitals: &mut Vitals, tick: u32) {
        self.is_broken &= vitals.morale <= 0.75;
        self.poisoned_until.take_if(|until| *until == tick);
        (0..std::mem::take(&mut self.hits)).for_each(|_| vitals.suffer());
        if std::mem::take(&mut self.was_stung) {
            self.poisoned_until.get_or_insert(tick + POISONED);
        }
        self.is_broken |= vitals.morale < 0.25;
        vitals.health -= i32::from(self.poisoned_until.is_some());
    }
}

impl<E: Handle> Arrow<E> {
    #[inline]
    pub fn fly(&mut self, victim_at: Vec3, tick: u32) -> Flight {
        let Some(velocity) = toward(self.at, victim_at, 20.0, 0.5) else { return Flight::Hit };
        self.at += velocity * STEP;
        if tick == self.last_tick { Flight::Spent } else { Flight::Flying }
    }
}
