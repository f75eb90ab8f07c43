//! All of the crate's `unsafe`.
//!
//! Which columns a batch borrows is known only at run time, and tiles of one column go to several
//! threads, so the borrow checker cannot follow. This module hands out references without checks and
//! relies on three promises from the rest of the crate, which nothing outside it can break:
//!
//! 1. **Rows have one user.** While a phase runs in parallel, an entity's live row and its record are
//!    touched only by the thread that holds its tile, one call at a time. Calls that write another entity
//!    or a resource run afterwards, on one thread.
//! 2. **Calls do not alias.** Registering checks a function's parameters against each other, and loading
//!    checks its field arguments against them. Other entities are read through [`View::before`], where
//!    every type that the phase writes is a copy.
//! 3. **Ids keep their types.** A component or resource id is used with the type it was made for, and a
//!    word of a record is read as the type that was last written there.

#![allow(unsafe_code)]

mod copies;
mod datum;
#[doc(hidden)]
pub mod derive_support;
mod field;
mod locate;
mod lookahead;
mod resources;
mod shared_any;
mod tables;
mod view;
mod words;

pub(crate) use self::copies::{ColumnCopy, Erased, batch_with};
pub use self::datum::{Datum, FieldKind};
pub(crate) use self::field::FieldLayout;
pub use self::field::{Fields, Repr};
pub(crate) use self::locate::{EntityColumn, Locator, Row};
pub(crate) use self::lookahead::{Lookahead, prefetch, prefetch_all};
pub use self::resources::Resources;
pub(crate) use self::shared_any::SharedAny;
pub(crate) use self::tables::{ArchetypeInfo, Pointer, Tables, column_of, component_of, resource_of};
pub(crate) use self::view::{ArchetypeView, Column, ColumnIndex, View};
pub(crate) use self::words::{Bytes, Payload, Words};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2") {
            return Some(Self(()));
        }
        None
    }

    /// Runs `body`, compiled with AVX2 if it is inlined. FMA stays off, so the bits do not change.
    ///
    /// `shared` is a parameter of its own so that the optimiser knows that the loop cannot write to it.
    #[inline(always)]
    pub fn run<'a, A>(self, shared: &'a A, body: impl FnOnce(&'a A)) {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2")]
            fn wide<'a, A>(shared: &'a A, body: impl FnOnce(&'a A)) {
                body(shared);
            }
            // SAFETY: only `detect` makes an `Avx2`, after seeing the feature.
            unsafe { wide(shared, body) }
        }
        #[cfg(not(target_arch = "x86_64"))]
        body(shared);
    }
}
