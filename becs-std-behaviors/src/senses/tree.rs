//! k-d trees over the grid's crowded cells, so that a crowd costs a search its logarithm.

use std::ops::Range;

use glam::Vec3;

use super::probe::{Keep, Search, Spot};

/// A branch with no more spots than this is not split.
const LEAF: usize = 12;

/// The smallest box round some spots.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const NOTHING: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    #[inline]
    pub fn with(self, at: Vec3) -> Self {
        Self { low: self.low.min(at), high: self.high.max(at) }
    }

    #[inline]
    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        point.max(self.low).min(self.high)
    }

    /// How far it reaches to the positive side of a plane through `from`.
    #[inline]
    pub fn furthest_along(&self, normal: Vec3, from: Vec3) -> f32 {
        normal.dot(Vec3::select(normal.cmpgt(Vec3::ZERO), self.high, self.low) - from)
    }

    #[inline]
    fn least_squared(&self, from: Vec3) -> f32 {
        from.distance_squared(self.nearest_to(from))
    }

    #[inline]
    fn greatest_squared(&self, from: Vec3) -> f32 {
        (from - self.low).abs().max((from - self.high).abs()).length_squared()
    }
}

enum Shape {
    Leaf,
    /// All on one point, in order of entity.
    Pile,
    /// The first half is the next branch, and the second is this one.
    Fork(u32),
}

struct Branch {
    bounds: Bounds,
    spots: Range<u32>,
    shape: Shape,
}

#[derive(Default)]
pub(super) struct Forest(Vec<Branch>);

impl Forest {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Orders the spots, which start at `first` among all, into a tree. Returns its root.
    pub fn plant(&mut self, spots: &mut [Spot], first: u32) -> u32 {
        let (root, bounds) =
            (self.0.len(), spots.iter().fold(Bounds::NOTHING, |bounds, spot| bounds.with(spot.at)));
        self.0.push(Branch { bounds, spots: first..first + spots.len() as u32, shape: Shape::Leaf });
        if bounds.low == bounds.high {
            spots.sort_unstable_by_key(|spot| spot.entity);
            self.0[root].shape = Shape::Pile;
        } else if spots.len() > LEAF {
            let (axis, half) = ((bounds.high - bounds.low).max_position(), spots.len() / 2);
            spots.select_nth_unstable_by(half, |one, other| one.at[axis].total_cmp(&other.at[axis]));
            self.plant(&mut spots[..half], first);
            self.0[root].shape = Shape::Fork(self.plant(&mut spots[half..], first + half as u32));
        }
        root as u32
    }

    pub fn search(&self, root: u32, all: &[Spot], search: &mut Search<impl Keep>) {
        let (Branch { bounds, spots, shape }, probe) = (&self.0[root as usize], search.probe);
        if bounds.least_squared(probe.from) > search.reach
            || bounds.greatest_squared(probe.from) < probe.beyond_squared
            || probe
                .sides()
                .is_some_and(|sides| sides.iter().any(|&side| bounds.furthest_along(side, probe.from) < 0.0))
        {
            return;
        }
        let spots = &all[spots.start as usize..spots.end as usize];
        match *shape {
            Shape::Leaf => search.scan(spots),
            // Once one is refused, so would the rest be.
            Shape::Pile => _ = spots.iter().all(|spot| spot.entity == probe.searcher || search.offer(spot)),
            Shape::Fork(second) => {
                let gap = |half: u32| self.0[half as usize].bounds.least_squared(probe.from);
                let halves =
                    if gap(root + 1) <= gap(second) { [root + 1, second] } else { [second, root + 1] };
                halves.into_iter().for_each(|half| self.search(half, all, search));
            }
        }
    }
}
