//! W3C SCXML statecharts as scenes.
//!
//! Maps already follow SCXML's transition algorithm, so this is a change of spelling. Whatever has no
//! spelling in a map is an error: a chart never runs with a part left out.

mod calls;
mod content;
mod data_model;
mod done;
mod element;
mod script;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use self::data_model::{COMPONENT, DataModel};
use self::element::Element;
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::base::text::{SourceFile, Span, shortened};
use crate::data::{Data, Kind, Located, Name, Names, Table};
use crate::model::map::{Call, Handler, History, Node};
use crate::model::scene::{Scene, Template};

/// The name of the map and of its entity.
const CHART: &str = "chart";

pub(super) fn import(file: &str, text: &str, limits: &Limits) -> Result<Scene, Error> {
    let source = SourceFile::new(file, text);
    let document = element::parse(&source)?;
    let root = Element::root(&document, &source);
    if root.tag() != "scxml" || root.is_foreign() {
        return Err(root.fault("is not SCXML's <scxml>, which a chart starts with"));
    }
    let mut chart = Chart {
        limits,
        is_late_bound: root.choice("binding", &["early", "late"])? == "late",
        model: DataModel::default(),
        ids: BTreeSet::new(),
        finals: BTreeMap::new(),
        patterns: BTreeMap::new(),
        events: Vec::new(),
        nodes: 0,
        size: 0,
    };
    chart.survey(root, 1)?;
    let mut map = chart.state(root)?.value;
    if map.states.is_none() {
        return Err(root.fault("has no states"));
    }
    chart.check_done_patterns()?;
    map.enter.splice(..0, chart.model.first_calls);

    let [name, component] = [CHART, COMPONENT].map(|name| Name::placed(name.to_owned(), root.span()));
    let mut entity =
        Template { name: Some(name.clone()), maps: Names(vec![name.clone()]), ..Template::default() };
    let mut scene = Scene { maps: Table(vec![(name, map)]), ..Scene::default() };
    if !chart.model.defaults.is_empty() {
        let record = |members| Data { kind: Kind::Record(members), span: root.span() };
        scene.declare.components.insert(component.clone(), record(chart.model.defaults));
        entity.components.insert(component, record(Vec::new()));
    }
    let heard = chart
        .patterns
        .into_iter()
        .filter(|(pattern, _)| pattern != "*")
        .map(|(pattern, span)| Name::placed(pattern, span));
    let mut declared = HashSet::new();
    scene.events =
        chart.events.into_iter().chain(heard).filter(|event| declared.insert(event.value.clone())).collect();
    scene.entities.push(Located::placed(entity, root.span()));
    Ok(scene)
}

struct Chart<'a> {
    limits: &'a Limits,
    is_late_bound: bool,
    model: DataModel,
    ids: BTreeSet<String>,
    /// A number for each `final` that needs a name and has none, by its offset.
    finals: BTreeMap<usize, usize>,
    /// What the transitions listen for, and what the chart sends.
    patterns: BTreeMap<String, Span>,
    events: Vec<Name>,
    nodes: usize,
    size: usize,
}

