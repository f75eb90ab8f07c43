//! Running a function over a batch of jobs.
//!
//! Only the [loops](super::loops) are compiled for each function. The way from one job to the next is the same code for
//! all, so it stays in the processor's cache in a game of many small batches.

use std::any::TypeId;
use std::sync::Arc;

use super::Function;
use super::loops::{HANDFUL, Loop, Loops};
use super::output::{Output, OutputKind};
use crate::behavior::call::{Batch, Job, JobContext, Needs, Results, Signature};
use crate::storage::SharedAny;

/// A function with its types erased.
#[derive(Clone)]
pub struct Kernel {
    loops: Loops,
    /// The function, and what registering has worked out for its parameters.
    state: SharedAny,
    output: OutputKind,
    args_type: TypeId,
}

impl Kernel {
    pub fn new<F: Function<M>, M: 'static>(function: F, state: F::State, signature: &Signature) -> Self {
        let offers = signature.needs.contains(Needs::CANDIDATES) && F::Output::KIND == OutputKind::Nothing;
        Self {
            loops: Loops::of::<F, M>(),
            state: SharedAny::new(Arc::new((function, state))),
            output: if offers { OutputKind::Offers } else { F::Output::KIND },
            args_type: TypeId::of::<F::Args>(),
        }
    }

    /// Whether it has loops that can be vectorised.
    pub fn is_plain(&self) -> bool {
        self.loops.handfuls.is_some()
    }

    /// Whether it is a finder that returns one entity.
    pub fn picks(&self) -> bool {
        self.output == OutputKind::Picks
    }

    /// Runs a batch of its function's jobs, appending to the results.
    #[inline]
    pub fn run(&self, batch: &Batch<'_>, results: &mut Results) {
        let (frame, mut jobs, mut first) = (batch.frame, batch.jobs, batch.first);
        debug_assert!(
            jobs.iter().all(|job| frame.sites[job.site.index()].args.as_any().type_id() == self.args_type),
            "a site holds its function's arguments"
        );
        batch.computed.arguments.inspect(|copies| copies.expect(self.args_type));
        self.output.make_room(batch, results);
        while let [job @ Job { site, archetype, .. }, ..] = jobs {
            let (site, table) = (&frame.sites[site.index()], frame.view.live(*archetype));
            let context = &JobContext { batch, site, archetype: *archetype, table };
            let (count, calls) = match self.loops.handfuls {
                Some(handfuls) if job.len < HANDFUL => {
                    // SAFETY: the state was made with the loops, and the sites are this function's (promise 3).
                    unsafe { handfuls(self.state.address(), context, jobs, first, results) }
                }
                _ => (1, self.run_job(context, job, first, results)),
            };
            (jobs, first) = (&jobs[count..], first + calls);
        }
        self.output.finish(batch, results, first);
    }

    /// Returns the job's length.
    #[inline(always)]
    fn run_job(&self, context: &JobContext<'_>, job: &Job, first: usize, results: &mut Results) -> usize {
        let (batch, len) = (context.batch, job.len);
        let run: Loop = match (job.listed, batch.frame.avx2) {
            (Some(_), _) => self.loops.listed,
            (None, Some(_)) => self.loops.wide,
            (None, None) => self.loops.consecutive,
        };
        let (args, mut done) = (batch.arguments().of(job, first), 0);
        loop {
            let part = &job.part(done..len.min(done.saturating_add(batch.lookahead.interval())));
            batch.lookahead.pull();
            // SAFETY: as above, and `wide` runs only where there is AVX2.
            unsafe { run(self.state.address(), args, context, part, first + done as usize, results) };
            done += part.len;
            if done == len {
                return len as usize;
            }
        }
    }
}
