//! Loading handlers, and resolving the names of nodes.

use super::calls::CallPath;
use super::{HandlerDef, Loader, On, Program, Watched};
use crate::base::error::Error;
use crate::base::ids::{MapId, NodeId};
use crate::base::symbol::Symbol;
use crate::behavior::call::Status;
use crate::behavior::link;
use crate::data::{Located, Name, Names};
use crate::model::input::Edge;
use crate::model::map::{Handler, Node, Rule};

impl Loader<'_> {
    pub(super) fn add_destinations(&mut self, id: NodeId, written: &Node) -> Result<(), Error> {
        let call_path = CallPath::new(id, self.program.node(id).path.as_str());
        let handlers = written
            .on
            .iter()
            .enumerate()
            .map(|(index, handler)| self.handler(handler, call_path.within("on", index)));
        let handlers = handlers.collect::<Result<_, _>>()?;
        let initial = self.initial(id, &written.initial)?;
        let node = &mut self.program.nodes[id.index()];
        (node.handlers, node.initial) = (handlers, initial);
        Ok(())
    }

    fn initial(&self, id: NodeId, names: &Names) -> Result<Vec<NodeId>, Error> {
        let node = self.program.node(id);
        let owner = if node.is_history_node { node.parent.unwrap_or(id) } else { id };
        let children = &self.program.node(owner).children;
        let Some(first) = names.first() else {
            return Ok(match self.program.node(owner).rule {
                Some(Rule::States) => children[..1].to_vec(),
                _ if node.is_history_node => children.clone(),
                _ => Vec::new(),
            });
        };
        if node.rule != Some(Rule::States) && !node.is_history_node {
            return Err(Error::new("only `states` and history nodes have an `initial`").at(&first.span));
        }
        let initial = self.program.destinations(owner, names)?;
        for (&inner, name) in initial.iter().zip(names.iter()) {
            let found = self.program.node(inner);
            let goes_round = node.is_history_node && found.is_history_node && found.parent == node.parent;
            if inner == owner || !self.program.contains(owner, inner) || goes_round {
                let cause = format!("`{name}` is not a state inside `{}`", self.program.node(owner).path);
                return Err(Error::new(cause).at(&name.span));
            }
        }
        Ok(initial)
    }

    fn handler(&mut self, handler: &Located<Handler>, call_path: CallPath) -> Result<HandlerDef, Error> {
        let refuse = |cause: &str| Err(Error::new(cause).at(&handler.span));
        let mut triggers = self.triggers(handler, call_path)?;
        if triggers.len() > 1 {
            return refuse("a handler has one trigger; write another handler for each of the others");
        }
        let on = triggers.pop().unwrap_or(On::Condition);
        if handler.consume && !matches!(on, On::Input(..)) {
            return refuse("only input can be consumed");
        }
        if handler.eager && !matches!(on, On::Condition) {
            return refuse("only a handler without a trigger can be `eager`");
        }
        let heard = self.registry.types.events.iter().filter(|event| on.hears(event.meta.full_name));
        self.events = heard.map(|event| event.id()).collect();
        let when = handler.when.as_ref().map(|call| self.test(call, call_path.within("when", 0))).transpose();
        let calls = self.call_list(&handler.calls, call_path, "do");
        self.events.clear();
        Ok(HandlerDef {
            on,
            when: when?,
            calls: calls?,
            to: self.program.destinations(call_path.node, &handler.to)?,
            reenter: handler.reenter,
            consume: handler.consume,
            eager: handler.eager,
            last: handler.last,
        })
    }

    fn triggers(&mut self, handler: &Handler, call_path: CallPath) -> Result<Vec<On>, Error> {
        let mut triggers = Vec::new();
        if !handler.event.is_empty() {
            let patterns = handler.event.iter().map(|name| self.event_patterns(name));
            triggers
                .push(On::Event(patterns.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()));
        }
        for (name, edge) in
            [(&handler.started, Edge::Started), (&handler.held, Edge::Held), (&handler.ended, Edge::Ended)]
        {
            if let Some(name) = name {
                triggers.push(On::Input(self.linked(&name.span, || link::action(name))?.0, edge));
            }
        }
        if let Some(name) = &handler.changed {
            triggers.push(self.changed(name).map_err(|error| error.at(&name.span))?);
        }
        for (seconds, repeat) in [(&handler.after, false), (&handler.every, true)] {
            if seconds.is_some() {
                triggers.push(On::Timer {
                    ticks: self.duration(seconds, call_path.within("timer", 0), 1)?,
                    repeat,
                });
            }
        }
        for (name, status) in [(&handler.done, Status::Done), (&handler.failed, Status::Failed)] {
            if let Some(name) = name {
                triggers.push(self.finished(call_path.node, name, status)?);
            }
        }
        Ok(triggers)
    }

    /// The name as it is written, and the one that a registered event of that name is sent under.
    fn event_patterns(&self, pattern: &Name) -> Result<impl Iterator<Item = Symbol> + use<>, Error> {
        let (scene_names, types) = (&self.program.scene_names, &self.registry.types);
        let registered = scene_names.registered_event(types, pattern).map(|event| event.meta.full_name);
        if registered.is_none() && pattern.as_str() != "*" && !scene_names.declares_event(pattern) {
            return Err(Error::unknown("event", pattern, scene_names.event_names(types)).at(&pattern.span));
        }
        let written = Symbol::new(pattern);
        Ok(registered.filter(|&name| name != written).into_iter().chain([written]))
    }

    fn changed(&self, name: &str) -> Result<On, Error> {
        let actions = &self.program.scene_names.actions;
        if let Some(action) = actions.get(name) {
            return Ok(On::Input(action, Edge::Changed));
        }
        if name.contains('.') {
            let (component, layout) = self.registry.types.component_field(name)?;
            return Ok(On::Changed(Watched {
                name: Symbol::new(name),
                component,
                field: Some(layout.clone()),
            }));
        }
        let component = self.registry.types.component_named(name).map_err(|_| {
            let actions = actions.iter().map(|action| action.name().as_str());
            Error::unknown("action or component", name, actions.chain(self.registry.types.component_names()))
        })?;
        if self.registry.types.component(component).codec.is_none() {
            return Err(Error::new(format!("`{name}` is opaque, so its changes cannot be seen")));
        }
        Ok(On::Changed(Watched { name: Symbol::new(name), component, field: None }))
    }

    fn finished(&self, listener: NodeId, name: &Name, status: Status) -> Result<On, Error> {
        if name.as_str() == "self" {
            return Ok(On::Finished(listener, status));
        }
        let known = &self.program.scene_names.nodes;
        match self.program.find_node(listener, name)? {
            Some(node) => Ok(On::Finished(node, status)),
            None if known.contains(name.as_str()) => Ok(On::FinishedElsewhere(Symbol::new(name), status)),
            None => Err(Error::unknown("node", name, known).at(&name.span)),
        }
    }
}

