//! Calling functions for one entity: behaviors, conditions, finders and scorers.

#![allow(unsafe_code, reason = "it reaches its own components while a phase has the world")]

use std::collections::VecDeque;

use hecs::Entity;

use super::Reference;
use crate::base::ids::{ComponentId, NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{
    CallResult, CallTarget, Cause, DecideStep, Envelope, Job, Needs, Phase, Status, Want,
};
use crate::load::{Amount, CallList, ListStep, NodeDef, Program, Test, Watched};
use crate::model::input::Controller;
use crate::run::engine::{Activation, CallReason, Caller, EntityState, Env, TraceEvent};
use crate::storage::{Bytes, PackedColumn, Row};

/// One entity, during one phase.
pub struct Interpreter<'a> {
    pub env: &'a Env<'a>,
    pub program: &'a Program,
    pub entity: Entity,
    pub state: &'a mut EntityState,
    pub caller: &'a mut Caller,
    pub row: Row,
    state_component: ComponentId,
    controller_component: ComponentId,
    serial: &'a mut Vec<SerialCall>,

    /// What is being reacted to.
    pub cause: Cause,
    pub event: Option<Envelope>,
    pub step: DecideStep,
    /// Events that the entity has sent itself in this `decide`.
    pub raised: VecDeque<Envelope>,
    /// The last node that anything happened to, for naming a loop.
    pub culprit: Option<NodeId>,
    /// A handler with `last` has fired.
    pub is_deaf: bool,
}

