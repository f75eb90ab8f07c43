//! Which sets of rows a chunk keeps for a map. A node that only waits for events or input has none.

use std::ops::Range;

use super::{Plan, Topics, is_chooser};
use crate::base::ids::{FunctionId, NodeId, SiteId};
use crate::behavior::call::{Needs, Phase};
use crate::load::{Amount, NodeDef, On, Program, Test};
use crate::model::map::Rule;

bitflags::bitflags! {
    /// The parts of a tick that go through sets.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Pass: u16 {
        const ENTER = 1;
        const HOLD = 1 << 1;
        const RELEASE = 1 << 2;
        const FINISH = 1 << 3;
        /// Condition-only transitions.
        const GUARDS = 1 << 4;
        const TIMERS = 1 << 5;
        const CHANGES = 1 << 6;
        /// Handlers that have neither a trigger nor a `to`.
        const POLLS = 1 << 7;
        const CHOICES = 1 << 8;
        const UPDATE = 1 << 9;
        const LATE_UPDATE = 1 << 10;
        const DRAW = 1 << 11;
    }
}

impl Pass {
    pub fn of(phase: Phase) -> Self {
        match phase {
            Phase::Update => Self::UPDATE,
            Phase::LateUpdate => Self::LATE_UPDATE,
            Phase::Draw => Self::DRAW,
            Phase::Input | Phase::Decide | Phase::Commit => Self::empty(),
        }
    }
}

/// A set's position among its map's. Each pass takes them in this order.
pub type SetId = u32;

#[derive(Clone, Copy)]
pub struct SetDef {
    pub node: NodeId,
    pub kind: SetKind,
    pub passes: Pass,
    pub lone_guard: Option<LoneGuard>,
}

/// A node's only guard, where that is one call that needs nothing from the rows' records, and no guard lies below it.
/// Asking it takes nothing but this.
#[derive(Clone, Copy)]
pub struct LoneGuard {
    pub site: SiteId,
    /// Those that agree in this can share a batch.
    pub kind: (FunctionId, Needs),
    pub handler: u32,
}

/// Which rows a set holds. All but `Held`, `Active` and `Member` leave out those on which the node is paused.
#[derive(Clone, Copy, PartialEq)]
pub enum SetKind {
    /// The map has a group, and is paused with it or not.
    Held,
    Unheld,
    /// The root is not active.
    Unentered,
    /// The node is active.
    Running,
    Active,
    /// This call has not finished.
    Waiting(SiteId),
    /// The node may have finished, and has not reported.
    Finishing,
    /// This timer will come due.
    Timer(u32),
    /// It is a running root, or the child of a running `parallel`, and may have to come or go.
    Member,
    /// It is done and repeats.
    Repeating,
    /// It chooses a child, or is a `states` that may have none.
    Choosing,
    /// It chooses only now and then, and may have a reason to choose at once.
    Urgent,
}

#[derive(Clone, Default)]
pub struct MapSets {
    pub all: Vec<SetDef>,
    /// Those that any of them is in.
    pub passes: Pass,
    pub unentered: SetId,
    /// By whether the map is paused.
    pub group: Option<[SetId; 2]>,
}

#[derive(Clone, Default)]
pub struct NodeSets {
    /// Those that a row joins at entry, besides the timers'.
    pub joined: Vec<SetId>,
    /// Those that it leaves at exit.
    pub left: Vec<SetId>,
    pub timers: Range<u32>,
    pub running: Option<SetId>,
    pub active: Option<SetId>,
    pub finishing: Option<SetId>,
    pub member: Option<SetId>,
    pub repeating: Option<SetId>,
    pub choosing: Option<SetId>,
    pub urgent: Option<SetId>,
}

/// An `after` or `every` handler.
#[derive(Clone, Copy)]
pub struct Timer {
    pub node: NodeId,
    pub handler: u32,
    pub ticks: Amount<u32>,
    /// If that is computed: where its word is.
    pub word: u32,
    pub repeat: bool,
    /// The rows on which it comes due soon, and the others, which need no look for a while.
    pub sets: [SetId; 2],
}

impl Timer {
    /// The ticks until it next comes due or must be read, for a node of this age.
    #[inline]
    pub fn wait(&self, age: u64, word: impl FnOnce(u32) -> u64) -> Option<u64> {
        let Amount::Fixed(ticks) = self.ticks else {
            return match word(self.word) {
                0 => Some((age == 0).into()),
                due => due.checked_sub(age),
            };
        };
        match u64::from(ticks) {
            period if self.repeat && age > period => Some(age.next_multiple_of(period) - age),
            due => due.checked_sub(age),
        }
    }
}

impl MapSets {
    fn add(&mut self, node: NodeId, kind: SetKind, passes: Pass) -> SetId {
        self.passes |= passes;
        self.all.push(SetDef { node, kind, passes, lone_guard: None });
        self.all.len() as SetId - 1
    }
}

impl Plan {
    pub(super) fn define_sets(&mut self, program: &Program, root: NodeId) {
        let (map, mut sets) = (program.node(root).map, MapSets::default());
        sets.unentered = sets.add(root, SetKind::Unentered, Pass::ENTER);
        sets.group = program.map(map).group.map(|_| {
            [sets.add(root, SetKind::Unheld, Pass::HOLD), sets.add(root, SetKind::Held, Pass::RELEASE)]
        });
        self.define_own_sets(program, root, &mut sets);
        for id in program.subtree(root).filter(|&id| !program.node(id).is_history_node) {
            self.define_choice_sets(program, id, &mut sets);
        }
        self.maps[map.index()].sets = sets;
    }

