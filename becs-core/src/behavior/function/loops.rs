//! The loops that are compiled for each function, with the function inlined.
//!
//! A function that can be vectorised has one for listed rows, one for consecutive rows, that again with AVX2, and one for
//! jobs of a handful. Any other has one loop for all.

use std::mem::transmute;

use super::{Function, Output};
use crate::behavior::call::{CallContext, Job, JobContext, Results};
use crate::storage::{AHEAD, Pointer};

/// Fewer calls than this are not worth the way into a tuned loop.
pub const HANDFUL: u32 = 8;

/// Takes the state, the arguments, and a job whose first call has this position.
pub type Loop = unsafe fn(Pointer, Pointer, &JobContext<'_>, &Job, usize, &mut Results);

/// Runs the leading jobs that are short and in one archetype. Returns how many jobs and calls those are.
type Handfuls = unsafe fn(Pointer, &JobContext<'_>, &[Job], usize, &mut Results) -> (usize, usize);

type State<F, M> = (F, <F as Function<M>>::State);

/// As a parameter, the reference to the arguments tells the compiler that they can stay in registers.
type TypedLoop<F, M> =
    unsafe fn(&State<F, M>, &<F as Function<M>>::Args, &JobContext<'_>, &Job, usize, &mut Results);

#[derive(Clone, Copy)]
pub struct Loops {
    pub listed: Loop,
    pub consecutive: Loop,
    pub wide: Loop,
    pub handfuls: Option<Handfuls>,
}

impl Loops {
    pub fn of<F: Function<M>, M: 'static>() -> Self {
        // SAFETY: a `Pointer` is passed as a reference is, and whoever calls a `Loop` vouches for the types.
        let erase = |typed| unsafe { transmute::<TypedLoop<F, M>, Loop>(typed) };
        if F::PLAIN {
            let (listed, consecutive) = (erase(F::listed), erase(F::consecutive));
            Self { listed, consecutive, wide: erase(F::wide), handfuls: Some(F::handfuls) }
        } else {
            let any = erase(F::any);
            Self { listed: any, consecutive: any, wide: any, handfuls: None }
        }
    }
}

/// Declares a [`TypedLoop`], given how to get the job's offsets and to load the row at one.
macro_rules! job_loop {
    ($(#[$attribute:meta])* $name:ident, |$listed:ident, $len:ident, $load:ident| $offsets:expr) => {
        $(#[$attribute])*
        unsafe fn $name(
            &(function, state): &State<Self, M>,
            args: &Self::Args,
            context: &JobContext<'_>,
            job: &Job,
            first: usize,
            results: &mut Results,
        ) {
            let fetch = match Self::fetch(state, context) {
                Ok(fetch) => fetch,
                Err(skip) => return context.skip(job.site, skip, job.len),
            };
            let ($listed, $len) = (|| job.offsets(context.batch.offsets), job.len as usize);
            let base = job.base as usize;
            let $load = |offset: u16| Self::prefetch(fetch, base + usize::from(offset));
            let cells = &mut Self::Output::cells(results)[first..][..$len];
            // SAFETY: `fetch` is this job's, and the engine that made the batch keeps the promises.
            unsafe { call_each(function, fetch, args, context, *job, first, cells, $offsets) }
        }
    };
}

/// They are methods because rustc compiles those beside their type, which here is the function. From another unit of
/// code generation it would inline only a very short one.
trait Looping<M>: Function<M> {
    job_loop!(listed, |listed, len, _load| listed().unwrap_or_default().iter().map(|&offset| offset.into()));
    job_loop!(consecutive, |_listed, len, _load| 0..len);
    job_loop!(any, |listed, len, load| either(listed(), len, load));
    job_loop!(
        /// FMA stays off, so the bits do not change.
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
        wide,
        |_listed, len, _load| 0..len
    );

    /// Plain parameters do not look at the site, so an archetype's jobs can have the same ones.
    unsafe fn handfuls(
        state: Pointer,
        context: &JobContext<'_>,
        jobs: &[Job],
        first: usize,
        results: &mut Results,
    ) -> (usize, usize) {
        // SAFETY: the caller vouches for the type.
        let &(function, state) = unsafe { state.as_ref::<State<Self, M>>() };
        let fetch = match Self::fetch(state, context) {
            Ok(fetch) => fetch,
            Err(skip) => {
                context.skip(jobs[0].site, skip, jobs[0].len);
                return (1, jobs[0].len as usize);
            }
        };
        let (batch, archetype, cells) = (context.batch, context.archetype, Self::Output::cells(results));
        let (arguments, offsets, mut count, mut next) = (batch.arguments(), batch.offsets, 0, first);
        while let Some(&job) = jobs.get(count).filter(|job| job.len < HANDFUL && job.archetype == archetype) {
            let len = job.len as usize;
            // SAFETY: as in the other loops, and the sites are this function's.
            unsafe {
                let (args, offsets) =
                    (arguments.of(&job, next).as_ref(), either(job.offsets(offsets), len, drop));
                call_each(function, fetch, args, context, job, next, &mut cells[next..][..len], offsets);
            }
            (count, next) = (count + 1, next + len);
        }
        (count, next - first)
    }
}

impl<F: Function<M>, M> Looping<M> for F {}

/// The processor cannot foresee listed rows, and does not look past a branch that it has mispredicted. So `load` is told of
/// each in good time.
#[inline(always)]
fn either(listed: Option<&[u16]>, len: usize, load: impl Fn(u16)) -> impl Iterator<Item = usize> {
    (0..len).map(move |index| {
        let Some(offsets) = listed else { return index };
        offsets.get(index + AHEAD).inspect(|&&later| load(later));
        offsets[index].into()
    })
}

#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "it is always inlined, and a struct would keep them in memory")]
unsafe fn call_each<'a, F: Function<M>, M>(
    function: F,
    fetch: F::Fetch<'a>,
    args: &'a F::Args,
    context: &'a JobContext<'a>,
    job: Job,
    first: usize,
    cells: &mut [<F::Output as Output>::Cell],
    offsets: impl Iterator<Item = usize>,
) {
    for ((cell, offset), position) in cells.iter_mut().zip(offsets).zip(first..) {
        let call = CallContext { job: context, row: job.base as usize + offset, position };
        // SAFETY: the caller vouches for it.
        match unsafe { function.call(fetch, args, call) } {
            Ok(output) => output.store(cell),
            Err(skip) => {
                F::Output::store_skip(skip, cell);
                context.skip(job.site, skip, 1);
            }
        }
    }
}
