//! From syntax to a typed tree.

use super::functions::{self, Operands};
use super::syntax::{self, Assignment, Phrase};
use super::tokens::Token;
use super::tree::{Expr, Formula, Leaf, Op, Place, Term, Type};
use super::{Code, walk};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::text::shortened;
use crate::data::{Data, Kind, Name};
use crate::model::map::Call;
use crate::storage::Datum;

pub type Meaning = (Term, Type);

/// What the names in an expression stand for.
pub trait Vocabulary {
    /// A field, a constant or an entity. `None` if there is no such path.
    fn look_up(&mut self, path: &str, write: bool) -> Result<Option<Meaning>, Error>;
    /// The error for a path that means nothing. The `words` are valid too.
    fn unknown(&self, path: &str, words: &[&str]) -> Error;
    /// Takes on a call of a scorer or a condition. For the error, the functions `others` are valid too.
    fn call(&mut self, call: Call, others: &[&str]) -> Result<Meaning, Error>;
    fn color(&self, name: &str) -> Option<[f32; 4]>;
    fn salt(&mut self) -> u64;
}

/// What a value is wanted as.
#[derive(Clone, Copy)]
pub enum Wish {
    Any,
    Exactly(Type),
    /// A number, or a bool as 1 or 0.
    Score,
}

const WORDS: [&str; 7] = ["true", "false", "none", "pi", "dt", "time", "index"];

pub struct Typer<'a> {
    vocabulary: &'a mut dyn Vocabulary,
    text: &'a Name,
    /// It stands in for a Rust function: see `Registered::formula`.
    is_stand_in: bool,
}