    /// Transitions and topics have been planned.
    pub(super) fn find_lone_guards(&mut self, program: &Program) {
        for set in self
            .maps
            .iter_mut()
            .flat_map(|map| &mut map.sets.all)
            .filter(|set| set.passes.contains(Pass::GUARDS))
        {
            let (node, plan) = (program.node(set.node), &self.nodes[set.node.index()]);
            let mut guards = (0..).zip(&node.handlers).filter(|(_, handler)| handler.is_guard());
            if let (Some((handler, guard)), None) = (guards.next(), guards.next())
                && let Some(Test::Call(site)) = guard.when
                && !plan.topics.below.meet(Topics::GUARD)
                && !plan.transitions[handler as usize].may_be_there
                && (node.scope.is_none()
                    || !program.site(site).needs.intersects(Needs::TARGET | Needs::RANDOM))
            {
                set.lone_guard = Some(LoneGuard {
                    site,
                    kind: (program.site(site).function, program.site(site).needs),
                    handler,
                });
            }
        }
    }

    /// Handlers and finishes take children first.
    fn define_own_sets(&mut self, program: &Program, id: NodeId, sets: &mut MapSets) {
        let node = program.node(id);
        node.children.iter().for_each(|&child| self.define_own_sets(program, child, sets));
        let (first, first_timer, passes) =
            (sets.all.len() as SetId, self.timers.len() as u32, running_passes(node));
        let running = (!passes.is_empty()).then(|| sets.add(id, SetKind::Running, passes));
        let drawing = if node.draw.is_empty() { Pass::empty() } else { Pass::DRAW };
        let active = (!drawing.is_empty() || self.node(id).is_guarded_goal)
            .then(|| sets.add(id, SetKind::Active, drawing));
        for &site in &node.waits {
            let pass =
                if node.update.binary_search(&site).is_ok() { Pass::UPDATE } else { Pass::LATE_UPDATE };
            self.sites[site.index()].waiting = Some(sets.add(id, SetKind::Waiting(site), pass));
        }
        let joined = (first..sets.all.len() as SetId).collect();

        for (handler, definition) in (0..).zip(&node.handlers) {
            if let On::Timer { ticks, repeat } = definition.on {
                let kind = SetKind::Timer(self.timers.len() as u32);
                let sets = [(); 2].map(|()| sets.add(id, kind, Pass::TIMERS));
                let word = ticks.site().map_or(0, |_| self.node(id).layout.word(node, handler as usize));
                self.timers.push(Timer { node: id, handler, ticks, word, repeat, sets });
            }
        }
        let left = (first..sets.all.len() as SetId).collect();
        // What it holds is checked when it is taken out, so an exit leaves it alone.
        let finishing = self.node(id).can_finish.then(|| sets.add(id, SetKind::Finishing, Pass::FINISH));
        let timers = first_timer..self.timers.len() as u32;
        self.nodes[id.index()].sets =
            NodeSets { joined, left, timers, running, active, finishing, ..NodeSets::default() };
    }

    /// Choices take parents first.
    fn define_choice_sets(&mut self, program: &Program, id: NodeId, sets: &mut MapSets) {
        let node = program.node(id);
        let parent = node.parent.map(|parent| program.node(parent));
        let mut add_if = |wanted: bool, kind| wanted.then(|| sets.add(id, kind, Pass::CHOICES));
        let is_member = parent.map_or(node.is_gated(), |parent| parent.rule == Some(Rule::Parallel));
        let member = add_if(is_member, SetKind::Member);
        let repeating = add_if(node.repeat && !parent.is_some_and(is_chooser), SetKind::Repeating);
        let choosing = add_if(is_chooser(node) || node.rule == Some(Rule::States), SetKind::Choosing);

        let takes_turns = is_chooser(node) && matches!(node.every, Amount::Fixed(2..));
        let urgent = takes_turns.then(|| sets.add(id, SetKind::Urgent, Pass::empty()));
        let own = &mut self.nodes[id.index()].sets;
        own.urgent = urgent;
        own.joined.extend(urgent);
        own.left.extend(urgent);
        (own.member, own.repeating, own.choosing) = (member, repeating, choosing);
        own.joined.extend(choosing.filter(|_| is_chooser(node)));
        own.left.extend(repeating.into_iter().chain(choosing));
        // A child is reviewed for as long as its parent is active.
        let reviewer = &mut self.nodes[node.parent.unwrap_or(id).index()].sets;
        reviewer.joined.extend(member.filter(|_| node.is_gated()));
        reviewer.left.extend(member);
    }
}

/// The passes that have something to do wherever a node is running.
fn running_passes(node: &NodeDef) -> Pass {
    let handlers = node.handlers.iter().map(|handler| match handler.on {
        On::Condition if handler.is_poll() => Pass::POLLS,
        On::Condition => Pass::GUARDS,
        On::Changed(_) => Pass::CHANGES,
        _ => Pass::empty(),
    });
    let lists = [Phase::Update, Phase::LateUpdate]
        .into_iter()
        .filter(|&phase| node.list(phase).iter().any(|site| node.waits.binary_search(site).is_err()));
    handlers.chain(lists.map(Pass::of)).collect()
}
