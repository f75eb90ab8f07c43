//! The kernel that is compiled for each function.
//!
//! A kernel is a loop over columns with the user's function inlined, reached by one indirect call per batch. For a
//! function that can be vectorised it exists for listed rows, for consecutive ones, for those again with AVX2, and
//! for a handful.

use std::sync::Arc;

use super::{Function, Output};
use crate::behavior::call::{Batch, CallContext, Job, JobContext, Results};

/// Fewer calls than this are not worth the way into a tuned loop.
pub const HANDFUL: u32 = 8;

/// Runs a batch, appending to the results.
pub type Kernel = Arc<dyn Fn(&Batch<'_>, &mut Results) + Send + Sync>;

pub fn kernel<F: Function<M>, M: 'static>(function: F, state: F::State) -> Kernel {
    Arc::new(move |batch, results| {
        let (mut jobs, mut first, sites) = (batch.jobs, batch.first, batch.frame.sites);
        while let [Job { site, archetype, .. }, ..] = *jobs {
            let table = batch.frame.view.live(archetype);
            let context = &JobContext { batch, site: &sites[site.index()], archetype, table };
            let fetch = F::fetch(state, context);
            while let [job, rest @ ..] = jobs {
                let end = first + job.len as usize;
                let cells = &mut F::Output::cells(results, end)[first..];
                match fetch {
                    Ok(fetch) => {
                        let args = match batch.computed.arguments {
                            None => sites[job.site.index()].args.get(),
                            Some(copies) => copies.get(first - batch.computed.first),
                        };
                        let args = args.expect("a site holds its function's arguments");
                        run_job(function, fetch, args, context, job, first, cells);
                        F::Output::end_job(cells, batch, first);
                    }
                    Err(skip) => batch.outbox.borrow_mut().skip(job.site, skip, job.len),
                }
                (jobs, first) = (rest, end);
                // Plain parameters do not look at the site, so the archetype's next job can have the same ones.
                if !F::PLAIN || jobs.first().is_some_and(|next| next.archetype != archetype) {
                    break;
                }
            }
        }
    })
}

#[inline(always)]
fn run_job<'a, F: Function<M>, M>(
    function: F,
    fetch: F::Fetch<'a>,
    args: &'a F::Args,
    context: &'a JobContext<'a>,
    job: &Job,
    first: usize,
    cells: &mut [<F::Output as Output>::Cell],
) {
    let (batch, site, base) = (context.batch, job.site, job.base as usize);
    let offsets = job.listed.map(|start| &batch.offsets[start as usize..][..job.len as usize]);
    let offset = |index: usize| offsets.map_or(index, |offsets| offsets[index].into());

    macro_rules! call {
        ($args:expr, $cell:expr, $offset:expr, $index:expr) => {{
            let call = CallContext { job: context, row: base + $offset, position: first + $index };
            // SAFETY: `fetch` is this job's, and the engine that made the batch keeps the promises.
            match unsafe { function.call(fetch, $args, call) } {
                Ok(output) => output.store($cell),
                Err(skip) => {
                    F::Output::store_skip(skip, $cell);
                    call.outbox().skip(site, skip, 1);
                }
            }
        }};
    }
    macro_rules! run {
        ($args:expr, |$range:ident| $offsets:expr) => {{
            let mut done = 0;
            for cells in cells.chunks_mut(batch.lookahead.interval()) {
                batch.lookahead.pull();
                let $range = done..done + cells.len();
                for ((cell, offset), index) in cells.iter_mut().zip($offsets).zip(done..) {
                    call!($args, cell, offset, index);
                }
                done += cells.len();
            }
        }};
    }
    match (offsets, batch.frame.avx2) {
        _ if !F::PLAIN => run!(args, |range| range.map(offset)),
        _ if job.len < HANDFUL => {
            for (index, cell) in cells.iter_mut().enumerate() {
                call!(args, cell, offset(index), index);
            }
        }
        (Some(offsets), _) => apart(
            args,
            #[inline(always)]
            move |args| run!(args, |range| offsets[range].iter().map(|&offset| usize::from(offset))),
        ),
        (None, Some(avx2)) => avx2.run(
            args,
            #[inline(always)]
            move |args| run!(args, |range| range),
        ),
        (None, None) => apart(
            args,
            #[inline(always)]
            move |args| run!(args, |range| range),
        ),
    }
}

/// As a parameter of a function of its own, `args` is known not to change, and is kept in registers.
#[inline(never)]
fn apart<'a, A>(args: &'a A, body: impl FnOnce(&'a A)) {
    body(args);
}
