//! The dog in Rust: one pass over a hecs world that decides, acts and moves.

use std::marker::PhantomData;
use std::sync::Mutex;

use becs_core::Delta;
use becs_std_behaviors::{
    Actor, Angle, Board, Gait, Health, Position, Probe, Route, SpatialIndex, Tag, Velocity,
};
use glam::Vec3;
use hecs::{Component, Entity, With, World};

use super::Barks;
use crate::actors::{TICK_RATE, batches, integrate};
use crate::harness::Engine;
use crate::hecs_world::for_each;

/// In ticks from the start of a bite.
const IMPACT: u32 = 12;
const RECOVERED: u32 = 42;
const CHASE: Gait = Gait::new(4.0, 0.5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Bite,
    Chase,
    Bark,
}

impl Rule {
    pub const ALL: [Self; 3] = [Self::Bite, Self::Chase, Self::Bark];

    fn within(self) -> f32 {
        [1.0, 30.0, 60.0][self as usize]
    }
}

#[derive(Default)]
struct Mind {
    doing: Option<(Rule, Entity)>,
    ticks: u32,
}

/// What all the dogs share.
struct Yard {
    index: SpatialIndex,
    human: Tag,
    board: Board,
    delta: Delta,
    bitten: Mutex<Vec<Entity>>,
}

/// One dog, during its turn.
pub struct Dog<'a> {
    myself: Entity,
    position: &'a Position,
    velocity: &'a mut Velocity,
    angle: &'a mut Angle,
    barks: &'a mut Barks,
    mind: &'a mut Mind,
    yard: &'a Yard,
    target_at: Vec3,
}

impl Dog<'_> {
    /// Takes up a rule or goes on with it, if it applies.
    #[inline]
    pub fn takes(&mut self, rule: Rule) -> bool {
        let (Yard { index, human, .. }, probe) =
            (self.yard, Probe::new(self.myself, self.position.0, rule.within()));
        if let Some((_, target)) = self.mind.doing.filter(|&(doing, _)| doing == rule) {
            if rule == Rule::Bite && self.mind.ticks < RECOVERED {
                return true;
            }
            if let Some(at) = index.position(*human, target).filter(|&at| probe.covers(at)) {
                (self.target_at, self.mind.ticks) = (at, 0);
                return true;
            }
        }
        let Some(found) = index.nearest(*human, &probe) else { return false };
        self.rest();
        (*self.mind, self.target_at) = (Mind { doing: Some((rule, found.entity)), ticks: 0 }, found.at);
        self.barks.0 += u32::from(rule == Rule::Bark);
        true
    }

    /// Follows the rule that it has taken.
    #[inline]
    pub fn act(&mut self) {
        let Yard { board, delta, bitten, .. } = self.yard;
        match self.mind.doing {
            Some((Rule::Bite, target)) if self.mind.ticks == IMPACT => {
                bitten.lock().expect("no dog panics").push(target)
            }
            Some((Rule::Chase, _)) => {
                let mut actor =
                    Actor::from((self.position, &mut *self.velocity, Some(&mut *self.angle), None));
                actor.travel(self.target_at, CHASE, &mut Route::default(), board, *delta);
            }
            _ => {}
        }
        self.mind.ticks += 1;
    }

    /// Drops what it was doing.
    #[inline]
    pub fn rest(&mut self) {
        (self.mind.doing, self.velocity.0) = (None, Vec3::ZERO);
    }
}

/// The component that picks a dog's rule.
pub trait Brain: Component {
    fn think(&mut self, dog: &mut Dog);
}

/// Plain `if`s.
pub struct Branches;

impl Brain for Branches {
    #[inline]
    fn think(&mut self, dog: &mut Dog) {
        if Rule::ALL.into_iter().any(|rule| dog.takes(rule)) { dog.act() } else { dog.rest() }
    }
}

pub struct Kennel<B> {
    world: World,
    threads: usize,
    yard: Yard,
    brain: PhantomData<B>,
}

impl<B: Brain> Kennel<B> {
    pub fn new(mut world: World, threads: usize, brain: impl Fn() -> B) -> Self {
        for dog in Vec::from_iter(world.query_mut::<With<Entity, &Barks>>()) {
            world.insert(dog, (Mind::default(), brain())).expect("it is alive");
        }
        let (human, delta) = (Tag::new("human"), Delta::new(TICK_RATE, 0));
        let yard = Yard {
            index: SpatialIndex::new([human]),
            human,
            board: Board::default(),
            delta,
            bitten: Mutex::default(),
        };
        Self { world, threads, yard, brain: PhantomData }
    }
}

impl<B: Brain> Engine for Kennel<B> {
    fn tick(&mut self) {
        type Body<'a> = (Entity, &'a mut Position, &'a mut Velocity, &'a mut Angle, &'a mut Barks);
        self.yard.index.rebuild(&self.world, self.threads > 1);
        let (world, yard) = (&mut self.world, &self.yard);
        for_each::<(Body, &mut Mind, &mut B)>(world, batches(self.threads), |(body, mind, brain)| {
            let (myself, position, velocity, angle, barks) = body;
            brain.think(&mut Dog {
                myself,
                position,
                velocity,
                angle,
                barks,
                mind,
                yard,
                target_at: Vec3::ZERO,
            });
            integrate((position, velocity), yard.delta);
        });
        for human in world.query_mut::<With<(&mut Position, &Velocity), &Health>>() {
            integrate(human, yard.delta);
        }
        let mut healths = world.view_mut::<&mut Health>();
        for human in self.yard.bitten.get_mut().expect("no dog panics").drain(..) {
            healths.get_mut(human).expect("humans stay").current -= 5.0;
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(super::values(&self.world))
    }
}
