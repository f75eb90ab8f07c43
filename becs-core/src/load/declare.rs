//! Loading what a scene declares.

use std::sync::Arc;

use super::Program;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::link::{self, SceneNames};
use crate::behavior::registry::Registry;
use crate::behavior::types::{Members, NAME_RULE, TypedValue, Types, check_name};
use crate::data::{Data, Kind, Name};
use crate::expression::{Type, Typer};
use crate::model::scene::Declarations;
use crate::storage::Datum;

type Declare = fn(&mut Types, &Name, Members) -> Result<(), Error>;

impl Program {
    /// `base`, with the types that the scenes declare.
    pub fn registry<'r>(&'r self, base: &'r Arc<Registry>) -> &'r Arc<Registry> {
        self.registry.as_ref().unwrap_or(base)
    }

    pub(super) fn declare(&mut self, declarations: &Declarations, base: &Arc<Registry>) -> Result<(), Error> {
        let Declarations { constants, components, resources, events } = declarations;
        for (name, written) in constants.iter() {
            let refuse =
                |cause: &str| Err(Error::new(format!("cannot declare `{name}`: {cause}")).at(&name.span));
            if check_name(name).is_err() {
                return refuse(NAME_RULE);
            }
            if self.scene_names.constants.contains_key(name.as_str())
                || Typer::is_word(name)
                || link::RESERVED_ENTITY_NAMES.contains(&name.as_str())
            {
                return refuse("that name is taken");
            }
            let value = typed_value(written, &base.types, &self.scene_names)?;
            Arc::make_mut(&mut self.scene_names).constants.insert(name.to_string(), value);
        }
        let kinds: [(_, Declare); 3] = [
            (components, Types::declare_component),
            (resources, Types::declare_resource),
            (events, Types::declare_event),
        ];
        for (table, declare) in kinds {
            for (name, written) in table.iter() {
                let members = members(written, &base.types, &self.scene_names)?;
                let registry = Arc::make_mut(self.registry.get_or_insert_with(|| base.clone()));
                declare(registry.types_mut(), name, members)
                    .map_err(|error| error.context(format!("cannot declare `{name}`")).at(&name.span))?;
            }
        }
        // A constant would hide a type that is one value.
        let types = &self.registry(base).types;
        let mut names =
            constants.iter().chain(components.iter()).chain(resources.iter()).map(|(name, _)| name);
        let is_firm = |name: &str| types.find_field(name).is_some_and(|field| field.full_path == name);
        match names.find(|name| self.scene_names.constants.contains_key(name.as_str()) && is_firm(name)) {
            Some(name) => Err(Error::new(format!("`{name}` is both a constant and a field")).at(&name.span)),
            None => Ok(()),
        }
    }
}

fn members(written: &Data, types: &Arc<Types>, names: &Arc<SceneNames>) -> Result<Members, Error> {
    let is_typed = |value: &Data| {
        value.tag().is_some_and(|(tag, _)| tag.as_str() != "expr") || matches!(value.kind, Kind::Bool(_))
    };
    // JSON cannot tell `int(0)` from `(int: 0)`. A member is often called `color` or `entity`, so those are members.
    match (&written.kind, written.tag().map(|(tag, _)| tag.as_str())) {
        (Kind::Tagged(..), Some("color")) => {
            Err(Error::new("give a color a name, as in `(color: color(\"red\"))`").at(&written.span))
        }
        (Kind::Record(members), tag)
            if !matches!(tag, Some("int" | "double" | "expr")) || is_typed(&members[0].1) =>
        {
            members
                .iter()
                .map(|(name, value)| {
                    check_name(name).map_err(|_| Error::new(NAME_RULE).at(&name.span))?;
                    Ok((Symbol::new(name), typed_value(value, types, names)?))
                })
                .collect()
        }
        _ => Ok(vec![(Symbol::default(), typed_value(written, types, names)?)]),
    }
}

fn typed_value(written: &Data, types: &Arc<Types>, names: &Arc<SceneNames>) -> Result<TypedValue, Error> {
    let of = |value: Datum, ty| TypedValue { value, ty, is_double: false };
    let parse = || {
        Ok(match (&written.kind, written.tag().map(|(tag, inner)| (tag.as_str(), inner))) {
            (Kind::Null, _) => of(Datum::Entity(None), Type::Entity),
            (&Kind::Bool(value), _) => of(value.into(), Type::Bool),
            (Kind::Int(_) | Kind::Float(_), _) => {
                of(written.parse::<f32>().and(written.parse::<f64>())?.into(), Type::Number)
            }
            (Kind::Text(name), _) => of(Symbol::new(name).into(), Type::Name),
            (Kind::List(items), _) if (2..=4).contains(&items.len()) => {
                let lanes = written.parse::<Vec<f32>>()?;
                of(
                    Datum::Vector(std::array::from_fn(|at| lanes.get(at).copied().unwrap_or(0.0))),
                    Type::Vector(items.len() as u8),
                )
            }
            (_, Some(("int", inner))) => of(inner.parse::<i64>()?.into(), Type::Integer),
            (_, Some(("double", inner))) => {
                TypedValue { is_double: true, ..of(inner.parse::<f64>()?.into(), Type::Number) }
            }
            (_, Some(("color", inner))) => of(Datum::Vector(link::color(inner.parse()?)?), Type::Vector(4)),
            (_, Some(("expr", inner))) => link::constant(&inner.parse()?)?,
            (Kind::Tagged(tag, _), _) => {
                return Err(Error::unknown("kind of default", tag, ["int", "double", "color", "expr"]));
            }
            _ => {
                return Err(Error::new(
                    "expected a number, `int(..)`, a bool, a vector of 2 to 4, a name, or `None` for an entity",
                ));
            }
        })
    };
    link::linked(types, names, parse).map(|(value, _)| value).map_err(|error| error.at(&written.span))
}
