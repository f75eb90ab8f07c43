//! Strictness for types that serde buffers.
//!
//! For `flatten`, `untagged` and internally tagged types, serde copies values into a buffer and parses
//! them from there, out of our sight: it drops unknown keys and rounds 1e39 to an infinite `f32`. So each
//! value that may have met such a fate is probed. The data is parsed again with bait in that value's
//! place, which no type accepts. If nothing rejects the bait then nothing read the key; if something does,
//! its complaint names the type it wanted.
//!
//! The same tells an `Entity`, which may be written as a name, from the `u64` that it asks for.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use serde::de::{Expected, Unexpected};

use super::de::Parser;
use super::erased::{DynDeserializer, Supplier};
use super::{Data, Kind, Name, scope, wording};
use crate::base::error::Error;
use crate::base::text::Span;

/// Bytes that are neither UTF-8 nor a C string.
pub(super) const BAIT: &[u8] = b"\xff\0bait";
/// The bait for a `u64`: a number that only an `Entity` rejects.
pub(super) const NO_ENTITY: u64 = 0;

/// Probes stop once they have visited this many values, and this many more for each value in the data.
/// Only a single buffered value with about a thousand keys gets that far; the rest of it is taken on trust.
const FREE_STEPS: usize = 2_000_000;
const STEPS_PER_VALUE: usize = 64;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rejection {
    ByAnotherType,
    ByF32,
    ByEntity,
}

thread_local! {
    static REJECTION: Cell<Option<Rejection>> = const { Cell::new(None) };
}

/// Told of every type error, because an untagged enum swallows those of the variants it tries.
pub(super) fn note_rejection(found: Unexpected<'_>, expected: &dyn Expected) {
    let rejection = match found {
        Unexpected::Bytes(BAIT) if wording::is_f32(expected) => Rejection::ByF32,
        Unexpected::Bytes(BAIT) => Rejection::ByAnotherType,
        Unexpected::Unsigned(NO_ENTITY) if wording::is_entity(expected) => Rejection::ByEntity,
        _ => return,
    };
    if REJECTION.get() < Some(rejection) {
        REJECTION.set(Some(rejection));
    }
}

/// A value that was handed over without its type being known.
#[derive(Default)]
struct Suspect {
    path: Vec<usize>,
    /// Its key, unless that is known to be valid.
    key: Option<Name>,
    /// The number, if it is too large for an `f32`.
    overflow: Option<(f64, Span)>,
    /// If it was taken for an entity's name: the error, should a number have been wanted.
    not_a_number: Option<Error>,
}

#[derive(Clone, Copy)]
struct Bait<'a> {
    path: &'a [usize],
    baited: bool,
    /// Leave out the items of lists and tables that are off the path, so that cost does not grow with them.
    pruned: bool,
}

/// The state of one parse of a tree.
#[derive(Default)]
pub(super) struct ParseRun<'a> {
    /// The index of the current value in each list or record around it.
    path: RefCell<Vec<usize>>,
    steps: Cell<usize>,
    suspects: RefCell<Vec<Suspect>>,
    saw_whole_float: Cell<bool>,
    /// Hand over `100.0` as `100`, since serde's buffer will not convert it.
    pub whole_floats_as_integers: bool,
    bait: Option<Bait<'a>>,
}

