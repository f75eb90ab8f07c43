//! What a search asks for, and what it keeps of the answers.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;
use std::hint::select_unpredictable;

use becs_core::Entity;
use glam::Vec3;

use crate::space::pose::Angle;

/// Where a search looks.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub(super) searcher: Entity,
    pub(super) from: Vec3,
    pub(super) within_squared: f32,
    pub(super) beyond_squared: f32,
    /// The facing, and the cosine of half the view.
    cone: Option<(Vec3, f32)>,
}

impl Probe {
    /// Looks all round `from`, as far as `within`, for anyone but the searcher.
    #[inline]
    pub fn new(searcher: Entity, from: Vec3, within: f32) -> Self {
        Self { searcher, from, within_squared: within * within, beyond_squared: 0.0, cone: None }
    }

    /// Passes over what is nearer than this.
    #[inline]
    #[must_use]
    pub fn beyond(self, distance: f32) -> Self {
        Self { beyond_squared: distance * distance, ..self }
    }

    /// Looks only into a cone that is `view` radians wide, about an [`Angle`].
    #[must_use]
    pub fn facing(self, angle: f32, view: f32) -> Self {
        Self { cone: (view < TAU).then(|| (Angle(angle).direction(), libm::cosf(view / 2.0))), ..self }
    }

    /// Whether it looks at this place.
    #[inline]
    pub fn covers(&self, at: Vec3) -> bool {
        let distance_squared = self.from.distance_squared(at);
        distance_squared <= self.within_squared && self.admits(at, distance_squared)
    }

    /// Whether it looks all round, from a finite place.
    #[inline]
    pub(super) fn is_ordinary(&self) -> bool {
        // Only a finite number times 0 is 0.
        self.cone.is_none() && (self.from.element_sum() + self.beyond_squared) * 0.0 == 0.0
    }

    /// The normals of four planes through `from` that have the whole view on their positive side, if that is less than
    /// half a turn wide.
    pub(super) fn sides(&self) -> Option<[Vec3; 4]> {
        let (facing, cosine) = self.cone.filter(|&(_, cosine)| cosine >= 0.0)?;
        // Wider than rounding can make the view.
        let sine = (1.0 - cosine * cosine + 1e-5).sqrt();
        let left = Vec3::Z.cross(facing);
        Some([left, -left, Vec3::Z, Vec3::NEG_Z].map(|across| facing * sine + across * cosine))
    }

    /// Every test but that of the greatest distance, which a search narrows as it goes.
    #[inline]
    pub(super) fn admits(&self, at: Vec3, distance_squared: f32) -> bool {
        let is_in_view =
            |(facing, cosine): (Vec3, f32)| facing.dot(at - self.from) >= cosine * distance_squared.sqrt();
        distance_squared >= self.beyond_squared && self.cone.is_none_or(is_in_view)
    }
}

/// Something that a search found. They sort by distance, and then by entity.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbor {
    /// Who it is.
    pub entity: Entity,
    /// Where it was when the index was built.
    pub at: Vec3,
    /// The square of its distance.
    pub distance_squared: f32,
}

impl Neighbor {
    /// The direction from it to the searcher. Two on one spot get opposite ones, so that they can part.
    #[inline]
    pub fn away(&self, searcher: Entity, at: Vec3) -> Vec3 {
        (at - self.at).try_normalize().unwrap_or_else(|| {
            let pair = (searcher.id() ^ self.entity.id()) % 1024;
            Angle(pair as f32).direction() * if searcher > self.entity { 1.0 } else { -1.0 }
        })
    }
}

impl Ord for Neighbor {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Squares are never negative, so their bits sort as they do.
        (self.distance_squared.to_bits(), self.entity).cmp(&(other.distance_squared.to_bits(), other.entity))
    }
}

