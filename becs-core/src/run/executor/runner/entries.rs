//! Entering nodes.

use std::ops::Range;

use hecs::Entity;

use super::Runner;
use super::calls::Targets;
use super::rows::Rows;
use super::search::Search;
use crate::base::ids::NodeId;
use crate::behavior::call::Status;
use crate::load::Watched;
use crate::model::map::{History, Rule};
use crate::run::engine::{Bar, TraceEvent};
use crate::run::executor::map_state::{ExtraKind, SlotValue};
use crate::run::executor::plan::{Goal, is_chooser, is_done_on_entry};

/// The targets that have been found for nodes about to be entered: a stack.
#[derive(Default)]
pub struct FoundTargets {
    /// Each with its place in `targets`.
    nodes: Vec<(NodeId, Range<usize>)>,
    targets: Vec<(u16, Option<Entity>)>,
}

/// Those that belong to one entry.
#[derive(Clone, Copy, Default)]
pub struct EntryTargets {
    start: usize,
    end: usize,
}

impl FoundTargets {
    /// None yet, for an entry that is about to look.
    #[inline]
    pub fn open(&self) -> EntryTargets {
        EntryTargets { start: self.nodes.len(), end: self.nodes.len() }
    }

    pub fn add(
        &mut self,
        found: &mut EntryTargets,
        id: NodeId,
        rows: &[u16],
        targets: impl IntoIterator<Item = Option<Entity>>,
    ) {
        debug_assert_eq!(found.end, self.nodes.len(), "only the top of the stack grows");
        let start = self.targets.len();
        self.targets.extend(rows.iter().copied().zip(targets));
        self.nodes.push((id, start..self.targets.len()));
        found.end += 1;
    }

    /// Forgets an entry's, and those of any later one.
    #[inline]
    pub fn close(&mut self, found: EntryTargets) {
        if let Some((_, first)) = self.nodes.get(found.start) {
            self.targets.truncate(first.start);
            self.nodes.truncate(found.start);
        }
    }
}