impl ParseRun<'_> {
    /// Runs `parse` on the child at `index` of the current value.
    pub fn descend<T>(&self, index: usize, parse: impl FnOnce() -> T) -> T {
        self.steps.set(self.steps.get() + 1);
        self.path.borrow_mut().push(index);
        let result = parse();
        self.path.borrow_mut().pop();
        result
    }

    /// Which of the current list's or table's items to parse.
    pub fn items_to_parse(&self, length: usize) -> Range<usize> {
        let Some(bait) = self.bait.filter(|bait| bait.pruned) else { return 0..length };
        match bait.path.strip_prefix(self.path.borrow().as_slice()) {
            Some(&[next, ..]) if next < length => next..next + 1,
            _ => 0..0,
        }
    }

    /// Whether the current value is to be replaced by [`BAIT`].
    pub fn is_at_bait(&self) -> bool {
        self.bait.is_some_and(|bait| bait.baited && *self.path.borrow() == bait.path)
    }

    /// Records that the current value went out untyped.
    pub fn note_untyped(&self, data: &Data, unchecked_key: Option<&Name>) {
        if self.bait.is_some() {
            return;
        }
        let mut overflow = None;
        if let Kind::Float(number) = data.kind {
            self.saw_whole_float.set(self.saw_whole_float.get() || number.fract() == 0.0);
            overflow = (number as f32).is_infinite().then(|| (number, data.span.clone()));
        }
        if unchecked_key.is_some() || overflow.is_some() {
            let path = self.path.borrow().clone();
            let key = unchecked_key.cloned();
            self.suspects.borrow_mut().push(Suspect { path, key, overflow, not_a_number: None });
        }
    }

    /// Records that the current value is text where a `u64` was asked for.
    pub fn note_entity_name(&self, not_a_number: impl FnOnce() -> Error) {
        if self.bait.is_none() {
            let (path, not_a_number) = (self.path.borrow().clone(), Some(not_a_number()));
            self.suspects.borrow_mut().push(Suspect { path, not_a_number, ..Suspect::default() });
        }
    }
}

/// Reads a value, and is told whether that is only a trial.
pub(super) type Read<'r> = &'r mut dyn FnMut(DynDeserializer<'_>, bool) -> Result<(), Error>;

pub(super) fn parse_strictly(data: &Data, read: Read<'_>) -> Result<(), Error> {
    let mut parse =
        |run: &ParseRun<'_>| Parser::new(data, run).feed(&mut |input| read(input, run.bait.is_some()));
    let mut run = ParseRun::default();
    let parsed = match parse(&run) {
        // A second try, not the rule: an untagged enum may tell `1.0` from `1`.
        Err(error) if run.saw_whole_float.get() => {
            run = ParseRun { whole_floats_as_integers: true, ..ParseRun::default() };
            parse(&run).map_err(|_| error)
        }
        result => result,
    };
    let suspects = run.suspects.get_mut();
    suspects.retain(|suspect| parsed.is_ok() || suspect.not_a_number.is_some());
    if !suspects.is_empty() {
        scope::on_trial(|| probe_suspects(&run, &mut |trial| parse(trial).is_ok()))?;
    }
    parsed
}

fn probe_suspects(first: &ParseRun<'_>, parses: &mut dyn FnMut(&ParseRun<'_>) -> bool) -> Result<(), Error> {
    let mut steps_left = FREE_STEPS + STEPS_PER_VALUE * first.steps.get();
    for Suspect { path, key, overflow, not_a_number } in first.suspects.take() {
        let mut attempt = |baited, pruned| {
            let run = ParseRun {
                bait: Some(Bait { path: &path, baited, pruned }),
                whole_floats_as_integers: first.whole_floats_as_integers,
                ..ParseRun::default()
            };
            let outer = REJECTION.take();
            let parsed = parses(&run);
            steps_left = steps_left.saturating_sub(run.steps.get());
            (parsed, REJECTION.replace(outer))
        };
        // A type may insist on the items that pruning leaves out.
        let (can_prune, _) = attempt(false, true);
        let outcome = attempt(true, can_prune);
        if let Some(error) = not_a_number.filter(|_| outcome.1 != Some(Rejection::ByEntity)) {
            return Err(error);
        }
        match (outcome, key, overflow) {
            ((true, None), Some(key), _) => return Err(unknown_key(&key)),
            ((_, Some(Rejection::ByF32)), _, Some((number, span))) => return Err(too_large(number).at(&span)),
            _ if steps_left == 0 => break,
            _ => {}
        }
    }
    Ok(())
}

/// For a key whose valid siblings serde does not reveal.
pub(super) fn unknown_key(key: &Name) -> Error {
    Error::unknown("key", key, std::iter::empty::<&str>()).at(&key.span)
}

pub(super) fn too_large(number: f64) -> Error {
    Error::new(format!("{number:e} is too large for a 32-bit number"))
}