/// A call that waits for the end of the phase, with its reason.
pub struct SerialCall {
    pub source: Entity,
    site: SiteId,
    target: Option<Entity>,
    status: Status,
    cause: Cause,
    event: Option<Envelope>,
    step: DecideStep,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        engine: &Reference,
        env: &'a Env<'a>,
        caller: &'a mut Caller,
        entity: Entity,
        serial: &'a mut Vec<SerialCall>,
    ) -> Option<Self> {
        let row = env.frame.view.locate(entity)?;
        let states = env.frame.view.live(row.archetype).column(engine.state_component)?;
        Some(Self {
            env,
            program: env.setup.program,
            entity,
            // SAFETY: there is one interpreter at a time, and no function can name this component.
            state: unsafe { states.get_mut(row.index as usize) },
            caller,
            row,
            state_component: engine.state_component,
            controller_component: engine.controller,
            serial,
            cause: Cause::Tick,
            event: None,
            step: DecideStep::default(),
            raised: VecDeque::new(),
            culprit: None,
            is_deaf: false,
        })
    }

    pub fn node(&self, id: NodeId) -> &'a NodeDef {
        self.program.node(id)
    }

    pub fn note(&mut self, node: NodeId, event: TraceEvent) {
        self.caller.note(self.env, self.row, node, || event);
    }

    pub fn with_controller<T>(&mut self, work: impl FnOnce(&mut Controller) -> T) -> Option<T> {
        let controllers = self.env.frame.view.live(self.row.archetype).column(self.controller_component)?;
        // SAFETY: no call is running.
        Some(work(unsafe { controllers.get_mut(self.row.index as usize) }))
    }

    pub fn fingerprint(&self, watched: &Watched) -> u64 {
        let mut hashes = Vec::new();
        self.env.fingerprints(watched, self.row, &[0], &mut hashes);
        hashes[0]
    }

    fn invoke(
        &mut self,
        site: SiteId,
        target: Option<Entity>,
        memory: Option<&mut PackedColumn>,
        reason: CallReason,
    ) {
        let inputs = &mut self.caller.inputs;
        inputs.targets.push(CallTarget::find(target, self.env.frame.view));
        inputs.steps.push(self.step);
        inputs.events.extend(self.event);
        inputs.memory.extend(memory.is_some().then_some(0));
        // SAFETY: the column is of this site's memory, and the kernel uses it as that.
        let memory = memory.map_or(Bytes::empty(), |memory| unsafe { memory.bytes_mut() });
        self.caller.call(self.env, &[Job::single(site, self.row)], &[], memory, reason);
        self.raised.extend(self.caller.outbox().raised.drain(..).map(|(_, event)| event));
    }

    /// Runs the `update`, `late_update` or `draw` list of every active node, parents first.
    pub fn run_lists(&mut self, phase: Phase) {
        for id in self.active() {
            if phase != Phase::Draw && self.is_frozen(id) {
                continue;
            }
            for &site in self.node(id).list(phase) {
                if !self.state.active[&id].finished.contains_key(&site) {
                    let mut activation = std::mem::take(self.activation(id));
                    self.call(
                        site,
                        self.scope_target(id, activation.target),
                        &mut activation,
                        Status::Running,
                    );
                    *self.activation(id) = activation;
                }
            }
        }
    }

    /// The target in a node's scope, given its own.
    pub fn scope_target(&self, id: NodeId, own: Option<Entity>) -> Option<Entity> {
        if self.node(id).finder.is_some() { own } else { self.target_of(self.node(id).parent) }
    }

    /// The target in an active node's scope.
    pub fn target_of(&self, id: Option<NodeId>) -> Option<Entity> {
        self.state.active.get(&self.node(id?).scope?)?.target
    }

    /// The entities that a behavior is called on: the one target, or under `each` all that pass just now.
    fn targets_for(
        &mut self,
        site: SiteId,
        target: Option<Entity>,
        outer: Option<Entity>,
    ) -> Vec<Option<Entity>> {
        let site = self.program.site(site);
        match self.node(site.node).scope {
            Some(scope) if self.node(scope).each && site.needs.contains(Needs::TARGET) => {
                self.all_passing(scope, outer).into_iter().map(Some).collect()
            }
            _ => vec![target],
        }
    }

    /// Calls a behavior of an active node, or queues it.
    pub fn call(
        &mut self,
        site: SiteId,
        target: Option<Entity>,
        activation: &mut Activation,
        status: Status,
    ) {
        let outer = self.outer_target(self.program.site(site).node);
        self.call_in(site, target, outer, activation, status);
    }

    /// Runs a list that runs once. Its conditions see `target`.
    pub fn run_steps(
        &mut self,
        steps: &[ListStep],
        target: Option<Entity>,
        call: &mut dyn FnMut(&mut Self, SiteId),
    ) {
        for step in steps {
            match step {
                ListStep::Call(site) => call(self, *site),
                ListStep::If(branches) => {
                    let (test, then, otherwise) = &**branches;
                    let branch = if self.holds(test, target) { then } else { otherwise };
                    self.run_steps(branch, target, call);
                }
            }
        }
    }

    /// The same, for one of a node's own lists.
    pub fn run_once(&mut self, id: NodeId, list: &CallList, status: Status) {
        let target = self.target_of(Some(id));
        self.run_steps(&list.steps, target, &mut |this, site| {
            this.call(site, target, &mut Activation::default(), status)
        });
    }

    /// A number of a node, which sees the target in the scope of `seen_from`.
    pub fn amount<T>(
        &mut self,
        amount: Amount<T>,
        seen_from: Option<NodeId>,
        convert: impl FnOnce(f32) -> T,
    ) -> T {
        match amount {
            Amount::Fixed(value) => value,
            Amount::Computed(site) => convert(self.score(site, self.target_of(seen_from))),
        }
    }

    pub fn ticks(&mut self, duration: Amount<u32>, seen_from: Option<NodeId>) -> u64 {
        let env = self.env;
        self.amount(duration, seen_from, |seconds| env.ticks_of(seconds)).into()
    }

    /// The target that the finder of a node's scope sees.
    pub fn outer_target(&self, id: NodeId) -> Option<Entity> {
        self.target_of(self.node(self.node(id).scope?).parent)
    }

    pub fn call_in(
        &mut self,
        site: SiteId,
        target: Option<Entity>,
        outer: Option<Entity>,
        activation: &mut Activation,
        status: Status,
    ) {
        for target in self.targets_for(site, target, outer) {
            if self.program.site(site).serial {
                let Self { entity: source, cause, event, step, .. } = *self;
                self.serial.push(SerialCall { source, site, target, status, cause, event, step });
            } else {
                self.behave(site, target, activation, status);
            }
        }
    }

    pub fn run_serial(&mut self, call: SerialCall) {
        (self.cause, self.event, self.step) = (call.cause, call.event, call.step);
        let id = self.program.site(call.site).node;
        // Only a per-tick call is sure to find its node still active, and only such a one needs it.
        let mut activation = if call.cause == Cause::Tick {
            std::mem::take(self.activation(id))
        } else {
            Activation::default()
        };
        self.behave(call.site, call.target, &mut activation, call.status);
        if call.cause == Cause::Tick {
            *self.activation(id) = activation;
        }
    }

    fn behave(&mut self, site: SiteId, target: Option<Entity>, activation: &mut Activation, status: Status) {
        self.invoke(
            site,
            target,
            activation.memory.get_mut(&site),
            CallReason { status, ..CallReason::new(self.cause) },
        );
        let is_waited_on = self.node(self.program.site(site).node).waits.contains(&site);
        if is_waited_on && self.caller.results.answers[0] != CallResult::No {
            activation.finished.insert(site, self.caller.results.answers[0].status());
        }
    }

    pub fn holds(&mut self, test: &Test, target: Option<Entity>) -> bool {
        match *test {
            Test::Call(site) => {
                self.invoke(site, target, None, CallReason::new(self.cause));
                self.caller.results.answers[0] == CallResult::Yes
            }
            Test::All(ref tests) => tests.iter().all(|test| self.holds(test, target)),
            Test::Any(ref tests) => tests.iter().any(|test| self.holds(test, target)),
            Test::Not(ref test) => !self.holds(test, target),
            Test::InState { node, of_target, id } => {
                let target = target.filter(|_| of_target);
                let state = if of_target {
                    target.and_then(|target| self.state_at_start(target))
                } else {
                    Some(&*self.state)
                };
                let answer = state.is_some_and(|state| self.is_in(state, node));
                self.caller.note_in_state(self.env, self.row, id, target.filter(|_| of_target), answer);
                answer
            }
        }
    }

    fn is_in(&self, state: &EntityState, name: Symbol) -> bool {
        state.active.keys().any(|&id| self.node(id).aliases.contains(&name))
    }

    fn state_at_start(&self, entity: Entity) -> Option<&'a EntityState> {
        let (view, row) = (self.env.frame.view, self.env.frame.view.locate(entity)?);
        let states = view.before(row.archetype).column(self.state_component)?;
        // SAFETY: they are a copy, since an `in_state` asks about a target.
        Some(unsafe { states.get(row.index as usize) })
    }

    /// Whether a node's `when` holds of a target.
    pub fn passes(&mut self, id: NodeId, target: Option<Entity>) -> bool {
        self.node(id).when.as_ref().is_none_or(|test| self.holds(test, target))
    }

    /// What a node's finder offers, when `outer` is the target above it.
    pub fn candidates(
        &mut self,
        id: NodeId,
        outer: Option<Entity>,
        want: Want,
        sought: Option<Entity>,
    ) -> Vec<Entity> {
        let Some(finder) = self.node(id).finder else { return Vec::new() };
        self.caller.inputs.sought.push(CallTarget::find(sought, self.env.frame.view).living());
        self.invoke(finder, outer, None, CallReason { want, ..CallReason::new(self.cause) });
        self.caller.outbox().found.iter().map(|&(_, entity)| entity).collect()
    }

    pub fn first_passing(&mut self, id: NodeId, outer: Option<Entity>) -> Option<Entity> {
        let want = if self.node(id).when.is_some() { Want::All } else { Want::First };
        self.candidates(id, outer, want, None).into_iter().find(|&candidate| self.passes(id, Some(candidate)))
    }

    pub fn all_passing(&mut self, id: NodeId, outer: Option<Entity>) -> Vec<Entity> {
        self.candidates(id, outer, Want::All, None)
            .into_iter()
            .filter(|&candidate| self.passes(id, Some(candidate)))
            .collect()
    }

    pub fn score(&mut self, scorer: SiteId, target: Option<Entity>) -> f32 {
        self.invoke(scorer, target, None, CallReason::new(self.cause));
        self.caller.results.scores[0]
    }
}