impl<'a> Runner<'a> {
    /// The targets that were found for a node, if any were. They are good until the next are asked for.
    pub(super) fn stage(&mut self, id: NodeId, found: EntryTargets) -> Option<Targets<'static>> {
        let FoundTargets { nodes, targets } = &self.scratch.found;
        let (_, place) = nodes[found.start..found.end].iter().find(|(node, _)| *node == id)?;
        targets[place.clone()]
            .iter()
            .for_each(|&(row, target)| self.scratch.staged[usize::from(row)] = target);
        Some(Targets::Staged)
    }

    /// The target that a node would inherit.
    fn inherited(&mut self, id: NodeId, found: EntryTargets) -> Targets<'static> {
        let parent = self.node(id).0.parent;
        let scope = parent.and_then(|parent| self.node(parent).0.scope);
        scope.and_then(|scope| self.stage(scope, found)).unwrap_or_else(|| self.target_of(parent))
    }

    /// The rows on which a node is switched off.
    #[inline]
    pub(super) fn switched_off(&self, id: NodeId, rows: &[u16]) -> Option<Rows<'a>> {
        let states = self.states;
        let is_off = |row| states.get(row).count(states.layouts, id, ExtraKind::SwitchedOff) > 0;
        self.shared.has_extras.then(|| self.pools.filter(rows, is_off)).filter(|off| !off.is_empty())
    }

    /// Keeps the rows on which a node can be entered. Its targets are added to `found`.
    #[inline]
    pub(super) fn admit(&mut self, id: NodeId, rows: &mut Rows<'a>, found: &mut EntryTargets) {
        if let Some(off) = self.switched_off(id, rows) {
            self.note(id, &off, || TraceEvent::Barred(Bar::SwitchedOff));
            *rows = self.pools.without(rows, &off);
        }
        let (node, _) = self.node(id);
        if rows.is_empty() || !node.is_gated() {
            return;
        }
        let outer = self.inherited(id, *found);
        if let Some(search) = self.search(id) {
            let targets = self.first_passing(Search { outer, ..search }, rows);
            if !node.each {
                self.scratch.found.add(found, id, rows, targets.iter().copied());
            }
            let mut targets = targets.iter();
            *rows = self.pools.filter(rows, |_| targets.next().is_some_and(Option::is_some));
        } else if let Some(test) = &node.when {
            *rows = self.passing(test, rows, outer);
        }
    }

    /// Enters a node where it can be, and returns the other rows.
    pub(super) fn try_enter(&mut self, id: NodeId, rows: &[u16]) -> Rows<'a> {
        let (mut admitted, mut found) = (self.pools.rows.copied(rows), self.scratch.found.open());
        self.admit(id, &mut admitted, &mut found);
        self.enter(id, &admitted, &[], found);
        self.scratch.found.close(found);
        self.pools.without(rows, &admitted)
    }

    /// Exits an active node and enters it again, with the same target.
    pub(super) fn restart(&mut self, id: NodeId, rows: &[u16]) {
        let mut found = self.scratch.found.open();
        if self.node(id).0.holds_target() {
            let mut targets = self.pools.targets.take();
            self.list_targets(self.target_of(Some(id)), rows, &mut targets);
            self.scratch.found.add(&mut found, id, rows, targets.iter().copied());
        }
        self.exit(id, rows, id);
        self.enter(id, rows, &[], found);
        self.scratch.found.close(found);
    }

    /// Enters a node, and below it the way to those `goals` that lie there.
    pub(super) fn enter(&mut self, id: NodeId, rows: &[u16], goals: &[Goal], found: EntryTargets) {
        if rows.is_empty() {
            return;
        }
        let ((node, plan), states) = (self.node(id), self.states);
        if node.holds_target() {
            self.set_targets(id, rows, found);
        }
        self.begin(id, rows, TraceEvent::Entered);
        let value =
            SlotValue::running(plan).with(SlotValue::FRESH, node.every.may_exceed(1) && is_chooser(node));
        rows.iter().for_each(|&row| states.get(row).set_slot(plan.layout.slot, value));
        if plan.is_timed {
            let now = self.shared.now();
            rows.iter().for_each(|&row| states.get(row).write(plan.layout.entered, now));
        }
        for (offset, fresh) in
            node.memories.iter().filter_map(|&site| self.planned.plan.site(site).memory.as_ref())
        {
            for state in rows.iter().map(|&row| states.get(row)) {
                // SAFETY: the layout keeps these bytes for the call's memory while its node is active.
                #[allow(unsafe_code)]
                unsafe {
                    fresh.copy_to(0, state.bytes, state.at + *offset as usize)
                };
            }
        }
        self.index_entry(id, rows);

        self.call_all(id, &node.enter.steps, rows, Status::Running);
        if plan.has_words {
            self.start_words(id, rows);
        }
        if is_done_on_entry(node) {
            self.may_finish(id, rows);
        }
        if let Some(parent) = node.parent.filter(|_| node.is_final) {
            self.may_finish(parent, rows);
        }
        self.enter_children(id, rows, goals, found);
    }

    /// A node that was not admitted first is entered whether or not it finds a target.
    fn set_targets(&mut self, id: NodeId, rows: &[u16], found: EntryTargets) {
        let mut targets = self.pools.targets.take();
        match (self.stage(id, found), self.search(id)) {
            (None, Some(search)) => targets = self.first_passing(search, rows),
            (staged, _) => self.list_targets(staged.unwrap_or(Targets::None), rows, &mut targets),
        }
        let (states, at) = (self.states, self.node(id).1.layout.target);
        rows.iter().zip(targets.iter()).for_each(|(&row, &target)| states.get(row).write(at, target));
        self.index.targets.forget(Some((states.position, at)), rows);
    }

    /// Brings what a handler last saw up to date, and returns the rows on which it was not.
    pub(super) fn look_for_change(&mut self, watched: &Watched, at: u32, rows: &[u16]) -> Rows<'a> {
        let (mut hashes, states) = (self.pools.hashes.take(), self.states);
        self.shared.env.fingerprints(watched, self.first, rows, &mut hashes);
        let mut hashes = hashes.iter().copied();
        self.pools.filter(rows, |row| {
            let (state, hash) = (states.get(row), hashes.next().unwrap_or_default());
            let has_changed = state.read::<u64>(at) != hash;
            state.write(at, hash);
            has_changed
        })
    }

    /// Goes on to the goals below an active node; without any, to its history, or else its `initial`.
    #[inline]
    pub(super) fn enter_children(&mut self, id: NodeId, rows: &[u16], goals: &[Goal], found: EntryTargets) {
        let ((node, plan), program) = (self.node(id), self.planned.program);
        if node.rule.is_none() {
            return;
        }
        if goals
            .iter()
            .any(|&goal| matches!(goal, Goal::Node(goal) if goal != id && program.contains(id, goal)))
        {
            return self.enter_towards(id, rows, goals, found);
        }
        if node.history.is_none() && !is_remembered(goals) {
            self.start_at_initial(id, rows);
            return self.enter_towards(id, rows, &plan.initial, found);
        }
        let (led, others) =
            self.pools.partition(rows, |row| self.first_on_the_way(id, 0, row, goals).is_some());
        self.enter_towards(id, &led, goals, found);
        self.resume(id, id, &others, &[], found);
    }

    /// Enters below a node, towards `goals` and towards what `history`, which is it or its history node, stands for.
    fn resume(&mut self, id: NodeId, history: NodeId, rows: &[u16], goals: &[Goal], found: EntryTargets) {
        let (planned, states, (node, plan)) = (self.planned, self.states, self.node(history));
        let end = self.node(id).0.end;
        let has_places = |row| states.get(row).first_place(planned, id, NodeId(id.0 + 1), end).is_some();
        let (resumed, fresh) = self.pools.partition(rows, |row| node.history.is_some() && has_places(row));
        self.start_at_initial(history, &fresh);
        let remembered = node.history.map(|depth| Goal::Remembered(id, depth));
        for (rows, more) in [(resumed, remembered.as_slice()), (fresh, &plan.initial)] {
            self.enter_towards(id, &rows, &self.pools.goals.filled(goals.iter().chain(more).copied()), found);
        }
    }

    #[inline]
    fn start_at_initial(&mut self, id: NodeId, rows: &[u16]) {
        let steps = &self.node(id).0.on_initial.steps;
        if !steps.is_empty() && !rows.is_empty() {
            self.unsettle(rows, |was_unsettled| (!was_unsettled).then_some(id));
            self.call_all(id, steps, rows, Status::Running);
        }
    }

    fn enter_towards(&mut self, id: NodeId, rows: &[u16], goals: &[Goal], found: EntryTargets) {
        if rows.is_empty() {
            return;
        }
        let (node, _) = self.node(id);
        let history_node = |(index, &goal): (usize, &Goal)| match goal {
            Goal::Node(goal) if self.node(goal).0.is_history_node && self.node(goal).0.parent == Some(id) => {
                Some((index, goal))
            }
            _ => None,
        };
        if node.remembers.is_some()
            && let Some((index, history)) = goals.iter().enumerate().find_map(history_node)
        {
            let mut others = self.pools.goals.copied(goals);
            others.remove(index);
            return self.resume(id, history, rows, &others, found);
        }
        if node.rule != Some(Rule::Parallel) {
            return self.enter_first_on_the_way(id, 0..node.children.len(), rows, goals, found);
        }
        (0..node.children.len())
            .for_each(|index| self.enter_first_on_the_way(id, index..index + 1, rows, goals, found));
    }

    /// The position of the first child, from `from` on, that leads to one of a row's goals.
    #[inline]
    fn first_on_the_way(&self, id: NodeId, from: usize, row: u16, goals: &[Goal]) -> Option<usize> {
        let (node, _) = self.node(id);
        let below = node.children[from]..node.end;
        let places = goals.iter().filter_map(|&goal| match goal {
            Goal::Node(goal) => below.contains(&goal).then_some(goal),
            Goal::Remembered(owner, History::Shallow) if owner != id => None,
            Goal::Remembered(owner, _) => {
                self.states.get(row).first_place(self.planned, owner, below.start, below.end)
            }
        });
        self.planned.child_towards(id, places.min()?)
    }

    /// Enters, of the children that make one region, the first that leads to a goal; or else what the rule says.
    #[inline]
    fn enter_first_on_the_way(
        &mut self,
        id: NodeId,
        region: Range<usize>,
        rows: &[u16],
        goals: &[Goal],
        found: EntryTargets,
    ) {
        let choice = |this: &Self, row| {
            this.first_on_the_way(id, region.start, row, goals).filter(|at| region.contains(at))
        };
        if !is_remembered(goals) {
            return self.enter_child(id, choice(self, rows[0]), region.start, rows, goals, found);
        }
        for (key, rows) in
            self.pools.split(rows, |row| choice(self, row).map_or(0, |index| index as u32 + 1)).iter()
        {
            self.enter_child(id, (key as usize).checked_sub(1), region.start, rows, goals, found);
        }
    }

    fn enter_child(
        &mut self,
        id: NodeId,
        on_the_way: Option<usize>,
        first: usize,
        rows: &[u16],
        goals: &[Goal],
        found: EntryTargets,
    ) {
        let (node, _) = self.node(id);
        let child = node.children[on_the_way.unwrap_or(first)];
        match (on_the_way, node.rule) {
            (Some(_), _) => match self.switched_off(child, rows) {
                None => self.enter(child, rows, goals, found),
                Some(off) => {
                    self.note(child, &off, || TraceEvent::Barred(Bar::SwitchedOff));
                    self.left_out(child, &off);
                    self.enter(child, &self.pools.without(rows, &off), goals, found);
                }
            },
            (None, Some(Rule::Parallel)) => {
                let refused = self.try_enter(child, rows);
                self.left_out(child, &refused);
            }
            (None, Some(Rule::Sequence | Rule::Fallback)) => self.enter_step(id, 0, rows),
            (None, Some(Rule::Random)) => self.draw_child(id, rows),
            (None, _) => self.left_out(child, rows),
        }
    }

    /// Enters the child at `index` of a `sequence`, or the first from there that a `fallback` can.
    pub(super) fn enter_step(&mut self, id: NodeId, index: usize, rows: &[u16]) {
        let (node, _) = self.node(id);
        let tries = if node.rule == Some(Rule::Sequence) { 1 } else { usize::MAX };
        let mut refused = None;
        for &child in node.children[index..].iter().take(tries) {
            let rows = refused.as_deref().map_or(rows, Vec::as_slice);
            if rows.is_empty() {
                return;
            }
            refused = Some(self.try_enter(child, rows));
        }
        self.may_finish(id, refused.as_deref().map_or(rows, Vec::as_slice));
    }

    /// A child is not active, and no sibling has taken its place, so its parent's rule has something to do.
    pub(super) fn left_out(&mut self, id: NodeId, rows: &[u16]) {
        let Some(parent) = self.node(id).0.parent else { return };
        match self.node(parent).0.rule {
            Some(Rule::Parallel) => self.join(id, self.node(id).1.sets.member, rows),
            Some(Rule::States) => self.join(parent, self.node(parent).1.sets.choosing, rows),
            Some(Rule::Sequence | Rule::Fallback | Rule::Random) => self.may_finish(parent, rows),
            _ => {}
        }
    }
}

/// Whether the goals differ from row to row.
#[inline]
fn is_remembered(goals: &[Goal]) -> bool {
    goals.iter().any(|goal| matches!(goal, Goal::Remembered(..)))
}
