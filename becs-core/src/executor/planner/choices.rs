//! The last part of `decide`: who belongs in a `parallel`, what repeats, and what `reflexes` and `utility` pick.

use super::{Asking, Planner};
use crate::behavior::{Cause, Status};
use crate::engine::Bar;
use crate::executor::config::Staged;
use crate::executor::step::{Aim, Cursor, Entrant, Field, Incumbent, Question, Reading, Stimulus};
use crate::executor::step::{FIRST_ENTRANT, INCUMBENT, NOBODY};
use crate::ids::NodeId;
use crate::map::Rule;

/// The active child of a node that is about to choose.
#[derive(Clone, Copy)]
struct Current {
    node: NodeId,
    /// It is done and repeats, so it must be entered again to go on.
    spent: bool,
    /// It may be chosen again.
    eligible: bool,
}

impl Planner<'_> {
    /// Visits nodes from the outside in, until a visit enters or exits something.
    pub(super) fn choose(&mut self, after: Option<Cursor>) -> Asking {
        let program = self.program;
        for id in self.roots().into_iter().flat_map(|root| program.subtree(root)) {
            let is_in_reach = self.node(id).parent.is_none_or(|parent| self.is_active(parent));
            if !is_in_reach || self.node(id).is_history_node || self.is_frozen(id) {
                continue;
            }
            let visits = [Self::review_membership, Self::repeat, Self::choose_child];
            for (part, visit) in (0..).zip(visits) {
                let cursor = Some([self.map_position(id) as u32, id.0, part, 0]);
                if cursor > after {
                    self.cause = Cause::Choice;
                    visit(self, id)?;
                }
                if self.fired.is_some() {
                    self.rest = Some(Stimulus::Choose(cursor));
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Keeps a root or a child of `parallel` active for as long as it qualifies.
    fn review_membership(&mut self, id: NodeId) -> Asking {
        let (node, is_active) = (self.node(id), self.is_active(id));
        let parent = node.parent.map(|parent| self.node(parent));
        let is_member = parent.map_or(is_active, |parent| parent.rule == Some(Rule::Parallel));
        if !is_member
            || (is_active && !node.is_gated())
            || !self.is_turn(parent.map_or(1, |parent| parent.every))?
        {
            return Ok(());
        }
        if is_active {
            if self.qualifies(id)? {
                return Ok(());
            }
            self.exit(id);
        }
        if !is_active || node.holds_target() {
            self.try_enter(id)?;
        }
        Ok(())
    }

    fn repeat(&mut self, id: NodeId) -> Asking {
        let parent_rule = self.node(id).parent.and_then(|parent| self.node(parent).rule);
        if self.is_active(id)
            && !matches!(parent_rule, Some(Rule::Reflexes | Rule::Utility))
            && self.is_spent(id)?
        {
            self.cause = Cause::Repeat;
            self.restart(id)?;
        }
        Ok(())
    }

    fn is_turn(&mut self, every: u32) -> Asking<bool> {
        Ok(every == 1 || self.ask(Question::Turn(every))?)
    }

    fn has_stayed(&mut self, id: NodeId, ticks: u32) -> Asking<bool> {
        // A paused clock reads differently; it stopped when the pause began.
        let reading =
            if self.is_frozen(id) { Reading::StoppedAtLeast(ticks) } else { Reading::AtLeast(ticks) };
        self.ask(Question::Clock(self.slots(id).entered, reading))
    }

    fn is_spent(&mut self, id: NodeId) -> Asking<bool> {
        let active = self.state.active[&id];
        Ok(self.node(id).repeat
            && active.status == Status::Done
            && active.pauses == 0
            && self.has_stayed(id, 1)?)
    }

    fn choose_child(&mut self, id: NodeId) -> Asking {
        if !self.is_active(id) {
            return Ok(());
        }
        let child = self.active_child(id);
        let rule = match self.node(id).rule {
            Some(rule @ (Rule::Reflexes | Rule::Utility)) => rule,
            // Its state was switched off.
            Some(Rule::States) if child.is_none() => return self.enter_children(id, &[], &Staged::new()),
            _ => return Ok(()),
        };
        let current = child.map(|child| self.current(child)).transpose()?;
        let is_urgent =
            self.state.active[&id].fresh || current.is_some_and(|current| current.spent || !current.eligible);
        if !is_urgent && !self.is_turn(self.node(id).every)? {
            self.bar(id, Bar::NotItsTurn);
            return Ok(());
        }
        self.state.active.entry(id).and_modify(|active| active.fresh = false);
        if let Some(child) = child
            && self.is_holding(child)?
        {
            self.bar(child, Bar::Holding);
            return Ok(());
        }
        if rule == Rule::Reflexes { self.first_reflex(id, current) } else { self.best_option(id, current) }
    }

    fn current(&mut self, node: NodeId) -> Asking<Current> {
        let spent = self.is_spent(node)?;
        let has_failed = self.state.active[&node].status == Status::Failed;
        Ok(Current { node, spent, eligible: !(has_failed || (spent && self.node(node).cooldown > 0)) })
    }

    fn is_holding(&mut self, id: NodeId) -> Asking<bool> {
        let (node, status) = (self.node(id), self.state.active[&id].status);
        Ok((status == Status::Running && !node.interruptible)
            || (status != Status::Failed && node.hold_for > 0 && !self.has_stayed(id, node.hold_for)?))
    }

    fn bar_ineligible(&mut self, id: NodeId) {
        let has_failed = self.state.active[&id].status == Status::Failed;
        self.bar(id, if has_failed { Bar::SittingOut } else { Bar::CoolingDown });
    }

    fn keep(&mut self, current: Current) -> Asking {
        self.cause = Cause::Repeat;
        if current.spent { self.restart(current.node) } else { Ok(()) }
    }

    fn first_reflex(&mut self, id: NodeId, current: Option<Current>) -> Asking {
        for &child in &self.node(id).children {
            let node = self.node(child);
            match current.filter(|current| current.node == child) {
                Some(current) if !current.eligible => {
                    self.bar_ineligible(child);
                    continue;
                }
                Some(current) if self.qualifies(child)? => return self.keep(current),
                Some(_) if node.cooldown > 0 || !node.holds_target() => continue,
                None if node.cooldown > 0
                    && !self
                        .ask(Question::Clock(self.slots(child).rest, Reading::AtLeast(node.cooldown)))? =>
                {
                    self.bar(child, Bar::CoolingDown);
                    continue;
                }
                _ => {}
            }
            let mut staged = Staged::new();
            if self.admits(child, &mut staged)? {
                self.exit_children(id);
                return self.enter(child, &[], &staged);
            }
        }
        self.exit_children(id);
        Ok(())
    }

    fn best_option(&mut self, id: NodeId, current: Option<Current>) -> Asking {
        let mut entrants = Vec::new();
        for &child in &self.node(id).children {
            match current.filter(|current| current.node == child) {
                Some(current) if !current.eligible => self.bar_ineligible(child),
                _ if self.is_off(child) => {}
                current => entrants.push(self.entrant(child, current, self.node(id).inertia)),
            }
        }
        let (nodes, register) =
            (Vec::from_iter(entrants.iter().map(|entrant| entrant.node)), self.register());
        match (self.pick(Question::Best { entrants, register })?, current) {
            (INCUMBENT, Some(current)) => self.keep(current),
            (NOBODY | INCUMBENT, _) => {
                self.exit_children(id);
                Ok(())
            }
            (answer, _) => {
                let winner = nodes[(answer - FIRST_ENTRANT) as usize];
                self.exit_children(id);
                self.enter(winner, &[], &vec![(winner, Aim::Staged(register))])
            }
        }
    }

    fn entrant(&self, id: NodeId, current: Option<Current>, inertia: f32) -> Entrant {
        let (node, slots, unstaged) = (self.node(id), self.slots(id), &Staged::new());
        let field = match self.search(id, unstaged) {
            Some(search) if node.each => Field::IfAny(search),
            Some(search) => Field::Candidates(search),
            None => {
                Field::Alone(node.when.as_ref().map(|test| self.check(test)), self.aim(Some(id), unstaged))
            }
        };
        let incumbent = current.map(|current| Incumbent {
            slot: node.holds_target().then_some(slots.target),
            inertia: if current.spent { 1.0 } else { inertia },
            exclusive: node.cooldown > 0,
        });
        Entrant { node: id, field, rest: slots.rest, incumbent }
    }
}
