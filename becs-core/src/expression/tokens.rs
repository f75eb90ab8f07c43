//! The words, numbers and signs of an expression.

use std::ops::Range;

use super::{MOST_DEPTH, MOST_LENGTH};
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::data::Name;

/// The longer come first.
const SIGNS: [&str; 30] = [
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "++", "**", "+", "-", "*", "/",
    "%", "<", ">", "=", "!", "(", ")", ",", ";", ":", "?", ".",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'t> {
    Whole(i64),
    Number(f64),
    Quoted(&'t str),
    /// A word, or several with dots between them.
    Path(&'t str),
    Sign(&'static str),
    /// A character that has no meaning.
    Stray,
    End,
}

/// A cursor that rests on a token.
#[derive(Clone)]
pub struct Tokens<'t> {
    pub text: &'t Name,
    pub next: Token<'t>,
    /// Where that is.
    pub place: Range<usize>,
    /// Where the token before it ended.
    pub done: usize,
    depth: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t Name) -> Result<Self, Error> {
        if text.len() > MOST_LENGTH {
            let cause =
                format!("an expression can have {MOST_LENGTH} bytes, and this one has {}", text.len());
            return Err(Error::new(cause).at(&text.span));
        }
        let mut tokens = Self { text, next: Token::End, place: 0..0, done: 0, depth: 0 };
        tokens.advance()?;
        Ok(tokens)
    }

    /// Moves on, and returns the token that it has left.
    pub fn advance(&mut self) -> Result<Token<'t>, Error> {
        let text: &'t str = self.text;
        let rest = text[self.place.end..].trim_start();
        (self.done, self.place.start) = (self.place.end, text.len() - rest.len());
        let (token, len) = first_token(rest).map_err(|cause| self.fault(cause))?;
        self.place.end = self.place.start + len;
        Ok(std::mem::replace(&mut self.next, token))
    }

    pub fn eat(&mut self, sign: &'static str) -> Result<bool, Error> {
        let is_next = self.next == Token::Sign(sign);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, sign: &'static str) -> Result<(), Error> {
        if self.eat(sign)? { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    /// Runs a part of the parse that may come back to itself.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.check_depth(self.depth + 1)?;
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    pub fn check_depth(&self, depth: usize) -> Result<(), Error> {
        match depth {
            ..=MOST_DEPTH => Ok(()),
            _ => Err(self.fault(format!("operations are nested more than {MOST_DEPTH} deep"))),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        self.fault(match self.next {
            Token::End => format!("expected {wanted}, but the expression ends"),
            _ => format!("expected {wanted}, found `{}`", shortened(&self.text[self.place.clone()])),
        })
    }

    pub fn fault(&self, cause: impl Into<String>) -> Error {
        self.text.blame_at(self.place.start, Error::new(cause))
    }
}

/// The token that `text` starts with, and its length.
fn first_token(text: &str) -> Result<(Token<'_>, usize), String> {
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    Ok(match text.chars().next() {
        None => (Token::End, 0),
        Some(quote @ ('\'' | '"')) => {
            let (inside, _) = text[1..].split_once(quote).ok_or("this quote is never closed")?;
            (Token::Quoted(inside), inside.len() + 2)
        }
        Some(first) if first.is_ascii_digit() || first == '.' && is_digit_at(1) => number(text)?,
        Some(first) if is_letter(first) || "$@".contains(first) => {
            let len = path_length(text, first.len_utf8());
            (Token::Path(&text[..len]), len)
        }
        Some(other) => match SIGNS.into_iter().find(|sign| text.starts_with(sign)) {
            Some(sign) => (Token::Sign(sign), sign.len()),
            None => (Token::Stray, other.len_utf8()),
        },
    })
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn path_length(text: &str, mut len: usize) -> usize {
    loop {
        len = text.len() - text[len..].trim_start_matches(is_letter).len();
        let goes_on =
            |joint: &&str| text[len..].strip_prefix(joint).is_some_and(|rest| rest.starts_with(is_letter));
        match [".", "::"].into_iter().find(goes_on) {
            Some(joint) => len += joint.len(),
            None => return len,
        }
    }
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let ends = |&(at, letter): &(usize, char)| {
        let is_exponents_sign = "+-".contains(letter) && text[..at].ends_with(['e', 'E']);
        !(is_letter(letter) || letter == '.' || is_exponents_sign)
    };
    let written = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
    let digits = written.replace('_', "");
    match (digits.parse(), digits.parse::<f64>()) {
        (Ok(whole), _) => Ok((Token::Whole(whole), written.len())),
        (_, Ok(number)) if (number as f32).is_finite() => Ok((Token::Number(number), written.len())),
        (_, Ok(_)) => Err(format!("{} is too large for a 32-bit number", shortened(written))),
        _ => Err(format!("`{}` is not a number", shortened(written))),
    }
}
