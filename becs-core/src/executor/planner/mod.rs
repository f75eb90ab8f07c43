//! The node logic, run once for each configuration instead of once for each entity.
//!
//! The planner is ordinary sequential code over a configuration. Where it would act on an entity it writes
//! down an [`Op`], and where it would look at one it asks a [`Question`]. It is given the answers so far,
//! replays them, and stops at the first question beyond. The graph remembers each stretch, so that in a
//! warm simulation none of this runs at all.

mod choices;
mod completion;
mod controls;
mod entries;
mod transitions;

use std::ops::{Deref, DerefMut};

pub use self::completion::next_completion;
use super::config::{Situation, State};
use super::step::{Op, Question, Stimulus};
use crate::behavior::{Cause, Status};
use crate::engine::{Bar, TraceEvent};
use crate::ids::{NodeId, SiteId};
use crate::program::On;

pub enum Planned {
    Asks(Question, Cause),
    Arrives { state: State, fired: Option<NodeId>, rest: Option<Stimulus> },
}

/// A value, or the question that must be answered first.
type Asking<T = ()> = Result<T, Box<Question>>;

struct Planner<'a> {
    situation: Situation<'a>,
    answers: &'a [u32],
    /// The ops since the last answer.
    ops: Vec<Op>,
    registers: usize,
    cause: Cause,
    fired: Option<NodeId>,
    rest: Option<Stimulus>,
}

/// The ops that follow the last of `answers`, and what comes after them.
pub fn plan<'a>(situation: Situation<'a>, stimulus: Stimulus, answers: &'a [u32]) -> (Vec<Op>, Planned) {
    let mut planner = Planner {
        situation,
        answers,
        ops: Vec::new(),
        registers: 0,
        cause: Cause::Tick,
        fired: None,
        rest: None,
    };
    let outcome = planner.react(stimulus);
    let Planner { situation, ops, cause, fired, rest, .. } = planner;
    match outcome {
        Ok(()) => (ops, Planned::Arrives { state: situation.state, fired, rest }),
        Err(question) => (ops, Planned::Asks(*question, cause)),
    }
}

impl Planner<'_> {
    fn react(&mut self, stimulus: Stimulus) -> Asking {
        match stimulus {
            Stimulus::Enter => self.enter_maps(),
            Stimulus::Hold(map, held) => {
                self.hold(map, held);
                Ok(())
            }
            Stimulus::Control(control, node) => self.control(control, node),
            Stimulus::Conditions => self.fire(Cause::Condition, |handler| {
                matches!(handler.on, On::Condition) && !handler.to.is_empty()
            }),
            Stimulus::Complete => self.complete(),
            Stimulus::Scan(scan, after) => self.scan(scan, after),
            Stimulus::Input(action, edge) => self.fire(
                Cause::Input(action, edge),
                |handler| matches!(handler.on, On::Input(a, e) if (a, e) == (action, edge)),
            ),
            Stimulus::Event(name) => self.fire(Cause::Event(name), |handler| handler.on.hears(name)),
            Stimulus::Choose(after) => self.choose(after),
            Stimulus::Leave(map) => {
                self.leave(map);
                Ok(())
            }
            Stimulus::Retire(node) => {
                self.cause = Cause::Reloaded;
                self.exit(node);
                Ok(())
            }
            Stimulus::Finish(site, status) => {
                self.state.finished.insert(site, status);
                Ok(())
            }
        }
    }

    fn pick(&mut self, question: Question) -> Asking<u32> {
        let Some((&answer, later)) = self.answers.split_first() else { return Err(Box::new(question)) };
        self.answers = later;
        self.ops.clear();
        Ok(answer)
    }

    fn ask(&mut self, question: Question) -> Asking<bool> {
        Ok(self.pick(question)? == 1)
    }

    fn register(&mut self) -> usize {
        self.registers += 1;
        self.registers - 1
    }

    /// Counts a microstep, and traces it.
    fn mark(&mut self, node: NodeId, event: TraceEvent) {
        self.fired.get_or_insert(node);
        self.ops.extend([Op::Count, Op::Note(node, event)]);
    }

    fn bar(&mut self, node: NodeId, bar: Bar) {
        self.ops.push(Op::Note(node, TraceEvent::Barred(bar)));
    }

    fn call(&mut self, sites: &[SiteId], status: Status) {
        for &site in sites {
            let invocation = self.invocation(site, self.cause, status);
            self.ops.push(Op::Call(invocation));
        }
    }
}

impl<'a> Deref for Planner<'a> {
    type Target = Situation<'a>;

    fn deref(&self) -> &Situation<'a> {
        &self.situation
    }
}

impl DerefMut for Planner<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.situation
    }
}
