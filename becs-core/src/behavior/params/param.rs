//! How a kernel makes each of a function's parameters.

use std::any::Any;
use std::marker::PhantomData;

use super::{Query, Values};
use crate::behavior::call::{CallContext, JobContext, Signature, Skip};
use crate::behavior::types::{Args, Types};

/// A parameter after the first: `&Args`, [`Delta`](crate::Delta), [`Out`](crate::Out),
/// [`Memory`](crate::Memory), [`Commands`](crate::Commands), [`Emit`](crate::Emit),
/// [`Event`](crate::Event), [`Trigger`](crate::Trigger),
/// [`Random`](crate::Random), [`Res`](crate::Res), [`ResMut`](crate::ResMut), [`AddTo`](crate::AddTo),
/// [`Lookup`](crate::Lookup), [`Relations`](crate::Relations),
/// [`Values`] or [`Candidates`](crate::Candidates). In an `Option`, one that cannot be had is `None`
/// instead of skipping the call. A tuple of up to four counts as one.
///
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a parameter that a behavior can ask for",
    note = "components go in the first parameter, as a tuple, and settings in `&Args`, the second"
)]
pub trait Param {
    /// The parameter, borrowed for `'a`.
    type Item<'a>;
    /// `A` for `&A`, and otherwise `()`.
    #[doc(hidden)]
    type Args: Args;
    /// What registering works out.
    #[doc(hidden)]
    type State: Copy + Send + Sync + 'static;
    /// What a job works out.
    #[doc(hidden)]
    type Fetch<'a>: Copy;
    /// Whether a loop that makes it can be vectorised, and it is the same for every site.
    #[doc(hidden)]
    const PLAIN: bool = false;

    #[doc(hidden)]
    fn declare(types: &mut Types, signature: &mut Signature) -> Self::State;
    #[doc(hidden)]
    fn fetch<'a>(state: Self::State, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip>;
    /// Starts to load what the call on a later row will read, if this is the first parameter.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch(_: Self::Fetch<'_>, _row: usize) {}

    /// # Safety
    ///
    /// `fetch` must be that of the call's job, and the engine must keep the promises in `storage`.
    #[doc(hidden)]
    unsafe fn get<'a, A: Any>(
        fetch: Self::Fetch<'a>,
        args: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip>;
}

/// Implements [`Param`] for a type that needs nothing but its call's context.
macro_rules! context_param {
    ([$($generics:tt)*] $ty:ty as $item:ty, $needs:expr, |$call:ident| $make:expr) => {
        impl<$($generics)*> $crate::behavior::params::Param for $ty {
            type Item<'a> = $item;
            type Args = ();
            type State = ();
            type Fetch<'a> = ();

            fn declare(_: &mut $crate::behavior::types::Types, signature: &mut $crate::behavior::call::Signature) {
                signature.need($needs);
            }

            #[inline(always)]
            fn fetch<'a>(
                (): (),
                _: &'a $crate::behavior::call::JobContext<'a>,
            ) -> Result<(), $crate::behavior::call::Skip> {
                Ok(())
            }

            #[inline(always)]
            unsafe fn get<'a, A: std::any::Any>(
                (): Self::Fetch<'a>,
                _: &'a A,
                $call: $crate::behavior::call::CallContext<'a>,
            ) -> Result<Self::Item<'a>, $crate::behavior::call::Skip> {
                $make
            }
        }
    };
}

pub(crate) use context_param;

/// A function's first parameter: a [`Query`], or [`Values`] for one that works on fields alone.
///
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a function's first parameter",
    label = "takes `{Self}` first",
    note = "components are borrowed: write `&{Self}` or `&mut {Self}` if it is one",
    note = "a function that needs no component starts with `(): ()`",
    note = "the first parameter is `&T`, `&mut T`, `Entity`, an `Option` or a tuple of these, `()` or `Values`"
)]
pub trait EntityIn: sealed::EntityIn {
    #[doc(hidden)]
    type Param: Param;
}

