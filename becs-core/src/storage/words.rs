//! Memory for entities' records: small values, packed without alignment.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use hecs::Entity;

use super::Pointer;

/// An array of 8-byte words. Every byte starts as zero, and only `unsafe` code can make one undefined.
#[derive(Default)]
pub struct Words(Vec<MaybeUninit<u64>>);

impl Words {
    #[inline(always)]
    pub const fn bytes_in(words: u32) -> usize {
        words as usize * 8
    }

    pub fn zeroed(len: u32) -> Self {
        let mut words = Self::default();
        words.grow(len);
        words
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Adds `count` zeroes.
    pub fn grow(&mut self, count: u32) {
        let len = self.len().checked_add(count).expect("entity state fits in 32 GiB");
        if len as usize > self.0.capacity() {
            // By less than the usual doubling, since this is most of what an entity takes.
            self.0.reserve_exact((count as usize).max(self.0.len() / 16));
        }
        self.0.resize(len as usize, MaybeUninit::new(0));
    }

    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_, ReadOnly> {
        // SAFETY: the borrow is that of the result.
        unsafe { Bytes::of(NonNull::from(&self.0[..])) }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> Bytes<'_> {
        // SAFETY: the borrow is that of the result.
        unsafe { Bytes::of(NonNull::from(&mut self.0[..])) }
    }
}

impl Clone for Words {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.truncate(source.0.len());
        self.grow(source.len() - self.len());
        self.0.copy_from_slice(&source.0);
    }
}

/// Borrowed words, addressed by the byte. Like a `&[Cell<u8>]`, it can be copied, and stays on its thread.
#[derive(Clone, Copy)]
pub struct Bytes<'a, Access = Writable> {
    first: NonNull<u8>,
    len: usize,
    borrow: PhantomData<(&'a Cell<u8>, Access)>,
}

#[derive(Clone, Copy)]
pub enum Writable {}

#[derive(Clone, Copy)]
pub enum ReadOnly {}

impl<'a, Access: Copy> Bytes<'a, Access> {
    /// # Safety
    ///
    /// The words must be borrowed for `'a`, and uniquely if they are to be written.
    #[inline(always)]
    pub(super) unsafe fn of(words: NonNull<[MaybeUninit<u64>]>) -> Self {
        Self { first: words.cast(), len: words.len() * 8, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn read_only(self) -> Bytes<'a, ReadOnly> {
        Bytes { first: self.first, len: self.len, borrow: PhantomData }
    }

    #[inline(always)]
    pub(super) fn address(self, at: usize, count: usize) -> NonNull<u8> {
        assert!(self.len.checked_sub(count).is_some_and(|last| at <= last), "the value is in the records");
        // SAFETY: just checked.
        unsafe { self.first.add(at) }
    }

    #[inline(always)]
    pub fn read<T: Packed>(self, at: usize) -> T {
        // SAFETY: the bytes are in bounds and defined, and any make an integer.
        T::from_bits(unsafe { self.address(at, size_of::<T::Bits>()).cast().read_unaligned() })
    }

    #[inline(always)]
    pub fn prefetch(self, at: usize) {
        super::prefetch(self.first.addr().get().wrapping_add(at));
    }
}

impl Bytes<'_> {
    pub fn empty() -> Self {
        // SAFETY: the borrow is that of the result.
        unsafe { Self::of(NonNull::from(&mut [])) }
    }

    #[inline(always)]
    pub fn write<T: Packed>(self, at: usize, value: T) {
        // SAFETY: the bytes are in bounds, and nothing refers to them.
        unsafe { self.address(at, size_of::<T::Bits>()).cast().write_unaligned(value.to_bits()) }
    }

    /// Copies `count` bytes from `source`, which may be these.
    #[inline]
    pub fn copy_from(self, at: usize, source: Bytes<'_, impl Copy>, from: usize, count: usize) {
        // SAFETY: both are in bounds, and they may overlap.
        unsafe { self.address(at, count).copy_from(source.address(from, count), count) }
    }

    #[inline]
    pub fn zero(self, at: usize, count: usize) {
        // SAFETY: as for `write`.
        unsafe { self.address(at, count).write_bytes(0, count) }
    }

    /// The place of a value of any type.
    #[inline(always)]
    pub fn value_at<T>(self, at: usize) -> Unaligned<T> {
        Unaligned(Pointer(self.address(at, size_of::<T>())), PhantomData)
    }
}

/// The address of a `T` that need not be aligned.
pub struct Unaligned<T>(Pointer, PhantomData<fn() -> T>);

impl<T: Copy> Unaligned<T> {
    /// # Safety
    ///
    /// The bytes must still be borrowed, and hold a `T`.
    #[inline(always)]
    pub unsafe fn read(&self) -> T {
        // SAFETY: the caller vouches for it.
        unsafe { self.0.0.cast().read_unaligned() }
    }

    /// # Safety
    ///
    /// The bytes must still be borrowed, with no other user. A `T` may have padding, so neither they nor a copy of them
    /// may be read as anything else until they are overwritten.
    #[inline(always)]
    pub unsafe fn write(&self, value: T) {
        // SAFETY: the caller vouches for it.
        unsafe { self.0.0.cast().write_unaligned(value) }
    }
}

/// [`Bytes`] that several threads use at once.
pub struct SharedBytes<'a>(Bytes<'a>);

// SAFETY: `new` asks for it.
unsafe impl Sync for SharedBytes<'_> {}

impl<'a> SharedBytes<'a> {
    /// # Safety
    ///
    /// No byte that one thread writes may be used by another meanwhile.
    pub unsafe fn new(bytes: Bytes<'a>) -> Self {
        Self(bytes)
    }

    #[inline(always)]
    pub fn get(&self) -> Bytes<'a> {
        self.0
    }
}

/// A value that records hold as integers.
pub trait Packed: Copy {
    type Bits: sealed::Integers;

    fn to_bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;
}

mod sealed {
    /// It has no padding, and any bytes are a value of it.
    pub trait Integers: Copy {}

    impl Integers for u8 {}
    impl Integers for u16 {}
    impl Integers for u32 {}
    impl Integers for u64 {}
    impl Integers for [u32; 3] {}
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Packed for $type {
            type Bits = Self;

            #[inline(always)]
            fn to_bits(self) -> Self {
                self
            }

            #[inline(always)]
            fn from_bits(bits: Self) -> Self {
                bits
            }
        }
    )*};
}

integers!(u8, u16, u32, u64);

impl Packed for Option<Entity> {
    type Bits = u64;

    #[inline(always)]
    fn to_bits(self) -> u64 {
        self.map_or(0, |entity| entity.to_bits().get())
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Entity::from_bits(bits)
    }
}
