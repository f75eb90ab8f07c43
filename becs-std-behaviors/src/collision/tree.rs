//! A bounding-volume tree over colliders. Unlike a grid, it serves a pebble and a mile of floor alike.

use std::ops::ControlFlow;

use glam::Vec3;

use super::item::Item;
use super::shape::{Bounds, SKIN};

/// A box, and the layers of what is in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub min: Vec3,
    pub max: Vec3,
    pub layers: u32,
}

impl Region {
    fn of(item: &Item) -> Self {
        Self::along(&item.bounds, item.start, item.layers)
    }

    /// All that a shape passes through between its center and another.
    #[inline]
    pub fn along(bounds: &Bounds, other_center: Vec3, layers: u32) -> Self {
        let [(min, max), (other_min, other_max)] =
            [*bounds, bounds.at(other_center)].map(|bounds| bounds.corners());
        Self { min: min.min(other_min) - SKIN, max: max.max(other_max) + SKIN, layers }
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            layers: self.layers | other.layers,
        }
    }

    fn meets(&self, other: &Self) -> bool {
        self.layers & other.layers != 0 && (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// The root of any stretch of `items` is its middle, and the halves on either side are its subtrees. The
/// shape of the tree depends on the items alone, not on the order in which they came.
#[derive(Default)]
pub(super) struct Tree {
    items: Vec<Item>,
    /// What surrounds the subtree of the item at the same index.
    regions: Vec<Region>,
    /// The items as they came, to tell when nothing has changed.
    given: Vec<Item>,
}

impl Tree {
    /// Holds these items from now on.  They are not sorted again if they are the same.
    pub fn update(&mut self, items: &[Item]) {
        if self.given != items {
            items.clone_into(&mut self.given);
            items.clone_into(&mut self.items);
            self.regions.resize(items.len(), Region::default());
            build(&mut self.items, &mut self.regions);
        }
    }

    /// Visits the items whose boxes and layers meet `region`, until told to stop.
    pub fn search(&self, region: &Region, mut visit: impl FnMut(&Item) -> ControlFlow<()>) {
        _ = search(&self.items, &self.regions, region, &mut visit);
    }
}

fn build(items: &mut [Item], regions: &mut [Region]) -> Option<Region> {
    let first = items.first()?.bounds.center;
    let centers = items.iter().map(|item| item.bounds.center);
    let (min, max) = centers.fold((first, first), |(min, max), at| (min.min(at), max.max(at)));
    // Flat shapes reach through every z, so splitting them along it would separate nothing.
    let has_depth = items.iter().all(|item| item.bounds.corners().1.z.is_finite());
    let axis = if has_depth { max - min } else { (max - min).with_z(0.0) }.max_position();

    let middle = items.len() / 2;
    // Adding 0 turns -0 into 0.
    let place = |item: &Item| item.bounds.center[axis] + 0.0;
    let (before, root, after) = items.select_nth_unstable_by(middle, |one, other| {
        place(one).total_cmp(&place(other)).then(one.entity.cmp(&other.entity))
    });
    let halves = [build(before, &mut regions[..middle]), build(after, &mut regions[middle + 1..])];
    regions[middle] = halves.into_iter().flatten().fold(Region::of(root), Region::union);
    Some(regions[middle])
}

fn search(
    items: &[Item],
    regions: &[Region],
    wanted: &Region,
    visit: &mut impl FnMut(&Item) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let middle = items.len() / 2;
    if regions.get(middle).is_some_and(|region| region.meets(wanted)) {
        if Region::of(&items[middle]).meets(wanted) {
            visit(&items[middle])?;
        }
        search(&items[..middle], &regions[..middle], wanted, visit)?;
        search(&items[middle + 1..], &regions[middle + 1..], wanted, visit)?;
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Collider, Position};

    #[test]
    fn its_shape_does_not_depend_on_the_order_of_its_items() {
        let mut world = becs_core::hecs::World::new();
        let mut items: Vec<_> = (0..200)
            .map(|n| {
                let at = Position(Vec3::new((n % 7) as f32, (n % 3) as f32, 0.0));
                let (entity, bounds) = (world.spawn(()), Collider::default().placed(&at, None));
                Item {
                    entity,
                    bounds,
                    velocity: Vec3::ZERO,
                    layers: 1,
                    mask: 0,
                    start: at.0,
                    is_solid: false,
                    is_one_way: false,
                    yields: false,
                }
            })
            .collect();
        let (mut forwards, mut backwards) = (Tree::default(), Tree::default());
        forwards.update(&items);
        items.reverse();
        backwards.update(&items);
        assert!(forwards.items == backwards.items);
    }
}
