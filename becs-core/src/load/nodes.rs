//! Loading the nodes of a map.

use std::collections::HashSet;
use std::sync::Arc;

use super::calls::CallPath;
use super::{Amount, Factor, Loader, MapDef, NodeDef};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::ids::{MapId, NodeId, SiteId};
use crate::base::symbol::Symbol;
use crate::base::text::Span;
use crate::behavior::call::{Needs, Phase};
use crate::behavior::registry::Role;
use crate::data::Name;
use crate::model::map::{Call, History, Intrinsic, Node, Response, Rule};

const DEFAULT_INERTIA: f32 = 1.25;

/// A node's place in the map being loaded.
struct NodePosition<'a> {
    parent: Option<NodeId>,
    path: String,
    span: &'a Span,
}

impl Loader<'_> {
    /// It is part of the world hash, so it does not depend on the format that the scene came in.
    pub(super) fn variant_key(name: &str, overrides: &[(&Name, &Call)]) -> u64 {
        let mut digest = Digest::default();
        digest.value(name);
        for (path, call) in overrides {
            call.args.digest(digest.value(&(path, &call.function)));
        }
        digest.finish()
    }

    /// Adds an expanded map, or a variant of the map of that name.
    pub(super) fn add_map(&mut self, name: &Name, expanded: Node, key: u64) -> Result<MapId, Error> {
        let (id, root) = (MapId::new(self.program.maps.len()), NodeId::new(self.program.nodes.len()));
        let mut written = Vec::new();
        self.add_node(
            &expanded,
            NodePosition { parent: None, path: name.to_string(), span: &name.span },
            &mut written,
        )?;
        // Handlers and `initial` name other nodes, so they wait until all have their ids.
        for (node, written) in self.program.subtree(root).zip(&written) {
            self.add_destinations(node, written)?;
            self.finish_node(node)?;
        }
        self.lint_map(root, &written);

        self.variants.insert(key, id);
        let group = expanded.group.as_ref().map(|group| Symbol::new(group));
        self.program.maps.push(MapDef {
            name: Symbol::new(name),
            key,
            root,
            own_writes: Default::default(),
            group,
            expanded: Arc::new(expanded),
        });
        Ok(id)
    }

    fn add_node<'n>(
        &mut self,
        node: &'n Node,
        at: NodePosition<'_>,
        written: &mut Vec<&'n Node>,
    ) -> Result<NodeId, Error> {
        let id = NodeId::new(self.program.nodes.len());
        let definition = self.define(node, id, &at)?;
        self.program.nodes.push(definition);
        written.push(node);

        let mut names = HashSet::new();
        for (index, child) in node.children().iter().flat_map(|(_, children)| children.iter()).enumerate() {
            if let Some(name) = child.name.as_ref().filter(|name| !names.insert(name.as_str())) {
                return Err(Error::new(format!("two children of one node are named `{name}`")).at(&name.span));
            }
            let step = child.name.as_ref().map_or_else(|| format!("#{index}"), ToString::to_string);
            let position =
                NodePosition { parent: Some(id), path: format!("{}/{step}", at.path), span: &child.span };
            let child = self.add_node(child, position, written)?;
            let (is_history_node, history) =
                (self.program.node(child).is_history_node, self.program.node(child).history);
            let parent = &mut self.program.nodes[id.index()];
            if !is_history_node {
                parent.children.push(child);
            } else if parent.remembers != Some(History::Deep) {
                parent.remembers = history;
            }
        }
        let end = NodeId::new(self.program.nodes.len());
        self.program.nodes[id.index()].end = end;
        match node.children() {
            Some((rule, children)) if self.program.node(id).children.is_empty() => {
                Err(Error::new(format!("`{}` needs at least one child", rule.name())).at(&children.span))
            }
            _ => Ok(id),
        }
    }

    fn define(&mut self, node: &Node, id: NodeId, at: &NodePosition<'_>) -> Result<NodeDef, Error> {
        let call_path = CallPath::new(id, &at.path);
        let rule = node.children().map(|(rule, _)| rule);
        let parent = at.parent.map(|parent| self.program.node(parent));
        let inherited_scope = parent.and_then(|parent| parent.scope);
        let parent_rule = parent.and_then(|parent| parent.rule);
        check_shape(node, rule, parent_rule, at.span)?;
        Ok(NodeDef {
            map: MapId::new(self.program.maps.len()),
            parent: at.parent,
            end: id,
            children: Vec::new(),
            name: node.name.as_ref().map(|name| Symbol::new(name)),
            path: Symbol::new(&at.path),
            aliases: self.aliases(node, at.parent),
            span: at.span.clone(),
            rule,
            finder: node
                .target
                .as_ref()
                .map(|call| self.call(call, Role::Finder, call_path.within("target", 0)))
                .transpose()?,
            when: node.when.as_ref().map(|call| self.test(call, call_path.within("when", 0))).transpose()?,
            each: node.each,
            scope: if node.target.is_some() { Some(id) } else { inherited_scope },
            repeat: node.repeat,
            is_final: node.is_final,
            any: node.any,
            every: self.steady_duration("every", &node.every, call_path, 1)?,
            inertia: node.inertia.as_ref().map_or(Ok(DEFAULT_INERTIA), |inertia| {
                multiplier("inertia", inertia.value).map_err(|cause| Error::new(cause).at(&inertia.span))
            })?,
            interruptible: node.interruptible.unwrap_or(true),
            hold_for: self.steady_duration("hold_for", &node.hold_for, call_path, 0)?,
            cooldown: self.steady_duration("cooldown", &node.cooldown, call_path, 0)?,
            weight: self.weight(node, parent_rule, call_path)?,
            times: self.count("times", &node.times, call_path, 1)?,
            retry: self.count("retry", &node.retry, call_path, 0)?,
            factors: self.factors(node, call_path)?,
            initial: Vec::new(),
            history: node.history,
            is_history_node: node.history.is_some() && rule.is_none(),
            remembers: node.history.filter(|_| rule.is_some()),
            enter: self.call_list(&node.enter, call_path, "enter")?,
            on_initial: self.call_list(&node.on_initial, call_path, "on_initial")?,
            update: self.calls(&node.update, call_path.during(&[Phase::Update]), "update")?,
            late_update: self.calls(
                &node.late_update,
                call_path.during(&[Phase::LateUpdate]),
                "late_update",
            )?,
            exit: self.call_list(&node.exit, call_path.during(&[Phase::Decide, Phase::Commit]), "exit")?,
            draw: self.calls(&node.draw, call_path.during(&[Phase::Draw]), "draw")?,
            handlers: Vec::new(),
            waits: Vec::new(),
            memories: Vec::new(),
            may_own: false,
        })
    }

    fn aliases(&self, node: &Node, parent: Option<NodeId>) -> Vec<Symbol> {
        let Some(name) = &node.name else { return Vec::new() };
        let mut above = parent
            .into_iter()
            .flat_map(|parent| self.program.lineage(parent))
            .map(|id| self.program.node(id));
        let outer = above.find(|node| node.name.is_some()).map_or(&[][..], |node| &node.aliases);
        let longer = outer.iter().map(|alias| Symbol::new(&format!("{alias}/{name}")));
        std::iter::once(Symbol::new(name)).chain(longer).collect()
    }

    fn factors(&mut self, node: &Node, call_path: CallPath) -> Result<Vec<Factor>, Error> {
        let mut factors = Vec::new();
        for (index, consideration) in node.consider.iter().enumerate() {
            if consideration.range.is_some_and(|(low, high)| low == high) {
                return Err(Error::new("the two ends of `range` must differ").at(&consideration.span));
            }
            let input = &consideration.input;
            let scorer = match input.intrinsic() {
                Some(Intrinsic::SinceLastRun) => input.args.parse().map(|()| None)?,
                _ => Some(self.call(input, Role::Scorer, call_path.within("consider", index))?),
            };
            factors.push(Factor { scorer, response: Response::new(consideration, node.consider.len()) });
        }
        Ok(factors)
    }

    fn weight(
        &mut self,
        node: &Node,
        parent_rule: Option<Rule>,
        call_path: CallPath,
    ) -> Result<Amount<f32>, Error> {
        match (
            self.amount(&node.weight, call_path.within("weight", 0), 1.0, |weight| {
                multiplier("weight", weight)
            })?,
            &node.weight,
        ) {
            (Amount::Computed(_), Some(written)) if parent_rule == Some(Rule::Utility) => {
                Err(Error::new("under `utility`, what varies goes in `consider`").at(&written.span))
            }
            (weight, _) => Ok(weight),
        }
    }

    /// Works out what follows from a node's calls.
    fn finish_node(&mut self, id: NodeId) -> Result<(), Error> {
        let (node, sites) = (&mut self.program.nodes[id.index()], &self.program.sites);
        let needing = |needs: Needs| move |site: &SiteId| sites[site.index()].needs.contains(needs);
        let per_tick = node.update.iter().chain(&node.late_update).copied();
        let in_handlers = node.handlers.iter().flat_map(|handler| handler.calls.iter()).copied();
        node.waits = per_tick.clone().filter(needing(Needs::STATUS)).collect();
        node.memories = per_tick.clone().chain(in_handlers).filter(needing(Needs::MEMORY)).collect();
        let may_own = per_tick.chain(node.one_shot_calls()).any(|site| needing(Needs::COMMANDS)(&site));
        node.may_own = may_own;
        self.check_lists(id)
    }
}

