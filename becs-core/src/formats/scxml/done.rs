//! The `done.state` events. Each is raised on entering a `final`, if any transition listens for it.

use std::collections::BTreeSet;

use super::element::Element;
use super::{Chart, calls};
use crate::base::error::Error;
use crate::data::Name;
use crate::model::map::{Call, Intrinsic};

const PREFIX: &str = "done.state.";

/// How many `final` elements have a say in whether a state has finished.
fn count_finals(state: Element<'_>) -> usize {
    match state.tag() {
        "parallel" => state.children().map(count_finals).sum(),
        _ => state.children().filter(|child| child.tag() == "final").count(),
    }
}

impl Chart<'_> {
    /// What entering a `final` raises, once its own `onentry` has run.
    pub(super) fn done_calls(&mut self, last: Element<'_>) -> Result<Vec<Call>, Error> {
        let (mut calls, mut finished) = (Vec::new(), last.parent());
        while let Some(state) = finished {
            if let Some(event) = self.heard_event(state) {
                let raise = calls::raise(&event);
                self.grow(last, raise.size())?;
                calls.extend(match state.tag() {
                    "parallel" => {
                        self.is_finished(state).map(|test| calls::branch(&test, vec![raise], Vec::new()))
                    }
                    _ => Some(raise),
                });
                self.events.push(event);
            }
            finished = state.parent().filter(|parent| parent.tag() == "parallel");
        }
        Ok(calls)
    }

    /// Each `final` in a `parallel` asks about all the others, so a small file could make a huge map. This counts those
    /// questions before any is made.
    pub(super) fn count_done_tests(&mut self, parallel: Element<'_>) -> Result<(), Error> {
        let test = self.heard_event(parallel).and_then(|_| self.is_finished(parallel));
        // A test has up to two calls for each: `in_state`, and its region's `any`.
        let finals = count_finals(parallel);
        self.grow(parallel, test.map_or(0, |test| (test.size() + 2 * finals).saturating_mul(finals)))
    }

    fn heard_event(&self, state: Element<'_>) -> Option<Name> {
        let id = state.attribute("id")?;
        let event = format!("{PREFIX}{id}");
        let prefixes = event.match_indices('.').map(|(at, _)| &event[..at]);
        let is_heard = prefixes.chain([&event, "*"]).any(|pattern| self.patterns.contains_key(pattern));
        is_heard.then(|| Name::placed(event, id.span))
    }

    /// The condition that a state has finished. `None` if it never can.
    fn is_finished(&self, state: Element<'_>) -> Option<Call> {
        let children = state.children().filter(|child| matches!(child.tag(), "state" | "parallel" | "final"));
        let (join, tests): (_, Vec<_>) = match state.tag() {
            "parallel" => {
                (Intrinsic::All, children.map(|child| self.is_finished(child)).collect::<Option<_>>()?)
            }
            _ => {
                let names =
                    children.filter(|child| child.tag() == "final").filter_map(|last| self.name(last));
                (
                    Intrinsic::Any,
                    names.map(|name| calls::of_text(Intrinsic::InState.name(), &name, &name.span)).collect(),
                )
            }
        };
        (!tests.is_empty()).then(|| calls::joined(join, tests, &state.span()))
    }

    /// Refuses to wait for a state that is not there, unless the chart sends such an event itself.
    pub(super) fn check_done_patterns(&self) -> Result<(), Error> {
        let is_under = |name: &str, stem: &str| {
            name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let sent = BTreeSet::from_iter(self.events.iter().filter_map(|event| event.strip_prefix(PREFIX)));
        let known = BTreeSet::from_iter(self.ids.iter().map(String::as_str).chain(sent));
        for (pattern, span) in &self.patterns {
            if let Some(stem) = pattern.strip_prefix(PREFIX)
                && !known
                    .range(stem..)
                    .take_while(|name| name.starts_with(stem))
                    .any(|name| is_under(name, stem))
            {
                return Err(Error::unknown("state", stem, &self.ids).at(span));
            }
        }
        Ok(())
    }
}
