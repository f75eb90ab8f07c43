//! What a `Deserialize` can consult besides its value.
//!
//! serde passes no context down to nested types, so whoever starts a parse lends a [`Resolver`] to this thread for
//! the length of it.

use std::any::Any;
use std::cell::RefCell;

use hecs::Entity;
use serde::de;

use super::{Data, Name};
use crate::base::error::Error;
use crate::base::text::Span;

/// Gives meaning to the names in a value, and may note which were asked for.
pub(crate) trait Resolver: Any {
    fn entity(&self, name: &str) -> Result<Entity, Error>;

    /// The literal that an expression stands for, if it is a constant.
    fn constant(&mut self, expression: &Name) -> Result<Data, Error>;
    /// One that answers as this does, and whose notes can be thrown away.
    fn fork(&self) -> Box<dyn Resolver>;
}

struct Scope {
    resolver: Box<dyn Resolver>,
    /// The last error in full; serde carries only its message.
    raised: Option<Error>,
    /// An error in a `Default`, which has no way to return one.
    broken_default: Option<Error>,
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

/// Holds the scope that was there before, and puts it back even after a panic.
struct Outer(Option<Scope>);

impl Outer {
    fn replace(resolver: Option<Box<dyn Resolver>>) -> Self {
        Self(SCOPE.replace(resolver.map(|resolver| Scope { resolver, raised: None, broken_default: None })))
    }
}

impl Drop for Outer {
    fn drop(&mut self) {
        SCOPE.set(self.0.take());
    }
}

fn with<T>(work: impl FnOnce(&mut Scope) -> T) -> Option<T> {
    SCOPE.with_borrow_mut(|scope| scope.as_mut().map(work))
}

/// Runs `parse` with this resolver, and hands that back.
pub(crate) fn resolving<R: Resolver, T>(
    resolver: R,
    parse: impl FnOnce() -> Result<T, Error>,
) -> Result<(T, R), Error> {
    let _outer = Outer::replace(Some(Box::new(resolver)));
    let parsed = parse();
    let Scope { resolver, raised, broken_default } = SCOPE.take().expect("the scope was set above");
    match (parsed, raised, broken_default) {
        // It comes first, since a check may have tripped over the stand-in for what is missing.
        (.., Some(error)) => Err(error.context("in a default")),
        (Err(error), Some(raised), _) if error.message().contains(raised.message()) => Err(raised),
        (Err(error), ..) => Err(error),
        (Ok(value), ..) => Ok((value, *(resolver as Box<dyn Any>).downcast().expect("it was put in above"))),
    }
}

/// `None` unless a parse with an `R` is under way.
pub(crate) fn with_resolver<R: Resolver, T>(work: impl FnOnce(&mut R) -> T) -> Option<T> {
    with(|scope| (&mut *scope.resolver as &mut dyn Any).downcast_mut().map(work))?
}

/// Runs a parse whose result is thrown away, and with it all that it asked for.
pub(super) fn on_trial<T>(parse: impl FnOnce() -> T) -> T {
    let _outer = Outer::replace(with(|scope| scope.resolver.fork()));
    parse()
}

pub(crate) fn entity(name: &str) -> Result<Entity, Error> {
    with(|scope| scope.resolver.entity(name)).unwrap_or_else(|| Err(outside_a_load("entity", name)))
}

pub(super) fn constant(expression: &Name) -> Result<Data, Error> {
    with(|scope| scope.resolver.constant(expression))
        .unwrap_or_else(|| Err(Error::new("an expression cannot stand here")))
}

pub(crate) fn outside_a_load(what: &str, name: &str) -> Error {
    Error::new(format!("the {what} `{name}` can be resolved only while a scene is being loaded"))
}

/// Passes an error through serde without losing its position or its suggestion.
pub(crate) fn raise<E: de::Error>(error: Error) -> E {
    let passed = E::custom(error.message());
    note_raised(error);
    passed
}

fn note_raised(error: Error) {
    with(|scope| scope.raised = Some(error.at(&Span::current())));
}

/// Keeps an error for the end of the parse, where there is no way to return it.
pub(crate) fn in_default<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| with(|scope| scope.broken_default = Some(error))).ok()
}
