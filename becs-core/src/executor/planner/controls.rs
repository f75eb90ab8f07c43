//! Pausing, restarting and switching nodes from outside.

use super::{Asking, Planner};
use crate::behavior::{Cause, Control};
use crate::executor::config::State;
use crate::ids::{MapId, NodeId};
use crate::map::Rule;
use crate::symbol::Symbol;

impl Planner<'_> {
    pub(super) fn hold(&mut self, map: MapId, held: bool) {
        self.refreeze(|state| {
            state.maps.iter_mut().filter(|added| added.map == map).for_each(|added| added.held = held)
        });
    }

    pub(super) fn control(&mut self, control: Control, alias: Symbol) -> Asking {
        let program = self.program;
        let nodes = self.roots().into_iter().flat_map(|root| program.subtree(root));
        for id in
            nodes.filter(|&id| program.node(id).aliases.contains(&alias) && !program.node(id).is_history_node)
        {
            match control {
                Control::Pause => self.count_pauses(id, |pauses| pauses.saturating_add(1)),
                Control::Resume => self.count_pauses(id, |pauses| pauses.saturating_sub(1)),
                Control::Restart if self.is_active(id) => {
                    self.cause = Cause::Restarted;
                    self.restart(id)?;
                }
                Control::Restart => {}
                Control::SwitchOff => self.switch_off(id)?,
                Control::SwitchOn => {
                    if let Some(count @ 2..) = self.state.off.remove(&id) {
                        self.state.off.insert(id, count - 1);
                    }
                }
            }
        }
        Ok(())
    }

    fn switch_off(&mut self, id: NodeId) -> Asking {
        let count = self.state.off.entry(id).or_default();
        *count = count.saturating_add(1);
        let falls_back =
            self.node(id).parent.is_some_and(|parent| self.node(parent).rule == Some(Rule::Fallback));
        let has_successor = falls_back && self.is_active(id);
        self.cause = Cause::SwitchedOff;
        self.exit(id);
        if has_successor { self.enter_after(id) } else { Ok(()) }
    }

    fn count_pauses(&mut self, id: NodeId, change: fn(u32) -> u32) {
        self.refreeze(|state| {
            _ = state.active.entry(id).and_modify(|active| active.pauses = change(active.pauses))
        });
    }

    /// Changes what is paused, and stops or starts the clocks to match.
    fn refreeze(&mut self, change: impl FnOnce(&mut State)) {
        let before: Vec<_> = self.active().into_iter().map(|id| (id, self.is_frozen(id))).collect();
        change(&mut self.state);
        for (id, was_frozen) in before {
            if self.is_frozen(id) != was_frozen {
                self.flip_clocks(id);
            }
        }
    }
}