impl<'a> Typer<'a> {
    /// A formula that gives a value, makes assignments, or makes them if its value is true.
    pub fn formula(
        vocabulary: &'a mut dyn Vocabulary,
        value: Option<(&'a Name, Wish)>,
        assignments: Option<&'a Name>,
        is_stand_in: bool,
    ) -> Result<Formula, Error> {
        let result = value.map(|(text, wish)| {
            let mut typer = Typer { vocabulary, text, is_stand_in };
            let expr = typer.expr(&syntax::expression(text)?)?;
            typer.granted(expr, wish)
        });
        let result = result.transpose()?;
        let assignments = assignments.map_or(Ok(Vec::new()), |text| {
            let mut typer = Typer { vocabulary, text, is_stand_in };
            syntax::assignments(text)?.iter().map(|written| typer.assignment(written)).collect()
        })?;

        Self::finish(result, value.map(|(text, _)| text), assignments, is_stand_in)
    }

    /// The formula of a value that is one field or one call, and is written at `text`.
    pub fn simple(
        vocabulary: &'a mut dyn Vocabulary,
        (term, ty): Meaning,
        text: &'a Name,
        wish: Wish,
    ) -> Result<Formula, Error> {
        let result = Typer { vocabulary, text, is_stand_in: false }
            .granted(Expr { term, ty, text: 0..text.len() }, wish)?;
        Self::finish(Some(result), Some(text), Vec::new(), false)
    }

    fn finish(
        result: Option<Expr>,
        written: Option<&Name>,
        assignments: Vec<(Place, Expr)>,
        is_stand_in: bool,
    ) -> Result<Formula, Error> {
        let is_double = |term: &Term| matches!(term, Term::Field(place) if place.layout.is_double());
        let is_wide = is_stand_in
            || result.iter().any(|result| result.any(&is_double))
            || assignments.iter().any(|(place, value)| place.layout.is_double() || value.any(&is_double));
        let text = written.map(Name::to_string).unwrap_or_default();
        let formula = Formula { result, assignments, text, is_wide, is_checked: !is_stand_in, code: None };
        if let Some((text, Err(walk::NotFinite))) = written.zip(formula.constant()) {
            return Err(text.blame_at(0, Error::new("the result is not a finite number")));
        }
        Ok(Formula { code: Code::new(&formula), ..formula })
    }

    /// Whether a name has a meaning of its own.
    pub fn is_word(name: &str) -> bool {
        WORDS.contains(&name)
    }

    fn fault(&self, at: usize, cause: String) -> Error {
        self.text.blame_at(at, Error::new(cause))
    }

    fn granted(&mut self, expr: Expr, wish: Wish) -> Result<Expr, Error> {
        match (wish, expr.ty) {
            (Wish::Any, _) => Ok(expr),
            (Wish::Score, Type::Bool) => {
                let [one, zero] =
                    [1.0, 0.0].map(|number| implied(Term::Constant(number.into()), Type::Number));
                Ok(implied(Term::Apply(Op::If, vec![expr, one, zero]), Type::Number))
            }
            (Wish::Score, _) => self.coerced(expr, Type::Number),
            (Wish::Exactly(ty), _) => self.coerced(expr, ty),
        }
    }

    /// Makes a value fit a field or an argument.
    fn coerced(&mut self, expr: Expr, to: Type) -> Result<Expr, Error> {
        let at = expr.text.start;
        match (expr.term, expr.ty, to) {
            (Term::Constant(Datum::Name(name)), _, Type::Vector(4)) => {
                let color = self.vocabulary.color(name.as_str());
                let color = color.ok_or_else(|| {
                    self.fault(at, format!("`{}` is not a color", shortened(name.as_str())))
                })?;
                Ok(Expr { ty: to, term: Term::Constant(Datum::Vector(color)), text: expr.text })
            }
            (Term::Apply(Op::If, mut operands), Type::Name, Type::Vector(4)) => {
                for branch in operands.split_off(1) {
                    operands.push(self.coerced(branch, to)?);
                }
                Ok(Expr { ty: to, term: Term::Apply(Op::If, operands), text: expr.text })
            }
            (term, ty, _) if to.kind().accepts(ty.kind()) => Ok(converted(Expr { term, ..expr }, to)),
            (_, ty, _) => Err(self.fault(at, format!("expected {to}, found {ty}"))),
        }
    }

    fn assignment(
        &mut self,
        Assignment { to, sign, value }: &Assignment<'_>,
    ) -> Result<(Place, Expr), Error> {
        let Token::Path(path) = to.head else { unreachable!("the parser wants a path there") };
        let (old, mut new) = (self.path(path, to, true)?, self.expr(value)?);
        let (whole, lanes) = match &old.term {
            Term::Apply(Op::Pick(lanes), inner) => (inner[0].clone(), Some(*lanes)),
            _ => (old.clone(), None),
        };
        let Term::Field(place) = whole.term.clone() else {
            return Err(
                self.fault(to.at, format!("`{}` is not a field, so it cannot be written", shortened(path)))
            );
        };
        let ty = old.ty;
        if let Some(operator) = sign.strip_suffix('=').filter(|operator| !operator.is_empty()) {
            // A large whole number would lose its last digits on the way through a number.
            if "+-".contains(operator) && (ty, new.ty) == (Type::Integer, Type::Number) {
                new = converted(new, ty);
            }
            let (term, ty) = self.operation(operator, to.at, vec![old, new])?;
            new = Expr { term, ty, text: value.text.clone() };
        }
        self.check_variant(&whole, &new)?;
        new = self.coerced(new, ty)?;
        Ok(match lanes {
            Some(lanes) => (
                place,
                Expr { ty: whole.ty, text: 0..0, term: Term::Apply(Op::Replace(lanes), vec![whole, new]) },
            ),
            None => (place, new),
        })
    }

    /// Refuses a name that an enum field can never hold.
    fn check_variant(&self, field: &Expr, value: &Expr) -> Result<(), Error> {
        match (&field.term, &value.term) {
            (Term::Field(place), Term::Constant(Datum::Name(name))) => match place.layout.variants() {
                Some(variants) if !variants.contains(name) => {
                    let error =
                        Error::unknown("variant", name.as_str(), variants.iter().map(|valid| valid.as_str()));
                    Err(self.text.blame_at(value.text.start, error))
                }
                _ => Ok(()),
            },
            (_, Term::Apply(Op::If, operands)) => {
                operands[1..].iter().try_for_each(|branch| self.check_variant(field, branch))
            }
            _ => Ok(()),
        }
    }

    fn expr(&mut self, syntax: &Phrase<'_>) -> Result<Expr, Error> {
        let (term, ty) = match (syntax.head, syntax.operands.as_deref()) {
            (Token::Whole(whole), _) => (Term::Constant(whole.into()), Type::Integer),
            (Token::Number(number), _) => (Term::Constant(number.into()), Type::Number),
            (Token::Quoted(name), _) => (Term::Constant(Symbol::new(name).into()), Type::Name),
            (Token::Path(path), None) => return self.path(path, syntax, false),
            (Token::Sign("."), Some([vector, Phrase { head: Token::Path(lanes), at, .. }])) => {
                let vector = self.expr(vector)?;
                lanes.split('.').try_fold((vector.term, vector.ty), |(term, ty), lanes| {
                    self.pick(Expr { term, ty, text: 0..0 }, lanes, *at)
                })?
            }
            (Token::Path(name), Some(operands)) if !self.is_built_in(name, operands) => {
                self.call(name, syntax, operands)?
            }
            (Token::Path(name) | Token::Sign(name), Some(operands)) => {
                if let Some(named) = operands.iter().find(|operand| operand.key.is_some()) {
                    return Err(
                        self.fault(named.text.start, format!("`{name}` takes its values without names"))
                    );
                }
                let operands = operands.iter().map(|operand| self.expr(operand)).collect::<Result<_, _>>()?;
                self.function(name, syntax.at, operands)?
            }
            _ => unreachable!("the parser makes no other"),
        };
        Ok(Expr { term, ty, text: syntax.text.clone() })
    }

    /// With no operands, `distance()` is the scorer.
    fn is_built_in(&self, name: &str, operands: &[Phrase<'_>]) -> bool {
        functions::names().any(|own| own == name) && (name != "distance" || !operands.is_empty())
            || self.is_stand_in && name == "single"
    }

    fn path(&mut self, path: &str, syntax: &Phrase<'_>, write: bool) -> Result<Expr, Error> {
        let text = self.text;
        let blame = |error| text.blame_at(syntax.at, error);
        let (term, ty) = match (self.vocabulary.look_up(path, write).map_err(blame)?, path) {
            (Some(meaning), _) => meaning,
            (_, "true" | "false") => (Term::Constant((path == "true").into()), Type::Bool),
            (_, "none") => (Term::Constant(Datum::Entity(None)), Type::Entity),
            (_, "pi") => (Term::Constant(std::f64::consts::PI.into()), Type::Number),
            (_, "dt") => (Term::Leaf(Leaf::Step), Type::Number),
            (_, "time") => (Term::Leaf(Leaf::Time), Type::Number),
            (_, "index") => (Term::Leaf(Leaf::Repetition), Type::Integer),
            _ => {
                let (vector, lanes) =
                    path.rsplit_once('.').filter(|(_, lanes)| lanes_of(lanes).is_some()).unzip();
                let found = vector
                    .map_or(Ok(None), |vector| self.vocabulary.look_up(vector, write))
                    .map_err(blame)?;
                let ((term, ty), lanes) =
                    found.zip(lanes).ok_or_else(|| blame(self.vocabulary.unknown(path, &WORDS)))?;
                self.pick(implied(term, ty), lanes, syntax.text.end - lanes.len())?
            }
        };
        Ok(Expr { term, ty, text: syntax.text.clone() })
    }

    fn pick(&self, vector: Expr, written: &str, at: usize) -> Result<Meaning, Error> {
        match (vector.ty, lanes_of(written)) {
            (Type::Vector(count), Some(lanes)) if lanes.iter().all(|&lane| lane < count) => {
                Ok((Term::Apply(Op::Pick(lanes), vec![vector]), Type::with_lanes(written.len())))
            }
            (ty, _) => Err(self.fault(at, format!("{ty} has no `{}`", shortened(written)))),
        }
    }

    fn function(&mut self, name: &str, at: usize, mut operands: Vec<Expr>) -> Result<Meaning, Error> {
        let takes = |what: &str| format!("`{name}` takes {what}");
        match (name, operands.len()) {
            ("if", 3) => {
                let mut branches = operands.split_off(1);
                let test = self.coerced(operands.remove(0), Type::Bool)?;
                let ty = self.unify(name, Operands::Alike, &mut branches)?;
                Ok((Term::Apply(Op::If, [vec![test], branches].concat()), ty))
            }
            ("if", _) => Err(self.fault(at, takes("a condition and two values"))),
            ("color", 1) => {
                self.coerced(operands.remove(0), Type::Vector(4)).map(|color| (color.term, color.ty))
            }
            ("color", _) => Err(self.fault(at, takes("one name, such as 'red'"))),
            ("single", 1) => {
                let ty = self.unify(name, Operands::Floats, &mut operands)?;
                Ok((Term::Apply(Op::Single, operands), ty))
            }
            ("random", 0) => Ok((Term::Leaf(Leaf::Random(self.vocabulary.salt())), Type::Number)),
            ("random", 2) => {
                let ty = self.unify(name, Operands::Floats, &mut operands)?;
                let draws = (0..ty.lanes())
                    .map(|_| implied(Term::Leaf(Leaf::Random(self.vocabulary.salt())), Type::Number));
                operands.push(implied(Term::Apply(Op::Join, draws.collect()), ty));
                Ok((Term::Apply(Op::Lerp, operands), ty))
            }
            ("random", _) => Err(self.fault(at, takes("the two ends of a range, or nothing"))),
            ("(" | "vec2" | "vec3" | "vec4", _) => self.vector(name, at, operands),
            _ => self.operation(name, at, operands),
        }
    }

    fn vector(&self, name: &str, at: usize, mut parts: Vec<Expr>) -> Result<Meaning, Error> {
        for part in parts.chunks_mut(1) {
            self.unify("a vector", Operands::Floats, part)?;
        }
        let lanes = parts.iter().map(|part| part.ty.lanes()).sum();
        match name.strip_prefix("vec").and_then(|digit| digit.parse().ok()) {
            Some(wanted) if lanes == 1 => Ok((Term::Apply(Op::Convert, parts), Type::Vector(wanted))),
            Some(wanted) if lanes != usize::from(wanted) => {
                Err(self.fault(at, format!("`{name}` takes {wanted} numbers, not {lanes}")))
            }
            _ if (2..=4).contains(&lanes) => Ok((Term::Apply(Op::Join, parts), Type::with_lanes(lanes))),
            _ => Err(self.fault(at, format!("a vector has 2 to 4 numbers, not {lanes}"))),
        }
    }

    fn operation(&self, name: &str, at: usize, mut operands: Vec<Expr>) -> Result<Meaning, Error> {
        let (op, takes) = functions::find(name, operands.len()).map_err(|wanted| {
            let wanted = ["one value", "two values", "three values"][wanted.unwrap_or(1) - 1];
            self.fault(at, format!("`{name}` takes {wanted}, not {}", operands.len()))
        })?;
        if let [one, other] = &operands[..] {
            self.check_variant(one, other).and(self.check_variant(other, one))?;
            if let (Op::Divide | Op::Remainder, Type::Vector(more), Type::Vector(fewer)) =
                (op, one.ty, other.ty)
                && more > fewer
            {
                return Err(self.fault(at, format!("{} cannot be divided by {}", one.ty, other.ty)));
            }
        }
        let ty = self.unify(name, takes, &mut operands)?;
        Ok((Term::Apply(op, operands), takes.result(ty)))
    }

    /// Converts operands to the type that they have in common, and returns that.
    fn unify(&self, name: &str, takes: Operands, operands: &mut [Expr]) -> Result<Type, Error> {
        let (name, mut common) =
            (if name.contains(' ') { name.to_owned() } else { format!("`{name}`") }, None);
        for Expr { ty, text, .. } in &*operands {
            let refuse = |cause| self.fault(text.start, cause);
            let own = takes
                .admit(*ty)
                .ok_or_else(|| refuse(format!("{name} takes {}, not {ty}", takes.described())))?;
            let earlier = common.unwrap_or(own);
            let differ = || refuse(format!("{name} takes two values of one type, not {earlier} and {own}"));
            common = Some(functions::common(earlier, own).ok_or_else(differ)?);
        }
        let ty = common.expect("every operation has an operand");
        for operand in operands {
            *operand = converted(std::mem::replace(operand, implied(Term::Leaf(Leaf::Step), ty)), ty);
        }
        Ok(ty)
    }

    fn call(&mut self, name: &str, syntax: &Phrase<'_>, operands: &[Phrase<'_>]) -> Result<Meaning, Error> {
        let span = self.text.span_at(syntax.at);
        let args = match operands {
            [only @ Phrase { key: None, .. }] => self.argument(only),
            _ => {
                let member = |operand: &Phrase<'_>| {
                    let unnamed = || {
                        self.fault(
                            operand.text.start,
                            format!("give each argument of `{}` its name", shortened(name)),
                        )
                    };
                    Ok((
                        Name::placed(operand.key.ok_or_else(unnamed)?.to_owned(), span.clone()),
                        self.argument(operand),
                    ))
                };
                match operands.iter().map(member).collect::<Result<_, Error>>() {
                    Ok(members) => Data { kind: Kind::Record(members), span: span.clone() },
                    // A misspelt built-in function is the likelier fault.
                    Err(error) => return self.inner_call(Call::named(name), syntax.at).and(Err(error)),
                }
            }
        };
        self.inner_call(Call { function: Name::placed(name.to_owned(), span), args }, syntax.at)
    }

