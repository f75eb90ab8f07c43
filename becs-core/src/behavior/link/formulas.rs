//! What the names in an expression mean while a scene is being loaded.

use std::sync::Arc;

use super::fields::keep_alike;
use super::{Linker, with};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::text::shortened;
use crate::behavior::call::{ComputedArgument, FieldBinding, Needs};
use crate::behavior::types::{TypedValue, color_named};
use crate::data::{Data, Kind, Name};
use crate::expression::{Formula, Home, Leaf, Meaning, Place, Term, Type, Typer, Vocabulary, Wish};
use crate::model::map::Call;
use crate::storage::{Datum, FieldLayout};

fn in_a_load<T>(work: impl FnOnce(&mut Linker) -> Result<T, Error>) -> Result<T, Error> {
    with(work).unwrap_or_else(|| Err(Error::new("a value can be computed only in a scene's calls")))
}

/// The formula of `expr(..)`, `field(..)`, `random(.., ..)` or a scorer's call.
pub fn formula(written: &Data, wish: Wish) -> Result<Formula, Error> {
    let (tag, inner) =
        written.as_tagged().ok_or_else(|| Error::new("expected a computed value").at(&written.span))?;
    let text = |text: String| Name::placed(text, written.span.clone());
    let formula = match tag.as_str() {
        "expr" => {
            let text = inner.parse()?;
            in_a_load(|linker| Typer::formula(linker, Some((&text, wish)), None, false))
        }
        "field" => {
            let path: Name = inner.parse()?;
            in_a_load(|linker| {
                let field = linker.field_term(&path, false)?.ok_or_else(|| linker.unknown_field(&path))?;
                Typer::simple(linker, field, &path, wish)
            })
        }
        "random" => {
            let (low, high) = inner.parse::<(Data, Data)>()?;
            let text = text(format!("random({}, {})", spelt(&low)?, spelt(&high)?));
            in_a_load(|linker| Typer::formula(linker, Some((&text, wish)), None, false))
        }
        _ => in_a_load(|linker| {
            let call = linker.call(Call { function: tag, args: inner }, &["expr", "field", "random"])?;
            Typer::simple(linker, call, &text(written.to_string()), wish)
        }),
    };
    formula.map_err(|error| error.at(&written.span))
}

/// A number or a vector, as an expression spells it.
fn spelt(end: &Data) -> Result<String, Error> {
    match end.kind {
        Kind::List(_) => Ok(format!(
            "({})",
            Vec::from_iter(end.parse::<Vec<f64>>()?.iter().map(|lane| format!("{lane:?}"))).join(", ")
        )),
        _ => Ok(format!("{:?}", end.parse::<f64>()?)),
    }
}

/// Adds a computed argument to the call, and returns its position.
pub(super) fn add_argument(
    written: &Data,
    formula: Formula,
    member: Option<FieldLayout>,
) -> Result<usize, Error> {
    in_a_load(|linker| {
        linker.links.arguments.push(ComputedArgument {
            written: written.clone(),
            formula: Arc::new(formula),
            member,
        });
        Ok(linker.links.arguments.len() - 1)
    })
}

/// A vector of which some numbers are computed, as one expression.
pub fn joined_lanes(lanes: &[Data]) -> Result<String, Error> {
    let lane = |lane: &Data| match lane.tag().map(|(tag, inner)| (tag.as_str(), inner)) {
        Some(("expr" | "field", inner)) => Ok(format!("({})", inner.parse::<String>()?)),
        Some(("random", inner)) => {
            inner.parse().map(|(low, high): (f64, f64)| format!("random({low:?}, {high:?})"))
        }
        _ => spelt(lane),
    };
    Ok(format!("({})", lanes.iter().map(lane).collect::<Result<Vec<_>, Error>>()?.join(", ")))
}

