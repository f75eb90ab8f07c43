//! A bonsai-bt behavior tree on each dog. Its leaves are the hand-written dog's own steps.

use bonsai_bt::Behavior::{Action, Select, Sequence};
use bonsai_bt::{BT, Event, RUNNING, Status, UpdateArgs};

use super::by_hand::{Brain, Dog, Rule};
use crate::actors::TICK_RATE;

#[derive(Clone, Debug)]
enum Leaf {
    Takes(Rule),
    Act,
    Rest,
}

pub struct Tree(BT<Leaf, ()>);

impl Tree {
    /// A reactive selector, so that a higher rule interrupts a lower one.
    pub fn new() -> Self {
        let rules =
            Rule::ALL.map(|rule| Sequence(vec![Action(Leaf::Takes(rule)), Action(Leaf::Act)]).memory(false));
        Self(BT::new(Select(rules.into_iter().chain([Action(Leaf::Rest)]).collect()).memory(false), ()))
    }
}

impl Brain for Tree {
    fn think(&mut self, dog: &mut Dog) {
        let update: Event = UpdateArgs { dt: 1.0 / f64::from(TICK_RATE) }.into();
        self.0.tick(&update, &mut |leaf, ()| {
            match *leaf.action {
                Leaf::Takes(rule) => {
                    return (if dog.takes(rule) { Status::Success } else { Status::Failure }, leaf.dt);
                }
                Leaf::Act => dog.act(),
                Leaf::Rest => dog.rest(),
            }
            RUNNING
        });
    }
}
