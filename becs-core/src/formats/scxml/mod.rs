//! W3C SCXML statecharts as scenes.
//!
//! Maps already follow SCXML's transition algorithm, so this is a change of spelling. Whatever has no
//! spelling in a map is an error: a chart never runs with a part left out.

mod content;
mod element;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

use self::element::Element;
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::base::text::{SourceFile, shortened};
use crate::data::{Located, Name, Names, Table, bytes_of_names, size_of_bytes};
use crate::model::map::{Handler, History, Node};
use crate::model::scene::{Scene, Template};

/// The name of the map and of its entity.
const CHART: &str = "chart";
const DONE_PREFIX: &str = "done.state.";

pub(super) fn import(file: &str, text: &str, limits: &Limits) -> Result<Scene, Error> {
    let source = SourceFile::new(file, text);
    let document = element::parse(&source)?;
    let root = Element::root(&document, &source);
    if root.tag() != "scxml" || root.is_foreign() {
        return Err(root.fault("is not SCXML's <scxml>, which a chart starts with"));
    }
    let mut chart = Chart { limits, finishes: BTreeMap::new(), events: Vec::new(), nodes: 0, size: 0 };
    chart.survey(root, 1)?;
    let map = chart.state(root)?.value;
    if map.states.is_none() {
        return Err(root.fault("has no states"));
    }

    let mut declared = HashSet::new();
    let name = Located { value: CHART.to_owned(), span: root.span() };
    let entity =
        Template { name: Some(name.clone()), maps: Names(vec![name.clone()]), ..Template::default() };
    Ok(Scene {
        events: chart.events.into_iter().filter(|event| declared.insert(event.value.clone())).collect(),
        maps: Table(vec![(name, map)]),
        entities: vec![Located { value: entity, span: root.span() }],
        ..Scene::default()
    })
}

struct Chart<'a> {
    limits: &'a Limits,
    /// For each id, whether SCXML ever reports that state done. A map also counts a plain leaf as done,
    /// and so a `parallel` with one, which a chart's transitions must not hear.
    finishes: BTreeMap<String, bool>,
    events: Vec<Name>,
    nodes: usize,
    size: usize,
}

