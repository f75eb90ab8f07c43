//! A pool of types for what scenes declare, since hecs has none that are made at run time.
//!
//! A slot is plain words, and any bits are a value of it. So an entity from a simulation that has put a slot to another
//! use holds nonsense, and no worse.

use std::any::{Any, TypeId};
use std::ptr::NonNull;

use hecs::{Entity, EntityBuilderClone, World};

use super::{AnySlice, StoredType};
use crate::data::Erased;

#[derive(Clone, Copy)]
#[repr(transparent)]
struct PooledSlot<const WORDS: usize, const GROUP: u8, const NUMBER: u8>([u64; WORDS]);

pub struct SlotType {
    pub stored: StoredType,
    pub remove: fn(&mut World, Entity),
    add: fn(&[u64], &mut EntityBuilderClone),
    boxed: fn(&[u64]) -> Erased,
}

macro_rules! pool {
    ($($words:literal: $($group:literal)*;)*) => { [$($(pool!($words $group: 0 1 2 3 4 5 6 7)),*),*] };
    ($words:literal $group:literal: $($number:literal)*) => { [$(SlotType::of::<$words, $group, $number>()),*] };
}

/// From the smallest. Each type takes time to compile, so there are few of the large.
static POOL: [[SlotType; 8]; 18] = pool! {
    1: 0 1 2;
    2: 0 1 2;
    4: 0 1 2 3;
    8: 0 1 2 3;
    16: 0 1;
    128: 0 1;
};

impl<const WORDS: usize, const GROUP: u8, const NUMBER: u8> PooledSlot<WORDS, GROUP, NUMBER> {
    fn add(words: &[u64], bundle: &mut EntityBuilderClone) {
        bundle.add(Self(array(words)));
    }

    fn boxed(words: &[u64]) -> Erased {
        Box::new(Self(array(words)))
    }

    fn remove(world: &mut World, entity: Entity) {
        _ = world.remove::<(Self,)>(entity);
    }
}

#[inline(never)]
fn array<const WORDS: usize>(words: &[u64]) -> [u64; WORDS] {
    words.try_into().expect("a value has as many words as its slot")
}

impl SlotType {
    const fn of<const WORDS: usize, const GROUP: u8, const NUMBER: u8>() -> Self {
        Self {
            stored: StoredType::cloneable::<PooledSlot<WORDS, GROUP, NUMBER>>(),
            remove: PooledSlot::<WORDS, GROUP, NUMBER>::remove,
            add: PooledSlot::<WORDS, GROUP, NUMBER>::add,
            boxed: PooledSlot::<WORDS, GROUP, NUMBER>::boxed,
        }
    }

    /// From the smallest.
    pub fn all() -> &'static [Self] {
        POOL.as_flattened()
    }

    pub fn find(id: TypeId) -> Option<&'static Self> {
        Self::all().iter().find(|slot| slot.stored.id() == id)
    }

    /// How many words one value has.
    #[inline]
    pub fn width(&self) -> usize {
        self.stored.size() / size_of::<u64>()
    }

    pub fn add(&self, words: &[u64], bundle: &mut EntityBuilderClone) {
        (self.add)(words, bundle);
    }

    pub fn boxed(&self, words: &[u64]) -> Erased {
        (self.boxed)(words)
    }

    /// The words of each value in a column of this type.
    #[inline]
    pub fn rows<'a>(&self, column: AnySlice<'a>) -> std::slice::ChunksExact<'a, u64> {
        column.expect(self.stored.id());
        // SAFETY: the column is of this slot, which is nothing but words.
        let words = unsafe {
            std::slice::from_raw_parts(column.first().0.cast().as_ptr(), column.len() * self.width())
        };
        words.chunks_exact(self.width())
    }

    /// Words, as a column of this type.
    #[cfg(feature = "formats")]
    pub fn column<'a>(&self, words: &'a [u64]) -> AnySlice<'a> {
        // SAFETY: any words are a slot, and these stay borrowed.
        unsafe {
            self.stored.slice(
                super::Pointer(NonNull::from(words).cast()),
                0,
                (words.len() / self.width()) as u32,
            )
        }
    }

    pub fn words<'a>(&self, value: &'a dyn Any) -> &'a [u64] {
        assert!(value.type_id() == self.stored.id(), "a value is read as its own slot");
        // SAFETY: it is this slot, which is nothing but words.
        unsafe { NonNull::slice_from_raw_parts(NonNull::from(value).cast(), self.width()).as_ref() }
    }

    pub fn words_mut<'a>(&self, value: &'a mut dyn Any) -> &'a mut [u64] {
        let width = self.words(value).len();
        // SAFETY: as above, and any words are a slot.
        unsafe { NonNull::slice_from_raw_parts(NonNull::from(value).cast(), width).as_mut() }
    }
}
