//! The events that reached an entity, and what came of each.

use becs_core::{Cause, Handler, Node, NodeState, Status, TraceEvent};

use super::reasons::{falsehood, verdict};
use super::{Branch, Step, grow};

pub(crate) struct Arrival {
    /// Its name, payload and sender.
    pub event: String,
    /// The handlers that took it, or why none did.
    pub outcome: Result<String, String>,
}

/// `nodes` are as they stood before `steps`, which are one tick's.
pub(crate) fn arrivals(maps: &[Node], nodes: &[NodeState], steps: &[Step]) -> Vec<Arrival> {
    let (mut nodes, mut arrivals) = (nodes.to_vec(), Vec::new());
    for (place, step) in steps.iter().enumerate() {
        let mut set = |status| {
            nodes
                .iter_mut()
                .filter(|node| node.path == step.record.node)
                .for_each(|node| node.status = status)
        };
        match step.record.event {
            TraceEvent::Entered(_) => set(Some(Status::Running)),
            TraceEvent::Exited(_) => set(None),
            TraceEvent::Arrived { name, is_too_late, .. } => {
                let later = &steps[place + 1..];
                let own = &later[..later
                    .iter()
                    .take_while(|step| !matches!(step.record.event, TraceEvent::Arrived { .. }))
                    .count()];
                let roots = grow(maps, nodes.clone(), own);
                let all = Vec::from_iter(roots.iter().flat_map(Branch::all_nodes));
                let outcome = match takers(&all, Cause::Event(name), own) {
                    takers if !takers.is_empty() => Ok(format!("taken by {}", takers.join(", and by "))),
                    _ if is_too_late => {
                        Err("not taken: a handler with `last` had already fired in this tick".to_owned())
                    }
                    _ => Err(format!("not taken: {}", why_not_taken(&all, name.as_str()))),
                };
                arrivals.push(Arrival { event: step.words.clone(), outcome });
            }
            _ => {}
        }
    }
    arrivals
}

/// Whether a handler's `event` matches an event's name, which may have a library's prefix.
pub(crate) fn hears(pattern: &str, name: &str) -> bool {
    let matches = |name: &str| {
        name.strip_prefix(pattern.trim_end_matches(".*"))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    pattern == "*" || matches(name) || name.split_once("::").is_some_and(|(_, short)| matches(short))
}

fn takers(nodes: &[&Branch], cause: Cause, steps: &[Step]) -> Vec<String> {
    let taker = |[fired, handled]: &[Step; 2]| {
        let TraceEvent::Handled(place) = handled.record.event else { return None };
        let node = nodes.iter().find(|node| {
            node.state.path == fired.record.node && fired.record.event == TraceEvent::Fired(cause)
        })?;
        Some(describe(node, node.written.on.get(place)?))
    };
    steps.array_windows().filter_map(taker).collect()
}

fn describe(node: &Branch, handler: &Handler) -> String {
    let to = Vec::from_iter(handler.to.iter().map(|to| to.as_str())).join(", ");
    format!("`{handler}`{}{to} of {}", if to.is_empty() { "" } else { " to " }, node.state.path)
}

fn why_not_taken(nodes: &[&Branch], name: &str) -> String {
    let listens = |handler: &Handler| handler.event.iter().any(|pattern| hears(pattern, name));
    let listeners = nodes.iter().flat_map(|node| {
        node.written.on.iter().filter(|handler| listens(handler)).map(move |handler| (node, handler))
    });
    let (active, idle): (Vec<_>, Vec<_>) = listeners.partition(|(node, _)| node.is_active());
    let reasons = active.into_iter().map(|(node, handler)| {
        match handler.when.as_ref().filter(|when| verdict(node, when) == Some(false)) {
            Some(when) => format!("{} has a handler, but {}", node.state.path, falsehood(node, when)),
            None if node.state.is_paused => format!("{} has a handler, but is paused", node.state.path),
            None if handler.to.is_empty() => format!("{} has a handler, which did not fire", node.state.path),
            None => format!("{} has a handler, but `{}` cannot be entered", node.state.path, handler.to[0]),
        }
    });
    let mut idle = Vec::from_iter(idle.into_iter().map(|(node, _)| node.state.path.as_str()));
    idle.dedup();
    match Vec::from_iter(reasons) {
        reasons if !reasons.is_empty() => reasons.join("; "),
        _ if idle.is_empty() => "none of its maps has a handler for it".to_owned(),
        _ => format!("only nodes that are not active have a handler for it: {}", idle.join(", ")),
    }
}