impl Chart<'_> {
    /// Checks ids and limits before anything is built. Returns whether the state can be done.
    fn survey(&mut self, state: Element<'_>, depth: usize) -> Result<bool, Error> {
        let Limits { nesting, nodes_per_map, .. } = *self.limits;
        self.nodes += 1;
        if depth > nesting {
            return Err(state.fault(&format!("is nested more than {nesting} deep")).past(Limit::Nesting));
        }
        if self.nodes > nodes_per_map {
            return Err(state
                .fault(&format!("takes the chart past {nodes_per_map} nodes"))
                .past(Limit::NodesPerMap));
        }
        let id = state.attribute("id");
        if let Some(id) = &id {
            self.claim(id)?;
        }
        let (mut has_final, mut regions) = (false, Vec::new());
        for child in state.children().filter(|child| is_node(*child)) {
            let finishes = self.survey(child, depth + 1)?;
            has_final |= child.tag() == "final";
            regions.extend((child.tag() != "history").then_some(finishes));
        }
        let finishes = match state.tag() {
            "parallel" => !regions.is_empty() && !regions.contains(&false),
            _ => has_final,
        };
        self.finishes.extend(id.map(|id| (id.value, finishes)));
        Ok(finishes)
    }

    fn claim(&mut self, id: &Name) -> Result<(), Error> {
        let complaint = if id.is_empty() || id.contains(|c: char| c.is_whitespace() || c == '/' || c == '#') {
            "must be one word without `/` or `#`"
        } else if id.value == "self" {
            "is what a map calls a handler's own node; choose another"
        } else if self.finishes.insert(id.value.clone(), false).is_some() {
            "is used twice"
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the id `{}` {complaint}", shortened(id))).at(&id.span))
    }

    /// The node for an `scxml`, `state`, `parallel` or `final` element.
    fn state(&mut self, state: Element<'_>) -> Result<Located<Node>, Error> {
        let tag = state.tag();
        state.allow_only(match tag {
            "scxml" => &["initial", "name", "version", "datamodel", "binding"],
            "state" => &["id", "initial"],
            _ => &["id"],
        })?;
        let mut node = Node {
            name: state.attribute("id"),
            is_final: tag == "final",
            initial: state.names("initial"),
            ..Node::default()
        };
        let (mut children, mut histories) = (Vec::new(), Vec::new());
        for child in state.children() {
            match (tag, child.tag()) {
                (_, "onentry") => node.enter.extend(content::calls(child, &mut self.events)?),
                (_, "onexit") => node.exit.extend(content::calls(child, &mut self.events)?),
                ("final", _) | ("parallel", "final" | "initial") => return Err(child.unsupported_in(state)),
                (_, "state" | "parallel" | "final") => children.push(self.state(child)?),
                (_, "history") => histories.push(history(child)?),
                (_, "transition") => node.on.extend(self.handlers(child, state)?),
                (_, "initial") if node.initial.is_empty() => node.initial = default_targets(child)?,
                (_, "initial") => return Err(child.fault("repeats the state's `initial`")),
                _ => return Err(child.unsupported_in(state)),
            }
        }
        // Last, so that the first child is a state to start in.
        children.append(&mut histories);
        let rule = if tag == "parallel" { &mut node.parallel } else { &mut node.states };
        *rule = (!children.is_empty()).then(|| Located { value: children, span: state.span() });
        Ok(Located { value: node, span: state.span() })
    }

    /// A handler has one trigger, so a transition gives one for its events and one for each `done.state`.
    fn handlers(
        &mut self,
        transition: Element<'_>,
        source: Element<'_>,
    ) -> Result<Vec<Located<Handler>>, Error> {
        transition.allow_only(&["event", "cond", "target", "type"])?;
        // The standard treats an internal transition of a `parallel` as external.
        let internal = transition.choice("type", &["external", "internal"])? == "internal";
        let stays_inside = internal && source.tag() != "parallel" || source.tag() == "scxml";
        let to = transition.names("target");
        let untriggered = Handler {
            when: transition.attribute("cond").as_ref().map(content::condition).transpose()?,
            calls: content::calls(transition, &mut self.events)?,
            reenter: !stays_inside && !to.is_empty(),
            to,
            ..Handler::default()
        };

        let (descriptors, size) = (transition.names("event"), untriggered.size());
        let (mut event, mut done) = (Names::default(), Vec::new());
        for pattern in descriptors.iter().map(without_wildcard) {
            let finishing = self.finishing(&pattern)?;
            let copies = finishing.len().saturating_mul(size);
            self.grow(transition, copies.saturating_add(size_of_bytes(bytes_of_names(&finishing))))?;
            done.extend(finishing);
            if !pattern.starts_with(DONE_PREFIX) {
                event.push(pattern);
            }
        }
        self.events.extend(event.iter().filter(|pattern| pattern.value != "*").cloned());

        let mut handlers = Vec::new();
        if descriptors.is_empty() || !event.is_empty() {
            handlers.push(Handler { event, ..untriggered.clone() });
        }
        handlers.extend(done.into_iter().map(|state| Handler { done: Some(state), ..untriggered.clone() }));
        Ok(handlers.into_iter().map(|value| Located { value, span: transition.span() }).collect())
    }

    /// The states whose `done.state.<id>` event is matched by `pattern`.
    fn finishing(&self, pattern: &Name) -> Result<Vec<Name>, Error> {
        let stem = match pattern.strip_prefix(DONE_PREFIX) {
            Some(stem) => stem,
            None if matches!(pattern.as_str(), "*" | "done" | "done.state") => "",
            None => return Ok(Vec::new()),
        };
        let matches = |id: &str| {
            stem.is_empty()
                || id.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let mut matched = self.finishes.iter().filter(|(id, _)| matches(id)).peekable();
        if matched.peek().is_none() && !stem.is_empty() {
            return Err(Error::unknown("state", stem, self.finishes.keys()).at(&pattern.span));
        }
        let name = |id: &String| Located { value: id.clone(), span: pattern.span.clone() };
        Ok(matched.filter(|(_, finishes)| **finishes).map(|(id, _)| name(id)).collect())
    }

    /// Wildcards multiply a transition, so a small file could ask for a huge map.
    fn grow(&mut self, transition: Element<'_>, by: usize) -> Result<(), Error> {
        self.size = self.size.saturating_add(by);
        if self.size > self.limits.scene_size {
            return Err(Error::past_scene_size(self.limits).at(&transition.span()));
        }
        Ok(())
    }
}

fn is_node(element: Element<'_>) -> bool {
    matches!(element.tag(), "state" | "parallel" | "final" | "history")
}

/// `hit`, `hit.` and `hit.*` all mean the same.
fn without_wildcard(descriptor: &Name) -> Name {
    let stem = descriptor.strip_suffix(".*").or(descriptor.strip_suffix('.')).unwrap_or(descriptor);
    Located { value: if stem.is_empty() { "*" } else { stem }.to_owned(), span: descriptor.span.clone() }
}

fn history(history: Element<'_>) -> Result<Located<Node>, Error> {
    history.allow_only(&["id", "type"])?;
    let deep = history.choice("type", &["shallow", "deep"])? == "deep";
    let node = Node {
        name: history.attribute("id"),
        history: Some(if deep { History::Deep } else { History::Shallow }),
        initial: default_targets(history)?,
        ..Node::default()
    };
    Ok(Located { value: node, span: history.span() })
}

/// The targets of the one transition in an `initial` or a `history`.
fn default_targets(parent: Element<'_>) -> Result<Names, Error> {
    let mut targets = Names::default();
    for transition in parent.children() {
        if transition.tag() != "transition" {
            return Err(transition.unsupported_in(parent));
        }
        if !targets.is_empty() {
            return Err(parent.fault("may have only one <transition>"));
        }
        transition.allow_only(&["target", "type"])?;
        transition.required("target")?;
        if !content::calls(transition, &mut Vec::new())?.is_empty() {
            return Err(
                transition.fault(&format!("cannot raise or send in <{}>; use <onentry>", parent.tag()))
            );
        }
        targets = transition.names("target");
    }
    Ok(targets)
}
