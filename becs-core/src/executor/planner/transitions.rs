//! Selecting handlers and taking transitions, by SCXML's algorithm.

use std::collections::BTreeSet;

use super::{Asking, Planner};
use crate::behavior::{Cause, Status};
use crate::engine::TraceEvent;
use crate::executor::config::Staged;
use crate::executor::step::{Cursor, Op, Question, Reading, Scan, Stimulus};
use crate::ids::NodeId;
use crate::map::Rule;
use crate::program::{HandlerDef, On};

/// A handler whose condition holds and whose destinations can be entered.
struct Enabled<'a> {
    source: NodeId,
    handler: &'a HandlerDef,
    domain: Option<Domain>,
    staged: Staged,
}

/// What a transition exits and enters.
#[derive(Clone, Copy)]
enum Domain {
    /// Everything below this node.
    Below(NodeId),
    /// This root too.
    Whole(NodeId),
}

impl Domain {
    fn top(self) -> NodeId {
        let (Self::Below(node) | Self::Whole(node)) = self;
        node
    }
}

impl<'a> Planner<'a> {
    /// Fires, for each active leaf, the first enabled handler from it upwards that listens.
    pub(super) fn fire(&mut self, cause: Cause, listens: impl Fn(&HandlerDef) -> bool) -> Asking {
        self.cause = cause;
        let (mut selected, mut visited) = (Vec::new(), BTreeSet::new());
        for leaf in self.active() {
            if self.active_child(leaf).is_some() {
                continue;
            }
            'upwards: for source in self.program.lineage(leaf).take_while(|&node| visited.insert(node)) {
                if self.is_frozen(source) {
                    continue;
                }
                for handler in self.node(source).handlers.iter().filter(|handler| listens(handler)) {
                    if let Some(enabled) = self.enable(source, handler)? {
                        selected.push(enabled);
                        break 'upwards;
                    }
                }
            }
        }
        self.take(self.without_conflicts(selected))
    }

    /// Fires the first due handler of a kind, taking children before their parents.
    pub(super) fn scan(&mut self, scan: Scan, after: Option<Cursor>) -> Asking {
        self.cause = match scan {
            Scan::Timers => Cause::Timer,
            Scan::Changes => Cause::Changed,
            Scan::Polls => Cause::Condition,
        };
        let mut nodes = self.running();
        nodes.sort_by_key(|&node| self.inside_out(node));
        for source in nodes {
            let slots = self.slots(source);
            let mut shadows = slots.shadows..;
            for (index, handler) in self.node(source).handlers.iter().enumerate() {
                let [map, end, depth] = self.inside_out(source);
                let cursor = Some([map, end, depth, index as u32]);
                let question = match (scan, &handler.on) {
                    (Scan::Timers, &On::Timer { ticks, repeat }) => {
                        Some(Question::Clock(slots.entered, Reading::timer(ticks, repeat)))
                    }
                    (Scan::Changes, On::Changed(watched)) => {
                        shadows.next().map(|slot| Question::Changed { slot, watched: watched.clone() })
                    }
                    (Scan::Polls, On::Condition) if handler.to.is_empty() => None,
                    _ => continue,
                };
                if cursor > after
                    && question.map_or(Ok(true), |question| self.ask(question))?
                    && let Some(enabled) = self.enable(source, handler)?
                {
                    self.rest = Some(Stimulus::Scan(scan, cursor));
                    return self.take(vec![enabled]);
                }
            }
        }
        Ok(())
    }

    fn enable(&mut self, source: NodeId, handler: &'a HandlerDef) -> Asking<Option<Enabled<'a>>> {
        let (program, mut staged) = (self.program, Staged::new());
        let is_there = !handler.to.is_empty() && handler.to.iter().all(|&node| self.is_active(node));
        if is_there && matches!(handler.on, On::Condition) {
            return Ok(None);
        }
        if let Some(test) = &handler.when
            && !self.ask(Question::Holds(self.check(test), self.aim(Some(source), &staged)))?
        {
            return Ok(None);
        }
        let domain = (!handler.to.is_empty()).then(|| self.domain(source, handler));
        let is_entered = |node: &NodeId| !matches!(domain, Some(Domain::Below(top)) if top == *node);
        let way: BTreeSet<_> =
            handler.to.iter().flat_map(|&goal| program.lineage(goal).take_while(is_entered)).collect();
        for node in way {
            if !self.admits(node, &mut staged)? {
                return Ok(None);
            }
        }
        Ok(Some(Enabled { source, handler, domain, staged }))
    }

    fn domain(&self, source: NodeId, handler: &HandlerDef) -> Domain {
        let program = self.program;
        let encloses = |&node: &NodeId| {
            let is_exclusive =
                self.node(node).rule != Some(Rule::Parallel) || self.node(node).parent.is_none();
            is_exclusive && handler.to.iter().all(|&goal| goal != node && program.contains(node, goal))
        };
        let root = program.map(self.node(source).map).root;
        program
            .lineage(source)
            .skip(handler.reenter.into())
            .find(encloses)
            .map_or(Domain::Whole(root), Domain::Below)
    }

    /// Of two transitions that would exit the same nodes the earlier wins, unless the later is its descendant.
    fn without_conflicts(&self, mut selected: Vec<Enabled<'a>>) -> Vec<Enabled<'a>> {
        let program = self.program;
        let consumers = selected.iter().enumerate().filter(|(_, enabled)| enabled.handler.consume);
        if let Some((deepest, _)) =
            consumers.rev().max_by_key(|(_, enabled)| program.lineage(enabled.source).count())
        {
            return vec![selected.swap_remove(deepest)];
        }
        let mut kept: Vec<Enabled<'_>> = Vec::new();
        for later in selected {
            let clashes = |earlier: &Enabled<'_>| {
                let tops = earlier.domain.zip(later.domain).map(|(one, other)| (one.top(), other.top()));
                tops.is_some_and(|(one, other)| program.contains(one, other) || program.contains(other, one))
            };
            if kept
                .iter()
                .filter(|earlier| clashes(earlier))
                .all(|earlier| program.contains(earlier.source, later.source))
            {
                kept.retain(|earlier| !clashes(earlier));
                kept.push(later);
            }
        }
        kept
    }

    fn take(&mut self, transitions: Vec<Enabled<'a>>) -> Asking {
        if let Some(first) = transitions.first() {
            self.fired = Some(first.source);
        }
        for transition in transitions.iter().rev() {
            match transition.domain {
                Some(Domain::Below(node)) => self.exit_children(node),
                Some(Domain::Whole(root)) => self.exit(root),
                None => {}
            }
        }
        for Enabled { source, handler, .. } in &transitions {
            self.mark(*source, TraceEvent::Fired(self.cause));
            self.call(&handler.calls, Status::Running);
            if let (true, Cause::Input(action, _)) = (handler.consume, self.cause) {
                self.ops.push(Op::Consume(action));
            }
        }
        for Enabled { handler, domain, staged, .. } in &transitions {
            match *domain {
                Some(Domain::Below(node)) => self.enter_children(node, &handler.to, staged)?,
                Some(Domain::Whole(root)) => self.enter(root, &handler.to, staged)?,
                None => {}
            }
        }
        Ok(())
    }
}