fn check_shape(node: &Node, rule: Option<Rule>, parent_rule: Option<Rule>, span: &Span) -> Result<(), Error> {
    let refuse = |cause: &str| Err(Error::new(cause).at(span));
    if let Some(name) =
        node.name.as_ref().filter(|name| name.is_empty() || name.contains('/') || name.starts_with('#'))
    {
        return Err(Error::new("a node's name cannot be empty, contain `/` or start with `#`").at(&name.span));
    }
    if node.each && node.target.is_none() {
        return refuse("`each` needs a `target`");
    }
    if !node.on_initial.is_empty()
        && rule != Some(Rule::States)
        && !(rule.is_none() && node.history.is_some())
    {
        return refuse("only `states` and history nodes have an `on_initial`");
    }
    if node.history.is_some() {
        if !matches!(rule.or(parent_rule), Some(Rule::States | Rule::Parallel)) {
            return refuse("only `states` and `parallel` have a history");
        }
        let bare = Node {
            name: node.name.clone(),
            history: node.history,
            initial: node.initial.clone(),
            on_initial: node.on_initial.clone(),
            ..Node::default()
        };
        if rule.is_none() && *node != bare {
            return refuse(
                "a history node is never active, so it can have only `name`, `history`, `initial` and `on_initial`",
            );
        }
    }
    Ok(())
}

fn multiplier(key: &str, number: f64) -> Result<f32, String> {
    if (0.0..=1e18).contains(&number) {
        Ok(number as f32)
    } else {
        Err(format!("`{key}` must be between 0 and 1e18"))
    }
}
