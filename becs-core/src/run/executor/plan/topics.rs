//! What handlers listen for, in one word, so that a stimulus can pass over the subtrees that will not take it.

use std::collections::HashSet;
use std::ops::{BitOr, BitOrAssign, Range};

use super::Plan;
use crate::base::ids::NodeId;
use crate::base::symbol::Symbol;
use crate::load::{HandlerDef, On, Program};
use crate::model::input::{Action, Edge};

const EVENT_BITS: Range<u32> = 1..32;
const INPUT_BITS: Range<u32> = 32..48;
const FINISH_BITS: Range<u32> = 48..64;

/// A Bloom filter: stimuli that share a bit cost each other a look, and nothing else.
#[derive(Clone, Copy, Default)]
pub struct Topics(u64);

#[derive(Clone, Copy, Default)]
pub struct NodeTopics {
    /// What its own handlers listen for, and what those below it do.
    pub own: Topics,
    pub below: Topics,
    /// What its finish is to them. It is empty if nobody listens.
    pub finish: Topics,
    /// Whether another map listens for its finish.
    pub is_heard_elsewhere: bool,
}

impl Topics {
    pub const GUARD: Self = Self(1);

    fn among(bits: Range<u32>, hash: usize) -> Self {
        Self(1 << (bits.start as usize + hash % bits.len()))
    }

    /// A pattern has the same first word as the events that it matches.
    pub fn event(name: Symbol) -> Self {
        let word = name.as_str().bytes().take_while(|&byte| byte != b'.');
        Self::among(EVENT_BITS, word.fold(0_usize, |hash, byte| hash.wrapping_mul(33) ^ usize::from(byte)))
    }

    pub fn input(action: Action, edge: Edge) -> Self {
        Self::among(INPUT_BITS, action.index() * 5 + edge as usize)
    }

    fn of(handler: &HandlerDef) -> Self {
        let pattern = |&pattern: &Symbol| match pattern.as_str() {
            "*" => Self((1 << EVENT_BITS.end) - (1 << EVENT_BITS.start)),
            _ => Self::event(pattern),
        };
        match handler.on {
            _ if handler.is_guard() => Self::GUARD,
            On::Event(ref patterns) => patterns.iter().map(pattern).fold(Self::default(), Self::bitor),
            On::Input(action, edge) => Self::input(action, edge),
            On::Finished(node, _) => Self::among(FINISH_BITS, node.index()),
            On::FinishedElsewhere(name, _) => Self::among(FINISH_BITS, name.index()),
            On::Condition | On::Changed(_) | On::Timer { .. } => Self::default(),
        }
    }

    #[inline]
    pub fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl BitOr for Topics {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Topics {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl NodeTopics {
    #[inline]
    pub fn all(&self) -> Topics {
        self.own | self.below
    }
}

impl Plan {
    pub(super) fn plan_topics(&mut self, program: &Program) {
        let mut heard_elsewhere = HashSet::new();
        // Backwards, so that a node is complete before its parent takes from it.
        for (index, node) in program.nodes.iter().enumerate().rev() {
            for handler in &node.handlers {
                self.nodes[index].topics.own |= Topics::of(handler);
                match handler.on {
                    On::Finished(watched, _) => {
                        self.nodes[watched.index()].topics.finish |= Topics::of(handler)
                    }
                    On::FinishedElsewhere(name, _) => _ = heard_elsewhere.insert(name),
                    On::Input(action, edge) => {
                        self.maps[node.map.index()].actions[edge as usize] |= 1 << action.index();
                    }
                    _ => {}
                }
            }
            if let Some(parent) = node.parent {
                let all = self.node(NodeId::new(index)).topics.all();
                self.nodes[parent.index()].topics.below |= all;
            }
        }
        for (node, plan) in program.nodes.iter().zip(&mut self.nodes) {
            for name in node.aliases.iter().filter(|name| heard_elsewhere.contains(name)) {
                plan.topics.finish |= Topics::among(FINISH_BITS, name.index());
                plan.topics.is_heard_elsewhere = true;
            }
        }
    }
}
