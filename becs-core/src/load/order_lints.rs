//! Calls that are written after a queued call, and run before it.
//!
//! A call that writes its target or a resource waits for the end of the phase. That matters if a later call reads what
//! it writes or, within one transition, writes what it reads.

use std::collections::HashMap;
use std::ops::Range;

use super::lints::Finding;
use crate::base::ids::{NodeId, SiteId};
use crate::behavior::call::{FieldBinding, Phase};
use crate::behavior::types::Owner;
use crate::load::{HandlerDef, Loader, Program};
use crate::model::map::Rule;

/// One call's use of some bytes of a value.
#[derive(Clone)]
struct ValueUse {
    site: SiteId,
    owner: Owner,
    /// For a component of a target: the node that found that.
    scope: Option<NodeId>,
    bytes: Range<usize>,
    write: bool,
}

/// One example of each use is enough, and keeps long lists linear.
#[derive(Clone, Default)]
struct ValueUses(Vec<ValueUse>);

impl ValueUses {
    fn add(&mut self, more: &[ValueUse]) {
        let key = |used: &ValueUse| (used.owner, used.scope, used.bytes.clone(), used.write);
        for new in more {
            if self.0.iter().all(|known| key(known) != key(new)) {
                self.0.push(new.clone());
            }
        }
    }
}

struct OrderLint<'l, 'a> {
    loader: &'l Loader<'a>,
    /// What runs at once when a node is entered, down to the conditions that are asked next.
    entries: HashMap<NodeId, ValueUses>,
    findings: Vec<Finding>,
}

impl Loader<'_> {
    pub(super) fn overtaken_calls(&self, root: NodeId) -> Vec<Finding> {
        let mut lint = OrderLint { loader: self, entries: HashMap::new(), findings: Vec::new() };
        let mut sites = self.program.sites.iter().rev().take_while(|site| site.node >= root);
        if sites.any(|site| site.serial) {
            self.program.subtree(root).for_each(|id| lint.transitions(id));
            [Phase::Update, Phase::LateUpdate]
                .into_iter()
                .for_each(|phase| lint.ticks(root, phase, ValueUses::default()));
        }
        lint.findings
    }
}

