//! Pausing, restarting and switching nodes from outside.
//!
//! These are rare, so they keep to a simple way: the map is thawed, changed as if nothing were paused, frozen again
//! where it should be, and indexed afresh.

use super::Runner;
use crate::base::ids::{MapId, NodeId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{Cause, Control};
use crate::model::map::Rule;
use crate::run::executor::map_state::{Extra, ExtraKind, Header, MapState, SlotValue};
use crate::run::executor::plan::{Pass, PlannedProgram, SetKind};

impl Runner<'_> {
    /// Pauses and resumes maps with their groups.
    pub(super) fn follow_groups(&mut self) {
        let stimuli = self.shared.stimuli;
        let passes =
            if stimuli.paused_groups.is_empty() { Pass::RELEASE } else { Pass::RELEASE | Pass::HOLD };
        self.sweep(passes, |this, set, definition| {
            let (root, planned) = (definition.node, this.planned);
            let is_held = stimuli.pauses(planned.program, this.node(root).0.map);
            if is_held != (definition.kind == SetKind::Held) {
                for &row in this.members(root, set).iter() {
                    let state = this.states.get(row);
                    state.set_flag(Header::HELD, is_held);
                    freeze(planned, state, root, this.shared.now(), Some(is_held));
                    this.index.stale.insert(row);
                }
            }
        });
    }

    pub(super) fn control(&mut self, control: Control, name: Symbol, rows: &[u16]) {
        self.for_each_map(rows, |this, map, _, rows| {
            let named = this.planned.named(map, name);
            if !named.is_empty() {
                this.while_thawed(map, rows, |this| {
                    named.iter().for_each(|&(_, id)| this.control_node(control, id, rows))
                });
            }
        });
    }

    fn control_node(&mut self, control: Control, id: NodeId, rows: &[u16]) {
        let ((node, plan), states) = (self.node(id), self.states);
        let active = self.pools.filter(rows, |row| states.get(row).is_active(plan));
        let count = |rows: &[u16], kind, change: fn(u32, u32) -> u32| {
            let counted = |extra: Extra| {
                if (extra.node, extra.kind) == (id, kind) { change(extra.value, 1) } else { extra.value }
            };
            rows.iter().for_each(|&row| states.get(row).change_extras(states.layouts, counted));
        };
        match control {
            Control::Pause => count(&active, ExtraKind::Pauses, u32::saturating_add),
            Control::Resume => count(&active, ExtraKind::Pauses, u32::saturating_sub),
            Control::SwitchOn => count(rows, ExtraKind::SwitchedOff, u32::saturating_sub),
            Control::Restart => {
                self.cause = Cause::Restarted;
                self.restart(id, &active);
            }
            Control::SwitchOff => {
                count(rows, ExtraKind::SwitchedOff, u32::saturating_add);
                self.cause = Cause::SwitchedOff;
                self.exit(id, &active, id);
                // Indexing the rows afresh finds whatever else the parent has to do.
                if node.parent.is_some_and(|parent| self.node(parent).0.rule == Some(Rule::Fallback)) {
                    self.enter_after(id, &active);
                }
            }
        }
    }

    /// Does something to the present map with all its clocks running.
    pub(super) fn while_thawed(&mut self, map: MapId, rows: &[u16], work: impl FnOnce(&mut Self)) {
        let (planned, states, now) = (self.planned, self.states, self.shared.now());
        let root = planned.program.map(map).root;
        let special =
            self.pools.filter(rows, |row| states.get(row).header().has(Header::HELD | Header::HAS_EXTRAS));
        special.iter().for_each(|&row| freeze(planned, states.get(row), root, now, None));
        work(self);
        for &row in special.iter() {
            let state = states.get(row);
            freeze(planned, state, root, now, Some(state.header().has(Header::HELD)));
            self.index.stale.insert(row);
        }
    }

    /// Thaws a subtree that is about to exit.
    #[inline]
    pub(super) fn forget_pauses(&mut self, id: NodeId, rows: &[u16]) {
        if !self.shared.has_extras {
            return;
        }
        let (planned, states) = (self.planned, self.states);
        for state in
            rows.iter().map(|&row| states.get(row)).filter(|state| state.header().has(Header::HAS_EXTRAS))
        {
            freeze(planned, state, id, self.shared.now(), None);
            state.change_extras(states.layouts, |Extra { node, kind, value }| {
                if kind == ExtraKind::Pauses && planned.program.contains(id, node) { 0 } else { value }
            });
        }
    }
}

/// Stops and starts a subtree's clocks to match its pauses, given whether it is paused from above. With `None`, all
/// run.
fn freeze(planned: PlannedProgram<'_>, state: MapState<'_>, id: NodeId, now: u64, above: Option<bool>) {
    let (node, plan) = planned.node(id);
    let Some(value) = state.active(plan) else { return };
    let is_frozen = above.map(|above| above || state.count(&planned.plan.layouts, id, ExtraKind::Pauses) > 0);
    if value.has(SlotValue::FROZEN) != (is_frozen == Some(true)) {
        state.set_slot(plan.layout.slot, value.with(SlotValue::FROZEN, is_frozen == Some(true)));
        // A child's rest stops with its parent.
        let children = node.children.iter().map(|&child| planned.plan.node(child));
        let rests = children.filter(|child| child.rests).map(|child| child.layout.rest);
        for clock in rests.chain(plan.is_timed.then_some(plan.layout.entered)) {
            state.write(clock, now - state.read::<u64>(clock));
        }
    }
    state.active_children(planned, id).for_each(|child| freeze(planned, state, child, now, is_frozen));
}
