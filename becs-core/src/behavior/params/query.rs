//! The components that a function borrows.

use hecs::{Component, Entity};

use crate::base::ids::ComponentId;
use crate::behavior::call::Access;
use crate::behavior::types::Types;
use crate::storage::{ArchetypeView, Column};

/// Components of one entity: `&T`, `&mut T`, `Entity`, an `Option` of a query or a tuple of them.
///
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "a query is `&T`, `&mut T`, `Entity`, an `Option` of one or a tuple of them"
)]
pub trait Query {
    /// The query, borrowed for `'a`.
    type Item<'a>;
    #[doc(hidden)]
    type Ids: Copy + Send + Sync + 'static;
    #[doc(hidden)]
    type Columns<'a>: Copy;

    #[doc(hidden)]
    fn declare(types: &mut Types, accesses: &mut Vec<Access>) -> Self::Ids;
    #[doc(hidden)]
    fn columns(ids: Self::Ids, table: ArchetypeView<'_>) -> Option<Self::Columns<'_>>;
    /// Starts to load a row.
    #[doc(hidden)]
    fn prefetch(columns: Self::Columns<'_>, row: usize);

    /// # Safety
    ///
    /// The columns must have this row, and nothing may use its values in a way that conflicts during `'a`.
    #[doc(hidden)]
    unsafe fn get<'a>(columns: Self::Columns<'a>, row: usize) -> Self::Item<'a>;
}

/// A [`Query`] without `&mut`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` writes, and a lookup can only read",
    note = "to change another entity, make it the node's target and take `Out<&mut T>`"
)]
pub trait ReadOnlyQuery: Query + sealed::ReadOnly {}

mod sealed {
    pub trait ReadOnly {}
}

#[diagnostic::do_not_recommend]
impl<Q: Query + sealed::ReadOnly> ReadOnlyQuery for Q {}
impl<T> sealed::ReadOnly for &T {}
impl sealed::ReadOnly for Entity {}
impl<Q: sealed::ReadOnly> sealed::ReadOnly for Option<Q> {}

macro_rules! references {
    ($($write:literal $get:ident $($mutable:ident)?;)*) => {$(
        impl<T: Component> Query for &$($mutable)? T {
            type Item<'a> = &'a $($mutable)? T;
            type Ids = ComponentId;
            type Columns<'a> = Column<'a, T>;

            fn declare(types: &mut Types, accesses: &mut Vec<Access>) -> ComponentId {
                let id = types.mention_component::<T>();
                accesses.push(Access { id, write: $write, required: true });
                id
            }

            #[inline(always)]
            fn columns(id: ComponentId, table: ArchetypeView<'_>) -> Option<Column<'_, T>> {
                table.column(id)
            }

            #[inline(always)]
            fn prefetch(column: Column<'_, T>, row: usize) {
                column.prefetch(row);
            }

            #[inline(always)]
            unsafe fn get<'a>(column: Self::Columns<'a>, row: usize) -> Self::Item<'a> {
                // SAFETY: the id was made for `T`, and the caller vouches for the rest.
                unsafe { column.$get(row) }
            }
        }
    )*};
}

references! {
    false get;
    true get_mut mut;
}

impl Query for Entity {
    type Item<'a> = Self;
    type Ids = ();
    type Columns<'a> = ArchetypeView<'a>;

    fn declare(_: &mut Types, _: &mut Vec<Access>) {}

    #[inline(always)]
    fn columns((): (), table: ArchetypeView<'_>) -> Option<ArchetypeView<'_>> {
        Some(table)
    }

    #[inline(always)]
    fn prefetch(table: ArchetypeView<'_>, row: usize) {
        table.prefetch_entity(row);
    }

    #[inline(always)]
    unsafe fn get<'a>(table: Self::Columns<'a>, row: usize) -> Self::Item<'a> {
        table.entity(row as u32)
    }
}

impl<Q: Query> Query for Option<Q> {
    type Item<'a> = Option<Q::Item<'a>>;
    type Ids = Q::Ids;
    type Columns<'a> = Option<Q::Columns<'a>>;

    fn declare(types: &mut Types, accesses: &mut Vec<Access>) -> Q::Ids {
        let first = accesses.len();
        let ids = Q::declare(types, accesses);
        accesses[first..].iter_mut().for_each(|access| access.required = false);
        ids
    }

    #[inline(always)]
    fn columns(ids: Q::Ids, table: ArchetypeView<'_>) -> Option<Self::Columns<'_>> {
        Some(Q::columns(ids, table))
    }

    #[inline(always)]
    fn prefetch(columns: Self::Columns<'_>, row: usize) {
        columns.inspect(|&columns| Q::prefetch(columns, row));
    }

    #[inline(always)]
    unsafe fn get<'a>(columns: Self::Columns<'a>, row: usize) -> Self::Item<'a> {
        // SAFETY: the caller vouches for it.
        columns.map(|columns| unsafe { Q::get(columns, row) })
    }
}

macro_rules! tuples {
    ($(($($Q:ident $n:tt),*))*) => {$(
        impl<$($Q: sealed::ReadOnly),*> sealed::ReadOnly for ($($Q,)*) {}

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, clippy::ptr_arg, reason = "the empty tuple")]
        impl<$($Q: Query),*> Query for ($($Q,)*) {
            type Item<'a> = ($($Q::Item<'a>,)*);
            type Ids = ($($Q::Ids,)*);
            type Columns<'a> = ($($Q::Columns<'a>,)*);

            fn declare(types: &mut Types, accesses: &mut Vec<Access>) -> Self::Ids {
                ($($Q::declare(types, accesses),)*)
            }

            #[inline(always)]
            fn columns(ids: Self::Ids, table: ArchetypeView<'_>) -> Option<Self::Columns<'_>> {
                Some(($($Q::columns(ids.$n, table)?,)*))
            }

            #[inline(always)]
            fn prefetch(columns: Self::Columns<'_>, row: usize) {
                $($Q::prefetch(columns.$n, row);)*
            }

            #[inline(always)]
            unsafe fn get<'a>(columns: Self::Columns<'a>, row: usize) -> Self::Item<'a> {
                // SAFETY: the caller vouches for it.
                unsafe { ($($Q::get(columns.$n, row),)*) }
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
