//! Why a node is not active: first what is wrong with the node itself, then its parent's rule.

use becs_core::{Bar, Call, Handler, Name, Outcome, Rule, TraceEvent};

use super::Step;
use super::tree::Branch;

pub(crate) fn why_not(node: &Branch, parent: Option<&Branch>, root: &Branch) -> String {
    match parent {
        _ if node.state.is_off => Bar::SwitchedOff.to_string(),
        Some(parent) if !parent.is_active() => "its parent is not active".to_owned(),
        _ if node.state.is_paused => "it cannot be entered while paused".to_owned(),
        Some(parent) => own_reason(node).unwrap_or_else(|| rules_reason(node, parent, root)),
        None => own_reason(node).unwrap_or_else(|| "it has not been entered".to_owned()),
    }
}

fn own_reason(node: &Branch) -> Option<String> {
    if let Some(bar) = bars(node).find(|bar| matches!(bar, Bar::CoolingDown | Bar::SittingOut)) {
        return Some(bar.to_string());
    }
    // A candidate that passed has been scored, whatever became of the later ones.
    if node.best_score().is_some() {
        return None;
    }
    let finder = node.written.target.as_ref();
    match finder.zip(finder.and_then(|finder| outcome(node, finder))) {
        Some((finder, Outcome::Skipped(skip))) => return Some(format!("{finder} was skipped: {skip}")),
        Some((finder, Outcome::Found(found))) if found.is_empty() => {
            return Some(format!("{finder} found no target"));
        }
        _ => {}
    }
    let when = node.written.when.as_ref().filter(|when| verdict(node, when) == Some(false))?;
    Some(match finder {
        Some(_) => format!("every candidate was rejected by {when}"),
        None => falsehood(node, when),
    })
}

pub(super) fn falsehood(node: &Branch, condition: &Call) -> String {
    let parts = parts_of(node, condition);
    let parts = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    format!("its condition {condition} is false{parts}")
}

/// The values in the expressions of a condition, when it was last asked.
fn parts_of<'a>(node: &'a Branch, condition: &Call) -> Vec<&'a str> {
    if let Some(operands) = condition.operands() {
        return operands.iter().flatten().flat_map(|operand| parts_of(node, operand)).collect();
    }
    let asks_it =
        |step: &&Step| matches!(&step.record.event, TraceEvent::Call { call, .. } if call == condition);
    let last = node.steps.iter().rev().map(|&(_, step)| step).find(asks_it);
    last.into_iter().flat_map(|step| &step.parts).map(String::as_str).collect()
}

fn rules_reason(node: &Branch, parent: &Branch, root: &Branch) -> String {
    let place = |child: &Branch| parent.children.iter().position(|other| std::ptr::eq(other, child));
    let Some(rival) = parent.children.iter().find(|child| child.is_active()) else {
        return match (parent.rule(), node.best_score()) {
            (_, Some(score)) => format!("it scored {score}"),
            (Some(Rule::Sequence | Rule::Fallback), _) => "its parent has stopped at another step".to_owned(),
            _ => "it was not considered in this tick".to_owned(),
        };
    };
    let (name, is_later) = (rival.name(), place(node) > place(rival));
    match parent.rule() {
        Some(Rule::States) => format!("`{name}` is the active state, and {}", ways_in(node, parent, root)),
        Some(Rule::Random) => format!("the draw fell on `{name}`"),
        Some(Rule::Sequence) if is_later => format!("it waits until `{name}` is done"),
        Some(Rule::Fallback) if is_later => format!("it is tried only if `{name}` fails"),
        Some(Rule::Sequence | Rule::Fallback) => format!("its turn is over, and `{name}` has it"),
        _ if bars(rival).any(|bar| bar == Bar::Holding) => format!("`{name}` cannot be interrupted yet"),
        _ if bars(parent).any(|bar| bar == Bar::NotItsTurn) => {
            "its parent does not choose in this tick".to_owned()
        }
        Some(Rule::Reflexes) if is_later => format!("an earlier reflex, `{name}`, won"),
        _ => match node.best_score().zip(rival.best_score()) {
            Some((own, best)) if own == best => format!("it tied with `{name}` at {own}"),
            Some((own, best)) => format!("it scored {own}, and `{name}` scored {best}"),
            None => "it was not considered in this tick".to_owned(),
        },
    }
}

/// The transitions of the active nodes that lead to a state, into it, or to a parent that starts in it.
fn ways_in(node: &Branch, parent: &Branch, root: &Branch) -> String {
    let below_root =
        |node: &Branch| node.state.path.as_str().split_once('/').map_or(node.name(), |(_, rest)| rest);
    let is_inside = |to: &Name| {
        to.strip_prefix(below_root(node)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let is_first = parent.children.first().is_some_and(|first| std::ptr::eq(first, node));
    let is_initial = parent.written.initial.first().map_or(is_first, is_inside);
    let leads_here = |handler: &Handler| {
        handler.to.iter().any(|to| is_inside(to) || is_initial && to.as_str() == below_root(parent))
    };
    let handlers = root.active_nodes().into_iter().flat_map(|source| &source.written.on);
    let ways: Vec<_> =
        handlers.filter(|handler| leads_here(handler)).map(|handler| format!("`{handler}`")).collect();
    match ways.is_empty() {
        true => "no transition leads here from there".to_owned(),
        false => format!("this one waits for {}", ways.join(" or ")),
    }
}

/// What a condition came to when it was last asked in the tick, if it was.
pub(super) fn verdict(node: &Branch, condition: &Call) -> Option<bool> {
    let Some(operands) = condition.operands() else {
        return Some(outcome(node, condition)? == &Outcome::Answer(true));
    };
    // One operand with this answer settles it, and the later ones were not asked.
    let decisive = condition.function.as_str() == "any";
    let mut verdicts = operands.ok()?.into_iter().map(|operand| verdict(node, &operand));
    let all_or_any = verdicts.find(|&verdict| verdict != Some(!decisive)).unwrap_or(Some(!decisive))?;
    Some(all_or_any != (condition.function.as_str() == "not"))
}

/// What came of the last call that is written like `wanted`.
fn outcome<'a>(node: &'a Branch, wanted: &Call) -> Option<&'a Outcome> {
    node.events().find_map(|event| match event {
        TraceEvent::Call { call, outcome, .. } if call == wanted => Some(outcome),
        _ => None,
    })
}

fn bars(node: &Branch) -> impl Iterator<Item = Bar> {
    node.events().filter_map(|event| if let TraceEvent::Barred(bar) = event { Some(*bar) } else { None })
}
