//! Loading the next tile while this one is being worked on.
//!
//! Only the first function to touch a column waits for memory; the others find it in the cache and leave the
//! memory bus idle. So a kernel asks for a few lines of the next tile as it goes. They must be few at a
//! time: a burst fills the processor's miss queue and stalls it.

use std::cell::{Cell, RefCell};
use std::ops::Range;

const LINE: usize = 64;

/// A call on scattered data starts to load that of the call that comes so many later.
pub const AHEAD: usize = 12;

/// Address ranges that are still to be asked for.
#[derive(Default)]
pub struct Lookahead {
    next: Cell<usize>,
    end: Cell<usize>,
    later: RefCell<Vec<Range<usize>>>,
    /// How much to ask for at each pull; 0 while there is nothing to load.
    step: usize,
}

impl Lookahead {
    /// The calls that a kernel makes between two pulls.
    pub const CALLS: usize = 256;

    /// Spreads the loading of `ranges` over this many calls.
    pub fn start(&mut self, ranges: impl Iterator<Item = Range<usize>>, calls: usize) {
        self.stop();
        let later = self.later.get_mut();
        later.extend(ranges);
        later.reverse();
        let bytes: usize = later.iter().map(ExactSizeIterator::len).sum();
        self.step =
            (bytes * Self::CALLS).div_ceil(calls.max(Self::CALLS)).next_multiple_of(LINE).min(32 * LINE);
    }

    pub fn stop(&mut self) {
        self.later.get_mut().clear();
        (*self.next.get_mut(), *self.end.get_mut(), self.step) = (0, 0, 0);
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.step == 0
    }

    #[inline(always)]
    pub fn pull(&self) {
        if self.step == 0 || (self.next.get() >= self.end.get() && !self.next_range()) {
            return;
        }
        let (mut address, end) = (self.next.get(), self.end.get().min(self.next.get() + self.step));
        while address < end {
            prefetch(address);
            address += LINE;
        }
        self.next.set(address);
    }

    #[inline(never)]
    fn next_range(&self) -> bool {
        let Some(range) = self.later.borrow_mut().pop() else { return false };
        self.next.set(range.start);
        self.end.set(range.end);
        true
    }
}

/// Starts to load some values, or the first lines of them.
#[inline(always)]
pub fn prefetch_all<T>(values: &[T]) {
    let first = values.as_ptr().addr();
    (first & !(LINE - 1)..first + size_of_val(values).min(8 * LINE)).step_by(LINE).for_each(prefetch);
}

/// Starts to load the line at any address.
#[inline(always)]
pub fn prefetch(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch cannot fault or change anything.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(_address));
    }
}