/// A `Value` that is computed: the constant that it comes to, or else its position and its type.
pub fn computed_value(written: &Data) -> Result<Result<Datum, (usize, Type)>, Error> {
    let formula = formula(written, Wish::Any)?;
    match (formula.constant(), formula.ty()) {
        // With all its digits, as if it had been written out.
        (Some(Ok(_)), Type::Number) => Ok(Ok(constant(&formula.text.as_str().into())?.value)),
        (Some(Ok(constant)), _) => Ok(Ok(constant)),
        (_, ty) => Ok(Err((add_argument(written, formula, None)?, ty))),
    }
}

pub fn assignments(test: Option<&Name>, assignments: &Name) -> Result<Formula, Error> {
    in_a_load(|linker| {
        Typer::formula(linker, test.map(|test| (test, Wish::Exactly(Type::Bool))), Some(assignments), false)
    })
}

pub fn constant(expression: &Name) -> Result<TypedValue, Error> {
    in_a_load(|linker| linker.constant_value(expression))
}

/// A function's own formula for these arguments, if strips can run it in the function's place.
pub fn stand_in(text: String, is_test: bool, arguments: Data) -> Option<Formula> {
    with(|linker| {
        let (text, mut trial) =
            (Name::from(text), Linker { stand_in_for: Some(arguments), ..linker.clone() });
        let (test, assignments) =
            if is_test { (Some((&text, Wish::Exactly(Type::Bool))), None) } else { (None, Some(&text)) };
        let formula = Typer::formula(&mut trial, test, assignments, true)
            .ok()
            .filter(|formula| formula.code.is_some())?;
        // An event's field has no one type.
        let is_exact = trial.links.needs == linker.links.needs && !trial.links.needs.contains(Needs::EVENT);
        is_exact.then(|| linker.links = trial.links).map(|()| formula)
    })?
}

impl Linker {
    pub(super) fn constant_value(&self, expression: &Name) -> Result<TypedValue, Error> {
        let mut formula = Typer::formula(&mut self.clone(), Some((expression, Wish::Any)), None, false)?;
        // So that a constant means what its digits would.
        formula.is_wide = true;
        let varies = || expression.blame_at(0, Error::new("only a constant can stand here, and this varies"));
        let value = formula.constant().and_then(Result::ok).ok_or_else(varies)?;
        Ok(TypedValue { value, ty: formula.ty(), is_double: false })
    }

    fn field_term(&mut self, path: &str, write: bool) -> Result<Option<Meaning>, Error> {
        let Some(mut binding) = self.find_field(path, write)? else { return Ok(None) };
        let storage = match &mut binding {
            FieldBinding::Own { .. } => Home::Own,
            FieldBinding::Resource { .. } => Home::Resource,
            FieldBinding::Event(layouts) => {
                keep_alike(layouts);
                Home::Elsewhere
            }
            _ => Home::Elsewhere,
        };
        let layout = binding.layout().expect("it is a field").clone();
        let (ty, slot) = (Type::of(&layout), self.bind(binding));
        self.links.formula_slots.push(slot);
        Ok(Some((Term::Field(Place { slot, layout, storage }), ty)))
    }

