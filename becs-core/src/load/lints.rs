//! Warnings about what loads but is unlikely to be meant.

use std::any::TypeId;
use std::fmt;

use super::Amount;
use super::calls::Borrows;
use super::{Loader, NodeDef, On, PrefabDef, Program};
use crate::base::ids::{ComponentId, MapId, NodeId, SiteId};
use crate::base::text::Span;
use crate::behavior::call::Needs;
use crate::behavior::link::SpawnMentions;
use crate::behavior::registry::Registry;
use crate::data::{Located, Name};
use crate::model::input::Controller;
use crate::model::map::{Node, Rule};

impl Loader<'_> {
    pub(super) fn lint_map(&mut self, root: NodeId, written: &[&Node]) {
        let mut findings = Vec::new();
        let reachable = self.reachable(root);
        for (id, written) in self.program.subtree(root).zip(written) {
            let node = self.program.node(id);
            let is_reachable = |id: NodeId| reachable[id.index() - root.index()];
            if !node.is_history_node && !is_reachable(id) && node.parent.is_some_and(is_reachable) {
                findings.push((format!("`{}` can never be entered", node.path), node.span.clone()));
            }
            for key in
                idle_settings(written, node, node.parent.and_then(|parent| self.program.node(parent).rule))
            {
                findings.push((format!("`{key}` has no effect on `{}`", node.path), node.span.clone()));
            }
            let mut at_call = |site: SiteId, message: String| {
                let function = &self.program.site(site).written.function;
                findings.push((format!("`{function}` {message}"), function.span.clone()));
            };
            for site in all_calls(node).flat_map(|site| self.program.site(site).family()) {
                if node.scope.is_none() && self.program.site(site).needs.contains(Needs::LIVE_TARGET) {
                    at_call(site, "needs a target, and neither its node nor one above has a `target`".into());
                }
            }
            findings.extend(self.missing_events(node));
            findings.extend(self.shadowed_handlers(id, written));
        }
        findings.extend(self.overtaken_calls(root));
        findings.into_iter().for_each(|(message, span)| self.warn(message, &span));
    }

    /// Which nodes can become active, by their position in the map.
    fn reachable(&self, root: NodeId) -> Vec<bool> {
        let program = &self.program;
        let mut reached = vec![false; program.subtree(root).count()];
        let mut queue = vec![root];
        while let Some(id) = queue.pop() {
            if std::mem::replace(&mut reached[id.index() - root.index()], true) {
                continue;
            }
            let node = program.node(id);
            queue.extend(node.parent);
            queue.extend(node.initial.iter().chain(node.handlers.iter().flat_map(|handler| &handler.to)));
            if node.rule != Some(Rule::States) {
                queue.extend(&node.children);
            }
        }
        reached
    }

    /// Warns of each field that a call sets on a prefab that lacks it.
    pub(super) fn lint_spawners(&mut self) {
        for (function, SpawnMentions { prefabs, fields, components }) in std::mem::take(&mut self.spawners) {
            let Some(first) = prefabs.first() else { continue };
            for (component, field) in fields.iter().filter(|(component, _)| !components.contains(component)) {
                if !prefabs
                    .iter()
                    .filter_map(|&name| self.program.prefab(name))
                    .any(|prefab| prefab.has(*component))
                {
                    let name = self.registry.types.component(*component).name();
                    self.warn(
                        format!("`{function}` cannot set `{field}`: the prefab `{first}` has no `{name}`"),
                        &field.span,
                    );
                }
            }
        }
    }

    /// Warns of each component that a fresh spawn of the prefab lacks, at the first call that needs it.
    pub(super) fn lint_prefab(&mut self, what: &str, prefab: &PrefabDef, has: impl Fn(ComponentId) -> bool) {
        let mut findings = Vec::new();
        for &map in &prefab.maps {
            let (program, registry) = (&self.program, self.registry);
            let required =
                self.requirements.entry(map).or_insert_with(|| requirements(program, registry, map));
            for (missing, user) in required.iter().filter(|&&(component, _)| !has(component)) {
                let name = registry.types.component(*missing).name();
                findings.push((format!("{user} needs `{name}`, which {what} lacks"), user.span.clone()));
            }
        }
        findings.into_iter().for_each(|(message, span)| self.warn(message, &span));
    }
}

