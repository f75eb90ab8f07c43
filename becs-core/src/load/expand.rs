//! Includes and overrides: from maps that refer to each other to one plain tree.

use std::collections::HashMap;

use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::base::text::{Span, nearest};
use crate::behavior::registry::Registry;
use crate::data::{Data, Kind, Located, Name};
use crate::model::map::{Call, Node, Rule};

/// Whether `pattern`, such as `alive/chase`, is the end of a path of names.
pub(super) fn path_matches<'a>(pattern: &str, path: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    let mut path = path.rev();
    pattern.rsplit('/').all(|name| path.next() == Some(name))
}

/// By map: its size once it is written out, and how many nodes are below its root.
type Measures<'a> = HashMap<&'a str, (usize, usize)>;

pub(super) struct Expander<'a> {
    maps: &'a HashMap<&'a str, &'a Node>,
    registry: &'a Registry,
    limits: &'a Limits,
    /// The maps being expanded, outermost first.
    including: Vec<&'a str>,
    nodes: usize,
    /// The scene's size so far. It grows before anything is copied.
    pub size: usize,
}

impl<'a> Expander<'a> {
    /// `size` is that of the scenes that are loaded already.
    pub fn new(
        maps: &'a HashMap<&'a str, &'a Node>,
        registry: &'a Registry,
        limits: &'a Limits,
        size: usize,
    ) -> Self {
        Self { maps, registry, limits, including: Vec::new(), nodes: 0, size }
    }

    /// The map of this name, with nothing left to include or override.
    pub fn expand(&mut self, name: &Name) -> Result<Node, Error> {
        self.nodes = 1;
        self.including.clear();
        let root = self.included(name, 1, Some(name))?;
        self.grow(root.size_of_paths(0, 1), &name.span)?;
        Ok(root)
    }

    /// Refuses maps that would be too large without building them. Any other fault is left to [`expand`](Self::expand).
    pub fn check_size<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Result<(), Error> {
        let (mut size, mut known) = (self.size, HashMap::new());
        for name in names {
            let measured =
                self.measure_map(name, 1, &mut known).filter(|&(_, nodes)| nodes < self.limits.nodes_per_map);
            let Some((own, _)) = measured else { break };
            size = size.saturating_add(own);
            if size > self.limits.scene_size {
                return Err(Error::past_scene_size(self.limits).at(&name.span));
            }
        }
        Ok(())
    }

    fn measure_map(&self, name: &str, depth: usize, known: &mut Measures<'a>) -> Option<(usize, usize)> {
        let (&name, root) = self.maps.get_key_value(name).filter(|_| depth <= self.limits.nesting)?;
        if !known.contains_key(name) {
            let measured = self.measure(root, depth, known)?;
            known.insert(name, measured);
        }
        Some(known[name])
    }

    fn measure(&self, node: &Node, depth: usize, known: &mut Measures<'a>) -> Option<(usize, usize)> {
        let add = |(size, nodes): (usize, usize), more: (usize, usize)| {
            (size.saturating_add(more.0), nodes.saturating_add(more.1))
        };
        let mut total = (node.own_size(), 0);
        for name in node.include.iter() {
            total = add(total, self.measure_map(name, depth + 1, known)?);
        }
        for child in node.rules().flat_map(|(_, children)| children.iter()) {
            total = add(add(total, (0, 1)), self.measure(child, depth, known)?);
        }
        Some(total)
    }

    pub fn grow(&mut self, by: usize, span: &Span) -> Result<(), Error> {
        self.size = self.size.saturating_add(by);
        if self.size > self.limits.scene_size {
            Err(Error::past_scene_size(self.limits).at(span))
        } else {
            Ok(())
        }
    }

    /// Changes the written arguments in every call of `over`'s function in the nodes that `pattern` names, and in
    /// their unnamed descendants. The empty pattern names `root`. Returns whether there was such a call.
    pub fn apply_override(&mut self, root: &mut Node, pattern: &str, over: &Call) -> Result<bool, Error> {
        // It looks through all of `root`, and at worst is copied into each call.
        self.grow(root.size().saturating_mul(over.size()), &over.function.span)?;
        let change = Override {
            pattern,
            over,
            spellings: self.registry.spellings(&over.function),
            branching: self.registry.spellings("becs::if"),
            arguments: self.registry.arguments_of(&over.function),
        };
        change.node(root, &mut Vec::new(), pattern.is_empty())
    }

