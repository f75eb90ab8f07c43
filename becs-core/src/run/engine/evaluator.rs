//! Working out what is computed in a batch's calls, a strip of rows at a time.

use std::ops::Range;

use super::call_rows::CallRows;
use super::{Env, FastPaths, FunctionPanic, Setup};
use crate::base::digest::mix;
use crate::behavior::call::{
    Batch, Body, CallResult, Computation, Computed, Job, JobContext, Needs, Results, Site, Skip,
};
use crate::behavior::registry::{FunctionInfo, Role};
use crate::data::Data;
use crate::expression::Formula;
use crate::expression::strip::{self, Registers, STRIP};
use crate::storage::{ArgumentCopies, Datum};

/// Fewer rows than this are walked one by one.
const FEW_ROWS: u32 = 4;

/// One thread's memory for computed calls.
#[derive(Default)]
pub(super) struct Evaluator {
    /// If it is set, it gets the value of each part of each expression.
    pub parts: Option<Vec<(String, Data)>>,
    pub fast_paths: FastPaths,
    registers: Registers,
    undo: Vec<(usize, Datum)>,
    /// By row of the strip: whether its call is still to be made.
    is_due: Vec<bool>,
    /// A strip's room for each inner call, and for each argument.
    answers: Vec<Datum>,
    values: Vec<Datum>,
    /// By site.
    copies: Vec<Option<ArgumentCopies>>,
    jobs: Vec<Job>,
    /// For the calls that are inside these.
    inner: Option<Box<(Evaluator, Results)>>,
}

/// Some consecutive calls of one job.
#[derive(Clone, Copy)]
struct Calls<'a> {
    env: &'a Env<'a>,
    info: &'a FunctionInfo,
    computation: &'a Computation,
    context: &'a JobContext<'a>,
    job: Job,
    first: usize,
    repetition: u32,
    /// They follow others of the same job.
    is_later: bool,
}

impl Evaluator {
    /// Runs a batch.
    #[inline]
    pub fn call(&mut self, env: &Env<'_>, info: &FunctionInfo, batch: &Batch<'_>, results: &mut Results) {
        match batch
            .jobs
            .first()
            .is_some_and(|job| env.setup.program.computes(env.setup.program.site(job.site).function))
        {
            false => info.kernel.run(batch, results),
            true => self.call_computed(env, info, batch, results),
        }
    }

    #[inline(never)]
    fn call_computed(
        &mut self,
        env: &Env<'_>,
        info: &FunctionInfo,
        batch: &Batch<'_>,
        results: &mut Results,
    ) {
        let computation = |job: &Job| {
            let computation = env.setup.program.site(job.site).computation.as_deref()?;
            let is_idle = matches!(computation.body, Body::StandIn(_))
                && computation.arguments.is_empty()
                && !suits_strips(env, job.len);
            (!is_idle).then_some(computation)
        };
        let mut first = batch.first;
        for jobs in
            batch.jobs.chunk_by(|one, other| computation(one).is_none() && computation(other).is_none())
        {
            let batch = &Batch { jobs, first, ..*batch };
            match computation(&jobs[0]) {
                Some(computation) => self.job(env, info, computation, batch, results),
                None => info.kernel.run(batch, results),
            }
            first += jobs.iter().map(|job| job.len as usize).sum::<usize>();
        }
    }

    /// The batch has one job.
    fn job(
        &mut self,
        env: &Env<'_>,
        info: &FunctionInfo,
        computation: &Computation,
        batch: &Batch<'_>,
        results: &mut Results,
    ) {
        let (job, site) = (batch.jobs[0], env.setup.program.site(batch.jobs[0].site));
        let context = &JobContext::new(batch, &job);
        make_room(info, site, results, batch.first + job.len as usize);
        let checks_rows = match context.check_fields() {
            Ok(checks_rows) => checks_rows,
            Err(skip) => return batch.outbox.borrow_mut().skip(job.site, skip, job.len),
        };
        // Each call must see what those before it have written.
        let offsets = job.offsets(batch.offsets).unwrap_or_default();
        let repeats_a_row =
            || site.needs.contains(Needs::TARGET) && offsets.windows(2).any(|pair| pair[0] == pair[1]);
        let is_one_by_one =
            computation.is_repeated || info.role == Role::Behavior && (site.serial || repeats_a_row());
        let width = if is_one_by_one { 1 } else { STRIP };
        for start in (0..job.len).step_by(width) {
            let part = job.part(start..job.len.min(start + width as u32));
            let calls = Calls {
                env,
                info,
                computation,
                context,
                job: part,
                first: batch.first + start as usize,
                repetition: 0,
                is_later: start > 0,
            };
            self.is_due.clear();
            self.is_due.resize(part.len as usize, true);
            for at in 0..if checks_rows { part.len } else { 0 } {
                if let Err(skip) =
                    context.check_row(part.row(batch.offsets, at).index as usize, calls.first + at as usize)
                {
                    calls.skip(at as usize, skip, &mut self.is_due, results);
                }
            }
            batch.lookahead.pull();
            let times = self.strip(calls, results);
            for repetition in 1..times {
                if !self.is_due[0] || env.frame.budget.is_spent() {
                    break;
                }
                self.strip(Calls { repetition, ..calls }, results);
            }
        }
    }