impl Chart<'_> {
    /// Checks ids and limits, and notes all that one state may need to know of another.
    fn survey(&mut self, state: Element<'_>, depth: usize) -> Result<(), Error> {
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
        let is_in_region =
            || state.parent().and_then(Element::parent).is_some_and(|above| above.tag() == "parallel");
        match state.attribute("id") {
            Some(id) => {
                self.claim(&id)?;
                self.model.histories.extend((state.tag() == "history").then_some(id.value));
            }
            None if state.tag() == "final" && is_in_region() => {
                _ = self.finals.insert(state.offset(), self.nodes)
            }
            None => {}
        }
        for child in state.children() {
            match child.tag() {
                "state" | "parallel" | "final" | "history" => self.survey(child, depth + 1)?,
                "datamodel" if self.is_late_bound && depth > 1 => {
                    return Err(child.fault("is not supported inside a state with `binding=\"late\"`"));
                }
                "datamodel" => self.model.read(child)?,
                "transition" => {
                    for pattern in child.names("event").iter().map(without_wildcard) {
                        self.patterns.entry(pattern.value).or_insert(pattern.span);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn name(&self, state: Element<'_>) -> Option<Name> {
        let made_up = || {
            self.finals
                .get(&state.offset())
                .map(|number| Name::placed(format!("final@{number}"), state.span()))
        };
        state.attribute("id").or_else(made_up)
    }

    fn claim(&mut self, id: &Name) -> Result<(), Error> {
        let complaint = if id.is_empty() || id.contains(|c: char| c.is_whitespace() || c == '/' || c == '#') {
            "must be one word without `/` or `#`"
        } else if id.value == "self" {
            "is what a map calls a handler's own node; choose another"
        } else if !self.ids.insert(id.value.clone()) {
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
            name: self.name(state),
            is_final: tag == "final",
            initial: state.names("initial"),
            ..Node::default()
        };
        if tag == "parallel" {
            self.count_done_tests(state)?;
        }
        let (mut children, mut histories) = (Vec::new(), Vec::new());
        for child in state.children() {
            match (tag, child.tag()) {
                (_, "onentry") => node.enter.extend(self.content(child)?),
                (_, "onexit") => node.exit.extend(self.content(child)?),
                ("final", _) | ("parallel", "final" | "initial") => return Err(child.unsupported_in(state)),
                (_, "state" | "parallel" | "final") => children.push(self.state(child)?),
                (_, "datamodel") => {}
                (_, "history") => histories.push(self.history(child)?),
                (_, "transition") => node.on.push(self.handler(child, state)?),
                (_, "initial") if node.initial.is_empty() => {
                    (node.initial, node.on_initial) = self.default_transition(child)?
                }
                (_, "initial") => return Err(child.fault("repeats the state's `initial`")),
                _ => return Err(child.unsupported_in(state)),
            }
        }
        if node.is_final {
            node.enter.extend(self.done_calls(state)?);
            // The standard ends the chart here, and so exits the state. Ours stays in it, to show where it ended.
            if state.parent().is_some_and(|parent| parent.tag() == "scxml") {
                node.enter.append(&mut node.exit);
            }
        }
        // Last, so that the first child is a state to start in.
        children.append(&mut histories);
        let rule = if tag == "parallel" { &mut node.parallel } else { &mut node.states };
        *rule = (!children.is_empty()).then(|| Located::placed(children, state.span()));
        Ok(Located::placed(node, state.span()))
    }

    fn handler(&mut self, transition: Element<'_>, source: Element<'_>) -> Result<Located<Handler>, Error> {
        transition.allow_only(&["event", "cond", "target", "type"])?;
        // The standard treats an internal transition of a `parallel` as external.
        let internal = transition.choice("type", &["external", "internal"])? == "internal";
        let stays_inside = internal && source.tag() != "parallel" || source.tag() == "scxml";
        let to = transition.names("target");
        let event = Names::from_iter(transition.names("event").iter().map(without_wildcard));
        let handler = Handler {
            when: transition.attribute("cond").map(|cond| self.condition(&cond)).transpose()?,
            calls: self.content(transition)?,
            reenter: !stays_inside && !to.is_empty(),
            eager: event.is_empty(),
            event,
            to,
            ..Handler::default()
        };
        Ok(Located::placed(handler, transition.span()))
    }

    fn history(&mut self, history: Element<'_>) -> Result<Located<Node>, Error> {
        history.allow_only(&["id", "type"])?;
        let deep = history.choice("type", &["shallow", "deep"])? == "deep";
        let (initial, on_initial) = self.default_transition(history)?;
        let node = Node {
            name: history.attribute("id"),
            history: Some(if deep { History::Deep } else { History::Shallow }),
            initial,
            on_initial,
            ..Node::default()
        };
        Ok(Located::placed(node, history.span()))
    }

    /// The targets and the content of the one transition in an `initial` or a `history`.
    fn default_transition(&mut self, parent: Element<'_>) -> Result<(Names, Vec<Call>), Error> {
        let mut found = None;
        for transition in parent.children() {
            if transition.tag() != "transition" {
                return Err(transition.unsupported_in(parent));
            }
            if found.is_some() {
                return Err(parent.fault("may have only one <transition>"));
            }
            transition.allow_only(&["target", "type"])?;
            transition.required("target")?;
            found = Some((transition.names("target"), self.content(transition)?));
        }
        Ok(found.unwrap_or_default())
    }

    fn grow(&mut self, cause: Element<'_>, by: usize) -> Result<(), Error> {
        self.size = self.size.saturating_add(by);
        if self.size > self.limits.scene_size {
            return Err(Error::past_scene_size(self.limits).at(&cause.span()));
        }
        Ok(())
    }
}

/// `hit`, `hit.` and `hit.*` all mean the same.
fn without_wildcard(descriptor: &Name) -> Name {
    let stem = descriptor.strip_suffix(".*").or(descriptor.strip_suffix('.')).unwrap_or(descriptor);
    Located::placed(if stem.is_empty() { "*" } else { stem }.to_owned(), descriptor.span.clone())
}
