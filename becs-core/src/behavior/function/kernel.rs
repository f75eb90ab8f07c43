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
use crate::storage::{Lookahead, SharedAny};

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
    #[inline(always)]
    pub fn run(&self, batch: &Batch<'_>, results: &mut Results) {
        debug_assert!(
            batch
                .jobs
                .iter()
                .all(|job| batch.frame.sites[job.site.index()].args.as_any().type_id() == self.args_type),
            "a site holds its function's arguments"
        );
        let is_bare = self.output == OutputKind::Nothing
            && batch.computed.arguments.is_none()
            && batch.lookahead.is_idle();
        match batch.jobs {
            // In a small world most batches are such, and the way to the loop takes as long as the loop.
            [job] if is_bare && job.len >= HANDFUL => {
                let (args, context) = (batch.frame.arguments[job.site.index()], &JobContext::new(batch, job));
                // SAFETY: as in `run_job`.
                unsafe {
                    self.loop_for(batch, job)(self.state.address(), args, context, job, batch.first, results)
                }
            }
            _ => self.run_jobs(batch, results),
        }
    }

    #[inline(never)]
    fn run_jobs(&self, batch: &Batch<'_>, results: &mut Results) {
        let (mut jobs, mut first) = (batch.jobs, batch.first);
        batch.computed.arguments.inspect(|copies| copies.expect(self.args_type));
        self.output.make_room(batch, results);
        while let [job, ..] = jobs {
            let context = &JobContext::new(batch, job);
            let (count, calls) = match self.loops.handfuls {
                Some(handfuls) if job.len < HANDFUL => {
                    // SAFETY: as in `run_job`.
                    unsafe { handfuls(self.state.address(), context, jobs, first, results) }
                }
                _ => (1, self.run_job(context, job, first, results)),
            };
            (jobs, first) = (&jobs[count..], first + calls);
        }
        self.output.finish(batch, results, first);
    }

    #[inline(always)]
    fn loop_for(&self, batch: &Batch<'_>, job: &Job) -> Loop {
        match (job.listed, batch.frame.avx2) {
            (Some(_), _) => self.loops.listed,
            (None, Some(_)) => self.loops.wide,
            (None, None) => self.loops.consecutive,
        }
    }

    /// Returns the job's length.
    #[inline(always)]
    fn run_job(&self, context: &JobContext<'_>, job: &Job, first: usize, results: &mut Results) -> usize {
        let batch = context.batch;
        let (run, state, args) =
            (self.loop_for(batch, job), self.state.address(), batch.arguments().of(job, first));
        // SAFETY: the state was made with the loops, the sites are this function's (promise 3), and `wide` runs only where
        // there is AVX2.
        let mut run = |part: &Job, first| unsafe { run(state, args, context, part, first, results) };
        if batch.lookahead.is_idle() {
            run(job, first);
        } else {
            for start in (0..job.len).step_by(Lookahead::CALLS) {
                batch.lookahead.pull();
                run(&job.part(start..job.len.min(start + Lookahead::CALLS as u32)), first + start as usize);
            }
        }
        job.len as usize
    }
}