impl PartialOrd for Neighbor {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Neighbor {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Neighbor {}

/// Keeps the best of what it is offered. The result does not depend on the order of the offers.
pub(super) trait Keep {
    /// How many it has room for.
    fn room(&self) -> usize;
    /// The one that must be beaten, once it is full.
    fn worst(&self) -> Option<&Neighbor>;
    /// Takes one that beats the worst.
    fn take(&mut self, neighbor: Neighbor);
}

impl Keep for Option<Neighbor> {
    #[inline]
    fn room(&self) -> usize {
        1
    }

    #[inline]
    fn worst(&self) -> Option<&Neighbor> {
        self.as_ref()
    }

    #[inline]
    fn take(&mut self, neighbor: Neighbor) {
        *self = Some(neighbor);
    }
}

pub(super) struct Several {
    pub kept: BinaryHeap<Neighbor>,
    pub room: usize,
}

impl Keep for Several {
    #[inline]
    fn room(&self) -> usize {
        self.room
    }

    #[inline]
    fn worst(&self) -> Option<&Neighbor> {
        self.kept.peek().filter(|_| self.kept.len() == self.room)
    }

    #[inline]
    fn take(&mut self, neighbor: Neighbor) {
        if self.kept.len() < self.room {
            self.kept.push(neighbor);
        } else if let Some(mut worst) = self.kept.peek_mut() {
            *worst = neighbor;
        }
    }
}

/// An entity in the index.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec3,
    pub entity: Entity,
}

/// The nearest of some spots, found with no branch on any.
#[derive(Clone, Copy)]
pub(super) struct Nearest<'a> {
    /// Squares of distances sort as their bits do, and living entities as their ids.
    rank: u64,
    spot: Option<&'a Spot>,
}

impl<'a> Nearest<'a> {
    pub const NONE: Self = Self { rank: u64::MAX, spot: None };

    #[inline(always)]
    pub fn improve(&mut self, from: Vec3, spots: &'a [Spot], is_refused: impl Fn(&Spot, f32) -> bool) {
        for spot in spots {
            let squared = from.distance_squared(spot.at);
            let rank = u64::from(squared.to_bits()) << 32 | u64::from(spot.entity.id());
            let is_better = (rank < self.rank) & !is_refused(spot, squared);
            self.rank = select_unpredictable(is_better, rank, self.rank);
            self.spot = select_unpredictable(is_better, Some(spot), self.spot);
        }
    }

    /// The square of the distance beyond which nothing can be better.
    #[inline]
    pub fn reach(self, probe: &Probe) -> f32 {
        f32::from_bits(((self.rank >> 32) as u32).min(probe.within_squared.to_bits()))
    }

    #[inline]
    pub fn within(self, probe: &Probe) -> Option<Neighbor> {
        let distance_squared = f32::from_bits((self.rank >> 32) as u32);
        let &Spot { at, entity } = self.spot.filter(|_| distance_squared <= probe.within_squared)?;
        Some(Neighbor { entity, at, distance_squared })
    }
}

/// A search under way.
pub(super) struct Search<'a, K> {
    pub probe: &'a Probe,
    pub keep: K,
    /// The square of the distance beyond which nothing can be kept any more.
    pub reach: f32,
}

impl<'a, K: Keep> Search<'a, K> {
    #[inline]
    pub fn new(probe: &'a Probe, keep: K) -> Self {
        Self { probe, keep, reach: probe.within_squared }
    }

    /// Returns whether the spot was kept.
    #[inline]
    pub fn offer(&mut self, &Spot { at, entity }: &Spot) -> bool {
        let distance_squared = self.probe.from.distance_squared(at);
        let neighbor = Neighbor { entity, at, distance_squared };
        let is_kept = distance_squared <= self.reach
            && entity != self.probe.searcher
            && self.probe.admits(at, distance_squared)
            && self.keep.worst().is_none_or(|worst| neighbor < *worst);
        if is_kept {
            self.keep.take(neighbor);
            self.reach = self.keep.worst().map_or(self.reach, |worst| worst.distance_squared);
        }
        is_kept
    }

    #[inline]
    pub fn scan(&mut self, spots: &[Spot]) {
        for spot in spots {
            self.offer(spot);
        }
    }
}
