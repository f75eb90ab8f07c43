//! What a configuration runs and listens for, worked out once for all its entities.

use super::config::Situation;
use super::planner::next_completion;
use super::step::{Invocation, Reading};
use crate::behavior::{Cause, Phase, Status};
use crate::ids::{NodeId, SiteId};
use crate::map::Rule;
use crate::program::{On, Test};
use crate::symbol::Symbol;

bitflags::bitflags! {
    /// The parts of `decide`, in the order that they run.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Passes: u16 {
        const ENTER = 1;
        const HOLD = 1 << 1;
        const CONTROLS = 1 << 2;
        const SETTLE = 1 << 3;
        const TIMERS = 1 << 4;
        const CHANGES = 1 << 5;
        const INPUT = 1 << 6;
        const EVENTS = 1 << 7;
        const POLLS = 1 << 8;
        const CHOICES = 1 << 9;
    }
}

pub struct Summary {
    update: Vec<Invocation>,
    late_update: Vec<Invocation>,
    draw: Vec<Invocation>,
    /// The passes in which something could happen.
    pub passes: Passes,
    pub has_conditions: bool,
    pub has_completion: bool,
    /// The running clocks that handlers wait on.
    pub timers: Vec<(u32, Reading)>,
    /// By edge: the actions that handlers listen for.
    pub actions: [u64; 4],
    /// A bit for the first byte of each event name that a handler listens for.
    initials: u128,
    /// Every name that an active node answers to.
    pub names: Vec<Symbol>,
    /// The first call of each condition-only transition, which runs on every tick.
    pub guards: Vec<SiteId>,
    pub record_words: u32,
}

impl Summary {
    pub fn of(situation: &Situation<'_>) -> Self {
        let running = situation.running();
        let calls = |nodes: &[_], phase| {
            let sites = nodes.iter().flat_map(|&id| situation.node(id).list(phase));
            let due = sites.filter(|site| !situation.state.finished.contains_key(site));
            due.map(|&site| situation.invocation(site, Cause::Tick, Status::Running)).collect()
        };
        let mut summary = Self {
            update: calls(&running, Phase::Update),
            late_update: calls(&running, Phase::LateUpdate),
            draw: calls(&situation.active(), Phase::Draw),
            passes: Passes::CONTROLS,
            has_conditions: false,
            has_completion: next_completion(situation).is_some(),
            timers: Vec::new(),
            actions: [0; 4],
            initials: 0,
            guards: Vec::new(),
            names: situation
                .state
                .active
                .keys()
                .flat_map(|&id| &situation.node(id).aliases)
                .copied()
                .collect(),
            record_words: situation.state.words_before(situation.layout, None),
        };
        for added in &situation.state.maps {
            let map = situation.program.map(added.map);
            summary.add_if(!added.held && !situation.is_active(map.root), Passes::ENTER);
            summary.add_if(map.group.is_some(), Passes::HOLD);
        }
        for id in running {
            summary.add_choices(situation, id);
            summary.add_handlers(situation, id);
        }
        summary.add_if(summary.has_conditions || summary.has_completion, Passes::SETTLE);
        summary
    }

    fn add_if(&mut self, wanted: bool, pass: Passes) {
        if wanted {
            self.passes |= pass;
        }
    }

    fn add_choices(&mut self, situation: &Situation<'_>, id: NodeId) {
        let node = situation.node(id);
        let may_come_or_go = |&child: &_| situation.node(child).is_gated() || !situation.is_active(child);
        let chooses = match node.rule {
            Some(Rule::Reflexes | Rule::Utility) => true,
            Some(Rule::Parallel) => node.children.iter().any(may_come_or_go),
            Some(Rule::States) => situation.active_child(id).is_none(),
            _ => false,
        };
        let repeats = node.repeat && situation.state.active[&id].status == Status::Done;
        self.add_if(chooses || repeats || (node.parent.is_none() && node.is_gated()), Passes::CHOICES);
    }

    fn add_handlers(&mut self, situation: &Situation<'_>, id: NodeId) {
        for handler in &situation.node(id).handlers {
            match handler.on {
                On::Condition if handler.to.is_empty() => self.passes |= Passes::POLLS,
                On::Condition => {
                    self.has_conditions = true;
                    if let Some(Test::Call(site)) = handler.when {
                        self.guards.push(site);
                    }
                }
                On::Event(ref patterns) => {
                    self.passes |= Passes::EVENTS;
                    for &pattern in patterns {
                        self.initials |= if pattern.as_str() == "*" { u128::MAX } else { initial(pattern) };
                    }
                }
                On::Changed(_) => self.passes |= Passes::CHANGES,
                On::Input(action, edge) => {
                    self.passes |= Passes::INPUT;
                    self.actions[edge as usize] |= 1 << action.index();
                }
                On::Timer { ticks, repeat } => {
                    self.passes |= Passes::TIMERS;
                    self.timers.push((situation.slots(id).entered, Reading::timer(ticks, repeat)));
                }
                On::Finished(..) | On::FinishedElsewhere(..) => {}
            }
        }
    }

    /// A quick test that rules out most events that no handler listens for.
    #[inline]
    pub fn may_hear(&self, event: Symbol) -> bool {
        self.initials & initial(event) != 0
    }

    #[inline]
    pub fn calls(&self, phase: Phase) -> &[Invocation] {
        match phase {
            Phase::Update => &self.update,
            Phase::LateUpdate => &self.late_update,
            _ => &self.draw,
        }
    }
}

#[inline]
fn initial(name: Symbol) -> u128 {
    1 << (name.as_str().bytes().next().unwrap_or(0) % 128)
}
