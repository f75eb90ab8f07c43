//! The pieces of RON, JSON or XML that can stand in for each other. The text need not be well formed.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort<'a> {
    Number,
    /// What is between quotes.
    Quoted,
    /// A word of an expression, or the signs between two.
    Word,
    Signs,
    /// An item of a list or a record, by the key that is nearest above it.
    Item(&'a [u8]),
    Line,
}

pub struct Piece<'a> {
    pub sort: Sort<'a>,
    pub range: Range<usize>,
}

/// The item that is being read in one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Open<'a> {
    start: usize,
    outer_key: &'a [u8],
    own_key: Option<&'a [u8]>,
}

pub fn pieces(text: &[u8]) -> Vec<Piece<'_>> {
    let (mut found, mut brackets) = (Vec::new(), Vec::new());
    let (mut open, mut quote, mut line, mut number) = (Open::default(), None, 0, None);
    for (at, &byte) in text.iter().enumerate() {
        let is_in_word = at > 0 && text[at - 1].is_ascii_alphabetic();
        match (number, byte) {
            (None, b'0'..=b'9' | b'-') if !is_in_word => number = Some(at),
            (None, _) | (_, b'0'..=b'9' | b'.') => {}
            (Some(start), _) => {
                found.push(Piece { sort: Sort::Number, range: start..at });
                number = None;
            }
        }
        match (quote, byte) {
            (_, b'\n') => {
                found.push(Piece { sort: Sort::Line, range: std::mem::replace(&mut line, at + 1)..at + 1 })
            }
            (None, b'"') => quote = Some(at + 1),
            (Some(start), b'"') if text[at - 1] != b'\\' => {
                found.push(Piece { sort: Sort::Quoted, range: start..at });
                if text[start..at].contains(&b' ') {
                    found.extend(terms(&text[start..at], start));
                }
                quote = None;
            }
            (None, b':') => open.own_key = Some(text[open.start..at].trim_ascii()),
            (None, b'(' | b'[' | b'{') => {
                brackets.push(open);
                open =
                    Open { start: at + 1, outer_key: open.own_key.unwrap_or(open.outer_key), own_key: None };
            }
            (None, b',' | b')' | b']' | b'}') => {
                if !text[open.start..at].trim_ascii().is_empty() {
                    found.push(Piece { sort: Sort::Item(open.outer_key), range: open.start..at });
                }
                let next = Open { start: at + 1, own_key: None, ..open };
                open = if byte == b',' { next } else { brackets.pop().unwrap_or(next) };
            }
            _ => {}
        }
    }
    found
}

fn terms(expression: &[u8], mut end: usize) -> impl Iterator<Item = Piece<'_>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._'".contains(byte);
    expression.chunk_by(move |one, other| is_word(one) == is_word(other)).map(move |run| {
        end += run.len();
        Piece { sort: if is_word(&run[0]) { Sort::Word } else { Sort::Signs }, range: end - run.len()..end }
    })
}
