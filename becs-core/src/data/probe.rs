//! Asking a type one question about the form that it is read from.
//!
//! A type may refuse made-up values, and an enum shows one variant at a time, so no single parse reveals
//! a whole type. Each probe instead follows one path into it and stops there.

use std::cell::Cell;

use super::buffered::ParseRun;
use super::de::Parser;
use super::erased::{DynDeserializer, DynVisitor, Items, Offer, Request, Seed, Supplier};
use super::key::KeyParser;
use super::{Data, Handle, ValueType, wording};
use crate::base::error::{Complaint, Error};

/// One move into a type, or a value to try on it.
#[derive(Clone)]
pub(crate) enum ProbeStep {
    IntoOption,
    IntoNewtype,
    IntoVariant(&'static str),
    /// The item that follows these.
    IntoItem(Vec<Data>),
    IntoKey,
    /// The value under this key.
    IntoValue(Data),
    TryNull,
    TryBool,
    TryInteger,
    TryNumber,
    TryText,
    TryMembers(Vec<(Data, Data)>),
}

/// How a probe ended.
#[derive(Clone, Copy)]
pub(crate) enum Answer {
    /// The path's end was reached. The visitor's name tells one type from another.
    Asked {
        request: Request,
        visitor: &'static str,
    },
    /// It ends at a handle.
    Handle(Handle),
    /// It ends at a struct with a flattened member, whose keys serde does not reveal.
    OpenStruct,
    Refused(Complaint),
}

impl ValueType {
    pub fn probe(self, path: &[ProbeStep]) -> Answer {
        let answer = Cell::new(None);
        let result = Probe { path, answer: &answer }.feed(&mut |probe| self.read(probe).map(drop));
        answer.get().unwrap_or(refusal(result))
    }
}

fn refusal(result: Result<(), Error>) -> Answer {
    Answer::Refused(result.err().map(|error| error.complaint()).unwrap_or_default())
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    path: &'a [ProbeStep],
    /// Kept aside, since a type may swallow or reword errors.
    answer: &'a Cell<Option<Answer>>,
}

impl Probe<'_> {
    fn end(self, answer: Answer) -> Result<(), Error> {
        self.answer.set(self.answer.get().or(Some(answer)));
        Err(Error::new(""))
    }
}

impl Supplier for Probe<'_> {
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result<(), Error> {
        let handle = Handle::take_announced();
        let Some((step, path)) = self.path.split_first() else {
            return self.end(match (handle, request) {
                (Some(handle), _) => Answer::Handle(handle),
                (_, Request::Table) if wording::flattening_struct(visitor).is_some() => Answer::OpenStruct,
                _ => Answer::Asked { request, visitor: visitor.type_names()[0] },
            });
        };
        let next = Self { path, ..*self };
        let script = |samples| ProbeScript { samples, next: Some(next) };
        match step {
            ProbeStep::IntoOption => visitor.visit(Offer::Some(&next)),
            ProbeStep::IntoNewtype => visitor.visit(Offer::Newtype(&next)),
            ProbeStep::IntoVariant(name) => {
                visitor.visit(Offer::Variant { name: &KeyParser(name), content: &next })
            }
            ProbeStep::IntoItem(before) => visitor.visit(Offer::List(&mut script(before.iter().collect()))),
            ProbeStep::IntoKey => visitor.visit(Offer::Record(&mut script(Vec::new()))),
            ProbeStep::IntoValue(key) => visitor.visit(Offer::Record(&mut script(vec![key]))),
            ProbeStep::TryNull => visitor.visit(Offer::Unit),
            ProbeStep::TryBool => visitor.visit(Offer::Bool(true)),
            ProbeStep::TryInteger => visitor.visit(Offer::Integer(1)),
            ProbeStep::TryNumber => visitor.visit(Offer::F64(0.5)),
            ProbeStep::TryText => visitor.visit(Offer::Text("a")),
            ProbeStep::TryMembers(members) => {
                let samples = members.iter().flat_map(|(key, value)| [key, value]).collect();
                self.end(refusal(visitor.visit(Offer::Record(&mut ProbeScript { samples, next: None }))))
            }
        }
    }

    /// Forgets the handles that earlier values announced.
    fn feed(&self, seed: Seed<'_>) -> Result<(), Error> {
        Handle::take_announced();
        seed(DynDeserializer(self))
    }
}

/// A list's items, or a record's keys and values in turn: some samples, and then the rest of the path.
struct ProbeScript<'a> {
    samples: Vec<&'a Data>,
    next: Option<Probe<'a>>,
}

impl Items for ProbeScript<'_> {
    fn next(&mut self, seed: Seed<'_>) -> Result<(), Error> {
        if self.samples.is_empty() {
            return self.next.take().map_or(Ok(()), |next| next.feed(seed));
        }
        let parsed = Parser::new(self.samples.remove(0), &ParseRun::default()).feed(seed);
        parsed.map_err(|error| error.complaining(Complaint::BadSample))
    }

    fn value(&mut self, seed: Seed<'_>) -> Result<(), Error> {
        if self.samples.is_empty() && self.next.is_none() { Err(Error::new("")) } else { self.next(seed) }
    }

    fn remaining(&self) -> Option<usize> {
        None
    }
}
