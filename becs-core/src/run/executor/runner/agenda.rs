//! What each row has yet to do, in order: its timers that are due, or its nodes that may have finished.
//!
//! Rows take their first items together, then their second, so a row's cost goes with its own items alone.

use super::Runner;

const NONE: u32 = u32::MAX;

/// The position of a map, and something in it.
pub type Item = (u32, u32);

#[derive(Default)]
pub struct Agenda {
    /// Each with the place of the same row's next.
    items: Vec<(Item, u32)>,
    /// By row: the places of its first and its last.
    ends: Vec<(u32, u32)>,
    /// By row: what it is to do in this wave.
    pub current: Vec<Item>,
    len: usize,
}

impl Agenda {
    pub fn fit(&mut self, rows: usize) {
        self.ends.resize(rows, (NONE, NONE));
        self.current.resize(rows, (0, 0));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn has(&self, row: u16) -> bool {
        self.ends[usize::from(row)].0 != NONE
    }

    /// Gives an item to each row that lacks it.
    pub fn add(&mut self, item: Item, rows: &[u16]) {
        if self.is_empty() {
            self.items.clear();
        }
        let before = self.items.len();
        for &row in rows {
            let ((first, last), new) = (&mut self.ends[usize::from(row)], self.items.len() as u32);
            let (mut previous, mut next) = (NONE, *first);
            if next != NONE && self.items[*last as usize].0 < item {
                (previous, next) = (*last, NONE);
            }
            while let Some(&(earlier, after)) = self.items.get(next as usize)
                && earlier < item
            {
                (previous, next) = (next, after);
            }
            if self.items.get(next as usize).is_some_and(|&(same, _)| same == item) {
                continue;
            }
            *self.items.get_mut(previous as usize).map_or(first, |(_, after)| after) = new;
            *last = if next == NONE { new } else { *last };
            self.items.push((item, next));
        }
        self.len += self.items.len() - before;
    }

    #[inline]
    pub fn pop(&mut self, row: u16) -> Option<Item> {
        let (first, _) = &mut self.ends[usize::from(row)];
        let &(item, next) = self.items.get(*first as usize)?;
        (*first, self.len) = (next, self.len - 1);
        Some(item)
    }
}

impl Runner<'_> {
    /// Visits rows in groups that have the same `current` item, at its position.
    pub(super) fn for_each_item(
        &mut self,
        rows: &[u16],
        agenda: fn(&Self) -> &Agenda,
        mut visit: impl FnMut(&mut Self, u32, &[u16]),
    ) {
        let current = &agenda(self).current;
        for (position, rows) in self.pools.split(rows, |row| current[usize::from(row)].0).iter() {
            let current = &agenda(self).current;
            for (what, rows) in self.pools.split(rows, |row| current[usize::from(row)].1).iter() {
                self.go_to(position);
                visit(self, what, rows);
            }
        }
    }
}
