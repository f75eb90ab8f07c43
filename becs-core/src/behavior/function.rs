//! Plain functions, and the kernel that is compiled for each.
//!
//! A kernel is a loop over columns with the user's function inlined, reached by one indirect call per
//! batch. It exists in two forms, for consecutive rows and for listed ones, and the first again for AVX2.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::batch::{Scope, Seat};
use super::{Args, Batch, Candidates, EntityIn, Job, Mark, Needs, Param, Results, Signature, Skip};
use crate::registry::Registry;

/// How a call or a node stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Call again next tick.
    #[default]
    Running,
    /// It succeeded, and is not called again.
    Done,
    /// It failed, and is not called again.
    Failed,
}

impl Status {
    /// `Done` if `done`, and otherwise `Running`.
    #[inline]
    pub fn done_if(done: bool) -> Self {
        if done { Self::Done } else { Self::Running }
    }
}

/// A return type, and where its values go.
#[diagnostic::on_unimplemented(
    message = "BECS has no use for a function that returns `{Self}`",
    label = "returns `{Self}`",
    note = "a behavior returns `()` or `Status`, a condition `bool`, a scorer `f32` and a finder `Option<Entity>`"
)]
pub trait Output: Sized {
    /// What is kept for each call.
    type Cell: 'static;
    const NEEDS: Needs = Needs::empty();

    /// The cells for calls up to position `end`. New ones say that the call was skipped.
    fn cells(results: &mut Results, end: usize) -> &mut [Self::Cell];
    fn store(self, cell: &mut Self::Cell, seat: Seat<'_>);
    #[inline(always)]
    fn store_skip(_: Skip, _: &mut Self::Cell) {}
}

/// What a behavior returns: `()` or [`Status`]. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a behavior returns `()` or `Status`, not `{Self}`",
    label = "returns `{Self}`",
    note = "register a function that returns `bool` with `condition`, and one that returns `f32` with `scorer`"
)]
pub trait BehaviorOutput: Output {}
impl BehaviorOutput for () {}
impl BehaviorOutput for Status {}

/// What a finder returns: `Option<Entity>`, or `()` if it takes [`Candidates`]. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a finder returns `Option<Entity>` or `()`, not `{Self}`",
    note = "to offer several entities, take a `Candidates` parameter and push them in order"
)]
pub trait FinderOutput: Output {}
impl FinderOutput for () {}
impl FinderOutput for Option<Entity> {}

fn no_cells<'a>(end: usize) -> &'a mut [()] {
    // Values of no size take no memory, so nothing leaks.
    vec![(); end].leak()
}

fn grown<T: Copy>(cells: &mut Vec<T>, end: usize, skipped: T) -> &mut [T] {
    cells.resize(end, skipped);
    cells
}

impl Output for () {
    type Cell = ();

    #[inline(always)]
    fn cells(_: &mut Results, end: usize) -> &mut [()] {
        no_cells(end)
    }

    #[inline(always)]
    fn store(self, (): &mut (), _: Seat<'_>) {}
}

impl Output for Status {
    type Cell = Mark;
    const NEEDS: Needs = Needs::STATUS;

    fn cells(results: &mut Results, end: usize) -> &mut [Mark] {
        grown(&mut results.marks, end, Mark::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut Mark, _: Seat<'_>) {
        *cell = match self {
            Self::Running => Mark::No,
            Self::Done => Mark::Yes,
            Self::Failed => Mark::Failed,
        };
    }

    #[inline(always)]
    fn store_skip(skip: Skip, cell: &mut Mark) {
        if skip == Skip::NoTarget {
            *cell = Mark::Failed;
        }
    }
}

impl Output for bool {
    type Cell = Mark;

    fn cells(results: &mut Results, end: usize) -> &mut [Mark] {
        grown(&mut results.marks, end, Mark::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut Mark, _: Seat<'_>) {
        *cell = self.into();
    }
}

impl Output for f32 {
    type Cell = Self;

