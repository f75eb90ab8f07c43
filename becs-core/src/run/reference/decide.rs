//! The order of `decide`.

use std::collections::BTreeMap;

use hecs::Entity;

use super::calls::Interpreter;
use crate::base::ids::NodeId;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Cause, Control, Envelope, Recipient};
use crate::load::{Amount, HandlerDef, On};
use crate::model::input::Edge;
use crate::model::map::Rule;
use crate::run::engine::Stimuli;

/// The positions of the tick's events, by who gets them.
#[derive(Default)]
pub struct EventsByRecipient {
    own: BTreeMap<Entity, Vec<usize>>,
    everyone: Vec<usize>,
}

impl EventsByRecipient {
    pub fn new(stimuli: &Stimuli<'_>) -> Self {
        let mut inboxes = Self::default();
        for (position, event) in stimuli.events.iter().enumerate() {
            match event.to {
                Recipient::Entity(entity) => inboxes.own.entry(entity).or_default().push(position),
                Recipient::Everyone => inboxes.everyone.push(position),
                Recipient::Myself | Recipient::Host => {}
            }
        }
        inboxes
    }

    fn of(&self, entity: Entity) -> Vec<usize> {
        let mut positions: Vec<_> =
            self.own.get(&entity).into_iter().flatten().chain(&self.everyone).copied().collect();
        positions.sort_unstable();
        positions
    }
}

impl Interpreter<'_> {
    pub fn decide(&mut self, stimuli: &Stimuli<'_>, inboxes: &EventsByRecipient) {
        self.cause = Cause::Added;
        for root in self.roots() {
            if !self.is_active(root) && !self.is_frozen(root) {
                self.try_enter(root);
            }
        }
        for added in &mut self.state.maps {
            added.held = stimuli.pauses(self.program, added.map);
        }
        for &(entity, control, name) in stimuli.controls {
            if entity == self.entity {
                let earlier = self.culprit.take();
                self.control(control, name);
                self.culprit = self.culprit.or(earlier);
            }
        }
        self.settle();

        self.fire_each(Cause::Timer, Self::is_timer_due);
        self.fire_each(Cause::Changed, Self::has_changed);
        self.offer_input();
        for position in inboxes.of(self.entity) {
            self.react(|this| this.offer_event(stimuli.events[position], position as u32 + 1));
        }
        self.fire_each(Cause::Condition, |_, _, _, handler| handler.is_poll());
        self.make_choices();
    }

    /// Runs `stimulus`, and if anything came of it, whatever that sets off.
    pub fn react(&mut self, stimulus: impl FnOnce(&mut Self)) {
        self.culprit = None;
        stimulus(self);
        if self.culprit.is_some() {
            self.settle();
        }
    }

    /// Takes self-caused steps until there is none left, or until it must be a loop.
    fn settle(&mut self) {
        let mut culprit = self.culprit;
        for _ in 0..=self.env.setup.limits.steps_per_stimulus {
            self.culprit = None;

            if !(self.offer(Cause::Condition, HandlerDef::is_guard) || self.offer_raised() || self.complete())
            {
                return;
            }
            culprit = self.culprit.or(culprit);
        }
        self.raised.clear();
        self.caller.loops.extend(culprit.map(|node| (node, 1)));
    }

    fn offer_raised(&mut self) -> bool {
        let Some(event) = self.raised.pop_front() else { return false };
        self.step.count += 1;
        self.offer_event(event, 0);
        true
    }

    fn offer_event(&mut self, event: Envelope, position: u32) {
        if !self.state.maps.is_empty() {
            self.caller.note_arrival(self.env, self.row, &event, self.is_deaf);
        }
        if self.is_deaf {
            return;
        }
        (self.event, self.step.event) = (Some(event), position);
        self.offer(Cause::Event(event.name), |handler| handler.on.hears(event.name));
        (self.event, self.step.event) = (None, 0);
    }

    fn offer_input(&mut self) {
        for action in self.program.scene_names.actions.iter() {
            for edge in [Edge::Started, Edge::Held, Edge::Ended, Edge::Changed] {
                if self.with_controller(|controller| controller.edges(edge) >> action.index() & 1 == 1)
                    == Some(true)
                {
                    let listens = |handler: &HandlerDef| matches!(handler.on, On::Input(a, e) if a == action && e == edge);
                    self.react(|this| _ = this.offer(Cause::Input(action, edge), listens));
                }
            }
        }
    }

    /// Fires every handler that is due by itself, children's before their parents'.
    fn fire_each(&mut self, cause: Cause, is_due: fn(&mut Self, NodeId, usize, &HandlerDef) -> bool) {
        for id in self.all_nodes_inside_out() {
            for (index, handler) in self.node(id).handlers.iter().enumerate() {
                self.react(|this| {
                    this.cause = cause;
                    if this.is_running(id) && is_due(this, id, index, handler) {
                        let transition = this.enable(id, handler);
                        this.take(Vec::from_iter(transition));
                    }
                });
            }
        }
    }

    fn is_timer_due(&mut self, id: NodeId, index: usize, handler: &HandlerDef) -> bool {
        let age = self.activation(id).age;
        match handler.on {
            On::Timer { ticks: Amount::Fixed(ticks), repeat: true } => {
                age > 0 && age.is_multiple_of(ticks.into())
            }
            On::Timer { ticks: Amount::Fixed(ticks), repeat: false } => age == u64::from(ticks),
            On::Timer { ticks: Amount::Computed(site), repeat } if age > 0 => {
                let due = self.activation(id).words[&index];
                if due == 0 || (due == age && repeat) {
                    let next = self.env.due_at(age, self.score(site, self.target_of(Some(id))));
                    self.activation(id).words.insert(index, next);
                }
                due == age
            }
            _ => false,
        }
    }

    fn has_changed(&mut self, id: NodeId, index: usize, handler: &HandlerDef) -> bool {
        let On::Changed(watched) = &handler.on else { return false };
        let hash = self.fingerprint(watched);
        self.activation(id).words.insert(index, hash) != Some(hash)
    }

    fn control(&mut self, control: Control, name: Symbol) {
        for id in self.all_nodes() {
            if !self.node(id).aliases.contains(&name) {
                continue;
            }
            match (control, self.state.active.get_mut(&id)) {
                (Control::Pause, Some(activation)) => activation.pauses = activation.pauses.saturating_add(1),
                (Control::Resume, Some(activation)) => {
                    activation.pauses = activation.pauses.saturating_sub(1)
                }
                (Control::Restart, Some(_)) => {
                    self.cause = Cause::Restarted;
                    self.restart(id);
                }
                (Control::SwitchOff, _) => self.switch_off(id),
                (Control::SwitchOn, _) => {
                    self.state.off.entry(id).and_modify(|count| *count -= 1);
                    self.state.off.retain(|_, count| *count > 0);
                }
                (_, None) => {}
            }
        }
    }

    fn switch_off(&mut self, id: NodeId) {
        self.state.off.entry(id).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
        self.cause = Cause::SwitchedOff;
        let was_active = !self.exit(id).is_empty();
        if let Some(parent) = self
            .node(id)
            .parent
            .filter(|&parent| was_active && self.node(parent).rule == Some(Rule::Fallback))
        {
            let index = self.node(parent).children.iter().position(|&child| child == id).unwrap_or(0);
            self.enter_step(parent, index + 1);
        }
    }
}