    fn included(&mut self, name: &Name, depth: usize, rename: Option<&Name>) -> Result<Node, Error> {
        let Some((&known, &root)) = self.maps.get_key_value(name.as_str()) else {
            let mut names: Vec<_> = self.maps.keys().collect();
            names.sort_unstable();
            return Err(Error::unknown("map", name, names).at(&name.span));
        };
        if let Some(start) = self.including.iter().position(|&outer| outer == known) {
            let cycle = self.including[start..].join(" -> ");
            return Err(Error::new(format!("maps include each other: {cycle} -> {known}")).at(&name.span));
        }
        self.including.push(known);
        let node = self.node(root, depth, &name.span, rename)?;
        self.including.pop();
        Ok(node)
    }

    fn node(
        &mut self,
        written: &Node,
        depth: usize,
        span: &Span,
        rename: Option<&Name>,
    ) -> Result<Node, Error> {
        if depth.max(self.including.len()) > self.limits.nesting {
            let limit = self.limits.nesting;
            return Err(Error::new(format!("nodes are nested more than {limit} deep"))
                .past(Limit::Nesting)
                .at(span));
        }
        self.grow(written.own_size(), span)?;
        let mut node = Node::default();
        for name in written.include.iter() {
            node.absorb(&self.included(name, depth, None)?, |children| Ok(children.to_vec()))?;
        }
        node.absorb(written, |children| {
            let expand = |child: &Located<Node>| {
                self.nodes += 1;
                if self.nodes > self.limits.nodes_per_map {
                    let limit = self.limits.nodes_per_map;
                    let cause = format!("the map has more than {limit} nodes");
                    return Err(Error::new(cause).past(Limit::NodesPerMap).at(&child.span));
                }
                let value = self.node(child, depth + 1, &child.span, None)?;
                Ok(Located::placed(value, child.span.clone()))
            };
            children.iter().map(expand).collect()
        })?;
        node.name = rename.or(written.known_as()).cloned();
        for (path, calls) in written.with.iter() {
            for call in calls {
                if !self.apply_override(&mut node, path, call)? {
                    return Err(node.unmatched(path, call));
                }
            }
        }
        Ok(node)
    }
}

type Nodes = Vec<Located<Node>>;

impl Node {
    /// A node that is just an include is known by the included map's name.
    pub(super) fn known_as(&self) -> Option<&Name> {
        self.name.as_ref().or(if let [only] = self.include.as_slice() { Some(only) } else { None })
    }

    /// Merges another node into this one: its lists are appended, and its settings win.
    pub(super) fn absorb(
        &mut self,
        other: &Self,
        mut children_of: impl FnMut(&[Located<Self>]) -> Result<Nodes, Error>,
    ) -> Result<(), Error> {
        macro_rules! merge {
            (options: $($option:ident)*; flags: $($flag:ident)*; lists: $($list:ident)*) => {
                $(if other.$option.is_some() { self.$option.clone_from(&other.$option); })*
                $(self.$flag |= other.$flag;)*
                $(self.$list.extend_from_slice(&other.$list);)*
            };
        }
        merge! {
            options: group target when interruptible hold_for cooldown weight history every inertia times retry;
            flags: each repeat is_final any;
            lists: consider enter on_initial update late_update exit draw on
        }
        if !other.initial.is_empty() {
            self.initial.clone_from(&other.initial);
        }
        for (rule, children) in other.rules() {
            if let Some((earlier, _)) = self.rules().find(|(earlier, _)| *earlier != rule) {
                let cause = format!(
                    "a node has one rule, and this has both `{}` and `{}`",
                    earlier.name(),
                    rule.name()
                );
                return Err(Error::new(cause).at(&children.span));
            }
            let slot = self.slot(rule).get_or_insert_default();
            slot.span = children.span.clone();
            slot.extend(children_of(children)?);
        }
        Ok(())
    }

