//! Calls that have the position of what they were made from.

use crate::base::text::Span;
use crate::data::{Data, Kind, Name};
use crate::model::map::{Call, Intrinsic};

pub(super) fn text(name: &Name) -> Data {
    Data { kind: Kind::Text(name.value.clone()), span: name.span.clone() }
}

pub(super) fn keyed<const N: usize>(function: &str, arguments: [(&str, Data); N], span: &Span) -> Call {
    let members = arguments.map(|(key, value)| (Name::placed(key.to_owned(), span.clone()), value));
    call(function, Kind::Record(members.into()), span)
}

pub(super) fn of_text(function: &str, text: &str, span: &Span) -> Call {
    call(function, Kind::Text(text.to_owned()), span)
}

pub(super) fn joined(join: Intrinsic, conditions: impl IntoIterator<Item = Call>, span: &Span) -> Call {
    call(join.name(), list(conditions), span)
}

pub(super) fn raise(event: &Name) -> Call {
    keyed("emit", [("event", text(event))], &event.span)
}

pub(super) fn branch(when: &Call, then: Vec<Call>, otherwise: Vec<Call>) -> Call {
    let span = &when.function.span;
    let [then, otherwise] = [then, otherwise].map(|calls| Data { kind: list(calls), span: span.clone() });
    keyed("becs::if", [("when", when.to_data()), ("then", then), ("else", otherwise)], span)
}

fn call(function: &str, kind: Kind, span: &Span) -> Call {
    Call {
        function: Name::placed(function.to_owned(), span.clone()),
        args: Data { kind, span: span.clone() },
    }
}

fn list(calls: impl IntoIterator<Item = Call>) -> Kind {
    Kind::List(calls.into_iter().map(|call| call.to_data()).collect())
}
