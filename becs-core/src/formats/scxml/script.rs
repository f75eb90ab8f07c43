//! The part of JavaScript that has the same meaning as our expressions: numbers, bools and strings, their operators,
//! and `In`.

use super::calls;
use super::data_model::DataModel;
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::data::Name;
use crate::expression::tokens::{Token, Tokens};
use crate::model::map::{Call, Intrinsic};

/// From the loosest to the tightest, after `?:`, `||` and `&&`.
const OPERATORS: [&[&str]; 4] =
    [&["==", "===", "!=", "!=="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScriptType {
    Number,
    Bool,
    String,
}

/// A script in our spelling.
pub(super) enum Script {
    Value(String, ScriptType),
    /// A condition that no expression can spell, since it asks for a state.
    Test(Call),
    /// `a || b` gives one of its operands, so unless those are bools it serves only as a condition.
    Truthy(Box<Self>),
}

struct Translator<'a> {
    tokens: Tokens<'a>,
    model: &'a DataModel,
}

impl ScriptType {
    pub fn described(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Bool => "a bool",
            Self::String => "a string",
        }
    }
}

impl Script {
    pub fn parse(text: &Name, model: &DataModel) -> Result<Self, Error> {
        let mut translator = Translator { tokens: Tokens::new(text)?, model };
        let script = translator.choice()?;
        translator.tokens.eat(";")?;
        if translator.tokens.next == Token::End { Ok(script) } else { Err(translator.unsupported()) }
    }

    /// `text` is what it was made from.
    pub fn condition(self, text: &Name) -> Call {
        match self.truth() {
            Ok(test) => calls::of_text("becs::expr", &test, &text.span),
            Err(call) => call,
        }
    }

    /// Whether it counts as true: as an expression, or failing that as a call.
    #[allow(clippy::result_large_err, reason = "the call is as likely as the text")]
    fn truth(self) -> Result<String, Call> {
        match self {
            Self::Value(test, ScriptType::Bool) => Ok(test),
            // NaN is false too.
            Self::Value(number, ScriptType::Number) => Ok(format!("(abs({number}) > 0.0)")),
            Self::Value(string, ScriptType::String) => Ok(format!("({string} != '')")),
            Self::Test(call) => Err(call),
            Self::Truthy(inner) => inner.truth(),
        }
    }
}