impl Program {
    /// The node that `name` means as seen from `from`: the search widens one ancestor at a time, and prefers
    /// that ancestor's own child.
    fn find_node(&self, from: NodeId, name: &Name) -> Result<Option<NodeId>, Error> {
        let Some(alias) = Symbol::find(name) else { return Ok(None) };
        for scope in self.lineage(from) {
            let root_too = usize::from(self.node(scope).parent.is_some());
            let matches =
                self.subtree(scope).skip(root_too).filter(|&node| self.node(node).aliases.contains(&alias));
            let matches: Vec<_> = matches.collect();
            match (matches.as_slice(), matches.iter().find(|&&node| self.node(node).parent == Some(scope))) {
                ([], _) => {}
                ([node], _) | (_, Some(node)) => return Ok(Some(*node)),
                ([first, second, ..], None) => {
                    let (first, second) = (self.node(*first).path, self.node(*second).path);
                    let cause = format!(
                        "`{name}` is ambiguous: it could be `{first}` or `{second}`; write more of the path"
                    );
                    return Err(Error::new(cause).at(&name.span));
                }
            }
        }
        Ok(None)
    }

    fn destinations(&self, from: NodeId, names: &Names) -> Result<Vec<NodeId>, Error> {
        let mut nodes: Vec<NodeId> = Vec::new();
        for name in names.iter() {
            let node = self.find_node(from, name)?.ok_or_else(|| {
                let root = self.lineage(from).last().unwrap_or(from);
                let valid =
                    self.subtree(root).flat_map(|node| &self.node(node).aliases).map(|alias| alias.as_str());
                Error::unknown("node", name, valid).at(&name.span)
            })?;
            for &other in &nodes {
                let fork =
                    self.lineage(node).find(|&ancestor| self.contains(ancestor, other)).unwrap_or(node);
                if fork == node || fork == other || self.node(fork).rule != Some(Rule::Parallel) {
                    let cause =
                        format!("`{name}` cannot be active together with `{}`", self.node(other).path);
                    return Err(Error::new(cause).at(&name.span));
                }
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// The expanded map, with every `to` and `initial` as a full path from the root.
    pub fn resolved(&self, map: MapId) -> Node {
        let mut root = Node::clone(&self.map(map).expanded);
        self.resolve(&mut root, &mut self.subtree(self.map(map).root));
        root
    }

    fn resolve(&self, written: &mut Node, ids: &mut impl Iterator<Item = NodeId>) {
        let Some(node) = ids.next().map(|id| self.node(id)) else { return };
        let paths = |nodes: &[NodeId]| {
            let path =
                |&id: &NodeId| self.node(id).path.as_str().split_once('/').map_or("", |(_, below)| below);
            nodes.iter().map(path).map(Name::from).collect::<Names>()
        };
        written.initial = paths(&node.initial);
        for (written, handler) in written.on.iter_mut().zip(&node.handlers) {
            written.to = paths(&handler.to);
        }
        written.children_mut().for_each(|child| self.resolve(child, ids));
    }
}