    /// Returns how many times in all the first call is to be made.
    fn strip(&mut self, calls: Calls<'_>, results: &mut Results) -> u32 {
        let salt = if calls.repetition == 0 { 0 } else { mix(calls.repetition.into()) };
        let batch = &Batch { computed: &Computed { salt, ..Computed::default() }, ..*calls.context.batch };
        let calls = Calls { context: &JobContext { batch, ..*calls.context }, ..calls };
        self.ask_inner_calls(calls);
        self.compute_arguments(calls, results);
        match &calls.computation.body {
            Body::Formula(formula) => self.run_body(formula, calls, results),
            Body::StandIn(formula) if suits_strips(calls.env, calls.job.len) => {
                self.fast_paths |= FastPaths::STAND_IN;
                self.run_body(formula, calls, results);
            }
            Body::Kernel | Body::StandIn(_) => return self.run_kernel(calls, results),
        }
        1
    }

    fn ask_inner_calls(&mut self, calls: Calls<'_>) {
        let (Setup { program, registry, .. }, sites) = (calls.env.setup, &calls.computation.calls);
        at_least(&mut self.answers, sites.len());
        for (&site, answers) in sites.iter().zip(self.answers.chunks_mut(STRIP)) {
            let (info, (evaluator, results)) = (
                registry.function_info(program.site(site).function),
                &mut **self.inner.get_or_insert_default(),
            );
            results.answers.truncate(calls.first);
            results.scores.truncate(calls.first);
            for run in runs(&self.is_due) {
                let (job, first) =
                    (Job { site, ..calls.job.part(run.clone()) }, calls.first + run.start as usize);
                let batch = Batch { jobs: &[job], first, ..*calls.context.batch };
                FunctionPanic::blame(info.meta.name, || evaluator.call(calls.env, info, &batch, results));
                for at in run.map(|at| at as usize) {
                    answers[at] = match info.role {
                        Role::Scorer => results.scores[calls.first + at].into(),
                        _ => (results.answers[calls.first + at] == CallResult::Yes).into(),
                    };
                }
            }
        }
    }

    fn compute_arguments(&mut self, calls: Calls<'_>, results: &mut Results) {
        let Self { registers, undo, is_due, answers, values, parts, fast_paths, .. } = self;
        at_least(values, calls.computation.arguments.len());
        for (argument, values) in calls.computation.arguments.iter().zip(values.chunks_mut(STRIP)) {
            let (formula, rows) = (&*argument.formula, calls.rows(answers, &[]));
            let is_strip = suits_strips(calls.env, calls.job.len) && formula.code.is_some();
            if is_strip {
                *fast_paths |= FastPaths::STRIP;
                registers.run(formula, &rows, None, false, calls.env.frame.avx2);
            }
            for at in 0..is_due.len() {
                let value = match is_strip {
                    _ if !is_due[at] => continue,
                    true => registers
                        .soundness(formula)
                        .is_none_or(|is_sound| is_sound[at])
                        .then(|| registers.result(formula, at)),
                    false => rows.walk(formula, at, undo, parts),
                };
                match value {
                    Some(value) => values[at] = value,
                    None => calls.skip(at, Skip::NotFinite, is_due, results),
                }
            }
        }
    }

    fn run_body(&mut self, formula: &Formula, calls: Calls<'_>, results: &mut Results) {
        let Self { registers, undo, is_due, answers, values, parts, fast_paths, .. } = self;
        let (rows, len, role) = (calls.rows(answers, values), calls.job.len as usize, calls.info.role);
        let is_waited_on = calls.context.site.needs.contains(Needs::STATUS);
        let no = if is_waited_on { CallResult::Failed } else { CallResult::No };
        let report = |results: &mut Results, at: usize, value: Datum| match role {
            Role::Scorer => results.scores[calls.first + at] = value.number().unwrap_or_default() as f32,
            _ => {
                results.answers[calls.first + at] =
                    if value == Datum::Bool(true) { CallResult::Yes } else { no }
            }
        };
        let has_result = role != Role::Behavior || is_waited_on;
        if !suits_strips(calls.env, calls.job.len) || formula.code.is_none() {
            for at in 0..len {
                match is_due[at].then(|| rows.walk(formula, at, undo, parts)) {
                    Some(Some(value)) if has_result => report(results, at, value),
                    Some(None) => calls.skip(at, Skip::NotFinite, is_due, results),
                    _ => {}
                }
            }
            return;
        }
        *fast_paths |= FastPaths::STRIP;
        let is_primed = calls.is_later && calls.computation.arguments.is_empty();
        registers.run(formula, &rows, Some(is_due), is_primed, calls.env.frame.avx2);
        if let Some(is_sound) = registers.soundness(formula).filter(|is_sound| !strip::all(&is_sound[..len]))
        {
            for at in 0..len {
                if is_due[at] && !is_sound[at] {
                    calls.skip(at, Skip::NotFinite, is_due, results);
                }
            }
        }
        match registers.answers(formula) {
            _ if !has_result => {}
            Some(answers) => {
                for ((cell, &holds), &is_due) in
                    results.answers[calls.first..].iter_mut().zip(answers).zip(&*is_due)
                {
                    *cell = if !is_due {
                        *cell
                    } else if holds {
                        CallResult::Yes
                    } else {
                        no
                    };
                }
            }
            None => (0..len)
                .filter(|&at| is_due[at])
                .for_each(|at| report(results, at, registers.result(formula, at))),
        }
    }

