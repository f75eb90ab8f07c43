//! Other entities: the target, and any by lookup.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use hecs::Entity;

use super::{Param, Query, ReadOnlyQuery};
use crate::behavior::call::{CallContext, JobContext, Needs, Signature, Skip, TargetResolver};
use crate::behavior::types::Types;
use crate::storage::ColumnIndex;

/// `entity_out`: a [`Query`] on the node's target.
///
/// Reading gives the values from the start of the phase. With a `&mut` in it, the call runs after the
/// phase's other calls, on live values, in order of the calling entity.
pub struct Out<Q> {
    entity: Entity,
    components: Q,
}

impl<Q> Out<Q> {
    /// The target.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The components, for taking a tuple apart.
    #[inline]
    pub fn into_inner(self) -> Q {
        self.components
    }
}

impl<Q> Deref for Out<Q> {
    type Target = Q;

    #[inline]
    fn deref(&self) -> &Q {
        &self.components
    }
}

impl<Q> DerefMut for Out<Q> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Q {
        &mut self.components
    }
}

impl<Q: Query> Param for Out<Q> {
    type Item<'a> = Out<Q::Item<'a>>;
    type Args = ();
    type State = Q::Ids;
    type Fetch<'a> = (Q::Ids, TargetResolver<'a>);

    fn declare(types: &mut Types, signature: &mut Signature) -> Q::Ids {
        signature.needs |=
            if signature.optional { Needs::TARGET } else { Needs::TARGET | Needs::LIVE_TARGET };
        Q::declare(types, &mut signature.target)
    }

    #[inline(always)]
    fn fetch<'a>(ids: Q::Ids, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        Ok((ids, TargetResolver::new(job)))
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (ids, resolver): Self::Fetch<'a>,
        _: &'a A,
        call: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        let (entity, table, row) = resolver.target(call)?;
        let columns = Q::columns(ids, table).ok_or(Skip::TargetLacksComponent)?;
        // SAFETY: the target's row is a copy, or is not written, or the call is serial and does not alias (promise 2).
        // It is the target's still (promise 4).
        Ok(Out { entity, components: unsafe { Q::get(columns, row as usize) } })
    }
}

/// Reads any entity's components as they were at the start of the phase.
pub struct Lookup<'a, Q: ReadOnlyQuery> {
    column_index: ColumnIndex<'a>,
    ids: Q::Ids,
}

impl<'a, Q: ReadOnlyQuery> Lookup<'a, Q> {
    /// The components of `entity`, if it is alive and has them.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'a>> {
        let (row, table) = self.column_index.find(entity)?;
        let columns = Q::columns(self.ids, table)?;
        // SAFETY: it only reads, and what the phase writes is a copy here (promise 2).
        Some(unsafe { Q::get(columns, row.index as usize) })
    }
}

impl<Q: ReadOnlyQuery> Param for Lookup<'_, Q> {
    type Item<'a> = Lookup<'a, Q>;
    type Args = ();
    type State = Q::Ids;
    type Fetch<'a> = (Q::Ids, ColumnIndex<'a>);

    fn declare(types: &mut Types, signature: &mut Signature) -> Q::Ids {
        Q::declare(types, &mut signature.lookup)
    }

    #[inline(always)]
    fn fetch<'a>(ids: Q::Ids, job: &'a JobContext<'a>) -> Result<Self::Fetch<'a>, Skip> {
        Ok((ids, job.batch.frame.view.column_index(false)))
    }

    #[inline(always)]
    unsafe fn get<'a, A: Any>(
        (ids, column_index): Self::Fetch<'a>,
        _: &'a A,
        _: CallContext<'a>,
    ) -> Result<Self::Item<'a>, Skip> {
        Ok(Lookup { column_index, ids })
    }
}