impl Translator<'_> {
    fn choice(&mut self) -> Result<Script, Error> {
        let start = self.tokens.place.start;
        let test = self.logic(Intrinsic::Any)?;
        if !self.tokens.eat("?")? {
            return Ok(test);
        }
        let (test, _) = self.value(test.truth().map_or_else(Script::Test, boolean), start)?;
        let (one, ty) = self.nested(Self::choice).and_then(|one| self.value(one, start))?;
        self.tokens.expect(":")?;
        let at = self.tokens.place.start;
        let other = self
            .nested(Self::choice)
            .and_then(|other| self.typed(other, ty, "the other branch of `?`", at))?;
        Ok(Script::Value(format!("if({test}, {one}, {other})"), ty))
    }

    fn logic(&mut self, join: Intrinsic) -> Result<Script, Error> {
        let is_any = join == Intrinsic::Any;
        let (sign, mut operands) = (if is_any { "||" } else { "&&" }, Vec::new());
        while operands.is_empty() || self.tokens.eat(sign)? {
            operands.push(if is_any { self.logic(Intrinsic::All)? } else { self.operation(0)? });
        }
        if operands.len() == 1 {
            return Ok(operands.remove(0));
        }
        let are_bools =
            operands.iter().all(|one| matches!(one, Script::Test(_) | Script::Value(_, ScriptType::Bool)));
        let truths = Vec::from_iter(operands.into_iter().map(Script::truth));
        let joined = match truths.iter().map(Result::as_deref).collect::<Result<Vec<_>, _>>() {
            Ok(tests) => boolean(format!("({})", tests.join(&format!(" {sign} ")))),
            Err(_) => {
                let each = truths
                    .into_iter()
                    .map(|truth| truth.map_or_else(Script::Test, boolean).condition(self.tokens.text));
                Script::Test(calls::joined(join, each, &self.tokens.text.span))
            }
        };
        Ok(if are_bools { joined } else { Script::Truthy(Box::new(joined)) })
    }

    fn operation(&mut self, level: usize) -> Result<Script, Error> {
        let Some(signs) = OPERATORS.get(level) else { return self.nested(Self::operand) };
        let start = self.tokens.place.start;
        let mut left = self.operation(level + 1)?;
        while let Token::Sign(sign) = self.tokens.next
            && signs.contains(&sign)
        {
            self.pass_sign()?;
            let (at, user) = (self.tokens.place.start, format!("`{sign}` here"));
            let (one, ty) = match level {
                0 => self.value(left, start)?,
                _ => (self.typed(left, ScriptType::Number, &user, start)?, ScriptType::Number),
            };
            let other = self.operation(level + 1).and_then(|right| self.typed(right, ty, &user, at))?;
            let result = if level < 2 { ScriptType::Bool } else { ty };
            left = Script::Value(format!("({one} {} {other})", sign.get(..2).unwrap_or(sign)), result);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Script, Error> {
        let (text, at) = (self.tokens.text, self.tokens.place.start);
        let written = &text[self.tokens.place.clone()];
        let value = match self.tokens.next {
            Token::Sign("!") => {
                self.tokens.advance()?;
                return Ok(match self.nested(Self::operand)?.truth() {
                    Ok(test) => boolean(format!("!{test}")),
                    Err(call) => Script::Test(calls::joined(Intrinsic::Not, [call], &text.span)),
                });
            }
            Token::Sign(sign @ ("-" | "+")) => {
                self.pass_sign()?;
                let inner = self.nested(Self::operand)?;
                let number = self.typed(inner, ScriptType::Number, &format!("`{sign}`"), at)?;
                return Ok(Script::Value(format!("{}{number}", sign.trim_matches('+')), ScriptType::Number));
            }
            Token::Sign("(") => {
                self.tokens.advance()?;
                let inner = self.choice()?;
                return if self.tokens.eat(")")? { Ok(inner) } else { Err(self.unsupported()) };
            }
            Token::Path("In") => return self.state(),
            Token::Path("true" | "false") => boolean(written.to_owned()),
            Token::Path(name) => {
                let (field, ty) = self.model.variable(name).map_err(|error| text.blame_at(at, error))?;
                Script::Value(field, ty)
            }
            // With a leading 0, it would be octal.
            Token::Whole(whole) if whole == 0 || !written.starts_with('0') => number(whole as f64),
            Token::Number(fraction) => number(fraction),
            Token::Quoted(string) if !string.contains('\\') => {
                Script::Value(written.to_owned(), ScriptType::String)
            }
            _ => return Err(self.unsupported()),
        };
        self.tokens.advance().map(|_| value)
    }

    /// `In('state')`.
    fn state(&mut self) -> Result<Script, Error> {
        self.tokens.advance()?;
        self.tokens.expect("(")?;
        let Token::Quoted(id) = self.tokens.next else {
            return Err(self.tokens.unexpected("a state's id in quotes"));
        };
        let span = self.tokens.text.span_at(self.tokens.place.start);
        self.tokens.advance()?;
        self.tokens.expect(")")?;
        Ok(match self.model.histories.contains(id) {
            true => boolean("false".into()),
            false => Script::Test(calls::of_text(Intrinsic::InState.name(), id, &span)),
        })
    }

    /// Moves past an operator, unless it is the first half of `--`.
    fn pass_sign(&mut self) -> Result<(), Error> {
        if self.tokens.text[self.tokens.place.start..].starts_with("--") {
            return Err(self.tokens.fault("`--` is not supported; use <assign>"));
        }
        self.tokens.advance().map(drop)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Script, Error>) -> Result<Script, Error> {
        let model = self.model;
        self.tokens.nested(|tokens| {
            let mut inner = Self { tokens: tokens.clone(), model };
            parse(&mut inner).inspect(|_| *tokens = inner.tokens)
        })
    }

    fn value(&self, script: Script, at: usize) -> Result<(String, ScriptType), Error> {
        let cause = match script {
            Script::Value(text, ty) => return Ok((text, ty)),
            Script::Test(_) => "`In` can be joined only with `&&`, `||` and `!`",
            Script::Truthy(_) => NOT_A_VALUE,
        };
        Err(self.tokens.text.blame_at(at, Error::new(cause)))
    }

    /// JavaScript would convert a value of another type.
    fn typed(&self, script: Script, wanted: ScriptType, user: &str, at: usize) -> Result<String, Error> {
        match self.value(script, at)? {
            (text, ty) if ty == wanted => Ok(text),
            (_, ty) => {
                let cause = format!("{user} needs {}, not {}", wanted.described(), ty.described());
                Err(self.tokens.text.blame_at(at, Error::new(cause)))
            }
        }
    }

    fn unsupported(&self) -> Error {
        match self.tokens.next {
            Token::End => self.tokens.fault("the expression ends too soon"),
            _ => {
                let written = shortened(&self.tokens.text[self.tokens.place.clone()]);
                self.tokens.fault(format!("`{written}` is not supported here"))
            }
        }
    }
}

pub(super) const NOT_A_VALUE: &str = "`&&` and `||` give a value only if they join bools";

fn boolean(test: String) -> Script {
    Script::Value(test, ScriptType::Bool)
}

fn number(value: f64) -> Script {
    Script::Value(format!("{value:?}"), ScriptType::Number)
}