    fn run_kernel(&mut self, calls: Calls<'_>, results: &mut Results) -> u32 {
        let (Self { is_due, values, copies, jobs, .. }, site, meta) =
            (self, calls.context.site, &calls.info.meta);
        let members = calls
            .computation
            .arguments
            .iter()
            .zip(values.chunks(STRIP))
            .filter_map(|(argument, values)| Some((argument.member.as_ref()?, values)));
        let copies = meta.computed.filter(|_| members.clone().next().is_some()).map(|(_, new)| {
            if copies.len() <= site.id.index() {
                copies.resize_with(site.id.index() + 1, || None);
            }
            let copies = copies[site.id.index()].get_or_insert_with(new);
            copies.fit(site.args.as_any(), is_due.len());
            for (member, values) in members {
                (0..is_due.len())
                    .filter(|&at| is_due[at])
                    .for_each(|at| copies.write(member, at, values[at]));
            }
            for at in 0..if meta.has_check() { is_due.len() } else { 0 } {
                if is_due[at] && meta.check(copies.get(at)).is_err() {
                    calls.skip(at, Skip::BadArgument, is_due, results);
                }
            }
            &*copies
        });
        let times = match &meta.repetitions {
            Some(times) if calls.computation.is_repeated && calls.repetition == 0 => {
                times(copies.map_or(site.args.as_any(), |copies| copies.get(0)))
            }
            _ => 1,
        };
        let computed = &Computed {
            first: calls.first,
            arguments: copies.map(ArgumentCopies::all),
            values,
            ..*calls.context.batch.computed
        };
        for run in runs(is_due).filter(|_| times > 0) {
            jobs.clear();
            match copies {
                Some(_) => jobs.extend(run.clone().map(|at| calls.job.part(at..at + 1))),
                None => jobs.push(calls.job.part(run.clone())),
            }

            let batch =
                Batch { jobs, first: calls.first + run.start as usize, computed, ..*calls.context.batch };
            calls.info.kernel.run(&batch, results);
        }
        times
    }
}

impl<'a> Calls<'a> {
    fn rows(self, answers: &'a [Datum], values: &'a [Datum]) -> CallRows<'a> {
        CallRows::new(self.context, self.job, self.first, self.repetition, answers, values)
    }

    #[cold]
    fn skip(self, at: usize, skip: Skip, is_due: &mut [bool], results: &mut Results) {
        is_due[at] = false;
        self.context.batch.outbox.borrow_mut().skip(self.job.site, skip, 1);
        if skip == Skip::NoTarget && self.context.site.needs.contains(Needs::STATUS) {
            results.answers[self.first + at] = CallResult::Failed;
        }
    }
}

#[inline]
fn suits_strips(env: &Env<'_>, rows: u32) -> bool {
    env.setup.uses_strips && rows >= FEW_ROWS
}

/// Adds results that say that the calls were skipped.
fn make_room(info: &FunctionInfo, site: &Site, results: &mut Results, end: usize) {
    match info.role {
        Role::Scorer => results.scores.resize(end, f32::NAN),
        role if role == Role::Condition || site.needs.contains(Needs::STATUS) => {
            results.answers.resize(end, CallResult::No)
        }
        _ => {}
    }
}

fn at_least(table: &mut Vec<Datum>, strips: usize) {
    table.resize(table.len().max(strips * STRIP), Datum::Integer(0));
}

/// The stretches of calls that are due.
fn runs(is_due: &[bool]) -> impl Iterator<Item = Range<u32>> {
    let mut end = 0;
    is_due.chunk_by(PartialEq::eq).filter_map(move |run| {
        end += run.len() as u32;
        run[0].then(|| end - run.len() as u32..end)
    })
}
