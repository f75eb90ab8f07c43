//! The world as columns, and memory for values whose types are known only at run time.
//!
//! No safe function here can cause undefined behavior. [`Store`] owns the world together with the addresses of its
//! columns, so those cannot go stale unnoticed, and debug builds check the type of every column that is asked for.
//!
//! Which columns a batch borrows is known only at run time, and tiles of one column go to several threads, so the
//! borrow checker cannot follow. The functions that reach a value are therefore `unsafe`. Their callers, the
//! parameters and the engines, rely on four promises, which nothing outside the crate can break:
//!
//! 1. **Rows have one user.** While a phase runs in parallel, an entity's live row and its record are
//!    touched only by the thread that holds its tile, one call at a time. Calls that write another entity
//!    or a resource run afterwards, on one thread.
//! 2. **Calls do not alias.** Registering checks a function's parameters against each other, and loading
//!    checks its field arguments against them. Other entities are read through [`View::before`], where
//!    every column that the phase writes is a copy.
//! 3. **Ids keep their types.** A component or resource id is used with the type it was made for, a
//!    call's memory is read as the type that was last written there, and a batch has only its function's sites.
//! 4. **Rows that are kept are current.** The executor remembers where targets are. So it is told of every row
//!    that moves, through `Engine::moving`, `despawning` or `disturbed`. Only an entity that has just been
//!    spawned may move untold: it is in its archetype's last row, and nobody's target.

#![allow(unsafe_code)]

mod argument_copies;
mod copies;
mod datum;
#[doc(hidden)]
pub mod derive_support;
mod field;
mod field_column;
mod lanes;
mod locate;
mod lookahead;
mod packed_column;
mod payload;
mod relations;
mod resources;
mod shared_any;
mod slots;
mod store;
mod stored_type;
mod tables;
mod view;
mod words;

pub(crate) use self::argument_copies::ArgumentCopies;
pub(crate) use self::copies::ColumnCopy;
#[cfg(feature = "formats")]
pub(crate) use self::copies::batch_with;
pub use self::datum::{Datum, FieldKind};
pub(crate) use self::field::{FieldLayout, describe_argument, offset_in_option};
pub use self::field::{Fields, Repr};
pub(crate) use self::field_column::FieldColumn;
pub(crate) use self::lanes::LaneRows;
pub use self::lanes::{Converts, Lane};
pub(crate) use self::locate::{EntityColumn, Locator, Row, is_same_entity};
pub(crate) use self::lookahead::{AHEAD, Lookahead, prefetch, prefetch_all};
pub(crate) use self::packed_column::PackedColumn;
pub(crate) use self::payload::Payload;
pub(crate) use self::relations::RelationTables;
pub use self::resources::Resources;
pub(crate) use self::shared_any::SharedAny;
pub(crate) use self::slots::SlotType;
pub(crate) use self::store::Store;
pub(crate) use self::stored_type::{AnySlice, StoredType};
pub(crate) use self::tables::{ArchetypeInfo, Pointer, Tables};
pub(crate) use self::view::{ArchetypeView, Column, ColumnIndex, View};
pub(crate) use self::words::{Bytes, Packed, ReadOnly, SharedBytes, Unaligned, Words, Writable};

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
