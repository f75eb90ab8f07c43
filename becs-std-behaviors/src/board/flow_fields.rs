//! Searches from the goals that many actors share, kept so that each goes on from where the last stopped.
//!
//! A field gives the very path that a search for one actor would. So which are kept, and which thread fills them, can
//! change no result.

use std::fmt;
use std::sync::Mutex;

use glam::IVec2;

use super::costs::PathCosts;
use super::paths::{Ground, PathSearch};

const FIELDS: usize = 8;

/// A goal gets a field once it has been asked for this often, with few others in between.
const POPULAR: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
struct Goal {
    /// Which state of the tiles.
    stamp: u64,
    ends: [IVec2; 4],
    costs: PathCosts,
}

#[derive(Default)]
pub(super) struct FlowFields {
    directory: Mutex<Directory>,
    fields: [Mutex<(Option<Goal>, PathSearch)>; FIELDS],
}

#[derive(Default)]
struct Directory {
    /// Each field's goal, and when that was last asked for.
    owners: [(Option<Goal>, u64); FIELDS],
    /// The goals that were last asked for in vain, and how often.
    waiting: [([IVec2; 4], u8); 32],
    asked: u64,
}

impl fmt::Debug for FlowFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowFields").finish_non_exhaustive()
    }
}

impl Directory {
    fn field_for(&mut self, goal: Goal) -> Option<usize> {
        self.asked += 1;
        let own = self.owners.iter().position(|&(owner, _)| owner == Some(goal));
        let field = own.or_else(|| {
            let place = self.waiting.iter().position(|&(ends, _)| ends == goal.ends);
            let (ends, count) = &mut self.waiting[place.unwrap_or(self.asked as usize % 32)];
            (*ends, *count) = (goal.ends, if place.is_some() { (*count + 1) % POPULAR } else { 1 });
            (0..FIELDS).min_by_key(|&field| self.owners[field].1).filter(|_| *count == 0)
        })?;
        self.owners[field] = (Some(goal), self.asked);
        Some(field)
    }
}

impl FlowFields {
    /// Fills `path` with at most so many cells from `start` on toward the nearest of `ends`. It stays empty if there is
    /// no way.
    pub fn path(
        &self,
        ground: Ground<'_>,
        stamp: u64,
        (start, ends): (IVec2, [IVec2; 4]),
        most: usize,
        (own, path): &mut (PathSearch, Vec<IVec2>),
    ) {
        const SOUND: &str = "no search panics";
        let goal = Goal { stamp, ends, costs: *ground.costs };
        let field = self.directory.lock().expect(SOUND).field_for(goal);
        match field.map(|field| self.fields[field].lock().expect(SOUND)).as_deref_mut() {
            Some((owner, search)) => {
                if owner.replace(goal) != Some(goal) {
                    search.begin(ground, &ends, &[]);
                }
                search.settle(ground, start, &[]);
                path.extend(search.retrace(ground, start).take(most));
            }
            None => {
                own.begin(ground, &ends, &[start]);
                own.settle(ground, start, &[start]);
                path.extend(own.retrace(ground, start).take(most));
            }
        }
    }
}
