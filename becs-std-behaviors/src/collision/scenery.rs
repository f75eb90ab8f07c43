//! An index of colliders that mostly stand still.

use std::ops::ControlFlow;

use super::item::Item;
use super::tree::{Region, Tree};

/// The tree of the settled is built again once this many are out of date, and an eighth of the rest.
const SLACK: usize = 64;

/// Those that have changed since the large tree was built go into a small one. Which is where depends on the past, so
/// a search finds them in no particular order.
#[derive(Default)]
pub(super) struct Scenery {
    settled: Tree,
    settled_count: usize,
    restless: Tree,
    /// By entity id.
    slots: Vec<u32>,
    known: Vec<Known>,
    /// Counts the updates.
    round: u32,
    gathered: Vec<Item>,
}

struct Known {
    item: Item,
    last_seen: u32,
    is_settled: bool,
}

impl Scenery {
    pub fn update(&mut self, items: impl Iterator<Item = Item>) {
        self.round = self.round.wrapping_add(1);
        self.gathered.clear();
        let (mut still_settled, mut at_rest) = (0, 0);
        for item in items {
            let slot = self.slot(&item);
            let known = &mut self.known[slot];
            let is_same = known.last_seen == self.round.wrapping_sub(1) && known.item == item;
            known.last_seen = self.round;
            if is_same && known.is_settled {
                still_settled += 1;
            } else {
                (known.item, known.is_settled) = (item, false);
                at_rest += usize::from(is_same);
                self.gathered.push(item);
            }
        }
        let is_new = self.settled_count == 0 && self.gathered.len() > SLACK && self.round == 1;
        if is_new || at_rest + self.settled_count - still_settled > SLACK + still_settled / 8 {
            self.settle();
        }
        self.restless.update(&self.gathered);
    }

    #[inline]
    fn slot(&mut self, item: &Item) -> usize {
        let id = item.entity.id() as usize;
        if self.slots.len() <= id {
            self.slots.resize(id + 1, u32::MAX);
        }
        if self.slots[id] == u32::MAX {
            self.slots[id] = self.known.len() as u32;
            self.known.push(Known { item: *item, last_seen: self.round, is_settled: false });
        }
        self.slots[id] as usize
    }

    fn settle(&mut self) {
        self.gathered.clear();
        for known in self.known.iter_mut().filter(|known| known.last_seen == self.round) {
            known.is_settled = true;
            self.gathered.push(known.item);
        }
        self.settled.update(&self.gathered);
        self.settled_count = self.gathered.drain(..).len();
    }

    #[inline]
    pub fn search(&self, region: &Region, visit: &mut impl FnMut(&Item)) {
        self.settled.search(region, |item| {
            let known = &self.known[self.slots[item.entity.id() as usize] as usize];
            if known.is_settled && known.last_seen == self.round {
                visit(item);
            }
            ControlFlow::Continue(())
        });
        self.restless.search(region, |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }
}