    fn inner_call(&mut self, call: Call, at: usize) -> Result<Meaning, Error> {
        self.vocabulary
            .call(call, &Vec::from_iter(functions::names()))
            .map_err(|error| self.text.blame_at(at, error))
    }

    /// As a file would write it.
    fn argument(&self, syntax: &Phrase<'_>) -> Data {
        let placed = |kind| Data { kind, span: self.text.span_at(syntax.text.start) };
        placed(match (syntax.head, &syntax.operands) {
            (Token::Whole(whole), _) => Kind::Int(whole.into()),
            (Token::Number(number), _) => Kind::Float(number),
            (Token::Quoted(text) | Token::Path(text @ ("self" | "target" | "sender")), None) => {
                Kind::Text(text.to_owned())
            }
            _ => Kind::Tagged(
                "expr".into(),
                Box::new(placed(Kind::Text(self.text[syntax.text.clone()].to_owned()))),
            ),
        })
    }
}

fn implied(term: Term, ty: Type) -> Expr {
    Expr { term, ty, text: 0..0 }
}

fn converted(expr: Expr, to: Type) -> Expr {
    match (expr.ty, to) {
        (from, _) if from == to => expr,
        (Type::Integer, Type::Vector(_)) => converted(converted(expr, Type::Number), to),
        _ => Expr {
            ty: to,
            text: expr.text.start..expr.text.start,
            term: Term::Apply(Op::Convert, vec![expr]),
        },
    }
}

/// `xy` is 0 and 1. None may come twice, so that they can be written too.
fn lanes_of(letters: &str) -> Option<[u8; 4]> {
    let mut lanes = [0; 4];
    for (at, letter) in letters.char_indices() {
        *lanes.get_mut(at)? = "xyzw".find(letter).filter(|_| !letters[..at].contains(letter))? as u8;
    }
    Some(lanes)
}
