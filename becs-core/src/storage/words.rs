//! Storage for `Copy` values of types that only kernels know.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::{Datum, FieldLayout, Pointer};

/// An array of 8-byte words that threads write through a shared reference, each in its own records.
#[derive(Default)]
pub struct Words(Vec<UnsafeCell<MaybeUninit<u64>>>);

// SAFETY: only `Send` values are stored, and promise 1 gives each record one user.
unsafe impl Sync for Words {}

impl Words {
    /// The words that a `T` takes.
    pub const fn count<T>() -> u32 {
        size_of::<T>().div_ceil(8) as u32
    }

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

    /// Adds `count` zeroes and returns the position of the first.
    pub fn grow(&mut self, count: u32) -> u32 {
        let first = self.len();
        let len = first.checked_add(count).expect("entity state fits in 32 GiB");
        if len as usize > self.0.capacity() {
            // By less than the usual doubling, since this is most of what an entity takes.
            self.0.reserve_exact((count as usize).max(self.0.len() / 16));
        }
        self.0.resize_with(len as usize, || UnsafeCell::new(MaybeUninit::new(0)));
        first
    }

    #[inline(always)]
    pub fn read<T: Copy + Send>(&self, at: u32) -> T {
        self.bytes().read(Self::bytes_in(at))
    }

    #[inline(always)]
    pub fn write<T: Copy + Send>(&self, at: u32, value: T) {
        self.bytes().write(Self::bytes_in(at), value);
    }

    /// Copies `count` words from `source`, which may be this array.
    #[inline]
    pub fn copy_from(&self, at: u32, source: &Self, from: u32, count: u32) {
        let [at, from, count] = [at, from, count].map(Self::bytes_in);
        self.bytes().copy_from(at, source.bytes(), from, count);
    }

    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_> {
        // SAFETY: the same memory in smaller cells, which may hold anything and need no alignment.
        Bytes(unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), size_of_val(&self.0[..])) })
    }

    pub fn extract(&self, from: u32, count: u32) -> Self {
        let words = Self::zeroed(count);
        words.copy_from(0, self, from, count);
        words
    }
}

impl Clone for Words {
    fn clone(&self) -> Self {
        self.extract(0, self.len())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.truncate(source.0.len());
        self.grow(source.len() - self.len());
        self.copy_from(0, source, 0, source.len());
    }
}

/// [`Words`], addressed by the byte.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(&'a [UnsafeCell<MaybeUninit<u8>>]);

// SAFETY: as for `Words`.
unsafe impl Sync for Bytes<'_> {}

impl Bytes<'_> {
    #[inline(always)]
    fn address(self, at: usize, count: usize) -> *mut MaybeUninit<u8> {
        UnsafeCell::raw_get(self.0[at..at + count].as_ptr())
    }

    #[inline(always)]
    pub fn read<T: Copy + Send>(self, at: usize) -> T {
        // SAFETY: `address` checks the bounds, and a `T` was written here last (promise 3).
        unsafe { self.address(at, size_of::<T>()).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Copy + Send>(self, at: usize, value: T) {
        // SAFETY: `address` checks the bounds, and no other thread uses this record (promise 1).
        unsafe { self.address(at, size_of::<T>()).cast::<T>().write_unaligned(value) }
    }

    /// Copies `count` bytes from `source`, which may be this array.
    #[inline]
    pub fn copy_from(self, at: usize, source: Bytes<'_>, from: usize, count: usize) {
        // SAFETY: `address` checks both bounds, `copy` allows overlap, and the record has one user.
        unsafe { std::ptr::copy(source.address(from, count), self.address(at, count), count) }
    }

    #[inline(always)]
    pub fn prefetch(self, at: usize) {
        super::prefetch(self.0.as_ptr().addr().wrapping_add(at));
    }

    #[inline]
    pub fn zero(self, at: usize, count: usize) {
        // SAFETY: as for `write`.
        unsafe { self.address(at, count).write_bytes(0, count) }
    }
}

/// An event's value, stored inline so that sending never allocates.
#[derive(Clone, Copy)]
pub struct Payload {
    type_id: TypeId,
    words: [MaybeUninit<u64>; 6],
}

impl Payload {
    #[inline]
    pub fn new<T: Copy + Send + Sync + 'static>(value: T) -> Self {
        const { assert!(size_of::<T>() <= 48, "an event is at most 48 bytes: keep the rest in a component") };
        let mut words = [MaybeUninit::new(0); 6];
        // SAFETY: the assertion shows that it fits.
        unsafe { words.as_mut_ptr().cast::<T>().write_unaligned(value) };
        Self { type_id: TypeId::of::<T>(), words }
    }

    #[inline]
    pub fn get<T: Copy + 'static>(&self) -> Option<T> {
        // SAFETY: `new` wrote a value of this very type.
        (self.type_id == TypeId::of::<T>())
            .then(|| unsafe { self.words.as_ptr().cast::<T>().read_unaligned() })
    }

    /// The field at `layout`, if that lies in the payload's type.
    #[inline]
    pub fn read(&self, layout: &FieldLayout) -> Option<Datum> {
        let pointer = Pointer(NonNull::from(&self.words).cast());
        // SAFETY: the place was made for the type that `new` wrote.
        (self.type_id == layout.owner()).then(|| unsafe { layout.read(pointer, 0) })
    }
}
