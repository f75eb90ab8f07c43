//! Plain functions, and the kernel that calls each over a batch of rows.

#![allow(unsafe_code, reason = "columns become references here, under the promises in `storage`")]

mod kernel;
mod loops;
mod output;
mod shape;

pub(crate) use self::kernel::Kernel;
pub(crate) use self::loops::HANDFUL;
pub(crate) use self::output::Output;
pub use self::output::{BehaviorOutput, FinderOutput};
pub use self::shape::Shaped;
use crate::behavior::call::{CallContext, JobContext, Signature, Skip};
use crate::behavior::params::{EntityIn, Param};
use crate::behavior::types::{Args, Types};

/// A plain function of `(entity_in, &Args, ..)`: an [`EntityIn`], then up to eight [`Param`]s.
///
/// `M` only tells the implementations apart, and is always inferred. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this function's signature is not one that BECS can call",
    label = "not a behavior, condition, scorer or finder",
    note = "the first parameter is the entity's components: `&T`, `&mut T`, `Entity`, `Option<_>`, a tuple of these, or `Values`",
    note = "the second may be `&Args`, where `Args` derives `Serialize` and `Deserialize`",
    note = "the rest may be `Delta`, `Out<_>`, `Memory<_>`, `Commands`, `Emit<_>`, `Event<_>`, `Trigger`, `Random`, `Res<_>`, `ResMut<_>`, `AddTo<_>`, `Lookup<_>` (read-only), `Values` and `Candidates`",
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
    fn declare(types: &mut Types, signature: &mut Signature) -> Self::State;
    #[doc(hidden)]
    fn fetch<'a>(state: Self::State, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip>;
    #[doc(hidden)]
    fn prefetch(fetch: Self::Fetch<'_>, row: usize);

    /// # Safety
    ///
    /// As for `Param::get`.
    #[doc(hidden)]
    unsafe fn call<'a>(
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

            fn declare(types: &mut Types, signature: &mut Signature) -> Self::State {
                (Q::Param::declare(types, signature), $($P::declare(types, signature)),*)
            }

            #[inline(always)]
            fn fetch<'a>(state: Self::State, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
                Ok((Q::Param::fetch(state.0, job)?, $($P::fetch(state.$n, job)?),*))
            }

            #[inline(always)]
            fn prefetch(fetch: Self::Fetch<'_>, row: usize) {
                Q::Param::prefetch(fetch.0, row);
            }

            #[inline(always)]
            #[allow(non_snake_case, clippy::too_many_arguments, reason = "one argument for each type")]
            unsafe fn call<'a>(
                self,
                fetch: Self::Fetch<'a>,
                args: &'a Self::Args,
                call: CallContext<'a>,
            ) -> Result<R, Skip> {
                // Going through a generic function picks the second bound.
                #[inline(always)]
                fn apply<R, Q, $($P),*>(function: impl Fn(Q, $($P),*) -> R, own: Q, $($P: $P),*) -> R {
                    function(own, $($P),*)
                }
                // SAFETY: the caller vouches for it.
                unsafe { Ok(apply(self, Q::Param::get(fetch.0, args, call)?, $($P::get(fetch.$n, args, call)?),*)) }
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
