//! An index of colliders that mostly stand still.

use std::ops::ControlFlow;

use super::item::{Item, Source};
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
    source: Source,
    last_seen: u32,
    is_settled: bool,
}

impl Scenery {
    /// Holds these from now on. Returns the furthest that a solid has moved along an axis.
    pub fn update(&mut self, sources: impl Iterator<Item = Source>) -> f32 {
        self.round = self.round.wrapping_add(1);
        self.gathered.clear();
        let (mut still_settled, mut at_rest) = (0, 0);
        for source in sources {
            let slot = self.slot(&source);
            let known = &mut self.known[slot];
            let is_same = known.last_seen == self.round.wrapping_sub(1) && known.source.is_same(&source);
            known.last_seen = self.round;
            if is_same && known.is_settled {
                still_settled += 1;
            } else {
                (known.source, known.is_settled) = (source, false);
                at_rest += usize::from(is_same && source.from == source.at);
                self.gathered.extend(source.item());
            }
        }
        let is_new = self.settled_count == 0 && self.gathered.len() > SLACK && self.round == 1;
        if is_new || at_rest + self.settled_count - still_settled > SLACK + still_settled / 8 {
            self.settle();
        }
        self.restless.update(&self.gathered);
        self.gathered.iter().map(Item::solid_shift).fold(0.0, f32::max)
    }

    #[inline]
    fn slot(&mut self, source: &Source) -> usize {
        let id = source.entity.id() as usize;
        if self.slots.len() <= id {
            self.slots.resize(id + 1, u32::MAX);
        }
        if self.slots[id] == u32::MAX {
            self.slots[id] = self.known.len() as u32;
            self.known.push(Known { source: *source, last_seen: self.round, is_settled: false });
        }
        self.slots[id] as usize
    }

    /// Moves into the large tree all that did not move in this tick.
    fn settle(&mut self) {
        let round = self.round;
        for known in &mut self.known {
            known.is_settled = known.last_seen == round && known.source.from == known.source.at;
        }
        self.settled_count = self.known.iter().filter(|known| known.is_settled).count();
        self.gather(|known| known.is_settled);
        self.settled.update(&self.gathered);
        self.gather(|known| known.last_seen == round && !known.is_settled);
    }

    fn gather(&mut self, is_wanted: impl Fn(&&Known) -> bool) {
        self.gathered.clear();
        self.gathered.extend(self.known.iter().filter(is_wanted).filter_map(|known| known.source.item()));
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
