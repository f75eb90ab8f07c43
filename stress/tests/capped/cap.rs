//! A test that takes too much memory, or hangs, ends the process.

use std::alloc::System;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use cap::Cap;

/// Far beyond what any test takes on a busy machine. It catches hangs, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(600);

#[global_allocator]
pub static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Runs `test` with this many MiB to allocate. The heap is shared, so tests take turns.
pub fn capped(mebibytes: usize, test: impl FnOnce()) {
    struct Lift;
    impl Drop for Lift {
        fn drop(&mut self) {
            HEAP.set_limit(usize::MAX).unwrap();
        }
    }

    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let (_is_running, has_ended) = mpsc::channel::<()>();
    let name = thread::current().name().unwrap_or_default().to_owned();
    thread::spawn(move || {
        if has_ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            // What `eprintln` writes is captured, and would be lost.
            _ = writeln!(io::stderr(), "{name} hangs");
            process::abort();
        }
    });
    HEAP.set_limit(HEAP.allocated().saturating_add(mebibytes << 20)).unwrap();
    let _lift = Lift;
    test();
}
