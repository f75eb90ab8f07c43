//! Executable content and conditions, as calls.

use super::element::Element;
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::data::{Data, Kind, Located, Name};
use crate::model::map::{Call, Intrinsic};

/// Any positive delay lasts at least a tick, which keeps a sent event behind all raised ones.
const NEXT_TICK: f64 = 1e-6;

/// Foreign elements that editors put among actions. Any other is an action that we cannot run.
const EDITOR_NOTES: [&str; 3] = ["editorinfo", "geometry", "metadata"];

/// The calls for the children of `block`. The events that they emit are added to `events`.
pub(super) fn calls(block: Element<'_>, events: &mut Vec<Name>) -> Result<Vec<Call>, Error> {
    let mut calls = Vec::new();
    for action in block.all_children() {
        let delay = match (action.is_foreign(), action.tag()) {
            (true, tag) if EDITOR_NOTES.contains(&tag) => continue,
            (false, "log") => continue,
            (false, "raise") => action.allow_only(&["event"]).map(|()| None)?,
            (false, "send") => send_delay(action)?,
            _ => return Err(action.unsupported_in(block)),
        };
        if let Some(child) = action.children().next() {
            return Err(child.unsupported_in(action));
        }
        let event = action.required("event")?;
        let span = action.span();
        let name = |text: &str| Located { value: text.to_owned(), span: span.clone() };
        let mut args = vec![(name("event"), text(&event))];
        args.extend(
            delay.map(|seconds| (name("after"), Data { kind: Kind::Float(seconds), span: span.clone() })),
        );
        calls.push(Call { function: name("emit"), args: Data { kind: Kind::Record(args), span } });
        events.push(event);
    }
    Ok(calls)
}

/// The seconds until a `send` arrives; `None` if it is a `raise` by another name.
fn send_delay(send: Element<'_>) -> Result<Option<f64>, Error> {
    send.allow_only(&["event", "delay", "id", "target", "type"])?;
    send.choice("type", &["scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"])?;
    send.choice("target", &["#_internal"])?;
    let Some(delay) = send.attribute("delay") else {
        return Ok(send.attribute("target").is_none().then_some(NEXT_TICK));
    };
    let malformed = || format!("<send> needs a delay like `2s` or `500ms`, not `{}`", shortened(&delay));
    let seconds = seconds(&delay).ok_or_else(|| Error::new(malformed()).at(&delay.span))?;
    Ok(Some(seconds.max(NEXT_TICK)))
}

fn seconds(time: &str) -> Option<f64> {
    let (number, per_second) = match time.strip_suffix("ms") {
        Some(number) => (number, 1000.0),
        None => (time.strip_suffix('s')?, 1.0),
    };
    let number = number.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0)?;
    Some(number / per_second)
}

/// `In('state')`, the one condition that needs no data model.
pub(super) fn condition(cond: &Name) -> Result<Call, Error> {
    let Some(state) = state_in(cond) else {
        let message =
            format!("<transition> supports only `In('state')` as its cond, not `{}`", shortened(cond));
        return Err(Error::new(message).at(&cond.span));
    };
    let name = |text: &str| Located { value: text.to_owned(), span: cond.span.clone() };
    Ok(Call { function: name(Intrinsic::InState.name()), args: text(&name(state)) })
}

fn state_in(cond: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['\'', '"'];
    let argument = cond.strip_prefix("In")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    argument.trim().strip_prefix(QUOTES)?.strip_suffix(QUOTES).filter(|state| !state.contains(QUOTES))
}

fn text(name: &Name) -> Data {
    Data { kind: Kind::Text(name.value.clone()), span: name.span.clone() }
}
