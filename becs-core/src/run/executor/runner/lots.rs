//! Drawing the child of `random`.

use super::Runner;
use crate::base::digest::Digest;
use crate::base::ids::NodeId;
use crate::load::Amount;

impl Runner<'_> {
    /// Enters the child that has the greatest lot, among those that can be entered.
    pub(super) fn draw_child(&mut self, id: NodeId, rows: &[u16]) {
        let children = &self.node(id).0.children;
        // By position: the greatest lot so far, one more than whose it is, and that one's target.
        let mut best = self.pools.scores.filled(rows.iter().map(|_| 0.0));
        let (mut winners, mut targets) = (
            self.pools.indices.filled(rows.iter().map(|_| 0)),
            self.pools.targets.filled(rows.iter().map(|_| None)),
        );
        for (number, &child) in (1..).zip(children) {
            let (node, _) = self.node(child);
            let mut lots = match node.weight {
                Amount::Fixed(weight) => self.pools.scores.filled(rows.iter().map(|_| weight)),
                Amount::Computed(site) => self.scores(site, Some(id), rows),
            };
            let (key, mut leading) = (Digest::of(&node.path), self.pools.rows.take());
            for ((&row, lot), &best) in rows.iter().zip(lots.iter_mut()).zip(best.iter()) {
                *lot = self.shared.env.lot(key, self.entity(row), self.scratch.steps[usize::from(row)], *lot);
                leading.extend((*lot > best).then_some(row));
            }
            let mut found = self.scratch.found.open();
            self.admit(child, &mut leading, &mut found);
            let (is_staged, mut leading) = (self.stage(child, found).is_some(), leading.iter().peekable());
            for (at, row) in rows.iter().enumerate().filter(|(_, row)| leading.next_if_eq(row).is_some()) {
                (best[at], winners[at], targets[at]) =
                    (lots[at], number, self.scratch.staged[usize::from(*row)].filter(|_| is_staged));
            }
            self.scratch.found.close(found);
        }
        for (number, own) in self.pools.split_by_keys(rows, &winners).iter() {
            let Some(&child) = (number as usize).checked_sub(1).map(|index| &children[index]) else {
                self.may_finish(id, own);
                continue;
            };
            let mut found = self.scratch.found.open();
            if self.node(child).0.holds_target() {
                let theirs = winners.iter().zip(targets.iter()).filter(|&(&winner, _)| winner == number);
                self.scratch.found.add(&mut found, child, own, theirs.map(|(_, &target)| target));
            }
            self.enter(child, own, &[], found);
            self.scratch.found.close(found);
        }
    }
}
