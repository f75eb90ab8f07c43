//! Taking the computed members out of what is written, so that the rest can be parsed as it always is.

use std::borrow::Cow;

use super::formulas::{add_argument, formula};
use super::with;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::types::EventType;
use crate::data::{Data, Kind, Name};
use crate::expression::{Type, Wish};
use crate::storage::{Datum, FieldLayout};

/// What is parsed in a computed number's place. A function's check may refuse some of these, as with a `max` that is
/// less than its `min`, so they are tried in turn.
pub const PLACEHOLDERS: [i128; 4] = [1, 0, 1_000_000, -1_000_000];

/// Members of a payload, each with the computed argument that it is.
pub type ComputedMembers = Vec<(FieldLayout, usize)>;

pub fn try_placeholder(placeholder: i128) {
    with(|linker| linker.placeholder = placeholder);
}

pub fn has_computed_arguments() -> bool {
    with(|linker| !linker.links.arguments.is_empty()) == Some(true)
}

/// Whether `tag(..)` is a computed value.
fn is_computed(tag: &str) -> bool {
    let is_asked = |name| with(|linker| linker.types.answers.contains_key(&name));
    ["expr", "field", "random"].contains(&tag) || Symbol::find(tag).and_then(is_asked) == Some(true)
}

/// A function's arguments, with placeholders for those that are computed.
pub fn take_arguments<'d>(
    written: &'d Data,
    keys: &[&str],
    members: &[(String, FieldLayout)],
) -> Result<Cow<'d, Data>, Error> {
    let is_key = |key: &str| keys.contains(&key);
    take(written, keys.first().copied(), is_key, "", members, |_, layout| Some(layout.clone()))
}

/// Likewise a payload.
pub(super) fn take_payload<'d>(
    written: &'d Data,
    event: &EventType,
) -> Result<(Cow<'d, Data>, ComputedMembers), Error> {
    let (mut taken, is_key) =
        (Vec::new(), |key: &str| event.fields.iter().any(|(path, _)| path.split('.').nth(1) == Some(key)));
    let rest = take(
        written,
        event.first_key().filter(|key| !key.is_empty()),
        is_key,
        "event",
        &event.fields,
        |at, layout| {
            taken.push((layout.clone(), at));
            None
        },
    )?;
    Ok((rest, taken))
}

/// `destination` is told each computed argument's position, and says where in the call's arguments it goes.
fn take<'d>(
    written: &'d Data,
    first_key: Option<&str>,
    is_key: impl Fn(&str) -> bool,
    root: &str,
    members: &[(String, FieldLayout)],
    mut destination: impl FnMut(usize, &FieldLayout) -> Option<FieldLayout>,
) -> Result<Cow<'d, Data>, Error> {
    if !has_computed(written) {
        return Ok(Cow::Borrowed(written));
    }
    let is_keyed = matches!(written.kind, Kind::Record(_))
        && written.tag().is_none_or(|(key, _)| is_key(key) || !is_computed(key));
    let mut data = match first_key.filter(|_| !is_keyed) {
        Some(key) => Data {
            kind: Kind::Record(vec![(Name::placed(key.to_owned(), written.span.clone()), written.clone())]),
            span: written.span.clone(),
        },
        None => written.clone(),
    };
    let mut has_changed = false;
    visit(&mut data, root, members, &mut |value, layout| {
        let (ty, span) = (Type::of(layout), value.span.clone());
        let formula = formula(value, Wish::Exactly(ty))?;
        let constant = formula
            .constant()
            .is_some()
            .then(|| super::constant(&formula.text.as_str().into()))
            .transpose()?;
        let replacement = match (constant, formula.constant()) {
            // With all its digits, as if it had been written out.
            (Some(exact), _) if ty == Type::Number => exact.value.to_data(),
            (_, Some(Ok(constant))) if ty != Type::Entity => ty.written(constant),
            _ => {
                let at = with(|linker| linker.links.arguments.len()).unwrap_or_default();
                add_argument(value, formula, destination(at, layout))?;
                placeholder(layout)
            }
        };
        (*value, has_changed) = (Data { span, ..replacement }, true);
        Ok(())
    })?;
    Ok(if has_changed { Cow::Owned(data) } else { Cow::Borrowed(written) })
}

fn has_computed(data: &Data) -> bool {
    data.tag().is_some_and(|(tag, _)| is_computed(tag))
        || match &data.kind {
            Kind::List(items) => items.iter().any(has_computed),
            Kind::Record(members) => members.iter().any(|(_, value)| has_computed(value)),
            _ => false,
        }
}

/// Visits each computed value that stands where a member does.
fn visit(
    data: &mut Data,
    path: &str,
    members: &[(String, FieldLayout)],
    found: &mut impl FnMut(&mut Data, &FieldLayout) -> Result<(), Error>,
) -> Result<(), Error> {
    let member = members.iter().find(|(known, _)| known == path).map(|(_, layout)| layout);
    match member {
        Some(layout) if data.tag().is_some_and(|(tag, _)| is_computed(tag)) => return found(data, layout),
        None if !members.iter().any(|(known, _)| known.starts_with(path)) => return Ok(()),
        _ => {}
    }
    match &mut data.kind {
        Kind::Record(inner) => inner
            .iter_mut()
            .try_for_each(|(key, value)| visit(value, &format!("{path}.{key}"), members, found)),
        Kind::List(items) => items.iter_mut().enumerate().try_for_each(|(at, item)| {
            let lane = "xyzw".get(at..=at).filter(|_| member.is_some());
            visit(
                item,
                &format!("{path}.{}", lane.map_or_else(|| at.to_string(), str::to_owned)),
                members,
                found,
            )
        }),
        _ => Ok(()),
    }
}

fn placeholder(layout: &FieldLayout) -> Data {
    let [least, most] = layout.whole_range().unwrap_or([i64::MIN, i64::MAX]);
    let number = with(|linker| linker.placeholder).unwrap_or_default().clamp(least.into(), most.into());
    match Type::of(layout) {
        Type::Number | Type::Integer => Kind::Int(number).into(),
        Type::Vector(lanes) => Kind::List(vec![Kind::Int(number).into(); lanes.into()]).into(),
        Type::Bool => Kind::Bool(number > 0).into(),
        Type::Name => {
            Datum::Name(layout.variants().and_then(|all| all.first().copied()).unwrap_or_default()).to_data()
        }
        Type::Entity => Kind::Int(hecs::Entity::DANGLING.to_bits().get().into()).into(),
    }
}
