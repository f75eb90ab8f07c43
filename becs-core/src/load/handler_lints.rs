//! Handlers that never run, and calls that never get their event.

use std::any::TypeId;
use std::collections::HashSet;

use super::Amount;
use super::lints::Finding;
use crate::base::ids::{NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::behavior::call::{FieldBinding, Needs, Status};
use crate::load::{HandlerDef, Loader, NodeDef, On};
use crate::model::input::Edge;
use crate::model::map::{Call, Node, Rule};

/// What sets a handler off, if only the first handler that is enabled takes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TriggerKey {
    Guard,
    Event(&'static str),
    Input(usize, Edge),
    Finished(NodeId, Status),
    FinishedElsewhere(Symbol, Status),
    /// Each timer fires, unless an earlier one has left the node.
    Timer(u32, bool),
}

impl TriggerKey {
    fn all_of(handler: &HandlerDef) -> Vec<Self> {
        vec![match handler.on {
            On::Event(ref patterns) => {
                return patterns.iter().map(|pattern| Self::Event(pattern.as_str())).collect();
            }
            On::Condition if handler.is_guard() => Self::Guard,
            On::Input(action, edge) => Self::Input(action.index(), edge),
            On::Finished(node, status) => Self::Finished(node, status),
            On::FinishedElsewhere(name, status) => Self::FinishedElsewhere(name, status),
            On::Timer { ticks: Amount::Fixed(ticks), repeat } => Self::Timer(ticks, repeat),
            On::Condition | On::Changed(_) | On::Timer { .. } => return Vec::new(),
        }]
    }

    /// Itself, and the keys that take all that it does.
    fn and_wider(self) -> Vec<Self> {
        let Self::Event(name) = self else { return vec![self] };
        let prefixes = name.match_indices('.').map(|(at, _)| &name[..at]);
        prefixes.chain([name, "*"]).map(Self::Event).collect()
    }
}

impl Loader<'_> {
    pub(super) fn shadowed_handlers(&self, id: NodeId, written: &Node) -> Vec<Finding> {
        let (node, mut findings) = (self.program.node(id), Vec::new());
        // Each key that is taken for certain, or whenever a condition holds.
        let mut taken = HashSet::new();
        for (handler, written) in node.handlers.iter().zip(&written.on).filter(|_| node.handlers.len() > 1) {
            let (keys, when) = (TriggerKey::all_of(handler), written.when.as_ref().map(Call::to_string));
            let is_taken = |key: &TriggerKey| {
                key.and_wider()
                    .into_iter()
                    .any(|key| taken.contains(&(key, None)) || taken.contains(&(key, when.clone())))
            };
            if !keys.is_empty() && keys.iter().all(is_taken) {
                let message = format!(
                    "this handler never runs: an earlier one in `{}` always comes first, so join the two",
                    node.path
                );
                findings.push((message, written.span.clone()));
            }
            if self.is_certain(id, handler) {
                taken.extend(keys.into_iter().map(|key| (key, when.clone())));
            }
        }
        findings
    }

    /// Whether a handler keeps its trigger from the later ones, every time that its condition holds.
    fn is_certain(&self, id: NodeId, handler: &HandlerDef) -> bool {
        let (program, mut conditions) = (&self.program, Vec::new());
        handler.when.iter().for_each(|test| test.collect_calls(&mut conditions));
        let is_open = |&goal: &NodeId| {
            let mut way =
                program.lineage(goal).take_while(|&node| node == goal || !program.contains(node, id));
            way.all(|node| !program.node(node).is_gated())
        };
        let leaves = |&goal: &NodeId| {
            let fork = program.lineage(id).find(|&node| program.contains(node, goal));
            fork.is_some_and(|fork| {
                fork != id && fork != goal && program.node(fork).rule != Some(Rule::Parallel)
            })
        };
        conditions.iter().all(|&site| !program.site(site).needs.contains(Needs::RANDOM))
            && handler.to.iter().all(is_open)
            && (!matches!(handler.on, On::Condition | On::Timer { .. }) || handler.to.iter().any(leaves))
    }

    /// `enter`, `exit` and the conditions for entering can follow from any event, so they are not judged.
    pub(super) fn missing_events(&self, node: &NodeDef) -> Vec<Finding> {
        let per_tick = node.update.iter().chain(&node.late_update).chain(&node.draw).copied();
        let scorers = node.factors.iter().filter_map(|factor| factor.scorer);
        let mut calls = Vec::from_iter(per_tick.chain(scorers).map(|site| (site, &On::Condition)));
        for handler in &node.handlers {
            let mut own = [&handler.calls[..], &handler.calls.questions].concat();
            handler.when.iter().for_each(|test| test.collect_calls(&mut own));
            calls.extend(own.into_iter().map(|site| (site, &handler.on)));
        }
        let finding = |(site, on): (SiteId, &On)| {
            let (site, types) = (self.program.site(site), &self.registry.types);
            let is_heard =
                |id: TypeId| types.event_of_type(id).is_some_and(|event| on.hears(event.meta.full_name));
            let lacks_field = site.bindings.iter().any(|binding| {
                matches!(binding, FieldBinding::Event(layouts) if !layouts.iter().any(|layout| is_heard(layout.owner())))
            });
            let lacks_event =
                !self.registry.function_info(site.function).signature.events.iter().all(|&id| is_heard(id));
            let function = &site.written.function;
            (lacks_field || lacks_event).then(|| {
                (format!("`{function}` reads an event that never comes here; call it in a handler of that event"), function.span.clone())
            })
        };
        calls
            .into_iter()
            .flat_map(|(site, on)| self.program.site(site).family().map(move |site| (site, on)))
            .filter_map(finding)
            .collect()
    }
}
