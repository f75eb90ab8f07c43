//! What every registered thing has.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{DeclaredType, FieldList};
use crate::base::error::Error;
use crate::base::member_docs::MemberDocs;
use crate::base::symbol::Symbol;
use crate::data::typed;
use crate::data::{Data, Erased, ValueType};
use crate::storage::{ArgumentCopies, FieldLayout, Fields};

type Check = Arc<dyn Fn(&dyn Any) -> Result<(), String> + Send + Sync>;

/// Something that follows from a call's arguments.
type OfArguments<T> = Arc<dyn Fn(&dyn Any) -> T + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Metadata {
    /// What files and messages call it: its full name if it has yielded the short one.
    pub name: Symbol,
    /// What saves, hashes and events call it, whatever else is registered: `library::name` if it yields.
    pub full_name: Symbol,
    pub doc: &'static str,
    pub member_docs: &'static [(&'static str, &'static str)],
    /// What files write for it.
    pub value_type: Option<ValueType>,
    check: Option<Check>,
    pub declared: Option<Arc<DeclaredType>>,
    /// For a component: see [`Registered::unhashed`].
    pub is_hashed: bool,
    /// These are for functions: see the methods of [`Registered`].
    pub computed: Option<(FieldList, fn() -> ArgumentCopies)>,
    pub formula: Option<OfArguments<Option<String>>>,
    pub is_waited_on: Option<OfArguments<bool>>,
    pub repetitions: Option<OfArguments<u32>>,
}

impl Metadata {
    /// With a `library`, the name yields to others.
    pub fn new(name: &str, library: Option<Symbol>, value_type: Option<ValueType>) -> Result<Self, Error> {
        check_name(name)?;
        let (name, full_name) = (Symbol::new(name), full_name(name, library));
        Ok(Self {
            name,
            full_name,
            doc: "",
            member_docs: &[],
            value_type,
            check: None,
            declared: None,
            is_hashed: true,
            computed: None,
            formula: None,
            is_waited_on: None,
            repetitions: None,
        })
    }

    pub(super) fn declared(name: &str, declared: &Arc<DeclaredType>) -> Result<Self, Error> {
        let meta = Self::new(name, None, None).map_err(|_| Error::new(NAME_RULE))?;
        Ok(Self { doc: "Declared by the scene", declared: Some(declared.clone()), ..meta })
    }

    pub fn as_declared(&self) -> Option<(Symbol, &Arc<DeclaredType>)> {
        Some((self.name, self.declared.as_ref()?))
    }

    pub fn has_check(&self) -> bool {
        self.check.is_some()
    }

    pub fn check(&self, value: &dyn Any) -> Result<(), String> {
        self.check.as_ref().map_or(Ok(()), |check| check(value))
    }

    /// Parses and checks what a file gives for a component, a resource or an event.
    pub fn parse(
        &self,
        data: &Data,
        parse: fn(ValueType, &Data) -> Result<Erased, Error>,
    ) -> Result<Erased, Error> {
        let value = parse(self.value_type.expect("it has a written form"), data)?;
        self.check(&*value).map_err(|cause| Error::new(cause).context(self.name).at(&data.span))?;
        Ok(value)
    }
}

pub(crate) const NAME_RULE: &str = "a name is made of letters, digits and underscores";

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    let mut letters = name.chars();
    let starts_well = letters.next().is_some_and(|first| first.is_alphabetic() || first == '_');
    if !starts_well || !letters.all(|letter| letter.is_alphanumeric() || letter == '_') {
        return Err(refusal(name, NAME_RULE));
    }
    Ok(())
}

pub(crate) fn full_name(name: &str, library: Option<Symbol>) -> Symbol {
    library.map_or_else(|| Symbol::new(name), |library| Symbol::new(&format!("{library}::{name}")))
}

pub(crate) fn refusal(name: &str, cause: impl fmt::Display) -> Error {
    Error::new(format!("cannot register `{name}`: {cause}"))
}

/// Something just registered, to add details to. `T` is what files write for it.
pub struct Registered<'r, T> {
    meta: &'r mut Metadata,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Registered<'_, T> {
    /// Gives it one line of documentation.
    pub fn doc(self, doc: &'static str) -> Self {
        self.meta.doc = doc;
        self
    }

    /// Gives each of its members the line that is its doc comment.
    ///
    /// The type needs `#[derive(MemberDocs)]`. The lines go into the JSON Schema, so editors show them.
    pub fn member_docs(self) -> Self
    where
        T: MemberDocs,
    {
        self.meta.member_docs = T::MEMBER_DOCS;
        self
    }

    /// Has every value that a file gives checked at load. The message becomes an error with its position.
    ///
    /// Unknown keys and non-finite numbers in arguments need no check: they are refused at any depth, also under
    /// `#[serde(flatten)]` and `untagged`.
    pub fn check(self, check: fn(&T) -> Result<(), String>) -> Self {
        self.meta.check = Some(Arc::new(move |value| value.downcast_ref().map_or(Ok(()), check)));
        self
    }

    /// Leaves a component out of the hash and the checksum, as what maps and prefabs say is. Saves and snapshots still hold
    /// it. That suits data which never changes, such as the name of the file that an entity is drawn from.
    pub fn unhashed(self) -> Self {
        self.meta.is_hashed = false;
        self
    }

    /// Lets a function's arguments be computed: each that [`Fields`] exposes, or that is a [`Seconds`](crate::Seconds)
    /// or an optional number or vector, can then be `field(..)`, `expr(..)`, `random(..)` or a scorer.
    ///
    /// They are worked out just before each call, which is skipped if they fail the [`check`](Self::check).
    pub fn computed(self) -> Self
    where
        T: Fields + Clone + Send + Sync,
    {
        self.meta.computed = Some((FieldLayout::arguments::<T>, ArgumentCopies::new::<T>));
        self
    }

    /// For a behavior that returns a [`Status`](crate::Status): its node waits only on the calls of which this is true.
    pub fn waited_on_if(self, is_waited_on: fn(&T) -> bool) -> Self {
        self.meta.is_waited_on = Some(Arc::new(move |args| is_waited_on(typed(args))));
        self
    }

    /// Has a behavior called this many times in a row, with other random numbers each time. Expressions in its
    /// arguments see an `index` that counts from 0.
    pub fn repeated(self, times: fn(&T) -> u32) -> Self {
        self.meta.repetitions = Some(Arc::new(move |args| times(typed(args))));
        self
    }

    /// Gives an expression that does exactly what a condition does, or assignments that do what a behavior does. The
    /// executor works that out in its place wherever many rows make the call.
    ///
    /// In the text, `$name` is the [`Value`](crate::Value) in that argument and `@name` the [`Field`](crate::Field).
    /// Numbers have 64 bits, `single(..)` rounds one to 32, and they need not be finite.
    pub fn formula(self, formula: fn(&T) -> Option<String>) -> Self {
        self.meta.formula = Some(Arc::new(move |args| formula(typed(args))));
        self
    }
}

impl<'r, T> Registered<'r, T> {
    pub(crate) fn new(meta: Result<&'r mut Metadata, Error>) -> Result<Self, Error> {
        match meta {
            Ok(meta) => Ok(Self { meta, value: PhantomData }),
            Err(error) => Err(error),
        }
    }
}
