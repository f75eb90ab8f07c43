//! The rules between actions: opposing, overriding and stacking.
//!
//! They are sorted at load so that an action comes after those that override it or stack into it. One pass
//! then settles a frame, and an action that is itself suppressed overrides and pushes nothing.

use super::maths::ByDirection;
use super::{Action, ActionKind, ActionSpec, Actions, InputFrame};
use crate::base::error::Error;
use crate::data::{Name, Table};

#[derive(Clone, Debug, Default)]
pub(super) struct Rules(Vec<ActionRule>);

/// What other actions do to one action.
#[derive(Clone, Copy, Debug)]
struct ActionRule {
    action: Action,
    opposed_by: u64,
    overridden_by: u64,
    parts: ByDirection,
}

impl ActionRule {
    /// The actions that must be settled first.
    fn needs(&self) -> u64 {
        self.overridden_by | self.parts.members()
    }
}

impl Rules {
    pub fn new(actions: &Actions, specs: &Table<ActionSpec>) -> Result<Self, Error> {
        let button = |name: &Name, rule: &str| match actions.find(name)? {
            action if action.kind() == ActionKind::Button => Ok(action),
            _ => Err(fault(name, &format!("is not a button, and `{rule}` takes only buttons"))),
        };
        let unruled =
            |action| ActionRule { action, opposed_by: 0, overridden_by: 0, parts: ByDirection::default() };
        let mut rules: Vec<_> = actions.iter().map(unruled).collect();

        for (action, (name, spec)) in actions.iter().zip(specs.iter()) {
            for other in spec.opposes.iter() {
                let (this, that) = (button(name, "opposes")?, button(other, "opposes")?);
                if this == that {
                    return Err(fault(other, "cannot oppose itself"));
                }
                rules[this.index()].opposed_by |= that.bit();
                rules[that.index()].opposed_by |= this.bit();
            }
            for other in spec.overrides.iter() {
                rules[actions.find(other)?.index()].overridden_by |= action.bit();
            }
            for (part, direction) in spec.stacks.iter() {
                rules[action.index()].parts.add(direction.on(action.kind()), button(part, "stacks")?.bit());
            }
        }
        sort(&rules).map(Self).map_err(|looped| {
            let members = actions.iter().zip(specs.iter()).filter(|(action, _)| looped & action.bit() != 0);
            loop_error(&members.map(|(_, (name, _))| name).collect::<Vec<_>>())
        })
    }

    /// The actions that `frame` asks for, directly or through a part, before any is suppressed.
    pub fn requested(&self, frame: &InputFrame) -> u64 {
        let held = frame.held_set();
        let asked = self.0.iter().filter(|rule| held & (rule.action.bit() | rule.parts.members()) != 0);
        asked.fold(0, |all, rule| all | rule.action.bit())
    }

    /// What is left of `frame` under the rules, when the `muted` actions count as released.
    pub fn apply(&self, frame: &InputFrame, muted: u64) -> InputFrame {
        let wanted = frame.held_set() & !muted;
        let mut result = InputFrame::default();
        for &ActionRule { action, opposed_by, overridden_by, ref parts } in &self.0 {
            let granted = result.held_set();
            let asked = (wanted & action.bit()) | (granted & parts.members());
            let suppressed = (muted & action.bit()) | (wanted & opposed_by) | (granted & overridden_by);
            if asked != 0 && suppressed == 0 {
                result.set_vector(action, frame.vector(action) + parts.push(granted));
            }
        }
        result
    }
}

/// Puts each rule after those it needs, or gives the set of actions that wait on each other.
fn sort(rules: &[ActionRule]) -> Result<Vec<ActionRule>, u64> {
    let mut waiting = rules.to_vec();
    let set = |rules: &[ActionRule]| rules.iter().fold(0, |all, rule| all | rule.action.bit());
    let mut sorted = Vec::new();
    while let Some(ready) = waiting.iter().position(|rule| rule.needs() & !set(&sorted) == 0) {
        sorted.push(waiting.remove(ready));
    }
    // Whatever merely follows from a loop would only clutter the message.
    while let Some(bystander) =
        waiting.iter().position(|rule| waiting.iter().all(|other| other.needs() & rule.action.bit() == 0))
    {
        waiting.remove(bystander);
    }
    if waiting.is_empty() { Ok(sorted) } else { Err(set(&waiting)) }
}

fn loop_error(names: &[&Name]) -> Error {
    let list = names.iter().map(|name| format!("`{}`", name.as_str())).collect::<Vec<_>>().join(", ");
    let error = Error::new(format!(
        "`overrides` and `stacks` form a loop through {list}; use `opposes` for buttons that cancel each other"
    ));
    match names.first() {
        Some(name) => error.at(&name.span),
        None => error,
    }
}

fn fault(action: &Name, fault: &str) -> Error {
    Error::new(format!("action `{}` {fault}", action.as_str())).at(&action.span)
}
