//! Changing a value in RON or JSON text, and leaving the rest of the text as its author wrote it.
//!
//! The text is not compared with the new value, since it may spell things in its own way and leave out what was added when it
//! was read. The old value is compared with the new, and each difference is carried to the same place in the text.

mod comments;
mod layout;
mod outline;
mod rewrite;
#[cfg(test)]
mod tests;

use self::outline::TextValue;
use super::{Data, Kind, Syntax};
use crate::base::error::Error;
use crate::base::text::{Location, Notation, SourceFile};

pub(crate) struct EditedText {
    /// With `\n` alone at the ends of its lines, if they all had `\r\n`.
    text: String,
    had_returns: bool,
    syntax: Syntax,
    outline: TextValue,
}

impl EditedText {
    pub fn new(text: &str, is_json: bool) -> Result<Self, Error> {
        let syntax = if is_json { Syntax::Json } else { Syntax::Ron };
        let had_returns = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let text = if had_returns { text.replace("\r\n", "\n") } else { text.to_owned() };
        Ok(Self { outline: TextValue::of(&text, syntax)?, text, had_returns, syntax })
    }

    pub fn text(&self) -> String {
        if self.had_returns { self.text.replace('\n', "\r\n") } else { self.text.clone() }
    }

    /// Whether a value is written under these keys.
    pub fn has(&self, path: &[&str]) -> bool {
        self.outline.at(path).is_some()
    }

    /// The place in the list under `key` of the item that starts at this line and column.
    pub fn position(&self, key: &str, at: &Location) -> Option<usize> {
        let offset = SourceFile::new("", &self.text).offset_at(at.line, at.column);
        self.outline.at(&[key])?.items.iter().position(|item| item.value.range.contains(&offset))
    }

    /// Changes the value under these keys. `None` stands for one that is not there.
    pub fn change(&mut self, path: &[&str], old: Option<&Data>, new: Option<&Data>) -> Result<(), Error> {
        let [old, new] = [old, new].map(|value| {
            let wrap = |inner: Option<Data>, (depth, &key): (usize, &&str)| {
                let mut record =
                    Data::from(Kind::Record(Vec::from_iter(inner.map(|inner| (key.into(), inner)))));
                // The innermost of a scene's records is a table of names.
                record.span.notation =
                    if depth > 0 && depth + 1 == path.len() { Notation::Braces } else { Notation::Plain };
                Some(record)
            };
            path.iter().enumerate().rev().fold(value.cloned(), wrap).unwrap_or_default()
        });
        self.replace(|outline| Some(outline), &old, &new)
    }

    /// Changes an item of the list under `key`.
    pub fn change_item(&mut self, key: &str, place: usize, old: &Data, new: &Data) -> Result<(), Error> {
        self.replace(|outline| Some(&outline.at(&[key])?.items.get(place)?.value), old, new)
    }

    fn replace(
        &mut self,
        find: impl Fn(&TextValue) -> Option<&TextValue>,
        old: &Data,
        new: &Data,
    ) -> Result<(), Error> {
        let written = find(&self.outline).ok_or_else(|| Error::new("the value is not in this file"))?;
        let mut text = self.text.clone();
        text.replace_range(
            written.range.clone(),
            &rewrite::rewritten(&self.text, self.syntax, written, old, new),
        );
        let outline = TextValue::of(&text, self.syntax)?;
        (self.outline, self.text) = match comments::restored((&self.text, &self.outline), (&text, &outline)) {
            Some(text) => (TextValue::of(&text, self.syntax)?, text),
            None => (outline, text),
        };
        Ok(())
    }
}