    pub(super) fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let rule = self.children().map_or(Rule::States, |(rule, _)| rule);
        self.slot(rule).iter_mut().flat_map(|children| children.iter_mut()).map(|child| &mut child.value)
    }

    fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        let Self { target, when, consider, enter, on_initial, update, late_update, exit, draw, on, .. } =
            self;
        let handlers =
            on.iter_mut().flat_map(|handler| handler.value.when.iter_mut().chain(&mut handler.value.calls));
        let inputs = consider.iter_mut().map(|consideration| &mut consideration.input);
        let lists = [enter, on_initial, update, late_update, exit, draw].into_iter().flatten();
        target.iter_mut().chain(when).chain(inputs).chain(lists).chain(handlers)
    }

    /// Calls `visit` with the path of names to each named node.
    pub(super) fn visit_paths<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut impl FnMut(&[&'a str])) {
        let depth = path.len();
        if let Some(name) = &self.name {
            path.push(name);
            visit(path);
        }
        for child in self.rules().flat_map(|(_, children)| children.iter()) {
            child.visit_paths(path, visit);
        }
        path.truncate(depth);
    }

    /// Why an override changed nothing.
    pub(super) fn unmatched(&self, pattern: &Name, call: &Call) -> Error {
        let (mut valid, mut found) = (Vec::new(), pattern.is_empty());
        self.visit_paths(&mut Vec::new(), &mut |path| {
            found |= path_matches(pattern, path.iter().copied());
            valid.extend((0..path.len()).map(|start| path[start..].join("/")));
        });
        if found {
            let cause = format!("`{pattern}` has no call of `{}` to override", call.function);
            Error::new(cause).at(&call.function.span)
        } else {
            Error::unknown("node", pattern, valid).at(&pattern.span)
        }
    }
}

struct Override<'a> {
    pattern: &'a str,
    over: &'a Call,
    spellings: [&'a str; 2],
    /// The spellings of `if`.
    branching: [&'a str; 2],
    arguments: &'static [&'static str],
}

impl Override<'_> {
    fn node(&self, node: &mut Node, path: &mut Vec<String>, inherited: bool) -> Result<bool, Error> {
        let depth = path.len();
        path.extend(node.name.as_deref().cloned());
        let here =
            inherited || (path.len() > depth && path_matches(self.pattern, path.iter().map(String::as_str)));
        let mut applied = false;
        if here {
            for call in node.calls_mut() {
                applied |= self.call(call)?;
            }
        }
        for child in node.children_mut() {
            let inherits = here && child.name.is_none();
            applied |= self.node(child, path, inherits)?;
        }
        path.truncate(depth);
        Ok(applied)
    }

    fn call(&self, call: &mut Call) -> Result<bool, Error> {
        if let Some(operands) = call.operands() {
            let (mut operands, mut applied) = (operands?, false);
            for operand in &mut operands {
                applied |= self.call(operand)?;
            }
            call.args.kind = Kind::List(operands.iter().map(Call::to_data).collect());
            return Ok(applied);
        }
        if let (true, Kind::Record(members)) =
            (self.branching.contains(&call.function.as_str()), &mut call.args.kind)
        {
            let inner = members.iter_mut().flat_map(|(_, value)| items_or_itself(value));
            let mut applied = false;
            for written in inner.filter(|written| !written.is_empty()) {
                let mut call: Call = written.parse()?;
                applied |= self.call(&mut call)?;
                *written = call.to_data();
            }
            return Ok(applied);
        }
        let matches = self.spellings.contains(&call.function.as_str());
        if matches {
            call.args = self.keyed(&call.args);
            call.args.merge(&self.keyed(&self.over.args));
        }
        Ok(matches)
    }

    /// Names an argument that was written without its name.
    fn keyed(&self, args: &Data) -> Data {
        let is_keyed = match &args.kind {
            // JSON spells `f(random(0, 1))` with one key. One that is nearly an argument's is a slip.
            Kind::Record(members) if members.len() == 1 => {
                self.arguments.contains(&members[0].0.as_str())
                    || nearest(&members[0].0, self.arguments).is_some()
            }
            other => matches!(other, Kind::Record(_)),
        };
        match self.arguments.first() {
            Some(&first) if !is_keyed => {
                Data { kind: Kind::Record(vec![(first.into(), args.clone())]), span: args.span.clone() }
            }
            _ => args.clone(),
        }
    }
}

fn items_or_itself(value: &mut Data) -> &mut [Data] {
    match value {
        Data { kind: Kind::List(items), .. } => items,
        _ => std::slice::from_mut(value),
    }
}
