//! Positions in source text.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::printable;

/// The bytes in each stretch of a text whose characters are counted together.
const BLOCK: usize = 1024;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file's name as it was given.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// A file's name and text, kept alive by the spans that point into it.
pub(crate) struct SourceFile {
    file: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    characters_before_blocks: OnceLock<Vec<usize>>,
}

#[cfg(feature = "formats")]
impl SourceFile {
    /// Drops a byte-order mark, which editors do not count as a column.
    pub fn new(file: &str, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Arc::new(Self {
            file: file.to_owned(),
            text: text.to_owned(),
            line_starts: OnceLock::new(),
            characters_before_blocks: OnceLock::new(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The span of the character at a byte offset into [`text`](Self::text).
    pub fn span(self: &Arc<Self>, offset: usize) -> Span {
        let offset = self.text.floor_char_boundary(offset);
        Span { source: Some(Arc::clone(self)), offset, notation: Notation::Plain }
    }

    /// The offset of a line and a column in characters, both counted from 1.
    pub fn offset_at(&self, line: usize, column: usize) -> usize {
        let start = self.line_start(line);
        let before = self.text[start..].chars().take(column.saturating_sub(1));
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

impl SourceFile {
    /// The offset of a line, counted from 1.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// Tools write a whole file on one line, so a column is not counted from the start of its line.
    fn characters_before(&self, offset: usize) -> usize {
        let block_start = |block: usize| self.text.floor_char_boundary(block * BLOCK);
        let count = |start: usize, end: usize| self.text[start..end].chars().count();
        let totals = self.characters_before_blocks.get_or_init(|| {
            let add = |total: &mut usize, block| {
                Some(std::mem::replace(total, *total + count(block_start(block), block_start(block + 1))))
            };
            (0..=self.text.len() / BLOCK).scan(0, add).collect()
        });
        totals[offset / BLOCK] + count(block_start(offset / BLOCK), offset)
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }
}

/// Where and how a value was written. The default is nowhere.
#[derive(Clone, Default)]
pub(crate) struct Span {
    source: Option<Arc<SourceFile>>,
    offset: usize,
    pub notation: Notation,
}

/// Which of RON's spellings a value had, or its Rust type suggests, so that it is written back that way.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Notation {
    #[default]
    Plain,
    /// A struct or a tuple.
    Parentheses,
    /// A map.
    Braces,
    /// Text without quotes.
    Bare,
    /// A number that is an entity's bits.
    Entity,
}

thread_local! {
    static CURRENT: RefCell<Span> = RefCell::default();
}

impl Span {
    /// The span of the value that this thread is parsing; nowhere outside a parse.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Makes this the [`current`](Self::current) span until the guard is dropped.
    pub fn enter(&self) -> impl Drop + use<> {
        struct Restore(Span);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        Restore(CURRENT.replace(self.clone()))
    }

    pub fn written_as(&self, notation: Notation) -> Self {
        Self { notation, ..self.clone() }
    }

    /// Whether the source has a quote here, and then exactly this text.
    pub fn quotes(&self, text: &str) -> bool {
        let rest = self.source.as_ref().and_then(|source| source.text[self.offset..].strip_prefix('"'));
        rest.is_some_and(|rest| rest.starts_with(text))
    }

    /// The place of what follows `before` in a text that starts here, through any quotes and escapes.
    pub fn inside(&self, before: &str) -> Option<Self> {
        let written = &self.source.as_ref()?.text[self.offset..];
        let raw = written.strip_prefix('r').and_then(|rest| rest.trim_start_matches('#').strip_prefix('"'));
        // Without quotes, it is an attribute's value.
        let (mut rest, escape) = raw
            .map(|rest| (rest, None))
            .or(written.strip_prefix('"').map(|rest| (rest, Some('\\'))))
            .unwrap_or((written, Some('&')));
        for letter in before.chars() {
            let first = rest.chars().next()?;
            let len = match (Some(first) == escape, rest.get(..2)) {
                (false, _) => {
                    (first == letter || first.is_whitespace() && letter == ' ').then(|| first.len_utf8())?
                }
                (_, Some("\\u")) if rest.starts_with("\\u{") => rest.find('}')? + 1,
                (_, Some("\\u")) => 6 * letter.len_utf16(),
                (_, Some("\\x")) => 4,
                _ if first == '&' => rest.find(';')? + 1,
                _ => 2,
            };
            rest = rest.get(len..)?;
        }
        Some(self.advanced(written.len() - rest.len()))
    }

    pub fn advanced(&self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }

    /// This place, with the notation of `other`.
    #[cfg(feature = "formats")]
    pub fn written_like(&self, other: &Self) -> Self {
        self.written_as(other.notation)
    }

    /// Tells this place from all others, for as long as its file is in memory.
    #[cfg(feature = "formats")]
    pub fn identity(&self) -> Option<(usize, usize)> {
        Some((Arc::as_ptr(self.source.as_ref()?).addr(), self.offset))
    }

    pub fn is_nowhere(&self) -> bool {
        self.source.is_none()
    }

    pub fn location(&self) -> Option<Location> {
        let source = self.source.as_ref()?;
        let line = source.line_of(self.offset);
        let column =
            source.characters_before(self.offset) - source.characters_before(source.line_start(line)) + 1;
        Some(Location { file: source.file.clone(), line, column })
    }

    /// The span's line, split at the span.
    pub fn line_around(&self) -> Option<(&str, &str)> {
        let source = self.source.as_ref()?;
        let line = source.line_of(self.offset);
        let (start, end) = (source.line_start(line), source.line_start(line + 1));
        Some((&source.text[start..self.offset], &source.text[self.offset..end]))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}"),
            None => f.write_str("nowhere"),
        }
    }
}
