//! An expression as it is written, before its names have a meaning.

use std::ops::Range;

use super::tokens::{Token, Tokens};
use crate::base::error::Error;
use crate::data::Name;

/// From the loosest to the tightest, as in Rust.
const OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;
const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];

pub struct Phrase<'t> {
    /// A literal, a path, a function's name or an operator. A vector in brackets has `(`.
    pub head: Token<'t>,
    /// Where the head is, and where all of it.
    pub at: usize,
    pub text: Range<usize>,
    /// A path that has them is a function's name.
    pub operands: Option<Vec<Phrase<'t>>>,
    /// If it is an argument that was given by name.
    pub key: Option<&'t str>,
    depth: usize,
}

pub struct Assignment<'t> {
    pub to: Phrase<'t>,
    pub sign: &'static str,
    pub value: Phrase<'t>,
}

pub fn expression(text: &Name) -> Result<Phrase<'_>, Error> {
    let mut tokens = Tokens::new(text)?;
    let syntax = operation(&mut tokens, 0)?;
    match tokens.next {
        Token::End => Ok(syntax),
        Token::Sign("=") => Err(tokens.fault("only `calc` assigns; to compare, write `==`")),
        _ => Err(tokens.unexpected("an operator")),
    }
}

pub fn assignments(text: &Name) -> Result<Vec<Assignment<'_>>, Error> {
    let (mut tokens, mut all) = (Tokens::new(text)?, Vec::new());
    loop {
        let Token::Path(_) = tokens.next else { return Err(tokens.unexpected("a field to write")) };
        let to = leaf(&mut tokens)?;
        let sign = ASSIGNMENTS.into_iter().find(|&sign| tokens.next == Token::Sign(sign));
        let sign = sign.ok_or_else(|| tokens.unexpected("`=`, `+=`, `-=`, `*=` or `/=`"))?;
        tokens.advance()?;
        all.push(Assignment { to, sign, value: operation(&mut tokens, 0)? });
        match (tokens.eat(";")?, tokens.next) {
            (_, Token::End) => return Ok(all),
            (false, _) => return Err(tokens.unexpected("an operator or `;`")),
            (true, _) => {}
        }
    }
}

/// Operands that are joined by operators of this level, or of tighter ones.
fn operation<'t>(tokens: &mut Tokens<'t>, least: usize) -> Result<Phrase<'t>, Error> {
    let (start, mut has_compared) = (tokens.place.start, false);
    let mut left = tokens.nested(operand)?;
    while let Token::Sign(sign) = tokens.next
        && let Some(level) =
            OPERATORS.iter().position(|signs| signs.contains(&sign)).filter(|&level| level >= least)
    {
        if std::mem::replace(&mut has_compared, level == COMPARISONS) && level == COMPARISONS {
            return Err(tokens.fault("comparisons cannot be chained; join them with `&&`"));
        }
        let operator = leaf(tokens)?;
        let right = operation(tokens, level + 1)?;
        left = applied(tokens, operator, start, vec![left, right])?;
    }
    Ok(left)
}

fn operand<'t>(tokens: &mut Tokens<'t>) -> Result<Phrase<'t>, Error> {
    let start = tokens.place.start;
    let mut value = match tokens.next {
        Token::Sign("-" | "!") => {
            let (operator, inner) = (leaf(tokens)?, tokens.nested(operand)?);
            return applied(tokens, operator, start, vec![inner]);
        }
        Token::Sign("(") => match (leaf(tokens)?, arguments(tokens)?) {
            (_, mut only) if only.len() == 1 && only[0].key.is_none() => only.remove(0),
            (bracket, lanes) => applied(tokens, bracket, start, lanes)?,
        },
        Token::Path(_) => match (leaf(tokens)?, tokens.eat("(")?) {
            (function, true) => {
                arguments(tokens).and_then(|given| applied(tokens, function, start, given))?
            }
            (path, false) => path,
        },
        Token::Whole(_) | Token::Number(_) | Token::Quoted(_) => leaf(tokens)?,
        _ => return Err(tokens.unexpected("a value")),
    };
    while tokens.next == Token::Sign(".") {
        let dot = leaf(tokens)?;
        let Token::Path(_) = tokens.next else { return Err(tokens.unexpected("lanes, such as `x` or `xy`")) };
        let lanes = leaf(tokens)?;
        value = applied(tokens, dot, start, vec![value, lanes])?;
    }
    Ok(value)
}

/// What follows a `(`, up to its `)`.
fn arguments<'t>(tokens: &mut Tokens<'t>) -> Result<Vec<Phrase<'t>>, Error> {
    let mut all = Vec::new();
    while !tokens.eat(")")? {
        let (mut ahead, mut key) = (tokens.clone(), None);
        if let Token::Path(word) = ahead.advance()?
            && ahead.eat(":")?
        {
            (*tokens, key) = (ahead, Some(word));
        }
        all.push(Phrase { key, ..operation(tokens, 0)? });
        if !tokens.eat(",")? {
            tokens.expect(")")?;
            break;
        }
    }
    Ok(all)
}

fn leaf<'t>(tokens: &mut Tokens<'t>) -> Result<Phrase<'t>, Error> {
    let text = tokens.place.clone();
    Ok(Phrase { head: tokens.advance()?, at: text.start, text, operands: None, key: None, depth: 1 })
}

fn applied<'t>(
    tokens: &Tokens<'t>,
    head: Phrase<'t>,
    start: usize,
    operands: Vec<Phrase<'t>>,
) -> Result<Phrase<'t>, Error> {
    let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
    tokens.check_depth(depth)?;
    Ok(Phrase { text: start..tokens.done, operands: Some(operands), depth, ..head })
}