#[diagnostic::do_not_recommend]
impl<Q: Query> EntityIn for Q {
    type Param = Own<Q>;
}

mod sealed {
    pub trait EntityIn {}

    #[diagnostic::do_not_recommend]
    impl<Q: super::Query> EntityIn for Q {}
    impl EntityIn for super::Values<'_> {}
}

impl EntityIn for Values<'_> {
    type Param = Self;
}

pub struct Own<Q>(PhantomData<Q>);

impl<Q: Query> Param for Own<Q> {
    type Item<'a> = Q::Item<'a>;
    type Args = ();
    type State = Q::Ids;
    type Fetch<'a> = Q::Columns<'a>;
    const PLAIN: bool = true;

    fn declare(types: &mut Types, signature: &mut Signature) -> Q::Ids {
        Q::declare(types, &mut signature.own)
    }

    #[inline(always)]
    fn fetch<'a>(ids: Q::Ids, job: &'a JobContext<'a>) -> Result<Q::Columns<'a>, Skip> {
        Q::columns(ids, job.table).ok_or(Skip::MissingComponent)
    }

    #[inline(always)]
    fn prefetch(columns: Q::Columns<'_>, row: usize) {
        Q::prefetch(columns, row);
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        columns: Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        // SAFETY: the row is the call's own (promises 1 and 2).
        Ok(unsafe { Q::get(columns, call.row) })
    }
}

impl<T: Args> Param for &T {
    type Item<'a> = &'a T;
    type Args = T;
    type State = ();
    type Fetch<'a> = ();
    const PLAIN: bool = true;

    fn declare(_: &mut Types, signature: &mut Signature) {
        signature.args += 1;
    }

    #[inline(always)]
    fn fetch<'a>((): (), _: &'a JobContext<'a>) -> Result<(), Skip> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (): Self::Fetch<'a>,
        args: &'a A,
        _: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        // Both types are known here, so the check compiles to nothing.
        Ok((args as &dyn Any).downcast_ref().expect("registering checks that arguments come second"))
    }
}

impl<P: Param> Param for Option<P> {
    type Item<'a> = Option<P::Item<'a>>;
    type Args = ();
    type State = P::State;
    type Fetch<'a> = Option<P::Fetch<'a>>;

    fn declare(types: &mut Types, signature: &mut Signature) -> P::State {
        let outer = std::mem::replace(&mut signature.optional, true);
        let state = P::declare(types, signature);
        signature.optional = outer;
        state
    }

    #[inline(always)]
    fn fetch<'a>(state: P::State, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        Ok(P::fetch(state, job).ok())
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        fetch: Self::Fetch<'a>,
        args: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        // SAFETY: the caller vouches for it.
        Ok(fetch.and_then(|fetch| unsafe { P::get(fetch, args, call) }.ok()))
    }
}

macro_rules! tuples {
    ($(($($P:ident $n:tt),*))*) => {$(
        impl<$($P: Param),*> Param for ($($P,)*) {
            type Item<'a> = ($($P::Item<'a>,)*);
            type Args = ();
            type State = ($($P::State,)*);
            type Fetch<'a> = ($($P::Fetch<'a>,)*);
            const PLAIN: bool = true $(&& $P::PLAIN)*;

            fn declare(types: &mut Types, signature: &mut Signature) -> Self::State {
                ($($P::declare(types, signature),)*)
            }

            #[inline(always)]
            fn fetch<'a>(state: Self::State, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
                Ok(($($P::fetch(state.$n, job)?,)*))
            }

            #[inline(always)]
            unsafe fn get<'a, A: Any>(
                fetch: Self::Fetch<'a>,
                args: &'a A,
                call: CallContext<'a>,
            ) -> Result<Self::Item<'a>, Skip> {
                // SAFETY: the caller vouches for it.
                unsafe { Ok(($($P::get(fetch.$n, args, call)?,)*)) }
            }
        }
    )*};
}

tuples! {
    (P 0, Q 1)
    (P 0, Q 1, R 2)
    (P 0, Q 1, R 2, S 3)
}
