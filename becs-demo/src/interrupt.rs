//! Ctrl-C, which ends a run in good order.

use std::sync::atomic::{AtomicBool, Ordering};

/// The exit status that shells give to a command that Ctrl-C has ended.
pub(crate) const STATUS: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C is only noted and calls `notify`. A second ends the process, for a tick that
/// does not end.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn defer(notify: impl Fn() + Send + 'static) {
    // If the program has a handler already, or the system refuses one, Ctrl-C does what it did before.
    let _ = ctrlc::set_handler(move || {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(STATUS.into());
        }
        notify();
    });
}

#[cfg(target_family = "wasm")]
pub(crate) fn defer(_: impl Fn()) {}

pub(crate) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