    /// What `$name` or `@name` stands for.
    fn argument(
        &mut self,
        arguments: &Data,
        name: &str,
        is_field: bool,
        write: bool,
    ) -> Result<Option<Meaning>, Error> {
        let Kind::Record(members) = &arguments.kind else { return Ok(None) };
        let Some((_, written)) = members.iter().find(|(key, _)| key.as_str() == name) else {
            return Ok(None);
        };
        if let Some(at) = self.links.arguments.iter().position(|known| known.written == *written) {
            // Equal texts may draw different numbers.
            let is_plain = !self.links.needs.contains(Needs::RANDOM);
            return Ok(
                is_plain.then(|| (Term::Leaf(Leaf::Argument(at)), self.links.arguments[at].formula.ty()))
            );
        }
        let constant = |value: Datum| Some((Term::Constant(value), Type::of_kind(value.kind(), 4)));
        match (&written.kind, written.tag()) {
            (Kind::Text(path), _) if is_field => self.field_term(path, write),
            (_, Some((tag, Data { kind: Kind::Text(path), .. }))) if tag.as_str() == "field" => {
                self.field_term(path, false)
            }
            (_, Some((tag, Data { kind: Kind::Text(text), .. }))) if tag.as_str() == "expr" => {
                let formula = Typer::formula(self, Some((&text.as_str().into(), Wish::Any)), None, false)?;
                Ok(formula.constant().and_then(Result::ok).and_then(constant))
            }
            (&Kind::Int(whole), _) => Ok(i64::try_from(whole).ok().map(Datum::Integer).and_then(constant)),
            (&Kind::Float(number), _) if crate::data::is_whole(number) => {
                Ok(constant(Datum::Integer(number as i64)))
            }
            (&Kind::Float(number), _) => Ok(constant(number.into())),
            (&Kind::Bool(value), _) => Ok(constant(value.into())),
            (Kind::Text(name), _) => Ok(constant(Symbol::new(name).into())),
            (Kind::List(items), _) => {
                let lane = |at: usize| match items.get(at).map(|item| &item.kind) {
                    Some(&Kind::Int(whole)) => Some(whole as f64 as f32),
                    Some(&Kind::Float(number)) => Some(number as f32),
                    other => other.is_none().then_some(0.0),
                };
                Ok((|| constant(Datum::Vector([lane(0)?, lane(1)?, lane(2)?, lane(3)?])))())
            }
            _ => Ok(None),
        }
    }
}

impl Vocabulary for Linker {
    fn look_up(&mut self, path: &str, write: bool) -> Result<Option<Meaning>, Error> {
        if let Some((arguments, name)) = self.stand_in_for.clone().zip(path.strip_prefix(['$', '@'])) {
            return self.argument(&arguments, name, path.starts_with('@'), write);
        }
        if let Some(constant) = self.scene_names.constants.get(path) {
            return Ok(Some((Term::Constant(constant.value), constant.ty)));
        }
        if let Some(field) = self.field_term(path, write)? {
            return Ok(Some(field));
        }
        let (term, needs) = match (path, self.scene_names.entities.get(path)) {
            ("self", _) => (Term::Leaf(Leaf::Myself), Needs::empty()),
            ("target", _) => (Term::Leaf(Leaf::Target), Needs::TARGET),
            ("sender", _) => (Term::Leaf(Leaf::Sender), Needs::EVENT),
            (_, Some(&entity)) if !Typer::is_word(path) => (Term::Constant(entity.into()), Needs::empty()),
            _ => return Ok(None),
        };
        self.links.needs |= needs;
        Ok(Some((term, Type::Entity)))
    }

    fn unknown(&self, path: &str, words: &[&str]) -> Error {
        if path.contains('.') {
            return self.unknown_field(path);
        }
        if self.types.answers.keys().any(|name| *name == path) {
            return Error::new(format!("`{0}` is a function; write `{0}()`", shortened(path)));
        }
        let named =
            self.scene_names.constants.keys().chain(self.scene_names.entities.keys()).map(String::as_str);
        let fields = self.types.fields.iter().map(|field| field.path.as_str());
        let valid = named.chain(words.iter().copied()).chain(["self", "target", "sender"]).chain(fields);
        self.types.advise_on(path, Error::unknown("name", path, valid))
    }

    fn call(&mut self, call: Call, others: &[&str]) -> Result<Meaning, Error> {
        let answers = &self.types.answers;
        let Some(&ty) = Symbol::find(&call.function).and_then(|name| answers.get(&name)) else {
            let valid = others.iter().copied().chain(answers.keys().map(|name| name.as_str()));
            let error = Error::unknown("function", &call.function, valid);
            return Err(match call.intrinsic() {
                Some(_) => Error::new(format!(
                    "`{}` asks about the map, so it cannot be part of an expression",
                    call.function
                )),
                None => error,
            });
        };
        self.links.calls.push((call, ty));
        Ok((Term::Leaf(Leaf::Call(self.links.calls.len() - 1)), ty))
    }

    fn color(&self, name: &str) -> Option<[f32; 4]> {
        color_named(self.types.colors, name).ok()
    }

    fn salt(&mut self) -> u64 {
        self.links.needs |= Needs::RANDOM;
        self.links.salt += 1;
        self.links.salt
    }
}
