//! Executable content and conditions, as calls.

use super::element::Element;
use super::script::Script;
use super::{Chart, calls};
use crate::base::error::Error;
use crate::base::limits::Limit;
use crate::base::text::shortened;
use crate::data::{Data, Kind, Name};
use crate::model::map::Call;

/// Foreign elements that editors put among actions. Any other is an action that we cannot run.
const EDITOR_NOTES: [&str; 3] = ["editorinfo", "geometry", "metadata"];

/// Each with its milliseconds. `ms` comes before `s`.
const UNITS: [(&str, f64); 5] = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7)];

impl Chart<'_> {
    /// The calls for the children of `block`.
    pub(super) fn content(&mut self, block: Element<'_>) -> Result<Vec<Call>, Error> {
        self.actions(block, &Vec::from_iter(block.all_children()), 0)
    }

    pub(super) fn condition(&self, cond: &Name) -> Result<Call, Error> {
        Ok(Script::parse(cond, &self.model)?.condition(cond))
    }

    fn actions(
        &mut self,
        block: Element<'_>,
        actions: &[Element<'_>],
        depth: usize,
    ) -> Result<Vec<Call>, Error> {
        let mut calls = Vec::new();
        for &action in actions {
            calls.push(match (action.is_foreign(), action.tag()) {
                (true, tag) if EDITOR_NOTES.contains(&tag) => continue,
                (false, "log") => continue,
                (false, "if") => {
                    self.branches(action, action, &Vec::from_iter(action.all_children()), depth + 1)?
                }
                (false, "raise" | "send" | "cancel" | "assign") => match action.children().next() {
                    Some(child) => return Err(child.unsupported_in(action)),
                    None => self.action(action)?,
                },
                _ => return Err(action.unsupported_in(block)),
            });
        }
        Ok(calls)
    }

    /// `head` is the `if` that is `block`, or one of its `elseif`s, and `rest` is all that follows that in it.
    fn branches(
        &mut self,
        block: Element<'_>,
        head: Element<'_>,
        rest: &[Element<'_>],
        depth: usize,
    ) -> Result<Call, Error> {
        let nesting = self.limits.nesting;
        if depth > nesting {
            return Err(head
                .fault(&format!("is within more than {nesting} other branches"))
                .past(Limit::Nesting));
        }
        head.allow_only(&["cond"])?;
        let when = self.condition(&head.required("cond")?)?;
        let is_head = |other: &Element<'_>| !other.is_foreign() && matches!(other.tag(), "elseif" | "else");
        let (own, later) = rest.split_at(rest.iter().position(is_head).unwrap_or(rest.len()));
        let then = self.actions(block, own, depth)?;
        let otherwise = match later.split_first() {
            None => Vec::new(),
            Some((&next, _)) if let Some(child) = next.children().next() => {
                return Err(child.unsupported_in(next));
            }
            Some((&next, rest)) if next.tag() == "elseif" => {
                vec![self.branches(block, next, rest, depth + 1)?]
            }
            Some((next, rest)) => next.allow_only(&[]).and_then(|()| self.actions(block, rest, depth))?,
        };
        Ok(calls::branch(&when, then, otherwise))
    }

    fn action(&mut self, action: Element<'_>) -> Result<Call, Error> {
        let span = action.span();
        match action.tag() {
            "assign" => {
                action.allow_only(&["location", "expr"])?;
                let (location, expr) = (action.required("location")?, action.required("expr")?);
                return self.model.assignment(&location, Script::parse(&expr, &self.model)?, &expr);
            }
            "cancel" => {
                action.allow_only(&["sendid"])?;
                return Ok(calls::keyed(
                    "becs::cancel",
                    [("id", calls::text(&action.required("sendid")?))],
                    &span,
                ));
            }
            "raise" => action.allow_only(&["event"])?,
            _ => action.allow_only(&["event", "delay", "delayexpr", "id", "target", "type"])?,
        }
        let delay = if action.tag() == "send" { send_delay(action)? } else { None };
        let event = self.events.push_mut(action.required("event")?);
        let Some(seconds) = delay else { return Ok(calls::raise(event)) };
        let (event, after) = (
            ("event", calls::text(event)),
            ("after", Data { kind: Kind::Float(seconds), span: span.clone() }),
        );
        Ok(match action.attribute("id") {
            Some(id) => calls::keyed("becs::schedule", [event, after, ("id", calls::text(&id))], &span),
            None => calls::keyed("becs::schedule", [event, after], &span),
        })
    }
}

/// The seconds until a `send` arrives; `None` if it is a `raise` by another name.
fn send_delay(send: Element<'_>) -> Result<Option<f64>, Error> {
    const QUOTES: [char; 2] = ['\'', '"'];
    send.choice("type", &["scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"])?;
    send.choice("target", &["#_internal"])?;
    let (delay, quote) = match (send.attribute("delay"), send.attribute("delayexpr")) {
        (None, None) => return Ok(send.attribute("target").is_none().then_some(0.0)),
        (Some(delay), None) => (delay, ""),
        (None, Some(delay)) => (delay, "'"),
        _ => return Err(send.fault("has both `delay` and `delayexpr`")),
    };
    let time = if quote.is_empty() {
        Some(delay.as_str())
    } else {
        delay.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES))
    };
    let malformed = || {
        format!(
            "<send> needs a delay like `{quote}2s{quote}` or `{quote}500ms{quote}`, not `{}`",
            shortened(&delay)
        )
    };
    time.and_then(seconds).map(Some).ok_or_else(|| Error::new(malformed()).at(&delay.span))
}

fn seconds(time: &str) -> Option<f64> {
    let (number, unit) = UNITS.iter().find_map(|&(name, unit)| Some((time.strip_suffix(name)?, unit)))?;
    number
        .parse::<f64>()
        .ok()
        .map(|number| number * unit / 1e3)
        .filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
}
