//! Parsing a call's arguments, with whatever is computed in them.

use std::borrow::Cow;

use super::Loader;
use crate::base::error::Error;
use crate::behavior::call::Body;
use crate::behavior::link::{self, Links, PLACEHOLDERS};
use crate::behavior::registry::{Calc, Expression, FunctionInfo, Role, Special};
use crate::data::{Data, Erased, Kind, typed};
use crate::expression::{Type, Wish};
use crate::model::map::Call;

pub(super) struct ParsedArguments {
    pub args: Erased,
    pub body: Body,
    pub links: Links,
}

impl Loader<'_> {
    pub(super) fn arguments(&mut self, call: &Call, info: &FunctionInfo) -> Result<ParsedArguments, Error> {
        let mut first_error = None;
        for placeholder in PLACEHOLDERS {
            let (events, mut may_try_again) = (self.events.clone(), false);
            let parsed = self.linked(&call.function.span, || {
                link::expect_events(&events);
                link::try_placeholder(placeholder);
                parse(call, info).inspect_err(|_| may_try_again = link::has_computed_arguments())
            });
            match parsed {
                Ok(((args, body), links)) => return Ok(ParsedArguments { args, body, links }),
                Err(error) => _ = first_error.get_or_insert(error),
            }
            if !may_try_again {
                break;
            }
        }
        Err(first_error.expect("it was tried at least once"))
    }
}

fn parse(call: &Call, info: &FunctionInfo) -> Result<(Erased, Body), Error> {
    let refuse =
        |cause: String| Error::new(cause).context(format!("`{}`", call.function)).at(&call.function.span);
    let written = match info.meta.computed {
        Some((members, _)) => link::take_arguments(&call.args, info.arguments, &members(""))?,
        None => Cow::Borrowed(&call.args),
    };
    let has_computed_members = matches!(written, Cow::Owned(_));
    if has_computed_members && info.args_type.is_outdated() {
        return Err(refuse(
            "its arguments have another version now, and no migration can convert one that is computed"
                .into(),
        ));
    }
    let args = info.args_type.parse_args(&written)?;
    info.meta.check(&*args).map_err(refuse)?;
    let body = match info.special {
        Some(Special::Expr) => {
            let Expression { text } = typed(&*args);
            let placed = |kind| Data { kind, span: text.span.clone() };
            let written = placed(Kind::Tagged("expr".into(), Box::new(placed(Kind::Text(text.to_string())))));
            Body::Formula(link::formula(
                &written,
                if info.role == Role::Scorer { Wish::Score } else { Wish::Exactly(Type::Bool) },
            )?)
        }
        Some(Special::Calc) => {
            let Calc { assignments, test } = typed(&*args);
            Body::Formula(link::assignments(test.as_ref(), assignments)?)
        }
        Some(Special::If) => {
            return Err(refuse(
                "it belongs in a list that runs once; for every tick, give a child node a `when`".into(),
            ));
        }
        None => {
            let text = info
                .meta
                .formula
                .as_ref()
                .filter(|_| !has_computed_members)
                .and_then(|formula| formula(&*args));
            let stand_in = text.and_then(|text| {
                link::stand_in(text, info.role == Role::Condition, info.args_type.write(&*args).ok()?)
            });
            stand_in.map_or(Body::Kernel, Body::StandIn)
        }
    };
    Ok((args, body))
}
