//! How much of the heap is in use.
//!
//! Asking the allocator costs the timed ticks nothing, where a counting allocator would tax the engines that
//! allocate. It also sees what C code takes.

/// Bytes allocated and not yet freed, by every thread, spare capacity included.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "a call into glibc")]
pub fn bytes_in_use() -> Option<usize> {
    // SAFETY: `mallinfo2` has no preconditions, and locks each arena while it reads it.
    let info = unsafe { libc::mallinfo2() };
    Some(info.uordblks + info.hblkhd)
}

/// Only glibc is asked.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn bytes_in_use() -> Option<usize> {
    None
}