/// The components that a map needs, each with words for the first thing that does.
fn requirements(program: &Program, registry: &Registry, map: MapId) -> Vec<(ComponentId, Name)> {
    let mut required = Vec::new();
    let mut require = |component, user: fmt::Arguments<'_>, span: &Span| {
        if required.iter().all(|&(known, _)| known != component) {
            required.push((component, Located::placed(user.to_string(), span.clone())));
        }
    };
    let nodes = || program.subtree(program.map(map).root).map(|id| program.node(id));
    for site in nodes()
        .flat_map(|node| all_calls(node).chain(node.finder))
        .flat_map(|site| program.site(site).family())
        .map(|site| program.site(site))
    {
        let function = &site.written.function;
        for access in Borrows::of(site, registry).own.iter().filter(|access| access.required) {
            require(access.id, format_args!("`{function}`"), &function.span);
        }
    }
    let controller = registry.types.component_id(TypeId::of::<Controller>());
    for node in nodes() {
        for handler in &node.handlers {
            if let (On::Input(action, _), Some(controller)) = (&handler.on, controller) {
                require(controller, format_args!("a handler of `{}`", action.name()), &node.span);
            }
        }
    }
    required
}

/// Every call that runs in the node's own scope.
fn all_calls(node: &NodeDef) -> impl Iterator<Item = SiteId> {
    let mut tests = Vec::from_iter(node.factors.iter().filter_map(|factor| factor.scorer));
    for test in node.when.iter().chain(node.handlers.iter().filter_map(|handler| handler.when.as_ref())) {
        test.collect_calls(&mut tests);
    }
    let per_tick = node.update.iter().chain(&node.late_update).chain(&node.draw).copied();
    tests.extend(node.one_shot_lists().flat_map(|list| &list.questions));
    let timers = node
        .handlers
        .iter()
        .filter_map(|handler| if let On::Timer { ticks, .. } = handler.on { Some(ticks) } else { None });
    let amounts =
        [node.every, node.hold_for, node.cooldown, node.times, node.retry].into_iter().chain(timers);
    tests.extend(amounts.filter_map(Amount::site).chain(node.weight.site()));
    node.one_shot_calls().chain(per_tick).chain(tests)
}

fn idle_settings(
    written: &Node,
    node: &NodeDef,
    parent_rule: Option<Rule>,
) -> impl Iterator<Item = &'static str> {
    let is_choice = matches!(parent_rule, Some(Rule::Reflexes | Rule::Utility));
    let is_scored = parent_rule == Some(Rule::Utility);
    let settings = [
        ("interruptible", written.interruptible.is_some(), is_choice),
        ("hold_for", written.hold_for.is_some(), is_choice),
        ("cooldown", written.cooldown.is_some(), is_choice),
        ("weight", written.weight.is_some(), is_scored || parent_rule == Some(Rule::Random)),
        ("consider", !written.consider.is_empty(), is_scored),
        ("final", written.is_final, parent_rule == Some(Rule::States)),
        ("any", written.any, node.rule == Some(Rule::Parallel)),
        ("inertia", written.inertia.is_some(), node.rule == Some(Rule::Utility)),
        (
            "every",
            written.every.is_some(),
            matches!(node.rule, Some(Rule::Reflexes | Rule::Utility | Rule::Parallel)),
        ),
    ];
    settings.into_iter().filter(|&(_, is_set, applies)| is_set && !applies).map(|(key, ..)| key)
}

/// A warning's message and place.
pub(super) type Finding = (String, Span);
