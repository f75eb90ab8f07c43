//! The last part of `decide`: who belongs in a `parallel`, what repeats, and what `reflexes` and `utility` pick.

use super::Runner;
use super::entries::EntryTargets;
use super::rows::{Groups, Rows};
use crate::base::ids::NodeId;
use crate::behavior::call::{Cause, Status};
use crate::load::Amount;
use crate::model::map::Rule;
use crate::run::engine::{Bar, FastPaths, TraceEvent};
use crate::run::executor::map_state::SlotValue;
use crate::run::executor::plan::{Pass, SetKind};

/// The active child of a node that is about to choose.
#[derive(Clone, Copy)]
pub struct Current {
    pub node: NodeId,
    value: SlotValue,
    /// It is done and repeats, so it must be entered again to go on.
    pub is_spent: bool,
    /// Why it cannot be chosen again.
    pub bar: Option<Bar>,
}

impl<'a> Runner<'a> {
    /// Visits nodes from the outside in, settling after each.
    pub(super) fn make_choices(&mut self) {
        self.sweep(Pass::CHOICES, |this, set, definition| {
            let (id, rows) = (definition.node, this.members(definition.node, set));
            this.cause = Cause::Choice;
            match (definition.kind, this.node(id).0.rule) {
                (SetKind::Member, _) => this.review_membership(id, &rows),
                (SetKind::Repeating, _) => {
                    let spent = this.as_old_as(id, Amount::Fixed(1), false, &rows);
                    this.repeat(id, &spent);
                }
                (_, Some(Rule::States)) => this.fill_vacancy(id, &rows),
                _ => this.choose_child(id, &rows),
            }
            this.settle_changes();
        });
    }

    /// Entities take their turns on different ticks, so that a crowd does not all think at once.
    #[inline]
    fn is_turn(&self, row: u16, every: u64) -> bool {
        (self.tick() + u64::from(self.entity(row).id())).is_multiple_of(every.max(1))
    }

