//! Plain functions: what they may take, and what they may return.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::batch::{CallContext, JobContext};
use super::candidates::offer_picks;
use super::{Args, Batch, CallResult, EntityIn, Needs, Param, Results, Signature, Skip};
use crate::behavior::registry::Registry;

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
    fn store(self, cell: &mut Self::Cell);
    #[inline(always)]
    fn store_skip(_: Skip, _: &mut Self::Cell) {}
    /// Follows a job, whose first call has this position.
    #[inline(always)]
    fn end_job(_: &mut [Self::Cell], _: &Batch<'_>, _: usize) {}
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

/// What a finder returns: `Option<Entity>`, or `()` if it takes [`Candidates`](crate::Candidates).
///
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a finder returns `Option<Entity>` or `()`, not `{Self}`",
    note = "to offer several entities, take a `Candidates` parameter and push them in order"
)]
pub trait FinderOutput: Output {}
impl FinderOutput for () {}
impl FinderOutput for Option<Entity> {}

#[inline(always)]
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
    fn store(self, (): &mut ()) {}
}

impl Output for Status {
    type Cell = CallResult;
    const NEEDS: Needs = Needs::STATUS;

    fn cells(results: &mut Results, end: usize) -> &mut [CallResult] {
        grown(&mut results.answers, end, CallResult::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut CallResult) {
        *cell = match self {
            Self::Running => CallResult::No,
            Self::Done => CallResult::Yes,
            Self::Failed => CallResult::Failed,
        };
    }

    #[inline(always)]
    fn store_skip(skip: Skip, cell: &mut CallResult) {
        if skip == Skip::NoTarget {
            *cell = CallResult::Failed;
        }
    }
}

impl Output for bool {
    type Cell = CallResult;

    fn cells(results: &mut Results, end: usize) -> &mut [CallResult] {
        grown(&mut results.answers, end, CallResult::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut CallResult) {
        *cell = self.into();
    }
}

impl Output for f32 {
    type Cell = Self;

    fn cells(results: &mut Results, end: usize) -> &mut [Self] {
        grown(&mut results.scores, end, Self::NAN)
    }

    #[inline(always)]
    fn store(self, cell: &mut Self) {
        *cell = self;
    }
}

impl Output for Option<Entity> {
    type Cell = Self;
    const NEEDS: Needs = Needs::CANDIDATES;

    fn cells(results: &mut Results, end: usize) -> &mut [Self] {
        grown(&mut results.picks, end, None)
    }

    #[inline(always)]
    fn store(self, cell: &mut Self) {
        *cell = self;
    }

    fn end_job(picks: &mut [Self], batch: &Batch<'_>, first: usize) {
        offer_picks(picks, batch, first);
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
    note = "the rest may be `Delta`, `Out<_>`, `Memory<_>`, `Commands`, `Emit<_>`, `Event<_>`, `Trigger`, `Random`, `Res<_>`, `ResMut<_>`, `Lookup<_>` (read-only), `Values` and `Candidates`",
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
    fn fetch<'a>(state: Self::State, job_context: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip>;
    #[doc(hidden)]
    fn call<'a>(
        self,
        fetch: Self::Fetch<'a>,
        args: &'a Self::Args,
        call: CallContext<'a>,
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
            fn fetch<'a>(state: Self::State, job_context: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
                Ok((Q::Param::fetch(state.0, job_context)?, $($P::fetch(state.$n, job_context)?),*))
            }

            #[inline(always)]
            #[allow(non_snake_case, clippy::too_many_arguments, reason = "one argument for each type")]
            fn call<'a>(self, fetch: Self::Fetch<'a>, args: &'a Self::Args, call: CallContext<'a>) -> Result<R, Skip> {
                // Going through a generic function picks the second bound.
                #[inline(always)]
                fn apply<R, Q, $($P),*>(function: impl Fn(Q, $($P),*) -> R, own: Q, $($P: $P),*) -> R {
                    function(own, $($P),*)
                }
                Ok(apply(self, Q::Param::get(fetch.0, args, call)?, $($P::get(fetch.$n, args, call)?),*))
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