    fn cells(results: &mut Results, end: usize) -> &mut [Self] {
        grown(&mut results.scores, end, Self::NAN)
    }

    #[inline(always)]
    fn store(self, cell: &mut Self, _: Seat<'_>) {
        *cell = self;
    }
}

impl Output for Option<Entity> {
    type Cell = ();
    const NEEDS: Needs = Needs::CANDIDATES;

    fn cells(_: &mut Results, end: usize) -> &mut [()] {
        no_cells(end)
    }

    #[inline(always)]
    fn store(self, (): &mut (), seat: Seat<'_>) {
        if let Some(entity) = self {
            Candidates::new(seat).push(entity);
        }
    }
}

/// A plain function of `(entity_in, &Args, ..)`: an [`EntityIn`], then up to eight [`Param`]s.
///
/// `M` only tells the implementations apart, and is always inferred. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this function's signature is not one that BECS can call",
    label = "not a behavior, condition, scorer or finder",
    note = "the first parameter is the entity's components: `&T`, `&mut T`, `Entity`, `Option<_>`, a tuple of these, or `Values`",
    note = "the second may be `&Args`, where `Args` derives `Serialize` and `Deserialize`",
    note = "the rest may be `Delta`, `Out<_>`, `Memory<_>`, `Commands`, `Emit<_>`, `Signals`, `Event<_>`, `Trigger`, `Random`, `Res<_>`, `ResMut<_>`, `Lookup<_>` (read-only), `Values` and `Candidates`",
    note = "it returns `()`, `Status`, `bool`, `f32` or `Option<Entity>`"
)]
pub trait Function<M>: Copy + Send + Sync + 'static {
    /// The type of its arguments; `()` if it takes none.
    type Args: Args;
    /// What it returns.
    type Output: Output;
    #[doc(hidden)]
    type State: Copy + Send + Sync + 'static;
    #[doc(hidden)]
    type Fetch<'a>: Copy;
    #[doc(hidden)]
    const PLAIN: bool;

    #[doc(hidden)]
    fn declare(registry: &mut Registry, signature: &mut Signature) -> Self::State;
    #[doc(hidden)]
    fn fetch<'a>(state: Self::State, scope: &'a Scope<'a>) -> Result<Self::Fetch<'a>, Skip>;
    #[doc(hidden)]
    fn call<'a>(
        self,
        fetch: Self::Fetch<'a>,
        args: &'a Self::Args,
        seat: Seat<'a>,
    ) -> Result<Self::Output, Skip>;
}