    /// The rows on which a node has been active for so long.
    fn as_old_as(&mut self, id: NodeId, duration: Amount<u32>, is_paused: bool, rows: &[u16]) -> Rows<'a> {
        let (states, entered, now) = (self.states, self.node(id).1.layout.entered, self.shared.now());
        self.filter_by_duration(duration, Some(id), rows, |_, row, ticks| {
            states.get(row).clock(entered, now, is_paused) >= ticks
        })
    }

    /// Keeps a root or a child of `parallel` active for as long as it qualifies.
    fn review_membership(&mut self, id: NodeId, rows: &[u16]) {
        let (node, plan) = self.node(id);
        let every = node.parent.map_or(Amount::Fixed(1), |parent| self.node(parent).0.every);
        let in_turn =
            every.may_exceed(1).then(|| self.filter_by_duration(every, node.parent, rows, Self::is_turn));
        let rows = in_turn.as_deref().map_or(rows, Vec::as_slice);
        let groups = match node.parent {
            Some(_) => self.split_by_slot(rows, plan.layout.slot, SlotValue::FROZEN | !SlotValue::FLAGS),
            None => Groups::One(SlotValue::running(plan).0, rows),
        };
        for (value, rows) in groups.iter() {
            if SlotValue(value) == SlotValue::EMPTY {
                self.try_enter(id, rows);
            } else if !SlotValue(value).has(SlotValue::FROZEN) {
                let qualified = self.qualified(id, rows);
                let lost = self.pools.without(rows, &qualified);
                self.exit(id, &lost, id);
                node.parent.into_iter().for_each(|parent| self.may_finish(parent, &lost));
                if node.holds_target() {
                    self.try_enter(id, &lost);
                }
            }
        }
    }

    /// The rows on which an active node could be entered with the target that it has.
    fn qualified(&mut self, id: NodeId, rows: &[u16]) -> Rows<'a> {
        if let Some(search) = self.search(id).filter(|_| self.node(id).0.holds_target()) {
            return self.keeping_target(search, rows, self.target_of(Some(id)));
        }
        let mut qualified = self.pools.rows.copied(rows);
        self.admit(id, &mut qualified, &mut self.scratch.found.open());
        qualified
    }

    fn repeat(&mut self, id: NodeId, rows: &[u16]) {
        let cause = std::mem::replace(&mut self.cause, Cause::Repeat);
        self.restart(id, rows);
        self.cause = cause;
    }

    /// A `states` whose state was switched off goes back to its `initial`.
    fn fill_vacancy(&mut self, id: NodeId, rows: &[u16]) {
        for (child, _, rows) in self.by_child(id, rows, 0).iter() {
            match child {
                Some(_) => self.leave(id, self.node(id).1.sets.choosing, rows),
                None => self.enter_children(id, rows, &[], EntryTargets::default()),
            }
        }
    }

    /// For a node that chooses only now and then: the rows whose turn it is, and those that may have a reason to choose at
    /// once. The others' records are never read.
    fn worth_a_look(&mut self, id: NodeId, rows: &[u16]) -> Option<Rows<'a>> {
        let (node, plan) = self.node(id);
        let (Amount::Fixed(every), Some(urgent), false) = (node.every, plan.sets.urgent, self.is_traced())
        else {
            return None;
        };
        self.scratch.fast_paths |= FastPaths::TURNS_BY_INDEX;
        let (ids, turn) = (
            &self.table.ids()[self.first.index as usize..],
            (every - (self.tick() % u64::from(every)) as u32) % every,
        );
        let rows = self.filter_by_set(id, urgent, rows, |row, is_urgent| {
            is_urgent | (ids[usize::from(row)] % every == turn)
        });
        self.leave(id, Some(urgent), &rows);
        Some(rows)
    }

    fn choose_child(&mut self, id: NodeId, rows: &[u16]) {
        let fewer = self.worth_a_look(id, rows);
        let rows = fewer.as_deref().map_or(rows, Vec::as_slice);
        for (child, value, rows) in self.by_child(id, rows, SlotValue::STATUS | SlotValue::FROZEN).iter() {
            let Some(child) = child else {
                self.choose_if_due(id, None, rows);
                continue;
            };
            let ((node, _), status) = (self.node(child), value.status());
            let bar = (status == Status::Failed).then_some(Bar::SittingOut);
            if bar.is_some() || (node.repeat && status == Status::Done) {
                // The reason may outlast this choice.
                self.join(id, self.node(id).1.sets.urgent, rows);
            }
            let current = Current { node: child, value, is_spent: false, bar };
            if node.repeat && status == Status::Done && !value.has(SlotValue::FROZEN) {
                let (spent, bar) = (
                    self.as_old_as(child, Amount::Fixed(1), false, rows),
                    node.cooldown.may_exceed(0).then_some(Bar::CoolingDown),
                );
                self.choose_if_due(id, Some(Current { is_spent: true, bar, ..current }), &spent);
                self.choose_if_due(id, Some(current), &self.pools.without(rows, &spent));
            } else {
                self.choose_if_due(id, Some(current), rows);
            }
        }
    }

    fn choose_if_due(&mut self, id: NodeId, current: Option<Current>, rows: &[u16]) {
        let ((node, plan), states) = (self.node(id), self.states);
        let is_urgent = !node.every.may_exceed(1)
            || current.is_some_and(|current| current.is_spent || current.bar.is_some());
        let is_due = |this: &Self, row, every| {
            let state = states.get(row);
            let value = state.slot(plan.layout.slot);
            if value.has(SlotValue::FRESH) {
                state.set_slot(plan.layout.slot, value.with(SlotValue::FRESH, false));
            }
            is_urgent || value.has(SlotValue::FRESH) || this.is_turn(row, every)
        };
        let is_always_due = !node.every.may_exceed(1) && !self.index.has_fresh;
        let mut due = if is_always_due {
            self.pools.rows.copied(rows)
        } else {
            self.filter_by_duration(node.every, Some(id), rows, is_due)
        };
        if self.is_traced() {
            self.note(id, &self.pools.without(rows, &due), || TraceEvent::Barred(Bar::NotItsTurn));
        }
        if let Some(current) = current
            && let Some(free) = self.past_holding(current, &due)
        {
            if self.is_traced() {
                self.note(current.node, &self.pools.without(&due, &free), || {
                    TraceEvent::Barred(Bar::Holding)
                });
            }
            due = free;
        }
        match node.rule {
            _ if due.is_empty() => {}
            Some(Rule::Reflexes) => self.first_reflex(id, current, due),
            _ => self.best_option(id, current, &due),
        }
    }

    /// The rows on which the present child may be replaced, unless that is all.
    fn past_holding(&mut self, Current { node: id, value, .. }: Current, rows: &[u16]) -> Option<Rows<'a>> {
        let (node, _) = self.node(id);
        match value.status() {
            Status::Failed => None,
            Status::Running if !node.interruptible => Some(self.pools.rows.take()),
            _ => node
                .hold_for
                .may_exceed(0)
                .then(|| self.as_old_as(id, node.hold_for, value.has(SlotValue::FROZEN), rows)),
        }
    }

    /// The present child has been chosen again.
    pub(super) fn keep(&mut self, current: Current, rows: &[u16]) {
        if current.is_spent {
            self.repeat(current.node, rows);
        }
    }

    /// Puts a child, or none, in the place of the present one.
    pub(super) fn replace(
        &mut self,
        current: Option<Current>,
        child: Option<NodeId>,
        rows: &[u16],
        found: EntryTargets,
    ) {
        current.inspect(|current| self.exit(current.node, rows, current.node));
        child.inspect(|&child| self.enter(child, rows, &[], found));
        self.scratch.found.close(found);
    }

    /// The rows on which a child's `cooldown` has passed, unless it has none.
    pub(super) fn cooled_down(&mut self, id: NodeId, rows: &[u16]) -> Option<Rows<'a>> {
        let ((node, plan), states, now) = (self.node(id), self.states, self.shared.now());
        let is_cool = |_: &Self, row, ticks| states.get(row).clock(plan.layout.rest, now, false) >= ticks;
        let cool = node
            .cooldown
            .may_exceed(0)
            .then(|| self.filter_by_duration(node.cooldown, node.parent, rows, is_cool))?;
        if self.is_traced() {
            self.note(id, &self.pools.without(rows, &cool), || TraceEvent::Barred(Bar::CoolingDown));
        }
        Some(cool)
    }

    fn first_reflex(&mut self, id: NodeId, current: Option<Current>, mut open: Rows<'a>) {
        for &child in &self.node(id).0.children {
            let (node, _) = self.node(child);
            let mut admitted = match current.filter(|current| current.node == child) {
                Some(Current { bar: Some(bar), .. }) => {
                    self.note(child, &open, || TraceEvent::Barred(bar));
                    continue;
                }
                Some(current) => {
                    let qualified = self.qualified(child, &open);
                    self.keep(current, &qualified);
                    open = self.pools.without(&open, &qualified);
                    // Changing target is an exit, which would start the cooldown.
                    let may_retarget = node.holds_target() && !node.cooldown.may_exceed(0);
                    self.pools.rows.copied(if may_retarget { &open } else { &[] })
                }
                None => self.cooled_down(child, &open).unwrap_or_else(|| self.pools.rows.copied(&open)),
            };
            let mut found = self.scratch.found.open();
            self.admit(child, &mut admitted, &mut found);
            self.replace(current, Some(child), &admitted, found);
            if !admitted.is_empty() {
                open = self.pools.without(&open, &admitted);
            }
            if open.is_empty() {
                return;
            }
        }
        self.replace(current, None, &open, self.scratch.found.open());
    }
}
