//! Where each value of a text begins and ends.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::text::SourceFile;
use crate::data::read::{Walk, read};
use crate::data::{Syntax, key};

pub struct TextValue {
    pub range: Range<usize>,
    /// The `f` of `f(..)`.
    pub tag: Option<String>,
    /// The opening bracket, and the offset after it.
    pub bracket: Option<(char, usize)>,
    pub items: Vec<TextItem>,
}

pub struct TextItem {
    /// Where its key starts, or else its value.
    pub start: usize,
    pub key: Option<String>,
    pub value: TextValue,
    pub comma: Option<usize>,
}

impl TextValue {
    pub fn of(text: &str, syntax: Syntax) -> Result<Self, Error> {
        // The walk relies on text that is well formed and not too deep.
        read("the edited text", text, syntax)?;
        let source = SourceFile::new("", text);
        Self::read(&mut Walk::new(&source, source.text(), syntax), text, syntax)
    }

    fn read(walk: &mut Walk<'_>, text: &str, syntax: Syntax) -> Result<Self, Error> {
        let (start, tag) = (walk.offset(), walk.word());
        let pairs = [('(', ')'), ('[', ']'), ('{', '}')];
        let brackets =
            pairs.into_iter().take(if tag.is_some() { 1 } else { 3 }).find(|&(open, _)| walk.eat(open));
        let (bracket, mut items) = (brackets.map(|(open, _)| (open, walk.end)), Vec::new());
        if let Some((open, close)) = brackets {
            while !walk.eat(close) {
                let (start, mut key, mut value) = (walk.offset(), None, Self::read(walk, text, syntax)?);
                if walk.eat(':') {
                    let written = || read("", &text[value.range.clone()], syntax);
                    key = Some(match value.tag.clone().filter(|_| open == '(') {
                        Some(word) => word,
                        None => key::to_name(written()?).value,
                    });
                    value = Self::read(walk, text, syntax)?;
                }
                items.push(TextItem { start, key, value, comma: walk.eat(',').then(|| walk.end - 1) });
            }
        } else if tag.is_none() {
            walk.literal()?;
        }
        Ok(Self { range: start..walk.end, tag: tag.map(str::to_owned), bracket, items })
    }

    pub fn member(&self, key: &str) -> Option<&TextItem> {
        self.items.iter().find(|item| item.key.as_deref() == Some(key))
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |outline, key| Some(&outline.member(key)?.value))
    }

    pub fn is_record(&self) -> bool {
        self.bracket.is_some_and(|(open, _)| open != '[') && self.items.iter().all(|item| item.key.is_some())
    }
}
