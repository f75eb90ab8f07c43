//! Some calls of a job, as a formula sees them.
#![allow(unsafe_code, reason = "it reaches the rows' own columns, under the promises in `storage`")]

use std::cell::RefCell;

use crate::base::digest::mix;
use crate::behavior::call::{CallContext, FieldBinding, Job, JobContext, Random};
use crate::data::Data;
use crate::expression::strip::{STRIP, Strip};
use crate::expression::walk::Surroundings;
use crate::expression::{Formula, Leaf, Type};
use crate::storage::{Converts, Datum, Lane, LaneRows};

pub(super) struct CallRows<'a> {
    context: &'a JobContext<'a>,
    base: u32,
    offsets: Option<&'a [u16]>,
    len: usize,
    first: usize,
    repetition: u32,
    /// A strip's room for each inner call, and for each argument.
    answers: &'a [Datum],
    values: &'a [Datum],
}

impl<'a> CallRows<'a> {
    pub fn new(
        context: &'a JobContext<'a>,
        job: Job,
        first: usize,
        repetition: u32,
        answers: &'a [Datum],
        values: &'a [Datum],
    ) -> Self {
        let len = job.len as usize;
        let offsets = job.offsets(context.batch.offsets);
        Self { context, base: job.base, offsets, len, first, repetition, answers, values }
    }

    /// Works a formula out for one of them. `None` if a number is not finite.
    pub fn walk(
        &self,
        formula: &Formula,
        at: usize,
        undo: &mut Vec<(usize, Datum)>,
        parts: &mut Option<Vec<(String, Data)>>,
    ) -> Option<Datum> {
        formula.walk(&OneCall { rows: self, at, parts: parts.as_mut().map(RefCell::new) }, undo).ok()
    }

    #[inline]
    fn call(&self, at: usize) -> CallContext<'a> {
        let offset = self.offsets.map_or(at, |offsets| offsets[at].into());
        CallContext { job: self.context, row: self.base as usize + offset, position: self.first + at }
    }

    #[inline(always)]
    fn lane<T: Lane>(
        &self,
        slot: usize,
        lane: u8,
        count: usize,
        is_written: bool,
    ) -> Option<LaneRows<'a, T>> {
        match &self.context.site.bindings[slot] {
            FieldBinding::Own { component, layout, write }
                if count == self.len && (*write || !is_written) =>
            {
                self.context.table.lane_rows(*component, layout, lane, self.base, self.offsets)
            }
            _ => None,
        }
    }
}

impl Strip for CallRows<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    /// A strip has the calls that are skipped too, and those may lack a field.
    #[inline]
    fn read(&self, leaf: Leaf, at: usize) -> Datum {
        let (call, delta) = (self.call(at), self.context.batch.frame.delta);
        match leaf {
            Leaf::Field(slot) => {
                call.read_field(&self.context.site.bindings[slot]).unwrap_or(Datum::Integer(0))
            }
            Leaf::Call(inner) => self.answers[inner * STRIP + at],
            Leaf::Argument(argument) => self.values[argument * STRIP + at],
            Leaf::Random(salt) => Random::new(call.key() ^ mix(salt)).unit().into(),
            Leaf::Myself => call.entity().into(),
            Leaf::Target => {
                call.target_entity().filter(|&target| call.view().locate(target).is_some()).into()
            }
            Leaf::Sender => call.event().and_then(|event| event.sender).into(),
            Leaf::Step => delta.seconds().into(),
            Leaf::Time => (delta.tick() as f64 / f64::from(delta.tick_rate)).into(),
            Leaf::Repetition => self.repetition.into(),
        }
    }

    fn write(&self, slot: usize, at: usize, value: Datum) {
        self.call(at).write_field(slot, value);
    }

    #[inline(always)]
    fn gather<T: Lane>(&self, slot: usize, lane: u8, out: &mut [impl Converts<T>]) -> bool {
        // SAFETY: the rows are the job's, and no function is running on them (promises 1 and 3).
        self.lane::<T>(slot, lane, out.len(), false).map(|rows| unsafe { rows.gather(out) }).is_some()
    }

    #[inline(always)]
    fn scatter<T: Lane>(
        &self,
        slot: usize,
        lane: u8,
        values: &[impl Converts<T>],
        mask: Option<&[bool]>,
    ) -> bool {
        // SAFETY: as above, and the phase's copies were planned for this write (promise 2).
        self.lane::<T>(slot, lane, values.len(), true)
            .map(|rows| unsafe { rows.scatter(values, mask) })
            .is_some()
    }
}

struct OneCall<'a> {
    rows: &'a CallRows<'a>,
    at: usize,
    parts: Option<RefCell<&'a mut Vec<(String, Data)>>>,
}

impl Surroundings for OneCall<'_> {
    fn read(&self, leaf: Leaf) -> Datum {
        self.rows.read(leaf, self.at)
    }

    fn write(&self, slot: usize, value: Datum) {
        self.rows.write(slot, self.at, value);
    }

    fn note(&self, text: &str, ty: Type, value: Datum) {
        if let Some(parts) = &self.parts {
            parts.borrow_mut().push((text.to_owned(), ty.written(value)));
        }
    }
}