impl<'l> OrderLint<'l, '_> {
    fn program(&self) -> &'l Program {
        &self.loader.program
    }

    fn uses(&self, id: SiteId) -> Vec<ValueUse> {
        let site = self.program().site(id);
        let (signature, scope) = (
            &self.loader.registry.function_info(site.function).signature,
            self.program().node(site.node).scope,
        );
        let used = |owner, scope, bytes, write| ValueUse { site: id, owner, scope, bytes, write };
        let own = signature.own.iter().map(|access| (Owner::Component(access.id), None, access.write));
        let target = signature
            .target
            .iter()
            .filter(|_| scope.is_some())
            .map(|access| (Owner::Component(access.id), scope, access.write));
        let resources =
            signature.resources.iter().map(|access| (Owner::Resource(access.id), None, access.write));
        let whole = own
            .chain(target)
            .chain(resources)
            .map(|(owner, scope, write)| used(owner, scope, 0..usize::MAX, write));
        let fields = site.bindings.iter().filter_map(|binding| match *binding {
            FieldBinding::Own { component, ref layout, write } => {
                Some(used(Owner::Component(component), None, layout.bytes(), write))
            }
            FieldBinding::Target { component, ref layout, write } => {
                scope.map(|_| used(Owner::Component(component), scope, layout.bytes(), write))
            }
            FieldBinding::Resource { resource, ref layout, write } => {
                Some(used(Owner::Resource(resource), None, layout.bytes(), write))
            }
            _ => None,
        });
        whole.chain(fields).collect()
    }

    /// What those of some calls use that run at once.
    fn add_immediate(&self, sites: &[SiteId], to: &mut ValueUses) {
        sites
            .iter()
            .filter(|&&site| !self.program().site(site).serial)
            .for_each(|&site| to.add(&self.uses(site)));
    }

    fn compare(&mut self, queued: &ValueUses, later: &[ValueUse], is_once: bool) {
        let (program, types) = (self.program(), &self.loader.registry.types);
        for (early, late) in queued.0.iter().flat_map(|early| later.iter().map(move |late| (early, late))) {
            let name = match early.owner {
                _ if (early.owner, early.scope) != (late.owner, late.scope) => continue,
                _ if early.bytes.start >= late.bytes.end || late.bytes.start >= early.bytes.end => continue,
                Owner::Component(id) => types.component(id).name(),
                // What is read on every tick has the new value in the next.
                Owner::Resource(_) if !is_once => continue,
                Owner::Resource(id) => types.resource(id).name(),
            };
            let [first, second] = [early, late].map(|used| &program.site(used.site).written.function);
            if early.write {
                let advice = if is_once {
                    "; read it a tick later, such as after a handler with `after: 0`"
                } else {
                    ""
                };
                let message = format!(
                    "`{second}` will not see what `{first}` writes to `{name}`: that call runs at the end of the phase{advice}"
                );
                self.findings.push((message, second.span.clone()));
            } else if late.write && is_once {
                let message = format!(
                    "`{first}` runs at the end of the phase, so it will see what the later `{second}` writes to `{name}`"
                );
                self.findings.push((message, first.span.clone()));
            }
        }
    }

    /// Checks a list that follows the `queued` calls, and adds its own to them.
    fn list(&mut self, sites: &[SiteId], queued: &mut ValueUses, is_once: bool) {
        for &site in sites {
            if self.program().site(site).serial {
                queued.add(&self.uses(site));
            } else if !queued.0.is_empty() {
                self.compare(queued, &self.uses(site), is_once);
            }
        }
    }

    /// A node's per-tick calls come after its parent's.
    fn ticks(&mut self, id: NodeId, phase: Phase, mut queued: ValueUses) {
        let node = self.program().node(id);
        self.list(node.list(phase), &mut queued, false);
        node.children.iter().for_each(|&child| self.ticks(child, phase, queued.clone()));
    }

    fn transitions(&mut self, id: NodeId) {
        let (program, node) = (self.program(), self.program().node(id));
        self.check(&node.enter, |this, later| this.add_after_enter(id, later));
        for handler in &node.handlers {
            self.check(&handler.calls, |this, later| this.add_entries(id, handler, later));
        }
        self.check(&node.exit, |this, later| {
            for source in program.lineage(id).chain(program.subtree(id).skip(1)) {
                let exits = |handler: &&HandlerDef| {
                    handler.to.iter().any(|&goal| goal == id || !program.contains(id, goal))
                };
                for handler in program.node(source).handlers.iter().filter(exits) {
                    this.add_immediate(&handler.calls, later);
                    this.add_entries(source, handler, later);
                }
            }
            let Some(parent) = node.parent.map(|parent| program.node(parent)) else { return };
            let siblings = &parent.children[..];
            let successors = match parent.rule {
                Some(Rule::Sequence | Rule::Fallback) => siblings
                    .get(siblings.partition_point(|&sibling| sibling <= id))
                    .map_or(&[][..], std::slice::from_ref),
                Some(Rule::Reflexes | Rule::Utility) => siblings,
                _ => &[],
            };
            for &next in successors.iter().filter(|&&next| next != id) {
                later.add(&this.entry(next).0);
            }
        });
    }

    /// Checks a list that runs once, and then what `follows` it in the same `decide`.
    fn check(&mut self, sites: &[SiteId], follows: impl FnOnce(&mut Self, &mut ValueUses)) {
        let (mut queued, mut later) = Default::default();
        self.list(sites, &mut queued, true);
        if !queued.0.is_empty() {
            follows(self, &mut later);
            self.compare(&queued, &later.0, true);
        }
    }

    fn add_entries(&mut self, source: NodeId, handler: &HandlerDef, to: &mut ValueUses) {
        let program = self.program();
        for &goal in &handler.to {
            for above in program.lineage(goal).skip(1).take_while(|&above| !program.contains(above, source)) {
                self.add_immediate(&program.node(above).enter, to);
            }
            to.add(&self.entry(goal).0);
        }
    }

    fn entry(&mut self, id: NodeId) -> &ValueUses {
        if !self.entries.contains_key(&id) {
            let mut uses = ValueUses::default();
            self.add_immediate(&self.program().node(id).enter, &mut uses);
            self.add_after_enter(id, &mut uses);
            self.entries.insert(id, uses);
        }
        &self.entries[&id]
    }

    fn add_after_enter(&mut self, id: NodeId, to: &mut ValueUses) {
        let (program, node, mut conditions) = (self.program(), self.program().node(id), Vec::new());
        let children = match node.rule {
            Some(Rule::States) => &node.initial[..],
            Some(Rule::Sequence | Rule::Fallback) => &node.children[..1],
            _ => &node.children,
        };
        for &child in children {
            conditions.extend(program.node(child).gate_calls());
            to.add(&self.entry(child).0);
        }
        let guards = node.handlers.iter().filter(|handler| handler.is_guard());
        guards.filter_map(|guard| guard.when.as_ref()).for_each(|test| test.collect_calls(&mut conditions));
        self.add_immediate(&conditions, to);
    }
}
