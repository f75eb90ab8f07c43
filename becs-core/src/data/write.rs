//! [`Data`] into RON and JSON text, laid out as a person would.

use std::fmt::{self, Write};

use super::{Data, Kind, Name, Syntax};
use crate::base::text::Notation;

const WIDTH: usize = 110;
const INDENT: usize = 4;

pub(super) fn one_line(data: &Data) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = write_flat(&mut out, data, Syntax::Ron);
    out
}

pub(super) fn indented(data: &Data, syntax: Syntax) -> String {
    continuing("", data, syntax)
}

/// What to put after `line`, the text so far of the line on which the value starts.
pub(super) fn continuing(line: &str, data: &Data, syntax: Syntax) -> String {
    let mut out = line.to_owned();
    let indent = &line[..line.len() - line.trim_start().len()];
    let _ = write_indented(&mut out, data, syntax, indent.len());
    // It may be of tabs.
    out[line.len()..].replace(&format!("\n{:1$}", "", indent.len()), &format!("\n{indent}"))
}

/// A record's key with its colon. `bracket` is the one that the record opens with.
#[cfg(feature = "formats")]
pub(super) fn key(key: &Name, bracket: char, syntax: Syntax) -> String {
    let (mut out, group) =
        (String::new(), Group { tag: "", brackets: [bracket; 2], items: GroupItems::Values(&[]) });
    let _ = group.write_key(&mut out, Some(key), syntax);
    out
}

/// A value that has brackets, as one syntax spells it.
struct Group<'a> {
    tag: &'a str,
    brackets: [char; 2],
    items: GroupItems<'a>,
}

enum GroupItems<'a> {
    Values(&'a [Data]),
    Members(&'a [(Name, Data)]),
    Member(&'a Name, &'a Data),
}

impl<'a> Group<'a> {
    fn of(data: &'a Data, syntax: Syntax) -> Option<Self> {
        let ron = syntax == Syntax::Ron;
        let (brackets, items) = match &data.kind {
            Kind::List(items) if ron && is_tuple(data, items) => (['(', ')'], GroupItems::Values(items)),
            Kind::List(items) => (['[', ']'], GroupItems::Values(items)),
            Kind::Record(members) if ron && is_struct(data, members) => {
                (['(', ')'], GroupItems::Members(members))
            }
            Kind::Record(members) => (['{', '}'], GroupItems::Members(members)),
            Kind::Tagged(tag, args) if ron && is_word(tag) => {
                // `f((a: 1))` and `f((1, 2))` need only one pair of parentheses.
                let items = match &args.kind {
                    Kind::Record(members) if is_struct(args, members) => GroupItems::Members(members),
                    Kind::List(items) if is_tuple(args, items) => GroupItems::Values(items),
                    _ => GroupItems::Values(std::slice::from_ref(args)),
                };
                return Some(Self { tag, brackets: ['(', ')'], items });
            }
            Kind::Tagged(tag, args) => (['{', '}'], GroupItems::Member(tag, args)),
            _ => return None,
        };
        Some(Self { tag: "", brackets, items })
    }

    fn item(&self, index: usize) -> Option<(Option<&'a Name>, &'a Data)> {
        match self.items {
            GroupItems::Values(values) => values.get(index).map(|value| (None, value)),
            GroupItems::Members(members) => members.get(index).map(|(key, value)| (Some(key), value)),
            GroupItems::Member(key, value) => (index == 0).then_some((Some(key), value)),
        }
    }

    fn items(&self) -> impl Iterator<Item = (usize, Option<&'a Name>, &'a Data)> {
        (0..).map_while(|index| self.item(index).map(|(key, value)| (index, key, value)))
    }

    fn write_key(&self, out: &mut impl Write, key: Option<&Name>, syntax: Syntax) -> fmt::Result {
        match key {
            Some(key) if self.brackets[0] == '(' => write!(out, "{key}: "),
            Some(key) => write_quoted(out, key, syntax).and_then(|()| out.write_str(": ")),
            None => Ok(()),
        }
    }
}

/// One item in parentheses would read back as the item, not as a list.
fn is_tuple(data: &Data, items: &[Data]) -> bool {
    let is_number = |item: &Data| matches!(item.kind, Kind::Int(_) | Kind::Float(_));
    items.len() >= 2
        && (data.span.notation == Notation::Parentheses || items.len() <= 4 && items.iter().all(is_number))
}

fn is_struct(data: &Data, members: &[(Name, Data)]) -> bool {
    let mut keys = members.iter().map(|(key, _)| key);
    match data.span.notation {
        Notation::Braces => false,
        Notation::Parentheses => keys.all(|key| is_word(key)),
        _ => keys.all(|key| is_word(key) && !key.starts_with(char::is_uppercase)),
    }
}

/// Whether RON reads `text` without quotes as that same text.
fn is_word(text: &str) -> bool {
    const RESERVED: [&str; 10] =
        ["true", "false", "Some", "None", "inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64"];
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.contains(&text)
}

fn write_indented(out: &mut String, data: &Data, syntax: Syntax, indent: usize) -> fmt::Result {
    let used = out.rsplit('\n').next().map_or(0, |line| line.chars().count());
    // The last column is kept for a comma.
    let fits = write_flat(&mut ColumnsLeft(WIDTH.saturating_sub(used + 1)), data, syntax).is_ok();
    let Some(group) = Group::of(data, syntax).filter(|group| !fits && group.item(0).is_some()) else {
        return write_flat(out, data, syntax);
    };
    let ([open, close], inner) = (group.brackets, indent + INDENT);
    write!(out, "{}{open}", group.tag)?;
    for (index, key, value) in group.items() {
        write!(out, "\n{:inner$}", "")?;
        group.write_key(out, key, syntax)?;
        write_indented(out, value, syntax, inner)?;
        if syntax == Syntax::Ron || group.item(index + 1).is_some() {
            out.push(',');
        }
    }
    write!(out, "\n{:indent$}{close}", "")
}

fn write_flat(out: &mut impl Write, data: &Data, syntax: Syntax) -> fmt::Result {
    let Some(group) = Group::of(data, syntax) else { return write_scalar(out, data, syntax) };
    write!(out, "{}{}", group.tag, group.brackets[0])?;
    for (index, key, value) in group.items() {
        if index > 0 {
            out.write_str(", ")?;
        }
        group.write_key(out, key, syntax)?;
        write_flat(out, value, syntax)?;
    }
    out.write_char(group.brackets[1])
}

fn write_scalar(out: &mut impl Write, data: &Data, syntax: Syntax) -> fmt::Result {
    let ron = syntax == Syntax::Ron;
    match &data.kind {
        Kind::Bool(value) => write!(out, "{value}"),
        Kind::Int(number) => write!(out, "{number}"),
        Kind::Float(number) if ron || number.is_finite() => write!(out, "{number:?}"),
        Kind::Text(text) if ron && data.span.notation == Notation::Bare && is_word(text) => {
            out.write_str(text)
        }
        Kind::Text(text) => write_quoted(out, text, syntax),
        _ => out.write_str(if ron { "None" } else { "null" }),
    }
}

fn write_quoted(out: &mut impl Write, text: &str, syntax: Syntax) -> fmt::Result {
    match syntax {
        #[cfg(feature = "formats")]
        Syntax::Json => out.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?),
        // RON's escapes are Rust's.
        _ => write!(out, "{text:?}"),
    }
}

/// The columns left on a line. It fails as soon as they run out, so measuring a large value is cheap.
struct ColumnsLeft(usize);

impl Write for ColumnsLeft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.chars().count()).ok_or(fmt::Error)?;
        Ok(())
    }
}
