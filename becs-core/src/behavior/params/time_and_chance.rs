//! The step and the random stream, as parameters.

use std::any::Any;

use super::Param;
use crate::behavior::call::{CallContext, Delta, JobContext, Needs, Random, RandomKeys, Signature, Skip};
use crate::behavior::types::Types;

impl Param for Delta {
    type Item<'a> = Self;
    type Args = ();
    type State = ();
    type Fetch<'a> = Self;
    const PLAIN: bool = true;

    fn declare(_: &mut Types, _: &mut Signature) {}

    #[inline(always)]
    fn fetch<'a>((): (), job: &'a JobContext<'a>) -> Result<Self, Skip> {
        Ok(job.batch.frame.delta)
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        delta: Self::Fetch<'a>,
        _: &'a A,
        _: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        Ok(delta)
    }
}

impl Param for Random {
    type Item<'a> = Self;
    type Args = ();
    type State = ();
    type Fetch<'a> = RandomKeys<'a>;

    fn declare(_: &mut Types, signature: &mut Signature) {
        signature.need(Needs::RANDOM);
    }

    #[inline(always)]
    fn fetch<'a>((): (), job: &'a JobContext<'a>) -> Result<RandomKeys<'a>, Skip> {
        Ok(RandomKeys::new(job))
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        keys: Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        Ok(Self::new(keys.of(call)))
    }
}