macro_rules! functions {
    ($($args:ty: ($($P:ident $n:tt),*);)*) => {$(
        // The first bound infers the parameters' types; the second lets them borrow for one call only.
        impl<Func, R: Output, Q: EntityIn, $($P: Param),*> Function<fn(Q, $($P),*) -> R> for Func
        where
            Func: Fn(Q, $($P),*) -> R + Copy + Send + Sync + 'static,
            Func: for<'a> Fn(<Q::Param as Param>::Item<'a>, $($P::Item<'a>),*) -> R,
        {
            type Args = $args;
            type Output = R;
            type State = (<Q::Param as Param>::State, $($P::State),*);
            type Fetch<'a> = (<Q::Param as Param>::Fetch<'a>, $($P::Fetch<'a>),*);
            const PLAIN: bool = Q::Param::PLAIN $(&& $P::PLAIN)*;

            fn declare(registry: &mut Registry, signature: &mut Signature) -> Self::State {
                (Q::Param::declare(registry, signature), $($P::declare(registry, signature)),*)
            }

            #[inline(always)]
            fn fetch<'a>(state: Self::State, scope: &'a Scope<'a>) -> Result<Self::Fetch<'a>, Skip> {
                Ok((Q::Param::fetch(state.0, scope)?, $($P::fetch(state.$n, scope)?),*))
            }

            #[inline(always)]
            #[allow(non_snake_case, clippy::too_many_arguments, reason = "one argument for each type")]
            fn call<'a>(self, fetch: Self::Fetch<'a>, args: &'a Self::Args, seat: Seat<'a>) -> Result<R, Skip> {
                // Going through a generic function picks the second bound.
                #[inline(always)]
                fn apply<R, Q, $($P),*>(function: impl Fn(Q, $($P),*) -> R, own: Q, $($P: $P),*) -> R {
                    function(own, $($P),*)
                }
                Ok(apply(self, Q::Param::get(fetch.0, args, seat)?, $($P::get(fetch.$n, args, seat)?),*))
            }
        }
    )*};
}

functions! {
    (): ();
    A::Args: (A 1);
    A::Args: (A 1, B 2);
    A::Args: (A 1, B 2, C 3);
    A::Args: (A 1, B 2, C 3, D 4);
    A::Args: (A 1, B 2, C 3, D 4, E 5);
    A::Args: (A 1, B 2, C 3, D 4, E 5, F 6);
    A::Args: (A 1, B 2, C 3, D 4, E 5, F 6, G 7);
    A::Args: (A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8);
}

/// Runs a batch, appending to the results.
pub type Kernel = Arc<dyn Fn(&Batch<'_>, &mut Results) + Send + Sync>;

pub fn kernel<F: Function<M>, M: 'static>(function: F, state: F::State) -> Kernel {
    Arc::new(move |batch, results| {
        let mut first = batch.first;
        for job in batch.jobs {
            let end = first + job.len as usize;
            run_job(function, state, batch, job, first, &mut F::Output::cells(results, end)[first..]);
            first = end;
        }
    })
}

#[inline(always)]
fn run_job<F: Function<M>, M>(
    function: F,
    state: F::State,
    batch: &Batch<'_>,
    job: &Job,
    first: usize,
    cells: &mut [<F::Output as Output>::Cell],
) {
    let site = &batch.frame.sites[job.site.index()];
    let scope = &Scope { batch, site, archetype: job.archetype, table: batch.frame.view.live(job.archetype) };
    let fetch = match F::fetch(state, scope) {
        Ok(fetch) => fetch,
        Err(skip) => return batch.outbox.borrow_mut().skip(site.id, skip, job.len),
    };
    let args: &F::Args = site.args.downcast_ref().expect("a site holds its function's arguments");
    let base = job.base as usize;
    let offsets = job.listed.map(|start| &batch.offsets[start as usize..][..job.len as usize]);

    macro_rules! run {
        ($args:expr, |$range:ident| $offsets:expr) => {{
            let mut done = 0;
            for cells in cells.chunks_mut(batch.lookahead.interval()) {
                batch.lookahead.pull();
                let $range = done..done + cells.len();
                for ((cell, offset), index) in cells.iter_mut().zip($offsets).zip(done..) {
                    let seat = Seat { scope, row: base + offset, position: first + index };
                    match function.call(fetch, $args, seat) {
                        Ok(output) => output.store(cell, seat),
                        Err(skip) => {
                            F::Output::store_skip(skip, cell);
                            seat.outbox().skip(site.id, skip, 1);
                        }
                    }
                }
                done += cells.len();
            }
        }};
    }
    let is_worth_tuning = F::PLAIN && job.len >= 8;
    match (offsets, batch.frame.avx2) {
        (Some(offsets), _) if is_worth_tuning => apart(
            args,
            #[inline(always)]
            move |args| run!(args, |range| offsets[range].iter().map(|&offset| usize::from(offset))),
        ),
        (None, Some(avx2)) if is_worth_tuning => avx2.run(
            args,
            #[inline(always)]
            move |args| run!(args, |range| range),
        ),
        (None, None) if is_worth_tuning => apart(
            args,
            #[inline(always)]
            move |args| run!(args, |range| range),
        ),
        _ => run!(args, |range| range.map(|index| offsets.map_or(index, |offsets| offsets[index].into()))),
    }
}

/// As a parameter of a function of its own, `args` is known not to change, and is kept in registers.
#[inline(never)]
fn apart<'a, A>(args: &'a A, body: impl FnOnce(&'a A)) {
    body(args);
}
