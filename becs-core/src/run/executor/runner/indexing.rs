//! Keeping a chunk's index true: at each entry and exit, and from the records where it has gone stale.

use super::Runner;
use super::completion::completion;
use super::rows::Groups;
use crate::base::ids::{MapId, NodeId};
use crate::behavior::call::Status;
use crate::model::map::Rule;
use crate::run::executor::map_state::{Header, SlotValue};
use crate::run::executor::plan::is_chooser;

/// Rows, grouped by the active child of a node that has one at most.
pub struct ByChild<'a, 'r> {
    groups: Groups<'a, 'r>,
    children: &'a [NodeId],
    first_code: u32,
}

impl ByChild<'_, '_> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Option<NodeId>, SlotValue, &[u16])> {
        self.groups.iter().map(|(value, rows)| {
            let index = SlotValue(value).code().checked_sub(self.first_code);
            (index.map(|index| self.children[index as usize]), SlotValue(value), rows)
        })
    }
}

impl<'a> Runner<'a> {
    /// Rows on which a node is active, by its active child and by these `flags` of that.
    #[inline]
    pub(super) fn by_child<'r>(&self, id: NodeId, rows: &'r [u16], flags: u32) -> ByChild<'a, 'r> {
        let children = &self.node(id).0.children;
        let layout = &self.node(children[0]).1.layout;
        let groups = self.split_by_slot(rows, layout.slot, flags | !SlotValue::FLAGS);
        ByChild { groups, children, first_code: layout.code }
    }

    #[inline]
    pub(super) fn index_entry(&mut self, id: NodeId, rows: &[u16]) {
        let (node, plan) = self.node(id);
        plan.sets.joined.iter().for_each(|&set| self.join(id, Some(set), rows));
        plan.sets.timers.clone().for_each(|timer| self.start_timer(timer, rows));
        match node.parent {
            None => self.leave(id, Some(self.planned.plan.map(node.map).sets.unentered), rows),
            Some(_) => self.leave(id, plan.sets.member.filter(|_| !node.is_gated()), rows),
        }
    }

    #[inline]
    pub(super) fn index_exit(&mut self, id: NodeId, rows: &[u16]) {
        let (node, plan) = self.node(id);
        plan.sets.left.iter().for_each(|&set| self.leave(id, Some(set), rows));
        if node.parent.is_none() {
            self.join(id, Some(self.planned.plan.map(node.map).sets.unentered), rows);
        }
    }

    /// Indexes the stale rows afresh.
    pub fn refresh_index(&mut self) {
        let (mut stale, states) = (self.pools.rows.take(), self.states);
        self.index.drop_stale(self.planned.plan, &mut stale);
        if stale.len() == self.len as usize {
            states.offsets.reset();
        }
        let rows = self.pools.filter(&stale, |row| states.has_maps(row));
        self.for_each_map(&rows, |this, map, _, rows| this.index_map(map, rows));
        self.index.drop_unused();
        self.scratch.fast_paths |= self.index.take_fast_paths();
    }

    fn index_map(&mut self, map: MapId, rows: &[u16]) {
        let (root, plan, states) =
            (self.planned.program.map(map).root, self.planned.plan.map(map), self.states);
        self.index.topics |= self.node(root).1.topics.all();
        self.index.written.add(self.planned.program.map(map).own_writes);
        self.index.actions.iter_mut().zip(plan.actions).for_each(|(all, own)| *all |= own);
        let mut keys = self.pools.indices.take();
        states.read_all(rows, &mut keys, |state| state.header().only(Header::FLAGS));
        for (key, rows) in self.pools.split_by_keys(rows, &keys).iter() {
            let (is_held, value) = (key & Header::HELD != 0, SlotValue(key & SlotValue::IN_HEADER));
            if key & Header::HAS_NEXT != 0 {
                let size = (key & Header::HAS_EXTRAS == 0).then(|| states.layouts[map.index()].size);
                states.offsets.note_next(states.position, size);
            }
            self.join(root, plan.sets.group.map(|sets| sets[usize::from(is_held)]), rows);
            if value.code() == 0 {
                self.join(root, (!is_held).then_some(plan.sets.unentered), rows);
            } else {
                self.join(
                    root,
                    self.node(root).1.sets.member.filter(|_| !value.has(SlotValue::FROZEN)),
                    rows,
                );
                self.index_node(root, value, rows);
            }
        }
    }

    fn index_node(&mut self, id: NodeId, value: SlotValue, rows: &[u16]) {
        let ((node, plan), is_running) = (self.node(id), !value.has(SlotValue::FROZEN));
        self.index.has_fresh |= value.has(SlotValue::FRESH);
        self.join(id, plan.sets.active, rows);
        if is_running {
            self.index_running(id, value.status(), rows);
        }
        match node.rule {
            None => {}
            Some(Rule::Parallel) => {
                for &child in &node.children {
                    let (definition, plan) = self.node(child);
                    for (value, rows) in self.split_by_slot(rows, plan.layout.slot, u32::MAX).iter() {
                        let is_active = SlotValue(value).code() != 0;
                        self.join(
                            child,
                            plan.sets.member.filter(|_| is_running && (definition.is_gated() || !is_active)),
                            rows,
                        );
                        if is_active {
                            self.index_node(child, SlotValue(value), rows);
                        }
                    }
                }
            }
            Some(_) => {
                for (child, value, rows) in self.by_child(id, rows, SlotValue::FLAGS).iter() {
                    match child {
                        Some(child) => self.index_node(child, value, rows),
                        None => self.join(id, plan.sets.choosing.filter(|_| is_running), rows),
                    }
                }
            }
        }
    }

    fn index_running(&mut self, id: NodeId, status: Status, rows: &[u16]) {
        let ((node, plan), states, planned) = (self.node(id), self.states, self.planned);
        self.join(id, plan.sets.running, rows);
        self.join(id, plan.sets.choosing.filter(|_| is_chooser(node)), rows);
        self.join(id, plan.sets.urgent, rows);
        self.join(id, plan.sets.repeating.filter(|_| status == Status::Done), rows);
        for site in node.waits.iter().map(|&site| planned.plan.site(site)) {
            let is_waiting =
                |row| site.status.is_some_and(|at| states.get(row).call_status(at) == Status::Running);
            self.join(id, site.waiting, &self.pools.filter(rows, is_waiting));
        }
        // The next look at these sorts them out.
        for timer in plan.sets.timers.clone().map(|timer| &planned.plan.timers[timer as usize]) {
            self.index.insert_timed(planned.plan, self.attachment(id), timer.sets[0], rows, 0);
        }
        if plan.can_finish && status == Status::Running {
            let finished = self.pools.filter(rows, |row| completion(planned, states.get(row), id).is_some());
            self.join(id, plan.sets.finishing, &finished);
        }
    }
}
